//! The X-ray, as it appears on a canvas.

use std::time::Duration;

use glam::{IVec2, UVec2};

use crate::effect::Trick;
use crate::load::{Catalog, Recipe, Source};
use crate::machine::{Frame, Model};
use crate::math::{Time, scatter};
use crate::monitor::{ACCENT, ALARM, Canvas, Cutout, Look, Monitor, Placement, Rect, Scene, Screen, screen_rect};
use crate::palette::{Rgb, Rgba};
use crate::render::{Probe, Renderer, View};
use crate::show::Show;
use crate::xray::layout::{self, Zoom};
use crate::xray::{Lens, Touch};

const SIZE: UVec2 = UVec2::new(1920, 1080);
const SMALL: UVec2 = UVec2::new(640, 360);
/// The lesson under the picture.
const WORDS: Rect = Rect::new(0, 230, 350, 90);
/// Late enough for the tunnel to have its top layer.
const TIME: Time = Time::from_millis(44_300);

fn effect(name: &str) -> Show {
    Recipe { effect: Some(name.into()), ..Recipe::default() }.load().unwrap()
}

#[derive(PartialEq)]
struct Picture {
    pixels: Vec<Rgba>,
    size: UVec2,
}

impl Picture {
    fn drawn(size: UVec2, draw: impl FnOnce(&mut Canvas)) -> Self {
        let mut pixels = vec![Rgba([0; 4]); size.element_product() as usize];
        draw(&mut Canvas::new(&mut pixels, size));
        assert!(pixels.iter().all(|pixel| pixel.0[3] == 255), "every pixel of {size} is written");
        Self { pixels, size }
    }

    fn at(&self, point: IVec2) -> Rgb {
        self.pixels[(point.y * self.size.x as i32 + point.x) as usize].rgb()
    }

    fn crop(&self, rect: Rect) -> Vec<Rgb> {
        points(rect.size).map(|point| self.at(rect.corner + point)).collect()
    }
}

