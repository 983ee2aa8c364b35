//! The smallest game: it shows one screen. `docs/your-own-game.md` starts from here.

use go_arcade::prelude::*;

game!(Catch, "catch");

#[derive(LogicBlock, Default)]
struct Catch {
    clock: Signal<In, Clock>,
    port: GamePort,
}

impl Logic for Catch {
    #[hdl_gen]
    fn update(&mut self) {
        self.port.view.next = View::default();
        self.port.view.next.screen = art::screen::TITLE;
        self.port.tile.next = Tile::default();
        self.port.sprite.next = Sprite::default();
        self.port.sound.next = 0;
        self.port.panel.next = Panel::default();
    }
}

fn catalog() -> go_arcade::Catalog {
    go_arcade::catalog_of(vec![go_arcade::design::<Catch>("catch")])
}

fn main() -> std::process::ExitCode {
    go_arcade::command(&catalog())
}
