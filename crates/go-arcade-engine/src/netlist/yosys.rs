//! Verilog to a netlist, through Yosys.
//!
//! Yosys says what it lacks only by failing, so a run that fails is tried again with what it asked
//! for, and then in the next dialect.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use go_arcade_toolchain::{Limits, Tool, ToolFailure, Toolchain};
use serde::{Deserialize, Serialize};

use super::complaints::{Failure, between, explain};
use super::json::{Module, Net, Wire};
use super::respell::{PULL_DOWN, PULL_UP, RESISTORS};
use super::sources::{Source, Sources};
use super::tokens::words;
use super::{drivers, memories, size};
use crate::lower::is_public;

/// Fails on a missing module or port. Yosys may not have been told of the iCE40's cells.
const CHECK: &str = "design -push-copy; delete t:SB_*; hierarchy -check; design -pop";

const FLATTEN: &str = "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten";

const INOUTS: &str = "i:* o:* %i";

const RESISTORS_FILE: &str = "go_arcade_resistors.v";

/// The usual reader's time grows with the cube of the `?:`s in a statement.
const MANY_CHOICES: usize = 200;

const MOST_LOOP_STEPS: u32 = 1 << 18;

/// A design, and what is known of how it was read.
#[derive(Deserialize, Serialize)]
pub struct Reading {
    pub module: Module,
    pub warnings: Vec<String>,
    /// The arguments of each [`Sources::supply`] that it took.
    pub supplied: Vec<(String, usize, bool)>,
    /// The sources that Yosys opened.
    pub opened: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    ByExtension,
    /// Projects that are built with `-sv` often keep SystemVerilog in `.v` files.
    SystemVerilog,
    /// Yosys's other reader. It knows all of SystemVerilog, and is quick on long loops and
    /// expressions, but refuses slips that learners' tools allow.
    Slang,
}

struct Reader<'a, 'b> {
    toolchain: Toolchain,
    sources: &'a mut Sources<'b>,
    top: &'a str,
    work: &'a Path,
    supplied: Vec<(String, usize, bool)>,
    needs_cell_library: bool,
    has_long_loops: bool,
    /// Wires with several drivers, or with a resistor.
    has_shared_wires: bool,
    /// Loop variables that several `initial` blocks leave at different values, as selections.
    loop_variables: BTreeSet<String>,
}

/// Who wrote the Verilog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    /// It may drive a wire twice or fill a memory in pieces, and Yosys takes as long again to show that.
    Person,
    /// A program that does neither.
    Generator,
}

pub fn read(
    toolchain: Toolchain,
    sources: &mut Sources,
    top: &str,
    author: Author,
) -> Result<Reading> {
    let in_name = |letter: char| letter.is_ascii_alphanumeric() || "_$".contains(letter);
    ensure!(
        !top.is_empty() && top.chars().all(in_name),
        "`{top}` is not a Verilog module name"
    );
    toolchain.install()?;
    let work = tempfile::tempdir()?;
    let mut reader = Reader {
        toolchain,
        sources,
        top,
        work: work.path(),
        supplied: Vec::new(),
        needs_cell_library: false,
        has_long_loops: false,
        has_shared_wires: false,
        loop_variables: BTreeSet::new(),
    };
    if author == Author::Generator
        && let Some(reading) = reader.read_quickly()?
    {
        return Ok(reading);
    }
    let mut failures: Vec<Failure> = Vec::new();
    let mut dialects =
        VecDeque::from([Dialect::ByExtension, Dialect::SystemVerilog, Dialect::Slang]);
    if reader.sources.all.iter().any(has_many_choices) {
        dialects.rotate_right(1);
    }
    while let Some(dialect) = dialects.pop_front() {
        let failure = loop {
            match reader.run(dialect)? {
                Ok(output) => match reader.collect(dialect, &output)? {
                    Some(reading) => return Ok(reading),
                    None => reader.has_shared_wires = true,
                },
                Err(failure) if !reader.grant(&failure)? => break failure,
                Err(_) => {}
            }
        };
        let is_long_loop = failure
            .output
            .as_ref()
            .is_some_and(|output| output.contains("exceeds unroll limit"));
        if is_long_loop || failure.output.is_none() {
            dialects.retain(|&other| other == Dialect::Slang || dialect == Dialect::Slang);
        }
        // The usual reader is slow on a long loop, so slang goes first.
        if is_long_loop && !std::mem::replace(&mut reader.has_long_loops, true) {
            dialects.push_back(dialect);
        } else {
            failures.push(failure);
        }
    }
    Err(explain(failures, reader.sources, top))
}

