//! Small things that give the sea its scale, as text art whose digits are tones.

use glam::{Vec2, vec2};

use crate::brush::sprite;

const SLOOP: [&str; 23] = [
    "       3       ",
    "       3       ",
    "      73       ",
    "      733      ",
    "     8533      ",
    "     85 33     ",
    "     84 33     ",
    "    854 333    ",
    "    844 333    ",
    "   8544 3333   ",
    "   8443 3333   ",
    "  85443 33333  ",
    "  74433 33333  ",
    " 754433 333333 ",
    " 7443332333333 ",
    "       2       ",
    "62111111111911 ",
    " 411111111111  ",
    "  1111111111   ",
    "   33333 333   ",
    "               ",
    "    3333333    ",
    "      333      ",
];
const GULL_RISING: [&str; 4] = ["33     33", "  33 33  ", "   323   ", "    3    "];
const GULL_GLIDING: [&str; 3] = [" 33 33 ", "3  3  3", "       "];
const GULL_FAR: [&str; 2] = ["44 44", "  4  "];

pub fn figure(at: Vec2) -> Option<u8> {
    let figures = [
        (&SLOOP[..], vec2(150.0, 134.0)),
        (&GULL_RISING, vec2(127.0, 106.0)),
        (&GULL_GLIDING, vec2(139.0, 111.0)),
        (&GULL_FAR, vec2(121.0, 114.0)),
    ];
    figures.into_iter().find_map(|(rows, corner)| toned(rows, at - corner))
}

/// The tone that a hex digit of text art gives a pixel.
pub fn toned(rows: &[&str], at: Vec2) -> Option<u8> {
    sprite(rows, at)?.to_digit(16).map(|tone| tone as u8)
}
