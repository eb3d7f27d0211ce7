//! The effects' steps, formulas and steering, held against what the effects really draw.

use std::collections::HashMap;

use glam::UVec2;
use proptest::prelude::*;

use super::{alone, built_in};
use crate::effect::{Dial, Extent, Formula, Line, Trick};
use crate::load::{Catalog, Source};
use crate::machine::{Frame, Rack};
use crate::math::{Fixed, Time};
use crate::monitor::{PAPER, Pen};
use crate::show::{Layer, Moment, Override, Overrides, Show};
use crate::tests::seeded;

const WITH_STEPS: &[&str] =
    &["starfield", "color-cycle", "chessboard", "sphere", "bounce", "tunnel", "tube", "plasma", "dycp"];
const WITH_FORMULAS: &[&str] = &["chessboard", "shallows", "hills", "sphere", "bounce", "tunnel", "tube", "plasma"];
/// Milliseconds into a part. At the fourth the show's tube has both ends in view, and at the last Corda has both layers.
const MOMENTS: [i64; 5] = [0, 3700, 8900, 19_300, 109_000];
/// A change is seen at a glance if it takes in one of every so many pixels that are not the commonest color.
const GLANCE: usize = 10;

/// Each effect alone, and both built-in shows, in which they have other options and many keys.
fn shows() -> Vec<Show> {
    let effects = Catalog::default().effects().map(|(name, _)| alone(name).load().unwrap());
    effects.chain([Source::Main, Source::Intro].map(built_in)).collect()
}

/// Every layer of the shows, at a few moments of its part.
fn layers(shows: &[Show]) -> impl Iterator<Item = (&Layer, Moment<'_>)> {
    let parts = shows.iter().flat_map(|show| show.parts().iter().map(move |part| (show, part)));
    parts.flat_map(|(show, part)| {
        let moments = MOMENTS.map(|millis| show.moment(part, part.start() + Time::from_millis(millis)));
        part.layers().iter().flat_map(move |layer| moments.map(|moment| (layer, moment)))
    })
}

fn drawn(layer: &Layer, moment: &Moment, extent: Extent, rack: &mut Rack) -> Frame {
    let model = layer.effect().model();
    rack.run(model, |rack| layer.draw(moment, extent, rack));
    rack.frame(model).clone()
}

fn pixel_at(place: usize, frame: &Frame) -> UVec2 {
    UVec2::new((place % frame.width()) as u32, (place / frame.width()) as u32)
}

fn differ_at_a_glance(one: &Frame, other: &Frame) -> bool {
    let (one, other) = (one.to_rgba(), other.to_rgba());
    let lit = |pixels: &[_]| {
        let others = |color| pixels.iter().filter(|&pixel| pixel != color).count();
        pixels.iter().step_by(pixels.len() / 7).map(others).min().unwrap()
    };
    let changed = one.iter().zip(&other).filter(|(one, other)| one != other).count();
    changed > 200 && changed * GLANCE > lit(&one).max(lit(&other))
}

#[test]
fn each_step_is_a_new_picture_that_the_machine_could_show() {
    let (shows, mut rack) = (shows(), Rack::default());
    for (layer, moment) in layers(&shows) {
        let (name, steps) = (layer.name(), layer.effect().steps());
        assert_eq!((3..=5).contains(&steps.len()), WITH_STEPS.contains(&name), "{name}");
        let mut before = Frame::new(layer.effect().model());
        for (number, step) in steps.iter().enumerate() {
            let frame = drawn(layer, &moment, Extent::Step(number), &mut rack);
            assert!(differ_at_a_glance(&before, &frame), "{name}: {} at {:?}", step.title, moment.elapsed());
            assert_eq!(rack.check(frame.model()), Ok(()), "{name}: {}", step.title);
            before = frame;
        }
    }
}

#[test]
fn a_step_past_the_last_is_the_last_and_without_steps_it_is_the_whole() {
    let mut rack = Rack::default();
    for (name, same) in [("chessboard", Extent::Step(4)), ("boing", Extent::default())] {
        let shows = [alone(name).load().unwrap()];
        let (layer, moment) = layers(&shows).last().unwrap();
        assert!(drawn(layer, &moment, Extent::Step(9), &mut rack) == drawn(layer, &moment, same, &mut rack));
    }
}

