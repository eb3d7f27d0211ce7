//! Takes frames from the same renderer as the window.

use anyhow::{Context, Result};
use glam::UVec2;

use crate::machine::Model;
use crate::math::{Fixed, Time};
use crate::monitor::Canvas;
use crate::palette::Rgba;
use crate::render::{Renderer, View};
use crate::show::Show;

/// What an exported frame shows.
#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "an export has only one")]
pub enum Footage {
    /// The picture as a window would show it.
    Monitor {
        /// The window's size.
        size: UVec2,
        /// Its look, and whether X-ray is on.
        view: View,
    },
    /// One machine's own pixels.
    Native {
        /// The machine.
        model: Model,
        /// How often each pixel is repeated, across and down.
        scale: UVec2,
    },
}

impl Footage {
    /// The size of a frame.
    pub fn size(self) -> UVec2 {
        match self {
            Self::Monitor { size, .. } => size,
            Self::Native { model, scale } => model.size() * scale,
        }
    }

    /// The width and height that a player should give a pixel, relative to each other.
    pub(super) fn pixel_shape(self) -> UVec2 {
        match self {
            Self::Native { model, scale } if model.pixel_aspect() != Fixed::ONE || scale.x != scale.y => {
                // Every machine's pixel is a whole number of three-thousandths wide.
                UVec2::new((model.pixel_aspect() * 3000).round() as u32 * scale.y, 3000 * scale.x)
            }
            _ => UVec2::ONE,
        }
    }

    pub(super) fn area(self) -> usize {
        self.size().element_product() as usize
    }
}

/// One thread's renderer and pixels.
pub(super) struct Camera<'a> {
    show: &'a Show,
    footage: Footage,
    renderer: Renderer,
    pixels: Vec<Rgba>,
}

impl<'a> Camera<'a> {
    pub fn new(show: &'a Show, footage: Footage) -> Self {
        Self { show, footage, renderer: Renderer::default(), pixels: Vec::new() }
    }

    /// Gives `take(top, pixels)` a frame in bands of rows, each from an even one. That spares memory the whole picture.
    pub fn shoot_in_bands(&mut self, time: Time, mut take: impl FnMut(usize, &[Rgba])) -> Result<()> {
        match self.footage {
            Footage::Monitor { size, view } if view.xray.is_none() => {
                self.renderer.stream(self.show, time, &view, size, take)
            }
            _ => take(0, self.shoot(time)?),
        }
        Ok(())
    }

    pub fn shoot(&mut self, time: Time) -> Result<&[Rgba]> {
        self.pixels.resize(self.footage.area(), Rgba::BLACK);
        match self.footage {
            Footage::Monitor { size, view } => {
                self.renderer.render(self.show, time, &view, &mut Canvas::new(&mut self.pixels, size));
            }
            Footage::Native { model, scale } => {
                let frame = self.renderer.native(self.show, time).filter(|frame| frame.model() == model);
                let frame = frame.with_context(|| format!("at {time} the show is not on the {model} alone"))?;
                enlarge(&frame.to_rgba(), frame.width(), scale, &mut self.pixels);
            }
        }
        Ok(&self.pixels)
    }
}

/// Repeats each pixel of a picture that is `width` wide.
pub(super) fn enlarge(pixels: &[Rgba], width: usize, scale: UVec2, enlarged: &mut [Rgba]) {
    let (across, down) = (scale.x as usize, scale.y as usize);
    for (row, rows) in pixels.chunks_exact(width).zip(enlarged.chunks_exact_mut(width * across * down)) {
        let (first, others) = rows.split_at_mut(width * across);
        first.chunks_exact_mut(across).zip(row).for_each(|(copies, &pixel)| copies.fill(pixel));
        others.chunks_exact_mut(first.len()).for_each(|other| other.copy_from_slice(first));
    }
}
