//! Lays sounds out in the sound unit's RAM. `src/console/sound/word.rs` describes its words.

use anyhow::{Result, anyhow, ensure};

use super::phrases::{Book, Use};
use super::{Decay, Kind, Note, Pitch, Sound, TUNE_TICK_FRAMES, Timbre};

const WORDS_A_BLOCK_RAM: usize = 256;
const MOST_SOUNDS: usize = 31;
const MOST_TUNES: usize = 15;

/// A voice adds its pitch to a 15-bit phase once in 768 clocks.
const HZ_PER_PITCH_UNIT: f64 = 25e6 / 768.0 / 32768.0;
const MOST_TICKS: usize = 16;
const KICK: u16 = 58;
const HAT: u16 = 0xa6b;
const SNARE: u16 = 0xb6b;
const REST: u16 = 0xc00;
const NEXT_PHRASE: u16 = 0xe01;
const GO_TO_LIST: u16 = 0x1e00;
const FINISHED: u16 = 0x600;

/// The RAM is rows of four words, one for each channel.
const CHANNELS: usize = 4;
/// Their places, phases and lists, then what a tick adds to a place, and what a note's end does.
const FIRST_ROWS: [u16; 5] = [IDLE, 0, 0, 0x1000, 1];
/// A list of one phrase, which is one rest.
const IDLE_LIST: usize = CHANNELS * 5;
const IDLE: u16 = FINISHED | (IDLE_LIST as u16 + 1);
/// Effect N, and tune N's voices, start from row N after this.
const ENTRIES: usize = 128;

/// The sound unit's RAM at power-on.
#[derive(Debug, Default, PartialEq)]
pub struct SoundRam {
    pub words: Vec<u16>,
    /// How many of them hold something.
    pub used: usize,
    /// The number of each sound that is a tune, with its number among the tunes. Silence is 0.
    pub tunes: Vec<(u8, u8)>,
}

/// Sound N is `sounds[N - 1]`. With none the RAM is empty, and the console has no sound unit.
pub fn lay_out(sounds: &[&Sound]) -> Result<SoundRam> {
    if sounds.is_empty() {
        return Ok(SoundRam::default());
    }
    let mut book = Book::default();
    // For each of the book's lists, its entry's address and whether it repeats.
    let mut entries: Vec<(usize, bool)> = Vec::new();
    let mut tunes = Vec::new();
    let mut tune_count = 0;
    for (sound, number) in sounds.iter().zip(1..) {
        let mut first_entry = vec![ENTRIES + CHANNELS * number];
        if sound.is_tune() {
            let is_silence = sound.steps() == 0;
            tune_count += usize::from(!is_silence);
            let tune = if is_silence { 0 } else { tune_count };
            tunes.push((number as u8, tune as u8));
            first_entry = [3, 2, 1].map(|n| ENTRIES + CHANNELS * tune + n).into();
        }
        ensure!(
            number <= MOST_SOUNDS && tune_count <= MOST_TUNES,
            "{}: there is room for {MOST_SOUNDS} sounds, of which {MOST_TUNES} may be tunes",
            sound.place
        );
        for (voice, entry) in first_entry.into_iter().enumerate() {
            let list = list_of(sound, voice, &mut book);
            entries.push((entry, sound.kind == Kind::Loop));
            book.lists.push(list);
        }
    }
    let full = |words: String| {
        let file = sounds[0].place.rsplit_once(':').unwrap_or_default().0;
        anyhow!(
            "{file}: the sounds need {words} words, and there is room for {}; \
             use fewer notes, or make patterns of what repeats",
            2 * WORDS_A_BLOCK_RAM
        )
    };
    if book.phrases.len() > 2 * WORDS_A_BLOCK_RAM {
        return Err(full(format!("over {}", book.phrases.len())));
    }
    book.join_neighbours();
    let places = place(&book, &entries);
    if places.len() > 2 * WORDS_A_BLOCK_RAM {
        return Err(full(places.len().to_string()));
    }
    Ok(SoundRam {
        used: places.iter().flatten().count(),
        words: places.into_iter().map(Option::unwrap_or_default).collect(),
        tunes,
    })
}

/// What a voice plays: all of it if the sound ends, and else the least that can be repeated.
fn list_of(sound: &Sound, voice: usize, book: &mut Book) -> Vec<Use> {
    let tick_frames = if sound.is_tune() { TUNE_TICK_FRAMES } else { 1 };
    let ticks_a_step = sound.step_frames / tick_frames;
    let rest = Note {
        pitch: Pitch::Rest,
        steps: sound.steps(),
        timbre: None,
        decay: None,
    };
    // The melody tells the game when a tune has ended, so it runs even with nothing to play.
    let only_rest = [vec![rest]];
    let phrases = match &sound.voices[voice][..] {
        [] if voice == 0 && rest.steps > 0 => &only_rest,
        phrases => phrases,
    };
    let stored = phrases.iter().map(|phrase| {
        let timbre = u16::from(phrase[0].timbre == Some(Timbre::Pulse));
        let decay = phrase[0].decay.unwrap_or(Decay::Hold) as u16;
        book.store(timbre << 11 | decay << 9, encode(phrase, ticks_a_step))
    });
    let mut list: Vec<Use> = stored.collect();
    if sound.kind == Kind::Loop {
        let is_period = |&n: &usize| list.chunks(n).all(|part| part == &list[..n]);
        list.truncate((1..list.len()).find(is_period).unwrap_or(list.len()));
        return list;
    }
    let repeats = sound.steps().checked_div(sound.steps_of(voice));
    list.repeat(repeats.unwrap_or(1))
}

