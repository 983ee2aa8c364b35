//! An arcade's first image: the menu, and the games that share its console.
//!
//! [`crate::arcade`] makes one from a list of games.

use std::ops::Range;

use crate::console::game::Slot;
use crate::prelude::*;

include_art!("arcade");

/// In tiles: the top row of the first name, and the rows from one name to the next.
pub(crate) const FIRST_ROW: u8 = 6;
pub(crate) const ROWS_AN_ENTRY: u8 = 4;
pub(crate) const MOST_ENTRIES: usize = 5;

/// Where a game's art starts in the ROMs that it shares. The game numbers its own from 0.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    pub screens: u64,
    pub themes: u64,
    pub blocks: u64,
    pub sprites: u64,
    pub sounds: u64,
}

/// What the menu lists, from the top.
#[derive(Clone, Default)]
pub(crate) struct Listing {
    /// Each entry's flash image. Those in image 0 are in the slots, in order.
    pub images: Vec<u8>,
    /// For each slot, its entry and its art.
    pub residents: Vec<(u8, Offsets)>,
    /// The tile columns of the bar behind the chosen name.
    pub bar: Range<u64>,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Menu {
    cursor: u8,
    is_playing: bool,
}

#[hdl_gen]
impl Menu {
    /// The cursor wraps round at either end.
    fn steer(&mut self, controls: Controls, last: u8) -> Bits<5> {
        if self.is_playing {
            self.is_playing = !controls.menu;
        } else if controls.start {
            self.is_playing = true;
            return art::sound::SILENCE;
        } else if controls.up_pressed {
            self.cursor = if self.cursor == 0 {
                last
            } else {
                self.cursor - 1
            };
            return art::sound::STEP;
        } else if controls.down_pressed {
            self.cursor = if self.cursor == last {
                0
            } else {
                self.cursor + 1
            };
            return art::sound::STEP;
        }
        0
    }

    /// The bar reaches one row above a name, and one below.
    fn bar_covers(self, row: u8) -> bool {
        row.wrapping_sub(FIRST_ROW - 1) / ROWS_AN_ENTRY == self.cursor
    }

    fn plays(self, entry: u8) -> bool {
        self.is_playing && self.cursor == entry
    }
}

/// A game is held in reset until it is chosen.
#[derive(LogicBlock)]
pub(crate) struct Arcade {
    clock: Signal<In, Clock>,
    port: GamePort,
    menu: DFF<Menu>,
    games: Vec<Slot>,
    _listing: Listing,
    _art: &'static Art,
}

impl Arcade {
    /// `art` is the menu's and that of `games`, linked.
    pub fn new(games: Vec<Slot>, listing: Listing, art: &'static Art) -> Self {
        Self {
            clock: Signal::default(),
            port: GamePort::default(),
            menu: DFF::default(),
            games,
            _listing: listing,
            _art: art,
        }
    }
}

impl Game for Arcade {
    fn art(&self) -> &'static Art {
        self._art
    }

    fn plug(&mut self) -> (&mut Signal<In, Clock>, &mut GamePort) {
        (&mut self.clock, &mut self.port)
    }
}

impl Logic for Arcade {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, menu);
        let menu = self.menu.q.val();
        // Every game gets every input. The outputs that this links are replaced below.
        for slot in 0..self.games.len() {
            self.games[slot].clock.next = self.clock.val();
            GamePort::link(&mut self.port, &mut self.games[slot].port);
        }

        self.port.view.next = View::default();
        self.port.tile.next = Tile::default();
        self.port.sprite.next = Sprite::default();
        self.port.panel.next = Panel::default();
        self.port.sound.next = if menu.is_playing { 0 } else { art::sound::MENU };
        if self.port.tick.val() {
            let last = self._listing.images.len() as u8 - 1;
            self.port.sound.next = self.menu.d.next.steer(self.port.controls.val(), last);
        }
        let in_bar = (self._listing.bar.start..self._listing.bar.end)
            .contains(&(self.port.column.val() as u64));
        if in_bar && menu.bar_covers(self.port.beam.val().row as u8) {
            self.port.tile.next.recolour = art::palette::CHOSEN - art::palette::WHITE;
        }

        for slot in 0..self.games.len() {
            let (entry, from) = self._listing.residents[slot];
            self.games[slot].port.reset.next = self.port.reset.val() || !menu.plays(entry);
            if menu.plays(entry) {
                self.port.view.next = self.games[slot].port.view.val();
                self.port.view.next.screen += from.screens;
                self.port.view.next.theme += from.themes;
                self.port.tile.next = self.games[slot].port.tile.val();
                self.port.tile.next.block += from.blocks;
                self.port.sprite.next = self.games[slot].port.sprite.val();
                self.port.sprite.next.frame += from.sprites;
                self.port.panel.next = self.games[slot].port.panel.val();
                let sound = self.games[slot].port.sound.val();
                self.port.sound.next = if sound == 0 {
                    sound
                } else {
                    sound + from.sounds
                };
            }
        }
        for entry in 0..self._listing.images.len() {
            if menu.plays(entry as u8) {
                self.port.panel.next.launch = bits(self._listing.images[entry] as u64);
            }
        }
    }
}
