//! Playing in a window, paced to real time.

use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use go_arcade_emulator::{BoardWindow, CLOCK_HZ, Command, Control, FRAME_CLOCKS, Status};

use super::reload::News;
use super::session::Session;
use super::{Arguments, values};
use crate::exit::Interrupt;

const FRAME_TIME: Duration = Duration::from_nanos(FRAME_CLOCKS * 1_000_000_000 / CLOCK_HZ);
/// A longer stall is forgotten, not made up for by racing.
const MOST_LAG: Duration = Duration::from_millis(100);
const METER_PERIOD: Duration = Duration::from_millis(500);

/// Runs until the user quits or the session's frames are over.
pub(super) fn play(
    session: &mut Session,
    arguments: &Arguments,
    news: Option<Receiver<News>>,
) -> Result<()> {
    let mut status = Status {
        values: values(&session.board, &arguments.show),
        ..Status::default()
    };
    let title = format!("{} on a Go Board", session.image_names[0]);
    let mut window = BoardWindow::open(&title, arguments.scale.into(), &status)
        .map_err(|error| anyhow!("{error:#}. With no display, use --headless --frames N"))?;
    let interrupt = Interrupt::catch()?;
    let mut meter = Meter::start(session);
    let mut due = Instant::now();
    // What the user holds, which the board does not hear of while it goes back.
    let (mut held, mut is_rewinding) = (Vec::new(), false);
    let mut has_panicked = false;
    while !session.is_over() && !interrupt.has_come() {
        let (mut steps, mut rewinds) = (0, false);
        status.values = values(&session.board, &arguments.show);
        for command in window.update(&session.board, &status)? {
            match command {
                Command::Set(control, is_down) => {
                    held.retain(|&other| other != control);
                    held.extend(is_down.then_some(control));
                    if !is_rewinding {
                        session.set(control, is_down);
                    }
                }
                Command::Pause => status.is_paused = !status.is_paused,
                Command::Step => (status.is_paused, steps) = (true, steps + 1),
                Command::Rewind(true) => (is_rewinding, rewinds) = (true, true),
                Command::Rewind(false) => {
                    // Even the quickest tap goes back.
                    if std::mem::take(&mut rewinds) {
                        session.rewind();
                    }
                    is_rewinding = false;
                    status.note.clear();
                    hold_only(session, &held);
                }
                Command::Screenshot => status.note = screenshot(&window),
                Command::Quit => return Ok(()),
            }
        }
        for news in news.iter().flat_map(Receiver::try_iter) {
            take_news(session, news, &mut status);
        }
        if is_rewinding {
            status.note = if session.rewind() {
                "Rewinding"
            } else {
                "Oldest frame kept"
            }
            .into();
        } else {
            for _ in 0..if status.is_paused { steps } else { 1 } {
                if !session.is_over() && session.panic.is_none() {
                    window.play(&session.run_frame());
                }
            }
        }
        if let Some(panic) = session.panic.take() {
            eprintln!("error: {panic}");
            status.mistake = format!("{panic}\nF8 rewinds, and F5 goes on as the chip might.");
            (status.is_paused, has_panicked) = (true, true);
        } else if has_panicked && (is_rewinding || !status.is_paused || status.mistake.is_empty()) {
            status.mistake.clear();
            (status.is_paused, has_panicked) = (false, false);
        }
        for warning in session.take_warnings() {
            eprintln!("{warning}");
        }
        meter.read(session, &mut status);

        due += FRAME_TIME;
        if due.elapsed() > MOST_LAG {
            due = Instant::now();
        }
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}

fn hold_only(session: &mut Session, wanted: &[Control]) {
    let held = session.board.held().to_vec();
    for &control in held.iter().filter(|control| !wanted.contains(control)) {
        session.set(control, false);
    }
    for &control in wanted.iter().filter(|control| !held.contains(control)) {
        session.set(control, true);
    }
}

fn take_news(session: &mut Session, news: News, status: &mut Status) {
    match news {
        News::Loading => status.note = "Loading your edit".into(),
        News::Loaded(flash) => {
            super::warn(&flash);
            session.reload(flash);
            status.note = format!("Edit in at frame {}", session.board.frame());
            eprintln!("{}", status.note);
            status.mistake.clear();
        }
        News::Mistake(mistake) => {
            eprintln!("The old design plays on:\n{mistake}");
            (status.note, status.mistake) = ("The old design plays on".into(), mistake);
        }
    }
}

/// Saves under the first free name, and says how it went. A failure must not end the game.
fn screenshot(window: &BoardWindow) -> String {
    let mut names = (1..).map(|number| PathBuf::from(format!("screenshot-{number}.png")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    match window.screenshot(&path) {
        Ok(()) => format!("Saved {}", path.display()),
        Err(error) => {
            eprintln!("error: {error:#}");
            "Not saved: see terminal".to_owned()
        }
    }
}

/// Where the run stood when the speed was last worked out.
struct Meter {
    time: Instant,
    clock: u64,
    busy: Duration,
}

impl Meter {
    fn start(session: &Session) -> Self {
        Self {
            time: Instant::now(),
            clock: session.clocks,
            busy: session.busy,
        }
    }

    fn read(&mut self, session: &Session, status: &mut Status) {
        if !status.is_paused && self.time.elapsed() < METER_PERIOD {
            return;
        }
        let then = std::mem::replace(self, Self::start(session));
        if !status.is_paused && self.clock > then.clock {
            let megaclocks = (self.clock - then.clock) as f64 / 1e6;
            status.mhz = megaclocks / (self.time - then.time).as_secs_f64();
            status.top_mhz = megaclocks / (self.busy - then.busy).as_secs_f64();
        }
    }
}
