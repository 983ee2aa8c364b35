//! Draws the picture, and beside it the board's digits, LEDs and switches.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::{FONT_7X13, FONT_9X18_BOLD};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle, RoundedRectangle};
use embedded_graphics::text::{Alignment, Text};

use super::canvas::Canvas;
use crate::{CLOCK_HZ, Control, GoBoard, HEIGHT, Picture, WIDTH};

const PANEL_WIDTH: u32 = 200;
const VALUES_WIDTH: u32 = 260;
pub(super) const NOTICE_SIZE: Size = Size::new(480, 130);

const BOARD: Rgb888 = Rgb888::new(18, 40, 34);
const PLASTIC: Rgb888 = Rgb888::new(14, 14, 16);
const METAL: Rgb888 = Rgb888::new(150, 156, 160);
const SILKSCREEN: Rgb888 = Rgb888::new(226, 234, 228);
const FADED: Rgb888 = Rgb888::new(146, 176, 162);
const AMBER: Rgb888 = Rgb888::new(255, 196, 64);
/// Dark, and fully lit.
const SEGMENT: [Rgb888; 2] = [Rgb888::new(42, 24, 24), Rgb888::new(255, 64, 40)];
const LED: [Rgb888; 2] = [Rgb888::new(36, 66, 44), Rgb888::new(110, 255, 110)];

/// Segments A to G as x, y, width and height.
pub const SEGMENTS: [(i32, i32, u32, u32); 7] = [
    (7, 0, 30, 7),
    (37, 6, 7, 29),
    (37, 40, 7, 29),
    (7, 68, 30, 7),
    (0, 40, 7, 29),
    (0, 6, 7, 29),
    (7, 34, 30, 7),
];

const KEYS: &str = "F1-F4  switches (or click)
F5     pause
F6     step a frame
F7     screenshot
F8     rewind (hold)
F12    quit
Other keys go to the board";

/// What the panel says about the emulator itself.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Whether the board is stopped.
    pub is_paused: bool,
    /// Clocks run in a second of real time, in millions.
    pub mhz: f64,
    /// What `mhz` would be without pacing.
    pub top_mhz: f64,
    /// The latest news, such as a screenshot's name.
    pub note: String,
    /// A mistake in the design, shown over the picture.
    pub mistake: String,
    /// Signals' names and values.
    pub values: Vec<(String, String)>,
}

pub(super) fn canvas_size(status: &Status) -> Size {
    let values = if status.values.is_empty() {
        0
    } else {
        VALUES_WIDTH
    };
    Size::new(WIDTH as u32 + PANEL_WIDTH + values, HEIGHT as u32)
}

pub(super) fn draw(canvas: &mut Canvas, board: &GoBoard, status: &Status) {
    draw_screen(canvas, board);
    fill(canvas, area(0, 0, PANEL_WIDTH, HEIGHT as u32), 0, BOARD);
    draw_lamps(canvas, board);
    draw_switches(canvas, board);
    draw_status(canvas, board, status);
    draw_values(canvas, &status.values);
    draw_mistake(canvas, &status.mistake);
}

fn draw_values(canvas: &mut Canvas, values: &[(String, String)]) {
    let left = PANEL_WIDTH as i32;
    fill(
        canvas,
        area(left, 0, VALUES_WIDTH, HEIGHT as u32),
        0,
        PLASTIC,
    );
    let mut y = 20;
    for (name, value) in values {
        for (text, indent, colour) in [(name, 10, FADED), (value, 17, SILKSCREEN)] {
            for line in wrap(text, VALUES_WIDTH - 24) {
                write(canvas, at(left + indent, y), &line, colour);
                y += 13;
            }
        }
        y += 7;
    }
}

fn draw_mistake(canvas: &mut Canvas, mistake: &str) {
    let mut lines = wrap(mistake, WIDTH as u32 - 20);
    lines.truncate(12);
    if !lines.is_empty() {
        let height = 13 * lines.len() as u32 + 14;
        let top = (HEIGHT as u32 - height) as i32;
        fill(
            canvas,
            Rectangle::new(Point::new(0, top), Size::new(WIDTH as u32, height)),
            0,
            SEGMENT[0],
        );
        write(canvas, Point::new(10, top + 17), &lines.join("\n"), AMBER);
    }
}

/// Lines that fit in `width` pixels, broken after a space where there is one.
fn wrap(text: &str, width: u32) -> Vec<String> {
    let columns = (width / FONT_7X13.character_size.width) as usize;
    let mut lines = Vec::new();
    for line in text.lines() {
        let mut rest = Vec::from_iter(line.chars());
        while rest.len() > columns {
            let space = rest[..=columns].iter().rposition(|&letter| letter == ' ');
            lines.push(
                rest.drain(..space.map_or(columns, |space| space + 1))
                    .collect(),
            );
        }
        lines.push(rest.into_iter().collect());
    }
    lines
}

pub(super) fn draw_notice(canvas: &mut Canvas, text: &str) {
    fill(canvas, canvas.bounding_box(), 0, BOARD);
    write(canvas, Point::new(16, 26), text, SILKSCREEN);
}

