//! Looks: options and settings under one name, for a layer to start from.

use std::sync::LazyLock;

use anyhow::Result;

use super::document::{Document, Precedence, Table};
use crate::names::UnknownName;

static LOOKS: LazyLock<Document> = LazyLock::new(|| {
    Document::parse("looks.toml", include_str!("../../assets/looks.toml")).expect("the built-in looks are TOML")
});

/// Each look of an effect by its name.
fn of(effect: &'static str) -> Result<Vec<(&'static str, Table<'static>)>> {
    let named = |mut look: Table<'static>| Ok((look.require("name")?.text()?, look));
    LOOKS.root()?.tables(effect)?.into_iter().map(named).collect()
}

/// Lets a layer start from the look that it names. One that was typed replaces what the show file says, as any typed
/// value does.
pub fn apply(effect: &'static str, layer: &mut Table) -> Result<()> {
    let looks = of(effect)?;
    let Some(name) = (!looks.is_empty()).then(|| layer.get("look")).flatten() else { return Ok(()) };
    let choices: Vec<_> = looks.iter().map(|(name, look)| (*name, look)).collect();
    let look =
        UnknownName::choose("look", name.text()?, &choices).map_err(|unknown| name.error(unknown.listing_all()))?;
    layer.start_from(look.clone(), if name.is_typed() { Precedence::Base } else { Precedence::Own });
    Ok(())
}
