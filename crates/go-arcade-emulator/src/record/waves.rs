//! The choice of signals for a waveform file.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use go_arcade_engine::Signal;

use crate::Circuit;
use crate::values::Shape;

/// The signals that a waveform file holds.
#[derive(Clone)]
pub struct Waves {
    /// Names and widths, in the order of the log.
    pub(super) signals: Vec<(String, usize)>,
    pub(super) shapes: Vec<Shape>,
    pub(super) clocks: Vec<String>,
}

impl Waves {
    /// Each name is a signal, or a block for all the signals in it. With no names, it is the top
    /// module's.
    pub fn choose(flash: &[Circuit], names: &[String]) -> Result<Self> {
        let machines = || flash.iter().map(|circuit| &circuit.machine);
        // The clock would be most of the file, so it is drawn only when asked for by name.
        let matching = |is_wanted: &dyn Fn(&str) -> bool| {
            let mut found = BTreeMap::new();
            for machine in machines() {
                for info in machine.signals() {
                    let is_data = |signal: Signal| !signal.is_clock();
                    if is_wanted(&info.name) && machine.signal(&info.name).is_ok_and(is_data) {
                        found.insert(info.name, info.width);
                    }
                }
            }
            found
        };
        let mut chosen = matching(&|name| names.is_empty() && !name.contains('.'));
        let mut clocks = Vec::new();
        for name in names {
            let block = format!("{name}.");
            let inside = matching(&|name| name.starts_with(&block));
            match machines().find_map(|machine| machine.signal(name).ok()) {
                Some(signal) if signal.is_clock() => clocks.push(name.clone()),
                Some(signal) => _ = chosen.insert(signal.name().to_owned(), signal.width()),
                None if inside.is_empty() => {
                    let error = flash[0].machine.signal(name).expect_err("no image has it");
                    bail!("{error:#}\n--list-signals prints every name.");
                }
                None => {}
            }
            chosen.extend(inside);
        }
        let shape = |(name, &width): (&String, &usize)| {
            let has = |circuit: &&Circuit| {
                circuit
                    .machine
                    .signal(name)
                    .is_ok_and(|signal| signal.width() == width)
            };
            let shape = flash
                .iter()
                .filter(has)
                .find_map(|circuit| circuit.shapes.get(name));
            shape.cloned().unwrap_or(Shape::Unsigned)
        };
        Ok(Self {
            shapes: chosen.iter().map(shape).collect(),
            signals: chosen.into_iter().collect(),
            clocks,
        })
    }

    /// Makes each image log them, as a [`VcdRecorder`](crate::VcdRecorder) needs.
    pub fn probe(&self, flash: &mut [Circuit]) -> Result<()> {
        flash
            .iter_mut()
            .try_for_each(|circuit| circuit.log_waves(&self.signals))
    }
}
