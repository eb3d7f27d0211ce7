//! Every effect by its name, and how to build it from its layer in a show file.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::Result;

use super::document::{Table, Value};
use super::materials::Materials;
use crate::art::fonts;
use crate::effect::chessboard::{Chessboard, Perspective};
use crate::effect::color_cycle::ColorCycle;
use crate::effect::dycp::Dycp;
use crate::effect::logo::Logo;
use crate::effect::marquee::Marquee;
use crate::effect::picture::Picture;
use crate::effect::plasma::{Lettering, Plasma};
use crate::effect::scroller::Scroller;
use crate::effect::sky::Sky;
use crate::effect::sphere::{self, Sphere};
use crate::effect::splits::Splits;
use crate::effect::starfield::Starfield;
use crate::effect::tunnel::{self, Tunnel};
use crate::effect::tunnel_pico8::{self, TunnelPico8};
use crate::machine::Model;
use crate::palette::Palettes;
use crate::show::Drawing;

type Build = fn(&mut Table, &mut Materials) -> Result<Box<dyn Drawing>>;

/// Each effect's name, and what reads its options.
pub const EFFECTS: &[(&str, Build)] = &[
    ("starfield", |_, _| Ok(Box::new(Starfield::default()))),
    ("color-cycle", |layer, materials| {
        let colors = layer.read("colors", |colors| colors.whole_number(2..=32))?.unwrap_or(32);
        Ok(Box::new(ColorCycle::new(materials.amiga_picture(layer, colors as usize)?)))
    }),
    ("chessboard", |layer, _| Ok(Box::new(Chessboard::new(Perspective::default(), palettes(layer)?)))),
    ("sky", |layer, _| Ok(Box::new(Sky::new(&palettes(layer)?)))),
    ("logo", |layer, materials| Ok(Box::new(Logo::new(materials.lettering(layer)?, palettes(layer)?)))),
    ("marquee", |layer, materials| {
        Ok(Box::new(Marquee::new(&materials.text(layer, fonts::scroll())?, palettes(layer)?)))
    }),
    ("sphere", |layer, _| {
        let frames = layer.read("frames", |frames| frames.whole_number(1..=Sphere::MAX_FRAMES as u32))?;
        Ok(Box::new(Sphere::new(sphere::Options {
            frames: frames.map_or(sphere::Options::default().frames, |frames| frames as usize),
            even: flag(layer, "even")?,
            round: flag(layer, "round")?,
            shaded: flag(layer, "shaded")?,
            palettes: color_lists(layer)?,
        })))
    }),
    ("tunnel", |layer, materials| {
        let title = console_title(layer, materials)?;
        Ok(Box::new(Tunnel::new(tunnel::Options {
            title,
            seamless: flag(layer, "seamless")?,
            palettes: color_lists(layer)?,
        })))
    }),
    ("tunnel-pico8", |layer, materials| {
        Ok(Box::new(TunnelPico8::new(tunnel_pico8::Options {
            title: console_title(layer, materials)?,
            sixty: flag(layer, "sixty")?,
            tiled: flag(layer, "tiled")?,
            palettes: color_lists(layer)?,
        })))
    }),
    ("plasma", |layer, materials| {
        let lettering = if flag(layer, "whole_words")? { Lettering::Words } else { Lettering::Letters };
        Ok(Box::new(Plasma::new(palettes(layer)?, &materials.text(layer, lettering.font())?, lettering)))
    }),
    ("splits", |layer, _| Ok(Box::new(Splits::new(palettes(layer)?)))),
    ("dycp", |layer, materials| Ok(Box::new(Dycp::new(&materials.text(layer, fonts::dycp())?, palettes(layer)?)))),
    ("picture", |layer, materials| Ok(Box::new(Picture::new(materials.vic_picture(layer)?)))),
    ("scroller", |layer, materials| {
        Ok(Box::new(Scroller::new(&materials.text(layer, fonts::big())?, palettes(layer)?)))
    }),
];

/// The effects that `--effect` plays alone, each with its machine. `assets/effects.toml` has a part for each.
pub fn effect_names() -> impl Iterator<Item = (&'static str, Model)> {
    let amiga = ["starfield", "color-cycle", "chessboard"].map(|name| (name, Model::Amiga));
    let consoles = [("sphere", Model::AtariSt), ("tunnel", Model::Tic80), ("tunnel-pico8", Model::Pico8)];
    let vic20 = ["plasma", "splits", "dycp", "picture", "scroller"].map(|name| (name, Model::Vic20));
    amiga.into_iter().chain(consoles).chain(vic20)
}

fn flag(layer: &mut Table, key: &'static str) -> Result<bool> {
    Ok(layer.read(key, Value::flag)?.unwrap_or(false))
}

fn color_lists<Color: FromStr<Err: Display>>(layer: &mut Table) -> Result<Vec<Vec<Color>>> {
    layer.read("palettes", Value::list)?.into_iter().flatten().map(Value::words).collect()
}

fn palettes<Color: Copy + FromStr<Err: Display>>(layer: &mut Table) -> Result<Palettes<Color>> {
    let value = layer.require("palettes")?;
    Palettes::new(color_lists(layer)?).ok_or_else(|| value.expected("a list of palettes, each with at least one color"))
}

fn console_title(layer: &mut Table, materials: &mut Materials) -> Result<String> {
    let title = materials.title(layer)?;
    Ok(materials.spell(&title, fonts::tiny()))
}
