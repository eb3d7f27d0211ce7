//! The show file. It is read in two passes: the effects first, since a long text makes its part grow, and then the
//! tracks, which need the parts' lengths and the music.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};

use super::assignment::WrongAssignment;
use super::catalog::Entry;
use super::document::{Document, Table, TypedKey, Value};
use super::materials::Materials;
use super::show_music::{MusicKeys, ShowMusic};
use super::tracks::{SteadyTravel, TrackReader};
use super::{Recipe, looks};
use crate::art::fonts;
use crate::machine::Model;
use crate::math::{Bars, BeatMap, Fixed, Time};
use crate::monitor::{Align, Beam, CaptionPlacement, Placement};
use crate::names::resembles;
use crate::settings::Settings;
use crate::show::{Dolly, Drawing, Join, JoinStyle, Layer, Part, Show, TimedCaption, Tracks};
use crate::sound::{PartMusic, Soundtrack};

/// The version of the format that this program reads and writes.
const FORMAT: u32 = 1;
/// More than the longest show has at any tempo, and few enough that their length in time cannot overflow.
const MOST_BARS: u32 = 100_000;
/// Some layers hold a megabyte of tables, so a show file cannot ask for any number of them.
const MOST_LAYERS: usize = 1000;
const LONGEST_CAPTION: usize = 1000;

const JOINS: [(&str, JoinStyle); 6] = [
    ("cut", JoinStyle::Cut),
    ("wipe", JoinStyle::Wipe),
    ("slit", JoinStyle::Slit),
    ("iris", JoinStyle::Iris),
    ("curtains", JoinStyle::Curtains),
    ("collapse", JoinStyle::Collapse),
];
type Pokes = fn() -> Soundtrack;
const POKES: [(&str, Pokes); 2] =
    [("corda-tic-80", Soundtrack::corda_tic80), ("corda-pico-8", Soundtrack::corda_pico8)];
const ALIGNS: [(&str, Align); 3] = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];

/// Reads a whole show, or with `alone` just the first part of that name, as an endless one. The `typed` keys hide
/// the layers' own.
pub fn read<'a>(
    mut root: Table<'a>,
    typed: &'a [TypedKey<'a>],
    alone: Option<&str>,
    materials: &mut Materials<'a>,
) -> Result<Show> {
    let format = root.require("format")?;
    if format.whole_number(1..=1_000_000)? > FORMAT {
        bail!(format.error(format_args!("this show is from a newer rasterline; this one reads format {FORMAT}")));
    }
    let keys = MusicKeys::read(&mut root, materials)?;
    let tempo = keys.tempo();
    materials.title = root.read("title", Value::text)?.unwrap_or_default();
    root.read("font", |font| materials.name_font(font))?;
    let no_parts = root.error("a show needs at least one [[part]]");
    let tables = root.tables("part")?;
    root.finish()?;

    let mut sketches = Vec::new();
    let (mut bars, mut layers) = (0, 0);
    for mut table in tables {
        let name = table.require("name")?.name()?;
        if alone.is_some_and(|alone| !alone.eq_ignore_ascii_case(&name) || !sketches.is_empty()) {
            continue;
        }
        layers += table.tables("layer")?.len();
        if layers > MOST_LAYERS {
            bail!(table.error(format_args!("a show can have at most {MOST_LAYERS} layers")));
        }
        let sketch = Sketch::read(name, table, typed, &keys, materials)?;
        bars += i64::from(sketch.cue.bars);
        if tempo.bar() * bars > Time::LONGEST_RUN {
            bail!(materials.too_long(&sketch.table, &sketch.name));
        }
        sketches.push(sketch);
    }
    let Some(first) = sketches.first() else { bail!(no_parts) };

    let tune = match (&keys.score, alone, first.pokes) {
        (None, ..) => Soundtrack::silence(),
        (Some(score), None, _) => {
            Soundtrack::arranged(score, tempo, &sketches.iter().map(|sketch| sketch.cue.clone()).collect::<Vec<_>>())?
        }
        (Some(_), Some(_), Some(pokes)) => pokes(),
        (Some(score), Some(_), None) => Soundtrack::looped(score, tempo, &first.cue.section)?,
    };
    let music = keys.load(tune, alone.is_none().then_some(Bars::whole(bars as u32)), materials)?;
    let mut parts: Vec<Part> = Vec::new();
    for sketch in sketches {
        parts.push(sketch.finish(parts.last(), &music, materials)?);
    }
    Ok(Show {
        parts,
        is_endless: alone.is_some(),
        seam: None,
        beats: music.beats,
        soundtrack: music.soundtrack,
        song: music.song,
        song_plays_on: materials.recipe.music.is_some(),
        files: std::mem::take(&mut materials.typed_files),
        warnings: materials.warnings(),
    })
}

