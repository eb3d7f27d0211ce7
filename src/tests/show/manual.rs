//! The manual's list of settings is made from the code, and its example is a show that plays.

use std::fmt::Write;
use std::fs;

use super::{Workshop, in_repository, is_blessing, knobs_of};
use crate::effect::{Knob, Settings};
use crate::load::Catalog;
use crate::math::{Fixed, Time};
use crate::monitor::{Beam, CaptionPlacement, Placement};

const PREFACE: &str = "# Settings

Every setting that a [show file](shows.md) can key. One that is left out does what it does in `--effect NAME`.
This page is made from the code by `RASTERLINE_BLESS=1 cargo test --lib tests::show::manual`.
";

#[test]
fn the_list_of_settings_is_current() {
    let mut tables: Vec<_> =
        Catalog::default().effects().map(|(name, model)| (format!("`{name}` ({model})"), knobs_of(name))).collect();
    tables.push(("Screens".into(), Placement::KNOBS));
    tables.push(("The dolly".into(), crate::show::Dolly::KNOBS));
    tables.push(("The beam".into(), Beam::KNOBS));
    tables.push(("Captions".into(), CaptionPlacement::KNOBS));

    let mut page = PREFACE.to_owned();
    for (heading, knobs) in tables {
        write!(page, "\n## {heading}\n\n| Setting | Range | Meaning |\n| --- | --- | --- |\n").unwrap();
        for Knob { name, about, min, max } in knobs {
            let range = if *min == Fixed::int(i32::MIN) { "any".into() } else { format!("{min} to {max}") };
            writeln!(page, "| `{name}` | {range} | {about} |").unwrap();
        }
    }
    let path = in_repository("docs/settings.md");
    if is_blessing() {
        fs::write(&path, &page).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap().replace('\r', ""), page);
}

/// The first show file on a page.
fn example_on(page: &str) -> String {
    let page = fs::read_to_string(in_repository(page)).unwrap();
    page.split_once("```toml").unwrap().1.split("```").next().unwrap().trim().into()
}

#[test]
fn the_invitation_loads_as_printed_and_fits_its_machines() {
    let (workshop, file) = (Workshop::new(), example_on("docs/recipes.md"));
    fs::copy(in_repository("tests/sound/music/mod.plain"), workshop.path("tune.mod")).unwrap();
    fs::write(workshop.path("font.ttf"), super::fonts::font_file()).unwrap();
    fs::write(workshop.path("greetings.txt"), "ШH\r\n口一\r\n").unwrap();
    super::logos::pixel_art(200, 60, 20).save(workshop.path("logo.png")).unwrap();
    let show = workshop.load(&file).unwrap();
    assert!(file.lines().count() < 60 && show.parts().len() == 6);
    // Our font has few letters, and nothing else is amiss.
    assert!(show.warnings().iter().all(|warning| warning.starts_with("a font lacks")), "{:?}", show.warnings());
    for time in show.parts().iter().map(|part| part.start() + Time::from_seconds(2)) {
        assert_eq!(super::flashes::findings(&show, time..time + Time::from_millis(250)), [""; 0]);
    }
}

#[test]
fn the_example_show_loads() {
    let show = Workshop::new().load(example_on("docs/shows.md")).unwrap();
    assert_eq!(show.parts().iter().map(|part| part.name()).collect::<Vec<_>>(), ["hello", "ride"]);
}
