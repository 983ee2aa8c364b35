//! The games, and the one list of them.

pub(crate) mod arcade;
pub mod frogger;
pub mod maze;
pub mod pong;
pub mod slug;
pub mod wordle;

use crate::{Catalog, catalog_of, design, entry};

/// Every design.
pub fn catalog() -> Catalog {
    catalog_of(vec![
        design::<pong::Pong>("pong"),
        design::<frogger::Frogger>("frogger"),
        design::<wordle::Wordle>("wordle"),
        design::<maze::Maze>("maze"),
        design::<slug::Slug>("slug"),
        crate::arcade(
            "arcade",
            "GO ARCADE",
            vec![
                entry::<pong::Pong>("PONG"),
                entry::<frogger::Frogger>("FROGGER"),
                entry::<wordle::Wordle>("NUMBER WORDLE"),
                entry::<maze::Maze>("DUCK MAZE"),
                entry::<slug::Slug>("BUG STORM"),
            ],
        ),
    ])
}
