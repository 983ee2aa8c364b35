//! A desktop window that scales in whole steps, and reports keys in the order they moved.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow};
use embedded_graphics::prelude::Point;
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};

use super::canvas::Canvas;
use super::system;

#[rustfmt::skip]
const DIGITS: [Key; 10] = [
    Key::Key0, Key::Key1, Key::Key2, Key::Key3, Key::Key4,
    Key::Key5, Key::Key6, Key::Key7, Key::Key8, Key::Key9,
];

pub(super) struct Desktop {
    window: Window,
    canvas_size: (usize, usize),
    scaled: Vec<u32>,
    events: Receiver<(Key, bool)>,
    held: Vec<Key>,
    had_focus: bool,
}

/// Polling would miss a key that goes down and up between two frames.
struct Listener {
    events: Sender<(Key, bool)>,
    typed_digits: Vec<(char, usize)>,
    /// The number pad's keys are heard of in any layout, so what they type must not count too.
    is_on_number_pad: bool,
}

impl InputCallback for Listener {
    fn add_char(&mut self, character: u32) {
        let mut digits = self.typed_digits.iter();
        let found = digits
            .find(|(typed, _)| u32::from(*typed) == character)
            .copied();
        if let (false, Some((_, digit))) = (std::mem::take(&mut self.is_on_number_pad), found) {
            self.set_key_state(DIGITS[digit], true);
            self.set_key_state(DIGITS[digit], false);
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        self.is_on_number_pad = is_down && (Key::NumPad0..=Key::NumPadEnter).contains(&key);
        // This fails only while the window is being dropped.
        let _ = self.events.send((key, is_down));
    }
}

impl Desktop {
    pub fn open(title: &str, canvas: &Canvas, scale: usize) -> Result<Self> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::Center,
            ..WindowOptions::default()
        };
        let (width, height) = (canvas.width, canvas.height());
        let mut window = Window::new(title, width * scale, height * scale, options)
            .map_err(|error| anyhow!("cannot open a window ({error:?})"))?;
        window.set_target_fps(0);
        let (sender, events) = channel();
        window.set_input_callback(Box::new(Listener {
            events: sender,
            typed_digits: system::typed_digits(),
            is_on_number_pad: false,
        }));
        Ok(Self {
            window,
            canvas_size: (width, height),
            scaled: Vec::new(),
            events,
            held: Vec::new(),
            had_focus: false,
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    /// Shows the canvas, and returns each key that went down (true) or up, without repeats.
    pub fn show(&mut self, canvas: &Canvas) -> Result<Vec<(Key, bool)>> {
        let (scale, (width, height)) = (self.scale(), self.canvas_size);
        canvas.enlarge(scale, &mut self.scaled);
        (self.window).update_with_buffer(&self.scaled, width * scale, height * scale)?;

        let mut keys = Vec::new();
        for (key, is_down) in self.events.try_iter() {
            if self.held.contains(&key) != is_down {
                self.held.retain(|&held| held != key);
                self.held.extend(is_down.then_some(key));
                keys.push((key, is_down));
            }
        }
        // Keys released in another window are never heard of.
        let has_focus = system::has_focus(&self.window);
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            keys.extend(self.held.drain(..).map(|key| (key, false)));
        }
        Ok(keys)
    }

    /// The place on the canvas where the mouse button is held.
    pub fn click(&self) -> Option<Point> {
        let (x, y) = self.window.get_unscaled_mouse_pos(MouseMode::Discard)?;
        let (window_width, window_height) = self.window.get_size();
        let from_centre = |at: f32, window: usize, canvas: usize| {
            ((at - window as f32 / 2.0) / self.scale() as f32 + canvas as f32 / 2.0) as i32
        };
        let point = Point::new(
            from_centre(x, window_width, self.canvas_size.0),
            from_centre(y, window_height, self.canvas_size.1),
        );
        (self.window.get_mouse_down(MouseButton::Left)).then_some(point)
    }

    fn scale(&self) -> usize {
        let (width, height) = self.window.get_size();
        ((width / self.canvas_size.0).min(height / self.canvas_size.1)).max(1)
    }
}
