//! All that decides a design's bitstream, and building it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result, anyhow, ensure};
use go_arcade_flow::{Bitstream, Figures, Flow, flash_image};
use go_arcade_toolchain::{Progress, Toolchain, cache_key};
use rust_hdl_bsp_icestick::{Board, PinFile};

use super::cache::{Entry, write};
use super::in_parallel;
use crate::{Catalog, Design, Image};

/// A design, built and proved.
#[derive(Clone, Debug)]
pub struct Build {
    /// The contents of its `.bin` file.
    pub bytes: Vec<u8>,
    /// Each image with its name, in warm-boot order.
    pub images: Vec<(String, Bitstream)>,
}

impl Build {
    /// The logic cells of the image that has most.
    pub fn cells(&self) -> u32 {
        self.figures().map(|image| image.cells).fold(0, u32::max)
    }

    /// The block RAMs of the image that has most.
    pub fn block_rams(&self) -> u32 {
        self.figures()
            .map(|image| image.block_rams)
            .fold(0, u32::max)
    }

    /// The fastest clock that every image could run on. Infinite if no register feeds another.
    pub fn fmax_mhz(&self) -> f64 {
        let speeds = self.figures().filter_map(|image| image.fmax_mhz);
        speeds.fold(f64::INFINITY, f64::min)
    }

    fn figures(&self) -> impl Iterator<Item = &Figures> {
        self.images.iter().map(|(_, image)| &image.figures)
    }
}

/// Builds the design `name` as `synth` does, through the same cache, but writes no output folder.
pub fn build(catalog: &Catalog, name: &str, board: Board, toolchain: Toolchain) -> Result<Build> {
    let plan = Plan::new(catalog, catalog.design(name)?, board, toolchain)?;
    plan.assemble(in_parallel(&plan.images, ImagePlan::build))
}

pub(super) struct Plan<'a> {
    board: Board,
    toolchain: Toolchain,
    pub images: Vec<ImagePlan<'a>>,
}

impl<'a> Plan<'a> {
    pub fn new(
        catalog: &Catalog,
        design: &'a Design,
        board: Board,
        toolchain: Toolchain,
    ) -> Result<Self> {
        check_name(&design.name)?;
        let plan = |image| ImagePlan::new(catalog, image, board, toolchain);
        Ok(Self {
            board,
            toolchain,
            images: design.images.iter().map(plan).collect::<Result<_>>()?,
        })
    }

    pub fn is_cached(&self) -> bool {
        self.images.iter().all(|image| image.entry.load().is_some())
    }

    /// Joins what [`ImagePlan::build`] gave for each image.
    pub fn assemble(&self, outcomes: Vec<Result<Bitstream>>) -> Result<Build> {
        let mut images = Vec::new();
        for (plan, outcome) in self.images.iter().zip(outcomes) {
            let name = plan.image.name.clone();
            let outcome = outcome.map_err(|error| match &plan.image.remedy {
                Some(remedy) if format!("{error:#}").contains("does not fit") => {
                    anyhow!("{error:#}\n{remedy}")
                }
                _ => error,
            });
            let bitstream = match self.images.len() {
                1 => outcome?,
                _ => outcome.with_context(|| format!("image {name}"))?,
            };
            images.push((name, bitstream));
        }
        let bitstreams: Vec<_> = images.iter().map(|(_, image)| &image.bytes[..]).collect();
        let bytes = flash_image(self.board, self.toolchain, &bitstreams)?;
        Ok(Build { bytes, images })
    }
}

pub(super) struct ImagePlan<'a> {
    pub image: &'a Image,
    /// The Verilog and its memory files, by name.
    pub sources: BTreeMap<OsString, Vec<u8>>,
    board: Board,
    toolchain: Toolchain,
    pins: PinFile,
    entry: Entry,
}

impl<'a> ImagePlan<'a> {
    fn new(
        catalog: &Catalog,
        image: &'a Image,
        board: Board,
        toolchain: Toolchain,
    ) -> Result<Self> {
        check_name(&image.name)?;
        let sources = write_sources(image, board)?;
        let pins = catalog.pins(board)?;
        let flow = Flow {
            board,
            toolchain,
            pins: &pins,
        };
        let settings = flow.identity()?;
        let files = sources.iter();
        let files = files.flat_map(|(name, bytes)| [name.as_encoded_bytes(), bytes]);
        let entry = Entry::new(&cache_key(files.chain([settings.as_bytes()])))?;
        Ok(Self {
            image,
            sources,
            board,
            toolchain,
            pins,
            entry,
        })
    }

    pub fn build(&self) -> Result<Bitstream> {
        self.entry.load_or_make(|folder| {
            let name = &self.image.name;
            for (file, bytes) in &self.sources {
                write(&folder.join(file), bytes)?;
            }
            let flow = Flow {
                board: self.board,
                toolchain: self.toolchain,
                pins: &self.pins,
            };
            let progress = Progress::start(format!("Synthesising {name}"));
            let synthesis = flow.synthesise(&folder.join(format!("{name}.v")))?;
            drop(progress);
            let _progress = Progress::start(format!("Placing and proving {name}"));
            synthesis.lay_out()
        })
    }
}

fn write_sources(image: &Image, board: Board) -> Result<BTreeMap<OsString, Vec<u8>>> {
    let folder = tempfile::tempdir().context("cannot write to the temporary folder")?;
    let verilog = folder.path().join(format!("{}.v", image.name));
    // RustHDL reports some mistakes by panicking, and the design's old bitstream must still go.
    panic::catch_unwind(AssertUnwindSafe(|| (image.write_verilog)(board, &verilog)))
        .map_err(|_| anyhow!("building the block panicked, with the message above"))??;
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.file_name(), fs::read(entry.path())?))
    };
    fs::read_dir(folder.path())?.map(read).collect()
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_ ".contains(letter);
    ensure!(
        !name.is_empty() && name.chars().all(is_plain),
        "{name:?} cannot name a file: use letters, digits, `-` and `_`"
    );
    Ok(())
}
