//! Puts a scene together, from back to front.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::area::{Area, Span, around, leg, middle_of};
use super::beam::Line;
use super::border::Border;
use super::genlock::Genlock;
use super::lanes::{self, ScratchRow, Share};
use super::layout::{Ruler, cropped};
use super::phosphor::{Exposure, Keying, ScalerInput};
use super::scaler::Scaler;
use super::scene::MOST_SCREENS;
use super::tube::PictureTube;
use super::{Canvas, Cutout, Image, Look, Scene, Screen, bezel, caption};
use crate::math::Fixed;
use crate::palette::Rgba;

/// The light of the beam that a screen collapses into.
const COLLAPSED_LIGHT: Fixed = Fixed::ratio(3, 2);

/// Draws scenes. It holds only scratch space, and allocates only when a canvas is wider than any before.
#[derive(Debug, Default)]
pub struct Monitor {
    scaler: Scaler,
    genlock: Genlock,
    border: Border,
    spare_row: ScratchRow,
}

impl Monitor {
    /// Draws the scene, writing every pixel of the canvas.
    pub fn draw(&mut self, scene: &Scene, look: Look, canvas: &mut Canvas) {
        let size = canvas.size();
        if size.min_element() == 0 {
            return;
        }
        self.scaler.reserve(size.x as usize);
        self.genlock.reserve(size.x as usize);
        self.border.reserve();
        self.spare_row.make_room(size.x as usize);
        let frame = Ruler::of_frame(size);
        let ruler = frame.following(scene);
        let all_rows = 0..size.y as usize;

        let screens = scene.screens.iter().filter(|screen| screen.placement.size > Fixed::ZERO);
        // A lone screen clears around itself as it goes, so that memory is written in one sweep.
        let is_solid = |screen: &&Screen| screen.cutout == Cutout::Whole && !screen.placement.is_see_through();
        let is_lone = matches!(&scene.screens[..], [only] if is_solid(&only)) && screens.clone().count() == 1;
        if !is_lone {
            clear_between(screens.clone().filter(is_solid), frame, canvas);
        }
        for screen in screens {
            let claim =
                if is_lone { Claim::Rows(all_rows.clone()) } else { Claim::new(screen.cutout, ruler, all_rows.end) };
            self.draw_screen(screen, &claim, look, [frame, ruler], canvas);
        }
        for beam in &scene.beams {
            let x = Span::around(ruler.x(Fixed::ZERO), beam.length * ruler.unit);
            let line = Line { x, y: ruler.y(beam.y), unit: ruler.unit, light: beam.light };
            line.draw(canvas, &all_rows, &mut self.spare_row);
        }
        scene.captions.iter().for_each(|caption| caption::draw(caption, frame, canvas));
    }

    /// Stretches finished pixels over the whole canvas, as sharply as a screen's.
    pub fn stretch(&mut self, image: Image, canvas: &mut Canvas) {
        let (size, source) = (canvas.size(), ScalerInput::Image(image));
        if size.min_element() == 0 || image.pixels.is_empty() {
            return;
        }
        self.scaler.reserve(size.x as usize);
        let [x, y] = size.to_array().map(|length| Span { start: Fixed::ZERO, end: Fixed::int(length as i32) });
        let [_, rows] = self.scaler.start(source, PictureTube::default(), Exposure::default(), Area { x, y }, x, size);
        rows.for_each(|y| self.scaler.write(source, y, canvas.row_mut(y)));
    }

    fn draw_screen(
        &mut self,
        screen: &Screen,
        claim: &Claim,
        look: Look,
        [frame, ruler]: [Ruler; 2],
        canvas: &mut Canvas,
    ) {
        let Screen { placement, .. } = screen;
        let ([open, area], collapse) = (areas(screen, frame), placement.collapse.clamp_unit());
        // The same light falls on ever less phosphor, so nearly all the heat comes at the end.
        let heat = Fixed::ratio(1, 25) * collapse / (Fixed::ratio(26, 25) - collapse);
        let tube =
            PictureTube::new(look, screen.frame.model()).at_pitch(area.y.length() / screen.frame.height() as i32);
        let [heat_share, light, glow, clear] = [heat, placement.light, tube.glow, placement.genlock].map(Share::new);
        let exposure = Exposure { heat: heat_share, light, glow, keying: Keying::Off };
        let whole = Area { x: frame.screen(screen.frame.model(), placement).x, ..area };
        let [columns, rows] = match placement.is_see_through() {
            true => self.genlock.start((screen.frame, clear), tube, exposure, whole, area.x, canvas.size()),
            false => self.scaler.start(ScalerInput::Frame(screen.frame), tube, exposure, whole, area.x, canvas.size()),
        };

        let has_border = placement.border > Fixed::ZERO && !placement.is_see_through();
        if has_border {
            self.border.start((screen.frame, Share::new(placement.border)), tube, exposure, area.y);
        }

        let height = canvas.size().y as usize;
        let claimed_rows = claim.rows(height);
        for y in claimed_rows.clone() {
            let row = canvas.row_mut(y);
            let own = if rows.contains(&y) { columns.clone() } else { 0..0 };
            let mut take_over = |row: &mut [Rgba]| {
                if placement.is_see_through() {
                    if !own.is_empty() {
                        self.genlock.write(screen.frame, y, &mut row[own.clone()]);
                    }
                    return;
                }
                let (side, spared) = match has_border && !own.is_empty() {
                    true => (self.border.color(screen.frame, y), own.clone()),
                    false => (Rgba::BLACK.rgb(), claim.spared(row.len(), &own)),
                };
                // Memory takes a row fastest from left to right.
                lanes::shade(&mut row[..spared.start], side, Share::ALL);
                blacken(&mut row[spared.end.min(own.start)..own.start]);
                if !own.is_empty() {
                    self.scaler.write(ScalerInput::Frame(screen.frame), y, &mut row[own.clone()]);
                }
                lanes::shade(&mut row[spared.end.max(own.end)..], side, Share::ALL);
            };
            if let Claim::Disc(disc) = claim {
                disc.confine(y, row, &mut self.spare_row, take_over);
            } else {
                take_over(row);
            }
        }
        bezel::draw(canvas, &claimed_rows, open, area, placement.bezel);
        let light = COLLAPSED_LIGHT * heat * placement.light;
        Line { x: open.x, y: open.y.middle(), unit: ruler.unit, light }.draw(
            canvas,
            &claimed_rows,
            &mut self.spare_row,
        );
    }
}