fn has_resistors(module: &Module) -> bool {
    let wires = module.netnames.values();
    let mut attributes = wires.flat_map(|wire| wire.attributes.keys());
    attributes.any(|name| name == PULL_UP || name == PULL_DOWN)
}

fn has_many_choices(source: &Source) -> bool {
    let words = Vec::from_iter(words(&source.text).filter(|word| matches!(*word, "?" | ";")));
    source.is_verilog
        && words
            .split(|&word| word == ";")
            .any(|choices| choices.len() > MANY_CHOICES)
}

impl Reader<'_, '_> {
    /// `None` if anything needs a closer look: a failure, a warning, a shared wire or a resistor.
    fn read_quickly(&self) -> Result<Option<Reading>> {
        let (top, netlist) = (self.top, output("netlist.json"));
        let script = format!(
            "{} hierarchy -top {top}; insbuf {INOUTS}; proc -noopt; opt_expr -keepdc; {FLATTEN}; \
             memory_collect; json -o {netlist} {top}",
            self.reads(Dialect::ByExtension)
        );
        let folder = self.write_sources()?;
        let limits = Some(Limits::for_reading());
        let outcome =
            (self.toolchain).run_within(limits, Tool::Yosys, &folder, ["-q", "-p", &script]);
        if !outcome.is_ok_and(|said| !said.contains("high-impedance state")) {
            return Ok(None);
        }
        let mut module = size::read(&self.work.join("netlist.json"), top)?;
        size::check(&module)?;
        let mut warnings = Vec::new();
        // A wire that was tied to `z` may have swallowed its other drivers.
        let floats = |(name, wire): (&String, &Wire)| {
            is_public(name) && wire.bits.contains(&Net::Constant('z'))
        };
        if drivers::check(&module, &mut warnings)?
            || has_resistors(&module)
            || module.netnames.iter().any(floats)
        {
            return Ok(None);
        }
        let opened = Vec::from_iter(0..self.sources.all.len());
        self.check_memory_files(&opened)?;
        memories::start_at_zero(&mut module, &mut warnings);
        Ok(Some(Reading {
            module,
            warnings,
            supplied: Vec::new(),
            opened,
        }))
    }

    /// Returns the folder to run Yosys in.
    fn write_sources(&self) -> Result<PathBuf> {
        let folder = self.sources.write(self.work)?;
        let resistors = folder.join(RESISTORS_FILE);
        fs::write(&resistors, RESISTORS)
            .with_context(|| format!("cannot write {}", resistors.display()))?;
        Ok(folder)
    }

    fn check_memory_files(&self, opened: &[usize]) -> Result<()> {
        let files = opened.iter().map(|&index| &self.sources.all[index]);
        let mut memory_files = files.filter(|source| !source.is_verilog);
        memory_files.try_for_each(Source::check_memory_file)
    }

    fn run(&self, dialect: Dialect) -> Result<Result<String, Failure>> {
        let folder = self.write_sources()?;
        let mut limits = Limits::for_reading();
        if dialect == Dialect::Slang {
            limits.seconds = limits.seconds.div_ceil(3);
        }
        let script = self.reads(dialect) + &self.passes(dialect);
        let (log, opened) = (output("log.txt"), output("opened.txt"));
        let arguments = ["-q", "-l", &log, "-E", &opened, "-p", &script];
        let outcome = self
            .toolchain
            .run_within(Some(limits), Tool::Yosys, &folder, arguments);
        Ok(outcome.map_err(|error| Failure {
            output: error
                .downcast_ref::<ToolFailure>()
                .map(|failure| failure.output.clone()),
            log: fs::read_to_string(self.work.join("log.txt")).unwrap_or_default(),
            is_from_slang: dialect == Dialect::Slang,
            error,
        }))
    }

