//! Three voices and an effect on one pin, from one adder and one block RAM.
//!
//! The RAM holds the music, and also each channel's place, phase and list. Four channels take turns
//! of six [`Step`]s, so a round is 768 clocks: 32.6 kHz, too fast to hear. Each has the pin for as
//! long as a turn, and keeps it high for a share of that time, which is its volume.
//!
//! A step is 32 clocks, and acts on few of them, which keeps the emulator fast:
//!
//! ```text
//! clock   0           2                 10           18, 26       30             31
//!         address     look; clear sum   sum += word  (for noise)  word = sum     next step
//! ```

mod requests;
mod word;

use go_arcade_hdl::prelude::*;

use self::requests::{Asked, Requests};
use self::word::{Place, Word};
use super::art::Art;
use super::port::Beam;
use super::rom::FittedRam;

/// Channels 2 and 3 are the bass and the melody.
const EFFECT: u64 = 0;
const DRUMS: u64 = 1;

/// The RAM is rows of four words, one for each channel.
const PLACES: u64 = 0;
const PHASES: u64 = 1;
const LISTS: u64 = 2;
/// What a place gains from a tick, and from the tick that ends a note.
const ONE_TICK: u64 = 3;
const ONE_NOTE: u64 = 4;
/// A row of commands for each effect or tune.
const ENTRIES: u64 = 32;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Step {
    /// Reads the channel's place.
    Place,
    /// Reads the word there, or the entry of a sound that is starting.
    Word,
    /// Adds a note to the phase, or a command to the place in the list.
    Phase,
    /// Reads the place again, or the list's next, and sets the level.
    Mix,
    /// Counts a tick.
    Count,
    /// Writes the place.
    Keep,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Turn {
    step: Step,
    channel: Bits<2>,
    word: Word,
}

#[hdl_gen]
impl Turn {
    /// `read` is the word that the last step read or wrote.
    fn address(self, read: Bits<16>, asked: Asked) -> Bits<9> {
        let is_effect = self.channel == EFFECT;
        let is_starting = if is_effect {
            asked.effect != 0
        } else {
            asked.starts_tune
        };
        if self.step == Step::Word && !is_starting || self.step == Step::Mix && self.word.is_command
        {
            return read as Bits<9>;
        }
        let row: Bits<7> = match self.step {
            Step::Word if is_effect => asked.effect as Bits<7> | ENTRIES,
            Step::Word => asked.tune as Bits<7> | ENTRIES,
            Step::Phase if self.word.is_command => LISTS,
            Step::Phase => PHASES,
            Step::Count if self.word.is_ending => ONE_NOTE,
            Step::Count => ONE_TICK,
            Step::Place | Step::Mix | Step::Keep => PLACES,
        };
        join_bits::<9, 7, 2>(row, self.channel)
    }

    /// Whether the sum changes in this quarter of the step. In the first, it is cleared.
    fn works_in(self, quarter: Bits<2>, ticks: bool) -> bool {
        match (quarter as u8, self.step) {
            (0 | 1, Step::Place | Step::Word | Step::Mix) => true,
            (1, Step::Phase) => !(self.word.is_command && self.word.flag),
            (1, Step::Count) => ticks && !self.word.is_command,
            // Adding the phase three times makes it a sequence of random numbers.
            (2 | 3, Step::Phase) => self.word.is_noise,
            _ => false,
        }
    }

    /// A note's length is no part of its pitch, and the next note begins at age 0.
    fn kept_bits(self) -> Bits<16> {
        let drops_age = self.step == Step::Word || self.step == Step::Count && self.word.is_ending;
        if drops_age { 0x0fff } else { 0xffff }
    }

    /// Dark noise is held for three lines in four.
    fn writes(self, line: Bits<10>) -> bool {
        let is_held = self.word.is_noise && self.word.flag && line % 4 != 0;
        self.step == Step::Keep || self.step == Step::Phase && !is_held
    }

    fn advance(&mut self) {
        if self.step == Step::Keep {
            self.channel += 1;
        }
        self.step = match self.step {
            Step::Place => Step::Word,
            Step::Word => Step::Phase,
            Step::Phase => Step::Mix,
            Step::Mix => Step::Count,
            Step::Count => Step::Keep,
            Step::Keep => Step::Place,
        };
    }
}

/// Silent, with the pin low, at power-on and between notes.
#[derive(LogicBlock, Default)]
pub struct Sound {
    pub clock: Signal<In, Clock>,
    /// The block RAMs are ready to be written.
    pub ready: Signal<In, Bit>,
    /// Its counters time the steps.
    pub beam: Signal<In, Beam>,
    /// High for one clock a frame. Each is a tick of an effect.
    pub tick: Signal<In, Bit>,
    /// Counts those. Every fourth is a tick of a tune.
    pub frame: Signal<In, Bits<2>>,
    /// One of `art::sound`, or 0.
    pub start: Signal<In, Bits<5>>,
    /// Keeps the pin low.
    pub silent: Signal<In, Bit>,
    /// The pin.
    pub audio: Signal<Out, Bit>,
    /// No tune is playing.
    pub tune_ended: Signal<Out, Bit>,
    requests: Requests,
    ram: FittedRam,
    turn: DFF<Turn>,
    address: DFF<Bits<9>>,
    sum: DFF<Bits<16>>,
    /// Of the channel that has the pin.
    level: DFF<Bits<3>>,
    /// That channel has not finished.
    is_playing: DFF<Bit>,
    melody_finished: DFF<Bit>,
    /// Without any the outputs are constant, and synthesis removes the rest.
    _has_sounds: bool,
}

impl Sound {
    pub fn new(art: &Art) -> Self {
        Self {
            requests: Requests::new(art),
            ram: FittedRam::new(art.sounds),
            _has_sounds: !art.sounds.is_empty(),
            ..Self::default()
        }
    }
}

impl Logic for Sound {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            turn,
            address,
            sum,
            level,
            is_playing,
            melody_finished
        );
        clock!(self, clock, requests, ram);
        let (turn, sum, read) = (
            self.turn.q.val(),
            self.sum.q.val(),
            self.ram.read_data.val(),
        );
        let (beam, asked, frame) = (self.beam.val(), self.requests.asked.val(), self.frame.val());
        let clock = beam.line_clock as Bits<5>;

        let round_begins = clock == 0 && turn.step == Step::Word && turn.channel == EFFECT;
        self.requests.round.next = round_begins;
        self.requests.sound.next = self.start.val();
        self.requests.tick.next = self.tick.val();
        if round_begins {
            self.melody_finished.d.next = !self.is_playing.q.val();
        }
        self.tune_ended.next = self.melody_finished.q.val() || !self._has_sounds;

        if clock == 0 {
            self.address.d.next = turn.address(read, asked);
        }
        let quarter = clock.get_bits::<2>(3);
        let ticks = asked.ticks && (turn.channel == EFFECT || frame == 0);
        if clock % 8 == 2 && turn.works_in(quarter, ticks) {
            self.sum.d.next = if quarter == 0 {
                0
            } else {
                (sum + read) & turn.kept_bits()
            };
        }
        self.ram.address.next = self.address.q.val();
        self.ram.write_data.next = sum;
        self.ram.write_enable.next = clock == 30 && turn.writes(beam.line);
        if clock == 31 && self.ready.val() {
            self.turn.d.next.advance();
        }

        if clock == 2 && turn.step == Step::Word {
            self.turn.d.next.word = Word::of(read, Place::of(sum).age);
        }
        // An effect keeps the pin through the drums' turn, which follows its own.
        let is_borrowed = turn.channel == DRUMS && self.is_playing.q.val();
        if clock == 2 && turn.step == Step::Mix && !is_borrowed {
            let place = Place::of(read);
            let is_hiss = turn.word.is_noise && !turn.word.flag;
            let is_high = place.is_high(sum) && !turn.word.is_silent && !self.silent.val();
            let level = place.level(frame);
            let level = level.replace_bit(2, level.get_bit(2) && !is_hiss);
            self.level.d.next = if is_high { level } else { 0 };
            self.is_playing.d.next = !place.has_finished();
        }
        let level = self.level.q.val();
        self.audio.next = self._has_sounds
            && match turn.step {
                Step::Place => level.get_bit(0),
                Step::Phase | Step::Count => level.get_bit(1),
                Step::Word | Step::Mix | Step::Keep => level.get_bit(2),
            };
    }
}
