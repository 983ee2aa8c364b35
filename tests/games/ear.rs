//! Finds pitches in what the speaker played.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::ops::Range;
use std::path::Path;

use go_arcade::Player;
use go_arcade_assets::{Kind, Pitch, Sound};
use go_arcade_emulator::{CLOCK_HZ, FRAME_CLOCKS, SAMPLE_HZ};

const SAMPLES_A_FRAME: f64 = (FRAME_CLOCKS * SAMPLE_HZ as u64) as f64 / CLOCK_HZ as f64;
/// A voice at its loudest has a fundamental of about 2,500.
pub const AUDIBLE: f64 = 600.0;

/// Some frames of sound.
pub struct Recording {
    pub samples: Vec<i16>,
    /// For each pitch tried, each frame's correlation with a cosine and a sine of it.
    correlations: HashMap<u64, Vec<(f64, f64)>>,
}

impl Recording {
    pub fn of(player: &mut Player, frames: u64) -> Self {
        Self {
            samples: player.listen(frames),
            correlations: HashMap::new(),
        }
    }

    fn correlation(&mut self, hertz: f64, frames: Range<usize>) -> (f64, f64) {
        let by_frame = self.correlations.entry(hertz.to_bits()).or_insert_with(|| {
            let mut sums =
                vec![(0.0, 0.0); (self.samples.len() as f64 / SAMPLES_A_FRAME) as usize + 1];
            let (step_sin, step_cos) = (TAU * hertz / f64::from(SAMPLE_HZ)).sin_cos();
            let (mut cos, mut sin) = (1.0, 0.0);
            for (at, &sample) in self.samples.iter().enumerate() {
                let sum = &mut sums[(at as f64 / SAMPLES_A_FRAME) as usize];
                *sum = (
                    sum.0 + f64::from(sample) * cos,
                    sum.1 - f64::from(sample) * sin,
                );
                (cos, sin) = (
                    cos * step_cos - sin * step_sin,
                    sin * step_cos + cos * step_sin,
                );
            }
            sums
        });
        let sums = by_frame[frames].iter();
        sums.fold((0.0, 0.0), |all, sum| (all.0 + sum.0, all.1 + sum.1))
    }

    /// The amplitude of a pitch over some frames.
    pub fn loudness(&mut self, hertz: f64, frames: Range<usize>) -> f64 {
        let (real, imaginary) = self.correlation(hertz, frames.clone());
        2.0 * real.hypot(imaginary) / (frames.len() as f64 * SAMPLES_A_FRAME)
    }

    /// How far from `hertz` a lone, steady tone is, by how its phase drifts from frame to frame.
    pub fn cents_from(&mut self, hertz: f64, frames: Range<usize>) -> f64 {
        const WINDOW: usize = 4;
        let phases = Vec::from_iter((frames.start..=frames.end - WINDOW).map(|start| {
            let (real, imaginary) = self.correlation(hertz, start..start + WINDOW);
            imaginary.atan2(real) / TAU
        }));
        let drifts = phases.windows(2).map(|pair| pair[1] - pair[0]);
        let cycles: f64 = drifts.map(|drift| drift - drift.round()).sum();
        let seconds = (phases.len() - 1) as f64 * SAMPLES_A_FRAME / f64::from(SAMPLE_HZ);
        1200.0 * (1.0 + cycles / seconds / hertz).log2()
    }
}

/// Each pitched note of a voice, with its frames, for as long as the tune plays.
fn score(tune: &Sound, voice: usize) -> impl Iterator<Item = (f64, Range<usize>)> {
    let timed = tune.notes(voice).cycle().scan(0, |frame, note| {
        let start = std::mem::replace(frame, *frame + note.steps * tune.step_frames);
        Some((note.pitch.hertz(), start..*frame))
    });
    let end = tune.steps() * tune.step_frames * if tune.kind == Kind::Loop { 64 } else { 1 };
    let played = timed.take_while(move |(_, frames)| frames.end <= end);
    played.filter_map(|(hertz, frames)| Some((hertz?, frames)))
}

/// Runs five seconds, and checks that they hold the melody and the bass of the tune `name` of
/// `assets/FOLDER/sounds.txt`, both at once, and that the tune has drums. The tune must have begun
/// within the last five seconds.
#[track_caller]
pub fn assert_plays_tune(player: &mut Player, folder: &str, name: &str) {
    const FRAMES: usize = 300;
    let sounds = go_arcade_assets::read_sounds(&Path::new("assets").join(folder)).unwrap();
    let tune = sounds
        .iter()
        .find(|sound| sound.name == name)
        .expect("a tune of that name");
    let is_drum = |pitch| matches!(pitch, Pitch::Snare | Pitch::Hat);
    assert!(
        tune.notes(2).any(|note| is_drum(note.pitch)),
        "`{name}` has no drums"
    );

    let mut recording = Recording::of(player, FRAMES as u64);
    // For each voice, the share of its notes that stand out from the semitones on either side.
    let mut heard_if_begun = |ago: usize| {
        [0, 1].map(|voice| {
            let notes = score(tune, voice).skip_while(|(_, frames)| frames.start < ago);
            let notes = notes.take_while(|(_, frames)| frames.end <= ago + FRAMES);
            let heard = Vec::from_iter(notes.map(|(hertz, frames)| {
                let frames = frames.start - ago..(frames.end - ago).min(frames.start - ago + 16);
                let key = (12.0 * (hertz / 440.0).log2()).round() as i32 + 69;
                let [below, at, above] = [key - 1, key, key + 1].map(|key| {
                    recording.loudness(Pitch::Key(key).hertz().unwrap(), frames.clone())
                });
                at > AUDIBLE && at > below.max(above)
            }));
            heard.iter().filter(|&&is_heard| is_heard).count() * 100 / heard.len().max(1)
        })
    };
    let [melody, bass] = (0..FRAMES)
        .map(&mut heard_if_begun)
        .max_by_key(|[a, b]| a + b)
        .unwrap();
    assert!(
        melody >= 90 && bass >= 80,
        "{melody}% of the melody of `{name}` was heard, and {bass}% of its bass"
    );
}
