//! From a time to a finished picture, at the show's slowest instants.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::Criterion;
use rasterline::math::Time;
use rasterline::palette::Rgba;
use rasterline::{Canvas, Probe, Recipe, Renderer, Show, View};

use crate::FULL_HD;

struct Bench {
    show: Show,
    renderer: Renderer,
    pixels: Vec<Rgba>,
}

impl Bench {
    fn draw(&mut self, time: Time, view: &View) {
        self.renderer.render(&self.show, time, view, &mut Canvas::new(black_box(&mut self.pixels), FULL_HD));
    }

    /// The least of some tries, since other programs can only add to it.
    fn cost(&mut self, time: Time, view: &View, tries: usize) -> Duration {
        let costs = (0..tries).map(|_| {
            let start = Instant::now();
            self.draw(time, view);
            start.elapsed()
        });
        costs.min().unwrap_or_default()
    }

    /// Searches the show on every sixteenth note, then times ever fewer suspects ever more carefully.
    fn slowest(&mut self, view: &View) -> Vec<Time> {
        let length = self.show.length().expect("the show ends");
        let mut times: Vec<_> =
            (0..).map(|step| Time::from_millis(100 * step)).take_while(|&time| time < length).collect();
        for (tries, kept) in [(1, 200), (4, 20), (20, 4)] {
            times.sort_by_cached_key(|&time| std::cmp::Reverse(self.cost(time, view, tries)));
            times.truncate(kept);
        }
        times
    }
}

pub fn all(criterion: &mut Criterion) {
    let show = Recipe::default().load().expect("the built-in show loads");
    let pixels = vec![Rgba::BLACK; FULL_HD.element_product() as usize];
    let bench = &mut Bench { show, renderer: Renderer::default(), pixels };
    let xray = |probe| View { xray: Some(probe), ..View::default() };
    for (name, view) in [
        ("frame/worst-1080p", View::default()),
        ("frame/xray-worst-1080p", xray(Probe::default())),
        ("frame/knobs-worst-1080p", xray(Probe::default().with_knobs())),
    ] {
        let mut slowest = None;
        criterion.bench_function(name, |bencher| {
            let mut times = slowest.get_or_insert_with(|| bench.slowest(&view)).iter().cycle();
            bencher.iter(|| bench.draw(*times.next().expect("some instants are slowest"), &view));
        });
    }
}
