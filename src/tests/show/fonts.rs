//! A user's font in the logo and in every scroller. The font here is built of rectangles.

use std::fs;

use glam::UVec2;
use proptest::prelude::*;

use super::{Workshop, alone};
use crate::art::{Bitmap, Cut, Typeface, logo};
use crate::effect::Trick;
use crate::load::{Recipe, Source};
use crate::machine::{Model, Rack};
use crate::math::{Fixed, Time};
use crate::render::Renderer;
use crate::tests::seeded;

/// Left, bottom, right and top, of 1000 to the em. With its sides swapped, a rectangle is a hole.
type Rectangle = [i16; 4];

/// Each letter's advance and shape, in the order of their characters. Strokes overlap, as in variable fonts.
const LETTERS: [(char, u16, &[Rectangle]); 7] = [
    (' ', 300, &[]),
    ('H', 700, &[[50, 0, 200, 700], [500, 0, 650, 700], [50, 300, 650, 400]]),
    ('Γ', 700, &[[50, 0, 200, 700], [50, 550, 650, 700]]),
    ('Ш', 1000, &[[50, 0, 200, 700], [425, 0, 575, 700], [800, 0, 950, 700], [50, 0, 950, 150]]),
    ('ם', 700, &[[50, 0, 650, 700]]),
    ('一', 1000, &[[50, 340, 950, 360]]),
    ('口', 1000, &[[50, -100, 950, 800], [800, 50, 200, 650]]),
];

/// A TrueType file with only the tables that it must have.
pub fn font_file() -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>();
    let count = LETTERS.len() as u16;
    let (mut glyf, mut loca, mut hmtx) = (Vec::new(), vec![0, 0], vec![0, 0]);
    let mut cmap = vec![0, 1, 3, 10, 0, 12, 12, 0, 0, 16 + 12 * count, 0, 0, 0, count];
    for (number, (character, advance, rectangles)) in (1..).zip(LETTERS) {
        let corners = rectangles
            .iter()
            .flat_map(|&[left, bottom, right, top]| [[left, bottom], [left, top], [right, top], [right, bottom]]);
        let corners: Vec<_> = [[0, 0]].into_iter().chain(corners).collect();
        glyf.extend([rectangles.len() as u16, 50, 0, 0, 0]);
        glyf.extend((1..=rectangles.len() as u16).map(|contour| 4 * contour - 1).chain([0]));
        // A flag for each corner: it is on the outline, and a word away from the last.
        glyf.extend(vec![0x0101; 2 * rectangles.len()]);
        for axis in 0..2 {
            glyf.extend(corners.windows(2).map(|pair| (pair[1][axis] - pair[0][axis]) as u16));
        }
        loca.push(glyf.len() as u16);
        hmtx.extend([advance, 50]);
        cmap.extend([0, character as u16, 0, character as u16, 0, number]);
    }
    let head = [&[1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000][..], &[0; 17]].concat();
    let hhea = [&[1][..], &[0; 16], &[count + 1]].concat();
    let maxp = [&[1, 0, count + 1][..], &[0; 13]].concat();
    let tables = [
        ("cmap", cmap),
        ("glyf", glyf),
        ("head", head),
        ("hhea", hhea),
        ("hmtx", hmtx),
        ("loca", loca),
        ("maxp", maxp),
    ];
    let (mut file, mut offset) = (words(&[1, 0, tables.len() as u16, 0, 0, 0]), 12 + 16 * tables.len() as u16);
    for (tag, table) in &tables {
        let length = 2 * table.len() as u16;
        file.extend(tag.bytes().chain(words(&[0, 0, 0, offset, 0, length])));
        offset += length;
    }
    file.extend(tables.iter().flat_map(|(_, table)| words(table)));
    file
}

fn typeface() -> Typeface {
    Typeface::new(font_file().into()).unwrap()
}

fn with_font() -> (Workshop, Recipe) {
    let workshop = Workshop::new();
    fs::write(workshop.path("mine.ttf"), font_file()).unwrap();
    let recipe = Recipe { font: Some(workshop.path("mine.ttf")), ..Recipe::default() };
    (workshop, recipe)
}

/// The runs of at least that ink on the row of a bitmap that lies so many tenths down its inked ones.
fn strokes(bitmap: &Bitmap, ink: u8, tenths: usize) -> usize {
    let inked: Vec<_> =
        (0..bitmap.height()).map(|y| bitmap.row(y)).filter(|row| row.iter().any(|&it| it >= ink)).collect();
    inked[inked.len() * tenths / 10]
        .chunk_by(|&one, &next| (one >= ink) == (next >= ink))
        .filter(|run| run[0] >= ink)
        .count()
}

#[test]
fn letters_keep_their_strokes_and_holes_in_every_scroller_and_in_the_logo() {
    let typeface = typeface();
    // How many strokes cross each near its top, in its middle and at its foot.
    for (letter, expected) in
        [('H', [2, 1, 2]), ('Γ', [1, 1, 1]), ('Ш', [3, 3, 1]), ('口', [1, 2, 1]), ('一', [1, 1, 1])]
    {
        let text = letter.to_string();
        let glyph = |cut| typeface.font(cut, &text).unwrap().glyph(letter).unwrap().clone();
        let logo = logo::set_in(&typeface, &text, UVec2::new(304, 72), Fixed::ONE);
        for (bitmap, ink) in [(glyph(Cut::Scroll), 2), (glyph(Cut::Dycp), 1), (glyph(Cut::Big), 1), (logo, 2)] {
            assert_eq!([0, 5, 9].map(|tenths| strokes(&bitmap, ink, tenths)), expected, "{letter}: {bitmap:?}");
        }
    }
    let dycp = typeface.font(Cut::Dycp, "Ш口").unwrap();
    assert_eq!(['Ш', '口'].map(|letter| dycp.glyph(letter).unwrap().width()), [8, 16]);
}

