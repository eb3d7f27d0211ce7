//! The ST's ball. The lines' auxiliary color is given to the ball alone, so that no cell clashes on its outline.

use glam::{Vec2, Vec3, vec2, vec3};
use rasterline::art::Bitmap;

use super::{
    BLACK, BLUE, GREEN, LIGHT_BLUE, LIGHT_GREEN, LIGHT_ORANGE, LIGHT_PURPLE, LIGHT_YELLOW, ORANGE, PINK, PIXEL_WIDTH,
    PURPLE, Pen, RED, WHITE, banded, cell, line_threshold,
};
use crate::brush::{chance, ease};

const HORIZON: f32 = 72.0;
const CENTER: Vec2 = vec2(49.5, 79.5);
const RADIUS: f32 = 61.0;
/// The cell whose color is the highlight's white.
const HIGHLIGHT: (i32, i32) = (10, 2);

pub fn paint() -> anyhow::Result<Bitmap> {
    super::paint(line, |at| {
        let from_center = (at - CENTER) * vec2(PIXEL_WIDTH, 1.0);
        match from_center / RADIUS {
            on_ball if on_ball.length() < 1.0 => ball(at, on_ball.extend((1.0 - on_ball.length_squared()).sqrt())),
            _ if at.y >= HORIZON => floor(at, from_center.x),
            _ if at.y < 16.0 && chance(at.x as i32, at.y as i32, 2) < 0.012 => Pen::Cell(WHITE),
            _ => Pen::Background,
        }
    })
}

fn line(y: f32) -> [u8; 2] {
    let sky = [(0.0, BLACK), (8.0, BLUE), (36.0, PURPLE), (55.0, LIGHT_PURPLE), (68.0, LIGHT_YELLOW)];
    let floor = [(0.0, LIGHT_BLUE), (75.0, LIGHT_GREEN), (92.0, GREEN)];
    let background = if y < HORIZON { banded(&sky, 7.0, y) } else { banded(&floor, 8.0, y) };
    [background, banded(&[(0.0, LIGHT_ORANGE), (36.0, PINK), (112.0, ORANGE)], 14.0, y)]
}

fn ball(at: Vec2, normal: Vec3) -> Pen {
    // The ST's mapping: squares that shrink toward the outline.
    let square = (normal.truncate() * 4.6 / (1.0 + normal.z * normal.z) + 0.5).floor().as_ivec2();
    let is_light = (square.x + square.y) % 2 != 0;
    let light = normal.dot(vec3(-0.5, -0.58, 0.64));
    if cell(at) == HIGHLIGHT {
        let from_middle = (at - vec2(41.5, 40.0)) / vec2(2.1, 6.5);
        return if from_middle.length() < 1.0 { Pen::Cell(WHITE) } else { Pen::Auxiliary };
    }
    let level = ease(-0.25, 0.75, light) + line_threshold(at.y) + f32::from(is_light);
    [Pen::Border, Pen::Cell(RED), Pen::Auxiliary][level as usize]
}

fn floor(at: Vec2, across: f32) -> Pen {
    let below = at.y - HORIZON + 9.0;
    let is_dark = ((across * 1.25 / below + 0.5).floor() + (330.0 / below).floor()) as i32 % 2 == 0;
    let shadow = ease(1.15, 0.8, (vec2(across - 20.0, at.y - 136.0) / vec2(66.0, 13.0)).length());
    match () {
        () if shadow > line_threshold(at.y) => Pen::Border,
        () if is_dark && ease(6.0, 40.0, below) * 0.8 > line_threshold(at.y) => Pen::Border,
        () => Pen::Background,
    }
}
