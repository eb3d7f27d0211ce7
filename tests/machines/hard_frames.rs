//! Picks the frames of a show that ask most of the Amiga, by what their copper lists do.

use std::collections::BTreeSet;

use rasterline::internals::Target;
use rasterline::machine::amiga::{Amiga, Copper, FIRST_LINE, ROWS, Register};
use rasterline::machine::{Model, Rack};
use rasterline::math::Time;
use rasterline::{Part, Show};

use crate::is_blank;

/// The mode and the start of the fetch, which tells whether a row scrolls.
type Display = [u16; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Feat {
    /// One row is displayed otherwise than the one above.
    Change(Display, Display),
    /// The same, with no move to spare.
    FullChange(Display, Display),
    /// A line has that many moves, and the show has none with more in that display.
    Moves(Display, usize),
    /// Line 255, after which the copper's count of lines wraps, has no move to spare.
    FullLine255(Display),
}

fn feats(amiga: &Amiga) -> BTreeSet<Feat> {
    let (mut copper, mut feats, mut above) = (Copper::new(amiga.copper_list()), BTreeSet::new(), None);
    for line in 0..FIRST_LINE + ROWS {
        let work = copper.run_line(line);
        if line < FIRST_LINE {
            continue;
        }
        let display = [Register::BPLCON0, Register::DDFSTRT].map(|register| copper.registers().get(register));
        let is_full = work.moves == work.allowance;
        if let Some(above) = above.replace(display).filter(|&above| above != display) {
            feats.insert(Feat::Change(above, display));
            feats.extend(is_full.then_some(Feat::FullChange(above, display)));
        }
        feats.insert(Feat::Moves(display, work.moves));
        feats.extend((is_full && line == 255).then_some(Feat::FullLine255(display)));
    }
    feats
}

/// Frames that a disk can hold, counted at 50 a second, which between them have every feat of the show. Each part that
/// shows an Amiga gets some more that are evenly spread, until there are `at_least` in all.
pub fn pick(show: &Show, at_least: usize) -> BTreeSet<i64> {
    let mut rack = Rack::default();
    let mut examine = |frame| {
        Target::Amiga.run(show, Time::of_frame(frame, 50), &mut rack).ok()?;
        // A blank frame cannot be told from a disk that has not booted.
        (!is_blank(&rack.frame(Model::Amiga).to_rgba())).then(|| (frame, feats(&rack.amiga)))
    };
    let frames_of = |part: &Part| part.start().frame(50) + 1..(part.start() + part.length()).frame(50);
    let parts = show.parts().iter().map(|part| frames_of(part).filter_map(&mut examine).collect());
    let parts: Vec<Vec<_>> = parts.filter(|frames: &Vec<_>| !frames.is_empty()).collect();
    let frames = parts.concat();

    let all: BTreeSet<_> = frames.iter().flat_map(|(_, feats)| feats).copied().collect();
    let is_outdone = |feat: &Feat| {
        matches!(*feat, Feat::Moves(display, moves)
        if all.range(Feat::Moves(display, moves + 1)..=Feat::Moves(display, usize::MAX)).next().is_some())
    };
    let mut wanted: BTreeSet<_> = all.iter().filter(|feat| !is_outdone(feat)).copied().collect();
    let mut picked = BTreeSet::new();
    while !wanted.is_empty() {
        let (frame, feats) = frames.iter().max_by_key(|(_, feats)| feats.intersection(&wanted).count()).unwrap();
        println!("frame {frame} has {:x?}", feats.intersection(&wanted).collect::<Vec<_>>());
        wanted.retain(|feat| !feats.contains(feat));
        picked.insert(*frame);
    }

    let each = at_least.saturating_sub(picked.len()).div_ceil(parts.len()).max(1);
    for part in parts {
        let others: Vec<_> = part.iter().map(|&(frame, _)| frame).filter(|frame| !picked.contains(frame)).collect();
        picked.extend((1..=each).map(|nth| others[others.len() * nth / (each + 1)]));
    }
    picked
}
