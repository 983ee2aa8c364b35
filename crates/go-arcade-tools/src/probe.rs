//! A catalog for the tests of the virtual board, made of `tests/fixtures/board/probe.v`.

use crate::{Catalog, Design, Image};

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/board");

/// `probe`, and `pair`, whose first image boots `second`, which boots an empty slot.
pub fn catalog() -> Catalog {
    let design = |name: &str, images| Design {
        name: name.to_owned(),
        images,
    };
    Catalog {
        designs: vec![
            design("probe", vec![image("probe", 1)]),
            design("pair", vec![image("pair", 1), image("second", 3)]),
        ],
        pin_file: |_| {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../pcf/go_board.pcf");
            std::fs::read_to_string(path).unwrap().leak()
        },
    }
}

fn image(name: &str, next_image: u8) -> Image {
    let verilog = include_str!("../tests/fixtures/board/probe.v")
        .replace("NEXT_IMAGE = 1", &format!("NEXT_IMAGE = {next_image}"));
    Image {
        name: name.to_owned(),
        write_verilog: Box::new(move |_, path| Ok(std::fs::write(path, &verilog)?)),
        block: None,
        play_script: "",
        remedy: None,
        font: &[],
    }
}
