//! Draws the pictures and the icon in `assets`: `cargo run --example atelier`.

mod brush;
mod files;
mod icon;
mod sea;
mod vic;

use std::path::Path;

fn main() -> anyhow::Result<()> {
    let icons = [16, 24, 32, 48, 64, 256].map(icon::paint);
    let assets = [
        ("pictures/sea.iff", files::ilbm(&sea::paint())),
        ("pictures/sea-vic.png", files::vic_png(&vic::sea::paint()?)?),
        ("pictures/ball-vic.png", files::vic_png(&vic::ball::paint()?)?),
        ("icon.png", files::png(&icons[icons.len() - 1])?),
        ("icon.ico", files::ico(&icons)?),
    ];
    for (name, bytes) in assets {
        std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(name), bytes)?;
        println!("assets/{name}");
    }
    Ok(())
}