/// A part after the first pass.
struct Sketch<'a> {
    name: String,
    table: Table<'a>,
    cue: PartMusic,
    /// For an effect that plays alone, its original's own sound.
    pokes: Option<Pokes>,
    layers: Vec<(&'static str, Arc<dyn Drawing>, Table<'a>)>,
}

impl<'a> Sketch<'a> {
    fn read(
        name: String,
        mut table: Table<'a>,
        typed: &'a [TypedKey<'a>],
        keys: &MusicKeys,
        materials: &mut Materials,
    ) -> Result<Self> {
        let written_bars = table.require("bars")?.whole_number(1..=MOST_BARS)?;
        let (mut bars, section) = (written_bars, keys.section(&mut table)?);
        let is_alone = materials.recipe.effect.is_some();
        let pokes = if is_alone { table.read("pokes", |pokes| pokes.choice("sound", &POKES))? } else { None };
        let mut layers: Vec<(_, Arc<dyn Drawing>, _)> = Vec::new();
        let mut smearable: Vec<(usize, Entry)> = Vec::new();
        for mut layer in layers_of(&mut table, materials.recipe)? {
            if is_alone && !is_wanted(&mut layer, materials.recipe)? {
                continue;
            }
            let choices: Vec<_> =
                materials.recipe.catalog.entries().into_iter().map(|named| (named.0, named)).collect();
            let (name, entry) = layer.require("effect")?.choice("effect", &choices)?;
            layer.lay_over(typed.iter().filter(|key| key.assignment.is_for(name, materials.recipe.effect.as_deref())));
            if !materials.recipe.catalog.is_own(name) {
                looks::apply(name, &mut layer)?;
            }
            let effect =
                build(entry, &mut layer, &mut bars, materials).map_err(|error| WrongAssignment::blame(name, error))?;
            let is_smearable = std::mem::take(&mut materials.gave_smearable);
            // A hold-and-modify picture that turns out to lie under this layer is fitted again, in plain colors.
            let covered: Vec<_> =
                smearable.extract_if(.., |&mut (below, _)| layers[below].1.model() == effect.model()).collect();
            for (below, entry) in covered {
                let (_, effect, layer) = &mut layers[below];
                materials.is_covered = true;
                *effect = build(entry, layer, &mut bars, materials)?;
                materials.is_covered = false;
            }
            smearable.extend(is_smearable.then_some((layers.len(), entry)));
            layers.push((name, effect, layer));
        }
        if layers.is_empty() {
            bail!(table.error("a part needs at least one [[part.layer]]"));
        }
        if bars > written_bars && keys.has_own_song() {
            let late = bars - written_bars;
            materials.doubt(format!(
                "its text makes the part `{name}` grow from {written_bars} to {bars} bars, so all that follows comes \
                 {late} later in the music"
            ));
        }
        Ok(Self { name, table, cue: PartMusic { section, bars }, pokes, layers })
    }

    fn finish(self, before: Option<&Part>, music: &ShowMusic, materials: &mut Materials) -> Result<Part> {
        let Self { name, mut table, cue, layers: sketches, .. } = self;
        let reader = TrackReader { length: Bars::whole(cue.bars), music };

        let mut layers = Vec::new();
        let mut screens = Vec::new();
        let mut for_all = table.read("all", Value::table)?;
        for (name, effect, mut layer) in sketches {
            if screens.iter().all(|&(model, _)| model != effect.model()) {
                screens.push((effect.model(), Tracks::default()));
            }
            let bars = reader.bars(&mut layer, Bars(Fixed::int(i32::MIN))..Bars(Fixed::int(i32::MAX)))?;
            // Tracks are applied in order, so the part's win over the look's, and the layer's own over both.
            let mut tracks = Tracks::default();
            for table in [layer.take_base().as_mut(), for_all.as_mut()].into_iter().flatten() {
                tracks.0.extend(reader.tracks(table, effect.knobs())?.0);
            }
            let own = reader.finish(layer, effect.knobs()).map_err(|error| WrongAssignment::blame(name, error))?;
            tracks.0.extend(own.0);
            layers.push(Layer { name, bars, tracks, effect, retimed: Vec::new() });
        }
        for_all.map(Table::finish).transpose()?;
        if let Some(mut placed) = table.read("screen", Value::table)? {
            for model in Model::ALL {
                let Some(place) = placed.get(model.name()) else { continue };
                let screen = screens.iter_mut().find(|(shown, _)| *shown == model);
                let (_, tracks) =
                    screen.ok_or_else(|| place.error(format_args!("no layer here runs on the {model}")))?;
                *tracks = reader.finish(place.table()?, Placement::KNOBS)?;
            }
            placed.finish()?;
        }

        let mut captions = Vec::new();
        for mut caption in table.tables("caption")? {
            let text = caption.require("text")?;
            if text.text()?.chars().count() > LONGEST_CAPTION {
                bail!(text.expected(format_args!("at most {LONGEST_CAPTION} letters long")));
            }
            captions.push(TimedCaption {
                text: materials.spell(text.text()?, fonts::small()),
                align: caption.read("align", |align| align.choice("alignment", &ALIGNS))?.unwrap_or_default(),
                bars: reader.bars(&mut caption, Bars::default()..reader.length)?,
                tracks: reader.finish(caption, CaptionPlacement::KNOBS)?,
            });
        }
        let start = before.map_or(Time::ZERO, |before| before.start() + before.length());
        let part = Part {
            name,
            start,
            length: music.beats.after(start, reader.length) - start,
            join: join(&mut table, before, &music.beats, materials)?,
            beam: table.read("beam", |beam| reader.finish(beam.table()?, Beam::KNOBS))?,
            dolly: table.read("dolly", |dolly| reader.finish(dolly.table()?, Dolly::KNOBS))?.unwrap_or_default(),
            layers,
            screens,
            captions,
        };
        table.finish()?;
        Ok(part)
    }
}

