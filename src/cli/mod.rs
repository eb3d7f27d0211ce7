//! The command line: what the options mean, and which of them go together.

/// Returns a [`WrongCall`] with this message.
macro_rules! refuse {
    ($($message:tt)*) => { anyhow::bail!($crate::cli::WrongCall(format!($($message)*))) };
}

#[cfg(windows)]
mod alert;
mod args;
mod check;
mod export;
mod output;
mod pack;
mod programs;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use self::args::Args;
use crate::load::{Catalog, Recipe, Source, WrongAssignment};
use crate::machine::Model;
use crate::math::Time;
use crate::monitor::Look;
use crate::names::{UnknownName, printable};
use crate::player;
use crate::render::{Probe, View};
use crate::show::Show;

/// The options ask for something that cannot be: exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

/// The whole `rasterline` program, with the effects of `catalog`: it plays, exports, checks or lists, as the process's
/// arguments ask, and prints any error. Help and malformed options end the process here.
///
/// Call it once, and on the main thread, because a window needs that.
pub fn run(catalog: Catalog) -> ExitCode {
    let Err(error) = obey(Args::parse(), catalog) else { return ExitCode::SUCCESS };
    let message = printable(&format!("{error:#}"));
    // With standard error closed, the exit status still tells.
    writeln!(io::stderr(), "error: {message}").ok();
    #[cfg(windows)]
    alert::without_console(&message);
    if error.is::<WrongCall>() || error.is::<WrongAssignment>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}

fn obey(mut args: Args, catalog: Catalog) -> Result<()> {
    if let Some((program, parcel)) = crate::pack::open()? {
        if args.pack.is_some() {
            refuse!("this program already holds a show; --unpack gives its files, which plain rasterline can pack");
        }
        let typed = args.recipe()?;
        if !pack::name_another_show(&typed) {
            match &args.unpack {
                Some(folder) => return pack::unpack(parcel, folder),
                None => args = pack::with_packed_options(args, &typed, parcel.arguments(program)),
            }
        }
    }
    let format = args.format()?;
    let recipe = Recipe { catalog, ..args.recipe()? };
    if let Some(folder) = &args.unpack {
        recipe.unpack(folder)?;
        return print(&format!("Edit it, and play it with: rasterline --show {:?}\n", folder.join("show.toml")));
    }
    if let Some(destination) = &args.pack {
        return pack::run(&args, &recipe, destination);
    }
    match args.export.as_deref().zip(format) {
        Some((path, format)) => export::run(&args, load(&args, &recipe)?, &recipe.catalog, path, format),
        None if args.check => check::run(&args, &load(&args, &recipe)?),
        None if args.list => print(&listing(&load(&args, &recipe)?, &recipe.catalog)),
        None => player::play(args.fullscreen, || prepare(&args, recipe)),
    }
}

fn load(args: &Args, recipe: &Recipe) -> Result<Show> {
    let show = recipe.load().map_err(|error| match error.is::<UnknownName>() && args.effect.is_some() {
        true => WrongCall(format!("{error:#}")).into(),
        false => error,
    })?;
    args.ensure_step(&show)?;
    show.warnings().iter().for_each(|warning| warn(warning));
    Ok(show)
}

fn prepare(args: &Args, recipe: Recipe) -> Result<(Show, player::Options)> {
    let show = load(args, &recipe)?;
    let options = player::Options {
        recipe,
        part: args.part.clone(),
        start: args.range(&show)?.0,
        length: args.length,
        looping: args.looping,
        mute: args.mute,
        view: args.view(),
        audio_offset: Time::from_millis(args.audio_offset.unwrap_or(0)),
    };
    Ok((show, options))
}

impl Args {
    fn recipe(&self) -> Result<Recipe> {
        let mut recipe = Recipe { effect: self.effect.clone(), title: self.title.clone(), ..Recipe::default() };
        self.files.iter().try_for_each(|file| recipe.take_file(file))?;
        if recipe.effect != self.effect {
            refuse!("--effect plays one effect alone, so it cannot go with a show file");
        }
        if self.text.is_some() && recipe.text_file.is_some() {
            return Err(given_twice("--text"));
        }
        let chosen = self.show.clone().map(Source::File).or(self.intro.then_some(Source::Intro));
        let dropped = Some(recipe.source).filter(|source| matches!(source, Source::File(_)));
        Ok(Recipe {
            source: either(&chosen, dropped, if self.intro { "--intro" } else { "--show" })?.unwrap_or_default(),
            text: self.text.clone(),
            picture: either(&self.picture, recipe.picture, "--picture")?,
            logo: self.logo.clone(),
            font: either(&self.font, recipe.font, "--font")?,
            music: either(&self.music, recipe.music, "--music")?,
            music_at: self.music_at,
            tempo: self.tempo,
            assignments: self.set.clone(),
            looping: self.looping,
            ..recipe
        })
    }

