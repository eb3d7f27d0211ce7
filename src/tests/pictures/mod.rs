//! Picture files, from their bytes to what each machine shows.

mod everyday;

use std::io::Cursor;

use image::{ImageEncoder, RgbImage, RgbaImage};
use proptest::prelude::*;

use crate::art::{AmigaPicture, CycleRange, VicPicture};
use crate::load::picture::decode;
use crate::machine::{Coding, Palette};
use crate::math::scatter;
use crate::palette::{AmigaColor, Rgb, Rgba, StColor, VicColor};
use crate::tests::seeded;

const BLACK: Rgb = Rgb([0; 3]);

fn noise(seed: usize, x: usize, y: usize) -> u8 {
    scatter((seed as u32).wrapping_mul(1 << 20) ^ (y * 1024 + x) as u32) as u8
}

/// Distinct colors in no order of brightness, none of them black.
fn palette(count: usize) -> Vec<Rgb> {
    (0..count as u32).map(|index| AmigaColor::new(0x123 + index * 0x2b7).rgb()).collect()
}

fn bytes_of(colors: &[Rgb]) -> Vec<u8> {
    colors.iter().flat_map(|color| color.0).collect()
}

fn indexed_png(width: usize, height: usize, colors: &[Rgb], index: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(bytes_of(colors));
    let indices: Vec<u8> = (0..width * height).map(|at| index(at % width, at / width)).collect();
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    file
}

