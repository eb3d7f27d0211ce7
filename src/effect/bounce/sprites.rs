//! The ball in memory: a bank for each size, with a frame for each step of rolling by one check.
//!
//! Any other size is the next larger one with something left out. Rows are skipped, and each 16 pixels are drawn a
//! little over those to their left, which is as cheap as drawing them side by side.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::backdrop::ZENITH;
use super::{GLOSS, Leap, RED, WHITE, stipple};
use crate::effect::ball::{Point, Pose};
use crate::effect::sphere::ladder::{RUNG, rung};
use crate::machine::atari_st::{FrameBank, Group};
use crate::machine::{AtariSt, Model};
use crate::math::{Angle, Fixed, bayer, simd};

/// The frames of each size. After them the pattern is where it began, but with red and white swapped.
const FRAMES: usize = 8;
/// The frames that show before it is back in its own colors.
pub const FRAMES_PER_PAIR: i32 = 2 * FRAMES as i32;
/// The radius in rows of the largest size, which leaves room for the nearest ball to spread as it lands.
const LARGEST: usize = 75;
/// Each size is smaller than the last by one part in this many, so 16 pixels lose little more than one.
const SIZE_STEP: usize = 12;
/// The pixels that hold a row of the largest.
const WIDEST: usize = 192;
/// Its axis leans a little, as the Boing ball's did.
const LEAN: Angle = Angle::from_turns(Fixed::ratio(1, 24));
/// The radii under the floor at which its mirror image has faded away.
const MIRROR_DEPTH: i32 = 3;

/// The banks, from the largest ball to the smallest.
pub fn precalculate() -> impl Iterator<Item = FrameBank> {
    let smaller = |&radius: &usize| (radius > 2).then(|| radius - (radius / SIZE_STEP).max(1));
    std::iter::successors(Some(LARGEST), smaller).map(|radius| dispatch!(simd::level(), simd => one_size(simd, radius)))
}

/// The light stays put, so a pixel has one red and one white, and the frames only choose between those.
#[inline(always)]
fn one_size<S: Simd>(simd: S, radius: usize) -> FrameBank {
    let pose = Pose::round(Model::AtariSt, Fixed::ZERO, Fixed::int(radius as i32), Fixed::int(radius as i32));
    let mut bank = FrameBank::new(FRAMES, 2 * pose.half_width.round() as usize, 2 * radius);
    let painter = Pose { x: Fixed::int(bank.width() as i32 / 2), lean: LEAN, ..pose }.painter();
    for y in 0..bank.height() {
        let [mut phases, mut reds, mut whites] = [[0; WIDEST]; 3];
        painter.paint(y, &mut phases, |x, point| {
            [reds[x], whites[x]] = shades(point, bayer(x, y));
            point.phase()
        });
        for frame in 0..FRAMES {
            let rolled = (256 * frame / FRAMES_PER_PAIR as usize) as u8;
            Group::fill_row(
                bank.row_mut(frame, y),
                #[inline(always)]
                |block| {
                    let load = |row: &[u8; WIDEST]| u8x64::load_array(simd, row.as_chunks().0[block]);
                    (load(&phases) - rolled).simd_gt(u8::MAX / 2).select(load(&whites), load(&reds))
                },
            );
        }
    }
    bank
}

/// A point's register in a red check and in a white one, at a pixel whose dither has that `threshold`.
#[inline(always)]
fn shades(point: Point, threshold: u8) -> [u8; 2] {
    /// The level in the deepest shade and in full light. Rung 0 is the zenith's color, and 3 the check's brightest.
    const UNLIT: i32 = RUNG as i32 / 2;
    const LIT: i32 = RUNG as i32 * 13 / 4;
    /// The gloss at which the highlight begins to show through the dither.
    const GLOSS_BEGINS: u8 = 96;
    if point.gloss > GLOSS_BEGINS + threshold {
        return [GLOSS; 2];
    }
    let level = (UNLIT + (LIT - UNLIT) * i32::from(point.light) / i32::from(u8::MAX)) as i16;
    // Dithering only the middle half of each step keeps the checks clean when rows are left out.
    let rung = usize::from(rung(level + RUNG / 4 + i16::from(threshold) / 2)).min(RED.len());
    [RED, WHITE].map(|ramp| rung.checked_sub(1).map_or(ZENITH, |shade| ramp[shade]))
}

