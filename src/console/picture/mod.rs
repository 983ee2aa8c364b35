//! The picture unit: sprites in front of tiles, through a palette, to the VGA pins.
//!
//! ```text
//! line_clock   2x + 16     2x + 17        2x + 18       2x + 19, 2x + 20
//!              address     both layers    the colour    on the pins
//! ```

mod sprites;
#[cfg(test)]
mod tests;
mod tiles;

use go_arcade_hdl::prelude::*;

use self::sprites::SpriteLayer;
use self::tiles::TileLayer;
use super::art::{self, Art};
use super::port::{Beam, Pixel, Sprite, Tile, View};
use super::rom::FittedRom;
use super::vga::Vga;

/// Sprite palettes follow the twelve tile palettes.
const FIRST_SPRITE_PALETTE: u64 = 12;

/// Draws what a game describes. Black, with both syncs idle, at power-on.
#[derive(LogicBlock)]
pub struct Picture {
    pub clock: Signal<In, Clock>,
    /// The block RAMs are ready to be written.
    pub ready: Signal<In, Bit>,
    /// The game's answer for this row.
    pub view: Signal<In, View>,
    /// The game's answer for this cell.
    pub tile: Signal<In, Tile>,
    /// The game's answer for this sprite.
    pub sprite: Signal<In, Sprite>,
    /// Leaves every other line black.
    pub dimmed: Signal<In, Bit>,
    /// High now and then while a screen with `pad=start` is drawn.
    pub start_screen: Signal<Out, Bit>,
    /// Where the beam is.
    pub beam: Signal<Out, Beam>,
    /// The cell being looked up.
    pub column: Signal<Out, Bits<9>>,
    /// Its field.
    pub field: Signal<Out, Bits<4>>,
    /// What is being drawn.
    pub pixel: Signal<Out, Pixel>,
    /// High for one clock in 32.
    pub strobe: Signal<Out, Bit>,
    /// High on each line's last clock.
    pub line_end: Signal<Out, Bit>,
    /// High on the picture's last clock.
    pub picture_end: Signal<Out, Bit>,
    /// Red in the top three bits, then green and blue.
    pub colour: Signal<Out, Bits<9>>,
    /// Low during the pulse.
    pub hsync: Signal<Out, Bit>,
    /// Low during the pulse.
    pub vsync: Signal<Out, Bit>,
    vga: Vga,
    tiles: TileLayer,
    sprites: SpriteLayer,
    patterns: FittedRom<2, 14>,
    /// None if the sprites use `patterns`, on the odd clocks that the tiles leave free.
    sprite_patterns: Vec<FittedRom<2, 14>>,
    colours: FittedRom<9, 9>,
    colour_pins: DFF<Bits<9>>,
    #[init(DFFWithInit::new(true))]
    hsync_pin: DFFWithInit<Bit>,
    #[init(DFFWithInit::new(true))]
    vsync_pin: DFFWithInit<Bit>,
    _shares_patterns: bool,
    _start_screens: u16,
}

impl Picture {
    pub fn new(art: &Art) -> Self {
        let rom = |words| FittedRom::new(art::pixels(words));
        let has_own_rom = !art.sprite_pixels.is_empty();
        Self {
            tiles: TileLayer::new(art),
            sprites: SpriteLayer::new(art),
            patterns: rom(art.tile_pixels),
            sprite_patterns: Vec::from_iter(has_own_rom.then(|| rom(art.sprite_pixels))),
            colours: FittedRom::new(art.colours.iter().copied()),
            _shares_patterns: !has_own_rom && !art.sprite_frames.is_empty(),
            _start_screens: art.start_screens,
            ..Self::default()
        }
    }
}

impl Logic for Picture {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, colour_pins, hsync_pin, vsync_pin);
        clock!(self, clock, vga, tiles, sprites, patterns, colours);
        let (beam, view) = (self.vga.beam.val(), self.view.val());
        let (is_odd, is_visible) = (beam.line_clock.get_bit(0), self.vga.visible.val());
        self.beam.next = beam;
        self.strobe.next = self.vga.strobe.val();
        self.line_end.next = self.vga.line_end.val();
        self.picture_end.next = self.vga.picture_end.val();
        let awaits_start = (self._start_screens as Bits<16>).get_bit(view.screen as usize);
        self.start_screen.next = self.vga.strobe.val() && !beam.blanking && awaits_start;

        self.tiles.beam.next = beam;
        self.tiles.view.next = view;
        self.tiles.tile.next = self.tile.val();
        self.column.next = self.tiles.column.val();
        self.field.next = self.tiles.field.val();
        self.sprites.ready.next = self.ready.val();
        self.sprites.beam.next = beam;
        self.sprites.sprite.next = self.sprite.val();

        self.patterns.address.next = if self._shares_patterns && is_odd {
            self.sprites.address.val()
        } else {
            self.tiles.address.val()
        };
        self.sprites.data.next = self.patterns.data.val();
        for only in 0..self.sprite_patterns.len() {
            self.sprite_patterns[only].clock.next = self.clock.val();
            self.sprite_patterns[only].address.next = self.sprites.address.val();
            self.sprites.data.next = self.sprite_patterns[only].data.val();
        }

        let sprite_colour = self.sprites.colour.val();
        let pixel = Pixel {
            on_sprite: is_odd && is_visible && sprite_colour != 0,
            sprite_palette: self.sprites.palette.val(),
            tile_palette: self.tiles.palette.val(),
            tile_colour: self.patterns.data.val(),
        };
        self.pixel.next = pixel;
        let (palette, colour) = if sprite_colour != 0 {
            (
                pixel.sprite_palette as Bits<4> | FIRST_SPRITE_PALETTE,
                sprite_colour,
            )
        } else {
            (pixel.tile_palette, pixel.tile_colour)
        };
        self.colours.address.next =
            join_bits::<9, 3, 6>(view.theme, join_bits::<6, 4, 2>(palette, colour));

        if !is_odd {
            let is_lit = is_visible && !(self.dimmed.val() && beam.line.get_bit(0));
            self.colour_pins.d.next = if is_lit { self.colours.data.val() } else { 0 };
            self.hsync_pin.d.next = !self.vga.in_hsync.val();
            self.vsync_pin.d.next = !self.vga.in_vsync.val();
        }
        self.colour.next = self.colour_pins.q.val();
        self.hsync.next = self.hsync_pin.q.val();
        self.vsync.next = self.vsync_pin.q.val();
    }
}
