//! Variables, functions, jumps, arrays, enums with data and Rust's integers.

use go_arcade_hdl::prelude::*;

use crate::support::assert_mentions;
use crate::support::case::Case;
use crate::support::tools::{Judge, assert_agree};

const SPEED: u8 = 3;
const TOP: u16 = 40;
const LANES: [u8; 4] = [7, 99, 200, 13];
const MIDDLE: std::ops::Range<u8> = 100..150;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Paddle {
    y: u8,
    lean: i8,
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    Serve { wait: u8, to: Side },
    Rally(Bits<3>),
    Won(Side),
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Counter<const N: usize>(Bits<N>);

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Court {
    paddles: [Paddle; 2],
    phase: Phase,
    best: Option<u8>,
    hits: Counter<5>,
    d: (bool, Signed<4>),
}

#[hdl_gen]
impl<const N: usize> Counter<N> {
    fn starting(at: Bits<N>) -> Self {
        Self(at)
    }

    fn count<const STEP: u8>(&mut self) -> bool {
        self.0 += STEP;
        self.0 < STEP
    }
}

#[hdl_gen]
impl Paddle {
    fn at(y: u8) -> Self {
        Self { y, lean: -1 }
    }

    fn steer(&mut self, up: bool, down: bool) {
        if up && !down && self.y > SPEED {
            self.y -= SPEED;
        } else if down && self.y < 200 {
            self.y += SPEED;
        }
    }

    /// A name that is also built in.
    fn contains(self, y: u8) -> Option<u8> {
        let distance = self.y.abs_diff(y);
        if distance > 90 {
            return None;
        }
        Some(distance / 7)
    }
}

#[hdl_gen]
impl Court {
    fn paddle(&mut self, side: Side) -> &mut Paddle {
        let [left, right] = &mut self.paddles;
        if side == Side::Left { left } else { right }
    }

    fn doubled_zone(&self, y: u8) -> Option<u8> {
        Some(self.paddles[0].contains(y)? * 2)
    }
}

mod rules {
    use go_arcade_hdl::prelude::*;

    #[hdl_gen]
    pub fn first_above<const N: usize>(row: &[u8; N], limit: u8, seen: &mut u8) -> Option<usize> {
        for (position, &value) in row.iter().enumerate() {
            if value & 3 == 0 {
                continue;
            }
            if value == 255 {
                break;
            }
            *seen += 1;
            if value > limit {
                return Some(position);
            }
        }
        *seen += 10;
        None
    }
}
use rules::first_above;

block! {
    Match { court: DFF<Court>, shown: Signal<Out, Court>, zone: Signal<Out, Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, court);
        let (a, flag) = (self.a.val() as u8, self.flag.val());
        let mut court = self.court.q.val();
        let side = if self.b.val().get_bit(0) { Side::Left } else { Side::Right };
        court.paddle(side).steer(flag, a > 100);
        for paddle in &mut court.paddles {
            paddle.lean = paddle.lean.saturating_add(self.sa.val() as i8 >> 2);
        }
        match &mut court.phase {
            Phase::Title if flag => court.phase = Phase::Serve { wait: 2, to: side },
            Phase::Serve { wait: 0, .. } => court.phase = Phase::Rally(2),
            Phase::Serve { wait, .. } => *wait -= 1,
            Phase::Rally(turns) if *turns < 6 => *turns += self.n.val() & 1,
            Phase::Rally(_) => court.phase = Phase::Won(side),
            Phase::Won(Side::Left) => court.paddles[self.n.val().index() % 2] = Paddle::at(a),
            _ => {}
        }
        if court.hits.count::<SPEED>() && court.phase != Phase::Title {
            court.phase = Phase::Title;
            court.best.take();
            court.hits = Counter::starting(SPEED);
        }
        if let Some(zone) = court.paddles[1].contains(a) && court.best.is_none_or(|best| zone > best) {
            court.best = Some(zone);
        }
        court.d = (!court.d.0, court.d.1 - 3);
        self.zone.next = court.doubled_zone(a).unwrap_or(TOP as u8) as Bits<8>;
        self.court.d.next = court;
        self.shown.next = court;
    }
}

