//! Making a stretch of a show end where it begins, so that an export of it loops without a seam.
//!
//! Every motion is fitted by itself: it runs a little faster or slower, until a whole number of its periods fills the
//! loop. Where that is not enough, because the stretch tells a story, the monitor wipes back to its start.
#![deny(clippy::float_arithmetic)]

mod own_motion;
mod periods;
mod tracks;

use std::ops::Range;

use self::periods::Periods;
use crate::math::{Bars, Time};
use crate::show::{Join, JoinStyle, Layer, Moment, Part, Seam, Show, WayBack};

/// How much a motion that goes on for good may be hurried, rather than swing to and fro or be wiped.
const MOST_HURRY: i32 = 3;
const USUAL_LENGTH: Bars = Bars::whole(8);

/// A loop's length if none is asked for: a phrase of the music, or as many bars as a text needs to pass.
pub fn usual_length(show: &Show, start: Time) -> Time {
    let longest_text = show.part_at(start).layers.iter().filter_map(own_motion::text_time).max().unwrap_or_default();
    let text_bars = Bars::whole(show.tempo().bars(longest_text).0.round().unsigned_abs());
    (show.beats().after(start, USUAL_LENGTH.max(text_bars)) - start).min(Time::LONGEST_RUN)
}

/// Changes the show so that the end of `lap` leads into its start. Returns what the user should know.
pub fn close(show: &mut Show, lap: Range<Time>) -> Vec<String> {
    let index = show.index_at(lap.start);
    let fitted = (index == show.index_at(lap.end - Time::TICK)).then(|| fitted(show, &show.parts[index], &lap));
    let Some(part) = fitted.flatten() else {
        let join = way_into(show, &lap);
        show.seam = Some(Seam { lap, join });
        return Vec::new();
    };
    let warnings = part.layers.iter().filter_map(text_warning).collect();
    show.parts[index] = part;
    show.seam = Some(Seam { lap, join: Join { style: JoinStyle::Cut, length: Time::ZERO } });
    warnings
}

/// The first and the last instant of a loop, as its part sees them.
#[derive(Clone, Copy)]
struct Ends<'a> {
    first: Moment<'a>,
    last: Moment<'a>,
}

/// The part with all of its motion fitted to the loop, unless something in it does not come back.
fn fitted(show: &Show, part: &Part, lap: &Range<Time>) -> Option<Part> {
    let ends = Ends { first: show.moment(part, lap.start), last: show.moment(part, lap.end - Time::TICK) };
    let mut part = part.clone();
    let monitors_tracks = part.screens.iter_mut().map(|(_, tracks)| tracks).chain([&mut part.dolly]);
    let comes_back = (monitors_tracks.chain(&mut part.beam))
        .all(|tracks| tracks.0.iter_mut().all(|(_, track)| tracks::fit(track, ends, None)))
        && part.captions.iter().all(|caption| tracks::caption_comes_back(caption, ends))
        && part.layers.iter_mut().all(|layer| fit_layer(layer, ends));
    comes_back.then_some(part)
}

/// Fits a layer, and tells whether it then comes back.
fn fit_layer(layer: &mut Layer, ends: Ends) -> bool {
    match [ends.first, ends.last].map(|end| layer.bars.contains(&end.bar())) {
        [true, true] => {}
        [first, last] => return first == last,
    }
    let lap = ends.first.elapsed()..ends.last.elapsed() + Time::TICK;
    let whole_seconds = Time::from_seconds((lap.end - lap.start).seconds().round().max(1).into());
    if let Some(effect) = layer.effect.repeating(whole_seconds) {
        layer.effect = effect;
    }
    let (mut periods, effect) = (Periods::new(layer.clone(), ends), &*layer.effect);
    (0..effect.knobs().len()).all(|knob| {
        // Of two tracks for one knob, the later counts.
        if let Some((_, track)) = layer.tracks.0.iter_mut().rfind(|(keyed, _)| *keyed == knob) {
            return tracks::fit(track, ends, Some((&mut periods, knob)));
        }
        // Left alone, an effect starts its text again when that has passed.
        let text_run = effect.text_run().filter(|_| effect.text_knob() == Some(knob));
        let period = |longest| text_run.or_else(|| periods.shortest(knob, longest));
        layer.retimed.extend(own_motion::fit(effect, knob, lap.clone(), period).map(|retiming| (knob, retiming)));
        true
    })
}

/// A wipe brings in only one screen, so a start with several is reached as a monitor that is switched off and on.
fn way_into(show: &Show, lap: &Range<Time>) -> Join {
    let style = if show.part_at(lap.start).machine().is_some() { JoinStyle::Wipe } else { JoinStyle::Collapse };
    Join { style, length: show.tempo().beat().min((lap.end - lap.start).times(Bars::BEAT.0)) }
}

fn text_warning(layer: &Layer) -> Option<String> {
    let (travel, time) = (layer.effect.text_knob()?, own_motion::text_time(layer)?);
    let swings = layer.retimed.iter().any(|(knob, it)| *knob == travel && it.way == WayBack::ToAndFro);
    swings.then(|| {
        let name = layer.name();
        format!(
            "the text of `{name}` takes {time} to pass, so in this loop it only swings to and fro; leave out --length"
        )
    })
}
