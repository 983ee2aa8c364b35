//! Bug Storm: a run-and-gun through two missions of giant insects.
//!
//! The numbers to change are in `tuning.rs`, and the rules start in `battle.rs`. The world, the
//! waves, the pictures and the sounds are in `assets/slug/`.

pub mod actor;
pub mod battle;
mod camera;
mod cast;
mod hero;
mod monster;
mod place;
pub mod roster;
mod scenery;
mod shot;
#[cfg(test)]
mod tests;
pub mod tuning;
mod turn;
mod weapons;

use self::battle::{Battle, Moment, Phase, Wishes};
use self::roster::Seat;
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
    is_upper_half: DFF<Bit>,
    #[init(BlockRam::new(roster::words()))]
    roster: BlockRam<Bits<16>, 8>,
    #[init(BlockRom::new(art::WORLD.iter().copied().map(bits)))]
    world: BlockRom<Bits<4>, 10>,
}

impl Logic for Slug {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, battle, scenery, is_upper_half);
        clock!(self, clock, roster, world);
        let beam = self.port.beam.val();
        let now = Moment {
            tick: self.port.tick.val(),
            wishes: Wishes::of(self.port.controls.val(), self.port.keys.val()),
            frames: self.port.frames.val(),
            sprite: beam.sprite,
            clock: (beam.line_clock % CLOCKS_A_SPRITE) as Bits<5>,
            word: self.roster.read_data.val(),
            has_platform: self.scenery.q.val().has_platform,
        };
        self.play(now);
        self.draw(now, beam);
    }
}

#[hdl_gen]
impl Slug {
    /// Each sprite's actor is fetched as the console asks about it. Once a frame, in the blanking,
    /// each actor goes on to take its turn.
    fn play(&mut self, now: Moment) {
        self.battle.d.next.run(now);
        if self.port.reset.val() {
            self.battle.d.next.phase = Phase::Title;
        }
        let (battle, seat) = (self.battle.q.val(), Seat::of(now.sprite));
        let (writes, address, word) = battle.to_write(seat, now.clock);
        self.roster.read_address.next = battle.to_read(seat, now.clock);
        self.roster.write_enable.next = writes;
        self.roster.write_address.next = address;
        self.roster.write_data.next = word;
    }

    fn draw(&mut self, now: Moment, beam: Beam) {
        let (battle, scenery) = (self.battle.q.val(), self.scenery.q.val());
        let (column, piece) = (self.port.column.val(), self.world.data.val());
        self.world.address.next = piece_address(beam.row, column);
        self.scenery.d.next.follow(beam, piece, battle);
        self.is_upper_half.d.next = battle.is_upper_half(beam.sprite, beam.y);
        self.port.view.next = scenery.view(beam.row, battle, now.frames);
        self.port.tile.next = scenery.tile(beam.row, column, self.port.field.val(), piece, battle);
        self.port.sprite.next = battle.sprite(now, self.is_upper_half.q.val());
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
