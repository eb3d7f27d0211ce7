//! The lines of a pixel's formula that all floors of stripes share.

use super::{scroll_and_swap, stripe};
use crate::effect::Formula;
use crate::math::Fixed;

pub fn write_nearness(row: usize, nearness: i32, formula: &mut Formula) {
    let vanishing_row = row as i32 - nearness;
    formula.add("near", "row - vanishing row", format_args!("{row} - {vanishing_row} = {nearness}"));
}

/// For a row that lies some stripes `aside`, of which `sway` is a part. Returns the pixels that it is scrolled by.
pub fn write_scroll(nearness: i32, aside: Fixed, sway: Fixed, formula: &mut Formula) -> i32 {
    let (winding, part, (scroll, _)) =
        (aside + sway, aside - Fixed::int(aside.round()), scroll_and_swap(nearness, aside));
    let numbers = format_args!("{winding:.2} - {sway:.2} = {aside:.2} stripes");
    formula.add("aside", "bend × sin(0.52 × squares along) - sway", numbers);
    let numbers = format_args!("{part:.2} × {nearness} / 1.5, made even = {scroll}");
    formula.add("scroll", "(aside - round(aside)) × near / 1.5", numbers);
    scroll
}

/// Returns the stripe at a hires column.
pub fn write_stripe(column: usize, scroll: Option<i32>, nearness: i32, formula: &mut Formula) -> i32 {
    let x = column as i32 - scroll.unwrap_or(0);
    let stripe = stripe(x, nearness);
    let rule = match scroll {
        Some(_) => "floor(1.5 × (column - scroll - 319.5) / near)",
        None => "floor(1.5 × (column - 319.5) / near)",
    };
    formula.add("stripe", rule, format_args!("floor(1.5 × ({x} - 319.5) / {nearness}) = {stripe}"));
    stripe
}

/// Returns the register that a stripe is painted in.
pub fn write_register(stripe: i32, formula: &mut Formula) -> u8 {
    let register = 1 + stripe.rem_euclid(2) as u8;
    formula.add("register", "1 + (stripe mod 2)", format_args!("1 + ({stripe} mod 2) = {register}"));
    register
}
