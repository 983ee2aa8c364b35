//! Makes games into designs that `synth` builds, `emulate` plays and tests drive.

use std::path::Path;
use std::sync::Arc;

use go_arcade_hdl::write_verilog;
use go_arcade_tools::{Catalog, Design, Image, Player};
use rust_hdl_bsp_icestick::Board;

use crate::console::game::Game;
use crate::console::{Console, Role};
use crate::icestick::IceStick;

/// The design `name`: the game `G`, alone in the flash.
pub fn design<G: Game + Default + 'static>(name: &str) -> Design {
    Design {
        name: name.to_owned(),
        images: vec![image::<G>(name, Role::Alone)],
    }
}

/// The game `G` in a console, for either board.
pub(crate) fn image<G: Game + Default + 'static>(name: &str, role: Role) -> Image {
    let console = move || Console::new(Box::new(G::default()), role);
    let write = move |board: Board, path: &Path| {
        let console = console();
        match board {
            Board::GoBoard => write_verilog(&console, path),
            Board::IceStick => write_verilog(&IceStick::new(console), path),
        }
    };
    Image {
        name: name.to_owned(),
        write_verilog: Box::new(write),
        block: Some(Arc::new(move || Box::new(console()))),
        play_script: G::default().art().play_script,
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

/// A test's player at a virtual board, who can read the console's font.
#[track_caller]
pub fn player(catalog: &Catalog, design: &str) -> Player {
    Player::new(catalog, design).with_font(&go_arcade_assets::glyph_shapes())
}
