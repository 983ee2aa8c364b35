//! Children, interfaces, and blocks that bring their own Verilog.

use go_arcade_hdl::prelude::*;

use crate::support::assert_mentions;
use crate::support::case::Case;
use crate::support::tools::{Judge, assert_agree};

#[derive(LogicInterface, Default)]
#[join = "Asker"]
pub struct Answerer {
    pub question: Signal<In, Bits<8>>,
    pub answer: Signal<Out, Bits<8>>,
}

#[derive(LogicInterface, Default)]
#[join = "Answerer"]
pub struct Asker {
    pub question: Signal<Out, Bits<8>>,
    pub answer: Signal<In, Bits<8>>,
}

#[derive(LogicInterface, Default)]
pub struct Desk {
    pub open: Signal<In, Bit>,
    pub line: Answerer,
}

#[derive(LogicBlock, Default)]
pub struct Clerk {
    pub desk: Desk,
}

impl Logic for Clerk {
    #[hdl_gen]
    fn update(&mut self) {
        self.desk.line.answer.next = self.desk.line.question.val() + self.desk.open.val();
    }
}

#[derive(LogicBlock, Default)]
pub struct Office {
    pub desk: Desk,
    clerk: Clerk,
}

impl Logic for Office {
    #[hdl_gen]
    fn update(&mut self) {
        Desk::link(&mut self.desk, &mut self.clerk.desk);
    }
}

#[derive(LogicBlock, Default)]
pub struct Caller {
    pub topic: Signal<In, Bits<8>>,
    pub line: Asker,
    pub heard: Signal<Out, Bits<8>>,
}

impl Logic for Caller {
    #[hdl_gen]
    fn update(&mut self) {
        self.heard.next = self.line.answer.val();
        self.line.question.next = !self.topic.val();
    }
}

block! {
    Town {
        callers: [Caller; 3],
        offices: [Office; 3],
        heard: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        // One combinational path runs through every child, against the order of these lines.
        self.heard.next = self.callers[0].heard.val();
        for i in 0..2 {
            self.callers[i].topic.next = self.callers[i + 1].heard.val() << 1;
        }
        self.callers[2].topic.next = self.a.val();
        for i in 0..3 {
            self.offices[i].desk.open.next = self.n.val().get_bit(i);
            Asker::join(&mut self.callers[i].line, &mut self.offices[i].desk.line);
        }
    }
}

block! {
    Switchboard {
        caller: Caller,
        offices: [Office; 1],
        clerks: [Clerk; 2],
        heard: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.offices[0].desk.open.next = self.flag.val();
        self.offices[0].desk.line.question.next = self.a.val();
        self.caller.topic.next = self.offices[0].desk.line.answer.val();
        for i in 0..2 {
            self.clerks[i].desk.open.next = i == 0;
            self.clerks[i].desk.line.question.next = 0.into();
        }
        if self.b.val().get_bit(0) {
            self.caller.line.join(&mut self.clerks[0].desk.line);
        } else {
            self.caller.line.join(&mut self.clerks[1].desk.line);
        }
        self.heard.next = self.caller.heard.val();
    }
}

/// Adds 3, in each of the ways that a block can give its own Verilog.
#[derive(LogicBlock)]
pub struct ByHand<const WAY: u8> {
    x: Signal<In, Bits<8>>,
    y: Signal<Out, Bits<8>>,
    step: Constant<Bits<8>>,
}

impl<const WAY: u8> Default for ByHand<WAY> {
    fn default() -> Self {
        Self {
            x: Signal::default(),
            y: Signal::default(),
            step: Constant::new(3.into()),
        }
    }
}

impl<const WAY: u8> Logic for ByHand<WAY> {
    fn update(&mut self) {
        self.y.next = self.x.val() + self.step.val();
    }

    fn hdl(&self) -> Verilog {
        let core = |name| {
            format!("module {name} (input [7:0] x, output [7:0] y); assign y = x + 8'd3; endmodule")
        };
        match WAY {
            0 => Verilog::Custom("always @(*) y = x + step;".into()),
            1 => Verilog::Custom("assign y = x + step;".into()),
            2 => Verilog::Wrapper(Wrapper {
                code: "ByHand core (x, y);".into(),
                cores: core("ByHand"),
            }),
            _ => Verilog::Blackbox(BlackBox {
                code: core("boxed"),
                name: "boxed".into(),
            }),
        }
    }
}

block! {
    Foreign {
        procedural: ByHand<0>,
        continuous: ByHand<1>,
        wrapped: [ByHand<2>; 2],
        boxed: ByHand<3>,
        y: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.procedural.x.next = self.a.val();
        self.continuous.x.next = self.procedural.y.val();
        self.wrapped[0].x.next = self.continuous.y.val();
        self.wrapped[1].x.next = self.wrapped[0].y.val();
        self.boxed.x.next = self.wrapped[1].y.val();
        self.y.next = self.boxed.y.val();
    }
}

pub fn cases() -> Vec<Case> {
    vec![
        case!(Town::default()),
        case!(Office::default(), [], [desk.open, desk.line.question]),
        case!(Switchboard::default()),
        case!(Foreign::default()),
    ]
}

#[test]
fn children_and_interfaces_connect_as_in_rust() {
    assert_agree(&cases(), &[Judge::Emulator]);
}

#[test]
fn instances_keep_their_names_and_equal_ones_share_a_module() {
    let verilog = generate_verilog(&Switchboard::default());
    let office = "(* rust_type = \"exact::hierarchy::Office\" *)\nmodule top$Office (";
    assert_mentions(
        &verilog,
        &[
            "top$Caller caller (",
            "top$Clerk clerks$0 (",
            "top$Clerk clerks$1 (",
            office,
        ],
    );
    assert_eq!(verilog.matches("exact::hierarchy::Clerk").count(), 1);
}
