//! Frogger: cross the road and the river (Arcade), or two roads (Classic).
//!
//! The numbers to change are in `tuning.rs`. Levels, pictures and sounds are in `assets/frogger/`.

mod drawing;
mod frog;
mod lanes;
mod referee;
mod score;
mod tallies;
mod touch;
pub mod tuning;

use self::drawing::{Backdrop, Fields, Sprites};
use self::frog::Frog;
use self::lanes::{Current, Lanes};
use self::referee::{Phase, Referee};
use self::score::Score;
use self::tallies::{Level, Timer};
use self::touch::Touch;
use self::tuning::*;
use crate::prelude::*;

game!(Frogger, "frogger");

/// The whole game. It shows its title at power-on.
#[derive(LogicBlock, Default)]
pub struct Frogger {
    pub clock: Signal<In, Clock>,
    pub port: GamePort,
    lanes: Lanes,
    current: Current,
    frog: Frog,
    touch: Touch,
    referee: Referee,
    timer: Timer,
    score: Score,
    level: Level,
    backdrop: Backdrop,
    fields: Fields,
    sprites: Sprites,
    on_title: Signal<Local, Bit>,
    ready: Signal<Local, Bit>,
    crossing: Signal<Local, Bit>,
    landed: Signal<Local, Bit>,
    time_passes: Signal<Local, Bit>,
    bonus: Signal<Local, Bit>,
}

impl Logic for Frogger {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self, clock, lanes, current, frog, touch, referee, timer, score, level
        );
        self.on_title.next = self.referee.phase.val() == Phase::Title;
        self.ready.next = self.on_title.val() || self.referee.phase.val() == Phase::Ready;
        self.crossing.next = self.referee.phase.val() == Phase::Crossing;
        self.landed.next = !self.frog.pose.val().leaping;

        // The lanes.
        self.lanes.classic.next = self.referee.classic.val();
        self.lanes.layout.next = self.level.layout.val();
        self.lanes.lane.next = self.port.beam.val().row.get_bits::<4>(1);
        self.lanes.column.next = self.port.column.val();
        self.lanes.lower_half.next = self.port.beam.val().row.get_bit(0);
        self.current.beam.next = self.port.beam.val();
        self.current.frames.next = self.port.frames.val();
        self.current.shown.next = self.backdrop.shows_lane.val();
        self.current.speed.next = if self.port.paused.val() {
            0
        } else {
            self.lanes.speed.val()
        };
        self.current.rightward.next = self.lanes.rightward.val();

        // The frog rides the river unless it is between two lanes.
        self.frog.restart.next = self.ready.val();
        self.frog.alive.next = self.crossing.val();
        self.frog.tick.next = self.port.tick.val();
        self.frog.controls.next = self.port.controls.val();
        self.frog.drift.next = self.current.step.val()
            && self.lanes.river.val()
            && self.lanes.lane.val() == self.frog.lane.val()
            && (self.landed.val() || self.frog.pose.val().sideways);
        self.frog.drift_right.next = self.lanes.rightward.val();
        self.touch.tick.next = self.port.tick.val();
        self.touch.pixel.next = self.port.pixel.val();
        self.touch.river.next = self.lanes.river.val();

        // The rules.
        self.referee.reset.next = self.port.reset.val();
        self.referee.tick.next = self.port.tick.val();
        self.referee.controls.next = self.port.controls.val();
        self.referee.squashed.next =
            self.touch.struck.val() || self.timer.out.val() && !self.referee.classic.val();
        self.referee.sunk.next =
            self.landed.val() && !self.touch.footing.val() || self.frog.overboard.val();
        self.referee.at_goal.next = self.landed.val() && self.frog.lane.val() <= GOAL_LANE;
        self.referee.home.next = self.frog.pose.val().left.get_bits::<3>(6);
        self.level.clear.next = self.on_title.val();
        self.level.won.next = self.referee.level_won.val();

        // Each new lane earns ten points, and so does each step of time that is left on arrival.
        self.time_passes.next = self.crossing.val()
            && self.port.tick.val()
            && self.port.frames.val() & (FRAMES_A_TIME_STEP - 1) == 0;
        self.bonus.next = self.referee.phase.val() == Phase::Arrived
            && self.port.beam.val().blanking
            && self.port.beam.val().line.get_bits::<4>(0).all()
            && self.port.beam.val().line_clock == 0
            && !self.timer.out.val();
        self.timer.refill.next = self.ready.val();
        self.timer.spend.next = self.time_passes.val() || self.bonus.val();
        self.score.beam.next = self.port.beam.val();
        self.score.clear.next = self.on_title.val();
        self.score.earn.next = self.frog.advanced.val() || self.bonus.val();

        self.port.sound.next = self.referee.sound.val();
        if self.referee.sound.val() == 0 {
            if self.frog.hopped.val() {
                self.port.sound.next = art::sound::HOP.into();
            } else if self.time_passes.val()
                && self.timer.hurry.val()
                && !self.referee.classic.val()
            {
                self.port.sound.next = art::sound::HURRY.into();
            }
        }
        self.port.panel.next = Panel::default();
        self.port.panel.next.left_digit = self.level.tens.val();
        self.port.panel.next.right_digit = self.level.units.val();
        self.port.panel.next.leds = self.referee.lives.val();

        // The picture.
        self.backdrop.beam.next = self.port.beam.val();
        self.backdrop.phase.next = self.referee.phase.val();
        self.backdrop.classic.next = self.referee.classic.val();
        self.backdrop.night.next = self.lanes.night.val();
        self.port.view.next.screen = self.backdrop.screen.val();
        self.port.view.next.theme = self.backdrop.theme.val();
        self.port.view.next.scroll = bit_cast::<12, 9>(self.current.scroll.val());

        self.score.place.next = self.port.column.val().get_bits::<2>(0);
        self.score.of_best.next = self.port.column.val().get_bit(5);
        self.fields.field.next = self.port.field.val();
        self.fields.column.next = self.port.column.val();
        self.fields.frames.next = self.port.frames.val();
        self.fields.classic.next = self.referee.classic.val();
        self.fields.score_digit.next = self.score.digit.val();
        self.fields.panel.next = self.port.panel.val();
        self.fields.homes.next = self.referee.homes.val();
        self.fields.time.next = self.timer.left.val();
        self.fields.hurry.next = self.timer.hurry.val();
        self.port.tile.next = Tile::default();
        self.port.tile.next.frame = bit_cast::<8, 4>(self.fields.frame.val());
        self.port.tile.next.recolour = self.fields.recolour.val();
        self.port.tile.next.use_block = self.backdrop.shows_lane.val();
        self.port.tile.next.block = self.lanes.block.val();
        self.port.tile.next.flip_x = self.backdrop.shows_lane.val() && self.lanes.rightward.val();

        self.sprites.back.next = self.port.beam.val().sprite.get_bit(0);
        self.sprites.pose.next = self.frog.pose.val();
        self.sprites.phase.next = self.referee.phase.val();
        self.sprites.classic.next = self.referee.classic.val();
        self.sprites.pause.next = self.referee.pause.val();
        self.port.sprite.next = self.sprites.sprite.val();
    }
}
