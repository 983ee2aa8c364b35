use fastrand::Rng;

use crate::*;

const INPUTS: usize = 5;
const FLIP_FLOPS: usize = 6;
const FREE_SIGNALS: usize = INPUTS + FLIP_FLOPS;

/// Constants, inputs, flip-flops, logic, then outputs.
fn random_circuit(seed: u64) -> Vec<Cell> {
    let rng = &mut Rng::with_seed(seed);
    let mut cells = vec![Cell::Input { delay: 0 }; 2 + FREE_SIGNALS];
    let lut = |rng: &mut Rng, signals: usize| {
        let inputs = [(); 4].map(|()| rng.u32(..signals as Signal));
        Lut::new(&inputs[..rng.usize(1..=4)], rng.u16(..))
    };
    for _ in 0..30 {
        let signals = cells.len();
        cells.push(Cell::Lut(lut(rng, signals)));
        if rng.u8(..8) == 0 {
            let operands = [(); 3].map(|()| rng.u32(..signals as Signal));
            let mut sum = Lut::new(&operands, 0b1001_0110);
            sum.pinned = 3;
            cells.extend([Cell::Carry(operands), Cell::Lut(sum)]);
        }
    }
    let signals = cells.len();
    let any_or = |rng: &mut Rng, none| {
        if rng.bool() {
            none
        } else {
            rng.u32(..signals as Signal)
        }
    };
    for cell in &mut cells[2 + INPUTS..][..FLIP_FLOPS] {
        *cell = Cell::FlipFlop(FlipFlop {
            data: lut(rng, signals),
            controls: Controls {
                enable: any_or(rng, HIGH),
                reset: any_or(rng, LOW),
            },
            reset_value: rng.bool(),
        });
    }
    cells.extend((1..=4).map(|back| Cell::Output((signals - back) as Signal)));
    cells
}

/// The next value of each flip-flop and the value of each output. `state` has the free signals.
fn step(cells: &[Cell], state: usize) -> Vec<bool> {
    fn look_up(cells: &[Cell], known: &mut [Option<bool>], lut: Lut) -> bool {
        let inputs = lut.inputs().iter().rev();
        let row = inputs.fold(0, |row, &input| {
            2 * row + u16::from(value(cells, known, input))
        });
        lut.table >> row & 1 == 1
    }
    fn value(cells: &[Cell], known: &mut [Option<bool>], signal: Signal) -> bool {
        let index = signal as usize;
        let value =
            known[index].unwrap_or_else(|| look_up(cells, known, cells[index].logic().unwrap()));
        *known[index].insert(value)
    }
    let known = &mut vec![None; cells.len()];
    for (index, known) in known.iter_mut().enumerate().take(2 + FREE_SIGNALS) {
        *known = Some((state << 2 | 0b10) >> index & 1 == 1);
    }
    let results = (0..).zip(cells).filter_map(|(signal, cell)| match *cell {
        Cell::Output(signal) => Some(value(cells, known, signal)),
        Cell::FlipFlop(FlipFlop {
            data,
            controls,
            reset_value,
        }) => Some(
            match [controls.enable, controls.reset].map(|pin| value(cells, known, pin)) {
                [false, _] => value(cells, known, signal),
                [true, true] => reset_value,
                [true, false] => look_up(cells, known, data),
            },
        ),
        _ => None,
    });
    results.collect()
}

fn luts(cells: &[Cell]) -> usize {
    cells
        .iter()
        .filter(|cell| matches!(cell, Cell::Lut(_)))
        .count()
}

#[test]
fn random_circuits_get_smaller_and_do_the_same_in_every_state() {
    let (mut before, mut after) = (0, 0);
    for seed in 0..25 {
        let cells = random_circuit(seed);
        let shrunk = shrink(&cells, &[]);
        for state in 0..1 << FREE_SIGNALS {
            assert_eq!(step(&shrunk, state), step(&cells, state), "seed {seed}");
        }
        before += luts(&Circuit::new(&cells).cells);
        after += luts(&shrunk);
    }
    assert!(2 * after < before, "{before} LUTs became {after}");
}

#[test]
fn the_result_is_always_the_same() {
    assert_eq!(
        shrink(&random_circuit(99), &[]),
        shrink(&random_circuit(99), &[])
    );
}

#[test]
fn a_flip_flops_own_pins_take_the_place_of_luts() {
    const PARITY: u16 = 0x6996;
    // next = input 6 ? parity(inputs 2 to 5) : value, which is one cell with input 6 as the enable.
    let mut cells = vec![Cell::Input { delay: 0 }; 7];
    cells.push(Cell::FlipFlop(FlipFlop {
        data: Lut::new(&[7, 8, 6], 0b1100_1010),
        controls: Controls {
            enable: HIGH,
            reset: LOW,
        },
        reset_value: false,
    }));
    cells.push(Cell::Lut(Lut::new(&[2, 3, 4, 5], PARITY)));
    assert_eq!(luts(&shrink(&cells, &[])), 0);
}

#[test]
fn states_that_cannot_occur_need_no_logic() {
    // Inputs 2 to 6 never count past 17, which then takes only two of them to tell.
    let mut cells = vec![Cell::Input { delay: 0 }; 7];
    cells.push(Cell::Lut(Lut::new(&[2, 3, 4, 5], 0b10)));
    cells.extend([Cell::Lut(Lut::new(&[7, 6], 0b1000)), Cell::Output(8)]);
    let impossible = [3, 4, 5].map(|bit| vec![(bit, true), (6, true)]);
    assert_eq!(luts(&shrink(&cells, &[])), 2);
    assert_eq!(luts(&shrink(&cells, &impossible)), 1);
}

#[test]
fn no_path_grows_past_the_limit() {
    // A running parity takes fewest LUTs as one long chain. It starts as a tree for each output.
    let mut cells = vec![Cell::Input { delay: 0 }; 2 + 60];
    for last in (5..62).step_by(3) {
        let mut signals: Vec<Signal> = (2..=last).collect();
        while signals.len() > 1 {
            let mut parity = |inputs: &[Signal]| {
                cells.push(Cell::Lut(Lut::new(inputs, 0x6996)));
                cells.len() as Signal - 1
            };
            signals = signals.chunks(4).map(&mut parity).collect();
        }
        cells.push(Cell::Output(signals[0]));
    }
    let shrunk = Circuit::new(&shrink(&cells, &[]));
    assert!(luts(&shrunk.cells) < luts(&cells) / 4);
    assert!(
        shrunk
            .arrival
            .iter()
            .all(|&arrival| arrival < rewrite::LONGEST_PATH)
    );
}