    /// Where in the show to start, and where the chosen part or else the show ends, if it does.
    fn range(&self, show: &Show) -> Result<(Time, Option<Time>)> {
        let part = self.part.as_ref().map(|name| show.part_named(name)).transpose();
        let (origin, length, name) = match part.map_err(|unknown| WrongCall(unknown.to_string()))? {
            Some(part) => (part.start(), Some(part.length()), format!("the part `{}`", part.name())),
            None => (Time::ZERO, show.length(), "the show".into()),
        };
        let plays_on = self.export.is_none() && !self.check && !self.looping && self.part.is_some();
        let (length, name) = match show.length().filter(|_| plays_on) {
            Some(end) => (Some(end - origin), format!("the show from {name} on")),
            None => (length, name),
        };
        let at = self.at.unwrap_or_else(|| self.opening_time(show));
        if let Some(length) = length.filter(|&length| at >= length) {
            refuse!("--at {at} is past the end: {name} is {length} long");
        }
        Ok((origin + at, length.map(|length| origin + length)))
    }

    /// An effect may take a while to unfold, and neither its X-ray nor a loop of it should show a blank screen.
    fn opening_time(&self, show: &Show) -> Time {
        let skips_opening = self.effect.is_some() && (self.xray || self.looping && self.export.is_some());
        let layers = show.parts()[0].layers.iter().filter(|_| skips_opening);
        layers.map(|layer| layer.effect().telling_time()).max().unwrap_or_default()
    }

    fn ensure_step(&self, show: &Show) -> Result<()> {
        let Some(step) = self.step else { return Ok(()) };
        let part = show.part_at(self.range(show)?.0);
        match part.layers.iter().map(|layer| layer.effect().steps().len()).max().unwrap_or(0) {
            0 => refuse!("`{}` has no lesson in steps; try --effect chessboard --step 1", part.name()),
            steps if steps < step.into() => refuse!("--step {step} is past the end: `{}` has {steps}", part.name()),
            _ => Ok(()),
        }
    }

    fn view(&self) -> View {
        let probe = self.step.map_or_else(Probe::default, |step| Probe::at_step(usize::from(step) - 1));
        View {
            look: if self.no_crt { Look::Sharp } else { Look::Crt },
            xray: self.xray.then_some(if self.knobs { probe.with_knobs() } else { probe }),
            stays_in_part: self.part.is_some() && (self.looping || self.export.is_some()),
            ..View::default()
        }
    }
}

/// What an option or a dropped file gave, but not both.
fn either<T: Clone>(option: &Option<T>, from_file: Option<T>, name: &str) -> Result<Option<T>> {
    if option.is_some() && from_file.is_some() {
        return Err(given_twice(name));
    }
    Ok(option.clone().or(from_file))
}

fn given_twice(option: &str) -> anyhow::Error {
    WrongCall(format!("{option} and a FILE both give the same thing; leave one out")).into()
}

fn listing(show: &Show, catalog: &Catalog) -> String {
    let effects: Vec<_> = catalog.effects().collect();
    let names = show.parts().iter().map(|part| part.name()).chain(effects.iter().map(|&(name, _)| name));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    let mut lines =
        vec![format!("{:width$}  {:8}  {:>6}  {:>6}  at {}", "part", "machine", "start", "length", show.tempo())];
    lines.extend(show.parts().iter().map(|part| {
        let machine = part.machine().map_or("all", Model::name);
        format!("{:width$}  {machine:8}  {:>6}  {:>6}", part.name(), part.start(), part.length())
    }));
    lines.push(format!("\n{:width$}  machine", "effect"));
    lines.extend(effects.iter().map(|(name, model)| format!("{name:width$}  {model}")));
    lines.join("\n") + "\n"
}

/// Unlike `print!`, this minds a reader that has gone away no more than `cat` does.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

fn warn(message: &str) {
    writeln!(io::stderr(), "warning: {}", printable(message)).ok();
}
