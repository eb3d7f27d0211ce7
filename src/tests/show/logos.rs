//! A picture as the logo.

use std::collections::HashSet;
use std::fs;

use image::{Rgba, RgbaImage};

use super::{Workshop, alone, in_repository};
use crate::load::{Catalog, Recipe, Source};
use crate::machine::Frame;
use crate::math::Time;
use crate::palette::{AmigaColor, Rgb};
use crate::render::Renderer;

/// Pixel art in so many colors, of which one is black, with a clear margin and clear holes.
pub fn pixel_art(width: u32, height: u32, colors: u32) -> RgbaImage {
    RgbaImage::from_fn(width + 8, height + 8, |x, y| {
        let (x, y) = (x.wrapping_sub(4), y.wrapping_sub(4));
        let is_clear = x >= width || y >= height || (x % 7 == 3 && y % 5 == 2);
        let Rgb([red, green, blue]) = AmigaColor::new(x.wrapping_add(y.wrapping_mul(3)) % colors * 0x83).rgb();
        Rgba([red, green, blue, if is_clear { 0 } else { 255 }])
    })
}

fn frame_of(recipe: &Recipe) -> Frame {
    Renderer::default().native(&recipe.load().unwrap(), Time::ZERO).unwrap().clone()
}

fn as_logo(image: &RgbaImage) -> Frame {
    let workshop = Workshop::new();
    image.save(workshop.path("logo.png")).unwrap();
    frame_of(&Recipe { logo: Some(workshop.path("logo.png")), ..alone("logo") })
}

/// All that is not color 0, in lores pixels and cropped.
fn ink(frame: &Frame) -> Vec<Vec<Option<Rgb>>> {
    let row = |y| {
        let (indices, palette) = frame.row(y);
        indices.iter().step_by(2).map(|&index| (index != 0).then(|| palette.get(index.into()))).collect::<Vec<_>>()
    };
    let rows: Vec<_> = (0..frame.height()).map(row).filter(|row| row.iter().any(Option::is_some)).collect();
    let columns: Vec<_> = (0..320).filter(|&x| rows.iter().any(|row| row[x].is_some())).collect();
    rows.iter().map(|row| row[columns[0]..=columns[columns.len() - 1]].to_vec()).collect()
}

#[test]
fn pixel_art_keeps_every_pixel_and_color_however_it_was_saved() {
    for (width, height, colors) in [(101, 33, 15), (200, 60, 31), (312, 200, 8)] {
        let art = pixel_art(width, height, colors);
        let pixel =
            |x, y| Some(art.get_pixel(x + 4, y + 4).0).filter(|it| it[3] != 0).map(|it| Rgb([it[0], it[1], it[2]]));
        let expected: Vec<Vec<_>> = (0..height).map(|y| (0..width).map(|x| pixel(x, y)).collect()).collect();
        let enlarged = RgbaImage::from_fn(art.width() * 5, art.height() * 5, |x, y| *art.get_pixel(x / 5, y / 5));
        let mut on_paper = art.clone();
        on_paper.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = Rgba([255, 0, 255, 255]));
        for saved in [&art, &enlarged, &on_paper] {
            assert!(ink(&as_logo(saved)) == expected, "{width}x{height}, saved as {:?}", saved.dimensions());
        }
    }
}

#[test]
fn a_large_logo_is_scaled_in_its_shape_and_takes_no_color_from_its_clear_ground() {
    let disc = RgbaImage::from_fn(701, 501, |x, y| match (x as i32 - 350).pow(2) + (y as i32 - 250).pow(2) {
        ..40_000 => Rgba([255, 136, 0, 255]),
        _ => Rgba([0, 0, 255, 1]),
    });
    let shown = ink(&as_logo(&disc));
    assert!(shown.len() == 96 && (91..=93).contains(&shown[0].len()), "{}x{}", shown[0].len(), shown.len());
    assert_eq!(shown.concat().into_iter().collect::<HashSet<_>>(), [None, Some(Rgb::hex(0xff8800))].into());
}

