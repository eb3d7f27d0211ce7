//! Knobs that the viewer has turned: what they draw, and what no position of theirs may do.

use std::cell::RefCell;

use glam::IVec2;
use proptest::prelude::*;

use super::seeded;
use crate::effect::{Knob, Trick};
use crate::load::{Catalog, Recipe};
use crate::machine::Rack;
use crate::math::{Fixed, Time};
use crate::monitor::Canvas;
use crate::palette::Rgba;
use crate::render::{Probe, Renderer, View};
use crate::show::{Layer, Override, Part, Show};
use crate::xray::Touch;
use crate::xray::layout::{self, PAGE};

const TIME: Time = Time::from_millis(7300);

fn alone(effect: &str) -> Recipe {
    Recipe { effect: Some(effect.into()), ..Recipe::default() }
}

fn seen(renderer: &mut Renderer, show: &Show, time: Time, view: &View) -> Vec<Rgba> {
    let mut pixels = vec![Rgba::BLACK; PAGE.element_product() as usize];
    renderer.render(show, time, view, &mut Canvas::new(&mut pixels, PAGE.as_uvec2()));
    pixels
}

/// The rows of the page that hold the picture, without the panel.
fn stage(page: &[Rgba]) -> Vec<Rgba> {
    let end = layout::STAGE.end().as_uvec2();
    page.chunks(PAGE.x as usize).take(end.y as usize).flat_map(|row| &row[..end.x as usize]).copied().collect()
}

#[test]
fn turned_knobs_draw_what_their_options_draw_in_the_show_and_in_a_step() {
    let renderer = &mut Renderer::default();
    for (recipe, part, step) in [
        (alone("tunnel"), "tunnel", None),
        (alone("plasma"), "plasma", Some(2)),
        (alone("chessboard"), "chessboard", Some(4)),
        (Recipe::default(), "chessboard", None),
    ] {
        let show = recipe.load().unwrap();
        let time = show.part_named(part).unwrap().start() + TIME;
        let untouched = View { xray: Some(Probe { step, ..Probe::default() }.with_knobs()), ..View::default() };
        let mut view = untouched;
        let mut touch = Touch { view: &mut view, show: &show, time, canvas: PAGE.as_uvec2() };
        for presses in [3, 7, 11, 4, 9] {
            touch.nudge_knob(presses);
            touch.pick_knob(1);
        }
        let options = view.overrides.in_step(step).map(|held| held.option().to_string());
        let assignments: Vec<_> = options.map(|option| option["--set ".len()..].parse().unwrap()).collect();
        assert_eq!(assignments.len(), 5);
        let kept = Recipe { assignments, ..recipe }.load().unwrap();
        let [before, turned, kept] = [(&show, untouched), (&show, view), (&kept, untouched)]
            .map(|(show, view)| stage(&seen(renderer, show, time, &view)));
        assert!(turned != before && turned == kept, "{part}");
    }
}

/// Each effect alone, and the layers of the built-in show, which have other options and company.
fn for_every_layer(mut test: impl FnMut(&Show, &Part, &Layer)) {
    for recipe in Catalog::default().effects().map(|(name, _)| alone(name)).chain([Recipe::default()]) {
        let show = recipe.load().unwrap();
        for part in show.parts() {
            part.layers().iter().for_each(|layer| test(&show, part, layer));
        }
    }
}

/// The whole effect with its trick and without, its knobs, and each of its steps.
fn probes_of(layer: &Layer) -> impl Iterator<Item = Probe> {
    let whole = [Probe::default(), Probe { trick: Trick::Off, ..Probe::default() }, Probe::default().with_knobs()];
    let steps = (0..layer.effect().steps().len()).map(Probe::at_step);
    whole.into_iter().chain(steps).map(|probe| Probe { layer: Some(layer.name()), ..probe })
}

