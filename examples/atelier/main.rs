//! Draws the pictures and the icon in `assets`: `cargo run --example atelier`.

mod brush;
mod files;
mod sea;

use std::path::Path;

fn main() -> anyhow::Result<()> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    for (name, bytes) in [("pictures/sea.iff", files::ilbm(&sea::paint()))] {
        std::fs::write(assets.join(name), bytes)?;
        println!("assets/{name}");
    }
    Ok(())
}
