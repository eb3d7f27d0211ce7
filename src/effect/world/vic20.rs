//! The world on the VIC-20, where the ball rolls after all.
//!
//! **The trick.** The floor is hires stripes, and one bit of a register reverses the two colors of every hires cell. So
//! a single store on a line does what Ewing's copper did, and the stripes become moving squares. The ball's cells are
//! multicolor, which that bit leaves alone, and it borrows the two colors that hires cells never show: the border's
//! and the auxiliary one. Where its cells reach over the floor, the program swaps those few pixels itself.
//!
//! **The limit.** A bitmap of this screen would take 8,064 bytes, and the machine has 5,120. But most cells are plain,
//! and the stripes slant so that the rest repeat. Each different cell is stored once, and the bytes that this frees
//! hold the ball. If they do run out, the farthest stripes are left out.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::skyline::Skyline;
use super::{CREDIT, FloorRow, RADIUS, Settings, Window};
use crate::effect::ball::{Point, Pose, pixels_within};
use crate::effect::{Effect, Lesson, Trick};
use crate::machine::Model;
use crate::machine::planar::{BLOCK, plane_bits};
use crate::machine::vic20::{
    Address, CELL_PAIRS, CELL_WIDTH, CODE_BYTES, Cell, Colors, FIRST_LINE, FIRST_X, LINES, Layout, Vic20, WIDTH,
};
use crate::math::{Fixed, Time, simd};
use crate::palette::{Palettes, VicColor, VicLowColor};

const LAYOUT: Layout = Layout {
    x: FIRST_X,
    line: FIRST_LINE,
    columns: COLUMNS,
    rows: ROWS,
    cell_height: CELL_HEIGHT,
    matrix: Address::cpu(0x0200),
    characters: Address::cpu(0x1000),
};
const COLUMNS: usize = WIDTH / CELL_WIDTH;
const ROWS: usize = 18;
const CELL_HEIGHT: usize = 16;

/// A multicolor pixel's two bits name one of four colors. Hires pixels have the first two.
const LIGHT_SQUARE: u8 = 0b00;
const DARK_SQUARE: u8 = 0b10;
const RED_CHECK: u8 = 0b01;
const WHITE_CHECK: u8 = 0b11;
const RED: VicLowColor = VicLowColor::new(2);
/// The white checks, from the top of the ball to its bottom.
const WHITES: [VicColor; 4] = [VicColor::WHITE, VicColor::WHITE, VicColor::WHITE, VicColor::new(9)];

/// At the ball's top and bottom, its outline is this thick.
const OUTLINE_LINES: usize = 2;
/// Each pixel of the ball has a nybble that says in which of these phases it turns white.
const PHASES: i32 = 16;
/// Where the haze is thicker than this, the floor has no stripes.
const THICKEST_HAZE: Fixed = Fixed::ratio(4, 5);
/// From further aside, the stripes would slant so much that no two cells were alike.
const FARTHEST_EYE: Fixed = Fixed::ratio(3, 4);

type Character = [u8; CELL_HEIGHT];
/// A byte for each bit of a line, and spare ones that fill its last block.
type Bits = [u8; WIDTH.next_multiple_of(BLOCK)];
/// The floor or the ceiling on each line that has one.
type Floors = [Option<FloorRow>; ROWS * CELL_HEIGHT];

/// The screen as a bitmap, before its cells are compared.
struct Raster {
    cells: [[Character; COLUMNS]; ROWS],
    is_multicolor: [[bool; COLUMNS]; ROWS],
}

/// The effect.
#[derive(Debug)]
pub struct ReversedWorld {
    palettes: Palettes<VicColor>,
    ball_bytes: usize,
}

impl ReversedWorld {
    /// The palettes come in pairs: the sky from the top down, and the floor's one dark color and then its light ones.
    pub fn new(palettes: Palettes<VicColor>) -> Self {
        Self { palettes, ball_bytes: ball_bytes() }
    }
}

impl Effect for ReversedWorld {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Room for the ball",
        trick: "The floor is hires stripes. One store on a line flips the reverse bit, which swaps their two colors, \
                and so they become moving squares. Cells that look alike share a character, and the bytes that this \
                frees hold the ball. It is multicolor, which the reverse bit leaves alone.",
        credit: CREDIT,
        without: "the stripes that it really is",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings::at(time)
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        let eye = settings.eye.clamp(settings.screen - FARTHEST_EYE, settings.screen + FARTHEST_EYE);
        let roll = Fixed::ratio((settings.roll.fract() * PHASES).round().into(), PHASES.into());
        let window = Window::new(Model::Vic20, &Settings { eye, roll, ..*settings }, trick);
        let [sky, squares] = settings.palette_pair(&self.palettes);

