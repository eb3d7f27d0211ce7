// The files in this folder are the last lines of the listings in `docs/tricks.md`, which `cargo test --doc` runs. Each
// holds one listing against the real effect, through the public API. This one has what they share.

use rasterline::machine::Frame;
use rasterline::math::Time;
use rasterline::{Recipe, Renderer, Source};

/// The first frame of a show that has only this layer.
pub fn frame(layer: &str) -> Frame {
    let folder = tempfile::tempdir().unwrap();
    Recipe::default().unpack(folder.path()).unwrap();
    let part = "[[part]]\nname = 'listing'\nbars = 1\nmusic = 'chessboard'";
    let show = format!("format = 1\nscore = 'rasterline.score'\n{part}\nlayer = [{{ {layer} }}]");
    std::fs::write(folder.path().join("show.toml"), show).unwrap();
    let show = Recipe { source: Source::File(folder.path().into()), ..Recipe::default() }.load().unwrap();
    Renderer::default().native(&show, Time::ZERO).unwrap().clone()
}

/// Its pixels as `0xRRGGBB`, row after row.
pub fn colors(frame: &Frame) -> Vec<u32> {
    frame.to_rgba().iter().map(|pixel| u32::from_be_bytes(pixel.0) >> 8).collect()
}

/// Fails unless the listing's pixels are the effect's, but for `per_mille` of them.
#[track_caller]
pub fn assert_alike<Pixel: PartialEq>(listing: &[Pixel], effect: &[Pixel], per_mille: usize) {
    let wrong = listing.iter().zip(effect).filter(|(ours, theirs)| ours != theirs).count();
    assert_eq!(listing.len(), effect.len());
    assert!(effect.iter().any(|pixel| *pixel != effect[0]), "the effect drew nothing");
    assert!(wrong * 1000 <= per_mille * effect.len(), "{wrong} of {} pixels differ", effect.len());
}
