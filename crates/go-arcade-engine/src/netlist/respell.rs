//! Verilog that Yosys cannot read, in other words that it can. Every line keeps its number.

use super::tokens::{is_blank, tokens};

/// The attributes of a wire with a resistor.
pub const PULL_UP: &str = "go_arcade_pull_up";
pub const PULL_DOWN: &str = "go_arcade_pull_down";

/// What `pullup` and `pulldown` become.
pub const RESISTORS: &str = "
(* noblackbox *) module go_arcade_pullup((* go_arcade_pull_up *) inout _pin); wire _unused = 0; endmodule
(* noblackbox *) module go_arcade_pulldown((* go_arcade_pull_down *) inout _pin); wire _unused = 0; endmodule
";

/// Yosys's memory grows with the square of a chain of `else if`s, and only with the length of a `case`.
const LONGEST_CHAIN: usize = 48;
/// The first arms stay, as they may be asynchronous resets.
const KEPT_ARMS: usize = 4;

struct Text<'a> {
    words: Vec<&'a str>,
    /// What each word becomes.
    respelt: Vec<String>,
}

pub fn respell(verilog: &str) -> String {
    let words = Vec::from_iter(tokens(verilog).filter(|token| !is_blank(token)));
    let respelt = words.iter().map(|&word| word.to_owned()).collect();
    let mut text = Text { words, respelt };
    for at in 0..text.words.len() {
        let previous = at.checked_sub(1).map_or("", |at| text.words[at]);
        match text.words[at] {
            "tri" => text.respelt[at] = "wire".into(),
            "triand" => text.respelt[at] = "wand".into(),
            "trior" => text.respelt[at] = "wor".into(),
            kind @ ("tri0" | "tri1") => {
                text.respelt[at] = "wire".into();
                let start = at - usize::from(matches!(previous, "input" | "output" | "inout"));
                let pull = if kind == "tri1" { PULL_UP } else { PULL_DOWN };
                text.respelt[start].insert_str(0, &format!("(* {pull} *) "));
            }
            "pullup" | "pulldown" => _ = text.name_resistors(at),
            "if" if previous != "else" => _ = text.flatten_chain(at),
            _ => {}
        }
    }
    let mut respelt = text.respelt.iter();
    let spell = |token| match is_blank(token) {
        true => token,
        false => respelt.next().map_or(token, String::as_str),
    };
    tokens(verilog).map(spell).collect()
}

impl Text<'_> {
    fn word(&self, at: usize) -> Option<&str> {
        self.words.get(at).copied()
    }

    /// `pullup (weak1) (a), named (b);` becomes instances of a module, which need names.
    fn name_resistors(&mut self, start: usize) -> Option<()> {
        self.respelt[start].insert_str(0, "go_arcade_");
        let mut at = start + 1;
        while self.word(at)? != ";" {
            if self.words[at] != "(" {
                at += 1;
                continue;
            }
            let end = self.after_group(at, &["("], ")")?;
            let strength = self.words[at + 1].strip_suffix(['0', '1']);
            if matches!(strength, Some("supply" | "strong" | "pull" | "weak")) {
                self.respelt[at..end].fill(" ".into());
            } else if at == start + 1 || matches!(self.words[at - 1], "," | ")") {
                self.respelt[at] = format!(" _resistor{at} (");
            }
            at = end;
        }
        Some(())
    }

    /// `if (a) x; else if (b) y; else z;` becomes `case (1'b1) |(a): x; |(b): y; default: z; endcase`.
    fn flatten_chain(&mut self, mut at: usize) -> Option<()> {
        // Where each arm's `if` and statement start.
        let (mut arms, mut last_else) = (Vec::new(), None);
        let end = loop {
            let statement = self.after_group(at + 1, &["("], ")")?;
            arms.push((at, statement));
            let end = self.after_statement(statement)?;
            match (self.word(end), self.word(end + 1)) {
                (Some("else"), Some("if")) => at = end + 1,
                (Some("else"), _) => break self.after_statement(*last_else.insert(end) + 1)?,
                _ => break end,
            }
        };
        let is_directive =
            |word: &&str| word.starts_with("`if") || word.starts_with("`els") || *word == "`endif";
        if arms.len() <= LONGEST_CHAIN || self.words[arms[0].0..end].iter().any(is_directive) {
            return None;
        }
        for &(start, statement) in &arms[KEPT_ARMS..] {
            self.respelt[start - 1].clear();
            self.respelt[start] = "|".into();
            self.respelt[statement - 1].push(':');
        }
        self.respelt[arms[KEPT_ARMS].0 - 1] = "else case (1'b1)".into();
        if let Some(at) = last_else {
            self.respelt[at] = "default:".into();
        }
        self.respelt[end - 1].push_str(" endcase ");
        Some(())
    }

    /// `None` for a statement that a macro may hide the shape of.
    fn after_statement(&self, mut at: usize) -> Option<usize> {
        let mut open_ifs = 0;
        loop {
            at = match self.word(at)? {
                word @ ("if" | "for" | "while" | "repeat" | "foreach") => {
                    open_ifs += usize::from(word == "if");
                    at = self.after_group(at + 1, &["("], ")")?;
                    continue;
                }
                "unique" | "unique0" | "priority" => {
                    at += 1;
                    continue;
                }
                "begin" => {
                    let end = self.after_group(at, &["begin"], "end")?;
                    end + if self.word(end) == Some(":") { 2 } else { 0 }
                }
                "case" | "casez" | "casex" => {
                    self.after_group(at, &["case", "casez", "casex"], "endcase")?
                }
                word if word.starts_with('`') => return None,
                _ => {
                    let is_end = |word: &&str| {
                        matches!(*word, ";" | "begin" | "if" | "case" | "casez" | "casex")
                    };
                    let end = at + self.words[at..].iter().position(is_end)?;
                    (self.words[end] == ";").then_some(end + 1)?
                }
            };
            if open_ifs == 0 || self.word(at) != Some("else") {
                return (at <= self.words.len()).then_some(at);
            }
            (open_ifs, at) = (open_ifs - 1, at + 1);
        }
    }

    fn after_group(&self, start: usize, openers: &[&str], closer: &str) -> Option<usize> {
        self.word(start).filter(|word| openers.contains(word))?;
        let mut depth = 0;
        let length = self.words[start..].iter().position(|word| {
            depth += i32::from(openers.contains(word)) - i32::from(*word == closer);
            depth == 0
        });
        Some(start + length? + 1)
    }
}
