//! The monitor, through its public interface.

use glam::{IVec2, UVec2};
use proptest::prelude::*;

use crate::machine::{Coding, Frame, Model};
use crate::math::{Fixed, scatter, simd};
use crate::monitor::*;
use crate::palette::{Rgb, Rgba};
use crate::tests::seeded;

const LOOKS: [Look; 2] = [Look::Sharp, Look::Crt];
const UNWRITTEN: Rgba = Rgba([1, 2, 3, 0]);
const WHITE: Rgb = Rgb::hex(0xffffff);
const ORANGE: Rgb = Rgb::hex(0xe08020);
const BLUE: Rgb = Rgb::hex(0x2050c0);

fn percent(value: i64) -> Fixed {
    Fixed::ratio(value, 100)
}

fn painted(model: Model, colors: &[Rgb], index_at: impl Fn(usize, usize) -> usize) -> Frame {
    let mut frame = Frame::new(model);
    for (y, (indices, palette)) in frame.rows_mut().enumerate() {
        indices.iter_mut().enumerate().for_each(|(x, index)| *index = (index_at(x, y) % colors.len()) as u8);
        *palette = colors.iter().copied().collect();
    }
    frame
}

fn flat(model: Model, color: Rgb) -> Frame {
    painted(model, &[color], |_, _| 0)
}

/// Blocks of random colors.
fn quilt(model: Model, block: usize) -> Frame {
    let colors: Vec<_> = (0..32).map(scatter).map(Rgb::hex).collect();
    painted(model, &colors, |x, y| scatter((x / block + y / block * 1000) as u32) as usize)
}

fn placed(frame: &Frame, placement: Placement) -> Scene<'_> {
    Scene { screens: [Screen { frame, placement, cutout: Cutout::Whole }].into_iter().collect(), ..Scene::default() }
}

fn alone(frame: &Frame) -> Scene<'_> {
    placed(frame, Placement::FULL)
}

#[derive(PartialEq)]
struct Picture {
    pixels: Vec<Rgba>,
    width: usize,
}

impl Picture {
    fn of(scene: &Scene, look: Look, (width, height): (usize, usize)) -> Self {
        let mut pixels = vec![UNWRITTEN; width * height];
        Monitor::default().draw(scene, look, &mut Canvas::new(&mut pixels, UVec2::new(width as u32, height as u32)));
        assert!(pixels.iter().all(|pixel| pixel.0[3] == 255), "every pixel is written, and opaque");
        Self { pixels, width }
    }

    fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.width + x].rgb()
    }

    fn row(&self, y: usize) -> Vec<Rgb> {
        (0..self.width).map(|x| self.at(x, y)).collect()
    }

    fn column(&self, x: usize) -> Vec<Rgb> {
        (0..self.pixels.len() / self.width).map(|y| self.at(x, y)).collect()
    }

    fn count(&self, color: Rgb) -> usize {
        self.pixels.iter().filter(|pixel| pixel.rgb() == color).count()
    }

    /// The sum of all levels, after `curve`.
    fn total(&self, curve: impl Fn(u8) -> f64) -> f64 {
        let table: [f64; 256] = std::array::from_fn(|level| curve(level as u8));
        self.pixels.iter().flat_map(|pixel| pixel.rgb().0).map(|level| table[usize::from(level)]).sum()
    }
}

