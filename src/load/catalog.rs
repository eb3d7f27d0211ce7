//! Every effect by its name, and how to build it from its layer in a show file.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Recipe;
use super::document::{Document, Table, Value};
use super::folder::Folder;
use super::materials::Materials;
use crate::art::logo::Spacing;
use crate::art::{Cut, fonts};
use crate::effect::Effect;
use crate::effect::boards::Boards;
use crate::effect::bounce::Bounce;
use crate::effect::chessboard::{Chessboard, Perspective};
use crate::effect::color_cycle::ColorCycle;
use crate::effect::dots::Dots;
use crate::effect::dycp::Dycp;
use crate::effect::logo::{Logo, PaintedLogo};
use crate::effect::marquee::Marquee;
use crate::effect::picture::Picture;
use crate::effect::picture_st::PictureSt;
use crate::effect::plasma::{Plasma, TextStyle};
use crate::effect::scroller::Scroller;
use crate::effect::sky::Sky;
use crate::effect::sphere::{self, Sphere};
use crate::effect::splits::Splits;
use crate::effect::starfield::Starfield;
use crate::effect::tube::Tube;
use crate::effect::tunnel::{self, Tunnel};
use crate::effect::tunnel_pico8::{self, TunnelPico8};
use crate::effect::world::{amiga::CopperWorld, painted::PaintedWorld, vic20::ReversedWorld};
use crate::effect::{bob::Bob, boing::Boing, hills::Hills, shallows::Shallows};
use crate::machine::amiga::ROWS;
use crate::machine::{AtariSt, Model, Mounted, Pico8, Tic80};
use crate::palette::Palettes;
use crate::show::Drawing;

type Build = fn(&mut Table, &mut Materials) -> Result<Box<dyn Drawing>>;

const ALL_REGISTERS: u32 = 32;

