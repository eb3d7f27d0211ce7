//! Amiga frames that no effect draws, but that one could: bands in any mode, with as many new colors on every row as
//! our check allows.

use rasterline::machine::amiga::{Amiga, ColorRegister, MAX_SCROLL, Mode, Planar, ROWS, Resolution};
use rasterline::machine::{Machine, Model, Rack};
use rasterline::math::scatter;
use rasterline::palette::AmigaColor;

const BAND_ROWS: usize = 4;
/// More than fit in any mode.
const TOO_MANY_COLORS: usize = 17;

/// The machines, with such a frame on the Amiga.
pub fn frame(seed: u32) -> Rack {
    let noise = Planar::from_fn(ROWS, 6, |x, y| scatter((x + 1000) as u32 * 256 + y as u32) as u8 % 64);
    let (mut rack, mut new_colors) = (Rack::default(), [0; ROWS]);
    // Where a band begins with no colors, its pointers are not crowded out to the rows above.
    for row in (1..ROWS).filter(|&row| seed.is_multiple_of(2) || band_of(seed, row) == band_of(seed, row - 1)) {
        let fits = |count: &usize| {
            new_colors[row] = *count;
            draw(&mut rack.amiga, seed, &noise, &new_colors);
            rack.amiga.finish();
            rack.amiga.check().is_ok()
        };
        new_colors[row] = Vec::from_iter(1..TOO_MANY_COLORS).partition_point(fits);
    }
    rack.run(Model::Amiga, |rack| draw(&mut rack.amiga, seed, &noise, &new_colors));
    assert_eq!(rack.check(Model::Amiga), Ok(()));
    rack
}

fn band_of(seed: u32, row: usize) -> usize {
    (row + seed as usize) / BAND_ROWS
}

fn draw(amiga: &mut Amiga, seed: u32, noise: &Planar, new_colors: &[usize; ROWS]) {
    let random =
        |below: usize, key: [usize; 2]| scatter(scatter(seed) ^ (key[0] << 8 | key[1]) as u32) as usize % below;
    let lores = (0..=6).map(|planes| Mode { planes, ..Mode::LORES_32 });
    let hires = (0..=4).map(|planes| Mode { planes, resolution: Resolution::Hires, ..Mode::LORES_32 });
    let modes: Vec<_> =
        lores.chain(hires).chain([Mode { planes: 6, hold_and_modify: true, ..Mode::LORES_32 }]).collect();
    let mut colors: [_; 32] = std::array::from_fn(|index| AmigaColor::new(0x123 * index as u32 % 4096));
    amiga.reset();
    for (row, &count) in new_colors.iter().enumerate() {
        let band = band_of(seed, row);
        amiga.take_row(row, modes[random(modes.len(), [1, band])]);
        amiga.copy_row(row, noise, row);
        if random(2, [2, band]) == 1 {
            amiga.scroll_row(row, random(2 * MAX_SCROLL as usize, [3, row]) as i32 - MAX_SCROLL);
        }
        for (index, color) in colors.iter_mut().enumerate() {
            if index < count {
                *color = AmigaColor::new(color.word() ^ (1 + random(4095, [4 + index, row]) as u32));
            }
            amiga.set_color(row, ColorRegister::new(index), *color);
        }
        // The last move is the one that could be late, so the row's first pixels show it.
        (0..4).for_each(|x| amiga.plot(x, row, ColorRegister::new(count.saturating_sub(1))));
    }
}
