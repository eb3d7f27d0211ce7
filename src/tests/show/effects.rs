//! Each effect alone: what it does, and what no setting and no text may do to it.

use proptest::prelude::*;

use super::{Workshop, alone, knobs_of};
use crate::effect::{Knob, Trick};
use crate::load::{Catalog, Recipe};
use crate::machine::{Frame, Model, Rack};
use crate::math::Time;
use crate::render::Renderer;
use crate::tests::seeded;

fn native(recipe: &Recipe, time: Time) -> Frame {
    Renderer::default().native(&recipe.load().unwrap(), time).unwrap().clone()
}

#[test]
fn after_a_day_everything_still_moves() {
    let day = Time::from_seconds(24 * 3600);
    for (name, _) in Catalog::default().effects().filter(|&(name, _)| !["picture", "picture-st", "sky"].contains(&name))
    {
        assert!(native(&alone(name), day) != native(&alone(name), day + Time::from_millis(300)), "{name}");
    }
    // The floor comes around every 128 frames, and a day has a whole number of those.
    let soon = Time::from_millis(200);
    assert!(native(&alone("chessboard"), day + soon) == native(&alone("chessboard"), soon));
}

#[test]
fn color_cycling_changes_no_pixel_and_the_floor_is_a_still_bitmap() {
    for name in ["color-cycle", "chessboard"] {
        let [early, late] = [1000, 1700].map(|millis| native(&alone(name), Time::from_millis(millis)));
        assert!(early.indices() == late.indices() && early.to_rgba() != late.to_rgba(), "{name}");
    }
}

#[test]
fn every_trick_has_a_switch_that_changes_the_picture() {
    for (name, model) in Catalog::default().effects() {
        let show = alone(name).load().unwrap();
        let (part, mut rack) = (&show.parts()[0], Rack::default());
        let [on, off] = [Trick::On, Trick::Off].map(|trick| {
            part.run(model, &show.moment(part, Time::from_millis(116_300)), trick, &mut rack);
            rack.frame(model).to_rgba()
        });
        assert!(on != off, "{name}");
    }
}

#[test]
fn the_end_of_a_very_long_text_comes_through_each_scroller() {
    for name in ["chessboard", "plasma", "dycp", "scroller"] {
        let ending_in = |word| Recipe { text: Some("and on ".repeat(3000) + word), ..alone(name) }.load().unwrap();
        let (one, other) = (ending_in("ABC"), ending_in("ABD"));
        let run = one.parts()[0].layers().iter().find_map(|layer| layer.effect().text_run()).unwrap();
        let (speed, screen) = match name {
            "chessboard" => (300, 640),
            "plasma" => (400, 284),
            "dycp" => (100, 224),
            _ => (200, 224),
        };
        let mut renderer = Renderer::default();
        let mut differ_with = |left: i32| {
            let time = Time::of_frame((run.floor() - left).into(), speed);
            renderer.native(&one, time).cloned().as_ref() != renderer.native(&other, time)
        };
        assert!(differ_with(screen * 3 / 4) && !differ_with(screen * 2), "{name}");
    }
}

/// Palettes of odd lengths and some words, for whichever effects take them.
fn accepted_options(workshop: &Workshop, effect: &str) -> String {
    let options = [
        "palettes = ['740', '000 777 047']",
        "palettes = ['pink', 'black light-blue orange white']",
        "words = 'Zoë'",
        "text = 'Quick, wizard!'",
    ];
    let is_accepted = |option: &&str| workshop.load_layer(&format!("effect = '{effect}'\n{option}")).is_ok();
    options.into_iter().filter(is_accepted).collect::<Vec<_>>().join("\n")
}

/// Keys for one knob, which jump between its ends and places near the middle, as the part goes on.
pub fn any_keys(knob: Knob) -> impl Strategy<Value = String> {
    let within = move |limit: i32| {
        let bounded = |end: i32| f64::from(end.clamp(knob.min.floor(), knob.max.floor()));
        bounded(-limit)..=bounded(limit)
    };
    let value =
        prop_oneof![Just(*within(1_000_000_000).start()), Just(*within(1_000_000_000).end()), within(600), within(2)];
    proptest::collection::vec(value, 32).prop_map(move |values| {
        let keys: Vec<_> =
            values.iter().enumerate().map(|(key, value)| format!("[{}, {value:?}]", key as f64 / 8.0)).collect();
        format!("{} = [{}]\n", knob.name, keys.join(", "))
    })
}

#[test]
fn no_accepted_setting_panics_or_overfills_a_vic_20() {
    let workshop = Workshop::new();
    for (name, model) in Catalog::default().effects() {
        let options = accepted_options(&workshop, name);
        let keys: Vec<_> = knobs_of(name).iter().map(|&knob| any_keys(knob)).collect();
        proptest!(seeded(4), |(keys in keys)| {
            let show = workshop.load_layer(&format!("effect = '{name}'\n{options}\n{}", keys.concat())).unwrap();
            let (part, mut rack) = (&show.parts()[0], Rack::default());
            for (step, trick) in (0..64).zip([Trick::On, Trick::On, Trick::Off].into_iter().cycle()) {
                part.run(model, &show.moment(part, Time::from_millis(100 * step)), trick, &mut rack);
                prop_assert!(model != Model::Vic20 || rack.check(model).is_ok(), "{}: {:?}", name, rack.check(model));
            }
        });
    }
}

#[test]
fn a_word_too_long_for_the_poster_slides_past_whole() {
    let workshop = Workshop::new();
    let at = |word: &str, travel: f32| {
        let show = workshop
            .load_layer(&format!("effect = 'plasma'\nposter = true\ntext = '{word}'\ntravel = {travel}"))
            .unwrap();
        Renderer::default().native(&show, Time::ZERO).unwrap().clone()
    };
    // First it shows its first twelve letters, and at last its last twelve.
    assert!(at("Konstantinopoulos", 0.0) == at("Konstantinop", 0.0));
    assert!(at("Konstantinopoulos", 1.9) == at("antinopoulos", 0.0));
    assert!(at("Konstantinopoulos", 2.0) == at("", 0.0));
}