/// Each built-in effect's name, and what reads its options. Every effect must also build with none.
///
/// An entry here is all that an effect needs. `--effect`, `--list`, the page of settings, the fuzzing, the benches and
/// the golden frames follow from it.
const EFFECTS: &[(&str, Build)] = &[
    ("starfield", |_, _| Ok(Box::new(Starfield::default()))),
    ("color-cycle", |layer, materials| {
        let colors = colors(layer, ALL_REGISTERS)?;
        let card = rows(layer)?.map(|rows| materials.amiga_card(layer, colors, rows as usize)).transpose()?;
        Ok(Box::new(match card {
            Some(Some(card)) => ColorCycle::on_card(card),
            Some(None) => ColorCycle::new(materials.amiga_picture(layer, colors)?).with_own_border(),
            None => ColorCycle::new(materials.amiga_picture(layer, colors)?),
        }))
    }),
    ("chessboard", |layer, _| Ok(Box::new(Chessboard::new(Perspective::default(), palettes(layer, "337 ddf")?)))),
    ("boards", |layer, _| Ok(Box::new(Boards::new(&palettes(layer, "fff 6cf 27e 329 103")?)))),
    ("shallows", |layer, materials| {
        // Its stripes would smear a picture that holds and modifies, as a layer on top would.
        let colors = colors(layer, ALL_REGISTERS - 1)?;
        let picture = materials.amiga_picture(layer, colors)?;
        Ok(Box::new(Shallows::new(&picture, palettes(layer, "002 9bf")?)))
    }),
    ("hills", |layer, _| Ok(Box::new(Hills::new(palettes(layer, "fc7 525 f96 424 e67 313 f96 424")?)))),
    ("boing", |_, _| Ok(Box::new(Boing))),
    ("bob", |_, _| Ok(Box::new(Bob))),
    ("sky", |layer, _| Ok(Box::new(Sky::new(&palettes(layer, "002 114 417 b37 f85 fd8")?)))),
    ("logo", |layer, materials| {
        let (rows, tables) = (rows(layer)?, palettes(layer, "cfe 8df 4af 27e 63d a3d e4b f78 fb5 fe8")?);
        let spacing = if flag(layer, "kerned")? { Spacing::Kerned } else { Spacing::Packed };
        Ok(match materials.brush(layer, rows)? {
            Some(brush) => Box::new(PaintedLogo(brush)),
            None => Box::new(Logo::new(materials.lettering(layer, spacing, rows)?, tables)),
        })
    }),
    ("marquee", |layer, materials| {
        let (font, text) = materials.text(layer, Cut::Scroll, fonts::scroll())?;
        Ok(Box::new(Marquee::new(&font, &text, palettes(layer, "fff fe8 f84 c28")?)))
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
    ("bounce", |layer, _| Ok(Box::new(Bounce::new(&color_lists(layer)?)))),
    ("picture-st", |layer, materials| Ok(Box::new(PictureSt(materials.st_picture(layer)?)))),
    ("tunnel", |layer, materials| {
        let title = materials.title_line(layer, fonts::tiny(), Tunnel::MOST_TITLE_LETTERS)?;
        Ok(Box::new(Tunnel::new(tunnel::Options {
            title,
            seamless: flag(layer, "seamless")?,
            palettes: color_lists(layer)?,
        })))
    }),
    ("tube", |layer, _| Ok(Box::new(Tube::new(&color_lists(layer)?)))),
    ("tunnel-pico8", |layer, materials| {
        Ok(Box::new(TunnelPico8::new(tunnel_pico8::Options {
            title: materials.title_line(layer, fonts::tiny(), TunnelPico8::MOST_TITLE_LETTERS)?,
            sixty: flag(layer, "sixty")?,
            tiled: flag(layer, "tiled")?,
            palettes: color_lists(layer)?,
        })))
    }),
    ("dots", |layer, _| Ok(Box::new(Dots::new(palettes(layer, "1 2 14 10")?)))),
    ("plasma", |layer, materials| {
        let colors = palettes(layer, "blue purple pink yellow")?;
        let is_poster = flag(layer, "poster")?;
        let wants_words = flag(layer, "whole_words")? && !is_poster;
        let (font, text) = materials.text(layer, Cut::Dycp, if wants_words { fonts::tiny() } else { fonts::dycp() })?;
        // A user's font cannot be made small enough for lines of words.
        let style = if font.height() == fonts::tiny().height() { TextStyle::Words } else { TextStyle::Letters };
        Ok(Box::new(if is_poster {
            Plasma::poster(colors, &font, &text)
        } else {
            Plasma::new(colors, &font, &text, style)
        }))
    }),
    ("splits", |layer, _| {
        Ok(Box::new(Splits::new(palettes(layer, "black blue purple pink yellow white")?, flag(layer, "ball")?)))
    }),
    ("dycp", |layer, materials| {
        let build = if flag(layer, "helix")? { Dycp::helix } else { Dycp::new };
        let (font, text) = materials.text(layer, Cut::Dycp, fonts::dycp())?;
        Ok(Box::new(build(&font, &text, palettes(layer, "black blue light-blue")?)))
    }),
    ("picture", |layer, materials| Ok(Box::new(Picture::new(materials.vic_picture(layer)?)))),
    ("scroller", |layer, materials| {
        let build = if flag(layer, "ball")? { Scroller::with_ball } else { Scroller::new };
        let ramps = palettes(layer, "red orange light-orange yellow; black blue purple")?;
        let (font, text) = materials.text(layer, Cut::Big, fonts::big())?;
        Ok(Box::new(build(&font, &text, ramps)))
    }),
    ("world-amiga", |layer, _| {
        Ok(Box::new(CopperWorld::new(palettes(layer, "003 115 417 b37 f85 fd8; 424 fc7 313 f96")?)))
    }),
    ("world-st", |layer, _| {
        let usual = "113 325 536 755 775 011 133 475 201 401 612 722 334 556 667 777";
        Ok(Box::new(PaintedWorld::<AtariSt>::new(palettes(layer, usual)?)))
    }),
    ("world-tic80", |layer, _| {
        let usual = "0b1848 105c98 1aa2be 6ee0c8 f0fce4 120828 3c1c78 b880f0 380820 7c1430 c82838 ff4c48 485088 98a4d0 d8e0f8 ffffff";
        Ok(Box::new(PaintedWorld::<Tic80>::new(palettes(layer, usual)?)))
    }),
    ("world-pico8", |layer, _| {
        Ok(Box::new(PaintedWorld::<Pico8>::new(palettes(layer, "1 2 14 15 7 0 1 12 2 2 8 8 13 6 7 7")?)))
    }),
    ("world-vic20", |layer, _| {
        let usual = "black blue purple pink light-yellow; blue cyan light-green";
        Ok(Box::new(ReversedWorld::new(palettes(layer, usual)?)))
    }),
];

/// The effects that a show can name: the built-in ones, and any of your own.
#[derive(Clone, Default)]
pub struct Catalog {
    own: Vec<(&'static str, Arc<dyn Drawing>)>,
}

impl Catalog {
    /// Adds an effect. If the name is taken, in any letter case, this effect is the one that it means from now on.
    #[must_use]
    pub fn with(mut self, name: &'static str, effect: impl Effect<Machine: Mounted>) -> Self {
        self.own.retain(|(taken, _)| !taken.eq_ignore_ascii_case(name));
        self.own.push((name, Arc::new(effect)));
        self
    }

    /// Every effect's name and machine.
    pub fn effects(&self) -> impl Iterator<Item = (&'static str, Model)> + use<> {
        let model_of = |entry: Entry| -> Result<Model> {
            let (no_options, recipe) = (Document::parse("", "")?, Recipe::default());
            Ok(entry.build(&mut no_options.root()?, &mut Materials::new(&recipe, &Folder::BuiltIn))?.model())
        };
        let effects = self
            .entries()
            .into_iter()
            .map(|(name, entry)| (name, model_of(entry).expect("every effect builds with no options")));
        effects.collect::<Vec<_>>().into_iter()
    }

    pub(super) fn entries(&self) -> Vec<(&'static str, Entry<'_>)> {
        let built_in = EFFECTS.iter().filter(|(name, _)| !self.is_own(name));
        let own = self.own.iter().map(|(name, effect)| (*name, Entry::Own(effect)));
        built_in.map(|&(name, build)| (name, Entry::BuiltIn(build))).chain(own).collect()
    }

    pub(super) fn is_own(&self, name: &str) -> bool {
        self.own.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
    }
}

/// Effects cannot be compared, so a catalog with own effects equals only its clones.
impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|catalog| catalog.own.iter().map(|(_, effect)| Arc::as_ptr(effect).addr()));
        ours.eq(theirs)
    }
}

