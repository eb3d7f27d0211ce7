//! At most three flashes a second: no ninth of the screen swings in mean relative luminance by 0.1 or more, up and
//! back, more often than that. Passing does not prove a picture safe for everyone.

use glam::UVec2;
use rasterline::load::Source;
use rasterline::math::Time;
use rasterline::render::Renderer;
use rasterline::show::Show;

use crate::{Workshop, built_in, instants, render};

const RATE: usize = 60;
const SWING: f32 = 0.1;
/// Large enough that dithers are measured nearly as they are, and not as their average.
const SIZE: UVec2 = UVec2::new(480, 270);
/// Luminance is summed in a grid whose cells make up sixths both of the 16:9 picture and of its middle 4:3.
const COLUMNS: usize = 24;
const ROWS: usize = 6;

/// The mean luminance of each ninth that is tried, frame by frame.
fn ninths(show: &Show) -> Vec<Vec<f32>> {
    let linear: [f32; 256] = std::array::from_fn(|value| match value as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    });
    let spans = (0..5).flat_map(|step| [4 * step..4 * step + 8, 3 + 3 * step..9 + 3 * step]);
    let regions: Vec<_> = spans.flat_map(|span| (0..5).map(move |row| (span.clone(), row..row + 2))).collect();
    let (cell_width, cell_height) = (SIZE.x as usize / COLUMNS, SIZE.y as usize / ROWS);

    let mut series = vec![Vec::new(); regions.len()];
    let mut renderer = Renderer::default();
    for time in instants(show, RATE as u32) {
        let mut cells = [[0.0; COLUMNS]; ROWS];
        for (run, pixels) in render(&mut renderer, show, time, SIZE).chunks(cell_width).enumerate() {
            let guns = pixels.iter().map(|pixel| pixel.0.map(|gun| linear[usize::from(gun)]));
            let sum: f32 = guns.map(|[red, green, blue, _]| 0.2126 * red + 0.7152 * green + 0.0722 * blue).sum();
            cells[run / COLUMNS / cell_height][run % COLUMNS] += sum / (cell_width * cell_height) as f32;
        }
        for ((columns, rows), series) in regions.iter().zip(&mut series) {
            let sum: f32 = cells[rows.clone()].iter().flat_map(|row| &row[columns.clone()]).sum();
            series.push(sum / (columns.len() * rows.len()) as f32);
        }
    }
    series
}

/// The frames in which a swing, opposite to the one before, reaches its size.
fn swings(series: &[f32]) -> Vec<usize> {
    let (mut low, mut high, mut rising) = (series[0], series[0], None);
    let mut swings = Vec::new();
    for (frame, &value) in series.iter().enumerate() {
        (low, high) = (low.min(value), high.max(value));
        let (rose, fell) = (value - low >= SWING, high - value >= SWING);
        if rose && rising != Some(true) || fell && rising != Some(false) {
            rising = Some(rising.map_or(rose, |rising| !rising));
            (low, high) = (value, value);
            swings.push(frame);
        }
    }
    swings
}

/// The seconds in which more than three flashes begin. A flash is two swings.
fn flashing_seconds(show: &Show) -> Vec<String> {
    let swings: Vec<_> = ninths(show).iter().map(|series| swings(series)).collect();
    let crowded = swings.iter().flat_map(|swings| swings.windows(7)).filter(|seven| seven[6] - seven[0] < RATE);
    let seconds: std::collections::BTreeSet<_> = crowded.map(|seven| seven[0] / RATE).collect();
    seconds.into_iter().map(|second| Time::from_seconds(second as i64).to_string()).collect()
}

#[test]
fn the_shows_hold_the_limit() {
    for show in [Source::Main, Source::Intro].map(built_in) {
        assert_eq!(flashing_seconds(&show), [""; 0]);
    }
}

#[test]
fn a_strobe_breaks_it() {
    let workshop = Workshop::new();
    let pulsing = |bars: f32| {
        let layer = format!("effect = 'sky'\npalettes = ['666']\nlight = {{ keys = 1, wave = 0.4, period = {bars} }}");
        flashing_seconds(&workshop.load_layer(&layer).unwrap())
    };
    // A bar is 1.6 s, so these are 2.5 and 3.5 flashes a second.
    assert_eq!(pulsing(0.25), [""; 0]);
    assert_ne!(pulsing(0.178), [""; 0]);
}
