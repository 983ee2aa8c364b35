//! Catch nine falling stars. `docs/your-own-game.md` builds this game step by step.

use go_arcade::prelude::*;

game!(Catch, "catch");

/// Pixels a frame.
const BASKET_SPEED: i16 = 4;
const FALL_SPEED: i16 = 2;
/// The y of the basket's bottom row.
const GROUND: i16 = 232;
const STARS_TO_WIN: u8 = 9;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Night {
    playing: bool,
    basket_x: i16,
    star_x: i16,
    star_y: i16,
    score: u8,
}

#[hdl_gen]
impl Night {
    /// One frame. Returns the sound that it makes, or 0.
    fn play(&mut self, controls: Controls, random: u8) -> Bits<5> {
        if !self.playing {
            if controls.start {
                (self.playing, self.score) = (true, 0);
            }
            self.drop_star(random);
            return 0;
        }
        if controls.left && self.basket_x > 0 {
            self.basket_x -= BASKET_SPEED;
        } else if controls.right && self.basket_x < 320 - 16 {
            self.basket_x += BASKET_SPEED;
        }
        if self.star_y < GROUND - 8 {
            self.star_y += FALL_SPEED;
            return 0;
        }
        let is_caught = self.star_x.abs_diff(self.basket_x) <= 14;
        self.drop_star(random);
        if !is_caught {
            self.playing = false;
            return art::sound::MISSED;
        }
        self.score += 1;
        self.playing = self.score < STARS_TO_WIN;
        art::sound::CAUGHT
    }

    fn drop_star(&mut self, random: u8) {
        (self.star_x, self.star_y) = (random as i16 + 24, 0);
    }
}

#[hdl_gen]
impl Night {
    fn draw(self, port: &mut GamePort) {
        port.view.next = View::default();
        if !self.playing {
            port.view.next.screen = art::screen::TITLE;
        }
        port.tile.next = Tile::default();
        if port.field.val() == art::field::SCORE {
            port.tile.next.frame = self.score as Bits<8>;
        }
        port.sprite.next = match port.beam.val().sprite {
            0 if self.playing => Sprite::of(art::sprite::STAR).at(self.star_x, self.star_y),
            1 => Sprite::of(art::sprite::BASKET).at(self.basket_x, GROUND),
            _ => Sprite::default(),
        };
        port.panel.next = Panel::default();
        port.panel.next.right_digit = self.score as Bits<4>;
    }
}

#[derive(LogicBlock, Default)]
struct Catch {
    clock: Signal<In, Clock>,
    port: GamePort,
    night: DFF<Night>,
}

impl Logic for Catch {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, night);
        let (port, mut night) = (&mut self.port, self.night.q.val());
        night.draw(port);
        port.sound.next = 0;
        if port.reset.val() {
            (night.playing, night.basket_x) = (false, 152);
        } else if port.tick.val() {
            port.sound.next = night.play(port.controls.val(), port.random.val() as u8);
        }
        self.night.d.next = night;
    }
}

fn catalog() -> go_arcade::Catalog {
    go_arcade::catalog_of(vec![go_arcade::design::<Catch>("catch")])
}

fn main() -> std::process::ExitCode {
    go_arcade::command(&catalog())
}

#[test]
fn the_ninth_star_wins() {
    let mut night = Night {
        playing: true,
        star_y: GROUND,
        score: 8,
        ..Night::default()
    };
    assert_eq!(night.play(Controls::default(), 0), art::sound::CAUGHT);
    assert!(!night.playing);
}

#[test]
fn a_star_that_is_followed_is_caught_and_one_that_is_not_ends_the_game() {
    let mut player = go_arcade::player(&catalog(), "catch");
    player.assert_shows("START");
    player.tap("enter").run_until(300, |player| {
        let behind = player.signal("game.night.basket_x") < player.signal("game.night.star_x");
        player.hold_only(if behind { "sw3" } else { "sw2" });
        player.digits() == "02"
    });
    player.hold_only("sw2").run(60);
    player.assert_picture("tests/pictures/catch.png");
    player.run(55).assert_shows("START");
    player.assert_shows("STARS 2");
}