impl Eq for Catalog {}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.entries().iter().map(|(name, _)| name)).finish()
    }
}

/// Where a layer gets its effect.
#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    BuiltIn(Build),
    /// It has no options and keeps nothing between frames, so all layers can share one.
    Own(&'a Arc<dyn Drawing>),
}

impl Entry<'_> {
    pub(super) fn build(self, layer: &mut Table, materials: &mut Materials) -> Result<Arc<dyn Drawing>> {
        match self {
            Self::BuiltIn(build) => build(layer, materials).map(Arc::from),
            Self::Own(effect) => Ok(Arc::clone(effect)),
        }
    }
}

/// As many registers as a layer asks for its picture, and at `most` that many.
fn colors(layer: &mut Table, most: u32) -> Result<usize> {
    let colors = layer.read("colors", |colors| colors.whole_number(2..=ALL_REGISTERS))?.unwrap_or(most);
    Ok(colors.min(most) as usize)
}

/// The height that a layer gives its picture or logo.
fn rows(layer: &mut Table) -> Result<Option<u32>> {
    layer.read("rows", |rows| rows.whole_number(16..=ROWS as u32))
}

fn flag(layer: &mut Table, key: &'static str) -> Result<bool> {
    Ok(layer.read(key, Value::flag)?.unwrap_or(false))
}

fn color_lists<Color: FromStr<Err: Display>>(layer: &mut Table) -> Result<Vec<Vec<Color>>> {
    layer.read("palettes", Value::list)?.into_iter().flatten().map(Value::words).collect()
}

/// A layer's palettes, or else the `usual` ones, which have a semicolon between them.
fn palettes<Color: Copy + FromStr<Err: Display>>(layer: &mut Table, usual: &str) -> Result<Palettes<Color>> {
    let Some(value) = layer.get("palettes") else {
        let colors = |palette: &str| palette.split_whitespace().map(|color| color.parse().ok()).collect();
        return usual
            .split(';')
            .map(colors)
            .collect::<Option<_>>()
            .and_then(Palettes::new)
            .context("a bad built-in palette");
    };
    Palettes::new(color_lists(layer)?).ok_or_else(|| value.expected("a list of palettes, each with at least one color"))
}
