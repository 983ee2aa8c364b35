//! The configuration flash: what goes into it, and writing it with iceprog.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};
use rust_hdl_bsp_icestick::Board;

use crate::write;
use go_arcade_toolchain::{Tool, Toolchain};

/// How many images a warm boot can choose from.
pub const MAX_IMAGES: usize = 4;

/// The Go Board's flash erases this much where iceprog assumes twice that, skipping every other one.
const SECTOR_BYTES: usize = 32 << 10;
const UDEV_RULE: &str = r#"ATTRS{idVendor}=="0403", ATTRS{idProduct}=="6010", MODE="0660", GROUP="plugdev", TAG+="uaccess""#;

/// The flash contents for bitstreams in warm-boot order. The first is loaded at power-on.
pub fn flash_image(board: Board, toolchain: Toolchain, bitstreams: &[&[u8]]) -> Result<Vec<u8>> {
    let (needed, available) = (bitstreams.concat().len(), board.flash_bytes());
    let check_size = |needed: usize| {
        ensure!(
            needed <= available,
            "its {} images take {needed} bytes, and the flash holds {available}",
            bitstreams.len()
        );
        Ok(())
    };
    check_size(needed)?;
    ensure!(
        (1..=MAX_IMAGES).contains(&bitstreams.len()),
        "it has {} images, and the chip boots 1 to {MAX_IMAGES}",
        bitstreams.len()
    );
    if let [only] = bitstreams {
        return Ok(only.to_vec());
    }

    let folder = tempfile::tempdir()?;
    let mut arguments = ["-p0", "-o", "flash.bin"].map(String::from).to_vec();
    for (number, bitstream) in bitstreams.iter().enumerate() {
        let name = format!("{number}.bin");
        write(&folder.path().join(&name), bitstream)?;
        arguments.push(name);
    }
    toolchain.run(Tool::Icemulti, folder.path(), arguments)?;
    let image = fs::read(folder.path().join("flash.bin")).context("icemulti left no image")?;
    check_size(image.len())?;
    Ok(image)
}

/// The iceprog call that writes one file to a board.
#[derive(Clone, Debug)]
pub struct Iceprog {
    file: PathBuf,
    erase_all: bool,
}

impl Iceprog {
    /// The call for `file`, which holds `bytes` bytes.
    pub fn new(board: Board, file: &Path, bytes: usize) -> Self {
        let looks_like_a_flag = file.as_os_str().as_encoded_bytes().starts_with(b"-");
        Self {
            file: Path::new(if looks_like_a_flag { "." } else { "" }).join(file),
            erase_all: board == Board::GoBoard && bytes > SECTOR_BYTES,
        }
    }

    /// The call as a user would type it.
    pub fn command_line(&self) -> String {
        self.command_line_with(if self.erase_all { "-b " } else { "" })
    }

    fn command_line_with(&self, flags: &str) -> String {
        let file = self.file.to_string_lossy();
        let file = match cfg!(windows) {
            true => format!("\"{file}\""),
            false => shlex::try_quote(&file).unwrap_or_default().into_owned(),
        };
        format!("iceprog {flags}{file}")
    }

    /// Writes and verifies the flash, with iceprog's progress on standard error.
    pub fn run(&self) -> Result<()> {
        let system = env::consts::OS;
        let Ok(program) = which::which("iceprog") else {
            let (remedy, line) = (how_to_install(system), self.command_line());
            bail!("iceprog is not on PATH. {remedy}, then run: {line}");
        };
        let mut command = Command::new(program);
        command.args(self.erase_all.then_some("-b")).arg(&self.file);
        let status = command.stdout(io::stderr()).status();
        let status = status.context("cannot start iceprog")?;
        match status.code() {
            Some(0) => Ok(()),
            Some(2) => bail!(
                "iceprog cannot talk to the board. {}",
                how_to_connect(system)
            ),
            Some(3) => bail!(
                "the flash does not hold what was written. Plug the board straight into the \
                 computer with a short cable, then unprotect, erase and write the whole flash: {}",
                self.command_line_with("-p -b ")
            ),
            _ => bail!("iceprog failed ({status})"),
        }
    }
}

fn how_to_install(system: &str) -> &'static str {
    match system {
        "linux" => "Install IceStorm (on Debian and Ubuntu: sudo apt install fpga-icestorm)",
        _ => "Unpack YosysHQ's OSS CAD Suite and add its bin folder to PATH",
    }
}

/// iceprog says the same of a missing board as of one that it may not open.
fn how_to_connect(system: &str) -> String {
    let cable = "Plug it in with a USB cable that carries data, not only power";
    match system {
        "windows" => format!(
            "{cable}. If it is plugged in, give its Interface 0 (and only that) the WinUSB driver \
             with Zadig, then unplug it and plug it in again"
        ),
        "macos" => format!(
            "{cable}, and allow the accessory if macOS asks. If it is plugged in, close any \
             program that has its first serial port open"
        ),
        _ => format!(
            "{cable}. If `lsusb -d 0403:6010` lists it, you lack permission: put this line into \
             /etc/udev/rules.d/53-lattice-ftdi.rules, then unplug it and plug it in again\n  \
             {UDEV_RULE}"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_gets_its_own_remedy() {
        assert!(how_to_install("linux").contains("apt install fpga-icestorm"));
        assert!(how_to_install("windows").contains("OSS CAD Suite"));
        assert!(how_to_connect("linux").contains(UDEV_RULE));
        assert!(how_to_connect("macos").contains("serial port"));
        assert!(how_to_connect("windows").contains("Zadig"));
    }

    #[test]
    #[cfg(unix)]
    fn the_whole_chip_is_erased_only_where_sectors_would_be_skipped() {
        let line = |board, file, bytes| Iceprog::new(board, Path::new(file), bytes).command_line();
        assert_eq!(line(Board::GoBoard, "b/a.bin", 32_220), "iceprog b/a.bin");
        assert_eq!(
            line(Board::GoBoard, "a b.bin", 64_600),
            "iceprog -b 'a b.bin'"
        );
        assert_eq!(line(Board::IceStick, "-a.bin", 64_600), "iceprog ./-a.bin");
    }

    #[test]
    fn images_that_the_flash_cannot_hold_are_refused() {
        let five = [&[0; 32_220][..]; 5];
        let error = |board| {
            flash_image(board, Toolchain::Pinned, &five)
                .unwrap_err()
                .to_string()
        };
        assert!(error(Board::GoBoard).contains("161100 bytes, and the flash holds 131072"));
        assert!(error(Board::IceStick).contains("5 images, and the chip boots 1 to 4"));
    }
}
