//! What to tell someone who asks for a program for a real machine, and does not get what they expect.

use anyhow::Error;

use super::{WrongCall, warn};
use crate::export::programs::{Cause, Misfit, PAL_RATE, Target};
use crate::export::{Export, Format};
use crate::load::Catalog;
use crate::machine::{Model, Rack};
use crate::show::Show;

/// Says so if a program shows less than the window would, or nothing. On the machine, that would look like a fault.
pub fn warn_of_surprises(export: &Export, target: Target) {
    let (show, range, model) = (export.show, &export.range, target.model());
    let later_parts = show.parts().iter().filter(|part| range.contains(&part.start()));
    if let Some(part) = later_parts.chain([show.part_at(range.start)]).find(|part| part.machine().is_none()) {
        let (part, machine) = (part.name(), model.description().title);
        warn(&format!("`{part}` is on several machines, and this holds only the screen of the {machine}"));
    }
    let mut rack = Rack::default();
    if export.frames().count() == 1 && target.run(show, range.start, &mut rack).is_ok() {
        let pixels = rack.frame(model).to_rgba();
        if pixels.iter().all(|&pixel| pixel == pixels[0]) {
            warn(&format!("the frame at {} is blank; choose another with --at, --part or --effect", range.start));
        }
    }
}

/// Adds what would fit to an error that is a [`Misfit`].
pub fn with_advice(error: Error, show: &Show, catalog: &Catalog) -> Error {
    let Some(misfit) = error.downcast_ref::<Misfit>() else { return error };
    // A shorter loop is fitted anew, and so has other frames.
    let surely = if show.is_loop() { "should" } else { "would" };
    let shorter = format!("--length {} {surely} fit", misfit.fitted as f64 / f64::from(PAL_RATE));
    let advice = match (&misfit.cause, misfit.fitted) {
        (&Cause::OtherMachine { shown, wanted, .. }, 0) => {
            let renaming = shown.and_then(extension_for).map(|extension| format!("name the file .{extension}, or "));
            renaming.unwrap_or_default() + &choices(wanted, show, catalog)
        }
        (Cause::Breach(_), 0) => "--at picks another frame, and --check lists all that break a limit".into(),
        (_, 0) => "--at picks another frame".into(),
        (Cause::SecondBitmap { .. }, _) => {
            format!("{shorter}, or none for a still; --effect chessboard and color-cycle can loop, without --text")
        }
        _ => shorter,
    };
    WrongCall(format!("{misfit}; {advice}")).into()
}

fn extension_for(model: Model) -> Option<&'static str> {
    let suits = |format| matches!(format, Format::Program(target) if target.model() == model);
    Format::EXTENSIONS.into_iter().find(|&(_, format)| suits(format)).map(|(extension, _)| extension)
}

/// The show's parts and the effects that are on a machine.
fn choices(model: Model, show: &Show, catalog: &Catalog) -> String {
    let parts = show.parts().iter().filter(|part| part.machine() == Some(model));
    let parts: Vec<_> = parts.map(|part| part.name()).collect();
    let parts = if parts.is_empty() { String::new() } else { format!("a --part ({}) or ", parts.join(", ")) };
    let effects: Vec<_> = catalog.effects().filter(|&(_, other)| other == model).map(|(name, _)| name).collect();
    format!("choose {parts}an --effect ({}) of the {}", effects.join(", "), model.description().title)
}
