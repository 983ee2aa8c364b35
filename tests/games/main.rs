//! Whole games, played through their pins on the virtual board with `--harsh`.

mod arcade;
mod controls;
mod ear;
mod every_game;
mod frogger;
mod inspecting;
mod lockstep;
mod manual;
mod maze;
mod maze_files;
mod own_arcade;
mod pong;
mod slug;
mod sound;
mod wordle;

use std::path::PathBuf;

use go_arcade::{GifOptions, Player};

/// A player at `design`, one frame after power-on. `make lockstep` has RustHDL's simulator follow it.
#[track_caller]
fn power_on(design: &str) -> Player {
    let player = go_arcade::player(&go_arcade::catalog(), design);
    match std::env::var_os("LOCKSTEP") {
        Some(_) => player.in_lockstep(),
        None => player,
    }
}

/// Where a reference picture is kept.
fn reference(name: &str) -> PathBuf {
    PathBuf::from(format!("tests/pictures/{name}.png"))
}

/// Under `make pictures`, records `docs/pictures/NAME.gif` from now on.
fn film(player: &mut Player, name: &str) {
    if Player::is_updating_pictures() {
        player.start_gif(
            format!("docs/pictures/{name}.gif"),
            GifOptions {
                half_size: true,
                every: 3,
            },
        );
    }
}

fn finish_film(player: &mut Player) {
    if Player::is_updating_pictures() {
        player.finish_gif();
    }
}