#[test]
fn dials_name_settings_and_stay_in_their_ranges() {
    for (layer, _) in layers(&shows()) {
        let effect = layer.effect();
        assert!(effect.steps().iter().all(|step| (1..=2).contains(&step.dials.len())));
        let dials = effect.steps().iter().flat_map(|step| step.dials).copied();
        for Dial { setting, from, to } in dials.chain(effect.steering().into_iter().flatten()) {
            let knob = effect.knobs().iter().find(|knob| knob.name == setting).expect(setting);
            assert!(
                (from - to).abs() >= Fixed::HALF && from.min(to) >= knob.min && from.max(to) <= knob.max,
                "{setting}"
            );
        }
    }
}

#[test]
fn a_formula_ends_in_the_pixel_that_was_drawn_and_fits_the_page_without_allocating() {
    let (shows, mut rack, pen) = (shows(), Rack::default(), Pen::new(1, PAPER));
    let mut tallies = HashMap::<_, [usize; 2]>::new();
    for (layer, moment) in layers(&shows).filter(|(layer, _)| WITH_FORMULAS.contains(&layer.name())) {
        let steps = (0..layer.effect().steps().len()).map(Extent::Step);
        for extent in steps.chain([Trick::On, Trick::Off].map(Extent::Whole)) {
            let frame = drawn(layer, &moment, extent, &mut rack);
            let [right, wrong] = tallies.entry((layer.name(), format!("{extent:?}"))).or_default();
            for place in (0..frame.indices().len()).step_by((frame.indices().len() / 300) | 1) {
                let pixel = pixel_at(place, &frame);
                let (mut formula, mut index) = (Formula::default(), None);
                let explain = || index = layer.explain(&moment, extent, pixel, &mut formula);
                assert_eq!(allocation_counter::measure(explain).count_total, 0);
                let Some(index) = index else { continue };
                // Two effects draw a ball and its shadow over what they explain.
                let may_be_covered = match layer.name() {
                    "bounce" => formula.lines().iter().any(|line| line.name == "look"),
                    name => name == "tube" && matches!(extent, Extent::Whole(_)),
                };
                let is_right = index == frame.indices()[place];
                assert!(is_right || may_be_covered, "{} {extent:?} at {pixel}: {formula:#?}", layer.name());
                *if is_right { &mut *right } else { &mut *wrong } += 1;
                for line in formula.lines() {
                    let halves = [&format!("{} = {}", line.name, line.rule), line.numbers()];
                    assert!(halves.iter().all(|half| pen.width(half) <= 250), "{line}");
                }
            }
        }
    }
    for (case, [right, wrong]) in tallies {
        assert!(right > 75 && right > 8 * wrong, "{case:?} explains {right} pixels, and {wrong} wrongly");
    }
}

#[test]
fn the_tunnels_formula_has_the_numbers_that_floats_give() {
    let show = alone("tunnel").load().unwrap();
    let (part, layer) = (&show.parts()[0], &show.parts()[0].layers()[0]);
    // Spin is 3 then, and depth 6.
    let moment = show.moment(part, Time::from_seconds(3));
    for [column, row] in [[5, 9], [100, 80], [131, 20], [230, 130], [127, 66]] {
        let mut formula = Formula::default();
        layer.explain(&moment, Extent::Step(3), UVec2::new(column, row), &mut formula);
        let result = |line: &Line| line.numbers().rsplit(' ').next().unwrap().parse::<f64>().unwrap();
        let (x, y) = ((f64::from(column) - 120.0) / 99.0, (f64::from(240 * row + column) - 16_320.0) / 24_040.0);
        let (r, sector, ring) = (x.hypot(y), 5.12 * x.atan2(y) - 3.0, 6.0 / x.hypot(y) + 6.0);
        let tile = f64::from(sector.floor() as i32 & ring.floor() as i32 & 3);
        assert_eq!(formula.lines().len(), 6);
        for (line, exact) in formula.lines().iter().zip([y, r, sector, ring, tile, (tile * r * 1.5).floor()]) {
            assert!((result(line) - exact).abs() < 0.01 + exact.abs() / 500.0, "{line}, not {exact}");
        }
    }
}

#[test]
fn the_tunnels_formula_gives_both_tests_that_an_arm_has_passed() {
    let show = alone("tunnel").load().unwrap();
    let (part, layer) = (&show.parts()[0], &show.parts()[0].layers()[0]);
    let (moment, mut arms) = (show.moment(part, Time::from_seconds(3)), 0);
    for column in 0..240 {
        let mut formula = Formula::default();
        let color = layer.explain(&moment, Extent::Step(4), UVec2::new(column, 40), &mut formula).unwrap();
        let tests = formula.lines().iter().find(|line| line.name == "drawn");
        assert_eq!((tests.is_some(), formula.lines().last().unwrap().name), (color >= 12, "color"));
        let Some(tests) = tests else { continue };
        let numbers: Vec<f64> = tests.numbers().split(' ').filter_map(|word| word.parse().ok()).collect();
        let [arm, gap, hoop, spacing, swirl, r] = numbers[..] else { panic!("{tests}") };
        // The last printed digit is rounded.
        assert!(arm >= gap && (hoop + 0.01).rem_euclid(spacing) < swirl / r + 0.02, "{tests}");
        arms += 1;
    }
    assert!(arms > 20, "{arms}");
}