block! {
    Jumps {
        slots: [DFF<Bits<4>>; 3],
        found: Signal<Out, Bits<8>>,
        sorted: Signal<Out, Bits<16>>,
        flags: Signal<Out, Bits<6>>,
        _bias: u8,
    }
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, slots);
        let (a, b) = (self.a.val() as u8, self.b.val() as u8);
        let mut row = [a, b, self.w.val() as u8, 9];
        row[self.n.val().index() / 2] ^= 0x55;
        let mut seen = 0;
        let found = first_above(&row, LANES[self.n.val().index() & 3], &mut seen);
        self.found.next = match found {
            Some(n @ 1..=2) if seen > 1 => n as Bits<8>,
            Some(0 | 3) => 77,
            Some(_) | None => seen as Bits<8>,
        };
        let (mut low, mut high) = (a, b);
        if low > high {
            (low, high) = (high, low);
        }
        self.sorted.next = (u16::from(high) << 8 | low as u16) as Bits<16>;
        let tests = [
            row.iter().any(|&value| value < 5),
            row.iter().zip(LANES).skip(1).all(|(value, lane)| *value != lane),
            (low..=high).contains(&SPEED),
            MIDDLE.contains(&a) || row.contains(&255),
            (-3..4).contains(&self.sa.val()),
            matches!(self.a.val(), 0 | 120..=130),
        ];
        self.flags.next = 0;
        for i in 0..tests.len() {
            self.flags.next |= (tests[i] as Bits<6>) << i;
        }
        self.store(found);
    }
}

#[hdl_gen]
impl Jumps {
    fn store(&mut self, found: Option<usize>) {
        let Some(position) = found else {
            self.found.next ^= self.slots[1].q.val() as Bits<8>;
            return;
        };
        'slots: for (i, slot) in self.slots.iter_mut().enumerate() {
            for step in 1..3 {
                if i == position {
                    break 'slots;
                }
                if i > 0 && self.flag.val() {
                    continue 'slots;
                }
                slot.d.next += step + self._bias as u64;
            }
        }
    }
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Results {
    unsigned: [u8; 13],
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Signs {
    rust: [i8; 10],
    ours: [Signed<8>; 6],
}

block! {
    Arithmetic {
        plain: Signal<Out, Results>,
        signs: Signal<Out, Signs>,
        narrow: [Signal<Out, Bits<8>>; 6],
    }
    #[hdl_gen]
    fn update(&mut self) {
        let (a, b, s) = (self.a.val() as u8, self.b.val() as u8, self.sa.val() as i8);
        let (x, y, z) = (self.a.val(), self.b.val(), self.sa.val());
        self.plain.next.unsigned = [
            a.min(b),
            a.clamp(9, 200).max(b),
            a.saturating_add(b),
            a.saturating_sub(b),
            a.saturating_sub(1),
            a.saturating_mul(b & 7),
            a.wrapping_mul(b).wrapping_neg(),
            a.saturating_add_signed(s),
            a.checked_add(200).or(b.checked_sub(a)).unwrap_or(1),
            a % 10 + b / 12 + (a % 4 * 16 + b % 16),
            s.abs_diff(b as i8),
            s.unsigned_abs().count_ones() as u8,
            a.wrapping_shl(b as u32) ^ a.is_multiple_of(3) as u8,
        ];
        let t = b as i8;
        self.signs.next.rust = [
            s / 4,
            s / -3,
            s % 6,
            s >> (b & 7),
            s.wrapping_abs(),
            s.saturating_abs(),
            s.saturating_sub(t),
            s.saturating_mul(t),
            s.signum(),
            s.saturating_add(-100),
        ];
        self.signs.next.ours = [z * z, z / 5, z >> self.n.val(), z.clamp(-9, 9), z.abs(), 3 - z % 4];
        let narrow = [x * y, x * SPEED, x / 3, x % TOP, x.abs_diff(y), x.saturating_add(y).min(250)];
        for (port, value) in self.narrow.iter_mut().zip(narrow) {
            port.next = value;
        }
    }
}

#[derive(LogicBlock)]
struct Walker {
    clock: Signal<In, Clock>,
    way: Signal<In, Bits<3>>,
    stride: Signal<In, Bits<8>>,
    #[init(DFFWithInit::new(Paddle { y: 9, lean: -2 }))]
    branches: DFFWithInit<Paddle>,
    steps: DFF<Bits<8>>,
    shown: [Signal<Out, Bits<8>>; 2],
}

impl Logic for Walker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, branches, steps);
        let (paddle, stride) = (&mut self.branches.d.next, self.stride.val() as u8);
        match self.way.val() {
            0 => paddle.y = paddle.y.wrapping_add(SPEED),
            1 => paddle.y = paddle.y.wrapping_sub(stride),
            2 => paddle.y = 100,
            3 => paddle.y = stride.wrapping_add(paddle.y),
            _ => {}
        }
        if self.way.val().get_bit(0) {
            self.steps.d.next -= 2;
        }
        if self.way.val().get_bit(1) {
            self.steps.d.next += SPEED;
        }
        self.shown[0].next = self.branches.q.val().y as Bits<8>;
        self.shown[1].next = self.steps.q.val();
    }
}

