//! The matrix, the color nybbles and the characters, and the one cell under the beam that they make together.

use glam::IVec2;

use crate::machine::vic20::{Address, Layout, Memory, VicRegisters};
use crate::math::Fixed;
use crate::monitor::{ACCENT, PAPER, Rect};
use crate::palette::{Rgb, Rgba, VicColor};
use crate::xray::layout::LINE;
use crate::xray::page::{FAINT, MUTED, NIGHT, Page, SIGNAL, WELL, blend, ink_on};

const GRID_HEIGHT: i32 = 54;
const MULTICOLOR: u8 = 8;
/// Characters often come in sets of this many, so the matrix is shaded, and they are laid out, by the place in a set.
const SET: i32 = 32;

/// The cell under the beam.
pub struct Probed {
    place: IVec2,
    /// Where in it the beam is.
    pub pixel: IVec2,
    code: u8,
    nybble: u8,
}

impl Probed {
    /// Nothing, if the beam is in the border.
    pub fn at(memory: &Memory, registers: &VicRegisters, line: usize, x: usize) -> Option<Self> {
        let layout = registers.layout();
        let inside = IVec2::new(x.checked_sub(layout.x)? as i32, line.checked_sub(layout.line)? as i32);
        let (place, pixel) = (inside / cell_size(&layout), inside % cell_size(&layout));
        let address = place.cmplt(cells(&layout)).all().then(|| address_of(&layout, place))?;
        Some(Self { place, pixel, code: memory.read(address), nybble: memory.nybble(address) })
    }

    /// The color of one of its pixels, under the colors that hold now.
    pub fn color(&self, memory: &Memory, registers: &VicRegisters, pixel: IVec2) -> VicColor {
        let (shared, own) = (registers.colors(), VicColor::new(self.nybble & 7));
        let pattern = pattern(memory, &registers.layout(), self.code.into(), pixel.y);
        if self.nybble & MULTICOLOR != 0 {
            let pair = pattern >> (6 - pixel.x / 2 * 2) & 3;
            [shared.background, VicColor::new(shared.border.number()), own, shared.auxiliary][usize::from(pair)]
        } else if (pattern << pixel.x >= 0x80) != shared.reverse {
            own
        } else {
            shared.background
        }
    }
}

fn cells(layout: &Layout) -> IVec2 {
    IVec2::new(layout.columns as i32, layout.rows as i32)
}

fn cell_size(layout: &Layout) -> IVec2 {
    IVec2::new(8, layout.cell_height as i32)
}

fn address_of(layout: &Layout, cell: IVec2) -> Address {
    layout.matrix.plus(cell.y as usize * layout.columns + cell.x as usize)
}

fn pattern(memory: &Memory, layout: &Layout, code: usize, line: i32) -> u8 {
    memory.read(layout.characters.plus(code * layout.cell_height + line as usize))
}

pub fn draw(page: &mut Page, mut room: Rect, memory: &Memory, registers: &VicRegisters, line: usize, x: usize) {
    let (layout, probed) = (registers.layout(), Probed::at(memory, registers, line, x));
    // The set is as long as the memory that was set aside for it.
    let end = memory.region_at(layout.characters).map_or(0, |region| region.addresses.end);
    let count = (end.saturating_sub(layout.characters.to_cpu()) / layout.cell_height).min(256);

    let mut strip = room.take_top(GRID_HEIGHT + LINE + 6);
    let third = (strip.size.x - 12) / 3;
    let [mut left, mut middle, mut right] = [(); 3].map(|()| {
        let column = strip.take_left(third);
        strip.take_left(6);
        column
    });
    let place = page.section(&mut left, GRID_HEIGHT, "Matrix", format_args!("{}×{}", layout.columns, layout.rows));
    grid(page, place, &layout, probed.as_ref(), |address| {
        let code = i32::from(memory.read(address));
        // Up and down again, so that there is no edge where one set ends.
        let shade = 40 + (Fixed::ratio(code.into(), SET.into()).zigzag() * 216).round() as u32;
        [blend(NIGHT, SIGNAL, if code == 0 { 0 } else { shade }); 2]
    });
    let place = page.section(&mut middle, GRID_HEIGHT, "Color nybbles", "");
    grid(page, place, &layout, probed.as_ref(), |address| {
        let (nybble, color) = (memory.nybble(address), VicColor::new(memory.nybble(address) & 7).rgb());
        [color, if nybble & MULTICOLOR == 0 { color } else { blend(color, ink_on(color), 110) }]
    });
    let place = page.section(&mut right, GRID_HEIGHT, "This cell", "");
    match &probed {
        Some(probed) => enlarged(page, place, memory, registers, probed),
        None => _ = page.text(place.corner, MUTED, "None: the border"),
    }

    let (note, height) = (format_args!("{count} at {}", layout.characters), room.size.y - LINE - 6);
    let place = page.section(&mut room, height, "Characters", note);
    if count > 0 {
        characters(page, place, memory, &layout, count as i32, probed.map(|probed| probed.code.into()));
    }
}

