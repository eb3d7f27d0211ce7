//! Names that come from users and their files: how to show them safely, and what to say when one is wrong.

use std::fmt;

/// Longer names are cut, which keeps messages short and the search for a near name quick.
const LONGEST_NAME: usize = 64;
/// More names than this are not worth listing.
const LONGEST_LIST: usize = 24;

/// The text with each control character spelled out, as `\n` or `\u{1b}`. Raw, those could give orders to a terminal,
/// reverse the text around them, or crash a window's title bar.
pub fn printable(text: &str) -> String {
    let mut printable = String::new();
    for character in text.chars() {
        let sets_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || sets_direction {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// As much of a name as a message should hold.
pub fn abridged(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}

/// Whether `given` is `meant` but for its case and one slip, which adds, drops or changes a letter, or swaps two. With
/// more slips allowed, words that were typed on purpose would be taken for mistakes.
pub fn resembles(given: &str, meant: &str) -> bool {
    let [given, meant] = [given, meant].map(|name| abridged(name).to_lowercase());
    strsim::osa_distance(&given, &meant) <= 1
}

/// A name that is not among the known ones. Its message suggests the nearest, unless that is far off, and lists them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    known: Vec<String>,
    longest_list: usize,
}

impl UnknownName {
    /// There is no `kind` (a part, an effect) called `name` among `known`.
    pub fn among<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            kind,
            name: abridged(name),
            known: known.into_iter().map(abridged).collect(),
            longest_list: LONGEST_LIST,
        }
    }

    /// Lists the choices however many there are, for names that the user has no other way to learn.
    pub fn listing_all(self) -> Self {
        Self { longest_list: usize::MAX, ..self }
    }

    /// Looks a name up in a list of choices, whatever its letter case.
    pub fn choose<T: Copy>(kind: &'static str, name: &str, choices: &[(&str, T)]) -> Result<T, Self> {
        let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value);
        found.ok_or_else(|| Self::among(kind, name, choices.iter().map(|&(known, _)| known)))
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "there is no {} `{}`", self.kind, self.name)?;
        let name = self.name.to_lowercase();
        // A name that was only begun counts as nearer than any misspelling.
        let distance = |known: &&String| (!known.starts_with(&name), strsim::damerau_levenshtein(known, &name));
        let Some(nearest) = self.known.iter().min_by_key(distance) else { return Ok(()) };
        let (is_misspelled, slips) = distance(&nearest);
        let is_far = is_misspelled && 2 * slips > name.chars().count().max(nearest.chars().count());
        let can_list = self.known.len() <= self.longest_list;
        if is_far && can_list {
            return write!(f, "; the choices are {}.", self.known.join(", "));
        }
        write!(f, "; did you mean `{nearest}`?")?;
        if can_list && self.known.len() > 1 {
            write!(f, " The choices are {}.", self.known.join(", "))?;
        }
        Ok(())
    }
}

impl From<UnknownName> for String {
    fn from(unknown: UnknownName) -> Self {
        unknown.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_steers_is_spelled_out() {
        assert_eq!(
            printable("Zoë's \"山\"\\\0\n\x1b[2J\u{9b}\u{202e}"),
            r#"Zoë's "山"\\u{0}\n\u{1b}[2J\u{9b}\u{202e}"#
        );
    }

    #[test]
    fn one_slip_is_a_misspelling() {
        assert!(resembles("Nmae", "name") && resembles("efect", "effect") && resembles("bar", "bars"));
        assert!(!resembles("time", "name") && !resembles("lantern", "pattern") && !resembles("", "bars"));
    }

    #[test]
    fn suggests_the_nearest_and_lists_the_rest() {
        let message = |name| UnknownName::among("part", name, ["chessboard", "dycp", "tunnel"]).to_string();
        assert_eq!(
            message("Tunle"),
            "there is no part `Tunle`; did you mean `tunnel`? The choices are chessboard, dycp, tunnel."
        );
        assert!(message("chess").contains("did you mean `chessboard`?"));
        assert_eq!(message("stars"), "there is no part `stars`; the choices are chessboard, dycp, tunnel.");
    }
}