fn linear(level: u8) -> f64 {
    let level = f64::from(level) / 255.0;
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

/// The dark pixels before the first lit one, the pixels from there to the last lit one, and those after it.
fn margins(line: &[Rgb]) -> [usize; 3] {
    let lit = |color: &Rgb| *color != Rgb::default();
    let (first, last) = (line.iter().position(lit).unwrap(), line.iter().rposition(lit).unwrap());
    [first, last + 1 - first, line.len() - 1 - last]
}

#[test]
fn a_lone_screen_is_centered_fills_one_axis_and_has_its_pixel_shape() {
    let desktops = [4, 5, 6, 8].map(|quarters| (240 * quarters, 135 * quarters));
    for (model, pixel_shape) in Model::ALL.into_iter().zip([0.52, 0.919, 1.0, 1.0, 5.0 / 3.0]) {
        let frame = flat(model, ORANGE);
        for size in desktops.into_iter().chain([(1024, 768), (601, 1003), (1720, 719), (333, 333)]) {
            let picture = Picture::of(&alone(&frame), Look::Sharp, size);
            let [left, width, right] = margins(&picture.row(size.1 / 2));
            let [top, height, bottom] = margins(&picture.column(size.0 / 2));
            assert!(left.abs_diff(right) <= 1 && top.abs_diff(bottom) <= 1, "{model} is centered in {size:?}");
            assert!(width == size.0 || height == size.1, "{model} fills an axis of {size:?}");
            let shape = (width * frame.height()) as f64 / (height * frame.width()) as f64;
            assert!((shape / pixel_shape - 1.0).abs() < 0.003, "{model} has pixels of {shape} in {size:?}");
            assert_eq!(picture.count(ORANGE), width * height, "{model} keeps its exact color in {size:?}");
            let rect = screen_rect(model, &Placement::FULL, UVec2::new(size.0 as u32, size.1 as u32));
            assert_eq!(rect, Rect::new(left as i32, top as i32, width as i32, height as i32));
        }
    }
}

#[test]
fn a_one_pixel_grid_keeps_every_line_even_and_sharp() {
    for model in Model::ALL {
        for size in [(1920, 1080), (2194, 1234)] {
            let columns = painted(model, &[ORANGE, BLUE], |x, _| x);
            let rows = painted(model, &[ORANGE, BLUE], |_, y| y);
            let across = Picture::of(&alone(&columns), Look::Sharp, size).row(size.1 / 2);
            let down = Picture::of(&alone(&rows), Look::Sharp, size).column(size.0 / 2);
            for (line, count) in [(across, columns.width()), (down, rows.height())] {
                let [start, length, _] = margins(&line);
                let (line, pure) = (&line[start..][..length], |color: &Rgb| [ORANGE, BLUE].contains(color));
                assert!(line.windows(2).all(|pair| pair.iter().any(pure)), "{model}: one blended pixel an edge");
                let mut stripes: Vec<_> = line.iter().copied().filter(pure).collect();
                stripes.dedup();
                assert_eq!(stripes.len(), count, "{model}: no line is lost or cropped");
                // Each orange stripe, with its share of the blended pixels, is as wide as any other.
                for stripe in line.split(|&color| color == BLUE).filter(|stripe| stripe.contains(&ORANGE)) {
                    let width: f64 = stripe.iter().map(|color| f64::from(color.0[0] - 0x20) / 192.0).sum();
                    assert!((width - length as f64 / count as f64).abs() < 0.02, "{model}: a stripe of {width}");
                }
            }
        }
    }
}

#[test]
fn shrinking_averages_and_never_drops() {
    let checkers = painted(Model::Amiga, &[WHITE, Rgb::default()], |x, y| x + y);
    for size in [(1, 1), (16, 9), (53, 41), (100, 77)] {
        let level = Picture::of(&alone(&checkers), Look::Sharp, size).at(size.0 / 2, size.1 / 2).0[0];
        assert!(level.abs_diff(128) < 12, "checkers are {level} at {size:?}");
    }
}

#[test]
fn a_dot_keeps_its_light_while_its_screen_glides() {
    let dot = painted(Model::Amiga, &[Rgb::default(), WHITE], |x, y| usize::from((x, y) == (301, 100)));
    for size in [percent(40), percent(83), percent(150)] {
        let pitch = 360.0 / 256.0 * size.narrow(16) as f64 / 65536.0;
        for step in 0..12 {
            let (x, y) = (Fixed::ratio(step, 3000), Fixed::ratio(step, 4100));
            let scene = placed(&dot, Placement { x, y, size, ..Placement::FULL });
            let light = Picture::of(&scene, Look::Sharp, (640, 360)).total(f64::from) / 765.0;
            assert!((light / (pitch * pitch * 0.52) - 1.0).abs() < 0.05, "{light} at size {size}, step {step}");
        }
    }
}

#[test]
fn the_crt_keeps_mean_brightness() {
    for model in Model::ALL {
        let grays = [0x404040, 0x808080, 0xc0c0c0, 0xffffff].map(|gray| flat(model, Rgb::hex(gray)));
        for (number, frame) in grays.into_iter().chain([quilt(model, 12)]).enumerate() {
            let [sharp, crt] = LOOKS.map(|look| Picture::of(&alone(&frame), look, (1440, 1080)));
            let [levels, light] = [f64::from, linear].map(|curve| crt.total(curve) / sharp.total(curve));
            assert!((levels - 1.0).abs() < 0.04, "{model}, picture {number}: {levels} in sRGB");
            assert!((light - 1.0).abs() < 0.05, "{model}, picture {number}: {light} in linear light");
        }
    }
}

#[test]
fn scanlines_show_when_there_is_room_and_never_beat() {
    for model in Model::ALL {
        let frame = flat(model, Rgb::hex(0x909090));
        for height in (150..1500).step_by(37).chain([360, 480, 720, 768, 1080, 1440, 2160]) {
            // A thin slice through the middle of a screen of that height.
            let full = screen_rect(model, &Placement::FULL, UVec2::new(16, height as u32)).size.y;
            let placement = Placement { size: Fixed::int(height as i32) / full, ..Placement::FULL };
            let column = Picture::of(&placed(&frame, placement), Look::Crt, (16, height)).column(8);
            let light: Vec<_> = column[2..height - 2].iter().map(|color| linear(color.0[1])).collect();

            // Moire is what remains when the eye has blurred the scanlines away.
            let pitch = height as f64 / frame.height() as f64;
            let sigma = pitch.max(3.0);
            let bell: Vec<_> =
                (0..(6.0 * sigma) as usize).map(|n| (-(n as f64 / sigma - 3.0).powi(2) / 2.0).exp()).collect();
            let blurred = light.windows(bell.len()).map(|rows| rows.iter().zip(&bell).map(|(a, b)| a * b).sum());
            assert!(contrast(blurred) < 0.01, "{model} beats at {height} rows");
            let lines = contrast(light.into_iter());
            assert!(
                if pitch > 3.5 { lines > 0.1 } else { pitch > 2.2 || lines == 0.0 },
                "{model} at {height}: {lines}"
            );
        }
    }
}

fn contrast(values: impl Iterator<Item = f64>) -> f64 {
    let (least, most) = values.fold((f64::MAX, 0.0_f64), |(least, most), value| (least.min(value), most.max(value)));
    (most - least) / (most + least)
}

#[test]
fn cutouts_take_over_their_part_and_leave_the_rest() {
    let (old, new) = (flat(Model::Tic80, ORANGE), flat(Model::Pico8, BLUE));
    let black = Rgb::default();
    // The center; left of the new screen; above the center; and far left.
    let probes = [(320, 180), (100, 180), (320, 20), (20, 180)];
    for (cutout, expected) in [
        (Cutout::Whole, [BLUE, ORANGE, BLUE, ORANGE]),
        (Cutout::Above(percent(-10)), [ORANGE, ORANGE, BLUE, ORANGE]),
        (Cutout::Slit(percent(10)), [BLUE, black, ORANGE, black]),
        (Cutout::Disc(percent(30)), [BLUE, ORANGE, ORANGE, ORANGE]),
        (Cutout::Disc(percent(70)), [BLUE, black, BLUE, ORANGE]),
        (Cutout::Curtains(percent(70)), [BLUE, ORANGE, BLUE, black]),
    ] {
        let mut scene = alone(&old);
        scene.screens.push(Screen { frame: &new, placement: Placement::FULL, cutout });
        let picture = Picture::of(&scene, Look::Sharp, (640, 360));
        assert_eq!(probes.map(|(x, y)| picture.at(x, y)), expected, "{cutout:?}");
    }
}

#[test]
fn a_genlock_shows_what_is_behind_color_0_and_leaves_no_dark_fringe() {
    let behind = flat(Model::Pico8, ORANGE);
    let over = |ink: Rgb, genlock: Fixed, look: Look| {
        let stripe = painted(Model::Amiga, &[WHITE, ink], |x, y| usize::from(x >= 321 && (101..157).contains(&y)));
        let mut scene = alone(&behind);
        let placement = Placement { genlock, ..Placement::FULL };
        scene.screens.push(Screen { frame: &stripe, placement, cutout: Cutout::Whole });
        Picture::of(&scene, look, (640, 360))
    };
    // Left of the stripe, on it, on it beside the narrower screen behind, and where there is nothing.
    let probes = |picture: Picture| [(300, 180), (340, 180), (530, 180), (530, 20)].map(|(x, y)| picture.at(x, y));
    assert_eq!(probes(over(BLUE, Fixed::ONE, Look::Sharp)), [ORANGE, BLUE, BLUE, Rgb::default()]);
    assert_eq!(probes(over(BLUE, Fixed::ZERO, Look::Sharp)), [WHITE, BLUE, BLUE, WHITE]);
    assert_eq!(probes(over(BLUE, Fixed::HALF, Look::Sharp))[3], Rgb::hex(0x808080));
    assert_eq!(over(BLUE, Fixed::ONE, Look::Crt).row(20), Picture::of(&alone(&behind), Look::Crt, (640, 360)).row(20));

    let alike = over(ORANGE, Fixed::ONE, Look::Sharp);
    for color in [&alike.row(180)[150..490], &alike.column(400)].concat() {
        assert!(color.0.into_iter().zip(ORANGE.0).all(|(is, was)| is.abs_diff(was) <= 1), "{color:?}");
    }
}

#[test]
fn a_border_carries_color_0_to_the_edges_scanlines_and_all() {
    let frame = painted(Model::Amiga, &[BLUE, ORANGE], |x, _| usize::from(!(100..540).contains(&x)));
    for look in LOOKS {
        let picture =
            Picture::of(&placed(&frame, Placement { border: Fixed::ONE, ..Placement::FULL }), look, (1280, 720));
        assert!(picture.column(0) == picture.column(640) && picture.column(1279) == picture.column(640), "{look:?}");
    }
}

#[test]
fn a_collapsed_screen_is_a_beam() {
    let frame = quilt(Model::Pico8, 3);
    let collapsed = placed(&frame, Placement { collapse: Fixed::ONE, y: percent(25), ..Placement::FULL });
    let beam = Beam { y: percent(25), length: Fixed::ONE, light: percent(150) };
    let beam = Scene { beams: [beam].into_iter().collect(), ..Scene::default() };
    let picture = Picture::of(&collapsed, Look::Crt, (1280, 720));
    assert!(picture == Picture::of(&beam, Look::Crt, (1280, 720)));
    assert_eq!(picture.at(640, 540), WHITE);
}

fn caption(text: &str, align: Align, typed: Fixed) -> Caption<'_> {
    let placement = CaptionPlacement { size: Fixed::ONE, opacity: Fixed::ONE, typed, ..CaptionPlacement::default() };
    Caption { text, align, placement }
}

