//! Pictures that must not change by accident: every effect alone, and the released show as its viewers see it.
//!
//! `RASTERLINE_BLESS=1 cargo test --lib tests::show::golden` accepts new ones. A failure leaves the actual one
//! in `target/tmp`.

use glam::UVec2;
use image::RgbaImage;

use super::{alone, built_in, in_repository, is_blessing};
use crate::load::{Catalog, Source};
use crate::math::Time;
use crate::monitor::{Canvas, Look};
use crate::palette::Rgba;
use crate::render::{Probe, Renderer, View};
use crate::show::Show;

/// A part of the released show for each machine, and the one that has them all.
const ON_EACH_MACHINE: [&str; 6] = ["chessboard", "sphere", "tunnel", "tunnel-pico8", "plasma", "finale"];

/// Holds pictures, each with its name and width, against their files in a folder of `tests/golden`.
pub fn assert_unchanged(folder: &str, pictures: impl IntoIterator<Item = (String, Vec<Rgba>, u32)>) {
    let mut changed = Vec::new();
    for (name, pixels, width) in pictures {
        let actual =
            RgbaImage::from_raw(width, pixels.len() as u32 / width, bytemuck::cast_slice(&pixels).to_vec()).unwrap();
        let file = format!("{name}.png");
        let golden = in_repository("tests/golden").join(folder).join(&file);
        if image::open(&golden).is_ok_and(|golden| golden.into_rgba8() == actual) {
            continue;
        }
        if is_blessing() {
            actual.save(&golden).unwrap();
        } else {
            let scratch = in_repository("target/tmp");
            std::fs::create_dir_all(&scratch).unwrap();
            actual.save(scratch.join(&file)).unwrap();
            changed.push(file);
        }
    }
    assert_eq!(changed, [""; 0]);
}

fn released() -> Show {
    built_in(Source::File(in_repository("tests/shows/format-1/show.toml")))
}

fn seen(show: &Show, time: Time, view: &View, size: UVec2) -> Vec<Rgba> {
    let mut pixels = vec![Rgba::BLACK; size.element_product() as usize];
    Renderer::default().render(show, time, view, &mut Canvas::new(&mut pixels, size));
    pixels
}

fn middle_of(show: &Show, part: &str) -> Time {
    let part = show.part_named(part).unwrap();
    part.start() + Time::from_ticks(part.length().ticks() / 2)
}

#[test]
fn each_effect_alone() {
    let frames = Catalog::default().effects().flat_map(|(name, model)| {
        let show = alone(name).load().unwrap();
        [7_300, 116_000].map(|millis| {
            let pixels = Renderer::default().native(&show, Time::from_millis(millis)).unwrap().to_rgba();
            (format!("{name}-{millis}"), pixels, model.size().x)
        })
    });
    assert_unchanged("", frames);
}

/// A strip for each part: three of its frames, and then the join into the next.
#[test]
fn each_part_and_join_of_format_1() {
    let (show, size) = (released(), UVec2::new(320, 180));
    let strips = show.parts().iter().map(|part| {
        let within = [1, 3, 5].map(|sixths| Time::from_ticks(part.length().ticks() * sixths / 6));
        let times = within.into_iter().chain([part.length() - Time::from_millis(170)]);
        let strip = times.flat_map(|time| seen(&show, part.start() + time, &View::default(), size));
        (part.name().to_owned(), strip.collect(), size.x)
    });
    assert_unchanged("format-1", strips);
}

/// Scanlines need a full-size picture, of which a band across the middle is kept.
#[test]
fn both_looks_on_each_machine() {
    let (show, size) = (released(), UVec2::new(1920, 1080));
    let band = 520 * size.x as usize..544 * size.x as usize;
    let looks = [("crt", Look::Crt), ("sharp", Look::Sharp)].map(|(name, look)| {
        let view = View { look, ..View::default() };
        let bands = ON_EACH_MACHINE.map(|part| seen(&show, middle_of(&show, part), &view, size)[band.clone()].to_vec());
        (format!("look-{name}"), bands.concat(), size.x)
    });
    assert_unchanged("format-1", looks);
}

#[test]
fn the_xray_of_each_machine() {
    let (show, size) = (released(), UVec2::new(640, 360));
    let view = View { xray: Some(Probe::default()), ..View::default() };
    let pages = ON_EACH_MACHINE.map(|part| (part.to_owned(), seen(&show, middle_of(&show, part), &view, size), size.x));
    assert_unchanged("xray", pages);
}

/// A strip for each effect that has steps: its page of knobs, and then each step.
#[test]
fn the_knobs_and_steps_of_each_lesson() {
    let size = UVec2::new(640, 360);
    let strips = Catalog::default().effects().filter_map(|(name, _)| {
        let show = alone(name).load().unwrap();
        let steps = Some(show.parts()[0].layers()[0].effect().steps().len()).filter(|&steps| steps > 0)?;
        let probes = [Probe::default().with_knobs()].into_iter().chain((0..steps).map(Probe::at_step));
        let views = probes.map(|probe| View { look: Look::Sharp, xray: Some(probe), ..View::default() });
        let strip = views.flat_map(|view| seen(&show, Time::from_millis(7_300), &view, size));
        Some((format!("steps-{name}"), strip.collect(), size.x))
    });
    assert_unchanged("xray", strips);
}
