//! Seeing why a game misbehaves: its values, its prints and its panics, from Rust to the emulator.

use go_arcade::prelude::*;
use go_arcade::{Catalog, Player};

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Ball {
    x: u8,
    dy: i8,
    trail: [bool; 2],
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Phase {
    Title,
    Serve { wait: u8 },
    Won(Option<bool>),
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Court {
    ball: Ball,
    phase: Phase,
}

#[hdl_gen]
impl Court {
    fn play(&mut self) {
        self.phase = match self.phase {
            Phase::Title => Phase::Serve { wait: 7 },
            _ => Phase::Won(Some(true)),
        };
        self.ball.dy -= 3;
        self.ball.trail[1] = true;
        println!(
            "{:?} — {{{:#04x}}} {:?}",
            self.ball, self.ball.x, self.phase
        );
        self.ball.x += 100;
    }
}

const OVERFLOW_LINE: u32 = line!() - 4;

#[derive(LogicBlock, Default)]
struct Table {
    clock: Signal<In, Clock>,
    leds: Signal<Out, Bits<4>>,
    clocks: DFF<Bits<19>>,
    court: DFF<Court>,
}

impl Logic for Table {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, clocks, court);
        let clocks = self.clocks.q.val();
        self.clocks.d.next = if clocks == 419_999 {
            bits(0)
        } else {
            clocks + 1
        };
        if clocks == 100 {
            self.court.d.next.play();
        }
        self.leds.next = self.court.q.val().ball.x as Bits<4>;
    }
}

fn catalog() -> Catalog {
    let mut catalog = go_arcade::catalog();
    catalog.designs[0].name = "table".into();
    catalog.designs[0].images[0].write_verilog =
        Box::new(|_, path| go_arcade_hdl::write_verilog(&Table::default(), path));
    catalog
}

#[test]
fn values_prints_and_the_panic_are_those_of_the_rust() {
    let mut player = Player::at_power_on(&catalog(), "table", 0);
    let mut court = Court::default();
    for _ in 0..2 {
        let x = court.ball.x;
        court.play();
        player.run(1);
        assert_eq!(player.show("court"), format!("{court:?}"));
        assert_eq!(player.show("court.ball"), format!("{:?}", court.ball));
        assert_eq!(player.show("court.ball.dy"), court.ball.dy.to_string());
        assert_eq!(player.show("court.phase"), format!("{:?}", court.phase));
        let ball = Ball { x, ..court.ball };
        assert_eq!(
            player.printed(),
            format!("{ball:?} — {{{x:#04x}}} {:?}\n", court.phase)
        );
    }
    let run = std::panic::AssertUnwindSafe(|| _ = player.run(1));
    let panic = std::panic::catch_unwind(run).unwrap_err();
    let message = panic.downcast_ref::<String>().unwrap();
    let expected = format!(
        "in frame 2, the game panicked at {}:{OVERFLOW_LINE}:",
        file!()
    );
    assert!(
        message.starts_with(&expected) && message.contains("overflow"),
        "{message}"
    );
}
