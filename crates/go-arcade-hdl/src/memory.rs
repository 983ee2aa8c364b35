//! Memories that are always block RAM, with no logic cells round them.

use anyhow::{Result, bail};

use crate::prelude::*;
use crate::source::channel::hand_over;
use crate::source::{Body, MAX_ADDRESS_BITS, Memory, MemoryPorts, number};

/// A read-only block RAM of 2^`N` words, with a latency of one clock.
///
/// `data` is undefined on the chip until the first rising edge.
#[derive(Clone, LogicBlock)]
pub struct BlockRom<D: Synth, const N: usize> {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// The word to read.
    pub address: Signal<In, Bits<N>>,
    /// The word that `address` named at the last rising edge.
    pub data: Signal<Out, D>,
    _contents: Contents<D>,
}

impl<D: Synth, const N: usize> BlockRom<D, N> {
    /// Holds `words` from address 0, then zeros (`D::default()`). Too many words is an error once
    /// the block is simulated or written.
    pub fn new(words: impl IntoIterator<Item = D>) -> Self {
        Self::holding(Contents::new(words, N))
    }

    /// Like [`Self::new`], but only as large as `words` needs, rounded up to a power of two. The
    /// address bits above that are ignored, so the words repeat.
    pub fn mirrored(words: impl IntoIterator<Item = D>) -> Self {
        let address_bits = N.min(MAX_ADDRESS_BITS);
        let words: Vec<_> = words.into_iter().take((1 << address_bits) + 1).collect();
        let needed = clog2(words.len()).max(1).min(address_bits);
        Self::holding(Contents::new(words, needed))
    }

    fn holding(contents: Contents<D>) -> Self {
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            data: Signal::default(),
            _contents: contents,
        }
    }
}

impl<D: Synth, const N: usize> Logic for BlockRom<D, N> {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            let words = self._contents.checked();
            self.data.next = words[self.address.val().index() % words.len()];
        }
    }

    fn connect(&mut self) {
        self.data.connect();
    }

    fn hdl(&self) -> Verilog {
        hand_over(&|| self._contents.describe(MemoryPorts::BLOCK_ROM))
    }
}

/// A block RAM of 2^`N` words, with one port that reads, one clock late, and one that writes.
///
/// Reading a word at the edge that writes it is undefined on the chip. So that tests notice, the
/// simulator then returns a wrong word. `read_data` is also undefined until the first rising edge.
#[derive(Clone, LogicBlock)]
pub struct BlockRam<D: Synth, const N: usize> {
    /// The clock of both ports.
    pub clock: Signal<In, Clock>,
    /// The word to read.
    pub read_address: Signal<In, Bits<N>>,
    /// The word that `read_address` named at the last rising edge.
    pub read_data: Signal<Out, D>,
    /// The word to write.
    pub write_address: Signal<In, Bits<N>>,
    /// The value to write.
    pub write_data: Signal<In, D>,
    /// Writes at the next rising edge.
    pub write_enable: Signal<In, Bit>,
    _initial: Contents<D>,
    _words: Vec<D>,
    /// Up to three different words. A generic `D` cannot be invented, so garbage comes from these.
    _samples: Vec<D>,
}

impl<D: Synth, const N: usize> BlockRam<D, N> {
    /// Holds `words` from address 0 at power-on, then zeros (`D::default()`). Too many words is an
    /// error once the block is simulated or written.
    pub fn new(words: impl IntoIterator<Item = D>) -> Self {
        let initial = Contents::new(words, N);
        let mut samples = vec![D::default()];
        initial
            .words
            .iter()
            .for_each(|&word| keep_sample(&mut samples, word));
        Self {
            clock: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            write_address: Signal::default(),
            write_data: Signal::default(),
            write_enable: Signal::default(),
            _words: initial.words.clone(),
            _initial: initial,
            _samples: samples,
        }
    }

    pub(crate) fn set_words(&mut self, words: impl Iterator<Item = D>) {
        self._words = words.collect();
    }

    /// Neither word, or failing that, not the old one, which Verilog simulators return.
    fn garbage(&self, old: D, new: D) -> D {
        *self
            ._samples
            .iter()
            .find(|&&word| word != old && word != new)
            .unwrap_or(&new)
    }
}

fn keep_sample<D: Synth>(samples: &mut Vec<D>, word: D) {
    if samples.len() < 3 && !samples.contains(&word) {
        samples.push(word);
    }
}

impl<D: Synth, const N: usize> Default for BlockRam<D, N> {
    fn default() -> Self {
        Self::new([])
    }
}

impl<D: Synth, const N: usize> Logic for BlockRam<D, N> {
    fn update(&mut self) {
        if !self.clock.pos_edge() {
            return;
        }
        self._initial.checked();
        let read = self.read_address.val().index();
        self.read_data.next = self._words[read];
        if self.write_enable.val() {
            let (written, word) = (self.write_address.val().index(), self.write_data.val());
            if written == read {
                self.read_data.next = self.garbage(self._words[read], word);
            }
            self._words[written] = word;
            keep_sample(&mut self._samples, word);
        }
    }

    fn connect(&mut self) {
        self.read_data.connect();
    }

    fn hdl(&self) -> Verilog {
        hand_over(&|| self._initial.describe(MemoryPorts::BLOCK_RAM))
    }
}

#[derive(Clone)]
struct Contents<D> {
    words: Vec<D>,
    fault: Option<String>,
}

impl<D: Synth> Contents<D> {
    fn new(words: impl IntoIterator<Item = D>, address_bits: usize) -> Self {
        if address_bits > MAX_ADDRESS_BITS {
            let fault = format!(
                "{address_bits} address bits are more than any chip has: use at most {MAX_ADDRESS_BITS}"
            );
            return Self {
                words: Vec::new(),
                fault: Some(fault),
            };
        }
        let size = 1 << address_bits;
        let mut words: Vec<D> = words.into_iter().take(size + 1).collect();
        let fault = (words.len() > size).then(|| format!("more than {size} words were given to a memory with {address_bits} address bits: give fewer, or add a bit"));
        words.resize(size, D::default());
        Self { words, fault }
    }

    fn checked(&self) -> &[D] {
        match &self.fault {
            Some(fault) => panic!("{fault}"),
            None => &self.words,
        }
    }

    fn describe(&self, ports: MemoryPorts) -> Result<Body> {
        if let Some(fault) = &self.fault {
            bail!("{fault}");
        }
        // Tables repeat themselves, and the conversion is compiled with the caller's optimisation.
        let runs = self.words.chunk_by(|a, b| a == b);
        let words = runs
            .flat_map(|run| std::iter::repeat_n(number(&run[0].verilog()), run.len()))
            .collect();
        Ok(Body::Memory(Memory {
            ports,
            words,
            first_read: number(&D::default().verilog()),
        }))
    }
}
