//! Where things are on the X-ray's page, and where the page is on a canvas.

use glam::{IVec2, UVec2};

use crate::machine::Model;
use crate::monitor::{Placement, Rect, screen_rect};

/// The page's size, in font pixels.
pub const PAGE: IVec2 = IVec2::new(640, 360);
/// From one line of text to the next.
pub(super) const LINE: i32 = 11;
/// Where a part with several machines is shown.
pub const STAGE: Rect = Rect::new(10, 14, 336, 189);
/// A lone machine's picture and its gutter share this, which leaves room on the left for the beam's number.
const SHELF: Rect = Rect::new(30, 8, 316, 203);
/// The names of the layers, in the order in which they are drawn.
pub const TABS: Rect = Rect::new(10, 214, 286, 13);
/// A lesson or a step with its sliders, or what a knob means.
pub(super) const WORDS: Rect = Rect::new(10, 231, 336, 107);
/// Where the row of buttons begins, and above it that of the keys for the sliders.
pub(super) const BUTTONS: IVec2 = IVec2::new(WORDS.corner.x, 341);
pub(super) const KNOB_KEYS: IVec2 = IVec2::new(BUTTONS.x, BUTTONS.y - LINE - 4);
pub(super) const PANEL: Rect = Rect::new(358, 5, 272, 347);
/// The sliders of all settings, under the panel's two headings.
pub(super) const KNOBS: Rect = Rect::new(PANEL.corner.x, 35, PANEL.size.x, 319);
/// The top left of the color registers.
const SWATCHES: IVec2 = IVec2::new(PANEL.corner.x, 35);
/// From one of them to the next.
pub(super) const SWATCH: IVec2 = IVec2::new(PANEL.size.x / 16, 11);

/// The width of the chart that runs down beside the picture, for a machine that changes registers as the beam moves.
fn gutter_width(model: Model) -> i32 {
    match model {
        Model::Amiga | Model::Vic20 => 48,
        Model::AtariSt | Model::Tic80 | Model::Pico8 => 0,
    }
}

/// Where a lone machine's picture is shown.
pub fn picture(model: Model) -> Rect {
    let room = SHELF.size - IVec2::X * gutter_width(model);
    let fitted = screen_rect(model, &Placement::FULL, room.as_uvec2());
    Rect { corner: SHELF.corner + fitted.corner, ..fitted }
}

pub(super) fn gutter(model: Model) -> Rect {
    let picture = picture(model);
    Rect::new(picture.end().x + 4, picture.corner.y, gutter_width(model) - 4, picture.size.y)
}

/// Where a color register is shown.
pub fn swatch(register: usize) -> Rect {
    Rect { corner: SWATCHES + SWATCH * IVec2::new(register as i32 % 16, register as i32 / 16), size: SWATCH - 1 }
}

/// Places in rows for pictures of one shape, in as many columns as make them largest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    columns: i32,
    gap: IVec2,
    /// Of one picture.
    pub cell: IVec2,
    /// Of them all.
    pub size: IVec2,
}

impl Grid {
    /// One for `count` pictures in that much room, none of them larger than `shape`.
    pub fn new(room: IVec2, count: i32, shape: IVec2, gap: IVec2) -> Self {
        let with = |columns: i32| {
            let places = IVec2::new(columns, (count.max(1) + columns - 1) / columns);
            let most = (room + gap) / places - gap;
            let cell = most.min(IVec2::new(most.y * shape.x / shape.y, most.x * shape.y / shape.x)).min(shape);
            Self { columns, gap, cell, size: (cell + gap) * places - gap }
        };
        (1..=count).map(with).max_by_key(|grid| grid.cell.x).unwrap_or(with(1))
    }

    /// The place of one picture, when the first is at `corner`.
    pub fn place(self, corner: IVec2, number: i32) -> Rect {
        let place = IVec2::new(number % self.columns, number / self.columns);
        Rect { corner: corner + (self.cell + self.gap) * place, size: self.cell }
    }
}

/// The page, as large as it fits on one canvas.
#[derive(Clone, Copy, Debug)]
pub struct Zoom {
    canvas: IVec2,
    pub(super) page: Rect,
}

impl Zoom {
    /// Centers the page on a canvas of that size.
    pub fn new(canvas: UVec2) -> Self {
        let canvas = canvas.as_ivec2();
        let size = canvas.min(IVec2::new(canvas.y * PAGE.x / PAGE.y, canvas.x * PAGE.y / PAGE.x)).max(IVec2::ONE);
        Self { canvas, page: Rect { corner: (canvas - size) / 2, size } }
    }

    /// The canvas pixels of a rectangle of the page.
    pub fn apply(self, rect: Rect) -> Rect {
        let [corner, end] = [rect.corner, rect.end()].map(|point| (point * self.page.size + PAGE / 2).div_euclid(PAGE));
        Rect { corner: self.page.corner + corner, size: end - corner }
    }

    /// The point of the page under a canvas pixel.
    pub(super) fn undo(self, pixel: IVec2) -> IVec2 {
        ((pixel - self.page.corner) * PAGE + PAGE / 2).div_euclid(self.page.size)
    }

    /// What the page leaves of the canvas.
    pub(super) fn margins(self) -> [Rect; 4] {
        let (IVec2 { x: width, y: height }, start, end) = (self.canvas, self.page.corner, self.page.end());
        [(0, 0, width, start.y), (0, end.y, width, height), (0, 0, start.x, height), (end.x, 0, width, height)]
            .map(|(x, y, width, height)| Rect::new(x, y, width, height))
    }
}