/// Where a screen's picture is while open, and where it is now that the tube squeezes it.
fn areas(Screen { frame, placement, .. }: &Screen, ruler: Ruler) -> [Area; 2] {
    let open = cropped(ruler.screen(frame.model(), placement), placement);
    let height = open.y.length() * (Fixed::ONE - placement.collapse.clamp_unit());
    [open, Area { y: Span::around(open.y.middle(), height), ..open }]
}

/// Blacks out all that none of these screens is going to write.
fn clear_between<'a>(screens: impl Iterator<Item = &'a Screen<'a>>, ruler: Ruler, canvas: &mut Canvas) {
    let [width, height] = canvas.size().to_array().map(|length| length as usize);
    let reach = |[_, area]: [Area; 2]| (area.x.touched(width), area.y.touched(height));
    let mut covered: ArrayVec<_, MOST_SCREENS> = screens.map(|screen| reach(areas(screen, ruler))).collect();
    covered.sort_unstable_by_key(|(columns, _)| columns.start);
    for y in 0..height {
        let (row, mut x) = (canvas.row_mut(y), 0);
        for (columns, _) in covered.iter().filter(|(_, rows)| rows.contains(&y)) {
            blacken(&mut row[x..columns.start.max(x)]);
            x = x.max(columns.end);
        }
        blacken(&mut row[x..]);
    }
}

fn blacken(pixels: &mut [Rgba]) {
    lanes::shade(pixels, Rgba::BLACK.rgb(), Share::ALL);
}

/// A [`Cutout`] in canvas pixels: what a screen blacks out besides its own rectangle.
enum Claim {
    Nothing,
    Rows(Range<usize>),
    /// All but these columns.
    Sides(Span),
    Disc(Circle),
}

impl Claim {
    fn new(cutout: Cutout, ruler: Ruler, height: usize) -> Self {
        let (x, y) = (ruler.x(Fixed::ZERO), ruler.y(Fixed::ZERO));
        match cutout {
            Cutout::Whole => Self::Nothing,
            Cutout::Above(edge) => Self::Rows(Span { start: Fixed::ZERO, end: ruler.y(edge) }.rounded(height)),
            Cutout::Slit(reach) => Self::Rows(Span::around(y, reach * ruler.unit * 2).rounded(height)),
            Cutout::Disc(radius) => Self::Disc(Circle { x, y, radius: (radius * ruler.unit).min(x + y) }),
            Cutout::Curtains(reach) => Self::Sides(Span::around(x, reach * ruler.unit * 2)),
        }
    }

    /// The rows on which the screen may draw.
    fn rows(&self, height: usize) -> Range<usize> {
        match self {
            Self::Nothing | Self::Sides(_) => 0..height,
            Self::Rows(rows) => rows.clone(),
            Self::Disc(disc) => Span::around(disc.y, disc.radius * 2).touched(height),
        }
    }

    /// The columns of a claimed row that are not blacked out, given those that the screen writes.
    fn spared(&self, width: usize, own: &Range<usize>) -> Range<usize> {
        match self {
            Self::Nothing => 0..width,
            Self::Rows(_) | Self::Disc(_) => own.clone(),
            Self::Sides(gap) => gap.rounded(width),
        }
    }
}

struct Circle {
    x: Fixed,
    y: Fixed,
    radius: Fixed,
}

impl Circle {
    /// Lets `draw` write all of row `y`, then takes back what lies outside the disc, with a smooth edge.
    fn confine(&self, y: usize, row: &mut [Rgba], old: &mut [Rgba], draw: impl FnOnce(&mut [Rgba])) {
        let down = middle_of(y) - self.y;
        let chord = |radius: Fixed| Span::around(self.x, leg(radius.max(Fixed::ZERO), down) * 2);
        let touched = chord(self.radius + Fixed::HALF).touched(row.len());
        let covered = chord(self.radius - Fixed::HALF).covered(row.len());
        let outside = [0..covered.start, covered.end..row.len()];
        outside.iter().for_each(|side| old[side.clone()].copy_from_slice(&row[side.clone()]));
        draw(row);
        // So near the circle, the difference of squares over the diameter is as good as the distance.
        let slope = Fixed::HALF / self.radius.max(Fixed::ONE);
        for x in around(covered, touched) {
            let across = middle_of(x) - self.x;
            let depth = (self.radius * self.radius - across * across - down * down) * slope + Fixed::HALF;
            old[x] = Share::new(depth).mix(old[x], row[x]);
        }
        outside.iter().for_each(|side| row[side.clone()].copy_from_slice(&old[side.clone()]));
    }
}