fn points(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

fn xray(renderer: &mut Renderer, show: &Show, time: Time, probe: Probe, size: UVec2) -> Picture {
    Picture::drawn(size, |canvas| {
        renderer.render(show, time, &View { look: Look::Sharp, xray: Some(probe), ..View::default() }, canvas)
    })
}

/// The probe after the mouse has passed these points, and keys have then moved the beam by `rows`.
fn probing(show: &Show, time: Time, size: UVec2, points: &[IVec2], rows: i32) -> Probe {
    let mut view = View { xray: Some(Probe::default()), ..View::default() };
    let mut touch = Touch { view: &mut view, show, time, canvas: size };
    points.iter().for_each(|&point| touch.point(point));
    touch.move_beam(rows);
    view.xray.unwrap()
}

/// The canvas pixel in the middle of a machine's pixel.
fn middle_of(pixel: IVec2, model: Model, size: UVec2) -> IVec2 {
    let window = Zoom::new(size).apply(layout::picture(model));
    let screen = screen_rect(model, &Placement::FULL, window.size.as_uvec2());
    window.corner + screen.corner + (pixel * 2 + 1) * screen.size / (model.size().as_ivec2() * 2)
}

/// A canvas pixel of a swatch, clear of its number.
fn inside_swatch(register: usize, size: UVec2) -> IVec2 {
    Zoom::new(size).apply(layout::swatch(register)).end() - 2
}

fn native(show: &Show, time: Time) -> Frame {
    Renderer::default().native(show, time).unwrap().clone()
}

#[test]
fn the_shrunken_picture_is_the_machines_own_but_for_the_beam() {
    let renderer = &mut Renderer::default();
    for (name, model) in Catalog::default().effects() {
        let (show, window) = (effect(name), Zoom::new(SIZE).apply(layout::picture(model)));
        let frame = native(&show, TIME);
        let screen = Screen { frame: &frame, placement: Placement::FULL, cutout: Cutout::Whole };
        let scene = Scene { screens: [screen].into_iter().collect(), ..Scene::default() };
        let expected =
            Picture::drawn(window.size.as_uvec2(), |canvas| Monitor::default().draw(&scene, Look::Sharp, canvas));
        // Between them, a beam at the top and one at the bottom leave all of it uncovered.
        let half = Rect::new(0, 0, window.size.x, window.size.y / 2 + 1);
        for (rows, clear) in [(999, half), (-999, Rect { corner: window.size - half.size, ..half })] {
            let picture = xray(renderer, &show, TIME, probing(&show, TIME, SIZE, &[], rows), SIZE);
            assert!(
                picture.crop(Rect { corner: window.corner + clear.corner, ..clear }) == expected.crop(clear),
                "{name}"
            );
        }
    }
}

#[test]
fn opening_it_leaves_no_trace_in_the_show() {
    let (show, renderer) = (Recipe::default().load().unwrap(), &mut Renderer::default());
    for time in show.parts().iter().map(|part| part.start() + Time::from_millis(5000)) {
        let plain = |renderer: &mut Renderer| {
            Picture::drawn(SMALL, |canvas| renderer.render(&show, time, &View::default(), canvas))
        };
        let before = (plain(renderer), xray(renderer, &show, time, Probe::default(), SMALL));
        for point in [IVec2::new(150, 100), inside_swatch(1, SMALL)] {
            xray(renderer, &show, time, Probe { trick: Trick::Off, ..probing(&show, time, SMALL, &[point], 0) }, SMALL);
        }
        assert!(before == (plain(renderer), xray(renderer, &show, time, Probe::default(), SMALL)), "at {time}");
    }
}

#[test]
fn the_swatches_are_the_registers_of_the_row_that_was_last_pointed_at() {
    let (show, renderer) = (Recipe::default().load().unwrap(), &mut Renderer::default());
    for part in show.parts().iter().filter(|part| part.machine().is_some()) {
        let time = part.start() + part.length() - Time::from_millis(3000);
        let frame = native(&show, time);
        for (row, rows_down) in [(0, 0), (41, 0), (90, 7), (frame.height() - 1, 0)] {
            let on_row = middle_of(IVec2::new(20, row as i32), frame.model(), SIZE);
            let pointed = xray(renderer, &show, time, probing(&show, time, SIZE, &[on_row], 0), SIZE);
            assert_eq!(pointed.at(on_row + IVec2::X * 60), ACCENT, "the beam is under the pointer in {}", part.name());
            let left = xray(renderer, &show, time, probing(&show, time, SIZE, &[on_row, IVec2::ZERO], rows_down), SIZE);
            let (indices, palette) = frame.row(row + rows_down as usize);
            for register in (0..16).chain(indices.iter().map(|&index| index.into())) {
                assert_eq!(left.at(inside_swatch(register, SIZE)), palette.get(register), "{}, row {row}", part.name());
            }
        }
    }
}

/// Points at a place, and checks that just the pixels whose index is `picked` light up.
fn assert_lights(name: &str, point: IVec2, picked: impl Fn(u8) -> bool) {
    // Large enough for every hires pixel to have an unblended middle.
    let (show, size) = (effect(name), SIZE * 2);
    let frame = native(&show, TIME);
    let pointer = Zoom::new(size).apply(Rect { corner: point, size: IVec2::ONE }).corner;
    let probe = probing(&show, TIME, size, &[pointer], -999);
    let picture = xray(&mut Renderer::default(), &show, TIME, probe, size);
    let mut lit = 0;
    for pixel in points(frame.model().size().as_ivec2()).filter(|pixel| pixel.y > 5) {
        let is_lit = picture.at(middle_of(pixel, frame.model(), size)) == Lens::LIGHT;
        assert_eq!(is_lit, picked(frame.row(pixel.y as usize).0[pixel.x as usize]), "{name} at {pixel}");
        lit += usize::from(is_lit);
    }
    assert!(lit > 0, "{name} has such pixels");
}

#[test]
fn pointing_at_a_color_a_plane_or_a_layer_lights_up_its_pixels() {
    for (name, register) in [("color-cycle", 25), ("sphere", 0), ("tunnel", 13), ("tunnel-pico8", 0), ("splits", 1)] {
        assert_lights(name, layout::swatch(register).corner, |index| usize::from(index) == register);
    }
    assert_lights("color-cycle", IVec2::new(400, 170), |index| index & 4 != 0);
    assert_lights("tunnel", IVec2::new(560, 120), |index| index >= 12);
}

#[test]
fn the_switch_changes_every_effect() {
    let renderer = &mut Renderer::default();
    for (name, model) in Catalog::default().effects() {
        let show = effect(name);
        let [on, off] = [Trick::On, Trick::Off]
            .map(|trick| xray(renderer, &show, TIME, Probe { trick, ..Probe::default() }, SMALL));
        assert!(on.crop(layout::picture(model)) != off.crop(layout::picture(model)), "{name}");
    }
}

#[test]
fn in_the_finale_it_follows_the_screen_that_is_pointed_at() {
    let (show, renderer) = (Recipe::default().load().unwrap(), &mut Renderer::default());
    let part = show.part_named("finale").unwrap();
    // The five are cropped to strips by now, and their whole screens overlap.
    let time = part.start() + Time::from_millis(20_000);
    let (moment, window) = (show.moment(part, time), Zoom::new(SIZE).apply(layout::STAGE));
    let mut rack = crate::machine::Rack::default();
    assert_eq!(part.screens_at(&moment).count(), 5);
    for (model, placement) in part.screens_at(&moment) {
        let screen = screen_rect(model, &placement, window.size.as_uvec2());
        let middle = window.corner + screen.corner + screen.size / 2;
        // Keys take the beam to the top row, where it is known exactly.
        let picture = xray(renderer, &show, time, probing(&show, time, SIZE, &[middle], -999), SIZE);
        part.run(model, &moment, Trick::On, &mut rack);
        let palette = rack.frame(model).row(0).1;
        assert!((0..16).all(|register| picture.at(inside_swatch(register, SIZE)) == palette.get(register)), "{model}");
    }
}

#[test]
fn pointing_at_a_layer_shows_its_lesson() {
    let (show, renderer) = (effect("color-cycle"), &mut Renderer::default());
    let mut words =
        |points: &[IVec2]| xray(renderer, &show, TIME, probing(&show, TIME, SMALL, points, 0), SMALL).crop(WORDS);
    let (own, first_tab) = (words(&[]), layout::TABS.corner + 4);
    assert!(words(&[first_tab]) == own);
    let second_tab = first_tab + IVec2::X * 62;
    assert!(words(&[second_tab]) != own);
    // The way from the picture to the sliders leads over the tabs.
    assert!(words(&[second_tab, IVec2::ZERO]) == own);
}

#[test]
fn pointing_at_the_floor_gives_its_formula_and_at_the_sky_its_lesson() {
    let (show, renderer) = (effect("chessboard"), &mut Renderer::default());
    let [away, sky, floor, beside] = [None, Some((300, 20)), Some((300, 200)), Some((400, 200))].map(|pixel| {
        let pointer = pixel.map(|pixel| middle_of(pixel.into(), Model::Amiga, SMALL));
        xray(renderer, &show, TIME, probing(&show, TIME, SMALL, pointer.as_slice(), 0), SMALL).crop(WORDS)
    });
    assert!(away == sky && floor != away && beside != away && floor != beside);
}

#[test]
fn a_plane_without_bits_takes_no_room() {
    // The floor has four planes, and bits in two. The fourth would begin here.
    let (show, place) = (effect("chessboard"), Rect::new(508, 150, 8, 100));
    let picture = xray(&mut Renderer::default(), &show, TIME, Probe::default(), SMALL);
    assert!(picture.crop(place).iter().all(|&color| color == picture.at(IVec2::ZERO)));
    assert_lights("chessboard", IVec2::new(400, 250), |index| index & 2 != 0);
}

#[test]
fn a_breach_is_told_in_red_while_it_lasts() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("crowded.toml");
    let floor = "effect = 'chessboard'\nsway = 0.3\npalettes = ['337 ddf']";
    let logo = "effect = 'logo'\nwords = 'MMMM'\nchrome = 1\nbands = 12\ny = 150\npalettes = ['fff f80 08f']";
    let part = |layers: &[&str]| {
        format!(
            "[[part]]\nname = '{}'\nbars = 2\nmusic = 'chessboard'\n[[part.layer]]\n{}\n",
            layers.len(),
            layers.join("\n[[part.layer]]\n")
        )
    };
    Recipe::default().unpack(folder.path()).unwrap();
    std::fs::write(
        &file,
        format!("format = 1\nscore = 'rasterline.score'\n{}{}", part(&[floor, logo]), part(&[floor])),
    )
    .unwrap();
    let show = Recipe { source: Source::File(file), ..Recipe::default() }.load().unwrap();
    let has_alarm = [1, 4].map(|second| {
        let picture = xray(&mut Renderer::default(), &show, Time::from_seconds(second), Probe::default(), SMALL);
        picture.pixels.contains(&ALARM.into())
    });
    assert_eq!(has_alarm, [true, false]);
}

