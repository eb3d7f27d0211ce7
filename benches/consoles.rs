//! The Atari ST, TIC-80 and PICO-8: their effects into memory, and their memory to RGBA.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rasterline::effect::sphere::{self, Sphere};
use rasterline::effect::tunnel::{self, Tunnel};
use rasterline::effect::tunnel_pico8::{self, TunnelPico8};
use rasterline::effect::{Effect, Trick};
use rasterline::machine::{Frame, Machine};
use rasterline::math::{Fixed, Time};

/// Times `effect` over the 18 seconds from `start`, with the article's settings as `direct` changes them.
fn effect<E: Effect>(c: &mut Criterion, name: &str, effect: &E, start: i64, direct: impl Fn(&mut E::Settings)) {
    let mut machine = E::Machine::default();
    let mut frames = (60 * start..60 * (start + 18)).cycle();
    c.bench_function(&format!("effect/{name}"), |b| {
        b.iter(|| {
            let mut settings = effect.settings_at(Time::of_frame(frames.next().unwrap(), 60));
            direct(&mut settings);
            machine.reset();
            effect.draw(&settings, Trick::On, black_box(&mut machine));
        });
    });
}

fn scanout<E: Effect>(c: &mut Criterion, effect: &E) {
    let machines = [106, 112, 118].map(|second| {
        let mut machine = E::Machine::default();
        effect.draw(&effect.settings_at(Time::from_seconds(second)), Trick::On, &mut machine);
        machine
    });
    let mut machines = machines.iter().cycle();
    let mut frame = Frame::new(E::Machine::MODEL);
    let mut pixels = frame.to_rgba();
    c.bench_function(&format!("scanout/{}", E::Machine::MODEL), |b| {
        b.iter(|| {
            machines.next().unwrap().scan_out(&mut frame);
            frame.write_rgba(black_box(&mut pixels));
        });
    });
}

fn atari_st(c: &mut Criterion) {
    let shaded = sphere::Options { frames: 24, even: true, round: true, shaded: true, palettes: Vec::new() };
    let mut group = c.benchmark_group("precalc");
    for (name, options) in [("sphere", sphere::Options::default()), ("sphere-shaded", shaded)] {
        group.throughput(Throughput::Elements(options.frames as u64));
        group.bench_function(name, |b| b.iter(|| Sphere::new(black_box(options.clone()))));
    }
    group.finish();
    let sphere = Sphere::new(sphere::Options::default());
    effect(c, "sphere", &sphere, 0, |_| {});
    scanout(c, &sphere);
}

fn tic80(c: &mut Criterion) {
    let tunnel = Tunnel::new(tunnel::Options::default());
    effect(c, "tunnel", &tunnel, 106, |_| {});
    effect(c, "tunnel-solid", &tunnel, 106, |settings| (settings.solid, settings.relief) = (Fixed::ONE, Fixed::HALF));
    scanout(c, &tunnel);
}

fn pico8(c: &mut Criterion) {
    let tunnel = TunnelPico8::new(tunnel_pico8::Options::default());
    effect(c, "tunnel-pico8", &tunnel, 21, |_| {});
    scanout(c, &tunnel);
}

criterion_group!(benches, atari_st, tic80, pico8);
criterion_main!(benches);
