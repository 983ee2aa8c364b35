//! Plays the synthesised netlist beside the Verilog, because a synthesis tool can be silently wrong.

use std::path::Path;

use anyhow::{Context, Result, bail};
use go_arcade_emulator::{Event, FRAME_CLOCKS, Line, Script, Settings, Stimulus};
use go_arcade_engine::{Change, Netlist, Options, compare};
use go_arcade_toolchain::Toolchain;
use rust_hdl_bsp_icestick::{Board, PinFile};

use crate::Catalog;

/// How much of the play script is played, once its pauses are cut to `LONGEST_PAUSE_FRAMES`.
const PLAY_FRAMES: u64 = 60;
/// Enough for a game to act on a press, and short enough that there are many.
const LONGEST_PAUSE_FRAMES: u64 = 8;

/// A second of input, by port name.
pub(super) struct Play {
    clocks: u64,
    clock_port: Option<String>,
    idle_high: Vec<String>,
    changes: Vec<Change>,
}

impl Play {
    pub fn new(catalog: &Catalog, script: &str, board: Board) -> Result<Self> {
        let mut script = shorten(&Script::parse(script).context("in the play script")?);
        // The script may use only switches, so a last frame tries both ways in for a key.
        let last = Script::parse(&script)?.frames() + 1;
        script += &format!("{last} press w\n");
        let mut script = Script::parse(&script)?;
        if board != Board::GoBoard {
            script = script.switches_as_keys();
        }
        let over = |script: &Script, keyboard| {
            let settings = Settings {
                keyboard,
                ..Settings::default()
            };
            script.pin_changes(last + 2, settings)
        };
        let mut changes = over(&script, Line::Ps2);
        changes.extend(over(
            &Script::parse(&format!("{} release w", last + 1))?,
            Line::Uart,
        ));
        changes.sort_by_key(|change| change.clock);

        // The emulator speaks of the Go Board's pins, and every board gives a port the same name.
        let go_board = catalog.pins(Board::GoBoard)?;
        let changes = changes.iter().flat_map(|change| {
            ports_on(&go_board, change.pin).map(|pin| Change {
                clock: change.clock,
                pin,
                level: change.level,
            })
        });
        let idle_high = Stimulus::IDLE_HIGH
            .iter()
            .flat_map(|pin| ports_on(&go_board, *pin));
        Ok(Self {
            clocks: (last + 2) * FRAME_CLOCKS,
            clock_port: ports_on(&catalog.pins(board)?, board.clock_pin()).next(),
            idle_high: idle_high.collect(),
            changes: changes.collect(),
        })
    }

    /// Fails unless `netlist_json` drives every pin as `verilog` does, on every clock.
    pub fn verify(&self, toolchain: Toolchain, verilog: &Path, netlist_json: &str) -> Result<()> {
        let expected = Netlist::from_verilog(&toolchain, &[verilog], "top")?;
        let found = Netlist::from_json(netlist_json, "top")?;
        let has = |pin: &String| expected.pin(pin).is_some();
        let options = Options {
            clock: self.clock_port.clone().filter(has),
            idle_high: self
                .idle_high
                .iter()
                .filter(|pin| has(pin))
                .cloned()
                .collect(),
            ..Options::default()
        };
        let changes = self.changes.iter().filter(|change| has(&change.pin));
        let changes: Vec<_> = changes.cloned().collect();
        let difference = compare(&expected, &found, &options, &changes, self.clocks);
        if let Some(difference) = difference.context("cannot verify the netlist")? {
            bail!(
                "the synthesised netlist is not the circuit that the Verilog describes: \
                 {difference}. Either the design reads a value that is undefined on the chip, such \
                 as a RAM word as it is written, or the tools are at fault ({})",
                toolchain.identity()?
            );
        }
        Ok(())
    }
}

fn ports_on(file: &PinFile, number: u8) -> impl Iterator<Item = String> {
    let pins = file.pins.iter().filter(move |pin| pin.number == number);
    pins.map(|pin| pin.signal())
}

/// The script's first events, closer together.
fn shorten(script: &Script) -> String {
    let (mut old_frame, mut frame) = (0, 0);
    let events = script.events().iter().map(|event| {
        frame += (event.frame - old_frame).min(LONGEST_PAUSE_FRAMES);
        old_frame = event.frame;
        Event { frame, ..*event }
    });
    let early = events.take_while(|event| event.frame <= PLAY_FRAMES);
    early.map(|event| format!("{event}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_pauses_are_cut_so_that_a_few_frames_hold_real_play() {
        let mut script = "60 press sw3\n61 release sw3\n61 press w\n".to_owned();
        script.extend((1..20).map(|n| format!("{n}00 press sw1\n")));
        let short = shorten(&Script::parse(&script).unwrap());
        assert!(short.starts_with("8 press sw3\n9 release sw3\n9 press w\n17 press sw1\n"));
        assert!(short.ends_with("\n57 press sw1\n"), "{short}");
    }
}