/// A view with the mouse on the picture, and the knobs of a layer held at those values.
fn turned(show: &Show, time: Time, layer: &Layer, probe: Probe, pointer: IVec2, values: &[Option<Fixed>]) -> View {
    let mut view = View { xray: Some(probe), ..View::default() };
    for (knob, value) in layer.effect().knobs().iter().zip(values) {
        let held = value.map(|value| Override { effect: layer.name(), step: probe.step, setting: knob.name, value });
        held.into_iter().for_each(|held| view.overrides.set(held));
    }
    Touch { view: &mut view, show, time, canvas: PAGE.as_uvec2() }.point(pointer);
    view
}

/// Either end, a place near zero or anywhere else, or none for a knob that is left alone.
fn any_position(knob: &Knob) -> impl Strategy<Value = Option<Fixed>> + use<> {
    let within = |limit: i32| {
        let [least, most] = [-limit, limit].map(|end| Fixed::int(end).clamp(knob.min, knob.max).to_bits());
        (least..=most).prop_map(Fixed::from_bits)
    };
    let position = prop_oneof![Just(knob.min), Just(knob.max), within(2), within(600), within(i32::MAX)];
    proptest::option::weighted(0.7, position)
}

/// A time just after a layer has come on.
fn early_in(show: &Show, part: &Part, layer: &Layer) -> Time {
    let times = (0..6000).map(|tenths| part.start() + Time::from_millis(100 * tenths));
    let mut on = times.filter(|&time| layer.bars.contains(&show.moment(part, time).bar()));
    on.nth(1).map_or(part.start(), |time| time.min(part.start() + part.length() - Time::TICK))
}

#[test]
fn no_position_of_its_knobs_panics_an_effect_or_its_xray() {
    let (renderer, rack) = (RefCell::new(Renderer::default()), RefCell::new(Rack::default()));
    for_every_layer(|show, part, layer| {
        let positions: Vec<_> = layer.effect().knobs().iter().map(any_position).collect();
        let (time, stage) = (early_in(show, part, layer), layout::STAGE);
        proptest!(seeded(16), |(values in &positions, trick in proptest::sample::select(&[Trick::On, Trick::Off]))| {
            let view = turned(show, time, layer, Probe::default(), IVec2::ZERO, &values);
            part.run(layer.effect().model(), &view.moment(show, part, time), trick, &mut rack.borrow_mut());
        });
        let pointers = (stage.corner.x..stage.end().x, stage.corner.y..stage.end().y);
        proptest!(seeded(2), |(values in &positions, pointer in pointers)| {
            for probe in probes_of(layer) {
                let view = turned(show, time, layer, probe, pointer.into(), &values);
                seen(&mut renderer.borrow_mut(), show, time, &view);
            }
        });
    });
}

#[test]
fn with_knobs_turned_a_warm_frame_allocates_nothing() {
    let (renderer, rack) = (&mut Renderer::default(), &mut Rack::default());
    let (mut pixels, mut frames) = (vec![Rgba::BLACK; PAGE.element_product() as usize], 0);
    for_every_layer(|show, part, layer| {
        let (time, model) = (early_in(show, part, layer), layer.effect().model());
        let mut render =
            |view: &View| renderer.render(show, time, view, &mut Canvas::new(&mut pixels, PAGE.as_uvec2()));
        render(&View::default());
        let knobs = layer.effect().knobs().iter();
        let values: Vec<_> = knobs.map(|knob| Some(Fixed::ratio(3, 4).clamp(knob.min, knob.max))).collect();
        for probe in probes_of(layer) {
            render(&View { xray: Some(probe), ..View::default() });
            let view = turned(show, time, layer, probe, IVec2::new(150, 150), &values);
            part.run(model, &view.moment(show, part, time), probe.trick, rack);
            // Only the words for a broken limit are put together as they are needed.
            let views = [View { xray: None, ..view }].into_iter().chain(rack.check(model).is_ok().then_some(view));
            for view in views {
                assert_eq!(allocation_counter::measure(|| render(&view)).count_total, 0, "{probe:?}");
                frames += usize::from(view.xray.is_some());
            }
        }
    });
    assert!(frames > 200, "{frames}");
}
