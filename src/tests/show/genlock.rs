//! When an Amiga's screen lets another machine show through.

use glam::UVec2;

use super::{Workshop, render};
use crate::math::Time;
use crate::palette::Rgba;
use crate::render::Renderer;

const SIZE: UVec2 = UVec2::new(320, 180);
const WORLD: &str = "effect = 'world-tic80'";
const LOGO: &str = "[[part.layer]]\neffect = 'logo'\nwords = 'HI'";

/// The upper half of the picture, where the logo stands, and the lower.
fn halves(workshop: &Workshop, layers: &str, time: Time) -> [Vec<Rgba>; 2] {
    let mut upper = render(&mut Renderer::default(), &workshop.load_layer(layers).unwrap(), time, SIZE);
    let lower = upper.split_off(upper.len() / 2);
    [upper, lower]
}

#[test]
fn a_logo_floats_over_another_machine_unless_its_screen_is_a_picture_of_its_own() {
    let workshop = Workshop::new();
    let bare = halves(&workshop, WORLD, Time::ZERO);
    let unchanged = |rest: &str| {
        let seen = halves(&workshop, &format!("{WORLD}\n{rest}"), Time::ZERO);
        [0, 1].map(|half| seen[half] == bare[half])
    };
    assert_eq!(unchanged(LOGO), [false, true]);
    assert_eq!(unchanged(&format!("{LOGO}\nfrom = 1")), [true, true]);
    assert_eq!(unchanged(&format!("{LOGO}\n[part.screen.amiga]\ngenlock = 0")), [false, false]);
    assert_eq!(unchanged(&format!("{LOGO}\n[part.screen.amiga]\nsize = 0.5\nbezel = 1")), [false, false]);
    let on_sky = format!("[[part.layer]]\neffect = 'sky'\n{LOGO}");
    assert_eq!(unchanged(&on_sky), [false, false]);
    assert_eq!(unchanged(&format!("{on_sky}\n[part.screen.amiga]\ngenlock = 1")), [false, true]);
}

#[test]
fn a_floating_logo_comes_in_with_its_part() {
    let workshop = Workshop::new();
    let next = "[[part]]\nname = 'two'\nbars = 1\nmusic = 'chessboard'\njoin_beats = 4\n[[part.layer]]";
    // The wipe has come a little over halfway down.
    let [bare, with_logo] = ["", LOGO]
        .map(|logo| halves(&workshop, &format!("effect = 'sky'\n{next}\n{WORLD}\n{logo}"), Time::from_millis(5700)));
    assert!(bare[0] != with_logo[0] && bare[1] == with_logo[1]);
}