fn saved(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// An IFF picture to be written.
#[derive(Clone, Default)]
struct Iff {
    size: (usize, usize),
    planes: u8,
    chunky: bool,
    packed: bool,
    masking: u8,
    chunks: Vec<(&'static str, Vec<u8>)>,
}

impl Iff {
    fn new(width: usize, height: usize, planes: u8) -> Self {
        Self { size: (width, height), planes, ..Self::default() }
    }

    fn with(mut self, id: &'static str, data: impl Into<Vec<u8>>) -> Self {
        self.chunks.push((id, data.into()));
        self
    }

    fn cycling(self, rate: u16, flags: u8, low: u8, high: u8) -> Self {
        self.with("CRNG", [0, 0, (rate >> 8) as u8, rate as u8, 0, flags, low, high])
    }

    /// The bit above the planes' is the mask's.
    fn bytes(&self, pixel: impl Fn(usize, usize) -> u32) -> Vec<u8> {
        let (width, height) = self.size;
        let pixel = |x: usize, y: usize| if x < width { pixel(x, y) } else { 0 };
        let mut lines: Vec<Vec<u8>> = Vec::new();
        for y in 0..height {
            let byte =
                |plane: u8, at: usize| (0..8).fold(0, |byte, x| byte << 1 | (pixel(8 * at + x, y) >> plane & 1) as u8);
            let line = |plane| (0..width.div_ceil(16) * 2).map(|at| byte(plane, at)).collect();
            match self.chunky {
                true => lines.push((0..width.next_multiple_of(2)).map(|x| pixel(x, y) as u8).collect()),
                false => lines.extend((0..self.planes + u8::from(self.masking == 1)).map(line)),
            }
        }
        let packed = |run: &[u8]| match run {
            [a, b] if a == b => vec![255, *a],
            _ => [&[128, 1], run].concat(),
        };
        let body = if self.packed { lines.concat().chunks(2).flat_map(packed).collect() } else { lines.concat() };
        let mut header = [(width as u16).to_be_bytes(), (height as u16).to_be_bytes()].concat();
        header.extend([0, 0, 0, 0, self.planes, self.masking, self.packed.into(), 0, 0, 1, 10, 11, 1, 64, 1, 0]);

        let mut form = if self.chunky { b"PBM ".to_vec() } else { b"ILBM".to_vec() };
        let odd = ("ANNO", b"odd".to_vec());
        for (id, data) in [("BMHD", header), odd].iter().chain(&self.chunks).chain(&[("BODY", body)]) {
            form.extend([id.as_bytes(), &(data.len() as u32).to_be_bytes(), data, &[0][..data.len() % 2]].concat());
        }
        [b"FORM", &(form.len() as u32).to_be_bytes(), form.as_slice()].concat()
    }
}

fn for_amiga(file: &[u8], colors: usize) -> AmigaPicture {
    decode(file).unwrap().for_amiga(colors)
}

fn amiga_screen(picture: &AmigaPicture) -> Vec<Vec<Rgb>> {
    let palette = Palette { coding: picture.coding, ..picture.colors.iter().map(|color| color.rgb()).collect() };
    let row = |y| {
        let mut pixels = vec![Rgba::BLACK; picture.bitmap.width()];
        palette.resolve(picture.bitmap.row(y), &mut pixels);
        pixels.into_iter().map(Rgba::rgb).collect()
    };
    (0..256).map(row).collect()
}

fn vic_screen(picture: &VicPicture) -> Vec<Vec<Rgb>> {
    let pixel = |x: usize, y: usize| {
        let (line, cell) = (picture.lines[y], picture.cells[y / 16][x / 4]);
        [line.background, line.border.into(), cell.into(), line.auxiliary][usize::from(picture.pairs.get(x, y))].rgb()
    };
    (0..160).map(|y| (0..100).map(|x| pixel(x, y)).collect()).collect()
}

#[track_caller]
fn assert_centered(picture: &AmigaPicture, (width, height): (usize, usize), wanted: impl Fn(usize, usize) -> Rgb) {
    let screen = amiga_screen(picture);
    let (left, top) = ((screen[0].len() - width) / 2, (256 - height) / 2);
    for (x, y) in (0..width * height).map(|at| (at % width, at / width)) {
        assert_eq!(screen[top + y][left + x], wanted(x, y), "at {x}, {y}");
    }
}

/// The mean color around a point that is given in hundredths of the screen.
fn mean_near(screen: &[Vec<Rgb>], x: usize, y: usize) -> [usize; 3] {
    let (x, y) = (x * screen[0].len() / 100, y * screen.len() / 100);
    let block = || screen[y - 6..y + 6].iter().flat_map(|row| &row[x - 2..x + 2]);
    [0, 1, 2].map(|gun| block().map(|color| usize::from(color.0[gun])).sum::<usize>() / 48)
}

/// The width and height of all that is bright.
fn bright_extent(screen: &[Vec<Rgb>]) -> (f32, f32) {
    let bright = |color: &Rgb| color.luma() > 128;
    let width = screen.iter().map(|row| row.iter().filter(|color| bright(color)).count()).max().unwrap();
    (width as f32, screen.iter().filter(|row| row.iter().any(bright)).count() as f32)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_ilbm_of_any_width_keeps_its_pixels(
        width in 1_usize..=320,
        height in 1_usize..9,
        planes in 1_u8..=5,
        (packed, chunky) in any::<(bool, bool)>(),
    ) {
        let colors = palette(1 << planes);
        let index = |x: usize, y| noise(width, x / 3, y) % (1 << planes);
        let iff = Iff { packed, chunky, ..Iff::new(width, height, if chunky { 8 } else { planes }) };
        let picture = for_amiga(&iff.with("CMAP", bytes_of(&colors)).bytes(|x, y| index(x, y).into()), 2);
        assert_centered(&picture, (width, height), |x, y| colors[usize::from(index(x, y))]);
    }

    #[test]
    fn whatever_a_vic20_can_show_is_shown_exactly(seed in 0_usize..4096, calm in 1_usize..12) {
        let color = |x: usize, y: usize| {
            let line = |slot| noise(seed + 1, slot, y);
            let four = [line(0) & 15, line(1) & 7, noise(seed + 2, x / 4, y / 16) & 7, line(2) & 15];
            four[usize::from(noise(seed, x / calm, y) & 3)]
        };
        let colors: Vec<Rgb> = VicColor::all().map(VicColor::rgb).collect();
        let screen = vic_screen(&decode(&indexed_png(100, 160, &colors, color)).unwrap().for_vic20());
        let wanted = (0..16_000).map(|at| colors[usize::from(color(at % 100, at / 100))]);
        prop_assert!(screen.concat().into_iter().eq(wanted));
    }

    #[test]
    fn a_damaged_ilbm_is_an_error_or_within_the_limits(
        damage in prop::collection::vec((0_usize..120, any::<u8>()), 1..6),
        planes in 1_u8..=8,
        packed: bool,
    ) {
        let iff = Iff { packed, ..Iff::new(24, 12, planes) }.with("CAMG", [0; 4]).cycling(900, 1, 2, 40);
        let mut file = iff.with("CMAP", bytes_of(&palette(256))).bytes(|x, y| noise(0, x, y).into());
        damage.into_iter().for_each(|(at, byte)| file[at] = byte);
        if let Ok(picture) = decode(&file) {
            let AmigaPicture { bitmap, coding, ranges, .. } = picture.for_amiga(22);
            let limit = if coding != Coding::Plain { 64 } else if bitmap.width() == 640 { 16 } else { 32 };
            prop_assert!(bitmap.height() == 256 && bitmap.pixels().iter().all(|&index| index < limit));
            prop_assert!(ranges.iter().all(|range| range.low < range.high && range.high < 32));
        }
    }
}

#[test]
fn an_indexed_png_or_gif_keeps_its_indices_and_is_padded_with_its_darkest() {
    let (colors, index) = (palette(32), |x: usize, y: usize| noise(1, x, y) % 32);
    let mut gif = Vec::new();
    let indices: Vec<u8> = (0..300 * 200).map(|at| index(at % 300, at / 300)).collect();
    let frame = gif::Frame::from_indexed_pixels(300, 200, indices, None);
    gif::Encoder::new(&mut gif, 300, 200, &bytes_of(&colors)).unwrap().write_frame(&frame).unwrap();
    for file in [indexed_png(300, 200, &colors, index), gif] {
        let picture = for_amiga(&file, 8);
        assert_eq!(picture.colors.map(AmigaColor::rgb).as_slice(), colors);
        assert!((0..300).all(|x| picture.bitmap.get(10 + x, 28 + 7) == index(x, 7)));
        assert_eq!(amiga_screen(&picture)[0][0], *colors.iter().min_by_key(|color| color.luma()).unwrap());
        assert_eq!(picture.ranges, []);
    }
}

#[test]
fn few_colors_fit_however_they_were_saved() {
    let (colors, index) = (palette(256), |x: usize, y: usize| noise(2, x, y) % 16 * 16 + 5);
    let wanted = |x, y| colors[usize::from(index(x, y))];
    let true_color = RgbImage::from_fn(320, 100, |x, y| image::Rgb(wanted(x as usize, y as usize).0));
    assert_centered(&for_amiga(&saved(true_color, image::ImageFormat::Png), 2), (320, 100), wanted);
    let hires = for_amiga(&indexed_png(640, 200, &colors, index), 2);
    assert_centered(&hires, (640, 200), wanted);
    assert!(hires.bitmap.pixels().iter().all(|&index| index < 16));
}

#[test]
fn ranges_keep_their_rates_and_directions() {
    let iff = Iff::new(32, 1, 5).with("CMAP", bytes_of(&palette(32))).cycling(2560, 3, 22, 30).cycling(500, 1, 3, 7);
    let idle = iff.cycling(36, 1, 1, 2).cycling(0, 1, 1, 2).cycling(900, 0, 1, 2).cycling(900, 1, 9, 9);
    let range = |low, high, rate, reverse| CycleRange { low, high, rate, reverse };
    assert_eq!(
        for_amiga(&idle.bytes(|x, _| x as u32), 22).ranges,
        [range(22, 30, 2560, true), range(3, 7, 500, false)]
    );
}

#[test]
fn a_256_color_picture_goes_on_cycling_at_the_same_pace() {
    let iff =
        Iff { chunky: true, ..Iff::new(640, 480, 8) }.with("CMAP", bytes_of(&palette(256))).cycling(3200, 2, 200, 231);
    let picture = for_amiga(&iff.bytes(|x, y| if y < 240 { x as u32 % 200 } else { 200 + x as u32 / 20 }), 16);
    assert_eq!(picture.ranges, [CycleRange { low: 8, high: 15, rate: 800, reverse: true }]);
    assert!(picture.bitmap.row(60).iter().all(|&index| index < 8));
    let mut steps = picture.bitmap.row(200).to_vec();
    steps.dedup();
    steps.retain(|&index| index != 0);
    assert_eq!(steps, [8, 9, 10, 11, 12, 13, 14, 15]);
}

#[test]
fn half_bright_and_hold_and_modify_are_kept() {
    let four_bit = [[0x00; 3], [0xf0, 0x90, 0x30]].concat();
    let decoded = |mode: u32, row: [u32; 4], colors| {
        for_amiga(
            &Iff::new(4, 1, 6).with("CAMG", mode.to_be_bytes()).with("CMAP", &*four_bit).bytes(|x, _| row[x]),
            colors,
        )
    };
    let (half_bright, ham) = (decoded(0x80, [1, 33, 0, 32], 22), decoded(0x800, [0x2c, 1, 0x17, 0x30], 32));
    assert_eq!(decoded(0x800, [0x2c, 1, 0x17, 0x30], 22).coding, Coding::Plain, "a logo would smear it");
    assert_centered(&half_bright, (4, 1), |x, _| Rgb::hex([0xff9933, 0x774411, 0, 0][x]));
    assert_centered(&ham, (4, 1), |x, _| Rgb::hex([0xcc0000, 0xff9933, 0xff9977, 0xff0077][x]));
    assert_eq!((half_bright.coding, ham.coding), (Coding::HalfBright, Coding::HoldAndModify));
}

#[test]
fn later_amigas_pictures_are_read_too() {
    let ham8 = Iff::new(2, 1, 8).with("CAMG", 0x800_u32.to_be_bytes()).with("CMAP", [0x11, 0x22, 0x33]);
    assert_centered(&for_amiga(&ham8.bytes(|_, _| 0xbf), 32), (100, 100), |_, _| Rgb::hex(0xff2233));
    assert_centered(&for_amiga(&Iff::new(1, 1, 24).bytes(|_, _| 0x3388ff), 32), (1, 1), |_, _| Rgb::hex(0xff8833));
}

#[test]
fn what_is_transparent_is_black() {
    let colors = palette(5).split_off(1);
    let brush = |masking| Iff { masking, ..Iff::new(8, 1, 2) }.with("GRAB", [0; 4]);
    let iff = |masking| brush(masking).with("CMAP", bytes_of(&colors)).bytes(|x, _| x as u32);
    assert_centered(&for_amiga(&iff(1), 32), (8, 1), |x, _| if x < 4 { BLACK } else { colors[x % 4] });
    assert_centered(&for_amiga(&iff(2), 32), (8, 1), |x, _| if x % 4 == 1 { BLACK } else { colors[x % 4] });
    let fading = RgbaImage::from_fn(3, 1, |x, _| image::Rgba([255, 255, 255, [0, 136, 255][x as usize]]));
    assert_centered(&for_amiga(&saved(fading, image::ImageFormat::Png), 32), (3, 1), |x, _| Rgb([[0, 136, 255][x]; 3]));
}

#[test]
fn a_photo_keeps_its_colors_within_the_registers_that_it_is_given() {
    let color = |x: u32, y: u32| [x * 255 / 1300, 60 + y * 150 / 1000, 200 - x * 150 / 1300].map(|gun| gun as u8);
    let file = saved(RgbImage::from_fn(1300, 1000, |x, y| image::Rgb(color(x, y))), image::ImageFormat::Png);
    let picture = for_amiga(&file, 22);
    assert_eq!(picture.bitmap.pixels().iter().max(), Some(&21));
    assert!(picture.colors[..22].is_sorted_by_key(|color| color.rgb().luma()));
    let screen = amiga_screen(&picture);
    for (x, y) in [(30, 30), (50, 50), (70, 30), (25, 70), (75, 75)] {
        let (shown, wanted) = (mean_near(&screen, x, y), color(x as u32 * 13, y as u32 * 10));
        assert!((0..3).all(|gun| shown[gun].abs_diff(wanted[gun].into()) <= 8), "{shown:?} for {wanted:?}");
    }
}

#[test]
fn a_disc_stays_round_and_whole_in_any_shape_of_picture() {
    for (width, height) in [(900_i32, 700), (700, 1000), (2000, 700)] {
        let inside = |x: u32, y: u32| (x as i32 - width / 2).pow(2) + (y as i32 - 350).pow(2) < 320 * 320;
        let disc = RgbImage::from_fn(width as u32, height as u32, |x, y| image::Rgb([255 * u8::from(inside(x, y)); 3]));
        let picture = decode(&saved(disc, image::ImageFormat::Png)).unwrap();
        let screens = [(amiga_screen(&picture.for_amiga(32)), 1.04), (vic_screen(&picture.for_vic20()), 10.0 / 3.0)];
        for (screen, pixel_aspect) in screens {
            let (across, down) = bright_extent(&screen);
            assert!((across - down / pixel_aspect).abs() <= 2.0, "{across} by {down} from {width}x{height}");
        }
    }
}

#[test]
fn a_jpeg_is_turned_upright() {
    // The least EXIF: one entry, which says to turn the picture a quarter clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    for side in [400, 1400] {
        let red_then_blue = |x, y| image::Rgb(if x < side / 2 { [200, y as u8 / 4, 0] } else { [0, y as u8 / 4, 200] });
        let (mut file, image) = (Vec::new(), RgbImage::from_fn(side, side * 3 / 4, red_then_blue));
        let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        encoder.write_image(&image, image.width(), image.height(), image::ExtendedColorType::Rgb8).unwrap();
        let picture = decode(&file).unwrap();
        for screen in [amiga_screen(&picture.for_amiga(32)), vic_screen(&picture.for_vic20())] {
            let (top, bottom) = (mean_near(&screen, 50, 25), mean_near(&screen, 50, 75));
            assert!(top[0] > top[2] + 40 && bottom[2] > bottom[0] + 40, "{top:?} over {bottom:?}");
            assert_eq!((mean_near(&screen, 15, 50), mean_near(&screen, 85, 50)), ([0; 3], [0; 3]));
        }
    }
}

#[test]
fn the_thinnest_pictures_load() {
    for (width, height) in [(1, 1), (1, 9000), (9000, 1), (641, 2)] {
        let white = RgbImage::from_pixel(width, height, image::Rgb([255; 3]));
        let picture = decode(&saved(white, image::ImageFormat::Png)).unwrap();
        for screen in [amiga_screen(&picture.for_amiga(2)), vic_screen(&picture.for_vic20())] {
            assert!(screen.concat().contains(&Rgb([255; 3])), "{width}x{height}");
        }
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let ilbm = Iff { packed: true, ..Iff::new(64, 64, 3) }.bytes(|x, _| x as u32);
    let png = indexed_png(64, 64, &palette(256), |x, y| noise(3, x, y));
    let huge = |mut file: Vec<u8>, at: usize| {
        file[at..at + 4].fill(0x7f);
        file
    };
    let gif = saved(RgbImage::new(1, 1), image::ImageFormat::Gif);
    let jpeg = saved(image::load_from_memory(&png).unwrap(), image::ImageFormat::Jpeg);
    for (file, cause) in [
        (&b""[..], "not a PNG, JPEG, GIF, WebP, BMP or IFF"),
        (b"BMX riders, this one is for you", "not a PNG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "HEIC pictures are not supported; open it"),
        (b"\0\0\0\x1cftypavif\0\0\0\0", "AVIF"),
        (b"II*\0\x08\0\0\0", "TIFF"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "cut short"),
        (b"FORM\0\0\0\x048SVX", "8SVX"),
        (&ilbm[..ilbm.len() - 9], "cut short"),
        (&png[..png.len() / 2], "cut short"),
        (&jpeg[..jpeg.len() / 2], "cut short"),
        (&huge(ilbm.clone(), 20), "100 megapixels"),
        (&huge(gif, 6), "100 megapixels"),
    ] {
        let error = decode(file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_st_keeps_pixel_art_that_fits_and_centers_it_on_its_darkest_color() {
    let colors: Vec<_> = (0..16).map(|index| StColor::new(0x123 + index * 0x235).rgb()).collect();
    let picture = decode(&indexed_png(300, 200, &colors, |x, y| noise(1, x, y) % 16)).unwrap().for_atari_st();
    let shown = |x, y| picture.colors[usize::from(picture.bitmap.get(x, y))].rgb();
    assert!((0..200).all(|y| (0..300).all(|x| shown(x + 10, y) == colors[usize::from(noise(1, x, y) % 16)])));
    assert_eq!([shown(9, 0), shown(310, 199)], [*colors.iter().min_by_key(|color| color.luma()).unwrap(); 2]);
}

#[test]
fn the_st_dithers_a_photo_to_its_colors_from_a_step_back() {
    let color = |x: u32, y: u32| [30 + x * 200 / 588, 40 + y * 160 / 400, 90].map(|gun| gun as u8);
    let photo = RgbImage::from_fn(588, 400, |x, y| color(x, y).into());
    let picture = decode(&saved(photo, image::ImageFormat::Png)).unwrap().for_atari_st();
    for (left, top) in (1..7).flat_map(|column| (1..4).map(move |row| (40 * column, 40 * row))) {
        let block = (0..400).map(|at| picture.colors[usize::from(picture.bitmap.get(left + at % 20, top + at / 20))]);
        let mean = |gun: usize| block.clone().map(|color| u32::from(color.rgb().0[gun])).sum::<u32>() / 400;
        let wanted = color((left as u32 + 10) * 588 / 320, (top as u32 + 10) * 2);
        assert!((0..3).all(|gun| mean(gun).abs_diff(wanted[gun].into()) <= 12), "at {left}, {top}");
    }
}
