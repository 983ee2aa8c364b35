//! Snake, on a grid that lives in block RAM. `docs/your-own-game.md` explains it.

use go_arcade::prelude::*;

game!(Grid, "grid");

const COLUMNS: u8 = 32;
const ROWS: u8 = 24;
/// In tiles, from the screen's top left corner to the lawn's.
const MARGIN: u8 = 4;
const FRAMES_A_MOVE: u16 = 7;
/// Cells that the snake gains at the start and from each apple.
const GROWTH: u8 = 4;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Way {
    Right,
    Down,
    Left,
    Up,
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Cell {
    Grass,
    /// The way that the snake went from here, which its tail will follow.
    Body(Way),
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Place {
    column: u8,
    row: u8,
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Step {
    Title,
    Mow,
    Wait,
    ReadHead,
    CheckHead,
    ReadTail,
    MoveTail,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Snake {
    step: Step,
    head: Place,
    tail: Place,
    apple: Place,
    way: Way,
    wish: Way,
    growth: u8,
    pace: Countdown<FRAMES_A_MOVE>,
    score: Decimal<3>,
}

#[hdl_gen]
impl Place {
    /// The next cell that way, unless it is the hedge.
    fn towards(mut self, way: Way) -> Option<Self> {
        match way {
            Way::Right if self.column < COLUMNS - 1 => self.column += 1,
            Way::Down if self.row < ROWS - 1 => self.row += 1,
            Way::Left if self.column > 0 => self.column -= 1,
            Way::Up if self.row > 0 => self.row -= 1,
            _ => return None,
        }
        Some(self)
    }

    fn address(self) -> Bits<10> {
        self.row as Bits<10> * COLUMNS + self.column as Bits<10>
    }
}

#[hdl_gen]
impl Snake {
    /// One clock. `cell` is what was read on the last. Returns a cell to write.
    fn advance(&mut self, cell: Cell, port: &mut GamePort) -> Option<(Place, Cell)> {
        let (tick, controls) = (port.tick.val(), port.controls.val());
        let Self { head, tail, .. } = *self;
        match self.step {
            Step::Title if tick && controls.start => {
                (self.step, self.tail) = (Step::Mow, Place::default())
            }
            Step::Mow => {
                match tail
                    .towards(Way::Right)
                    .or(Place { column: 0, ..tail }.towards(Way::Down))
                {
                    Some(next) => self.tail = next,
                    None => *self = Self::hatched(),
                }
                return Some((tail, Cell::Grass));
            }
            Step::Wait if tick => {
                self.steer(controls);
                if self.pace.repeat() {
                    self.way = self.wish;
                    match head.towards(self.way) {
                        Some(next) => (self.step, self.head) = (Step::ReadHead, next),
                        None => self.crash(port),
                    }
                    return Some((head, Cell::Body(self.way)));
                }
            }
            Step::ReadHead => self.step = Step::CheckHead,
            Step::CheckHead if cell != Cell::Grass => self.crash(port),
            Step::CheckHead if head == self.apple => self.eat(port),
            Step::CheckHead if self.growth > 0 => {
                (self.step, self.growth) = (Step::Wait, self.growth - 1)
            }
            Step::CheckHead => self.step = Step::ReadTail,
            Step::ReadTail => self.step = Step::MoveTail,
            Step::MoveTail => {
                if let Cell::Body(way) = cell {
                    self.tail = tail.towards(way).unwrap_or(tail);
                }
                self.step = Step::Wait;
                return Some((tail, Cell::Grass));
            }
            Step::Title | Step::Wait => {}
        }
        None
    }

    fn hatched() -> Self {
        let nest = Place {
            column: 4,
            row: ROWS / 2,
        };
        Self {
            step: Step::Wait,
            head: nest,
            tail: nest,
            apple: Place { column: 20, ..nest },
            growth: GROWTH,
            ..Self::default()
        }
    }

    /// A snake cannot turn straight back.
    fn steer(&mut self, controls: Controls) {
        self.wish = match self.way {
            Way::Left | Way::Right if controls.up => Way::Up,
            Way::Left | Way::Right if controls.down => Way::Down,
            Way::Up | Way::Down if controls.left => Way::Left,
            Way::Up | Way::Down if controls.right => Way::Right,
            _ => self.wish,
        };
    }

    fn eat(&mut self, port: &mut GamePort) {
        self.score.count_up();
        (self.step, self.growth) = (Step::Wait, GROWTH - 1);
        self.apple = Place {
            column: port.random.val() as u8 % COLUMNS,
            row: port.frames.val() as u8 % ROWS,
        };
        port.sound.next = art::sound::BITE;
    }

    fn crash(&mut self, port: &mut GamePort) {
        self.step = Step::Title;
        port.sound.next = art::sound::CRASH;
    }

    /// Which frame of `lawn.png` a cell shows.
    fn frame(self, place: Place, cell: Cell) -> u8 {
        match cell {
            _ if place == self.head => 3 + self.way as u8,
            _ if place == self.apple => 2,
            Cell::Body(_) => 1,
            Cell::Grass => 0,
        }
    }
}

#[derive(LogicBlock, Default)]
struct Grid {
    clock: Signal<In, Clock>,
    port: GamePort,
    snake: DFF<Snake>,
    lawn: BlockRam<Cell, 10>,
}

impl Logic for Grid {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, snake);
        clock!(self, clock, lawn);
        let (port, snake) = (&mut self.port, self.snake.q.val());
        let shown = Place {
            column: (port.column.val() - MARGIN) as u8 % COLUMNS,
            row: (port.beam.val().row - MARGIN) as u8,
        };
        let read = match snake.step {
            Step::ReadHead => snake.head,
            Step::ReadTail => snake.tail,
            _ => shown,
        };
        self.lawn.read_address.next = read.address();
        let cell = self.lawn.read_data.val();

        port.sound.next = 0;
        let change = self.snake.d.next.advance(cell, port);
        let (place, new_cell) = change.unwrap_or((snake.tail, Cell::Grass));
        self.lawn.write_enable.next = change.is_some();
        self.lawn.write_address.next = place.address();
        self.lawn.write_data.next = new_cell;
        if port.reset.val() {
            self.snake.d.next.step = Step::Title;
        }

        port.view.next = View::default();
        if snake.step == Step::Title {
            port.view.next.screen = art::screen::TITLE;
        }
        port.tile.next = Tile::default();
        port.tile.next.frame = match port.field.val() {
            art::field::LAWN => snake.frame(shown, cell) as Bits<8>,
            art::field::HUNDREDS => snake.score.digit(2) as Bits<8>,
            art::field::TENS => snake.score.digit(1) as Bits<8>,
            art::field::ONES => snake.score.digit(0) as Bits<8>,
            _ => 0,
        };
        port.sprite.next = Sprite::default();
        port.panel.next = Panel::default();
    }
}

fn catalog() -> go_arcade::Catalog {
    go_arcade::catalog_of(vec![go_arcade::design::<Grid>("grid")])
}

fn main() -> std::process::ExitCode {
    go_arcade::command(&catalog())
}

#[test]
fn the_snake_grows_on_an_apple_and_dies_on_itself_or_the_hedge() {
    let mut player = go_arcade::player(&catalog(), "grid");
    let moves = u64::from(FRAMES_A_MOVE);
    player
        .tap("enter")
        .run(20 * moves)
        .assert_shows("APPLES 001");
    player.hold_only("up").run(2 * moves);
    player.hold_only("left").run(moves);
    player.assert_picture("tests/pictures/snake.png");
    player
        .hold_only("down")
        .run(3 * moves)
        .assert_shows("START");
    player.assert_shows("APPLES 001");

    player
        .hold_only("")
        .tap("enter")
        .run(2)
        .assert_shows("APPLES 000");
    player.run(29 * moves).assert_shows("START");
    assert_eq!(player.signal("game.snake.head.column"), 31);
}
