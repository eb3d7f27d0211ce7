//! The sea again. Lines carry the dusk, black carries the silhouettes, and each light has cells to itself.

use glam::{Vec2, vec2};
use rasterline::art::Bitmap;

use super::{
    BLACK, BLUE, LIGHT_BLUE, LIGHT_ORANGE, LIGHT_YELLOW, ORANGE, PINK, PIXEL_WIDTH, PURPLE, Pen, RED, WHITE, YELLOW,
    banded, cell, line_threshold,
};
use crate::brush::{chance, ease, noise, rough, sprite};

const HORIZON: f32 = 96.0;
const SUN: Vec2 = vec2(31.5, 84.5);
const LAMP: Vec2 = vec2(77.5, 23.5);

/// `#` is black, `o` the cell's color and `+` the auxiliary. The lantern fills the second row of cells.
const LANTERN: [&str; 24] = [
    "   ##   ", "   ##   ", "   ##   ", "  +###  ", "  +###  ", " +##### ", " +##### ", "+#######", "########",
    " #oooo# ", " #oooo# ", " oooooo ", " oooooo ", " oooooo ", " oooooo ", " #oooo# ", " #oooo# ", "########",
    "# #### #", "# #### #", "++######", "########", " ###### ", " ###### ",
];
const HOUSE: [&str; 20] = [
    "       #  ",
    "       #  ",
    "       #  ",
    "  ####### ",
    "  ####### ",
    " +####### ",
    " +########",
    "+#########",
    "+#########",
    "##########",
    " ######## ",
    " ######## ",
    " ##o##o## ",
    " ##o##o## ",
    " ##o##o## ",
    " ##o##o## ",
    " ######## ",
    " ######## ",
    " ######## ",
    " ######## ",
];

/// Each rock's peak, half width and waterline, from back to front.
const ROCKS: [(Vec2, f32, f32); 8] = [
    (vec2(97.0, 96.0), 22.0, 128.0),
    (vec2(78.0, 99.0), 13.0, 128.0),
    (vec2(68.0, 113.0), 7.0, 130.0),
    (vec2(88.0, 115.0), 10.0, 135.0),
    (vec2(59.0, 123.0), 3.0, 130.0),
    (vec2(99.0, 122.0), 8.0, 141.0),
    (vec2(0.0, 126.0), 10.0, 162.0),
    (vec2(10.0, 146.0), 6.0, 162.0),
];

pub fn paint() -> anyhow::Result<Bitmap> {
    super::paint(line, |at| {
        rock(at).or_else(|| lighthouse(at)).unwrap_or_else(|| if at.y < HORIZON { sky(at) } else { water(at) })
    })
}

fn line(y: f32) -> [u8; 2] {
    if y < HORIZON {
        let sky = [(0.0, BLACK), (7.0, BLUE), (50.0, PURPLE), (76.0, ORANGE)];
        let light = [(0.0, BLUE), (12.0, PURPLE), (44.0, PINK), (68.0, LIGHT_ORANGE), (92.0, LIGHT_YELLOW)];
        [banded(&sky, 11.0, y), banded(&light, 3.0, y)]
    } else {
        let glint = [(0.0, LIGHT_ORANGE), (103.0, PINK), (113.0, PURPLE), (131.0, LIGHT_BLUE)];
        [banded(&[(0.0, PURPLE), (102.0, BLUE)], 7.0, y), banded(&glint, 9.0, y)]
    }
}

