//! The PICO-8's tunnel against an emulator that ran the listing from its first frame.

use rasterline::effect::tunnel_pico8::{Options, TunnelPico8};
use rasterline::math::Time;

use crate::{Capture, cases, frame_at};

fn untitled() -> TunnelPico8 {
    TunnelPico8::new(Options { title: String::new(), ..Options::default() })
}

#[test]
fn every_pixel_is_the_consoles() {
    let tunnel = untitled();
    for (number, path) in cases("pico8", "pico8_", "_notext.png") {
        let (number, capture) = (number.parse::<i64>().unwrap(), Capture::read(&path));
        for time in [Time::of_frame(number, 30), Time::of_frame(number + 1, 30) - Time::TICK] {
            assert_eq!(capture.differences(&frame_at(&tunnel, time)), [], "{path:?}");
        }
    }
}

#[test]
fn after_a_day_the_clock_has_wrapped_like_the_consoles() {
    let (tunnel, day) = (untitled(), Time::from_seconds(86_400));
    let frame = frame_at(&tunnel, day);
    assert_eq!(frame, frame_at(&tunnel, day - Time::from_seconds(65_536)));
    assert!([0, 5, 6, 7].iter().all(|index| frame.indices().contains(index)));
}

#[test]
fn the_title_keeps_the_consoles_place_and_times() {
    let (titled, untitled) = (TunnelPico8::new(Options::default()), untitled());
    for (number, color) in [(450, None), (451, Some(0)), (479, Some(0)), (480, Some(5)), (510, Some(6))] {
        let [with, without] = [&titled, &untitled].map(|tunnel| frame_at(tunnel, Time::of_frame(number, 30)));
        let inked: Vec<_> = (0..128 * 128).filter(|&at| with.indices()[at] != without.indices()[at]).collect();
        // The black phase only shows where the tunnel is behind it.
        assert!(color == Some(0) || inked.is_empty() == color.is_none(), "{number}");
        for at in inked {
            assert!((4..=22).contains(&(at % 128)) && (66..=70).contains(&(at / 128)));
            assert_eq!(Some(with.indices()[at]), color, "{number}");
        }
    }
}
