//! Bug Storm: a run-and-gun through six waves of giant insects.
//!
//! The numbers to change are in `tuning.rs`, and the rules start in `battle.rs`. The world, the
//! waves, the pictures and the sounds are in `assets/slug/`.

mod acid;
mod battle;
mod camera;
mod cast;
mod hero;
mod monster;
mod place;
mod roster;
mod scenery;
#[cfg(test)]
mod tests;
pub mod tuning;
mod weapons;

use self::battle::{Battle, Phase, Stage, Step};
use self::monster::Orders;
use self::roster::Address;
use self::scenery::{Scenery, piece_address};
use crate::prelude::*;

game!(Slug, "slug");

/// The console asks about a sprite for this long.
const CLOCKS_A_SPRITE: u64 = 32;

/// The whole game. It shows its cover at power-on.
#[derive(LogicBlock)]
pub struct Slug {
    pub clock: Signal<In, Clock>,
    pub port: GamePort,
    battle: DFF<Battle>,
    scenery: DFF<Scenery>,
    #[init(BlockRam::new(roster::words()))]
    roster: BlockRam<Bits<16>, 8>,
    #[init(BlockRom::new(art::WORLD.iter().copied().map(bits)))]
    world: BlockRom<Bits<4>, 10>,
}

impl Logic for Slug {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, battle, scenery);
        clock!(self, clock, roster, world);
        self.play();
        self.draw();
    }
}

#[hdl_gen]
impl Slug {
    /// Each sprite's monster is fetched as the console asks about it. Once a frame, in the
    /// blanking, each monster goes on to take its turn.
    fn play(&mut self) {
        let (now, beam) = (self.battle.q.val(), self.port.beam.val());
        let (clock, slot) = (
            beam.line_clock % CLOCKS_A_SPRITE,
            (beam.sprite / 2) as Bits<2>,
        );
        let has_turn =
            now.stage == Stage::Turns && beam.sprite % 2 == 0 && now.phase != Phase::Title;
        let step = match clock {
            1 => Step::LoadHeight,
            2 => Step::LoadTrack,
            _ if !has_turn => Step::Rest,
            3 => Step::MeasureRocket,
            4 => Step::Rocket,
            5 => Step::Think,
            6 => Step::Fight,
            7 => Step::Stride,
            8 => Step::Land,
            10 => Step::StoreHeight,
            11 => Step::StoreTrack,
            _ => Step::Rest,
        };

        let mut battle = now;
        battle.sound = 0;
        if self.port.tick.val() {
            battle.obey(self.port.controls.val(), self.port.keys.val());
        } else if matches!(now.stage, Stage::Drawing | Stage::Wait | Stage::Turns) {
            battle.take_turn(
                step,
                self.roster.read_data.val(),
                slot,
                self.port.frames.val(),
            );
        } else {
            battle.move_hero(self.scenery.q.val().has_platform);
        }
        battle.stage = if self.port.tick.val() {
            Stage::Stride
        } else {
            now.stage.after(beam.sprite)
        };
        if now.phase == Phase::Title {
            battle.restart();
        }
        if self.port.reset.val() {
            battle.phase = Phase::Title;
        }
        self.battle.d.next = battle;

        let word = match clock {
            0 => roster::HEIGHT,
            1 => roster::TRACK,
            _ => roster::ORDERS,
        };
        let read = Address {
            word: word as Bits<2>,
            fresh: now.is_wave_fresh(),
            slot,
            checkpoint: now.camera.checkpoint,
        };
        let mut write = Address {
            word: roster::HEIGHT,
            fresh: false,
            ..read
        };
        self.roster.write_data.next = now.monster.height_word();
        if clock % 2 == 1 {
            write.word = roster::TRACK;
            self.roster.write_data.next = now.monster.track_word();
        }
        self.roster.read_address.next = read.into();
        self.roster.write_address.next = write.into();
        self.roster.write_enable.next = matches!(step, Step::StoreHeight | Step::StoreTrack);
    }

    fn draw(&mut self) {
        let (battle, scenery) = (self.battle.q.val(), self.scenery.q.val());
        let (beam, column, frames) = (
            self.port.beam.val(),
            self.port.column.val(),
            self.port.frames.val(),
        );
        let (piece, kind) = (
            self.world.data.val(),
            Orders::from_word(self.roster.read_data.val()).kind,
        );
        self.world.address.next = piece_address(beam.row, column);
        self.scenery.d.next.follow(beam, piece, battle);
        self.port.view.next = scenery.view(beam.row, battle, frames);
        self.port.tile.next = scenery.tile(beam.row, column, self.port.field.val(), piece, battle);
        self.port.sprite.next = battle.sprite(beam.sprite, kind, frames);
        self.port.sound.next = battle.sound;
        self.port.panel.next = Panel {
            left_digit: battle.kills.digit(1),
            right_digit: battle.kills.digit(0),
            leds: match battle.hero.health {
                0 => 0b0000,
                1 | 2 => 0b0001,
                3 | 4 => 0b0011,
                5 | 6 => 0b0111,
                _ => 0b1111,
            },
            launch: 0,
        };
    }
}