/// A tile for each cell, in the color that `colors` gives for its address, with a dot of the second.
fn grid(page: &mut Page, place: Rect, layout: &Layout, probed: Option<&Probed>, colors: impl Fn(Address) -> [Rgb; 2]) {
    const TILE: i32 = 4;
    let cells = cells(layout);
    if cells.min_element() == 0 {
        return page.fill(place, WELL);
    }
    let mut tiles = page.inset(place, (cells * TILE).as_uvec2(), blend(NIGHT, FAINT, 150));
    for cell in (0..cells.element_product()).map(|cell| IVec2::new(cell % cells.x, cell / cells.x)) {
        let [first, second] = colors(address_of(layout, cell)).map(Into::into);
        for y in 0..TILE - 1 {
            tiles.row_mut((cell.y * TILE + y) as usize)[(cell.x * TILE) as usize..][..3].copy_from_slice(&[
                first,
                if y == 1 { second } else { first },
                first,
            ]);
        }
    }
    if let Some(probed) = probed {
        tiles.outline(Rect { corner: probed.place * TILE - 1, size: IVec2::splat(TILE + 1) }, 1, ACCENT);
    }
}

fn enlarged(page: &mut Page, mut place: Rect, memory: &Memory, registers: &VicRegisters, probed: &Probed) {
    let size = cell_size(&registers.layout());
    let (dot, corner) = (IVec2::new(4, 48 / size.y), place.take_left(38).corner + 1);
    for pixel in (0..size.element_product()).map(|pixel| IVec2::new(pixel % 8, pixel / 8)) {
        page.fill(Rect { corner: corner + pixel * dot, size: dot }, probed.color(memory, registers, pixel).rgb());
    }
    page.frame(Rect { corner, size: size * dot }, FAINT);
    page.frame(Rect { corner: corner + probed.pixel * dot, size: dot }, ACCENT);
    let mut line = || place.take_top(LINE).corner - IVec2::Y * 2;
    page.text(line(), PAPER, format_args!("code {}", probed.code));
    page.text(line(), MUTED, format_args!("color {}", probed.nybble & 7));
    page.text(line(), MUTED, if probed.nybble & MULTICOLOR == 0 { "hires" } else { "multicolor" });
}

/// The character set's bits, a set to a row if they are a few whole sets, or else as large as they will go.
fn characters(page: &mut Page, room: Rect, memory: &Memory, layout: &Layout, count: i32, probed: Option<i32>) {
    let pitch = cell_size(layout) + 1;
    let sheet_of = |columns: i32| pitch * IVec2::new(columns, (count + columns - 1) / columns) + 1;
    let zoom_of = |columns: i32| (room.size * 64 / sheet_of(columns)).min_element();
    let is_in_sets = count % SET == 0 && (2..=4).contains(&(count / SET));
    let columns =
        if is_in_sets { SET } else { (1..=count.min(64)).max_by_key(|&columns| zoom_of(columns)).unwrap_or(1) };
    let (sheet, place_of) = (sheet_of(columns), |code: i32| pitch * IVec2::new(code % columns, code / columns) + 1);
    let size = sheet * zoom_of(columns) / 64;
    let place = Rect { corner: room.corner + (room.size - size).with_y(0) / 2, size };
    let mut sheet = page.inset(place, sheet.as_uvec2(), NIGHT);
    // A character has no mode of its own, so the set is read the way that most cells read it.
    let all_cells = 0..layout.columns * layout.rows;
    let multicolor = all_cells.clone().filter(|&cell| memory.nybble(layout.matrix.plus(cell)) & MULTICOLOR != 0);
    let is_multicolor = 2 * multicolor.count() > all_cells.len();
    let pairs = [0, 1, 2, 3].map(|pair| {
        if is_multicolor { [[0, 70, 150, 256][pair]; 2] } else { [pair as u32 / 2 * 256, pair as u32 % 2 * 256] }
    });
    let pairs = pairs.map(|shares| shares.map(|share| Rgba::from(blend(WELL, SIGNAL, share))));
    for code in 0..count {
        let corner = place_of(code);
        for line in 0..pitch.y - 1 {
            let pattern = pattern(memory, layout, code as usize, line);
            let pixels = [6, 4, 2, 0].map(|shift| pairs[usize::from(pattern >> shift & 3)]);
            sheet.row_mut((corner.y + line) as usize)[corner.x as usize..][..8].copy_from_slice(pixels.as_flattened());
        }
    }
    if let Some(code) = probed.filter(|&code| code < count) {
        sheet.outline(Rect { corner: place_of(code) - 1, size: pitch + 1 }, 1, ACCENT);
    }
}