/// What shows a pose.
pub struct Sprite {
    /// The number of its bank, from the largest.
    pub size: usize,
    pub frame: usize,
    is_swapped: bool,
}

fn half_width(bank: &FrameBank) -> Fixed {
    Fixed::int(bank.height() as i32 / 2) / Model::AtariSt.pixel_aspect()
}

/// The smallest ball that is wide enough, in the frame that has rolled as far.
pub fn choose(banks: &[FrameBank], pose: &Pose) -> Sprite {
    let size = banks.partition_point(|bank| half_width(bank) >= pose.half_width).saturating_sub(1);
    let step = (pose.roll.fract() * FRAMES_PER_PAIR).floor() as usize;
    Sprite { size, frame: step % FRAMES, is_swapped: step >= FRAMES }
}

/// The column of the screen at which each 16 pixels of a row are drawn.
fn group_columns(bank: &FrameBank, pose: &Pose) -> [i32; WIDEST / Group::WIDTH] {
    let narrowing = (pose.half_width / half_width(bank)).min(Fixed::ONE);
    std::array::from_fn(|group| {
        let half_group = Group::WIDTH as i32 / 2;
        let from_center = (group * Group::WIDTH) as i32 + half_group - bank.width() as i32 / 2;
        (pose.x + narrowing * from_center).round() - half_group
    })
}

/// What gives the row in memory for a place that is some rows below the top of the ball.
fn row_picker(bank: &FrameBank, pose: &Pose) -> impl Fn(Fixed) -> usize {
    let rows_per_row = Fixed::int(bank.height() as i32 / 2) / pose.half_height;
    move |from_top| (from_top * rows_per_row).floor().clamp(0, bank.height() as i32 - 1) as usize
}

fn middle_of(y: usize) -> Fixed {
    Fixed::int(y as i32) + Fixed::HALF
}

/// How far row `y` of the screen is below the top of the ball.
pub fn from_top(pose: &Pose, y: usize) -> Fixed {
    middle_of(y) - (pose.y - pose.half_height)
}

impl Sprite {
    /// The column and the row in its `bank` that a pixel of the screen is copied from, if the ball covers that.
    pub fn source_of(&self, bank: &FrameBank, pose: &Pose, [x, y]: [usize; 2]) -> Option<[usize; 2]> {
        let row = pose.rows(AtariSt::HEIGHT).contains(&y).then(|| row_picker(bank, pose)(from_top(pose, y)))?;
        let groups = (0..bank.width()).step_by(Group::WIDTH).zip(group_columns(bank, pose));
        let columns = groups.filter_map(|(first, left)| {
            usize::try_from(x as i32 - left).ok().filter(|&within| within < Group::WIDTH).map(|within| first + within)
        });
        columns.filter(|&column| bank.pixel(self.frame, column, row) != 0).max().map(|column| [column, row])
    }
}

/// Draws the ball, over its image in the floor, which is the same rows picked from the bottom up.
pub fn draw(st: &mut AtariSt, banks: &[FrameBank], leap: &Leap, mirror: Fixed) {
    let (pose, sprite) = (leap.pose, choose(banks, &leap.pose));
    if sprite.is_swapped {
        for (red, white) in RED.into_iter().zip(WHITE) {
            st.palette.swap(red.into(), white.into());
        }
    }
    let bank = &banks[sprite.size];
    let (columns, pick_row) = (group_columns(bank, &pose), row_picker(bank, &pose));
    let mut paste_row = |y: usize, from_top: Fixed, mask: u16| {
        for (&x, &group) in columns.iter().zip(bank.row(sprite.frame, pick_row(from_top))) {
            st.paste(x, y, group, group.mask() & mask.rotate_left(x as u32));
        }
    };
    if mirror > Fixed::ZERO {
        let floor = leap.resting.y + leap.resting.half_height;
        let image = Pose { y: floor * 2 - pose.y, ..pose };
        for y in image.rows(AtariSt::HEIGHT) {
            let faded = (middle_of(y) - floor) / (leap.resting.half_height * MIRROR_DEPTH);
            let mask = stipple::even(y, mirror * (Fixed::ONE - faded));
            paste_row(y, image.y + image.half_height - middle_of(y), mask);
        }
    }
    for y in pose.rows(AtariSt::HEIGHT) {
        paste_row(y, from_top(&pose, y), u16::MAX);
    }
}
