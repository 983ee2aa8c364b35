//! The cells of a circuit.

/// A wire: the index of the cell that drives it.
pub type Signal = u32;
/// The constant 0, which is the first cell of every circuit.
pub const LOW: Signal = 0;
/// The constant 1, which is the second.
pub const HIGH: Signal = 1;

/// A function of up to four signals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lut {
    signals: [Signal; 4],
    count: u8,
    /// Bit `n` is the output when the inputs, the first as bit 0, spell `n`.
    pub table: u16,
    /// How many of the first inputs a carry chain fixes: 3 in the cell of a carry, 1 after the last.
    pub pinned: u8,
}

impl Lut {
    /// A function of `inputs`, with none of them pinned.
    pub fn new(inputs: &[Signal], table: u16) -> Self {
        let mut signals = [LOW; 4];
        signals[..inputs.len()].copy_from_slice(inputs);
        Self {
            signals,
            count: inputs.len() as u8,
            table: table & (u16::MAX >> (16 - (1 << inputs.len()))),
            pinned: 0,
        }
    }

    /// A copy of `signal`.
    pub fn wire(signal: Signal) -> Self {
        Self::new(&[signal], 0b10)
    }

    /// Its inputs.
    pub fn inputs(&self) -> &[Signal] {
        &self.signals[..self.count.into()]
    }

    /// The signal that it merely copies, or the constant that it is.
    pub fn as_wire(&self) -> Option<Signal> {
        match (self.inputs(), self.table, self.pinned) {
            ([], constant, _) => Some(constant.into()),
            (&[signal], 0b10, 0) => Some(signal),
            _ => None,
        }
    }
}

/// The pins that the eight flip-flops of a tile share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Controls {
    /// While low, the flip-flop keeps its value and ignores `reset`.
    pub enable: Signal,
    /// While high, the flip-flop loads its reset value.
    pub reset: Signal,
}

/// A flip-flop, with the LUT that its logic cell has in any case and that nothing else can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlipFlop {
    /// What it loads.
    pub data: Lut,
    /// When it loads.
    pub controls: Controls,
    /// What a reset loads.
    pub reset_value: bool,
}

/// Levels that some flip-flops never have all at once.
pub type Impossible = Vec<(Signal, bool)>;

/// One cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// An unused index.
    Vacant,
    /// A constant, or a signal from outside that settles `delay` after the clock.
    Input {
        /// In the unit of [`LUT_DELAY`].
        delay: u16,
    },
    /// A signal that goes outside.
    Output(Signal),
    /// A LUT with a logic cell to itself.
    Lut(Lut),
    /// The majority of two operands and the carry before it.
    Carry([Signal; 3]),
    /// A flip-flop. Its signal is its present value.
    FlipFlop(FlipFlop),
}

/// The delay of a LUT and the wire to it, about 1.4 ns, where a carry takes 1.
pub const LUT_DELAY: u16 = 6;

impl Cell {
    /// Its function, if it is logic that passes a change on within the clock.
    pub(crate) fn logic(&self) -> Option<Lut> {
        match self {
            Self::Lut(lut) => Some(*lut),
            Self::Carry(inputs) => Some(Lut::new(inputs, 0b1110_1000)),
            _ => None,
        }
    }

    /// The delay from its inputs to its output, or to the clock edge that they must meet.
    pub(crate) fn delay(&self) -> u16 {
        match self {
            Self::Carry(_) => 1,
            _ => LUT_DELAY,
        }
    }

    /// Every signal that it reads.
    pub(crate) fn reads(mut self) -> impl Iterator<Item = Signal> {
        let (mut signals, mut count) = ([LOW; 6], 0);
        self.for_each_read(|signal| {
            signals[count] = *signal;
            count += 1;
        });
        signals.into_iter().take(count)
    }

    pub(crate) fn for_each_read(&mut self, mut visit: impl FnMut(&mut Signal)) {
        match self {
            Self::Vacant | Self::Input { .. } => {}
            Self::Output(signal) => visit(signal),
            Self::Carry(inputs) => inputs.iter_mut().for_each(visit),
            Self::Lut(lut) => lut.signals[..lut.count.into()].iter_mut().for_each(visit),
            Self::FlipFlop(FlipFlop { data, controls, .. }) => {
                visit(&mut controls.enable);
                visit(&mut controls.reset);
                data.signals[..data.count.into()].iter_mut().for_each(visit);
            }
        }
    }
}
