//! Makes a GIF frame compress better by bending it toward what LZW has already seen.
//!
//! LZW keeps a dictionary of phrases, which are sequences of indices, and sends the longest that matches the next
//! pixels. Here a phrase may also be one that only looks like them, and the pixels are then changed to it. The encoder
//! proper builds the same dictionary from the changed pixels and so finds the same long phrases; if it did not, the
//! file would only be larger.
//! The idea is Kornel Lesiński's.

/// A GIF's dictionary starts afresh when it has this many phrases.
const MOST_PHRASES: usize = 4096;
/// How many phrases are looked at for one match, at most.
const PATIENCE: u32 = 2000;
const NONE: u16 = u16::MAX;

/// A phrase is its parent's phrase and one more index.
#[derive(Clone, Copy)]
struct Phrase {
    last_index: u8,
    parent: u16,
    first_child: u16,
    next_sibling: u16,
}

#[derive(Clone, Copy)]
struct Match {
    phrase: u16,
    length: usize,
    error: u32,
}

/// `error(pixel, index)` is how wrong that index would look there, or None if it must not be used. Each pixel's own
/// index has to be allowed.
pub fn bend(indices: &mut [u8], error: impl Fn(usize, u8) -> Option<u32>) {
    // There is a phrase for each index that the code size allows, and two codes that are commands.
    let roots = (usize::from(indices.iter().copied().max().unwrap_or(0)) + 1).next_power_of_two().max(4) + 2;
    let root = |index: usize| Phrase { last_index: index as u8, parent: NONE, first_child: NONE, next_sibling: NONE };
    let mut phrases: Vec<Phrase> = (0..roots).map(root).collect();
    let mut open = Vec::new();
    let mut start = 0;
    while start < indices.len() {
        let found = longest(&phrases, indices[start], &mut open, |length, index| {
            (start + length < indices.len()).then(|| error(start + length, index)).flatten()
        });
        let mut phrase = found.phrase;
        for index in indices[start..][..found.length].iter_mut().rev() {
            (*index, phrase) = (phrases[usize::from(phrase)].last_index, phrases[usize::from(phrase)].parent);
        }
        start += found.length;
        if phrases.len() == MOST_PHRASES {
            phrases = (0..roots).map(root).collect();
        } else if let Some(&last_index) = indices.get(start) {
            let new = phrases.len() as u16;
            let next_sibling = std::mem::replace(&mut phrases[usize::from(found.phrase)].first_child, new);
            phrases.push(Phrase { last_index, parent: found.phrase, first_child: NONE, next_sibling });
        }
    }
}

/// The longest phrase from `first` on that is allowed all along, and of those the least wrong.
fn longest(phrases: &[Phrase], first: u8, open: &mut Vec<Match>, error: impl Fn(usize, u8) -> Option<u32>) -> Match {
    let mut best = Match { phrase: first.into(), length: 1, error: 0 };
    let mut looked_at = 0;
    open.clear();
    open.push(best);
    while let Some(so_far) = open.pop() {
        if (so_far.length, best.error) > (best.length, so_far.error) {
            best = so_far;
        }
        let (mut child, opened) = (phrases[usize::from(so_far.phrase)].first_child, open.len());
        while let Some(phrase) = phrases.get(usize::from(child)) {
            let longer = |error| Match { phrase: child, length: so_far.length + 1, error: so_far.error + error };
            open.extend(error(so_far.length, phrase.last_index).map(longer));
            child = phrase.next_sibling;
        }
        // Stopping only at a dead end keeps the encoder from finding a longer phrase than ours.
        looked_at += 1;
        if looked_at > PATIENCE && open.len() == opened {
            break;
        }
    }
    best
}
