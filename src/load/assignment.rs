//! What `--set` gives: a value for a layer's key, which takes the place of the show file's.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::document::TypedKey;
use crate::names::{UnknownName, abridged};
use crate::show::{Part, Show};

/// A setting or an option for the layers of a show, parsed from `NAME=VALUE` or `EFFECT.NAME=VALUE`.
///
/// The value is written as in a show file, but text needs no quotes, and a list of texts may have semicolons between
/// them instead of brackets around them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    effect: Option<String>,
    name: String,
    value: String,
    /// Whether the effect that plays alone has turned out not to know it, which leaves it to its logo and its scroller.
    is_passed_on: bool,
}

/// An [`Assignment`] that the show cannot take.
#[derive(Debug, thiserror::Error)]
#[error("--set {label}: {cause}")]
pub struct WrongAssignment {
    label: String,
    cause: String,
}

impl WrongAssignment {
    /// A bare name reaches layers all over a show, so if an error is about one, this adds which `effect` objects.
    pub(super) fn blame(effect: &str, mut error: anyhow::Error) -> anyhow::Error {
        let is_bare = |wrong: &&mut Self| !wrong.label.split('=').next().is_some_and(|key| key.contains('.'));
        if let Some(wrong) = error.downcast_mut::<Self>().filter(is_bare) {
            wrong.cause += &format!(" (in a `{effect}` layer; EFFECT.NAME=VALUE reaches only one effect)");
        }
        error
    }
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "expected NAME=VALUE or EFFECT.NAME=VALUE, such as bend=1.5";
        let (key, value) = text.split_once('=').ok_or(USAGE)?;
        let (effect, name) =
            key.trim().rsplit_once('.').map_or((None, key.trim()), |(effect, name)| (Some(effect), name));
        if name.is_empty() || effect == Some("") {
            return Err(USAGE);
        }
        let (effect, name) = (effect.map(String::from), name.to_ascii_lowercase());
        Ok(Self { effect, name, value: value.trim().into(), is_passed_on: false })
    }
}

impl Assignment {
    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn value(&self) -> &str {
        &self.value
    }

    /// Whether it is meant for a layer of that effect. Unless it names one, it is for the effect that plays `alone`,
    /// or in a show for all.
    pub(super) fn is_for(&self, effect: &str, alone: Option<&str>) -> bool {
        let alone = alone.filter(|_| !self.is_passed_on);
        self.effect.as_deref().or(alone).is_none_or(|meant| meant.eq_ignore_ascii_case(effect))
    }

    /// The same, but for all layers if it names no effect and those that it was laid over as `key` did not take it.
    pub(super) fn passed_on(&self, key: &TypedKey) -> Self {
        let is_left_over = self.effect.is_none() && !key.keys_of_its_layers().contains(&self.name());
        Self { is_passed_on: self.is_passed_on || is_left_over, ..self.clone() }
    }

    pub(super) fn wrong(&self, cause: impl std::fmt::Display) -> WrongAssignment {
        let key = self.effect.as_ref().map_or(self.name.clone(), |effect| format!("{effect}.{}", self.name));
        WrongAssignment { label: abridged(&format!("{key}={}", self.value)), cause: format!("{cause:#}") }
    }

    /// Complains unless some layer of the finished show has taken it.
    pub(super) fn ensure_taken(&self, key: &TypedKey, show: &Show) -> Result<(), WrongAssignment> {
        let known = key.keys_of_its_layers();
        match &self.effect {
            _ if known.contains(&self.name()) => Ok(()),
            Some(effect) if known.is_empty() => Err(match show.part_named(effect) {
                Ok(part) => {
                    let (name, effects) = (part.name(), effects_of([part]).join(", "));
                    self.wrong(format_args!("`{name}` is a part, not an effect; its effects are {effects}"))
                }
                Err(_) => self.wrong(UnknownName::among("layer of the effect", effect, effects_of(show.parts()))),
            }),
            Some(_) => Err(self.wrong(UnknownName::among("setting", &self.name, known).listing_all())),
            None => Err(self.wrong(UnknownName::among("setting", &self.name, known))),
        }
    }
}

fn effects_of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Vec<&'static str> {
    let effects: BTreeSet<_> = parts.into_iter().flat_map(|part| &part.layers).map(|layer| layer.name()).collect();
    effects.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_equals_sign_ends_the_name() {
        let parts = |text: &str| text.parse().map(|Assignment { effect, name, value, .. }| (effect, name, value));
        assert_eq!(parts("Bend = 1.5"), Ok((None, "bend".into(), "1.5".into())));
        assert_eq!(parts("dycp.text=e=m.c2"), Ok((Some("dycp".into()), "text".into(), "e=m.c2".into())));
        assert!(["bend", "=1", "tunnel.=1", ".bend=1", ""].iter().all(|text| parts(text).is_err()));
    }
}
