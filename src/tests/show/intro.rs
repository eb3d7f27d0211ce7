//! The intro is made for a face.

use glam::UVec2;
use image::{Rgb, RgbImage};

use super::{Workshop, built_in, instants, render};
use crate::load::{Recipe, Source};
use crate::math::Time;
use crate::render::Renderer;
use crate::show::Show;

/// The intro with a photo that is all green, a color that nothing else in it has.
fn with_photo(width: u32, height: u32, title: &str) -> Show {
    let workshop = Workshop::new();
    RgbImage::from_fn(width, height, |x, y| Rgb([0, 200 + ((x + y) % 41) as u8, 0]))
        .save(workshop.path("face.png"))
        .unwrap();
    let (picture, title) = (Some(workshop.path("face.png")), Some(title.into()));
    Recipe { source: Source::Intro, picture, title, ..Recipe::default() }.load().unwrap()
}

#[test]
fn nothing_is_ever_drawn_over_the_photo() {
    for (width, height, title) in [(360, 480, "Zoë 🎂"), (480, 360, "Many happy returns to Anna-Maria and Konstantin")]
    {
        let (show, mut renderer) = (with_photo(width, height, title), Renderer::default());
        for time in instants(&show, 10).filter(|&time| show.part_at(time).name() != "chessboard") {
            let pixels = renderer.native(&show, time).unwrap().to_rgba();
            let is_green = |&at: &usize| matches!(pixels[at].rgb().0, [red, green, blue] if green > 150 && red == blue && red < 120);
            let photo: Vec<_> = (0..pixels.len()).filter(is_green).collect();
            let (first, last) = (photo[0], photo[photo.len() - 1]);
            let (columns, rows) = (last % 640 - first % 640 + 1, last / 640 - first / 640 + 1);
            assert!(photo.len() == columns * rows && rows >= 180, "{} of {columns}x{rows} at {time}", photo.len());
        }
    }
}

#[test]
fn no_join_cuts_through_the_photo() {
    assert!(built_in(Source::Intro).parts()[1..].iter().all(|part| part.join.length == Time::ZERO));
}

#[test]
fn the_first_frame_has_photo_and_title_and_no_black_bars_flank_them() {
    const SIZE: UVec2 = UVec2::new(320, 180);
    let [show, other] = ["Zoë", "Max"].map(|title| with_photo(360, 480, title));
    let picture = |show, time| render(&mut Renderer::default(), show, time, SIZE);
    let first = picture(&show, Time::ZERO);
    assert!(first[70 * 320 + 160].rgb().0[1] > 150 && first != picture(&other, Time::ZERO));
    for time in [0, 6, 13, 18, 28].map(Time::from_seconds) {
        let pixels = picture(&show, time);
        for x in 0..320 {
            let lit = pixels.iter().skip(x).step_by(320).filter(|pixel| pixel.rgb().luma() > 16).count();
            assert!(lit > 60, "column {x} at {time}");
        }
    }
}
