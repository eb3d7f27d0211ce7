//! What to say when a name is wrong.

use std::fmt;

/// Longer names are cut, which keeps messages short and the search for a near name quick.
const LONGEST_NAME: usize = 64;
/// More names than this are not worth listing.
const LONGEST_LIST: usize = 24;

/// A name that is not among the known ones. Its message suggests the nearest and lists them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    known: Vec<String>,
}

impl UnknownName {
    /// There is no `kind` (a part, an effect) called `name` among `known`.
    pub fn among<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let cut = |name: &str| name.chars().take(LONGEST_NAME).collect();
        Self { kind, name: cut(name), known: known.into_iter().map(cut).collect() }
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
        write!(f, "; did you mean `{nearest}`?")?;
        if (2..=LONGEST_LIST).contains(&self.known.len()) {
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
    fn suggests_the_nearest_and_lists_the_rest() {
        let message = |name| UnknownName::among("part", name, ["chessboard", "dycp", "tunnel"]).to_string();
        assert_eq!(
            message("Tunle"),
            "there is no part `Tunle`; did you mean `tunnel`? The choices are chessboard, dycp, tunnel."
        );
        assert!(message("chess").contains("did you mean `chessboard`?"));
    }
}
