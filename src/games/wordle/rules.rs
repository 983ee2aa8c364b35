//! What each key does, and the course of a game.

use self::{Phase::*, Step::*};
use super::art::sound;
use super::keypad::*;
use super::memory::*;
use super::secret::{Found, Marker, PLACES, Secret};
use super::tuning::*;
use crate::prelude::*;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    Wipe,
    Entry,
    /// The marker's first pass.
    Checking,
    /// Its second, a tile at a time.
    Revealing,
    Won,
    Lost,
}

/// The memory does one thing a clock, so a frame's work, which is one key or one tile's mark, is a
/// few steps: at most 20.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Wait,
    Begin,
    Obey,
    Read,
    Load,
    Lock,
    Erase,
    ShowCursor,
    Reveal,
    ReadStrip,
    MarkStrip,
    Next,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Game {
    pub phase: Phase,
    pub step: Step,
    pub secret: Secret,
    marker: Marker,
    /// The tile being worked on. `place` is past the last when all four are locked.
    row: Bits<3>,
    place: Bits<3>,
    /// That tile's digit.
    pub digit: Bits<4>,
    /// Frames since the last key, round and round.
    pub age: Bits<6>,
    /// An incomplete guess has just been refused.
    pub is_refusing: bool,
    /// One of `art::sound` for a clock, or 0.
    pub sound: Bits<5>,
    /// Games won in a row.
    pub streak: Decimal<2>,
}

#[hdl_gen]
impl Game {
    pub fn is_over(self) -> bool {
        matches!(self.phase, Won | Lost)
    }

    pub fn is_in_play(self) -> bool {
        self.phase != Title && !self.is_over()
    }

    fn mark(self, found: Found) -> Look {
        self.marker.mark(found, self.place as usize % PLACES)
    }

    fn is_row_full(self) -> bool {
        self.place >= PLACES
    }

    /// The square that this step reads or writes.
    pub fn address(self) -> Address {
        match self.step {
            ReadStrip | MarkStrip => in_strip(self.digit),
            _ => in_grid(self.row, self.place as Bits<2>),
        }
    }

    /// The look that this step gives its square, which was `old`. `found` is for `digit`.
    pub fn new_look(self, old: Look, found: Found) -> Option<Look> {
        let mark = self.mark(found);
        match self.step {
            Lock => Some(Look::Locked),
            Erase if !self.is_row_full() => Some(Look::Empty),
            ShowCursor if !self.is_row_full() => Some(Look::Cursor),
            // The strip keeps the best news: a repeat's grey tile does not rule a digit out.
            MarkStrip if old == Look::Correct => None,
            MarkStrip if mark == Look::Absent && found.contains(&true) => Some(Look::Present),
            Reveal | MarkStrip => Some(mark),
            _ => None,
        }
    }

    /// Takes a step, with the square that the last one read.
    pub fn advance(&mut self, tick: bool, has_key: bool, square: Square, found: Found) {
        self.sound = 0;
        self.step = match self.step {
            Wait if tick => Begin,
            Wait | ShowCursor => Wait,
            Begin => self.begin_frame(has_key),
            Obey => self.obey(square.digit),
            Lock => {
                self.place += 1;
                self.digit = 0;
                self.sound = sound::LOCK;
                ShowCursor
            }
            Erase => {
                self.place -= 1;
                self.sound = sound::BACK;
                Read
            }
            Read => Load,
            Load => {
                self.digit = square.digit;
                match self.phase {
                    Checking => Next,
                    Revealing => Wait,
                    _ => ShowCursor,
                }
            }
            Reveal => {
                self.sound = match self.mark(found) {
                    Look::Correct => sound::CORRECT,
                    Look::Present => sound::PRESENT,
                    _ => sound::ABSENT,
                };
                ReadStrip
            }
            ReadStrip => MarkStrip,
            MarkStrip => Next,
            Next => self.finish_tile(found),
        };
    }

    fn begin_frame(&mut self, has_key: bool) -> Step {
        let age = self.age;
        self.age += 1;
        self.is_refusing &= age != REFUSAL_FRAMES - 1;
        match self.phase {
            Wipe if age == WIPE_FRAMES => {
                self.phase = Entry;
                ShowCursor
            }
            Revealing if age % REVEAL_FRAMES == 0 => Reveal,
            Wipe | Revealing => Wait,
            _ if has_key => Obey,
            _ => Wait,
        }
    }

    fn obey(&mut self, key: Key) -> Step {
        self.age = 0;
        self.is_refusing = false;
        match key {
            ENTER if self.phase == Title => {
                self.phase = Wipe;
                self.sound = sound::START;
            }
            ENTER if self.is_over() => self.phase = Title,
            _ if !self.is_in_play() => {}
            ENTER if self.is_row_full() => {
                self.phase = Checking;
                self.place = 0;
                return Read;
            }
            ENTER => {
                self.is_refusing = true;
                self.sound = sound::REFUSE;
            }
            BACK if self.place != 0 => return Erase,
            _ if key == BACK || self.is_row_full() => {}
            UP | DOWN => {
                self.digit = match (key == UP, self.digit) {
                    (true, 9) => 0,
                    (true, _) => self.digit + 1,
                    (false, 0) => 9,
                    (false, _) => self.digit - 1,
                };
                self.sound = sound::DIAL;
                return ShowCursor;
            }
            LOCK => return Lock,
            _ => {
                self.digit = key;
                return Lock;
            }
        }
        Wait
    }

    /// In either pass of the marker. The last tile ends the pass.
    fn finish_tile(&mut self, found: Found) -> Step {
        let is_checking = self.phase == Checking;
        self.marker
            .count(found, self.place as usize % PLACES, is_checking);
        self.digit = 0;
        if self.place < PLACES - 1 {
            self.place += 1;
            return Read;
        }
        self.place = 0;
        if is_checking {
            self.phase = Revealing;
            return Read;
        } else if !self.marker.has_missed {
            self.phase = Won;
            self.sound = sound::WIN;
            self.streak.count_up();
        } else if self.row == GUESSES - 1 {
            self.phase = Lost;
            self.sound = sound::LOSE;
            self.streak = Decimal::of(0);
        } else {
            self.phase = Entry;
            self.row += 1;
            return ShowCursor;
        }
        Wait
    }

    /// Back to the title. Leaving a game unfinished ends the streak, as losing it would.
    pub fn reset(&mut self) {
        if self.is_in_play() {
            self.streak = Decimal::of(0);
        }
        self.phase = Title;
    }

    /// An effect, or else the title's tune.
    pub fn heard(self) -> Bits<5> {
        match self.phase {
            _ if self.sound != 0 => self.sound,
            Title => sound::TITLE,
            _ => sound::SILENCE,
        }
    }

    /// Puts back what `phase` starts afresh.
    pub fn set_up(&mut self, phase: Phase) {
        if phase == Title {
            (self.row, self.place, self.digit) = (0, 0, 0);
            self.secret = Secret::undrawn();
        }
        if phase == Entry {
            self.marker = Marker::default();
        }
    }
}