        let floors: Floors = std::array::from_fn(|y| window.floor(y));
        let mut raster = Raster::of_scenery(&window, &floors);
        raster.add_ball(&window, &floors);

        vic.open_screen(LAYOUT);
        let tables = self.ball_bytes + Colors::table_bytes(LINES);
        let room = (vic.memory.free_bytes() - CODE_BYTES - tables) / CELL_HEIGHT;
        // A pair of pixels to spare on each side, for the monitor's blur.
        let seen =
            pixels_within(Fixed::int(WIDTH as i32 / 2), settings.crop / 2 / window.pixel_width + Fixed::int(2), WIDTH);
        raster.load(seen.start / CELL_WIDTH..seen.end.div_ceil(CELL_WIDTH), room, squares[0].or_darker_low(), vic);
        vic.memory.set_aside("ball's phases", self.ball_bytes);
        vic.rasters(|y| line_colors(&window, floors[y], sky, squares, y));
    }
}

/// The ball is the same in all four quarters, so one has its phases stored, and each line has two bytes for its shade.
fn ball_bytes() -> usize {
    let ball =
        Pose::round(Model::Vic20, Fixed::ZERO, Fixed::ZERO, RADIUS * Model::Vic20.size().y as i32).in_wider_pixels(2);
    let nybbles: usize = ball.rows(usize::from(u8::MAX)).map(|y| ball.columns(y, WIDTH).len()).sum();
    nybbles.div_ceil(2) + 2 * (ball.half_height * 2).round() as usize
}

fn line_colors(window: &Window, floor: Option<FloorRow>, sky: &[VicColor], squares: &[VicColor], y: usize) -> Colors {
    let level = |share: Fixed| (share.clamp_unit() * 255).round() as u8;
    let down_the_ball = (Fixed::int(y as i32) - window.ball.y) / (window.ball.half_height * 2) + Fixed::HALF;
    let auxiliary = VicColor::shade(&WHITES, level(down_the_ball), y);
    let colors =
        Colors { background: VicColor::shade(sky, level(window.sky(y)), y), border: RED, auxiliary, reverse: false };
    let Some(floor) = floor else { return colors };
    // The chip shows the frame's last line in the border's color.
    if y == LINES - 1 {
        return Colors::default();
    }
    let lights = &squares[1.min(squares.len() - 1)..];
    let light = lights[floor.square.rem_euclid(lights.len() as i32) as usize];
    let background = VicColor::shade(&[light, colors.background], level(floor.haze * 3 / 2), y);
    Colors { background, reverse: is_reversed(floor), ..colors }
}

fn is_reversed(floor: FloorRow) -> bool {
    floor.haze <= THICKEST_HAZE && floor.is_swapped()
}

impl Raster {
    /// Peaks, stripes and the shadow, in hires.
    fn of_scenery(window: &Window, floors: &Floors) -> Self {
        let mut raster = Self { cells: [[[0; _]; _]; _], is_multicolor: [[false; _]; _] };
        let (skyline, mut bits) = (Skyline::new(window), [0; _]);
        for y in skyline.summit..window.horizon {
            // The sky shows through every second line of a lit slope.
            skyline.paint(y, [0; _], [[1; _], [y as u8 % 2; _]], &mut bits);
            raster.fill_line(y, &bits);
        }
        for (y, floor) in floors.iter().enumerate() {
            if let Some(floor) = floor.filter(|floor| floor.haze <= THICKEST_HAZE) {
                floor.paint([0, 1], &mut bits);
                // On a reversed line it is the clear bits that are dark.
                bits[window.shadow(y)].fill(u8::from(!floor.is_swapped()));
                raster.fill_line(y, &bits);
            }
        }
        raster
    }

    fn fill_line(&mut self, y: usize, bits: &Bits) {
        let mut bytes = [[0; _]; size_of::<Bits>() / BLOCK];
        dispatch!(simd::level(), simd => for (bytes, bits) in bytes.iter_mut().zip(bits.as_chunks().0) {
            *bytes = plane_bits(u8x64::load_array_ref(simd, bits), 0);
        });
        for (cell, &byte) in self.cells[y / CELL_HEIGHT].iter_mut().zip(bytes.as_flattened()) {
            cell[y % CELL_HEIGHT] = byte;
        }
    }