#[test]
fn a_black_logo_gets_a_light_rim() {
    let logo = Some(in_repository("tests/pictures/samples/black-logo-on-clear.png"));
    let shown = ink(&frame_of(&Recipe { logo, ..alone("logo") }));
    assert!(shown[0].iter().flatten().all(|color| color.luma() > 200));
    assert!(shown.concat().contains(&Some(Rgb::default())));
}

#[test]
fn it_zooms_wobbles_and_leaves_the_layers_beneath_their_colors() {
    let workshop = Workshop::new();
    pixel_art(200, 60, 31).save(workshop.path("logo.png")).unwrap();
    let frame =
        |layers: &str| Renderer::default().native(&workshop.load_layer(layers).unwrap(), Time::ZERO).unwrap().clone();
    let size = |settings: &str| {
        let shown = ink(&frame(&format!("effect = 'logo'\npicture = 'logo.png'\n{settings}")));
        [shown[0].len(), shown.len()]
    };
    assert_eq!(["zoom = 0.5", "wobble = 20", "rows = 30"].map(size), [[100, 30], [220, 60], [96, 30]]);

    let floor = "effect = 'chessboard'";
    let over = frame(&format!("{floor}\n[[part.layer]]\neffect = 'logo'\npicture = 'logo.png'\ny = 200")).to_rgba();
    let changed = over.iter().zip(frame(floor).to_rgba()).enumerate().filter(|(_, (is, was))| *is != was);
    assert!(changed.clone().count() > 20_000);
    assert!(
        changed.map(|(at, _)| (at % 640, at / 640)).all(|(x, y)| (120..520).contains(&x) && (170..230).contains(&y))
    );
}

#[test]
fn the_users_logo_and_title_replace_the_shows_but_their_picture_does_not() {
    let workshop = Workshop::new();
    for (name, height) in [("theirs.png", 20), ("mine.png", 30)] {
        pixel_art(50, height, 4).save(workshop.path(name)).unwrap();
    }
    workshop.load_layer("effect = 'logo'\npicture = 'theirs.png'").unwrap();
    let show = Recipe { source: Source::File(workshop.path("mine.toml")), ..Recipe::default() };
    let (mine, title) = (Some(workshop.path("mine.png")), Some("Hi".to_owned()));
    let with_logo = Recipe { logo: mine.clone(), ..show.clone() };
    assert_eq!(ink(&frame_of(&Recipe { picture: mine, ..show.clone() })).len(), 20);
    assert_eq!(ink(&frame_of(&with_logo)).len(), 30);
    assert!(frame_of(&Recipe { title: title.clone(), ..show }) == frame_of(&Recipe { title, ..alone("logo") }));

    let files = with_logo.load().unwrap().files().to_vec();
    assert!(["theirs.png", "mine.png"].iter().all(|name| files.contains(&workshop.path(name))));
    assert_eq!(with_logo.packed_files(&[]).unwrap().pop().unwrap().prefix.as_deref(), Some("--logo="));
}

#[test]
fn every_effect_alone_shows_the_users_logo_once() {
    let workshop = Workshop::new();
    pixel_art(50, 20, 4).save(workshop.path("logo.png")).unwrap();
    for (name, _) in Catalog::default().effects() {
        let show = Recipe { logo: Some(workshop.path("logo.png")), ..alone(name) }.load().unwrap();
        let logos = show.parts()[0].layers().iter().filter(|layer| layer.name() == "logo").count();
        assert_eq!((logos, show.warnings()), (1, &[][..]), "{name}");
    }
}

#[test]
fn a_bad_logo_is_refused_with_its_name_and_the_cause() {
    let workshop = Workshop::new();
    RgbaImage::new(9, 9).save(workshop.path("clear.png")).unwrap();
    pixel_art(90, 90, 9).save(workshop.path("whole.png")).unwrap();
    fs::write(workshop.path("cut.png"), &fs::read(workshop.path("whole.png")).unwrap()[..99]).unwrap();
    for (name, cause) in [("clear.png", "nothing to see"), ("cut.png", "cut short"), ("show.toml", "not a PNG")] {
        let error = format!("{:#}", workshop.load_layer(&format!("effect = 'logo'\npicture = '{name}'")).unwrap_err());
        assert!(["line 9", name, cause].iter().all(|it| error.contains(it)), "{error}");
    }
}