fn sky(at: Vec2) -> Pen {
    /// Each cloud's center and its half width and half height.
    const CLOUDS: [(Vec2, Vec2); 6] = [
        (vec2(12.0, 46.0), vec2(24.0, 8.0)),
        (vec2(47.0, 57.0), vec2(17.0, 5.0)),
        (vec2(26.0, 20.0), vec2(17.0, 4.0)),
        (vec2(95.0, 62.0), vec2(15.0, 5.0)),
        (vec2(17.0, 74.0), vec2(15.0, 2.0)),
        (vec2(48.0, 84.0), vec2(17.0, 2.0)),
    ];
    let cloud = |at: Vec2| {
        let body = CLOUDS.iter().map(|&(center, size)| 1.0 - ((at - center) / size).length()).fold(-9.0, f32::max);
        body + 0.45 * rough(at / vec2(7.0, 3.0), 2, 7) > 0.0
    };
    let from_sun = (at - SUN) * vec2(PIXEL_WIDTH, 1.0);
    let from_lamp = at - LAMP;
    let beam = ease(52.0, 0.0, from_lamp.x.abs()) * ease(1.0, 0.5, from_lamp.y.abs() / (2.5 + from_lamp.x.abs() * 0.2));
    let island = 11.0 * ease(19.0, -3.0, at.x) * (1.0 + 0.3 * noise(vec2(at.x / 2.5, 0.0), 3));
    match () {
        () if HORIZON - at.y < island => Pen::Cell(BLUE),
        () if cloud(at) && at.y > 70.0 => Pen::Background,
        () if cloud(at) && cloud(at + vec2(0.0, 4.0)) && at.y > 32.0 => Pen::Cell(if at.y < 64.0 { BLUE } else { RED }),
        () if cloud(at) => Pen::Auxiliary,
        () if from_sun.length() < 21.0 => Pen::Cell(WHITE),
        () if ease(46.0, 14.0, (from_sun / vec2(2.4, 1.0)).length()) > 1.0 - line_threshold(at.y) && at.y > 56.0 => {
            Pen::Auxiliary
        }
        () if beam > line_threshold(at.y + 1.0) && (16.0..32.0).contains(&at.y) => Pen::Cell(WHITE),
        () if at.y < 14.0 && chance(at.x as i32, at.y as i32, 9) < 0.012 => Pen::Cell(WHITE),
        () => Pen::Background,
    }
}

fn lighthouse(at: Vec2) -> Option<Pen> {
    let pen = |light| {
        move |mark| match mark {
            'o' => Pen::Cell(light),
            '+' => Pen::Auxiliary,
            _ => Pen::Border,
        }
    };
    let across = at.x - LAMP.x;
    let half_width = 2.6 + (at.y - 38.0) / 38.0;
    let tower = ((35.0..104.0).contains(&at.y) && across.abs() < half_width).then(|| {
        let is_window = across == -0.5 && matches!(at.y as i32, 53..=57 | 85..=89);
        let in_shade = across / half_width + 0.5 * line_threshold(at.y) > 0.62;
        if is_window || in_shade { Pen::Border } else { Pen::Cell(if cell(at).1 % 2 == 0 { WHITE } else { RED }) }
    });
    let lantern = sprite(&LANTERN, at - vec2(74.0, 11.0)).map(pen(WHITE));
    lantern.or(tower).or_else(|| sprite(&HOUSE, at - vec2(85.0, 80.0)).map(pen(YELLOW)))
}

fn rock(at: Vec2) -> Option<Pen> {
    ROCKS.iter().rev().find_map(|&(peak, half_width, waterline)| {
        let across = (at.x - peak.x) / half_width;
        let crag = 3.0 * noise(vec2(at.x / 1.7, peak.y), 5);
        let depth = at.y - peak.y - (waterline - peak.y) * across.abs().powf(2.2) - crag * across.abs().sqrt();
        let sunward = across * (SUN.x - peak.x).signum();
        let is_lit = depth < 1.0 + 6.0 * sunward && sunward > 0.0 && at.y < waterline - 4.0;
        (depth >= 0.0 && at.y < waterline).then_some(if is_lit { Pen::Auxiliary } else { Pen::Border })
    })
}

fn water(at: Vec2) -> Pen {
    let near = (at.y - HORIZON) / 64.0;
    let ground = vec2((at.x - 50.0) / (0.3 + near), 6.0 * (0.12 + near).ln());
    let streak = rough(vec2(ground.x / 7.0, at.y * 0.75), 2, 30);
    let swell = ((ground.y * 0.75 + 0.5 * noise(ground / vec2(16.0, 1.5), 31)) * std::f32::consts::TAU).sin();
    let off_path = (at.x - SUN.x).abs() / (5.0 + 8.0 * near);
    let surf = ROCKS.iter().any(|&(peak, half_width, waterline)| {
        ((at - vec2(peak.x, waterline)) / vec2(half_width + 4.0, 4.0)).length() + streak < 0.9
    });
    let glint = streak + 0.25 * swell + 0.5 - 0.4 * near - 0.6 * off_path * off_path;
    match () {
        () if surf || glint > 0.1 => Pen::Cell(if matches!(cell(at).0, 5 | 6 | 9 | 10 | 11) { YELLOW } else { WHITE }),
        () if glint > -0.45 || 0.3 * swell + streak > 0.52 => Pen::Auxiliary,
        () if 0.55 * swell + streak < -0.85 + 0.85 * near => Pen::Border,
        () => Pen::Background,
    }
}