#[test]
fn captions_are_crisp_aligned_accented_and_typed() {
    let draw = |text, align, typed, size| {
        let scene = Scene { captions: [caption(text, align, typed)].into_iter().collect(), ..Scene::default() };
        Picture::of(&scene, Look::Crt, size)
    };
    let small = draw("HH*HH*", Align::Left, Fixed::ONE, (640, 360));
    let ink = small.count(PAPER);
    assert!(ink > 0 && small.count(ACCENT) == ink);
    assert_eq!(margins(&small.row(180))[0], 320);
    assert_eq!(margins(&draw("HH", Align::Right, Fixed::ONE, (640, 360)).row(180))[2], 320);
    assert_eq!(draw("HH*HH*", Align::Center, Fixed::ONE, (1920, 1080)).count(PAPER), 9 * ink);
    let half = draw("HH*HH*", Align::Left, Fixed::HALF, (640, 360));
    assert_eq!((half.count(PAPER), half.count(ACCENT)), (ink, 0));
}

#[test]
fn painting_blends_and_is_cut_off_at_the_edges() {
    let mut pixels = vec![Rgba::from(BLUE); 40 * 30];
    let mut canvas = Canvas::new(&mut pixels, UVec2::new(40, 30));
    canvas.shade(Rect::new(-5, 28, 100, 100), ORANGE, Fixed::HALF);
    canvas.part(Rect::new(30, -4, 50, 6)).fill(Rect::new(1, 1, 99, 99), ACCENT);
    let pen = Pen::new(2, WHITE);
    assert_eq!(pen.write(&mut canvas, IVec2::new(-3, 2), "Hello, world").x, pen.width("Hello, world") - 3);
    let picture = Picture { pixels, width: 40 };
    assert_eq!((picture.count(Rgb::hex(0x806870)), picture.count(ACCENT)), (80, 9));
    assert!(picture.count(WHITE) > 100);
}