/// The switch under a point of the canvas.
pub(super) fn switch_at(point: Point) -> Option<usize> {
    (0..4).find(|&number| switch_area(number).contains(point))
}

/// The switches form a square, numbered by column, as on the board.
fn switch_area(number: usize) -> Rectangle {
    let (column, row) = (number as i32 / 2, number as i32 % 2);
    area(52 + 52 * column, 170 + 52 * row, 44, 44)
}

fn draw_screen(canvas: &mut Canvas, board: &GoBoard) {
    let monitor = board.monitor();
    if let Some(picture) = monitor.picture().filter(|_| monitor.has_signal()) {
        return canvas.put_picture(&picture);
    }
    canvas.put_picture(&Picture::black());
    if !board.is_loading() && board.frame() > 1 {
        let style = MonoTextStyle::new(&FONT_9X18_BOLD, METAL);
        let middle = Point::new(WIDTH as i32 / 2, HEIGHT as i32 / 2);
        let text = Text::with_alignment("NO VGA SIGNAL", middle, style, Alignment::Center);
        canvas.put(text);
    }
}

fn draw_lamps(canvas: &mut Canvas, board: &GoBoard) {
    fill(canvas, area(34, 14, 132, 97), 4, PLASTIC);
    for (left, digit) in [48, 108]
        .into_iter()
        .zip(board.lamps().segment_brightness())
    {
        for ((x, y, width, height), brightness) in SEGMENTS.into_iter().zip(digit) {
            let segment = area(left + x, 25 + y, width, height);
            fill(canvas, segment, 3, glow(SEGMENT, brightness));
        }
    }
    for (number, brightness) in (0..).zip(board.lamps().led_brightness()) {
        let x = 40 + 34 * number;
        fill(canvas, area(x, 124, 18, 12), 3, glow(LED, brightness));
        write(canvas, at(x + 2, 151), &format!("D{}", number + 1), FADED);
    }
}

fn draw_switches(canvas: &mut Canvas, board: &GoBoard) {
    for number in 0..4 {
        let body = switch_area(number);
        let is_down = board.held().contains(&Control::Switch(number));
        fill(canvas, body, 4, METAL);
        let cap = PrimitiveStyle::with_fill(if is_down { AMBER } else { PLASTIC });
        canvas.put(Circle::with_center(body.center(), 30).into_styled(cap));
        let label = body.center() + Point::new(if number < 2 { -49 } else { 31 }, -2);
        let text = format!("SW{0}\nF{0}", number + 1);
        write(canvas, label, &text, FADED);
    }
}

fn draw_status(canvas: &mut Canvas, board: &GoBoard, status: &Status) {
    let percent = status.mhz * 1e8 / CLOCK_HZ as f64;
    let (speed, colour) = if status.is_paused {
        ("Paused".to_owned(), AMBER)
    } else {
        (format!("Speed {percent:.0}%"), SILKSCREEN)
    };
    write(canvas, at(9, 294), &speed, colour);
    let figures = format!("Frame {}\nUp to {:.0} MHz", board.frame(), status.top_mhz);
    write(canvas, at(9, 307), &figures, SILKSCREEN);

    if !board.monitor().faults().is_empty() {
        write(canvas, at(9, 340), "VGA fault: see terminal", AMBER);
    }
    let received = board.uart_output();
    if !received.is_empty() {
        let last = &received[received.len().saturating_sub(21)..];
        let shown = |&byte: &u8| {
            if byte.is_ascii_graphic() {
                byte as char
            } else {
                ' '
            }
        };
        let text: String = last.iter().map(shown).collect();
        write(canvas, at(9, 353), &format!("UART {text}"), SILKSCREEN);
    }
    write(canvas, at(9, 366), &status.note, AMBER);
    write(canvas, at(9, 392), KEYS, FADED);
}

/// A place on the panel.
fn at(x: i32, y: i32) -> Point {
    Point::new(WIDTH as i32 + x, y)
}

fn area(x: i32, y: i32, width: u32, height: u32) -> Rectangle {
    Rectangle::new(at(x, y), Size::new(width, height))
}

fn fill(canvas: &mut Canvas, area: Rectangle, radius: u32, colour: Rgb888) {
    let shape = RoundedRectangle::with_equal_corners(area, Size::new_equal(radius));
    canvas.put(shape.into_styled(PrimitiveStyle::with_fill(colour)));
}

fn write(canvas: &mut Canvas, baseline: Point, text: &str, colour: Rgb888) {
    let style = MonoTextStyle::new(&FONT_7X13, colour);
    canvas.put(Text::new(text, baseline, style));
}

/// The eye sees about the square root of the time for which a lamp is on.
fn glow([dark, lit]: [Rgb888; 2], brightness: f32) -> Rgb888 {
    let mix = |channel: fn(&Rgb888) -> u8| {
        let (dark, lit) = (f32::from(channel(&dark)), f32::from(channel(&lit)));
        (dark + (lit - dark) * brightness.sqrt()) as u8
    };
    Rgb888::new(mix(Rgb888::r), mix(Rgb888::g), mix(Rgb888::b))
}
