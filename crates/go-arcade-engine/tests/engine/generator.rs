//! Seeded random designs that never make an `x`, so that any simulator can judge them.
//!
//! Each has counters, rare enables and fast logic, as a game has, to give the tuner real choices.
//! Odd seeds add derived clocks, latches and loops. Their blocks wait `#0` for wires to settle,
//! since Verilog leaves open whether a wire or a derived clock moves first.

use std::fmt::Write;

use fastrand::Rng;

pub const INPUTS: usize = 8;

/// The cells that the designs use, for a simulator that has none.
pub const CELLS: &str = "
    module SB_LUT4 #(parameter [15:0] LUT_INIT = 0) (output O, input I0, I1, I2, I3);
      assign O = LUT_INIT[{I3, I2, I1, I0}];
    endmodule
    module SB_CARRY(output CO, input I0, I1, CI);
      assign CO = I0 & I1 | CI & (I0 | I1);
    endmodule
    module SB_DFFE(output reg Q = 0, input C, E, D);
      always @(posedge C) if (E) Q <= D;
    endmodule";

const TURN: &str = "`ifndef __ICARUS__
    module turn(input logic [4:0] given [0:3], input [1:0] by, output logic [4:0] taken [3:0]);
      always_comb for (int n = 0; n < 4; n++) taken[n] = given[2'(n + by)];
    endmodule
    `endif";

struct Generator {
    random: Rng,
    /// What an expression may use, with widths.
    signals: Vec<(String, usize)>,
    memories: Vec<String>,
    /// Edges other than those of the clock pin.
    edges: Vec<String>,
    text: String,
}

/// `module top(input clk, input [7:0] in, output [63:0] out)`, where `out` mixes every signal.
pub fn design(seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        signals: vec![("in".into(), INPUTS), ("x".into(), 8), ("y".into(), 5)],
        memories: Vec::new(),
        edges: Vec::new(),
        text: String::new(),
    };
    generator.module(seed % 2 == 1);
    generator.text
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn module(&mut self, many_clocks: bool) {
        let (last, first) = (self.pick(&[63, 95, 100, 255]), self.random.u8(..32));
        let wraps = self.pick(&["==", ">="]);
        self.line(format!(
            "module top(input clk, input [7:0] in, output reg [63:0] out);
             reg [7:0] x = {first}; reg [4:0] y = 0; reg started = 0, pulse = 0;
             integer i;
             always @(posedge clk) begin
               x <= x {wraps} {last} ? 0 : x + 1;
               if (x == {last}) y <= y + 1;
               started <= 1;
               pulse <= x == 9 && y[1];
             end"
        ));
        let registers = self.random.usize(4..12);
        for index in 0..registers {
            let (declaration, width) = self.declaration();
            let initial = self.constant(width);
            self.line(format!("reg {declaration} r{index} = {initial};"));
            self.signals.push((format!("r{index}"), width));
        }
        if many_clocks {
            self.derived_clocks();
        }
        for index in 0..self.random.usize(..3) {
            let (width, factor) = (self.pick(&[1, 4, 9, 16, 70]), self.random.u16(..));
            self.line(format!(
                "reg [{}:0] m{index} [0:7];
                 initial for (i = 0; i < 8; i = i + 1) m{index}[i] = i * {factor};",
                width - 1
            ));
            self.memories.push(format!("m{index}"));
        }
        for index in 0..self.random.usize(4..14) {
            let ((declaration, width), value) = (self.declaration(), self.expression(3));
            self.line(format!("wire {declaration} w{index} = {value};"));
            self.signals.push((format!("w{index}"), width));
        }
        for memory in self.memories.clone() {
            let address = self.slice(3);
            self.line(format!("wire [69:0] {memory}_word = {memory}[{address}];"));
            self.signals.push((format!("{memory}_word"), 70));
        }
        self.front_end_features();
        if self.random.bool() {
            self.cell_arrays();
        }
        let has_array_ports = self.random.u8(..3) == 0;
        if has_array_ports {
            self.unpacked_arrays();
        }
        if many_clocks {
            self.latches_and_loops();
        }
        for index in 0..registers {
            self.process(index);
        }
        for memory in self.memories.clone() {
            let edge = self.edge();
            self.line(format!("always @({edge}) #0 if (started) begin"));
            for _ in 0..self.random.usize(..3) {
                let (condition, address) = (self.condition(), self.slice(3));
                let (part, value) = (self.pick(&["", "", "[0]"]), self.expression(2));
                self.line(format!(
                    "if ({condition}) {memory}[{address}]{part} <= {value};"
                ));
            }
            self.line("end".into());
        }
        self.output();
        if has_array_ports {
            self.line(TURN.into());
        }
    }

    /// What Yosys reads wrongly or not at all without help.
    fn front_end_features(&mut self) {
        if self.random.bool() {
            let (first, index, data) = (self.pick(&[-8, -3, 70_000]), self.slice(3), self.slice(5));
            self.line(format!(
                "reg [4:0] moved [{first}:{first} + 7];
                 initial for (i = {first}; i < {first} + 8; i = i + 1) moved[i] = i;
                 wire [4:0] moved_word = moved[$signed({{1'b0, {index}}}) + {first}];
                 always @(posedge clk) if (in[1]) moved[$signed({{1'b0, x[3:1]}}) + {first}] <= {data};"
            ));
            self.signals.push(("moved_word".into(), 5));
        }
        if self.random.bool() {
            let (kind, resistors) = self.pick(&[
                ("tri1", ""),
                ("tri0", ""),
                (
                    "wire",
                    "pullup (bus[0]); pulldown (bus[1]); pullup top_bit(bus[2]);",
                ),
            ]);
            let (a, b) = (self.slice(3), self.slice(3));
            self.line(format!(
                "{kind} [2:0] bus; {resistors}
                 assign bus = x[2:1] == 0 ? {a} : 3'bz;
                 assign bus = x[2:1] == 3 ? {b} : 3'bz;"
            ));
            self.signals.push(("bus".into(), 3));
        }
        if self.random.bool() {
            let arms = String::from_iter((0..60).map(|arm| {
                let value = self.slice(4);
                match self.random.u8(..3) {
                    0 => format!("if (x == {arm}) chosen <= {value}; else "),
                    1 => format!(
                        "if (x[1:0] & {{2{{x < {arm}}}}}) begin chosen <= {value}; end else "
                    ),
                    _ => format!(
                        "if (x == {arm}) if (in[2]) chosen <= {value}; else chosen <= 1; else "
                    ),
                }
            }));
            let last = self.pick(&["chosen <= 9;", "if (y[0]) chosen <= 3;"]);
            let source = self.slice(4);
            self.line(format!(
                "reg [3:0] chosen = 0, turned = 0; wire [3:0] straight = {source};
                 always @(posedge clk) {arms} {last}
                 always @(posedge clk) if (in[3]) for (i = 0; i < 4; i = i + 1) turned[i] <= straight[3 - i];"
            ));
            (self.signals).extend([("chosen".into(), 4), ("turned".into(), 4)]);
        }
    }

    /// Each input is shared by all the cells, or has a bit for each.
    fn cell_arrays(&mut self) {
        let (count, table) = (self.random.usize(2..8), self.random.u16(..));
        let [a, b, c, d, e, f, g, enable] = [(); 8].map(|()| {
            let width = self.pick(&[1, count, count]);
            self.slice(width)
        });
        let (last, first) = (count - 1, self.pick(&[0, 3]));
        let range = match self.random.bool() {
            true => format!("[{}:{first}]", first + last),
            false => format!("[{first}:{}]", first + last),
        };
        self.line(format!(
            "wire [{last}:0] looked_up, carried, stored;
             SB_LUT4 #(.LUT_INIT(16'd{table})) luts {range} (.O(looked_up), .I0({a}), .I1({b}), .I2({c}), .I3({d}));
             SB_CARRY carries {range} (.CO(carried), .I0({e}), .I1({f}), .CI({g}));
             SB_DFFE flops {range} (.Q(stored), .C(clk), .E({enable}), .D(looked_up ^ carried));"
        ));
        let names = ["looked_up", "carried", "stored"];
        self.signals.extend(names.map(|name| (name.into(), count)));
    }

    /// Icarus 11 reads neither an array constant nor an array port, so it gets plain vectors.
    /// An array's elements are matched from the left, whichever way its range runs.
    fn unpacked_arrays(&mut self) {
        let [a, b, c, d] = [(); 4].map(|()| format!("5'd{}", self.random.u8(..32)));
        let (range, place) = self.pick(&[("0:3", "3 - "), ("3:0", "")]);
        let [word, by, which] = [5, 2, 2].map(|width| self.slice(width));
        self.line(format!(
            "wire [1:0] by = {by}, which = {which};
             `ifdef __ICARUS__
               wire [19:0] rows = {{{a}, {b}, {c}, {d}}};
               wire [19:0] given = {{5'd7, rows[({place}by) * 5 +: 5], x[4:0], {word}}};
               wire [1:0] source = 3 - which + by;
               wire [4:0] row = rows[({place}which) * 5 +: 5], moved_row = given[source * 5 +: 5];
             `else
               localparam logic [4:0] ROWS [{range}] = '{{{a}, {b}, {c}, {d}}};
               wire [4:0] given [0:3], taken [0:3];
               assign given = '{{{word}, x[4:0], ROWS[by], 5'd7}};
               turn turn(.given, .by, .taken);
               wire [4:0] row = ROWS[which], moved_row = taken[which];
             `endif"
        ));
        (self.signals).extend([("row".into(), 5), ("moved_row".into(), 5)]);
    }

    fn derived_clocks(&mut self) {
        let (bit, decoded) = (self.random.u8(..6), self.random.u8(..60));
        let (last, full) = (self.random.u8(..5), self.random.u8(2..8));
        self.line(format!(
            "reg half = 0, slow = 0, gate = 0; reg [2:0] divider = 0, ripple = 0, cycle = 0;
             wire decoded = x == {decoded}, gated = clk & gate, full = cycle == {full};
             always @(posedge clk) begin
               half <= !half;
               divider <= divider == {last} ? 0 : divider + 1;
               if (divider == {last}) slow <= !slow;
             end
             always @(negedge clk) if (started) gate <= x[1] ^ y[0];
             always @(posedge slow) ripple[0] <= !ripple[0];
             always @(negedge ripple[0]) if (started) ripple[1] <= !ripple[1];
             always @(negedge ripple[1]) if (started) ripple[2] <= !ripple[2];
             always @(posedge half, posedge full) if (full) cycle <= 0; else cycle <= cycle + 1;"
        ));
        let counted = format!("x[{bit}]");
        let clocks = [
            "half",
            "slow",
            "ripple[1]",
            "ripple[2]",
            "decoded",
            "gated",
            "full",
            "cycle[1]",
        ];
        for clock in clocks
            .into_iter()
            .chain(["in[6]", "in[5]", &counted, "r0[0]"])
        {
            let edge = self.pick(&["posedge", "negedge"]);
            self.edges.push(format!("{edge} {clock}"));
        }
        (self.signals).extend([("ripple".into(), 3), ("cycle".into(), 3)]);
    }

    /// Their controls come straight from registers, so that no simulator sees a glitch on them.
    /// A loop and a derived clock that move on one edge are a race, so a register passes it on.
    fn latches_and_loops(&mut self) {
        let open = self.pick(&["half", "!slow", "in[4]", "x[3]", "ripple[2]"]);
        let (data, bit) = (self.slice(5), self.random.u8(2..7));
        self.line(format!(
            "reg [4:0] held;
             always @* #0 if ({open} || !started) held = started ? {data} : 0;
             wire set = x[1:0] == 1 && x[{bit}] && y != 0, clear = !started || x[2:0] == 7 && in[0];
             wire is_set, is_clear; reg [0:0] flag = 0;
             assign is_set = !(clear || is_clear), is_clear = !(set || is_set);
             always @(posedge clk) flag <= is_set;"
        ));
        (self.signals).extend([("held".into(), 5), ("flag".into(), 1)]);
    }

    fn edge(&mut self) -> String {
        match self.random.u8(..4) {
            0..=2 if !self.edges.is_empty() => self.random.choice(&self.edges).unwrap().clone(),
            0 => "negedge clk".into(),
            _ => "posedge clk".into(),
        }
    }

    /// Turns each signal by a different amount, so that equal faults do not cancel.
    fn output(&mut self) {
        let mut terms = Vec::new();
        for (turn, (name, _)) in self.signals.clone().into_iter().enumerate() {
            self.line(format!(
                "wire [191:0] t{turn} = {{{name}, {}'b0}};",
                turn + 1
            ));
            terms.push(format!(
                "t{turn}[63:0] ^ t{turn}[127:64] ^ t{turn}[191:128]"
            ));
        }
        self.line(format!("always @* out = {};\nendmodule", terms.join(" ^ ")));
    }

    fn declaration(&mut self) -> (String, usize) {
        let width = self.pick(&[1, 1, 2, 3, 5, 8, 8, 10, 16, 31, 32, 33, 63, 64, 65, 130]);
        let sign = self.pick(&["", "", "signed "]);
        (format!("{sign}[{}:0]", width - 1), width)
    }

    fn process(&mut self, index: usize) {
        let (name, width) = self.signals[3 + index].clone();
        let (body, value) = (self.statement(&name, width, 3), self.constant(width));
        // The first register clocks others, so it is not clocked by itself.
        let edge = Some(self.edge()).filter(|edge| index > 0 || !edge.contains("r0"));
        let edge = edge.unwrap_or("posedge clk".into());
        let reset = self.pick(&["pulse", "in[7]"]);
        let line = match self.random.u8(..6) {
            0 => format!(
                "always @({edge} or posedge {reset})
                   `ifdef __ICARUS__ #0 `endif
                   if ({reset}) {name} <= {value}; else if (started) {body}"
            ),
            1 | 2 => format!("always @(posedge clk) {body}"),
            _ => format!("always @({edge}) #0 if (started) {body}"),
        };
        self.line(line);
    }

    fn statement(&mut self, name: &str, width: usize, depth: usize) -> String {
        let inner = |generator: &mut Self| generator.statement(name, width, depth - 1);
        match self.random.u8(if depth == 0 { 0..3 } else { 0..9 }) {
            0 => format!("{name} <= {};", self.expression(3)),
            1 => format!("{name} <= {name} + {};", self.expression(1)),
            2 => {
                let low = self.random.usize(..width);
                let high = self.random.usize(low..width);
                format!("{name}[{high}:{low}] <= {};", self.expression(2))
            }
            3..=5 => format!("begin if ({}) {} end", self.condition(), inner(self)),
            6 => {
                let (condition, yes, no) = (self.condition(), inner(self), inner(self));
                format!("begin if ({condition}) {yes} else {no} end")
            }
            7 => format!("begin {} {} end", inner(self), inner(self)),
            _ => {
                let (selector, a, b) = (self.slice(2), inner(self), inner(self));
                format!("case ({selector}) 0: {a} 1, 3: {b} endcase")
            }
        }
    }

    fn condition(&mut self) -> String {
        match self.random.u8(..7) {
            0 => format!("x == {} && y[1:0] == 2", self.random.u8(..64)),
            1 => format!("x[{}:0] == {}", self.random.u8(1..5), self.random.u8(..4)),
            2 => format!("in[{}]", self.random.usize(..INPUTS)),
            3 => format!("x {} {}", self.pick(&["<", ">"]), self.random.u8(..100)),
            4 => "pulse".into(),
            _ => self.expression(2),
        }
    }

    fn constant(&mut self, width: usize) -> String {
        let pattern = self.random.u8(..4);
        let digit = |place| match pattern {
            0 => self.pick(&['0', '1']),
            1 => '1',
            _ if place < 3 => self.pick(&['0', '1']),
            _ => '0',
        };
        let digits: String = (0..width).rev().map(digit).collect();
        format!("{width}'{}b{digits}", self.pick(&["", "s"]))
    }

    /// Exactly `width` bits of some signal that has them.
    fn slice(&mut self, width: usize) -> String {
        loop {
            let (name, available) = &self.signals[self.random.usize(..self.signals.len())];
            if *available >= width {
                let low = self.random.usize(..=available - width);
                return format!("{name}[{}:{low}]", low + width - 1);
            }
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        let inner = |generator: &mut Self| generator.expression(depth - 1);
        let width = self.random.usize(1..=8);
        match self.random.u8(if depth == 0 { 0..5 } else { 0..20 }) {
            0..=1 => self.signals[self.random.usize(..self.signals.len())]
                .0
                .clone(),
            2 => self.slice(width),
            3 => self.constant(width),
            4 => format!("x[{}:{}]", self.random.u8(2..8), self.random.u8(..3)),
            5..=9 => {
                let operator = self.pick(&["+", "+", "+", "-", "-", "*", "&", "|", "^", "~^"]);
                format!("({} {operator} {})", inner(self), inner(self))
            }
            10..=11 => {
                let operator = self.pick(&["==", "!=", "<", "<=", ">", ">=", "&&", "||"]);
                format!("({} {operator} {})", inner(self), inner(self))
            }
            12 => {
                let operator = self.pick(&["~", "-", "!", "&", "|", "^", "~^", "$signed"]);
                format!("({operator}({}))", inner(self))
            }
            13 => {
                let operator = self.pick(&["<<", ">>", ">>>", "<<<"]);
                format!("({} {operator} {})", inner(self), self.slice(width))
            }
            14 => format!("({} ? {} : {})", self.condition(), inner(self), inner(self)),
            15 => format!("{{{}, {}}}", inner(self), inner(self)),
            16 => format!("{{3{{{}}}}}", self.slice(width)),
            17 => {
                let operator = self.pick(&["/", "%"]);
                // Never 0, and never 1, by which Icarus 11 divides wide numbers wrongly.
                let (divisor, low) = (self.slice(width), self.random.u8(2..7));
                format!(
                    "({} {operator} $signed({{{divisor}, 3'd{low}}}))",
                    inner(self)
                )
            }
            18 if !self.memories.is_empty() => {
                let memory = self.random.usize(..self.memories.len());
                format!("m{memory}[{}]", self.slice(3))
            }
            _ => format!("x[{} +: 3]", self.slice(2)),
        }
    }
}
