//! Keeps what the game asks for until the sound unit's next round.

use go_arcade_hdl::prelude::*;

use crate::art::Art;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Asked {
    /// The effect to start as the next round begins, or 0.
    pub effect: Bits<5>,
    /// The last tune asked for.
    pub tune: Bits<4>,
    /// That tune starts in this round.
    pub starts_tune: Bit,
    /// This round is the first after a tick.
    pub ticks: Bit,
    tune_is_new: Bit,
    has_ticked: Bit,
}

/// Nothing is asked for at power-on.
#[derive(LogicBlock, Default)]
pub struct Requests {
    pub clock: Signal<In, Clock>,
    /// One of `art::sound`, or 0.
    pub sound: Signal<In, Bits<5>>,
    /// High for one clock a frame.
    pub tick: Signal<In, Bit>,
    /// High for one clock as a round begins.
    pub round: Signal<In, Bit>,
    pub asked: Signal<Out, Asked>,
    state: DFF<Asked>,
    _tunes: &'static [(u8, u8)],
}

impl Requests {
    pub fn new(art: &Art) -> Self {
        Self {
            _tunes: art.tunes,
            ..Self::default()
        }
    }
}

impl Logic for Requests {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state);
        let mut asked = self.state.q.val();
        self.asked.next = asked;
        if self.round.val() {
            asked.effect = 0;
            (asked.starts_tune, asked.tune_is_new) = (asked.tune_is_new, false);
            (asked.ticks, asked.has_ticked) = (asked.has_ticked, false);
        }
        asked.has_ticked |= self.tick.val();

        let sound = self.sound.val();
        let mut tune = None;
        for index in 0..self._tunes.len() {
            if sound as u8 == self._tunes[index].0 {
                tune = Some(self._tunes[index].1 as Bits<4>);
            }
        }
        if let Some(tune) = tune {
            asked.tune_is_new |= tune != asked.tune;
            asked.tune = tune;
        } else if sound != 0 {
            asked.effect = sound;
        }
        self.state.d.next = asked;
    }
}
