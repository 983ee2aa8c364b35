//! Seeded random blocks of Verilog that never make an `x`: sums, counters and each kind of memory.

use fastrand::Rng;

/// `module blockSEED(input clock, input [7:0] in, output [15:0] out)`.
pub fn block(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        signals: vec![("in".into(), 8)],
    };
    let mut text = format!("module block{seed}(input clock, input [7:0] in, output [15:0] out);\n");
    let registers = writer.rng.usize(2..5);
    for index in 0..registers {
        let (width, sign) = (
            writer.pick(&[1, 2, 3, 4, 6, 8, 11]),
            writer.pick(&["", "", "signed"]),
        );
        let start = writer.pick(&["", "= 0", "= 0", "= 1", "= 5", "= -1"]);
        text += &format!("reg {sign} [{}:0] r{index} {start};\n", width - 1);
        writer.signals.push((format!("r{index}"), width));
    }
    if writer.rng.u8(..3) == 0 {
        text += &writer.memory();
    }
    for index in 0..registers {
        text += &writer.process(&format!("r{index}"));
    }
    let terms = (0..)
        .zip(&writer.signals[1..])
        .map(|(place, (name, _))| format!("{{{name}, {}'b0}}", place % 4 + 1));
    text + &format!(
        "assign out = {};\nendmodule\n",
        Vec::from_iter(terms).join(" ^ ")
    )
}

struct Writer {
    rng: Rng,
    signals: Vec<(String, usize)>,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn memory(&mut self) -> String {
        let (bits, width) = (
            self.pick(&[1, 2, 8, 9, 10, 12]),
            self.pick(&[1, 2, 3, 5, 9]),
        );
        let (bits, width) = (bits, if bits > 9 { width.min(3) } else { width });
        let (read_at, write_at) = (self.address(bits), self.address(bits));
        let (value, factor) = (self.expression(1), self.rng.u16(..));
        let write = format!("if (in[{}]) m[{write_at}] <= {value};", self.rng.u8(..8));
        // A bare RAM must not be read where it is written.
        let apart = format!("if (in[0] && {write_at} != {read_at}) m[{write_at}] <= {value};");
        let (attribute, write) =
            self.pick(&[("", ""), ("", &write), ("(* no_rw_check *)", &apart)]);
        let read = match self.rng.u8(..4) {
            0 => format!("if (in[1]) word <= m[{read_at}];"),
            1 => format!("if (in[1]) word <= 1; else word <= m[{read_at}];"),
            _ => format!("word <= m[{read_at}];"),
        };
        let start = self.pick(&["", "= 0", "= 1"]);
        self.signals.push(("word".into(), width));
        format!(
            "{attribute} reg [{top}:0] m [0:{last}]; reg [{top}:0] word {start}; integer i;
             initial for (i = 0; i < {filled}; i = i + 1) m[i * {stride}] = i * i * {factor} >> 3;
             always @(posedge clock) begin {read} {write} end\n",
            top = width - 1,
            last = (1 << bits) - 1,
            filled = 1 << bits.min(6),
            stride = 1 << bits.saturating_sub(6),
        )
    }

    fn address(&mut self, bits: usize) -> String {
        format!(
            "{{{}}}",
            Vec::from_iter((0..bits).map(|_| self.bit())).join(", ")
        )
    }

    fn bit(&mut self) -> String {
        let (name, width) = &self.signals[self.rng.usize(..self.signals.len())];
        format!("{name}[{}]", self.rng.usize(..*width))
    }

    fn process(&mut self, name: &str) -> String {
        let (body, value) = (self.statement(name, 2), self.rng.u8(..4));
        match self.rng.u8(..16) {
            0 => format!(
                "always @(posedge clock or posedge in[7]) if (in[7]) {name} <= {value};
                 else if (in[6]) {name} <= in; else {body}\n"
            ),
            _ => format!("always @(posedge clock) {body}\n"),
        }
    }

    fn statement(&mut self, name: &str, depth: usize) -> String {
        let limit = self.rng.u8(1..40);
        match self.rng.u8(if depth == 0 { 0..6 } else { 0..11 }) {
            0 | 1 => format!("{name} <= {};", self.expression(2)),
            2 => format!("{name} <= {name} == {limit} ? 0 : {name} + 1;"),
            3 => format!("{name} <= {name} != 0 ? {name} - 1 : {limit};"),
            4 => format!("{name} <= {name} > -{limit} ? {name} - 2 : 3;"),
            5 => format!("{name} <= {name} + {};", self.expression(1)),
            6 | 7 => format!(
                "begin if ({}) {} end",
                self.bit(),
                self.statement(name, depth - 1)
            ),
            choice => {
                let [a, b] = [(); 2].map(|()| self.statement(name, depth - 1));
                match choice {
                    8 => format!("case ({}) 0: {a} 1, 3: {b} endcase", self.address(2)),
                    _ => format!("begin if ({}) {a} else {b} end", self.expression(1)),
                }
            }
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        let choice = self.rng.u8(if depth == 0 { 0..4 } else { 0..13 });
        let mut inner = || self.expression(depth.saturating_sub(1));
        let (a, b) = if choice < 4 {
            Default::default()
        } else {
            (inner(), inner())
        };
        match choice {
            0..=2 => self.signals[self.rng.usize(..self.signals.len())].0.clone(),
            3 => format!("5'{}d{}", self.pick(&["", "s"]), self.rng.u8(..32)),
            4..=6 => format!(
                "({a} {} {b})",
                self.pick(&["+", "+", "-", "-", "*", "&", "|", "^", "~^"])
            ),
            7 => format!(
                "({a} {} {b})",
                self.pick(&["==", "!=", "<", "<=", ">", ">=", "&&", "||"])
            ),
            8 => format!(
                "({}({a}))",
                self.pick(&["~", "-", "!", "&", "|", "^", "$signed"])
            ),
            9 => format!(
                "({a} {} {})",
                self.pick(&["<<", ">>", ">>>"]),
                self.address(2)
            ),
            10 => format!("({} ? {a} : {b})", self.bit()),
            11 => format!(
                "({a} {} 5'sd{})",
                self.pick(&["/", "%", "*"]),
                self.pick(&[3, 5, 7, 10, 13, 27])
            ),
            _ => format!("in[{} +: 3]", self.address(2)),
        }
    }
}
