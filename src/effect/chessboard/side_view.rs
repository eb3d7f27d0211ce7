//! The floor seen from the side, in the right half of the screen and to the scale of its rows: the eye is on the
//! vanishing row, so each ray crosses the screen on the very row of its split.

use glam::IVec2;

use super::{Chessboard, FIRST_NEARNESS, SPLITS, Settings};
use crate::machine::amiga::{Amiga, ColorRegister, ROWS, Resolution};
use crate::math::Fixed;
use crate::palette::AmigaColor;

/// Its first column.
pub const LEFT: usize = 320;
const RIGHT: i32 = Resolution::Hires.width() as i32;
const EYE_COLUMN: i32 = LEFT as i32 + 16;
const GROUND_ROW: i32 = ROWS as i32 - 10;
const DEPTH_PER_PIXEL: i32 = 10;

const RAY: AmigaColor = AmigaColor::new(0xa73);
const MARK: AmigaColor = AmigaColor::new(0xfc5);

pub fn draw(floor: &Chessboard, settings: &Settings, amiga: &mut Amiga) {
    for (plane, row) in (0..ROWS).flat_map(|row| [(0, row), (1, row)]) {
        amiga.plane_window_mut(plane, row, Resolution::Hires)[LEFT / 8..].fill(0);
    }
    let (squares, steps_left) = floor.perspective.advance(settings.travel);
    let mut inks = amiga.inks(0..ROWS);
    let [ray, mark, white] = [RAY, MARK, AmigaColor::WHITE].map(|color| inks.steady(color));
    let ground = [0, 1].map(|split| inks.steady(floor.colors_below(settings, squares, split)[1]));

    let eye = IVec2::new(EYE_COLUMN, floor.rows(settings).start as i32 - FIRST_NEARNESS);
    let height = (GROUND_ROW - eye.y).max(1);
    let column_at = |depth: i32| EYE_COLUMN + depth / DEPTH_PER_PIXEL;
    let screen = column_at(floor.perspective.scale as i32 / height);

    let mut last_mark = EYE_COLUMN;
    for split in 0..SPLITS {
        let column = column_at(floor.perspective.depth(steps_left, split).into());
        fill(amiga, IVec2::new(last_mark, GROUND_ROW), IVec2::new(column - last_mark, 10), ground[split % 2]);
        line(amiga, eye, IVec2::new(column, GROUND_ROW), ray);
        last_mark = column;
    }
    fill(amiga, eye.with_x(screen - 1), IVec2::new(3, height), white);
    for split in 0..SPLITS {
        let depth = i32::from(floor.perspective.depth(steps_left, split));
        fill(amiga, IVec2::new(column_at(depth) - 3, GROUND_ROW - 2), IVec2::new(6, 4), mark);
        // A dotted line leads from the screen to the split in the picture.
        let row = eye.y + floor.perspective.scale as i32 / depth;
        (LEFT as i32..screen).step_by(6).for_each(|x| fill(amiga, IVec2::new(x, row), IVec2::new(2, 1), white));
    }
    fill(amiga, eye - IVec2::new(6, 2), IVec2::new(12, 4), white);
    fill(amiga, eye - IVec2::new(4, 3), IVec2::new(8, 6), white);
}

fn fill(amiga: &mut Amiga, corner: IVec2, size: IVec2, register: ColorRegister) {
    let end = (corner + size).min(IVec2::new(RIGHT, ROWS as i32));
    for row in corner.y.max(0)..end.y {
        (corner.x..end.x).for_each(|x| amiga.plot(x, row as usize, register));
    }
}

fn line(amiga: &mut Amiga, from: IVec2, to: IVec2, register: ColorRegister) {
    let column_on =
        |row: i32| from.x + Fixed::ratio(((to.x - from.x) * (row - from.y)).into(), (to.y - from.y).into()).round();
    for row in from.y..to.y {
        let left = column_on(row);
        fill(amiga, IVec2::new(left, row), IVec2::new((column_on(row + 1) - left).max(1), 1), register);
    }
}
