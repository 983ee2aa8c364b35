//! Stores each phrase once, and joins neighbours where that takes less room.
//!
//! A stored phrase takes a word for each note and one to end it, and each use takes a word.

use std::collections::BTreeMap;

use crate::cells::index_or_push;

/// One playing of a stored phrase.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub style: u16,
    pub phrase: usize,
}

/// Phrases as words, and for each voice the list of those that it plays.
#[derive(Default)]
pub struct Book {
    pub phrases: Vec<Vec<u16>>,
    pub lists: Vec<Vec<Use>>,
}

impl Book {
    pub fn store(&mut self, style: u16, words: Vec<u16>) -> Use {
        let phrase = index_or_push(&mut self.phrases, words);
        Use { style, phrase }
    }

    /// How often each phrase is played.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.phrases.len()];
        for played in self.lists.iter().flatten() {
            counts[played.phrase] += 1;
        }
        counts
    }

    pub fn join_neighbours(&mut self) {
        while let Some([first, second]) = self.best_pair() {
            let words = [first, second].map(|part| self.phrases[part.phrase].clone());
            let joined = self.store(first.style, words.concat());
            for list in &mut self.lists {
                for played in std::mem::take(list) {
                    match list.last_mut() {
                        Some(last) if [*last, played] == [first, second] => *last = joined,
                        _ => list.push(played),
                    }
                }
            }
        }
    }

    fn best_pair(&self) -> Option<[Use; 2]> {
        let mut pairs: BTreeMap<[Use; 2], usize> = BTreeMap::new();
        for &[first, second] in self.lists.iter().flat_map(|list| list.array_windows()) {
            if first.style == second.style && first != second {
                *pairs.entry([first, second]).or_default() += 1;
            }
        }
        let counts = self.counts();
        let saving = |(pair, times): ([Use; 2], usize)| {
            let size = |part: &Use| self.phrases[part.phrase].len() + 1;
            let freed = pair.iter().filter(|part| counts[part.phrase] == times);
            let joined = pair.iter().map(size).sum::<usize>() - 1;
            let saved = (times + freed.map(size).sum::<usize>()).checked_sub(joined)?;
            Some((saved, pair))
        };
        Some(pairs.into_iter().filter_map(saving).max()?.1)
    }
}
