//! How much each source pixel gives to each canvas pixel, along one axis.
//!
//! A canvas pixel takes the exact average of what lies under it, after the source has been smeared by a box. Every
//! source pixel therefore gives the same light wherever it falls, which is what keeps moving screens from shimmering.

use std::ops::Range;

use super::area::{Span, middle_of};
use super::lanes::Share;
use crate::math::Fixed;

/// Places on the source have this many fraction bits.
const BITS: u32 = 16;

/// A row or column of source pixels, laid over a span of the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    span: Span,
    count: usize,
    /// Source pixels to a canvas pixel.
    step: Fixed,
    /// The widths of the two boxes, the canvas pixel and the smear, whose convolution is the trapezoid of weights.
    wide: i64,
    narrow: i64,
}

impl Filter {
    /// Lays `count` source pixels over `span`, smeared over `smear` of them.
    pub fn new(span: Span, count: usize, smear: Fixed) -> Self {
        // A span below a pixel is averaged whole anyway, and the bound keeps products within 64 bits.
        let step = (Fixed::int(count as i32) / span.length()).min(Fixed::int(count as i32 * 2));
        let (pixel, smear) = (step.narrow(BITS).max(1), smear.narrow(BITS).max(0));
        Self { span, count, step, wide: pixel.max(smear), narrow: pixel.min(smear) }
    }

    /// The canvas pixels below `limit` that get any of the source.
    pub fn reach(&self, limit: usize) -> Range<usize> {
        self.span.touched(limit)
    }

    /// The source pixels that those of the canvas can take from.
    pub fn sources(&self, pixels: &Range<usize>) -> Range<usize> {
        let (start, end) = (self.place(pixels.start), self.place(pixels.end));
        let [first, last] =
            [(start, -1), (end, 1)].map(|(place, side)| self.source_at(place.narrow(BITS) + side * self.wide));
        first as usize..last as usize + 1
    }

    /// The source pixel at a place, or the nearest.
    fn source_at(&self, place: i64) -> i64 {
        (place >> BITS).clamp(0, self.count as i64 - 1)
    }

    /// Whether a canvas pixel is wider than one of the source.
    pub fn shrinks(&self) -> bool {
        self.step > Fixed::ONE
    }

    /// Where the middle of a canvas pixel lies on the source.
    pub fn place(&self, pixel: usize) -> Fixed {
        (middle_of(pixel) - self.span.middle()) * self.step + Fixed::int(self.count as i32) / 2
    }

    /// The source pixels that make up a canvas pixel, in order, with weights that add up to its coverage.
    #[inline(always)]
    pub fn taps(&self, pixel: usize) -> impl Iterator<Item = (usize, Share)> + use<> {
        let (filter, total) = (*self, i64::from(Share::new(self.span.coverage(pixel)).0));
        let start = self.place(pixel).narrow(BITS) - (self.wide + self.narrow) / 2;
        let (mut next, last, mut sum) = (self.source_at(start), self.source_at(start + self.wide + self.narrow), 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while sum < total {
                    let (tap, before) = (next, sum);
                    next += 1;
                    // Rounding the running sum, not each weight, keeps the total exact, and so the color of flat areas.
                    sum = if tap == last { total } else { filter.share_of(total, (next << BITS) - start) };
                    if sum > before {
                        return Some((tap as usize, Share((sum - before) as u16)));
                    }
                }
                None
            },
        )
    }

    /// The part of `total` that lies under the first `distance` of the trapezoid.
    fn share_of(&self, total: i64, distance: i64) -> i64 {
        let Self { wide, narrow, .. } = *self;
        let left = wide + narrow - distance;
        let doubled_area = match (distance < narrow, left < narrow) {
            (true, _) => distance * distance / narrow,
            (_, true) => 2 * wide - left * left / narrow,
            _ => 2 * distance - narrow,
        };
        (total * doubled_area + wide) / (2 * wide)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn weights_add_up_to_the_coverage(start in -9000..9000_i64, length in 1..200_000_i64, count in 1..700_usize, smear in 0..20_i64) {
            let span = Span { start: Fixed::ratio(start, 100), end: Fixed::ratio(start + length, 100) };
            let filter = Filter::new(span, count, Fixed::ratio(smear, 10));
            for pixel in filter.reach(2000) {
                let sum: u16 = filter.taps(pixel).map(|(_, weight)| weight.0).sum();
                prop_assert!(filter.taps(pixel).all(|(source, _)| filter.sources(&(pixel..pixel + 1)).contains(&source)));
                prop_assert_eq!(Share(sum), Share::new(span.coverage(pixel)));
            }
        }

        #[test]
        fn a_source_pixel_gives_the_same_light_wherever_it_falls(start in 0..100_i64, length in 2000..80_000_i64, smear in 0..20_i64) {
            let span = Span { start: Fixed::ratio(start, 100), end: Fixed::ratio(start + length, 100) };
            let filter = Filter::new(span, 100, Fixed::ratio(smear, 10));
            let mut light = [0; 100];
            for (source, weight) in filter.reach(2000).flat_map(|pixel| filter.taps(pixel)) {
                light[source] += i64::from(weight.0);
            }
            let fair = length * 256 / 10_000;
            prop_assert!(light[6..94].iter().all(|light| (light - fair).abs() <= 3 + fair / 200), "{light:?} for {fair}");
        }
    }
}
