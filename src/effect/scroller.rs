//! The big scroller of Pasi Ojala's VIMM II on the VIC-20, with its rotate, modulate and pipe.
//!
//! **The trick.** The font is cut into slices one cell wide, and equal slices are kept once. Each column of the screen
//! owns five characters and points at a slice. The columns form a ring, so scrolling only rotates the codes in the
//! matrix. Every frame each slice is copied to its characters through one small map of which line to take, and turning,
//! stretching and rolling the letters are all just different maps.
//!
//! **The limit.** A font this size would fill most of the memory, and there is time to copy it to the screen once a
//! frame, but not to compute anything for each pixel.
//!
//! **What we add.** Our map doubles the letters' height, which leaves less room for the font, so [`slices`] packs it
//! further. The original scrolls four pixels at a time, and we borrow a pair from the next slice to step by two. The
//! colors by the line, in [`backdrop`], are ours too, and so is the [`stage`].

mod backdrop;
mod ring;
mod slices;
mod stage;

use self::ring::ColumnRing;
use self::slices::{FONT_LINES, SlicedText};
use self::stage::Stage;
use super::{Dial, Effect, Lesson, Trick, ribbon};
use crate::art::Font;
use crate::machine::vic20::{self, Address, CELL_WIDTH, Cell, Colors, Layout, Vic20};
use crate::math::{Angle, Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

/// One more than the window shows, for the one that is on its way in.
const COLUMNS: usize = vic20::WIDTH / CELL_WIDTH + 1;
const ROWS: usize = 11;
const CELL_LINES: usize = 16;
const LETTER_LINES: usize = 2 * FONT_LINES;
/// The characters that each column owns: a letter's height, and one more for it to slide in.
const COLUMN_CELLS: usize = LETTER_LINES / CELL_LINES + 1;
/// The character set is one blank, and then each column's own.
const CODES: usize = 1 + COLUMNS * COLUMN_CELLS;
const LAYOUT: Layout = Layout {
    x: vic20::FIRST_X,
    line: vic20::FIRST_LINE + (vic20::LINES - ROWS * CELL_LINES) / 2,
    columns: COLUMNS,
    rows: ROWS,
    cell_height: CELL_LINES,
    matrix: Address::cpu(0x0200),
    characters: Address::cpu(0x1000),
};

/// The pairs for a glyph's inks: empty space, shadow, face and highlight. Empty space is border, so that it joins the
/// rest of the screen.
const PAIR_OF_INK: [u8; 4] = [Cell::BORDER, Cell::OWN, Cell::AUXILIARY, Cell::BACKGROUND];

/// The most lines by which the wave can drop a column.
const DEEPEST_DROP_LINES: i32 = ((ROWS - COLUMN_CELLS + 1) * CELL_LINES - 1) as i32;
/// The wave's length.
const WAVE_PIXELS: i64 = 800;
/// The ripple that modulates the letters turns this often for each turn of the wave.
const RIPPLE_TURNS_PER_TURN: i32 = 3;
/// Quarters of a ripple between a letter's middle and its top.
const RIPPLE_QUARTERS: i32 = 3;

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Pixels that the text has moved since it entered; a letter is 24.
        travel: [..],
        /// The wave's phase, in turns.
        phase: [..],
        /// The wave's height.
        wave: [0..=1],
        /// Turns of the letters about their middle line. With a ball, this and the next three act on it instead.
        rotate: [..],
        /// How much a ripple stretches and squeezes their lines.
        modulate: [0..=1],
        /// How far they are bent around a pipe.
        pipe: [0..=1],
        /// Turns that they have rolled around it.
        roll: [..],
        /// The palette of the letters. The backdrop takes the next. With a ball, the palette of the sky.
        palette: [..],
        /// Stripes of the backdrop that have rushed past.
        rush: [..],
        /// How bright the backdrop is.
        glow: [0..=1],
        /// The share of the screen's height that the backdrop fills.
        open: [0..=1],
        /// Lines from the floor up to the ball.
        jump: [0..=88],
        /// The share of its height that the ball has lost.
        squash: [0..=1],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Scroller {
    text: SlicedText,
    ramps: Palettes<VicColor>,
    /// Takes the place of the original's routine.
    stage: Option<Stage>,
}

impl Scroller {
    /// Scrolls a text in these ramps, each from dark to light.
    pub fn new(font: &Font, text: &str, ramps: Palettes<VicColor>) -> Self {
        Self { text: SlicedText::new(&ribbon::glyphs(font, text), PAIR_OF_INK), ramps, stage: None }
    }

    /// Scrolls it plainly, below a ball that does the letters' tricks.
    pub fn with_ball(font: &Font, text: &str, ramps: Palettes<VicColor>) -> Self {
        let (stage, text) = Stage::new(font, text);
        Self { text, ramps, stage: Some(stage) }
    }

    /// The original's routine.
    fn draw_original(&self, settings: &Settings, vic: &mut Vic20) {
        let ring = ColumnRing::after(settings.travel);
        let layout = Layout { x: LAYOUT.x - ring.origin_pixels, ..LAYOUT };
        vic.open_screen(layout);
        // As in the DYCP, the matrix drops a column by whole cells, and the copy by the lines that are left.
        let drops: [usize; COLUMNS] = std::array::from_fn(|column| {
            let turns = settings.phase + Fixed::ratio((layout.x + CELL_WIDTH * column) as i64, WAVE_PIXELS);
            let depth = Fixed::HALF + (sine_table::wave(turns) - Fixed::HALF) * settings.wave;
            (depth * DEEPEST_DROP_LINES).round() as usize
        });
        vic.fill_cells(|column, row| {
            let cell = row.checked_sub(drops[column] / CELL_LINES).filter(|&cell| cell < COLUMN_CELLS);
            let code = cell.map_or(0, |cell| ring.first_code(column) + cell) as u8;
            Cell { code, color: VicLowColor::BLACK, multicolor: true }
        });

        // Line 0 of every slice is empty.
        let map: [usize; LETTER_LINES] =
            std::array::from_fn(|line| mapped_line(place_of(line, LETTER_LINES), FONT_LINES, settings).unwrap_or(0));
        let characters = vic.memory.reserve("characters", layout.characters, CODES * CELL_LINES);
        characters.fill(Cell::pairs(|_| PAIR_OF_INK[0]));
        for (column, slice) in ring.on_screen(|column| self.text.slice(column)).enumerate() {
            let top = ring.first_code(column) * CELL_LINES + drops[column] % CELL_LINES;
            characters[top..].iter_mut().zip(map).for_each(|(byte, line)| *byte = slice[line]);
        }

        let stripes = backdrop::stripes(self.ramps.cyclic(settings.palette + Fixed::ONE), settings);
        let face = self.ramps.cyclic(settings.palette);
        vic.rasters(|y| Colors {
            background: VicColor::WHITE,
            border: stripes(y).or_darker_low(),
            auxiliary: backdrop::sheen(face, settings.phase, y),
            reverse: false,
        });
        vic.memory.set_aside("tables", map.len() + sine_table::QUARTER_BYTES);
    }
}

/// The trick: which of a picture's `lines` shows at a place, if any does.
fn mapped_line(place: Fixed, lines: usize, settings: &Settings) -> Option<usize> {
    // Rotate: a letter that turns away is shorter by the cosine, and upside down while that is negative.
    let place = place * (Fixed::ONE / Angle::from_turns(settings.rotate).cos());
    (place.abs() < Fixed::ONE).then(|| {
        // Pipe: the font is wrapped around it, so a line that rolls out at the bottom comes back at the top.
        let place = place.lerp(around_pipe(place), settings.pipe) + ripple(place, settings) / 2;
        ((place / 2 + Fixed::HALF + settings.roll).fract() * lines as i32).floor() as usize
    })
}

/// Modulate: a ripple of up to a half each way pushes lines about, but leaves the top and the bottom where they are.
fn ripple(place: Fixed, settings: &Settings) -> Fixed {
    let turns = settings.phase * RIPPLE_TURNS_PER_TURN + place * RIPPLE_QUARTERS / 4;
    (sine_table::wave(turns) - Fixed::HALF) * (Fixed::ONE - place * place) * settings.modulate
}

/// Where the middle of one of so many lines lies, from -1 at the top to 1 at the bottom.
fn place_of(line: usize, lines: usize) -> Fixed {
    Fixed::ratio(2 * line as i64 + 1 - lines as i64, lines as i64)
}

/// How far around a pipe its surface is at a place, in quarter turns. That is an arcsine, and 3/5 x + 2/5 x^5 is near
/// enough: lines crowd toward the edges, where the surface turns away.
fn around_pipe(place: Fixed) -> Fixed {
    let squared = place * place;
    place * (Fixed::ratio(3, 5) + squared * squared * 2 / 5)
}

impl Effect for Scroller {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Sliced scroller",
        trick: "The font is cut into slices one cell wide, and equal slices are kept once. The columns form a ring, \
                so scrolling only rotates codes in the matrix. Each slice is copied through one small map of lines: \
                rotate, modulate and pipe are just three maps.",
        credit: "Pasi Ojala, VIMM II",
        without: "no map and no wave: plain letters",
    };

    const STEERING: Option<[Dial; 2]> = Some([Dial::new("rotate", 0, 1), Dial::new("wave", 0, 1)]);

    /// The text has filled the screen.
    const TELLING_TIME: Time = Time::from_seconds(2);

    fn settings_at(&self, time: Time) -> Settings {
        const PIXELS_PER_FRAME: i32 = 4;
        const FRAMES_PER_WAVE: i32 = 128;
        // Plain, rotate, modulate and pipe are four acts of this length.
        const FRAMES_PER_ACT: i32 = 256;
        const ROTATIONS_PER_ACT: i32 = 4;
        const ROLLS_PER_ACT: i32 = 3;
        let frames = time.frames(vic20::FRAME_RATE);
        let acts = frames / FRAMES_PER_ACT;
        let [_, rotating, modulating, piping] =
            [0, 1, 2, 3].map(|act| if acts.floor() % 4 == act { acts.fract() } else { Fixed::ZERO });
        // An act takes its first eighth to reach full strength, and its last to let go.
        let strength = |progress: Fixed| (progress.zigzag() * 4).clamp_unit();
        Settings {
            travel: (frames * PIXELS_PER_FRAME).modulo(self.text.run()),
            phase: frames / FRAMES_PER_WAVE,
            wave: Fixed::HALF,
            rotate: rotating * ROTATIONS_PER_ACT,
            modulate: strength(modulating),
            pipe: strength(piping),
            roll: piping * ROLLS_PER_ACT,
            palette: Fixed::ZERO,
            rush: frames / vic20::FRAME_RATE as i32,
            glow: Fixed::ONE,
            open: Fixed::ONE,
            jump: Fixed::ZERO,
            squash: Fixed::ZERO,
        }
    }

    fn text_run(&self) -> Option<Fixed> {
        Some(self.text.run())
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        let [wave, rotate, modulate, pipe, roll] = [Fixed::ZERO; 5];
        let plain = Settings { wave, rotate, modulate, pipe, roll, ..*settings };
        let settings = if trick == Trick::On { settings } else { &plain };

        match &self.stage {
            Some(stage) => stage.draw(&self.text, self.ramps.cyclic(settings.palette), settings, vic),
            None => self.draw_original(settings, vic),
        }
        vic.memory.set_aside("tables", self.ramps.color_count().div_ceil(2));
        vic.memory.set_aside_text(self.text.bytes());
    }
}
