//! A free-running source of random bits.

use go_arcade_hdl::prelude::*;

/// A 23-bit LFSR. Its period of 8,388,607 shares no factor with a frame's 420,000 clocks, so a game
/// that reads it once a frame still meets every state. All zeros at power-on.
#[derive(LogicBlock, Default)]
pub struct Random {
    pub clock: Signal<In, Clock>,
    /// Flips each new bit. Driven by the player, it makes the sequence depend on their timing.
    pub stir: Signal<In, Bit>,
    /// The newest eight bits; bit 0 is new on each clock.
    pub value: Signal<Out, Bits<8>>,
    state: DFF<Bits<23>>,
}

impl Logic for Random {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state);
        // Inverted, so that zero, where flip-flops start, is not the state that never leaves.
        let state = self.state.q.val();
        let feedback = state.get_bit(22) == state.get_bit(17);
        self.state.d.next = (state << 1).replace_bit(0, feedback ^ self.stir.val());
        self.value.next = state as Bits<8>;
    }
}

#[cfg(test)]
mod tests {
    use go_arcade_hdl::Bench;

    use super::*;

    fn bytes(stirred_clock: Option<usize>) -> Vec<usize> {
        let mut random = Bench::new(Random::default(), |b| &mut b.clock);
        let mut bytes = Vec::new();
        for clock in 0..8 * 8192 {
            random.stir.next = stirred_clock == Some(clock);
            random.tick();
            if clock % 8 == 7 {
                bytes.push(random.value.val().index());
            }
        }
        bytes
    }

    #[test]
    fn every_byte_comes_up_about_equally_often() {
        let mut counts = [0; 256];
        bytes(None)[1024..]
            .iter()
            .for_each(|&byte| counts[byte] += 1);
        assert!(
            counts.iter().all(|count| (10..56).contains(count)),
            "{counts:?}"
        );
    }

    #[test]
    fn a_press_one_clock_later_gives_another_sequence() {
        let (early, late) = (bytes(Some(100)), bytes(Some(101)));
        let same = early
            .iter()
            .zip(&late)
            .skip(1024)
            .filter(|(a, b)| a == b)
            .count();
        assert!(same < 100, "{same} bytes are the same");
    }
}