#[test]
fn a_crop_shows_the_same_pixels_with_the_glow_and_the_held_colors_from_beside_it() {
    let mut held = painted(Model::Amiga, &[ORANGE, BLUE], |x, _| x);
    for (indices, palette) in held.rows_mut() {
        // Only the blue gun changes, so red and green come all the way from the left edge.
        indices[1..].iter_mut().zip(0..).for_each(|(index, x)| *index = 16 + scatter(x) as u8 % 16);
        palette.coding = Coding::HoldAndModify;
    }
    for frame in [quilt(Model::Amiga, 3), quilt(Model::Vic20, 3), held] {
        let whole = Picture::of(&alone(&frame), Look::Crt, (1280, 720));
        for crop in [10, 21, 33] {
            let cropped = placed(&frame, Placement { crop: percent(crop), ..Placement::FULL });
            let seen = 641 - 36 * crop as usize / 10..639 + 36 * crop as usize / 10;
            assert_eq!(Picture::of(&cropped, Look::Crt, (1280, 720)).row(360)[seen.clone()], whole.row(360)[seen]);
        }
    }
}

#[test]
fn the_largest_and_the_emptiest_canvases_work() {
    let frame = flat(Model::Tic80, ORANGE);
    for size in [(0, 0), (0, 9), (9, 0), (1, 1), (7680, 1), (1, 4320), (7680, 4320)] {
        let picture = Picture::of(&alone(&frame), Look::Sharp, size);
        assert_eq!(picture.count(ORANGE) > 0, size.0 * size.1 > 0, "{size:?}");
    }
}

