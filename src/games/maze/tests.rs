//! Each rule, by calling it.

use super::art::sound;
use super::company::{Brood, Prowl};
use super::duck::Duck;
use super::tuning::*;
use super::*;

/// In the first maze, with the timer full.
fn started() -> Outing {
    let mut outing = Outing::default();
    outing.play(true, true, Event::Nothing);
    assert_eq!(outing.play(false, false, Event::Nothing), sound::START);
    outing
}

fn seconds(outing: &Outing) -> u64 {
    outing.timer.seconds.value()
}

#[test]
fn the_timer_keeps_within_a_twentieth_of_a_real_second() {
    let (mut outing, mut frames) = (started(), 0);
    for elapsed in 1..=START_SECONDS {
        while seconds(&outing) > START_SECONDS - elapsed {
            outing.play(true, false, Event::Nothing);
            frames += 1;
        }
        let real = f64::from(frames) * 420_000.0 / 25e6;
        assert!((real - elapsed as f64).abs() < 0.05, "{real} for {elapsed}");
    }
    assert_eq!(outing.play(false, false, Event::Nothing), sound::TIME_UP);
}

#[test]
fn a_penalty_at_any_time_stops_at_zero() {
    for left in 1..=START_SECONDS {
        let mut outing = started();
        outing.timer.seconds = Decimal::of(left);
        assert_eq!(outing.play(false, false, Event::HitWall), sound::HIT);
        assert_eq!(
            seconds(&outing),
            left.saturating_sub(PENALTY_SECONDS.into())
        );
    }
}

#[test]
fn the_time_left_at_each_pond_adds_up_to_the_score() {
    let mut outing = started();
    for maze in 1..=art::count::MAZES {
        outing.brood.found = [true; 3];
        outing.play(false, false, Event::ReachedPond);
        while outing.phase == Phase::Bonus {
            outing.play(true, false, Event::Nothing);
        }
        assert_eq!(outing.score.value(), maze * START_SECONDS);
        outing.play(true, true, Event::Nothing);
        outing.play(false, false, Event::Nothing);
    }
    assert_eq!(outing.phase, Phase::Finished);
}

/// The duck in one of the mazes, with the garden's two clocks of delay.
struct Stroll {
    maze: Bits<3>,
    rooms: Vec<Room>,
    duck: Duck,
    spot: Spot,
    room: Room,
}

impl Stroll {
    fn new(maze: u64) -> Self {
        let (mut duck, spot, room) = <(Duck, Spot, Room)>::default();
        let (maze, rooms) = (bits(maze), garden::rooms().collect());
        duck.go_to_nest(maze);
        Self {
            maze,
            rooms,
            duck,
            spot,
            room,
        }
    }

    /// Whether it hit a wall.
    fn frame(&mut self, controls: Controls) -> bool {
        let mut hit = false;
        for clock in 0..20 {
            let (spot, room, (x, y)) = (self.spot, self.room, self.place());
            self.room = self.rooms[spot.address(self.maze).index()];
            self.spot.look_at((x / 8) as u8, (y / 8) as u8, room);
            hit |= self.duck.walk(clock == 0, true, controls, spot, room) == Event::HitWall;
        }
        hit
    }

    fn place(&self) -> (usize, usize) {
        (self.duck.right.index(), self.duck.bottom.index())
    }

    fn is_solid(&self, x: usize, y: usize) -> bool {
        let mut spot = Spot::default();
        spot.look_at((x / 8) as u8, (y / 8) as u8, self.room);
        spot.is_solid(self.rooms[spot.address(self.maze).index()])
    }
}

#[test]
fn a_move_stands_or_is_rolled_back_or_becomes_a_glide() {
    let (mut stroll, none) = (Stroll::new(0), Controls::default());
    stroll.frame(Controls {
        up_pressed: true,
        ..none
    });
    assert!(stroll.frame(Controls { up: true, ..none }));
    assert_eq!(stroll.place(), (23, 39));
    (0..3).for_each(|_| {
        assert!(!stroll.frame(Controls {
            right: true,
            ..none
        }))
    });
    assert_eq!(stroll.place(), (26, 39));
    assert!(!stroll.frame(Controls { down: true, ..none }));
    assert_eq!(stroll.place(), (25, 39));
}

#[test]
fn no_keys_put_the_duck_in_a_hedge_of_any_maze() {
    let mut rng = fastrand::Rng::with_seed(1);
    for maze in 0..art::count::MAZES {
        let (mut stroll, mut places) = (Stroll::new(maze), std::collections::HashSet::new());
        for _ in 0..30 {
            let mut controls = Controls::default();
            [controls.up, controls.left, controls.right, controls.down] =
                [(); 4].map(|()| rng.u8(..3) == 0);
            for _ in 0..rng.u8(1..40) {
                stroll.frame(controls);
                let (x, y) = stroll.place();
                for (back, up) in (0..9).map(|i| ([0, 8, 15][i % 3], [0, 8, 15][i / 3])) {
                    assert!(
                        !stroll.is_solid(x - back, y - up),
                        "{x}, {y} in maze {maze}"
                    );
                }
                places.insert((x, y));
            }
        }
        assert!(places.len() > 20, "maze {maze}: {places:?}");
    }
}

#[test]
fn the_pond_waits_for_every_duckling() {
    for (maze, lost) in (0..).zip(art::DUCKLINGS.iter()) {
        let mut outing = started();
        outing.maze = bits(maze);
        for duckling in 0..*lost as u8 {
            outing.play(false, false, Event::ReachedPond);
            assert_eq!(outing.phase, Phase::Play);
            assert!(outing.brood.fetch(duckling) && !outing.brood.fetch(duckling));
        }
        assert_eq!(
            outing.play(false, false, Event::ReachedPond),
            sound::CLEARED
        );
    }
}

#[test]
fn ducklings_that_are_found_leave_no_gap_in_the_line() {
    for found in (0..8).map(|set| [1, 2, 4].map(|bit| set & bit != 0)) {
        let brood = Brood {
            found,
            step: bits(60),
        };
        let words = (0..3).map(|duckling| brood.address_of(duckling, bits(2)).index() as u8);
        let following = Vec::from_iter(words.filter(|&word| word < 64));
        let count = found.iter().filter(|&&found| found).count() as u8;
        assert!(
            (1..=count)
                .map(|place| 60 - place * DUCKLING_GAP_STEPS)
                .eq(following)
        );
    }
}

#[test]
fn a_fox_walks_its_beat_and_comes_back() {
    let (mut prowl, beat) = (Prowl::default(), PROWL_ROOMS * ROOM_PIXELS);
    for walked in (1..=2 * beat / SPEED).map(|frames| frames * SPEED) {
        prowl.step();
        assert_eq!(prowl.along, walked.min(2 * beat - walked));
    }
    assert_eq!(prowl, Prowl::default());
}
