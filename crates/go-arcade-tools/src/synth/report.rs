//! The figures, as tables and as JSON.

use std::io::{self, Write};
use std::path::PathBuf;

use comfy_table::{CellAlignment, Table, presets};
use go_arcade_flow::{Figures, Iceprog, Usage};
use rust_hdl_bsp_icestick::{BLOCK_RAMS, Board, LOGIC_CELLS};
use serde_json::{Value, json};

use super::Build;

pub(super) struct Report<'a> {
    pub design: &'a str,
    pub build: Build,
    pub file: PathBuf,
    pub iceprog: Iceprog,
}

/// A reader such as `head` may leave early, and that is no failure.
pub(super) fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// A design of several images shows the worst of their figures, and lists them all in `images`.
pub(super) fn json(reports: &[Report], board: Board, depth: Option<usize>) -> String {
    let image = |name: &str, figures: &Figures| {
        let mut image = json!({
            "name": name,
            "cells": figures.cells,
            "block_rams": figures.block_rams,
            "fmax_mhz": figures.fmax_mhz,
        });
        if let Some(depth) = depth {
            image["blocks"] = json!(figures.usage.clone().to_depth(depth).blocks);
        }
        image
    };
    let design = |report: &Report| {
        let images = report.build.images.iter();
        json!({
            "design": report.design,
            "board": board.to_string(),
            "cells": report.build.cells(),
            "block_rams": report.build.block_rams(),
            "fmax_mhz": report.build.fmax_mhz(),
            "file": report.file.to_string_lossy(),
            "bytes": report.build.bytes.len(),
            "flash_command": report.iceprog.command_line(),
            "images": images.map(|(name, built)| image(name, &built.figures)).collect::<Value>(),
        })
    };
    format!("{:#}", reports.iter().map(design).collect::<Value>())
}

pub(super) fn tables(reports: &[Report], depth: Option<usize>) -> String {
    let (mut sections, mut rows) = (Vec::new(), Vec::new());
    for report in reports {
        for (number, (name, image)) in report.build.images.iter().enumerate() {
            let figures = &image.figures;
            let name = match report.build.images.len() {
                1 => report.design.to_owned(),
                _ => format!("{} {number}: {name}", report.design),
            };
            sections.extend(depth.map(|depth| blocks_table(&name, figures, depth)));
            rows.push([
                name,
                format!("{} / {LOGIC_CELLS}", figures.cells),
                format!("{} / {BLOCK_RAMS}", figures.block_rams),
                (figures.fmax_mhz).map_or("-".into(), |mhz| format!("{mhz:.1} MHz")),
            ]);
        }
    }
    sections.push(table(["Design", "Cells", "Block RAMs", "Max clock"], rows));
    let commands = reports.iter().map(|report| report.iceprog.command_line());
    sections.push(format!(
        "To flash:\n  {}",
        commands.collect::<Vec<_>>().join("\n  ")
    ));
    sections.join("\n\n")
}

fn blocks_table(name: &str, figures: &Figures, depth: usize) -> String {
    let usage = figures.usage.clone().to_depth(depth);
    let mut rows = Vec::new();
    add_blocks(&mut rows, &usage, "");
    let added = figures.cells.saturating_sub(usage.cells);
    rows.push(row("(carry chain ends, constants)".into(), [added, 0, 0]));
    rows.push(row(
        "total".into(),
        [figures.cells, usage.flip_flops, figures.block_rams],
    ));
    table([name, "Cells", "Flip-flops", "Block RAMs"], rows)
}

fn add_blocks(rows: &mut Vec<[String; 4]>, parent: &Usage, indent: &str) {
    let amounts = |block: &Usage| [block.cells, block.flip_flops, block.block_rams];
    let mut own = amounts(parent);
    for block in &parent.blocks {
        rows.push(row(format!("{indent}{}", block.name), amounts(block)));
        add_blocks(rows, block, &format!("{indent}  "));
        own = [0, 1, 2].map(|column| own[column] - amounts(block)[column]);
    }
    if own != [0; 3] && (!parent.blocks.is_empty() || indent.is_empty()) {
        rows.push(row(format!("{indent}(own logic)"), own));
    }
}

fn row(name: String, amounts: [u32; 3]) -> [String; 4] {
    let [cells, flip_flops, rams] =
        amounts.map(|n| if n > 0 { n.to_string() } else { String::new() });
    [name, cells, flip_flops, rams]
}

fn table(header: [&str; 4], rows: Vec<[String; 4]>) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header)
        .add_rows(rows);
    for (number, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 3));
        if number > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
