//! Reads `sounds.txt`: effects, patterns and tunes.

mod notes;
mod phrases;
pub mod ram;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

pub use self::notes::{Decay, Note, Pitch, Timbre};
use self::notes::{Patterns, Phrase};
use crate::mistakes::Mistakes;
use crate::source::{Line, Source, locate};

const VOICES: [&str; 3] = ["melody", "bass", "drums"];
const EFFECT_STEP_FRAMES: usize = 2;
/// The console moves a tune on once in this many frames.
const TUNE_TICK_FRAMES: usize = 4;
const HEADING: &str = "[NAME] step=FRAMES [once]";

/// A sound effect or a tune.
pub struct Sound {
    pub name: String,
    /// The file and line that name it.
    pub place: String,
    pub kind: Kind,
    /// Frames in a step.
    pub step_frames: usize,
    /// One for an effect. A tune has its melody, bass and drums, of which any may be empty.
    voices: Vec<Vec<Phrase>>,
}

/// How a sound is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Effect,
    /// A tune that repeats until another replaces it.
    Loop,
    /// A tune that ends.
    Once,
}

impl Sound {
    /// The notes of an effect, or of a tune's melody (0), bass (1) or drums (2), as written.
    pub fn notes(&self, voice: usize) -> impl Iterator<Item = &Note> + Clone {
        self.voices[voice].iter().flatten()
    }

    /// Its length in steps, which is that of its longest voice.
    pub fn steps(&self) -> usize {
        let lengths = (0..self.voices.len()).map(|voice| self.steps_of(voice));
        lengths.max().unwrap_or(0)
    }

    fn steps_of(&self, voice: usize) -> usize {
        self.notes(voice).map(|note| note.steps).sum()
    }

    fn is_tune(&self) -> bool {
        self.kind != Kind::Effect
    }

    fn tune(name: String, place: String) -> Self {
        Self {
            name,
            place,
            kind: Kind::Loop,
            step_frames: TUNE_TICK_FRAMES,
            voices: vec![Vec::new(); VOICES.len()],
        }
    }

    /// A miscounted voice would drift away from the others.
    fn check_lengths(&self) -> Result<()> {
        let (Self { name, place, .. }, longest) = (self, self.steps());
        ensure!(
            longest > 0,
            "{place}: `{name}` has no notes; add a line such as `melody: C5 E5*2`"
        );
        let lengths = [0, 1, 2].map(|voice| self.steps_of(voice));
        let [melody, bass, drums] = lengths;
        ensure!(
            lengths.iter().all(|&n| n == 0 || longest.is_multiple_of(n)),
            "{place}: in `{name}` the melody lasts {melody} steps, the bass {bass} and the drums \
             {drums}; a shorter voice repeats, so make it go into {longest} evenly"
        );
        Ok(())
    }
}

/// The sounds of a game's folder, in the order of their numbers; none if it has no `sounds.txt`.
pub fn read(folder: &Path, mistakes: &mut Mistakes) -> Vec<Sound> {
    let path = locate(folder, "sounds.txt");
    let source = path.exists().then(|| mistakes.note(Source::read(&path)));
    let mut reader = Reader::default();
    let mut is_whole = true;
    for line in source.iter().flatten().flat_map(Source::lines) {
        is_whole &= mistakes.note(reader.add(&line)).is_some();
    }
    let mut sounds = reader.sounds;
    // A line that was dropped would make its tune's lengths wrong as well.
    for tune in sounds.iter().filter(|sound| sound.is_tune() && is_whole) {
        mistakes.note(tune.check_lengths());
    }
    if let Some(tune) = sounds.iter().find(|sound| sound.is_tune()) {
        if let Some(Sound { place, .. }) = sounds.iter().find(|sound| sound.name == "silence") {
            mistakes.add(anyhow!(
                "{place}: `silence` is the sound that stops a tune; rename yours"
            ));
        }
        sounds.push(Sound::tune("silence".to_owned(), tune.place.clone()));
    }
    sounds
}

#[derive(Default)]
struct Reader {
    sounds: Vec<Sound>,
    patterns: Patterns,
    /// The last tune, and the timbre and decay that each of its voices has reached.
    tune: Option<(usize, [notes::Style; 3])>,
}

impl Reader {
    fn add(&mut self, line: &Line) -> Result<()> {
        let words = line.words_keeping(|_, word| notes::sharp_length(word))?;
        match words[..] {
            [] => Ok(()),
            [name, "=", ref notes @ ..] => self.patterns.define(line, name, notes),
            [heading, ref options @ ..] if heading.starts_with('[') => {
                self.start_tune(line, heading, options)
            }
            [voice, ref notes @ ..] if voice.ends_with(':') => self.extend(line, voice, notes),
            [name, ref notes @ ..] => self.add_effect(line, name, notes),
        }
    }

    fn add_effect(&mut self, line: &Line, name: &str, words: &[&str]) -> Result<()> {
        if name.contains([':', '=']) {
            return Err(line.error("put spaces round a pattern's `=`, and after a voice's `:`"));
        }
        let name = line.new_name(name, self.sounds.iter().map(|sound| &sound.name))?;
        let mut phrases = Vec::new();
        let mut style = notes::Style::with(Decay::Hold);
        self.patterns.read(line, words, &mut style, &mut phrases)?;
        if phrases.is_empty() {
            let remedy = "write some, such as C5 E5*2";
            return Err(line.error(format!("`{name}` has no notes; {remedy}")));
        }
        self.sounds.push(Sound {
            name,
            place: line.place(),
            kind: Kind::Effect,
            step_frames: EFFECT_STEP_FRAMES,
            voices: vec![phrases],
        });
        Ok(())
    }

    fn start_tune(&mut self, line: &Line, heading: &str, options: &[&str]) -> Result<()> {
        let styles = [Decay::Fade, Decay::Fade, Decay::Pluck].map(notes::Style::with);
        self.tune = Some((self.sounds.len(), styles));
        self.sounds.push(Sound::tune(String::new(), line.place()));
        let (tune, earlier) = self.sounds.split_last_mut().expect("it was just added");

        let misspelt = || line.error(format!("write a tune's heading as `{HEADING}`"));
        let name = heading[1..].strip_suffix(']').ok_or_else(misspelt)?;
        tune.name = line.new_name(name, earlier.iter().map(|sound| &sound.name))?;
        let mut step = None;
        for option in options.iter().map(|option| option.to_ascii_lowercase()) {
            match option.strip_prefix("step=") {
                Some(frames) => step = Some(line.integer(frames, "step=", 1..=64)?),
                None if option == "once" => tune.kind = Kind::Once,
                None => return Err(misspelt()),
            }
        }
        tune.step_frames = step.ok_or_else(misspelt)?;
        if !tune.step_frames.is_multiple_of(TUNE_TICK_FRAMES) {
            return Err(line.error("make step= a multiple of 4 frames, such as 8, 12 or 16"));
        }
        Ok(())
    }

    fn extend(&mut self, line: &Line, label: &str, words: &[&str]) -> Result<()> {
        let is_named = |name: &&str| label[..label.len() - 1].eq_ignore_ascii_case(name);
        let voice = VOICES.iter().position(is_named).ok_or_else(|| {
            line.error(format!("`{label}` is not one of: {}:", VOICES.join(": ")))
        })?;
        let Some((tune, styles)) = &mut self.tune else {
            return Err(line.error(format!("put a heading, `{HEADING}`, above this line")));
        };
        let phrases = &mut self.sounds[*tune].voices[voice];
        self.patterns.read(line, words, &mut styles[voice], phrases)
    }
}