#[test]
fn a_sentence_leaves_room_for_its_sliders() {
    let pen = Pen::new(1, PAPER);
    for step in layers(&shows()).flat_map(|(layer, _)| layer.effect().steps()) {
        assert!(pen.wrap(step.sentence, 336).count() + step.dials.len() <= 5, "{}", step.title);
    }
}

#[test]
fn an_effect_with_two_layers_shows_both_at_its_telling_time() {
    let mut rack = Rack::default();
    for name in ["tunnel", "tunnel-pico8"] {
        let show = alone(name).load().unwrap();
        let (part, layer) = (&show.parts()[0], &show.parts()[0].layers()[0]);
        let moment = show.moment(part, layer.effect().telling_time());
        let [wall, both] = [Trick::Off, Trick::On].map(|trick| drawn(layer, &moment, trick.into(), &mut rack));
        assert!(differ_at_a_glance(&Frame::new(wall.model()), &wall) && differ_at_a_glance(&wall, &both), "{name}");
    }
}

/// The viewer's knobs, turned in a step or in the whole.
fn turned(layer: &Layer, step: Option<usize>, values: impl IntoIterator<Item = (&'static str, Fixed)>) -> Overrides {
    let mut overrides = Overrides::default();
    values
        .into_iter()
        .for_each(|(setting, value)| overrides.set(Override { effect: layer.name(), step, setting, value }));
    overrides
}

#[test]
fn every_dial_of_a_step_or_of_steering_changes_the_picture() {
    let (mut rack, mut dead) = (Rack::default(), Vec::new());
    for (name, _) in Catalog::default().effects() {
        let show = alone(name).load().unwrap();
        let (part, time) = (&show.parts()[0], Time::from_millis(3100));
        let layer = part.layers().iter().find(|layer| layer.name() == name).unwrap();
        let steering = layer.effect().steering().into_iter().flatten().map(|dial| (None, dial));
        let steps = layer.effect().steps().iter().enumerate();
        for (step, dial) in
            steps.flat_map(|(n, step)| step.dials.iter().map(move |&dial| (Some(n), dial))).chain(steering)
        {
            let [one, other] = [Fixed::ratio(1, 20), Fixed::ratio(7, 10)].map(|share| {
                let overrides = turned(layer, step, [(dial.setting, dial.from.lerp(dial.to, share))]);
                let moment = show.moment(part, layer.effect().telling_time().max(time)).overridden(&overrides);
                drawn(layer, &moment, step.map_or(Extent::default(), Extent::Step), &mut rack).to_rgba()
            });
            if one == other {
                dead.push((name, step, dial.setting));
            }
        }
    }
    assert_eq!(dead, []);
}

#[test]
fn no_position_of_the_knobs_panics_a_step_or_a_formula() {
    let shows = shows();
    for (layer, moment) in layers(&shows).step_by(MOMENTS.len()).filter(|(layer, _)| WITH_STEPS.contains(&layer.name()))
    {
        let knobs = layer.effect().knobs();
        let ordinary = |limit: i64| (-limit << 32..limit << 32).prop_map(Fixed::from_bits);
        let any_value = prop_oneof![Just(Fixed::int(i32::MIN)), Just(Fixed::int(i32::MAX)), ordinary(300), ordinary(2)];
        proptest!(seeded(6), |(values in prop::collection::vec(any_value, knobs.len()), place: usize)| {
            let mut rack = Rack::default();
            for step in (0..layer.effect().steps().len()).map(Some).chain([None]) {
                let overrides = turned(layer, step, knobs.iter().map(|knob| knob.name).zip(values.iter().copied()));
                let (moment, extent) = (moment.overridden(&overrides), step.map_or(Extent::default(), Extent::Step));
                let frame = drawn(layer, &moment, extent, &mut rack);
                let pixels = frame.indices().len();
                for place in (place % 2003..pixels).step_by(2003).chain([0, pixels - 1]) {
                    layer.explain(&moment, extent, pixel_at(place, &frame), &mut Formula::default());
                }
            }
        });
    }
}