block! {
    Fitted { y: Signal<Out, Bits<9>>, z: Signal<Out, Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        let (x, step, size) = match self.flag.val() {
            true => (self.a.val(), TOP, SPEED),
            false => (self.b.val(), 5, self.n.val()),
        };
        self.y.next = x as Bits<9> + step as Bits<9> + size as Bits<9>;
        let third: Bits<8> = 100;
        let whole = third * 3;
        self.z.next = x + whole / 2 + (third as u8 + 1);
    }
}

#[test]
fn constants_keep_their_own_types_in_tuples_and_variables() {
    let mut block = Fitted::default();
    (block.a.next, block.flag.next) = (bits(1), true);
    block.connect_all();
    assert!(simulate(&mut block, 10));
    assert_eq!(block.y.val(), 1 + 40 + 3);
    assert_eq!(block.z.val(), 1 + 300 % 256 / 2 + 101);
    assert_agree(&[case!(Fitted::default())], &[Judge::Emulator]);
}

block! {
    Risky { y: Signal<Out, Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        let (a, b) = (self.a.val() as u8, self.b.val() as u8);
        self.y.next = 0;
        if a == 1 {
            self.y.next = (b + 200) as Bits<8>;
        } else if a == 2 {
            self.y.next = LANES[b as usize] as Bits<8>;
        } else if a == 3 {
            assert!(b != 9, "\"nine\" *)");
            println!("{{b}} is {b:?} of {}", TOP);
        }
    }
}

#[test]
fn panics_and_prints_are_wires_for_the_emulator_alone() {
    let verilog = generate_verilog(&Risky::default());
    let wanted = [
        "`ifdef GO_ARCADE_CHECKS",
        "attempt to add with overflow\" *) wire _panic0",
        "index out of bounds: the length is 4\" *) wire _panic1",
        "\\042nine\\042 \\052)\" *) wire _panic2",
        "\"{{b}} is {:?} of 40\\012\" *) wire _print3",
    ];
    assert_mentions(&verilog, &wanted);
}

pub fn cases() -> Vec<Case> {
    vec![
        case!(Match::default()),
        case!(Jumps {
            _bias: 2,
            ..Jumps::default()
        }),
        case!(Arithmetic::default()),
        case!(Address::default()),
        case!(Walker::default(), [clock], [way, stride]),
    ]
}

#[test]
fn plain_rust_means_the_same_in_hardware() {
    assert_agree(&cases(), &[Judge::Emulator]);
}

#[test]
fn sums_in_different_branches_share_one_adder() {
    let verilog = generate_verilog(&Walker::default());
    let sums = verilog
        .lines()
        .filter(|line| line.contains(" + ") || line.contains(" - "));
    assert_eq!(sums.count(), 2, "{verilog}");
}

block! {
    Address { y: Signal<Out, Bits<8>>, lit: Signal<Out, Bit> }
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.a.val() % 4 * 16 + self.b.val() % 16;
        let (row, lane) = ([self.flag.val(); 5], [0, 4, 2, 1][3 - self.n.val().index() % 4]);
        self.lit.next = row[lane];
    }
}

#[test]
fn a_sum_of_separate_bits_is_only_wires() {
    let verilog = generate_verilog(&Address::default());
    assert!(
        !verilog.contains(" + ") && !verilog.contains(" * "),
        "{verilog}"
    );
}

#[test]
fn what_cannot_panic_costs_the_emulator_no_check() {
    let verilog = generate_verilog(&Address::default());
    assert!(!verilog.contains("rust_panic"), "{verilog}");
}

#[test]
fn each_field_of_a_register_has_its_rust_name() {
    let names = [
        "reg [7:0] court$paddles$1$lean",
        "reg [1:0] court$phase$variant",
        "reg [7:0] court$phase$Serve$wait",
        "wire court$phase$Won$0",
        "wire [15:0] court$paddles$0",
    ];
    assert_mentions(&generate_verilog(&Match::default()), &names);
}