fn between(least: i64, most: i64) -> impl Strategy<Value = Fixed> + Clone {
    let anywhere = (least << 32..=most << 32).prop_map(Fixed::from_bits);
    let tiny = (0..32).prop_map(|bit| Fixed::from_bits(1_i64 << bit));
    prop_oneof![3 => anywhere.clone(), 3 => anywhere.prop_map(|x| x / 4), 1 => tiny, 1 => (least..=most).prop_map(|x| Fixed::int(x as i32))]
}

fn any_screen() -> impl Strategy<Value = (usize, Placement, Cutout)> {
    let (place, share) = (between(-4, 4), between(0, 1));
    let switch = prop_oneof![2 => Just(Fixed::ZERO), 1 => Just(Fixed::ONE), 1 => share.clone()];
    let (size, crop) = (between(0, 4), between(0, 4));
    let (shares, switches) = (prop::array::uniform3(share), prop::array::uniform2(switch));
    let placement = (place.clone(), place.clone(), size, crop, shares, switches).prop_map(
        |(x, y, size, crop, [collapse, light, bezel], [genlock, border])| Placement {
            x: x / 4,
            y: y / 4,
            size,
            crop,
            collapse,
            light,
            bezel,
            genlock,
            border,
        },
    );
    let cutouts = [|_| Cutout::Whole, Cutout::Above, Cutout::Slit, Cutout::Disc, Cutout::Curtains];
    (0..5_usize, placement, (0..5_usize, place).prop_map(move |(kind, reach)| cutouts[kind](reach)))
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_scene_is_the_same_at_every_vector_level_and_allocates_nothing(
        screens in prop::collection::vec(any_screen(), 0..4),
        (y, length, light) in (between(-4, 4), between(0, 4), between(0, 2)),
        text in "[a-c *\n→é漢]{0,12}",
        size in prop_oneof![(1..12_usize, 1..12_usize), (1..500_usize, 1..400_usize)],
        look in prop::sample::select(&LOOKS[..]),
    ) {
        static FRAMES: std::sync::LazyLock<[Frame; 5]> = std::sync::LazyLock::new(|| Model::ALL.map(|model| quilt(model, 1)));
        let scene = Scene {
            screens: screens.iter().map(|&(model, placement, cutout)| Screen { frame: &FRAMES[model], placement, cutout }).collect(),
            beams: [Beam { y, length, light }].into_iter().collect(),
            captions: [caption(&text, Align::Center, light)].into_iter().collect(),
        };
        let expected = Picture::of(&scene, look, size);
        for level in simd::levels().into_iter().skip(1) {
            prop_assert!(simd::with_level(level, || Picture::of(&scene, look, size)) == expected);
        }

        // The seams between bands do not show, wherever they fall.
        let (area, mut streamed) = (UVec2::new(size.0 as u32, size.1 as u32), Vec::<Rgba>::new());
        Monitor::default().stream(&scene, look, area, 1 + size.0 % 9, |_, pixels| streamed.extend(pixels));
        prop_assert!(streamed == expected.pixels);

        // Nothing is left over from an earlier scene, either.
        let (mut monitor, mut pixels) = (Monitor::default(), vec![UNWRITTEN; size.0 * size.1]);
        let mut canvas = Canvas::new(&mut pixels, area);
        monitor.draw(&alone(&FRAMES[3]), Look::Crt, &mut canvas);
        prop_assert_eq!(allocation_counter::measure(|| monitor.draw(&scene, look, &mut canvas)).count_total, 0);
        prop_assert!(pixels == expected.pixels);
    }
}
