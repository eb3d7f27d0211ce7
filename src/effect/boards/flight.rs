//! Where the boards stand, and what each row of the screen sees of them.
//!
//! Depths count in boards, which stand one apart, and places on a board count in its squares.

use super::{BOARDS, Settings, WIDTH};
use crate::math::{Angle, Fixed};

/// The pixels that one board's distance spans, seen from as far away. It sets the angle of view.
const FOCAL_LENGTH: i32 = 200;
/// The side of a square in pixels, at a depth of one board.
const SQUARE: i32 = 80;
/// The depth at which a tilted board is lost in the fog. Beyond it, squares would be thinner than a row.
const SIGHT: i32 = 7;

/// What one row of the screen sees of one board.
#[derive(Clone, Copy, Debug)]
pub struct CrossSection {
    /// Which of the flight's boards it is.
    pub board: usize,
    pub depth: Fixed,
    /// How far into the fog it lies, from 0 to 1.
    pub distance: Fixed,
    /// The width of a square, in pixels.
    pub square: Fixed,
    /// The place on the board at the screen's left edge. A hole is where it and `down` are both even or both odd.
    pub left: Fixed,
    /// The place down the board.
    pub down: Fixed,
    /// How far down the board the next row is.
    pub down_per_row: Fixed,
}

/// A board as the camera finds it.
#[derive(Clone, Copy, Debug)]
struct Board {
    /// How far ahead it stands; negative once it is passed.
    ahead: Fixed,
    /// The place on it that is straight ahead: across and down.
    aim: [Fixed; 2],
}

/// One instant of the flight.
#[derive(Debug)]
pub struct Flight {
    /// From the farthest behind to the farthest ahead. Only a tilted camera sees those behind.
    boards: [Board; 2 * BOARDS],
    middle_row: Fixed,
    sin_tilt: Fixed,
    cos_tilt: Fixed,
}

impl Flight {
    pub fn new(settings: &Settings, winding: [Fixed; 2]) -> Self {
        let path = |travel: Fixed| {
            let swing = |reach: Fixed, boards: Fixed| reach * Angle::from_turns(travel / boards).sin();
            [swing(settings.swing_x, winding[0]), swing(settings.swing_y, winding[1])]
        };
        let camera = path(settings.travel);
        let boards = std::array::from_fn(|place| {
            let beyond_last = place as i32 + 1 - BOARDS as i32;
            let number = settings.travel.floor().wrapping_add(beyond_last);
            // Each board is hung with the middle of a hole on the path, so the camera cannot hit one.
            let hole = path(Fixed::int(number));
            let aim = [0, 1].map(|axis| camera[axis] - hole[axis] + Fixed::HALF);
            Board { ahead: Fixed::int(beyond_last) - settings.travel.fract(), aim }
        });
        let tilt = Angle::from_turns(settings.tilt);
        Self { boards, middle_row: settings.y, sin_tilt: tilt.sin(), cos_tilt: tilt.cos() }
    }

    /// The boards that a row sees, from the farthest to the nearest. One that is lost in the fog is left out.
    pub fn slices(&self, row: usize) -> [Option<CrossSection>; BOARDS] {
        // For each board of depth, the row's line of sight goes this far along the flight and down the boards.
        let slope = (Fixed::int(row as i32) + Fixed::HALF - self.middle_row) / FOCAL_LENGTH;
        let (forward, downward) = (self.cos_tilt + slope * self.sin_tilt, slope * self.cos_tilt - self.sin_tilt);
        let depth_per_board = Fixed::ONE / forward;
        std::array::from_fn(|plane| {
            let board = if forward > Fixed::ZERO { 2 * BOARDS - 1 - plane } else { plane };
            let Board { ahead, aim: [across, down] } = self.boards[board];
            let depth = ahead * depth_per_board;
            let distance = (ahead.abs() / BOARDS as i32).max(depth / SIGHT);
            let squares_per_pixel = depth / SQUARE;
            (depth > Fixed::ZERO && distance < Fixed::ONE).then(|| CrossSection {
                board,
                depth,
                distance,
                square: Fixed::ONE / squares_per_pixel,
                left: across - squares_per_pixel * (WIDTH / 2),
                down: down + squares_per_pixel * downward * FOCAL_LENGTH,
                down_per_row: squares_per_pixel * depth_per_board.abs(),
            })
        })
    }
}