fn encode(phrase: &[Note], ticks_a_step: usize) -> Vec<u16> {
    let mut notes: Vec<(Note, usize)> = Vec::new();
    for mut note in phrase.iter().copied() {
        let mut ticks = note.steps * ticks_a_step;
        // A hat has only the first tick of a pluck.
        if note.pitch == Pitch::Hat && note.decay == Some(Decay::Pluck) && ticks > 1 {
            notes.push((note, 1));
            (note.pitch, ticks) = (Pitch::Rest, ticks - 1);
        }
        match notes.last_mut() {
            // A rest needs no word after a rest, or after a plucked note that has died away.
            Some((last, so_far))
                if note.pitch == Pitch::Rest
                    && (last.pitch == Pitch::Rest
                        || last.decay == Some(Decay::Pluck) && *so_far >= 2) =>
            {
                *so_far += ticks;
            }
            _ => notes.push((note, ticks)),
        }
    }
    let mut words = Vec::new();
    for (note, ticks) in notes {
        let pitch = match (note.pitch.hertz(), note.pitch) {
            (Some(hertz), _) => (hertz / HZ_PER_PITCH_UNIT).round() as u16,
            (_, Pitch::Kick) => KICK,
            (_, Pitch::Snare) => SNARE,
            (_, Pitch::Hat) => HAT,
            _ => REST,
        };
        for start in (0..ticks).step_by(MOST_TICKS) {
            let is_heard = start == 0 || note.decay == Some(Decay::Hold);
            let last_tick = (ticks - start).min(MOST_TICKS) as u16 - 1;
            words.push(last_tick << 12 | if is_heard { pitch } else { REST });
        }
    }
    words
}

/// The RAM's words, with `None` in the gaps.
fn place(book: &Book, entries: &[(usize, bool)]) -> Vec<Option<u16>> {
    let go_to = |list: usize| GO_TO_LIST | list as u16;
    let first_rows = FIRST_ROWS
        .into_iter()
        .flat_map(|word| [Some(word); CHANNELS]);
    let mut ram = Ram(first_rows.collect());
    ram.put(IDLE_LIST, &[IDLE, REST, go_to(IDLE_LIST)]);
    for &(entry, _) in entries {
        ram.put(entry, &[go_to(IDLE_LIST)]);
    }

    // A last phrase that nothing else plays can itself say what follows, which saves a word.
    let counts = book.counts();
    let ends_itself = |list: &[Use]| list.last().is_none_or(|last| counts[last.phrase] == 1);
    let phrase_sizes = book.phrases.iter().zip(&counts);
    let phrase_sizes = phrase_sizes.map(|(words, &count)| (words.len() + 1) * count.min(1));
    let list_sizes = (book.lists.iter()).map(|list| list.len() + usize::from(!ends_itself(list)));
    let addresses = ram.reserve(&Vec::from_iter(phrase_sizes.chain(list_sizes)));
    let (phrases, lists) = addresses.split_at(book.phrases.len());

    for played in book.lists.iter().flatten() {
        let words = [&book.phrases[played.phrase][..], &[NEXT_PHRASE]].concat();
        ram.put(phrases[played.phrase], &words);
    }
    for ((list, &address), &(entry, repeats)) in book.lists.iter().zip(lists).zip(entries) {
        let Some(last) = list.last() else { continue };
        let start = |played: &Use| played.style | phrases[played.phrase] as u16;
        ram.put(entry, &[go_to(address)]);
        ram.put(address, &Vec::from_iter(list.iter().map(start)));
        if ends_itself(list) {
            let end = phrases[last.phrase] + book.phrases[last.phrase].len();
            ram.put(end, &[go_to(if repeats { address } else { IDLE_LIST })]);
        } else {
            let then = if repeats { entry as u16 } else { IDLE };
            ram.put(address + list.len(), &[then]);
        }
    }
    ram.0
}

struct Ram(Vec<Option<u16>>);

impl Ram {
    fn put(&mut self, address: usize, words: &[u16]) {
        let end = address + words.len();
        self.0.resize(self.0.len().max(end), None);
        self.0.splice(address..end, words.iter().copied().map(Some));
    }

    /// An address for each size. The largest go first, so that small ones fill the gaps.
    fn reserve(&mut self, sizes: &[usize]) -> Vec<usize> {
        let mut order = Vec::from_iter((0..sizes.len()).filter(|&index| sizes[index] > 0));
        order.sort_by_key(|&index| std::cmp::Reverse(sizes[index]));
        let mut addresses = vec![0; sizes.len()];
        for index in order {
            let is_free = |&at: &usize| self.0[at..].iter().take(sizes[index]).all(Option::is_none);
            addresses[index] = (0..self.0.len()).find(is_free).unwrap_or(self.0.len());
            self.put(addresses[index], &vec![0; sizes[index]]);
        }
        addresses
    }
}