#[test]
fn the_cost_shows_only_when_it_is_given() {
    let (show, renderer) = (effect("sphere"), &mut Renderer::default());
    let costs = [None, Some(Duration::from_micros(1250))];
    let [without, with] = costs.map(|cost| xray(renderer, &show, TIME, Probe { cost, ..Probe::default() }, SMALL));
    let (header, rest) = (Rect::new(0, 0, 640, 18), Rect::new(0, 18, 640, 342));
    assert!(with.crop(header) != without.crop(header) && with.crop(rest) == without.crop(rest));
}

#[test]
fn any_instant_size_and_probe_works_without_allocating() {
    let (show, renderer) = (Recipe::default().load().unwrap(), &mut Renderer::default());
    let mut pixels = vec![Rgba::BLACK; 900 * 700];
    for part in show.parts() {
        xray(renderer, &show, part.start(), Probe::default(), UVec2::new(900, 700));
    }
    let mut random = (0..).map(scatter);
    let mut below = |limit: u32| random.next().unwrap() % limit;
    for time in (0..).map(|step| Time::from_millis(430 * step)).take_while(|&time| Some(time) < show.length()) {
        let size = if below(4) == 0 { UVec2::new(below(6), below(6)) } else { UVec2::new(below(900), below(700)) };
        let pointers = [IVec2::NEG_ONE, UVec2::new(below(size.x + 1), below(size.y + 1)).as_ivec2()];
        let rows = [i32::MIN, i32::MAX, below(600) as i32 - 300][below(6).min(2) as usize];
        let probe = Probe {
            trick: [Trick::On, Trick::Off][below(2) as usize],
            cost: Some(Duration::MAX),
            ..probing(&show, time, size, &pointers[..below(6).min(2) as usize], rows)
        };
        let pixels = &mut pixels[..size.element_product() as usize];
        pixels.fill(Rgba([0; 4]));
        let view = View { look: Look::Crt, xray: Some(probe), ..View::default() };
        let allocations =
            allocation_counter::measure(|| renderer.render(&show, time, &view, &mut Canvas::new(pixels, size)));
        assert_eq!(allocations.count_total, 0, "at {time}");
        assert!(pixels.iter().all(|pixel| pixel.0[3] == 255), "{size} at {time}");
    }
}
