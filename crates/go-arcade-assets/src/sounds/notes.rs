//! Reads a line's notes, and spells out the patterns among them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::Result;

use crate::source::Line;

/// MIDI numbers: C2 to C7.
const KEYS: RangeInclusive<i32> = 36..=96;
const MOST_REPEATS: usize = 64;
/// Patterns within patterns multiply.
const MOST_NOTES: usize = 4096;

/// What a note sounds like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pitch {
    Rest,
    /// A MIDI number: 69 is the A at 440 Hz.
    Key(i32),
    Kick,
    Snare,
    Hat,
}

impl Pitch {
    /// The frequency of a key.
    pub fn hertz(self) -> Option<f64> {
        let Self::Key(key) = self else { return None };
        Some(440.0 * (f64::from(key - 69) / 12.0).exp2())
    }

    fn named(word: &str) -> Option<Self> {
        Some(match word.as_bytes() {
            b"-" => Self::Rest,
            b"kick" => Self::Kick,
            b"snare" => Self::Snare,
            b"hat" => Self::Hat,
            [letter @ b'a'..=b'g', accidental @ .., octave @ b'0'..=b'9'] => {
                let natural = [9, 11, 0, 2, 4, 5, 7][usize::from(letter - b'a')];
                let shift = match accidental {
                    [] => 0,
                    b"#" => 1,
                    b"b" => -1,
                    _ => return None,
                };
                Self::Key(12 * i32::from(octave - b'0' + 1) + natural + shift)
            }
            _ => return None,
        })
    }
}

/// The shape of a tone's wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timbre {
    Square,
    /// High for a quarter of each cycle.
    Pulse,
}

/// How a note dies away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decay {
    Hold,
    Fade,
    Pluck,
}

/// A note or a rest. Within a pattern, what is `None` comes from where the pattern is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub pitch: Pitch,
    pub steps: usize,
    pub timbre: Option<Timbre>,
    pub decay: Option<Decay>,
}

/// Notes that were written together in one style, and so may well come again.
pub(super) type Phrase = Vec<Note>;

/// What the words so far have chosen.
#[derive(Clone, Copy, Default)]
pub(super) struct Style(Option<Timbre>, Option<Decay>);

impl Style {
    pub fn with(decay: Decay) -> Self {
        Self(Some(Timbre::Square), Some(decay))
    }

    fn changed_by(self, word: &str) -> Option<Self> {
        Some(match word {
            "square" => Self(Some(Timbre::Square), self.1),
            "pulse" => Self(Some(Timbre::Pulse), self.1),
            "hold" => Self(self.0, Some(Decay::Hold)),
            "fade" => Self(self.0, Some(Decay::Fade)),
            "pluck" => Self(self.0, Some(Decay::Pluck)),
            _ => return None,
        })
    }
}

/// How much of a word's start is a sharp note, whose `#` starts no comment.
pub(super) fn sharp_length(word: &str) -> usize {
    match word.as_bytes() {
        [_, b'#', b'0'..=b'9', ..] => 3,
        _ => 0,
    }
}

/// The patterns defined so far.
#[derive(Default)]
pub(super) struct Patterns(BTreeMap<String, Vec<Phrase>>);

impl Patterns {
    pub fn define(&mut self, line: &Line, name: &str, words: &[&str]) -> Result<()> {
        let name = line.new_name(name, self.0.keys())?;
        if Pitch::named(&name).is_some() || Style::default().changed_by(&name).is_some() {
            let remedy = "give the pattern another name";
            return Err(line.error(format!("`{name}` is a note or a style; {remedy}")));
        }
        let mut phrases = Vec::new();
        let outcome = self.read(line, words, &mut Style::default(), &mut phrases);
        // Even a faulty pattern is defined, or each use of it would be a mistake too.
        self.0.insert(name, phrases);
        outcome
    }

    /// Adds the notes that `words` stand for to `phrases`.
    pub fn read(
        &self,
        line: &Line,
        words: &[&str],
        style: &mut Style,
        phrases: &mut Vec<Phrase>,
    ) -> Result<()> {
        let mut continues = false;
        for written in words {
            let word = written.to_ascii_lowercase();
            let (name, count) = word.split_once('*').unwrap_or((&word, "1"));
            let count = line.integer(count, "the number after `*`", 1..=MOST_REPEATS)?;
            let note = |note: Note, semitones: i32| {
                let pitch = match note.pitch {
                    Pitch::Key(key) if !KEYS.contains(&(key + semitones)) => {
                        return Err(line.error(format!("`{written}` goes outside C2 to C7")));
                    }
                    Pitch::Key(key) => Pitch::Key(key + semitones),
                    other => other,
                };
                Ok(Note {
                    pitch,
                    timbre: note.timbre.or(style.0),
                    decay: note.decay.or(style.1),
                    ..note
                })
            };
            if let Some(pitch) = Pitch::named(name) {
                let plain = Note {
                    pitch,
                    steps: count,
                    timbre: None,
                    decay: None,
                };
                match phrases.last_mut().filter(|_| continues) {
                    Some(phrase) => phrase.push(note(plain, 0)?),
                    None => phrases.push(vec![note(plain, 0)?]),
                }
                continues = true;
            } else if let Some((pattern, semitones)) = self.find(name) {
                for phrase in std::iter::repeat_n(pattern, count).flatten() {
                    let notes = phrase.iter().map(|&plain| note(plain, semitones.into()));
                    phrases.push(notes.collect::<Result<_>>()?);
                }
                continues = false;
            } else if let Some(changed) = style.changed_by(&word) {
                (*style, continues) = (changed, false);
            } else if word != "|" {
                return Err(line.error(format!(
                    "`{written}` is not a note; write C2 to C7, `-` for a rest, kick, snare, hat, \
                     a style (square, pulse, hold, fade, pluck) or a pattern that is defined above"
                )));
            }
            if phrases.iter().map(Vec::len).sum::<usize>() > MOST_NOTES {
                phrases.clear();
                return Err(line.error(format!(
                    "this makes over {MOST_NOTES} notes; a voice repeats by itself, so write less"
                )));
            }
        }
        Ok(())
    }

    /// Reads `NAME`, `NAME+SEMITONES` or `NAME-SEMITONES`.
    fn find(&self, word: &str) -> Option<(&Vec<Phrase>, i8)> {
        let (name, semitones) = match word.find(['+', '-']) {
            Some(sign) => (&word[..sign], word[sign..].parse().ok()?),
            None => (word, 0),
        };
        Some((self.0.get(name)?, semitones))
    }
}
