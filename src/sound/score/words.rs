//! Lines, words and numbers, and what to say when one is wrong.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// No name or number is longer, which keeps messages short and the search for a near name quick.
const LONGEST_WORD: usize = 64;

/// A mistake in a score.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ScoreError {
    /// Where it is, counted from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

/// A name that the score does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {kind} `{name}`{}", .nearest.as_ref().map_or(String::new(), |name| format!("; did you mean `{name}`?")))]
pub struct Unknown {
    kind: &'static str,
    name: String,
    nearest: Option<String>,
}

impl Unknown {
    pub(super) fn among<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let name: String = name.chars().take(LONGEST_WORD).collect();
        let nearest = known.into_iter().min_by_key(|known| (strsim::damerau_levenshtein(known, &name), *known));
        Self { kind, nearest: nearest.map(str::to_owned), name }
    }
}

impl From<Unknown> for String {
    fn from(unknown: Unknown) -> Self {
        unknown.to_string()
    }
}

/// A line that is neither blank nor a comment.
pub(super) struct Line<'a> {
    pub number: usize,
    pub words: Vec<&'a str>,
}

impl<'a> Line<'a> {
    /// Splits a text into words. A word that starts with `#` begins a comment, and `|` only guides the eye.
    pub fn all(text: &'a str) -> Result<Vec<Self>, ScoreError> {
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let words = text.split(|c: char| c.is_whitespace() || c == '|').filter(|word| !word.is_empty());
            let line = Self { number, words: words.take_while(|word| !word.starts_with('#')).collect() };
            if line.words.iter().any(|word| word.len() > LONGEST_WORD) {
                return Err(line.error(format!("a word can have at most {LONGEST_WORD} letters")));
            }
            lines.extend((!line.words.is_empty()).then_some(line));
        }
        Ok(lines)
    }

    pub fn error(&self, message: impl Into<String>) -> ScoreError {
        ScoreError { line: self.number, message: message.into() }
    }

    /// Hands the first word and the others to `read`, and blames this line for its complaint.
    pub fn read<T>(&self, read: impl FnOnce(&'a str, &[&'a str]) -> Result<T, String>) -> Result<T, ScoreError> {
        read(self.words[0], &self.words[1..]).map_err(|message| self.error(message))
    }
}

pub(super) fn number<T: FromStr + PartialOrd + Display>(
    what: &str,
    word: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let value = word.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("{what} must be a number from {} to {}, not `{word}`", range.start(), range.end()))
}

/// Exactly `N` words, or a message that shows the `form` they should have.
pub(super) fn exactly<'a, const N: usize>(words: &[&'a str], form: &str) -> Result<[&'a str; N], String> {
    words.try_into().map_err(|_| format!("expected `{form}`"))
}

/// Looks a word up in a list of choices.
pub(super) fn choice<T: Copy>(kind: &'static str, word: &str, choices: &[(&str, T)]) -> Result<T, Unknown> {
    let found = choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value);
    found.ok_or_else(|| Unknown::among(kind, word, choices.iter().map(|&(name, _)| name)))
}

/// Splits a word such as `theme^12*2` into its head and what follows each of the `marks`, in any order.
pub(super) fn marked<const N: usize>(word: &str, marks: [char; N]) -> (&str, [Option<&str>; N]) {
    let up_to_mark = |text| str::split(text, marks).next().unwrap_or_default();
    (up_to_mark(word), marks.map(|mark| word.split_once(mark).map(|(_, rest)| up_to_mark(rest))))
}

/// The values of words such as `loop=4`, in the order of `keys`.
pub(super) fn options<'a, const N: usize>(words: &[&'a str], keys: [&str; N]) -> Result<[Option<&'a str>; N], String> {
    let mut values = [None; N];
    for word in words {
        let (key, value) = word.split_once('=').ok_or_else(|| format!("expected `name=value`, not `{word}`"))?;
        let place = keys.iter().position(|known| *known == key).ok_or_else(|| Unknown::among("option", key, keys))?;
        values[place] = Some(value);
    }
    Ok(values)
}
