//! What a copy of this board in another language needs to know, so that no fact is written twice.
//!
//! The web page is one. A device that changes here must change there too, and `tests/web` fails
//! until it has.

use go_arcade_engine::Machine;
use serde_json::{Map, Value, json};

use crate::board::LOAD_CLOCKS;
use crate::input::Pad;
pub use crate::output::read_digit;
use crate::pins::{PS2_DATA, UART_IN, UNDRIVEN};
pub use crate::window::SEGMENT_SHAPES;
use crate::{
    CLOCK_HZ, Circuit, Control, FRAME_CLOCKS, Key, Lamps, Line, Monitor, Speaker, Stimulus,
};

/// The constants and tables of a board whose keys go over `keyboard`.
pub fn facts(keyboard: Line) -> Value {
    json!({
        "clockHz": CLOCK_HZ,
        "frameClocks": FRAME_CLOCKS,
        "loadClocks": LOAD_CLOCKS,
        "traceClocks": Machine::WASM_TRACE_CLOCKS,
        "undriven": UNDRIVEN as u32,
        "monitor": Monitor::facts(),
        "lamps": Lamps::facts(),
        "speaker": Speaker::facts(),
        "pad": Pad::facts(),
        "stimulus": Stimulus::facts(keyboard),
    })
}

/// A circuit as WebAssembly (see [`Machine::to_wasm`]), and how it is wired to the pins.
pub fn fpga(circuit: &Circuit) -> (Vec<u8>, Value) {
    let machine = &circuit.machine;
    let inputs = circuit.inputs.iter();
    let inputs = inputs.map(|&(pin, input)| (pin.to_string(), machine.wasm_input(input).into()));
    let wiring = json!({"inputs": Map::from_iter(inputs), "undriven": circuit.undriven as u32});
    (machine.to_wasm(), wiring)
}

/// Whether a circuit has a port on a line.
pub fn hears(circuit: &Circuit, line: Line) -> bool {
    let pin = if line == Line::Ps2 { PS2_DATA } else { UART_IN };
    circuit.inputs.iter().any(|input| input.0 == pin)
}

/// Whether a circuit has ports for a pad.
pub fn has_pad(circuit: &Circuit) -> bool {
    circuit.has_pad
}

/// Each key's name in a script.
pub fn key_names() -> impl Iterator<Item = String> {
    Key::all().map(|key| Control::Key(key).to_string())
}
