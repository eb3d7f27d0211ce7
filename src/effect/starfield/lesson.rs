//! The stars in steps.

use super::{DepthCues, Depths, Settings, Starfield};
use crate::effect::{Dial, Effect, Exhibit, Step};
use crate::math::{Fixed, Time};

const DOTS: usize = 0;
const DIVISION: usize = 1;
const OWN_DEPTHS: usize = 2;
const BRIGHTNESS: usize = 3;

/// Much further, and a sheet of stars has left the screen.
const SHEET_TRAVEL: Dial = Dial::new("travel", 0, 3000);
const TRAVEL: Dial = Dial::new("travel", 0, Depths::OURS.range);

pub const STEPS: [Step; 4] = [
    Step {
        title: "A list of dots",
        sentence: "Each star is a random x and y, which never change. None is near the middle, because we are going \
                   to fly through there.",
        dials: &[Dial::new("density", 0, 1)],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Divide by depth",
        sentence: "Give them all one depth z, and plot each at x / z and y / z. As z counts down the sheet grows, \
                   slowly while it is far and quickly once it is near.",
        dials: &[SHEET_TRAVEL],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "A depth for each",
        sentence: "Now every star has its own z, and goes back to the far end when that runs out. A streak shows the \
                   way that it has come: straight out from the middle.",
        dials: &[TRAVEL, Dial::new("streak", 0, 1000)],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Near is bright",
        sentence: "The same z picks one of six color registers, from dim blue to white. Stars fade in at the far end, \
                   so nobody sees them start over.",
        dials: &[TRAVEL, Dial::new("flare", 0, 5)],
        exhibit: Exhibit::Colors,
    },
];

pub fn settings(stars: &Starfield, step: usize, time: Time) -> Settings {
    let usual = stars.settings_at(time);
    let travel = TRAVEL.wrap(usual.travel);
    match step {
        DOTS => usual,
        DIVISION => Settings { travel: SHEET_TRAVEL.wrap(time.seconds() * 600), ..usual },
        _ => Settings { travel, streak: Fixed::int(150), ..usual },
    }
}

pub fn cues(step: usize) -> DepthCues {
    DepthCues { divides: step >= DIVISION, own_depths: step >= OWN_DEPTHS, brightens: step >= BRIGHTNESS }
}