    fn reads(&self, dialect: Dialect) -> String {
        let mut listed = Vec::from_iter(&self.sources.all[..self.sources.listed.len()]);
        // Definitions come before their users, and an included module after the macros of its includer.
        listed.sort_by_cached_key(|source| match (source.has("module"), source.is_included) {
            _ if source.has("endpackage") => 1,
            (false, false) => 0,
            (true, true) => 3,
            _ => 2,
        });
        let (top, resistors) = (self.top, RESISTORS_FILE);
        if dialect == Dialect::Slang {
            let mut script = format!(
                "read_slang -j 1 --top {top} --single-unit --allow-use-before-declare --relax-enum-conversions \
                 --allow-dup-initial-drivers --allow-multi-driven-locals --ignore-timing \
                 --ignore-assertions --timescale 1ns/1ps --max-parse-depth 20000 \
                 --unroll-limit {MOST_LOOP_STEPS} -D YOSYS -v {resistors}"
            );
            let is_cell = |word: &&str| word.starts_with("SB_") && word.is_ascii();
            let verilog = self.sources.all.iter().filter(|source| source.is_verilog);
            let cells = BTreeSet::from_iter(
                verilog
                    .flat_map(|source| words(&source.text))
                    .filter(is_cell),
            );
            if !cells.is_empty() {
                script += " -v /share/ice40/cells_sim.v";
            }
            script.extend(
                cells
                    .iter()
                    .map(|cell| format!(" --blackboxed-module {cell}")),
            );
            script.extend(listed.iter().map(|source| format!(" {}", source.name)));
            return script + "; ";
        }
        let read = |source: &&Source| {
            let extension = source.original.extension().unwrap_or_default();
            let is_system =
                dialect == Dialect::SystemVerilog || extension.eq_ignore_ascii_case("sv");
            let flag = if is_system { "-sv" } else { "" };
            // The limit is on the loop variable's value, not on its steps.
            let loops = if self.has_long_loops {
                "-unroll-limit 2000000000"
            } else {
                ""
            };
            format!("read_verilog -defer {flag} {loops} {}; ", source.name)
        };
        let mut script = format!("read_verilog -defer {resistors}; ");
        if self.needs_cell_library {
            script += "read_verilog -lib -nowb +/ice40/cells_sim.v; ";
        }
        script + &String::from_iter(listed.iter().map(read))
    }

    /// No optimisation: the engine does its own, every name survives, and a netlist that synthesis
    /// got wrong is compared with one that those passes never touched.
    fn passes(&self, dialect: Dialect) -> String {
        let top = self.top;
        let forget = String::from_iter(
            self.loop_variables
                .iter()
                .map(|wire| format!("delete {wire}; ")),
        );
        let simplify = if dialect == Dialect::Slang {
            "bmuxmap; demuxmap; bwmuxmap;"
        } else {
            ""
        };
        let [buffered, contents, netlist] =
            ["buffered.json", "contents.json", "netlist.json"].map(output);
        // Without a buffer, `proc` lets a register read one driver of a wire in place of the wire.
        let apart = match self.has_shared_wires {
            true => "w:* w:$* %d",
            false => INOUTS,
        };
        // In the copy, a buffer on every assignment keeps each driver of a wire apart.
        format!(
            "hierarchy -top {top}; {CHECK}; {forget} insbuf {apart}; proc -noopt; {simplify} \
             design -push-copy; opt_expr t:$meminit*; delete t:$meminit*; insbuf; {FLATTEN}; \
             memory_collect; json -o {buffered} {top}; design -pop; \
             opt_expr -keepdc; {FLATTEN}; json -o {contents} {top}/t:$meminit* {top}/x:*; \
             memory_collect; json -o {netlist} {top}"
        )
    }

