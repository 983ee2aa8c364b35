//! Makes games into designs that `synth` builds, `emulate` plays and tests drive.

use std::path::Path;
use std::sync::Arc;

use go_arcade_hdl::write_verilog;
use go_arcade_tools::{Catalog, Design, Image, Player};
use rust_hdl_bsp_icestick::Board;

use crate::console::art::Art;
use crate::console::game::Game;
use crate::console::{Console, Role};
use crate::icestick::IceStick;

/// The design `name`: the game `G`, alone in the flash.
pub fn design<G: Game + Default + 'static>(name: &str) -> Design {
    let make = || Ok(Box::new(G::default()) as _);
    Design {
        name: name.to_owned(),
        images: vec![image(name, Role::Alone, G::default().art(), make)],
    }
}

/// The game that `make` gives, in a console, for either board.
pub(crate) fn image(
    name: &str,
    role: Role,
    art: &'static Art,
    make: impl Fn() -> anyhow::Result<Box<dyn Game>> + Send + Sync + 'static,
) -> Image {
    let console = Arc::new(move || make().map(|game| Console::new(game, role)));
    let in_rust = console.clone();
    let write = move |board: Board, path: &Path| {
        anyhow::ensure!(art.mistakes.is_empty(), "{}", art.mistakes);
        let console = console()?;
        match board {
            Board::GoBoard => write_verilog(&console, path),
            Board::IceStick => write_verilog(&IceStick::new(console), path),
        }
    };
    Image {
        name: name.to_owned(),
        write_verilog: Box::new(write),
        block: Some(Arc::new(move || {
            Box::new(in_rust().expect("its Verilog has been written"))
        })),
        play_script: art.play_script,
        remedy: None,
        font: art.font,
    }
}

/// Designs with this project's pins. `emulate` plays the last by default.
pub fn catalog_of(designs: Vec<Design>) -> Catalog {
    let pin_file = |board: Board| match board {
        Board::GoBoard => include_str!("../pcf/go_board.pcf"),
        Board::IceStick => include_str!("../pcf/icestick.pcf"),
    };
    Catalog { designs, pin_file }
}

/// A test's player at a virtual board, who can read the game's font.
#[track_caller]
pub fn player(catalog: &Catalog, design: &str) -> Player {
    let player = Player::new(catalog, design);
    let images = catalog
        .design(design)
        .into_iter()
        .flat_map(|design| &design.images);
    let mut font = Vec::from_iter(images.flat_map(|image| image.font).copied());
    font.sort();
    font.dedup();
    player.with_font(&font)
}
