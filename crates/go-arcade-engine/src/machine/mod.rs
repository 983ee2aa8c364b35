//! A circuit that is running.

mod log;
mod resume;
mod signals;
mod wasm;

use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

use crate::circuit::Circuit;
use crate::graph::Node;
use crate::interpreter::{Interpreter, View};
use crate::kernel::{Kernel, Plan};
use crate::tuning::{BLOCK, Kernels, Path, Tuner, Tuning};
use crate::{Direction, Netlist, lower};
pub use log::Log;
pub use signals::{Signal, SignalInfo};

/// Block RAM reads zero for 3 microseconds after configuration: this many clocks at 25 MHz.
const WAKING_CLOCKS: u64 = 75;

/// The most clocks that a core runs ahead, so that what it feeds is still in the nearest cache.
const LONGEST_LEAD: usize = 2048;

/// How to run a netlist. Pins are named as in [`Netlist::pins`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The clock pin, unless the design has none.
    pub clock: Option<String>,
    /// The pin to show in each bit of a trace word, from bit 0. `None` is always 0.
    pub trace: Vec<Option<String>>,
    /// The pins that are high from outside until they are set. The others are low.
    pub idle_high: Vec<String>,
    /// Adds what simulators hide. Block RAM reads zero for its first 3 microseconds, and a read
    /// that collides with a write gives noise (in `SB_RAM40_4K`, and under `no_rw_check`).
    pub harsh: bool,
    /// How the machine makes itself faster.
    pub tuning: Tuning,
}

/// A pin that can be driven from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input(usize);

/// A request from `SB_WARMBOOT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WarmBoot {
    /// Which of the flash's four images to load.
    pub image: u8,
    /// How many clocks had run.
    pub clock: u64,
}

/// What clones of a machine have in common.
struct Compiled {
    netlist: Netlist,
    circuit: Arc<Circuit>,
    interpreter: Interpreter,
    step: Kernel,
    tuner: Mutex<Tuner>,
    clock: Option<usize>,
    harsh: bool,
    /// What the traced pins, the warm-boot request and the effects of inputs are computed from.
    trace_cone: Vec<Node>,
    boot_cone: Vec<Node>,
    input_cone: Vec<Node>,
}

/// A design compiled to native code, with its state. A clone is a snapshot that shares the code.
#[derive(Clone)]
pub struct Machine {
    compiled: Arc<Compiled>,
    state: Vec<u8>,
    clocks: u64,
    warm_boot: Option<WarmBoot>,
    kernels: Kernels,
    /// For each path, the blocks it has run since its last sample, and how many it may.
    unsampled: [u64; 3],
    gaps: [u64; 3],
}

impl Machine {
    /// Compiles `netlist` and powers it on.
    ///
    /// What cannot be run, such as a wire with two drivers, is refused by name if it reaches a pin.
    pub fn new(netlist: &Netlist, options: &Options) -> Result<Machine> {
        ensure!(options.trace.len() <= 64, "a trace holds 64 pins at most");
        let compiled = crate::with_deep_stack(|| -> Result<Compiled> {
            let circuit = Arc::new(lower::lower(netlist, options)?);
            let interpreter = Interpreter::new(&circuit);
            let step = Plan::step().program(&circuit, &interpreter.logic);
            let step = step.expect("a single clock stores last");
            let early = circuit.writes[..circuit.early_writes].iter();
            let early = early.flat_map(|write| write.operands());
            let shown = circuit.registers.iter().map(|register| register.output);
            Ok(Compiled {
                netlist: netlist.clone(),
                step: Kernel::compile(&circuit, &step)?,
                tuner: Tuner::new(
                    options.tuning,
                    circuit.clone(),
                    &interpreter.logic,
                    step.size(),
                )
                .into(),
                clock: (options.clock.as_deref()).and_then(|name| netlist.pin_index(name).ok()),
                harsh: options.harsh,
                trace_cone: circuit.graph.cone(circuit.trace.iter().copied()),
                boot_cone: circuit.graph.cone([circuit.boot, circuit.boot_image]),
                input_cone: circuit.graph.cone(shown.chain(early)),
                interpreter,
                circuit,
            })
        })?;
        Ok(Machine {
            state: compiled.circuit.power_on_state(),
            compiled: Arc::new(compiled),
            clocks: 0,
            warm_boot: None,
            kernels: Kernels::default(),
            unsampled: [0; 3],
            gaps: [1; 3],
        })
    }

    /// The input or inout pin of that name.
    pub fn input(&self, pin: &str) -> Result<Input> {
        let netlist = &self.compiled.netlist;
        let index = netlist.pin_index(pin)?;
        let direction = netlist.pins()[index].direction;
        ensure!(direction != Direction::Output, "`{pin}` is an output");
        ensure!(Some(index) != self.compiled.clock, "`{pin}` is the clock");
        Ok(Input(index))
    }

    /// Drives a pin. An inout pin has this level only while the design leaves it floating.
    ///
    /// Pins that are set between the same two clocks change in turn.
    pub fn set(&mut self, input: Input, level: bool) {
        let circuit = &self.compiled.circuit;
        // What the last change did with no clock must be stored before this one undoes its cause.
        if !circuit.seen_pins.is_empty() {
            let values = self.view().evaluate(&self.compiled.input_cone);
            for register in &circuit.registers {
                (register.slot).write(&mut self.state, values[register.output.index()]);
            }
            for write in &circuit.writes[..circuit.early_writes] {
                write.apply(circuit, &mut self.state, &values);
            }
        }
        let slot = circuit.registers[input.0].slot;
        slot.write(&mut self.state, level.into());
    }

