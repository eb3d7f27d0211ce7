//! Loops without a seam.

use std::ops::Range;

use glam::UVec2;

use super::flashes::findings;
use super::{Workshop, alone, built_in, render};
use crate::load::{Catalog, Recipe, Source};
use crate::looping;
use crate::math::Time;
use crate::palette::Rgba;
use crate::render::Renderer;
use crate::show::Show;

const SIZE: UVec2 = UVec2::new(160, 90);
const FRAME: Time = Time::of_frame(1, 25);
/// The frames on each side of a seam that its step is compared with.
const NEIGHBORS: i64 = 12;

fn millis(range: Range<i64>) -> Range<Time> {
    Time::from_millis(range.start)..Time::from_millis(range.end)
}

/// How much the picture changes from each of these instants to the one that is so many places later.
fn changes(show: &Show, times: impl Iterator<Item = Time>, places: usize) -> Vec<u64> {
    let mut renderer = Renderer::default();
    let frames: Vec<_> = times.map(|time| render(&mut renderer, show, time, SIZE)).collect();
    let change = |run: &[Vec<Rgba>]| {
        let [before, after] = [0, places].map(|frame| run[frame].iter().flat_map(|pixel| pixel.0));
        before.zip(after).map(|(before, after)| u64::from(before.abs_diff(after))).sum()
    };
    frames.windows(places + 1).map(change).collect()
}

/// How much the picture changes at a loop's seam, and the most that it does in a frame's time on either side. An effect
/// that moves in coarse steps changes more or less by how the frames fall, so they are tried at several offsets.
fn steps(show: &Show, lap: &Range<Time>) -> (u64, u64) {
    const OFFSETS: i64 = 4;
    let side = |start: Time| {
        let times = (0..NEIGHBORS * OFFSETS).map(|place| start + Time::of_frame(place, 25 * OFFSETS as u32));
        changes(show, times, OFFSETS as usize)
    };
    let most = [lap.start, lap.end - FRAME * NEIGHBORS].into_iter().flat_map(side).max().unwrap();
    (changes(show, [lap.end - FRAME, lap.start].into_iter(), 1)[0], most)
}

fn assert_seamless(show: &Show, lap: &Range<Time>, name: &str) {
    let (seam, most) = steps(show, lap);
    assert!(seam <= most + most / 10, "{name} in {lap:?} changes by {seam} at the seam, and near it by {most}");
}

#[test]
fn every_effect_loops_at_any_length_and_holds_the_limits() {
    for (name, _) in Catalog::default().effects() {
        for lap in [0..1000, 0..4000, 41_300..48_660].map(millis) {
            let mut show = alone(name).load().unwrap();
            looping::close(&mut show, lap.clone());
            assert!(!show.wipes_back(), "{name}");
            assert_seamless(&show, &lap, name);
            assert_eq!(findings(&show, lap), [""; 0], "{name}");
        }
    }
}

#[test]
fn the_floor_jumps_until_it_is_fitted_and_then_keeps_nearly_its_speed() {
    let (mut show, lap) = (alone("chessboard").load().unwrap(), millis(0..4000));
    let (seam, most) = steps(&show, &lap);
    assert!(seam > 2 * most, "{seam} and {most}");
    looping::close(&mut show, lap.clone());
    // It would go 600 steps, and two squares are 128.
    let part = &show.parts()[0];
    let travel = part.layers[0].value(0, &show.moment(part, lap.end), crate::effect::Trick::On.into());
    assert_eq!(travel.round(), 640);
}

#[test]
fn a_text_sets_the_usual_length_and_a_loop_too_short_for_it_says_so() {
    let with_text = |text: &str| Recipe { text: Some(text.into()), ..alone("starfield") }.load().unwrap();
    assert_eq!(looping::usual_length(&with_text("Soon"), Time::ZERO), Time::from_millis(12_800));
    let long = "The stream starts soon, so fetch a drink. ".repeat(6);
    let length = looping::usual_length(&with_text(&long), Time::ZERO);
    assert!(length > Time::from_seconds(20));
    assert_eq!(looping::close(&mut with_text(&long), Time::ZERO..length), [""; 0]);
    assert!(looping::close(&mut with_text(&long), millis(0..3000))[0].contains("only swings to and fro"));
}

#[test]
fn the_rates_and_waves_of_a_show_file_are_fitted_and_keys_that_do_not_come_back_are_wiped() {
    let (workshop, lap) = (Workshop::new(), millis(0..6400));
    let moving = "effect = 'chessboard'\ntravel = { per_bar = 75 }\nbend = { wave = 1, period = 1.7 }";
    for (more, wipes) in
        [("", false), ("light = [[0, 1], [2, 0.5], [4, 1]]", false), ("light = [[0, 1], [4, 0.5]]", true)]
    {
        let mut show = workshop.load_layer(&format!("{moving}\n{more}")).unwrap();
        looping::close(&mut show, lap.clone());
        assert_eq!(show.wipes_back(), wipes, "{more}");
        assert_seamless(&show, &lap, more);
    }
}

#[test]
fn any_stretch_of_the_show_loops() {
    let parts = built_in(Source::Main).parts().iter().map(|part| part.start()..part.start() + part.length()).collect();
    let across_parts = [20_000..45_000, 100_100..190_000].map(millis);
    for lap in [parts, across_parts.to_vec()].concat() {
        let mut show = built_in(Source::Main);
        // A part may begin with a flash or a cut of its own.
        let own = changes(&show, [lap.start - FRAME, lap.start].into_iter(), 1)[0];
        looping::close(&mut show, lap.clone());
        let (seam, most) = steps(&show, &lap);
        assert!(seam <= own + most, "{}: {seam}, {own}, {most}", show.part_at(lap.start).name());
    }
}
