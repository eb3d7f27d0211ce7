//! What export and the picture reader add to the cost of drawing.

use std::cell::LazyCell;
use std::hint::black_box;
use std::io::{Cursor, sink};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use indicatif::ProgressBar;
use rasterline::internals::{Export, Footage, FrameRate, Yuv420, decode};
use rasterline::math::{Time, scatter};
use rasterline::palette::{Rgb, Rgba};
use rasterline::{Recipe, View};

use crate::FULL_HD;

fn video(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("export");
    let pixels: Vec<Rgba> = (0..FULL_HD.element_product()).map(|at| Rgb::hex(scatter(at)).into()).collect();
    let format = Yuv420::new(FULL_HD);
    let mut planes = vec![0; format.frame_bytes()];
    group.bench_function("yuv-1080p", |bencher| bencher.iter(|| format.convert(0, black_box(&pixels), &mut planes)));

    // A frame from every second of the show.
    let show = Recipe::default().load().unwrap();
    let length = show.length().unwrap();
    let export = Export {
        show: &show,
        range: Time::ZERO..length,
        footage: Footage::Monitor { size: FULL_HD, view: View::default() },
        rate: FrameRate::whole(1),
        mute: true,
        progress: ProgressBar::hidden(),
        interrupt: &AtomicBool::new(false),
    };
    group.sample_size(10).throughput(Throughput::Elements(length.frame(1) as u64));
    group.bench_function("y4m-1080p", |bencher| bencher.iter(|| export.stream(sink()).unwrap()));
}

fn photo(criterion: &mut Criterion) {
    let grainy = |x: u32, y: u32| [x / 28, y / 19, (x + y) / 47].map(|gun| (gun + scatter(y * 6000 + x) % 24) as u8);
    let file = LazyCell::new(|| {
        let mut file = Cursor::new(Vec::new());
        let image = image::RgbImage::from_fn(6000, 4000, |x, y| image::Rgb(grainy(x, y)));
        image.write_to(&mut file, image::ImageFormat::Jpeg).unwrap();
        file.into_inner()
    });

    let mut group = criterion.benchmark_group("photo");
    group.sample_size(10).measurement_time(Duration::from_secs(4));
    group.bench_function("decode-24mp", |bencher| {
        let file = &*file;
        bencher.iter(|| image::load_from_memory(file).unwrap());
    });
    group.bench_function("load-24mp", |bencher| {
        let file = &*file;
        bencher.iter(|| decode(file).map(|picture| (picture.for_amiga(32), picture.for_vic20())).unwrap());
    });
}

pub fn all(criterion: &mut Criterion) {
    video(criterion);
    photo(criterion);
}
