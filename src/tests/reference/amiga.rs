//! The routines of "Origins of the First Effects" on a 68000, and the floor as FS-UAE shows it.

use std::path::{Path, PathBuf};

use glam::{IVec2, IVec3};
use serde_json::Value;

use super::{Capture, cases, frame_with, read_csv};
use crate::effect::chessboard::{Chessboard, Perspective, SPLITS, split_colors};
use crate::effect::starfield::{Depths, Sighting};
use crate::effect::{Effect, chessboard, logo};
use crate::math::{Fixed, Time};
use crate::palette::{AmigaColor, Palettes};

/// One choice of the constants and tables that the printed routines leave open.
struct Set {
    name: String,
    path: PathBuf,
    json: Value,
}

impl Set {
    fn all() -> impl Iterator<Item = Self> {
        let json = |path: &Path| serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        cases("amiga", "amiga_", ".json").into_iter().map(move |(name, path)| Self { name, json: json(&path), path })
    }

    fn constant(&self, name: &str) -> i32 {
        self.json["constants"][name].as_i64().unwrap_or_else(|| panic!("{} has no {name}", self.name)) as i32
    }

    fn colors(&self, name: &str) -> Vec<AmigaColor> {
        self.json[name].as_array().unwrap().iter().map(|word| AmigaColor::new(word.as_u64().unwrap() as u32)).collect()
    }

    fn rows(&self, table: &str) -> Vec<Vec<String>> {
        let rows = read_csv(&self.path.with_file_name(format!("amiga_{}_{table}.csv", self.name)));
        assert!(!rows.is_empty(), "{} has no {table} rows", self.name);
        rows
    }

    fn perspective(&self) -> Perspective {
        Perspective {
            vanishing_line: (self.constant("ChessTopY") + self.constant("horizonadjust")) as u16,
            scale: self.constant("ZScale") as u32,
            nearest: self.constant("ZStart") as u16,
            square_depth: self.constant("ZStep") as u16,
            steps_per_square: self.constant("stepspersquare") as u16,
            step_depth: self.constant("FOVScale") as u16,
        }
    }

    fn travel(&self, frame: i32) -> Fixed {
        Fixed::int(frame * self.constant("ZSpeed"))
    }
}

fn numbers(cells: &[String]) -> Vec<i32> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

fn hex_words(cell: &str) -> Vec<u32> {
    cell.split_whitespace().map(|word| u32::from_str_radix(word, 16).unwrap()).collect()
}

#[test]
fn split_lines_and_colors_equal_the_68000s() {
    for set in Set::all() {
        let (perspective, table) = (set.perspective(), set.colors("chess_colors"));
        for row in set.rows("chess") {
            let (decimal, hex) = row.split_at(3 + SPLITS);
            let (expected, place) = (numbers(decimal), format!("{}, frame {}", set.name, row[0]));
            let (squares, steps_left) = perspective.advance(set.travel(expected[0]));
            assert_eq!([steps_left.floor(), squares % table.len() as i32], expected[1..3], "{place}");

            let lines: Vec<_> = (0..SPLITS).map(|split| i32::from(perspective.line(steps_left, split))).collect();
            assert_eq!(lines, expected[3..], "{place}");
            assert_eq!(lines.iter().map(|&line| line as u32 & 255).collect::<Vec<_>>(), hex_words(&hex[0]), "{place}");
            for register in 0..2 {
                let colors = (0..SPLITS).map(|split| split_colors(&table, squares, split, None)[register].word());
                assert_eq!(colors.collect::<Vec<_>>(), hex_words(&hex[1 + register]), "{place}");
            }
        }
    }
}

#[test]
fn letter_colors_equal_the_68000s() {
    for set in Set::all() {
        let table = set.colors("text_colors");
        let effect = logo::Logo::new(
            logo::Lettering::new("A", None, crate::art::logo::Spacing::Packed, None).into(),
            Palettes::new(vec![table.clone()]).unwrap(),
        );
        for row in set.rows("cycle") {
            let settings = effect.settings_at(Time::of_frame(row[0].parse().unwrap(), 50));
            let frame = frame_with(&effect, &settings);
            let (_, palette) = frame.row(settings.y.round() as usize);
            let shown: Vec<_> = (1..=12).map(|register| AmigaColor::nearest(palette.get(register)).word()).collect();
            assert_eq!(shown, hex_words(&row[2]), "{}, frame {}", set.name, row[0]);
        }
    }
}

#[test]
fn stars_equal_the_68000s() {
    for set in Set::all() {
        let stars: Vec<[i32; 3]> = serde_json::from_value(set.json["stars"].clone()).unwrap();
        let depths = Depths { nearest: set.constant("ZStart"), range: 17 * set.constant("ZStep") };
        let speed = set.constant("ZStep") * set.constant("starspeed") / 100;
        for row in set.rows("stars") {
            let [frame, star, z, x, y, brightness] = numbers(&row)[..] else { panic!("{row:?} is not a star") };
            let seen = depths.sight(IVec3::from(stars[star as usize]), frame * speed, 64);
            assert_eq!(seen, Sighting { z, offset: IVec2::new(x, y), brightness }, "{}, frame {frame}", set.name);
        }
    }
}

#[test]
fn the_floor_equals_the_captures() {
    let sets: Vec<_> = Set::all().collect();
    for (name, path) in cases("amiga", "amiga_", ".png") {
        let (set_name, frame) = name.rsplit_once("_frame").unwrap();
        let set = sets.iter().find(|set| set.name == set_name).unwrap_or_else(|| panic!("{name} has no constants"));
        let effect = Chessboard::new(set.perspective(), Palettes::new(vec![set.colors("chess_colors")]).unwrap());
        let settings =
            chessboard::Settings { travel: set.travel(frame.parse().unwrap()), ..effect.settings_at(Time::ZERO) };
        assert_eq!(Capture::read(&path).differences(&frame_with(&effect, &settings)).first(), None, "{name}");
    }
}