/// A part's layers. Any effect that plays alone gets one for the user's logo, unless it has one.
fn layers_of<'a>(part: &mut Table<'a>, recipe: &Recipe) -> Result<Vec<Table<'a>>> {
    static LOGO: LazyLock<Document> = LazyLock::new(|| Document::parse("", "effect = 'logo'").expect("it is TOML"));
    let mut layers = part.tables("layer")?;
    let is_logo = |layer: &mut Table| layer.get("effect").is_some_and(|effect| matches!(effect.text(), Ok("logo")));
    if recipe.effect.is_some() && recipe.logo.is_some() && !layers.iter_mut().any(is_logo) {
        layers.push(LOGO.root()?);
    }
    Ok(layers)
}

/// A layer around an effect that plays alone can say `when` it shows: if any of the listed things is so.
fn is_wanted(layer: &mut Table, recipe: &Recipe) -> Result<bool> {
    let facts = [
        ("title", recipe.title.is_some() || recipe.logo.is_some()),
        ("text", recipe.text.is_some()),
        ("no-picture", recipe.picture.is_none()),
    ];
    let Some(conditions) = layer.read("when", Value::list)? else { return Ok(true) };
    conditions.iter().try_fold(false, |any, condition| Ok(any | condition.choice("condition", &facts)?))
}

/// Builds a layer's effect. A scroller makes its part's `bars` grow until its text has passed, and repeats a user's
/// text as often as fits.
fn build(entry: Entry, layer: &mut Table, bars: &mut u32, materials: &mut Materials) -> Result<Arc<dyn Drawing>> {
    let effect = entry.build(layer, materials)?;
    let Some(run) = effect.text_run() else { return Ok(effect) };
    let Some(travel) = SteadyTravel::of(layer)? else { return Ok(effect) };
    let bars_of = |run| travel.bars_for(run).0;
    *bars = (*bars).max((-bars_of(run)).floor().min(0).unsigned_abs()).min(MOST_BARS);
    let most_repeats = materials.most_repeats();
    if most_repeats < 2 {
        return Ok(effect);
    }

    let mut repeated = |repeats: i32| {
        materials.repeats = repeats as usize;
        let effect = entry.build(layer, materials);
        materials.repeats = 1;
        effect
    };
    let each_more = bars_of(repeated(2)?.text_run().unwrap_or(run)) - bars_of(run);
    let more = ((Bars::whole(*bars).0 - bars_of(run)) / each_more).floor().clamp(0, most_repeats - 1);
    if more == 0 { Ok(effect) } else { repeated(1 + more) }
}

/// A part's own join is made for the part that it `follows`. After any other, the monitor wipes.
fn join(table: &mut Table, before: Option<&Part>, map: &BeatMap, materials: &mut Materials) -> Result<Join> {
    let follows = table.read("follows", Value::name)?;
    let follows = follows.as_deref();
    let style = table.read("join", |join| join.choice("join", &JOINS))?;
    let beats = table.read("join_beats", |beats| beats.number(Fixed::ZERO..=Fixed::int(4)))?;
    let is_expected =
        follows.is_none_or(|follows| before.is_some_and(|before| before.name().eq_ignore_ascii_case(follows)));
    if let (Some(follows), Some(before), false) = (follows, before.map(Part::name), is_expected)
        && resembles(follows, before)
    {
        let doubt = format_args!("this part comes after `{before}`, not `{follows}`, so it wipes");
        materials.doubt(table.require("follows")?.error(doubt).to_string());
    }
    let (style, beats) = (style.filter(|_| is_expected).unwrap_or_default(), beats.filter(|_| is_expected));
    let beats = if style == JoinStyle::Cut { Fixed::ZERO } else { beats.unwrap_or(Fixed::ratio(7, 8)) };
    let end = before.map_or(Time::ZERO, |before| before.start() + before.length());
    let start = map.to_real(map.to_steady(end) - map.written_tempo().time(Bars(beats / 4)));
    Ok(Join { style, length: end - start })
}