#[test]
fn every_layer_with_words_takes_the_font_and_a_vic_20_has_room_for_it() {
    let (workshop, _) = with_font();
    let layers = [
        "marquee'",
        "plasma'",
        "plasma'\nwhole_words = true",
        "plasma'\nposter = true",
        "dycp'",
        "dycp'\nhelix = true",
        "scroller'",
        "scroller'\nball = true",
        "logo'",
    ];
    for layer in layers {
        let key = if layer == "logo'" { "words" } else { "text" };
        // The second is what the first would be without the font.
        let [own, respelled] = ["Ш口ΓШ口Γ", "SHKOU GSHKOU G"].map(|words| {
            let show =
                workshop.load_layer(&format!("effect = '{layer}\nfont = 'mine.ttf'\n{key} = '{words}'")).unwrap();
            let (part, mut rack) = (&show.parts()[0], Rack::default());
            let model = part.machine().unwrap();
            let frames = (1..12).map(|step| {
                part.run(model, &show.moment(part, Time::from_millis(500 * step)), Trick::On, &mut rack);
                assert!(model != Model::Vic20 || rack.check(model).is_ok(), "{layer}: {:?}", rack.check(model));
                rack.frame(model).clone()
            });
            (frames.collect::<Vec<_>>(), show.warnings().len())
        });
        assert!(own.0 != respelled.0, "{layer}");
        assert_eq!([own.1, respelled.1], [0, 1], "{layer}");
    }
}

#[test]
fn what_the_font_lacks_is_borrowed_respelled_or_left_out_with_a_warning() {
    let (_workshop, recipe) = with_font();
    let warnings = |title: &str| {
        Recipe { title: Some(title.into()), effect: Some("logo".into()), ..recipe.clone() }
            .load()
            .unwrap()
            .warnings()
            .join("\n")
    };
    assert_eq!(typeface().spelling("Шaн ❤ 🦀").text, "ШAN ♥ ");
    assert_eq!(
        warnings("Шaн ❤ 🦀"),
        "a font lacks some characters, so it writes Шaн as ШAN, and leaves out 🦀 (U+1F980), and uses built-in letters for A, N, ♥"
    );
    assert!(warnings("ם").contains("from right to left") && warnings("ם").contains("ם as M"));
    let unused = Recipe { effect: Some("sphere".into()), ..recipe }.load().unwrap();
    assert_eq!(unused.warnings(), ["nothing here shows a font, so yours is not used"]);
}

#[test]
fn a_font_is_watched_and_packed_like_any_other_file() {
    let (workshop, recipe) = with_font();
    let show =
        "format = 1\nfont = 'mine.ttf'\n[[part]]\nname = 'a'\nbars = 1\nlayer = [{ effect = 'logo', words = 'Ш' }]";
    let named = workshop.load(show).unwrap();
    let given = Recipe { title: Some("Ш".into()), effect: Some("logo".into()), ..recipe.clone() }.load().unwrap();
    assert!(Renderer::default().native(&named, Time::ZERO) == Renderer::default().native(&given, Time::ZERO));
    assert!([named, given].iter().all(|show| show.files().contains(&workshop.path("mine.ttf"))));

    let from_show = Recipe { source: Source::File(workshop.path("mine.toml")), ..Recipe::default() };
    for (recipe, prefix) in [(from_show, None), (recipe.clone(), Some("--font="))] {
        let packed = recipe.packed_files(&[]).unwrap().pop().unwrap();
        assert_eq!((packed.prefix.as_deref(), &*packed.bytes), (prefix, &*font_file()));
    }
    let mut dropped_on = Recipe::default();
    dropped_on.take_file(&workshop.path("mine.ttf")).unwrap();
    assert_eq!(dropped_on, recipe);
}

#[test]
fn a_bad_font_is_refused_with_its_name_and_the_cause() {
    let (workshop, recipe) = with_font();
    let mut without_outlines = font_file();
    without_outlines[28..32].copy_from_slice(b"data");
    for (bytes, cause) in [
        (&b""[..], "not a TrueType or OpenType font"),
        (b"Dear font,\nyou are not one.", "not a TrueType or OpenType font"),
        (b"wOF2\0\x01\0\0", "use the .ttf or .otf"),
        (&font_file()[..300], "cut short"),
        (&without_outlines, "no outlines"),
    ] {
        fs::write(workshop.path("mine.ttf"), bytes).unwrap();
        let error = format!("{:#}", Recipe { font: recipe.font.clone(), ..alone("dycp") }.load().unwrap_err());
        assert!(error.contains("mine.ttf") && error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn no_damage_to_a_font_panics(damage in prop::collection::vec((0..font_file().len(), any::<u8>()), 1..12)) {
        let mut file = font_file();
        damage.into_iter().for_each(|(place, byte)| file[place] = byte);
        if let Ok(typeface) = Typeface::new(file.into()) {
            let spelled = typeface.spelling("HΓШ 一口!").text;
            let logo = logo::set_in(&typeface, &spelled, UVec2::new(152, 36), Fixed::ONE);
            prop_assert!(logo.width() <= 152 && logo.height() <= 36);
            for cut in [Cut::Scroll, Cut::Dycp, Cut::Big] {
                prop_assert_eq!(typeface.font(cut, &spelled).unwrap().glyphs(&spelled).count(), spelled.chars().count());
            }
        }
    }
}
