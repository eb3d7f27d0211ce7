//! What the fonts could not show as it was written, gathered into one warning.

use std::collections::{BTreeMap, BTreeSet};

use crate::art::Spelling;
use crate::names::abridged;

const MOST_LISTED: usize = 20;

#[derive(Default)]
pub struct LostLetters {
    missing: BTreeSet<char>,
    /// Each word, and what it became in the first font that lacked its letters.
    respelled: BTreeMap<String, String>,
    /// What a user's font lacks, and the built-in letters have.
    pub borrowed: BTreeSet<char>,
}

impl LostLetters {
    /// In a logo, where a name stands in large letters, every change counts.
    pub fn note_all(&mut self, spelling: Spelling) {
        self.missing.extend(spelling.missing);
        for (word, spelled) in spelling.respelled {
            self.respelled.entry(word).or_insert(spelled);
        }
    }

    /// In small or passing text, a Latin word that only loses its accents is not worth a warning.
    pub fn note(&mut self, mut spelling: Spelling) {
        let is_latin = |letter: char| matches!(letter, '\0'..='\u{36f}' | '\u{1e00}'..='\u{1eff}');
        spelling.respelled.retain(|(word, _)| !word.chars().all(is_latin));
        self.note_all(spelling);
    }

    pub fn warning(&self) -> Option<String> {
        let borrowed = self.borrowed.iter().map(char::to_string);
        let respelled =
            self.respelled.iter().map(|(word, spelled)| format!("{} as {}", abridged(word), abridged(spelled)));
        let missing = self.missing.iter().map(|&it| format!("{} (U+{:04X})", it.escape_debug(), u32::from(it)));
        let losses =
            [listed("writes", respelled), listed("leaves out", missing), listed("uses built-in letters for", borrowed)];
        let losses: Vec<_> = losses.into_iter().flatten().collect();
        (!losses.is_empty()).then(|| format!("a font lacks some characters, so it {}", losses.join(", and ")))
    }
}

fn listed(verb: &str, items: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let more = if items.len() > MOST_LISTED { " and more" } else { "" };
    (items.len() > 0).then(|| format!("{verb} {}{more}", Vec::from_iter(items.take(MOST_LISTED)).join(", ")))
}