    /// Turns the cells that the ball touches into multicolor ones, and draws it there.
    fn add_ball(&mut self, window: &Window, floors: &Floors) {
        let ball = window.ball.in_wider_pixels(2);
        let (lines, painter) = (ball.rows(window.height), ball.painter());
        for y in lines.clone() {
            let pairs = ball.columns(y, WIDTH / 2);
            if !pairs.is_empty() {
                self.is_multicolor[y / CELL_HEIGHT][pairs.start / CELL_PAIRS..pairs.end.div_ceil(CELL_PAIRS)]
                    .fill(true);
            }
        }
        let in_its_cells = lines.start / CELL_HEIGHT * CELL_HEIGHT..lines.end.next_multiple_of(CELL_HEIGHT);
        for (y, floor) in in_its_cells.clone().zip(&floors[in_its_cells]) {
            let (cells, line) = (&mut self.cells[y / CELL_HEIGHT], y % CELL_HEIGHT);
            let is_multicolor = &self.is_multicolor[y / CELL_HEIGHT];
            let reversed = if floor.is_some_and(is_reversed) { u8::MAX } else { 0 };
            let mut pairs = [[0; CELL_PAIRS]; COLUMNS];
            for column in (0..COLUMNS).filter(|&column| is_multicolor[column]) {
                // Of each two hires pixels, the left one decides.
                let is_dark = |pair: usize| (cells[column][line] ^ reversed) << (2 * pair) >= 0x80;
                pairs[column] = std::array::from_fn(|pair| if is_dark(pair) { DARK_SQUARE } else { LIGHT_SQUARE });
            }
            let row = pairs.as_flattened_mut();
            let chord = painter.ink(y, row, ball_pairs(y));
            // A red outline keeps the white checks apart from a white horizon.
            let is_cap = y < lines.start + OUTLINE_LINES || y + OUTLINE_LINES >= lines.end;
            let between_ends = if is_cap { 1 } else { chord.len().saturating_sub(1).max(1) };
            for pair in row[chord].iter_mut().step_by(between_ends).filter(|pair| **pair == WHITE_CHECK) {
                *pair = RED_CHECK;
            }
            for column in (0..COLUMNS).filter(|&column| is_multicolor[column]) {
                cells[column][line] = pairs[column].iter().fold(0, |byte, pair| byte << 2 | pair);
            }
        }
    }

    /// Stores each different cell of those `columns` once, in `room` characters: the ball's first, and then the others
    /// from near to far.
    fn load(&self, columns: Range<usize>, room: usize, dark: VicLowColor, vic: &mut Vic20) {
        let mut characters = CharacterSet::new(room);
        let mut codes = [[0; COLUMNS]; ROWS];
        for is_ball in [true, false] {
            for (row, column) in (0..ROWS).rev().flat_map(|row| columns.clone().map(move |column| (row, column))) {
                if self.is_multicolor[row][column] == is_ball {
                    codes[row][column] = characters.code_for(self.cells[row][column]);
                }
            }
        }
        let bytes = characters.stored.as_flattened();
        vic.memory.reserve("characters", LAYOUT.characters, bytes.len()).copy_from_slice(bytes);
        vic.fill_cells(|column, row| Cell {
            code: codes[row][column],
            color: dark,
            multicolor: self.is_multicolor[row][column],
        });
    }
}

/// In the shade, whole lines of each check step down to the next darker color. With pixels this wide, a checkered
/// dither would look like brickwork.
fn ball_pairs(y: usize) -> impl Fn(Point, u8) -> u8 + Copy {
    /// For each of four lines in turn, the light below which it is shaded, and the gloss above which it is white.
    const SHADED_BELOW: [u8; 4] = [25, 100, 55, 135];
    const WHITE_ABOVE: [u8; 4] = [60, 150, 90, 180];
    let (shaded_below, white_above) = (SHADED_BELOW[y % 4], WHITE_ABOVE[y % 4]);
    move |point, _| {
        let is_white = point.is_white() | (point.gloss > white_above);
        let [lit, shaded] = if is_white { [WHITE_CHECK, RED_CHECK] } else { [RED_CHECK, DARK_SQUARE] };
        if point.light < shaded_below { shaded } else { lit }
    }
}

/// Characters without repeats. The first is blank, and stands in for those that there is no room for.
struct CharacterSet {
    stored: arrayvec::ArrayVec<Character, 256>,
    room: usize,
}

impl CharacterSet {
    fn new(room: usize) -> Self {
        Self { stored: [[0; _]].into_iter().collect(), room: room.min(256) }
    }

    fn code_for(&mut self, cell: Character) -> u8 {
        match self.stored.iter().position(|&stored| stored == cell) {
            Some(code) => code as u8,
            None if self.stored.len() == self.room => 0,
            None => {
                self.stored.push(cell);
                (self.stored.len() - 1) as u8
            }
        }
    }
}
