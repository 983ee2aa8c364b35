//! `emulate --web`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use go_arcade_emulator::{Circuit, OutputFile, Script};
use go_arcade_web::{Controls, Image, Page};

use super::Arguments;
use crate::Design;

/// `names` are those of the images in `flash`. The user's `script` plays the first.
pub(super) fn write(
    path: &Path,
    design: Option<&Design>,
    arguments: &Arguments,
    names: &[String],
    flash: Vec<Circuit>,
    script: Option<Script>,
) -> Result<()> {
    let mut file = OutputFile::create(path)?;
    let title = &names[0];
    let mut flash = Vec::from_iter(flash.into_iter().map(|circuit| Image {
        circuit,
        scripts: Vec::new(),
    }));
    flash[0].scripts.extend(script);
    let mut controls = Controls::Unknown;
    if let Some(design) = design {
        controls = Controls::Console;
        for (image, source) in flash.iter_mut().zip(&design.images) {
            image.scripts.push(Script::parse(source.play_script)?);
        }
    }
    eprintln!("Playing {title} for a while, to make its page fast");
    let page = Page {
        title,
        flash: &flash,
        controls,
        keyboard: arguments.settings().keyboard,
    };
    let html = page.to_html();
    file.write_all(html.as_bytes())?;
    file.finish()?;
    eprintln!("Wrote {} ({} kB)", path.display(), html.len() / 1000);
    Ok(())
}
