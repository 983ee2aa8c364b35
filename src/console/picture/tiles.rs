//! The tile layer: 40x30 cells of 8x8 pixels, each row with its own scroll.
//!
//! A cell is looked up during the 16 clocks before it is drawn:
//!
//! ```text
//! screen, row -> [rows] -> start + column -> [map] -> code -> [cells] -> pattern -> [pixels]
//!                                      game's block --^   game's frame, recolour --^
//! ```

use go_arcade_hdl::prelude::*;

use crate::art::Art;
use crate::port::{Beam, Tile, View};
use crate::rom::FittedRom;

/// The cell being drawn.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Cell {
    pattern: Bits<8>,
    palette: Bits<4>,
    is_big: Bit,
    flip_x: Bit,
}

#[hdl_gen]
impl Cell {
    fn pixel_address(self, x: Bits<4>, y: Bits<4>) -> Bits<14> {
        let (x, y) = if self.is_big {
            // `x` is one cell ahead of the cell being drawn, so their halves are swapped.
            (x.get_bits::<3>(1) ^ 4, y.get_bits::<3>(1))
        } else {
            (x as Bits<3>, y as Bits<3>)
        };
        let x = if self.flip_x { !x } else { x };
        join_bits::<14, 8, 6>(self.pattern, join_bits::<6, 3, 3>(y, x))
    }
}

/// Addresses the pixel at x on the even clock of `line_clock` = 2x + 16.
#[derive(LogicBlock, Default)]
pub struct TileLayer {
    pub clock: Signal<In, Clock>,
    /// Where the beam is.
    pub beam: Signal<In, Beam>,
    /// The screen and the scroll of this row.
    pub view: Signal<In, View>,
    /// The game's changes to the cell at `column`.
    pub tile: Signal<In, Tile>,
    /// The cell being looked up.
    pub column: Signal<Out, Bits<9>>,
    /// Its field.
    pub field: Signal<Out, Bits<4>>,
    /// The palette of the pixel being drawn.
    pub palette: Signal<Out, Bits<4>>,
    /// Where that pixel is in the patterns.
    pub address: Signal<Out, Bits<14>>,
    rows: FittedRom<16, 9>,
    map: FittedRom<8, 11>,
    cells: FittedRom<16, 8>,
    map_address: DFF<Bits<11>>,
    shown: DFF<Cell>,
    _has_big_cells: bool,
}

impl TileLayer {
    pub fn new(art: &Art) -> Self {
        Self {
            rows: FittedRom::new(art.rows.iter().copied()),
            map: FittedRom::new(art.map.iter().copied()),
            cells: FittedRom::new(art.cells.iter().copied()),
            _has_big_cells: art.has_big_cells,
            ..Self::default()
        }
    }
}

impl Logic for TileLayer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, map_address, shown);
        clock!(self, clock, rows, map, cells);
        let (beam, view) = (self.beam.val(), self.view.val());

        // The beam's x is negative while a scrolled row's first cell is looked up.
        let beam_x = (beam.line_clock / 2) as Bits<12>;
        let x = view.scroll
            + if beam.line_clock >= 768 {
                beam_x | 0xe00
            } else {
                beam_x
            };
        let column = x.get_bits::<9>(3);
        self.column.next = column;

        self.rows.address.next = join_bits::<9, 4, 5>(view.screen, beam.row);
        let (row, column) = (self.rows.data.val(), column as Bits<6>);
        let blank_fifths = (row >> 11) as Bits<8>;
        self.map_address.d.next = if blank_fifths.get_bit((column / 8) as usize) {
            0
        } else {
            row as Bits<11> + column as Bits<11>
        };
        self.map.address.next = self.map_address.q.val();

        let (tile, cell) = (self.tile.val(), self.cells.data.val());
        let field = cell.get_bits::<4>(12);
        self.cells.address.next = if tile.use_block {
            tile.block
        } else {
            self.map.data.val()
        };
        self.field.next = field;
        if x % 8 == 7 && beam.line_clock.get_bit(0) {
            self.shown.d.next = Cell {
                pattern: cell as Bits<8> + tile.frame,
                palette: cell.get_bits::<4>(8) + tile.recolour,
                is_big: self._has_big_cells && field >= 12,
                flip_x: tile.flip_x,
            };
        }
        self.address.next = self
            .shown
            .q
            .val()
            .pixel_address(x as Bits<4>, beam.y as Bits<4>);
        self.palette.next = self.shown.q.val().palette;
    }
}
