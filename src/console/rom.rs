//! Memories that take no more block RAMs than their contents need.

use go_arcade_hdl::prelude::*;

const BITS_A_BLOCK_RAM: usize = 4096;

/// Words of `W` bits, read one clock after their address. Addresses past the end give other words.
#[derive(LogicBlock, Default)]
pub struct FittedRom<const W: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    /// The word to read.
    pub address: Signal<In, Bits<N>>,
    /// The word that `address` named on the last clock.
    pub data: Signal<Out, Bits<W>>,
    /// Each is a power of two, and smaller than the last: five block RAMs are four and one, not eight.
    parts: Vec<BlockRom<Bits<W>, N>>,
    /// For each part but the first: the last address was in it, or in a later one.
    is_past: Vec<DFF<Bit>>,
    _starts: Vec<u64>,
}

impl<const W: usize, const N: usize> FittedRom<W, N> {
    /// Panics if a word is wider than `W` bits, or there are more than `N` bits can address.
    pub fn new(words: impl IntoIterator<Item = impl Into<u64>>) -> Self {
        let words: Vec<Bits<W>> = words.into_iter().map(|word| bits(word.into())).collect();
        let words_a_ram = BITS_A_BLOCK_RAM / W.next_power_of_two();
        let (mut rom, mut start) = (Self::default(), 0);
        loop {
            let rams = (words.len() - start).div_ceil(words_a_ram).max(1);
            let end = words.len().min(start + (words_a_ram << rams.ilog2()));
            rom.parts
                .push(BlockRom::mirrored(words[start..end].to_vec()));
            if end == words.len() {
                return rom;
            }
            start = end;
            rom._starts.push(start as u64);
            rom.is_past.push(DFF::default());
        }
    }
}

impl<const W: usize, const N: usize> Logic for FittedRom<W, N> {
    #[hdl_gen]
    fn update(&mut self) {
        let address = self.address.val();
        for part in 0..self.parts.len() {
            self.parts[part].clock.next = self.clock.val();
            self.parts[part].address.next = address;
        }
        self.data.next = self.parts[0].data.val();
        for part in 0..self.is_past.len() {
            self.is_past[part].clock.next = self.clock.val();
            self.is_past[part].d.next = address & self._starts[part] == self._starts[part];
            if self.is_past[part].q.val() {
                self.data.next = self.parts[part + 1].data.val();
            }
        }
    }
}

/// A RAM of 256 words, or of 512 if it starts with more, with one address for reading and writing.
#[derive(LogicBlock, Default)]
pub(super) struct FittedRam {
    pub clock: Signal<In, Clock>,
    pub address: Signal<In, Bits<9>>,
    /// One clock behind `address`, and undefined on the clock after a write.
    pub read_data: Signal<Out, Bits<16>>,
    pub write_data: Signal<In, Bits<16>>,
    pub write_enable: Signal<In, Bit>,
    /// It has one of these two.
    small: Vec<BlockRam<Bits<16>, 8>>,
    large: Vec<BlockRam<Bits<16>, 9>>,
}

impl FittedRam {
    pub fn new(contents: &[u16]) -> Self {
        let words = contents.iter().map(|&word| bits(word.into()));
        let mut ram = Self::default();
        match contents.len() {
            0..=256 => ram.small.push(BlockRam::new(words)),
            _ => ram.large.push(BlockRam::new(words)),
        }
        ram
    }
}

impl Logic for FittedRam {
    #[hdl_gen]
    fn update(&mut self) {
        self.read_data.next = 0;
        for only in 0..self.small.len() {
            self.small[only].clock.next = self.clock.val();
            self.small[only].read_address.next = self.address.val() as Bits<8>;
            self.small[only].write_address.next = self.address.val() as Bits<8>;
            self.small[only].write_data.next = self.write_data.val();
            self.small[only].write_enable.next = self.write_enable.val();
            self.read_data.next = self.small[only].read_data.val();
        }
        for only in 0..self.large.len() {
            self.large[only].clock.next = self.clock.val();
            self.large[only].read_address.next = self.address.val();
            self.large[only].write_address.next = self.address.val();
            self.large[only].write_data.next = self.write_data.val();
            self.large[only].write_enable.next = self.write_enable.val();
            self.read_data.next = self.large[only].read_data.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use go_arcade_hdl::Bench;

    use super::*;

    #[test]
    fn every_word_reads_back_at_every_size() {
        for (length, parts) in [
            (1, 1),
            (256, 1),
            (300, 1),
            (513, 2),
            (768, 2),
            (769, 1),
            (1100, 2),
            (1700, 3),
        ] {
            let word = |address: u64| address * 31 % 65_521 + 1;
            let mut rom = Bench::new(FittedRom::<16, 11>::new((0..length).map(word)), |b| {
                &mut b.clock
            });
            assert_eq!(rom.parts.len(), parts, "{length} words");
            for address in 0..length {
                rom.address.next = address.into();
                rom.tick();
                assert_eq!(rom.data.val(), word(address), "word {address} of {length}");
            }
        }
    }
}