    /// Runs one clock for each word of `trace`, which gets the pins just before that rising edge.
    ///
    /// Returns the clocks run, which are fewer only if a warm boot fires. Runs are fastest when
    /// they last some thousands of clocks and end on a multiple of 32 from power-on.
    pub fn run(&mut self, trace: &mut [u64]) -> usize {
        let mut done = 0;
        while done < trace.len() && self.warm_boot.is_none() {
            let clocks = self.run_some(&mut trace[done..]);
            done += clocks;
            self.clocks += clocks as u64;
            if clocks == 0 {
                let values = self.view().evaluate(&self.compiled.boot_cone);
                self.warm_boot = Some(WarmBoot {
                    image: values[self.compiled.circuit.boot_image.index()] as u8,
                    clock: self.clocks,
                });
            }
        }
        done
    }

    /// Runs at least one clock, unless a warm boot fires.
    fn run_some(&mut self, trace: &mut [u64]) -> usize {
        let compiled = &*self.compiled;
        if self.view().waking {
            let length = trace.len().min((WAKING_CLOCKS - self.clocks) as usize);
            let (circuit, trace) = (&compiled.circuit, &mut trace[..length]);
            let seen = (compiled.interpreter).run(circuit, &mut self.state, true, trace);
            return seen.clocks;
        }
        let rest_of_block = BLOCK - self.clocks as usize % BLOCK;
        if rest_of_block < BLOCK || trace.len() < BLOCK {
            let length = rest_of_block.min(trace.len());
            return compiled.step.run(&mut self.state, &mut trace[..length]);
        }

        let mut length = trace.len() / BLOCK * BLOCK;
        if let Some(core) = &self.kernels.core {
            // Once the core has run ahead no block can be interpreted, so any stands for its path.
            let is_due = |&path: &Path| self.blocks_before_sample(path) == 0;
            if let Some(path) = Path::ALL.into_iter().find(is_due) {
                return self.sample(path, &mut trace[..BLOCK]);
            }
            length = length.min(LONGEST_LEAD);
            core.run_ahead(&mut self.state, &mut trace[..length]);
        }
        self.run_blocks(&mut trace[..length])
    }

    /// Gives each block to the fastest kernel that takes it. Stops early after a sample, which may
    /// bring other kernels, or at a warm boot.
    fn run_blocks(&mut self, trace: &mut [u64]) -> usize {
        // The longer the bold kernel keeps refusing, the more the plain one runs at a time.
        let (mut done, mut stint) = (0, 1);
        while done < trace.len() {
            for path in Path::ALL {
                let kernel = match self.kernels.of(path) {
                    None if path != Path::Step => continue,
                    kernel => kernel.unwrap_or(&self.compiled.step),
                };
                let (rest, begun) = (&mut trace[done..], done % BLOCK);
                let allowed = match self.kernels.core {
                    None => self.blocks_before_sample(path),
                    Some(_) => rest.len(),
                };
                let blocks = match path {
                    _ if begun == 0 && allowed == 0 => {
                        return done + self.sample(path, &mut rest[..BLOCK]);
                    }
                    Path::Step => 1,
                    _ if begun > 0 => continue,
                    Path::Bold => allowed,
                    Path::Plain => allowed.min(stint),
                };
                let length = rest.len().min(blocks * BLOCK - begun);
                let clocks = kernel.run(&mut self.state, &mut rest[..length]);
                self.unsampled[path as usize] += ((begun + clocks) / BLOCK) as u64;
                done += clocks;
                if path == Path::Step && clocks < length {
                    return done;
                } else if clocks > 0 {
                    stint = if path == Path::Bold {
                        1
                    } else {
                        (stint * 4).min(trace.len())
                    };
                }
                if clocks == length {
                    break;
                }
            }
        }
        done
    }

    fn blocks_before_sample(&self, path: Path) -> usize {
        self.gaps[path as usize].saturating_sub(self.unsampled[path as usize]) as usize
    }

    /// Interprets one block in place of `path`, and tells the tuner what happened in it.
    fn sample(&mut self, path: Path, trace: &mut [u64]) -> usize {
        let Compiled {
            circuit,
            interpreter,
            tuner,
            ..
        } = &*self.compiled;
        let seen = interpreter.run(circuit, &mut self.state, false, trace);
        let mut tuner = tuner.lock().expect("the tuner does not panic");
        tuner.record(path, self.unsampled, &seen, &self.state);
        self.unsampled[path as usize] = 0;
        self.gaps[path as usize] = tuner.gap(path);
        self.kernels.clone_from(tuner.kernels());
        seen.clocks
    }

    /// The traced pins now.
    pub fn outputs(&self) -> u64 {
        let values = self.view().evaluate(&self.compiled.trace_cone);
        let terms = self.compiled.circuit.trace.iter();
        terms.fold(0, |word, term| word | values[term.index()])
    }

    /// The clocks run since power-on.
    pub fn clocks(&self) -> u64 {
        self.clocks
    }

    /// The request that stopped the machine, if any has.
    pub fn warm_boot(&self) -> Option<WarmBoot> {
        self.warm_boot
    }

    /// Powers on afresh, with the inputs as they are.
    pub fn reset(&mut self) {
        let Compiled {
            circuit, netlist, ..
        } = &*self.compiled;
        let before = std::mem::replace(&mut self.state, circuit.power_on_state());
        for pin in &circuit.registers[..netlist.pins().len()] {
            pin.slot.write(&mut self.state, pin.slot.read(&before));
        }
        self.clocks = 0;
        self.warm_boot = None;
    }

    fn view(&self) -> View<'_> {
        View {
            circuit: &self.compiled.circuit,
            graph: &self.compiled.circuit.graph,
            state: &self.state,
            waking: self.compiled.harsh && self.clocks < WAKING_CLOCKS,
        }
    }
}
