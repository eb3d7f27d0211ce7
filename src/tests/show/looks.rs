//! The named looks.

use std::fs;

use super::flashes::findings;
use super::{Workshop, alone, in_repository};
use crate::load::Recipe;
use crate::math::Time;
use crate::render::Renderer;

#[test]
fn every_look_has_only_its_effects_keys_is_in_the_manual_and_fits_its_machine() {
    let (workshop, manual) = (Workshop::new(), fs::read_to_string(in_repository("docs/shows.md")).unwrap());
    let file: toml::Table = include_str!("../../../assets/looks.toml").parse().unwrap();
    for (effect, looks) in &file {
        for look in looks.as_array().unwrap() {
            let mut keys = look.as_table().unwrap().clone();
            let name = keys.remove("name").unwrap();
            let row = manual.lines().rfind(|line| line.starts_with(&format!("| `{effect}` |"))).unwrap();
            assert!(row.contains(&format!("`{}`", name.as_str().unwrap())), "{effect} {name}");

            let words = match effect.as_str() {
                "logo" => "words = 'Hello'",
                "marquee" | "plasma" | "dycp" | "scroller" => "text = 'Hello there'",
                _ => "",
            };
            let written: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
            let [named, written] = [format!("look = {name}"), written]
                .map(|keys| workshop.load_layer(&format!("effect = '{effect}'\n{words}\n{keys}")).unwrap());
            let time = Time::from_millis(1700);
            assert!(Renderer::default().native(&named, time) == Renderer::default().native(&written, time));
            assert_eq!(findings(&named, time..time + Time::from_millis(100)), [""; 0], "{effect} {name}");
        }
    }
}

#[test]
fn a_look_gives_way_to_the_part_and_the_layer_unless_it_was_typed() {
    let workshop = Workshop::new();
    let frame = |show: anyhow::Result<_>| Renderer::default().native(&show.unwrap(), Time::ZERO).cloned();
    let sky = |keys: &str| frame(workshop.load_layer(&format!("effect = 'sky'\n{keys}")));
    assert!(sky("look = 'Dusk'") == sky("bottom = 112"));
    assert!(sky("look = 'dusk'\n[part.all]\nbottom = 50") == sky("bottom = 50"));
    assert!(
        sky("look = 'dusk'\nbottom = 9\npalettes = ['f00']\n[part.all]\nbottom = 50")
            == sky("bottom = 9\npalettes = ['f00']")
    );

    let typed = Recipe { assignments: vec!["look=neon".parse().unwrap()], ..alone("chessboard") };
    assert!(frame(typed.load()) == frame(workshop.load_layer("effect = 'chessboard'\nlook = 'neon'")));
    let error = workshop.load_layer("effect = 'sky'\nlook = 'noon'").unwrap_err().to_string();
    assert!(["line 9", "dusk", "fog"].iter().all(|it| error.contains(it)), "{error}");
}