    /// Provides what a failed run lacked. False if that is nothing that we have.
    fn grant(&mut self, failure: &Failure) -> Result<bool> {
        let output = failure.output.as_deref().unwrap_or_default();
        if let Some((name, is_verilog)) = failure.missing_file() {
            let asker = failure
                .position(self.sources)
                .map_or(0, |(source, _)| source);
            self.supplied.push((name.to_owned(), asker, is_verilog));
            return self.sources.supply(name, asker, is_verilog);
        }
        if output.contains("of unknown type `SB_") {
            return Ok(!std::mem::replace(&mut self.needs_cell_library, true));
        }
        if let Some(name) = between(output, "Conflicting initialization values for \\", ".\n")
            && let Some((_, rule)) = failure.log.rsplit_once("Found init rule in `")
            && let Some((module, _)) = rule.split_once(".$")
        {
            let name = name.split(' ').next().unwrap_or(name);
            let counts_a_loop = self.sources.all.iter().any(|source| {
                let words = Vec::from_iter(words(&source.text));
                words.windows(3).any(|three| three == ["for", "(", name])
            });
            let is_one_word = !module.contains([' ', ';', '/', '"', '#', '\n']);
            return Ok(counts_a_loop
                && is_one_word
                && self.loop_variables.insert(format!("{module}/w:{name}")));
        }
        Ok(false)
    }

    /// `None` if the design turns out to have shared wires, and must be read again.
    fn collect(&self, dialect: Dialect, output: &str) -> Result<Option<Reading>> {
        let all = &self.sources.all;
        let list = fs::read_to_string(self.work.join("opened.txt"))?;
        // Slang keeps no list, and checks memory files itself.
        let was_opened = |source: &Source| {
            let name = format!(" {}", source.name.replace(' ', "\\ "));
            dialect == Dialect::Slang || source.is_verilog || list.contains(&name)
        };
        let opened = Vec::from_iter((0..all.len()).filter(|&index| was_opened(&all[index])));
        if dialect != Dialect::Slang {
            self.check_memory_files(&opened)?;
        }

        let load = |name: &str| size::read(&self.work.join(name), self.top);
        let (mut module, mut buffered) = (load("netlist.json")?, load("buffered.json")?);
        size::check(&module)?;
        let floating = output
            .lines()
            .filter(|line| line.contains("high-impedance state"));
        let mut warnings = Vec::from_iter(floating.map(|line| line.replace(" Warning:", "")));
        let shares_a_wire = drivers::check(&buffered, &mut warnings)?;
        if shares_a_wire || has_resistors(&module) {
            if dialect != Dialect::Slang && !self.has_shared_wires {
                return Ok(None);
            }
            memories::copy_contents(&module, &mut buffered);
            module = buffered;
        }
        if dialect != Dialect::Slang && module.cells.values().any(|cell| cell.kind == "$mem_v2") {
            memories::fill_in_written_order(&mut module, &load("contents.json")?, &mut warnings);
        }
        memories::start_at_zero(&mut module, &mut warnings);
        // Yosys takes `$random` for a wire. In a message it needs a name that is not Yosys's own.
        let is_function = |name: &str| {
            name.strip_prefix('$')
                .is_some_and(|name| name.chars().all(char::is_alphabetic))
        };
        let functions = Vec::from_iter(module.netnames.extract_if(.., |name, _| is_function(name)));
        module.netnames.extend(
            functions
                .into_iter()
                .map(|(name, wire)| (format!("\\{name}"), wire)),
        );
        Ok(Some(Reading {
            module,
            warnings,
            supplied: self.supplied.clone(),
            opened,
        }))
    }
}

/// A file at the top of the work folder, where no name of the user's is likely to lead.
fn output(name: &str) -> String {
    format!("../../../../../../{name}")
}
