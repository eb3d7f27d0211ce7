//! From options to a packed program, and from a packed program back to options and files.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, Parser, ValueHint};

use super::output::{INTERRUPT, announce, draft, is_standard_output, spare_inputs};
use super::{Args, load, print};
use crate::load::{Recipe, Source};
use crate::names::printable;
use crate::pack::{self, Parcel};

/// The options that are about the user's song, and so do not hold for another.
const ABOUT_THE_SONG: [&str; 2] = ["--tempo=", "--music-at="];
/// Those that are about the packed part or effect, and do not hold for another part.
const ABOUT_THE_RANGE: [&str; 3] = ["--at=", "--length=", "--step="];
const SET: &str = "--set=";
/// The keys of a layer that name a file.
const FILE_KEYS: [&str; 3] = ["picture", "text_file", "font"];

/// Writes a copy of this program that plays what these options would, and lists what went in.
pub fn run(args: &Args, recipe: &Recipe, destination: &Path) -> Result<()> {
    if is_standard_output(destination) {
        refuse!("--pack writes a program, which needs a name");
    }
    let show = load(args, recipe)?;
    let (start, end) = args.range(&show)?;
    let program = std::env::current_exe().context("cannot find this program's file, to make a copy of it")?;
    let destination = named_like_a_program(destination);
    spare_inputs(show.files().iter().chain([&program]), &destination)?;
    let mut options = typed_options(&Args::command().get_matches());
    let set_files: Vec<_> = options.iter().filter_map(|option| file_set_by(option)).collect();
    options.retain(|option| file_set_by(option).is_none());
    let parcel = Parcel { options, files: recipe.packed_files(&set_files)? };

    let mut draft = draft(&destination, args.force)?;
    pack::write(&program, &parcel, &mut draft).with_context(|| format!("{} was not written", destination.display()))?;
    ensure!(!INTERRUPT.load(Ordering::Relaxed), "interrupted");
    let size = draft.commit()?;
    pack::make_runnable(&destination).with_context(|| format!("cannot make {} runnable", destination.display()))?;

    let files =
        parcel.files.iter().map(|file| (ByteSize(file.bytes.len() as u64).display().si().to_string(), &file.name));
    let options = parcel.options.iter().map(|option| (String::new(), option));
    let list: String = files.chain(options).map(|(size, name)| format!("{size:>10}  {}\n", printable(name))).collect();
    print(&list)?;
    let length = end.map(|end| end - start).into_iter().chain(args.length).min().filter(|_| !args.looping);
    announce(&destination, &length.map_or("endless".into(), |length| length.to_string()), size)
}

/// If an option is a `--set` that names a file: all that stands before the file's name, and that name.
fn file_set_by(option: &str) -> Option<(String, PathBuf)> {
    let (key, name) = option.strip_prefix(SET)?.split_once('=')?;
    let names_a_file = FILE_KEYS.contains(&key.rsplit('.').next()?.trim().to_lowercase().as_str());
    names_a_file.then(|| (format!("{SET}{key}="), name.trim().trim_matches(['"', '\'']).into()))
}

/// Windows runs only what has the right ending.
fn named_like_a_program(path: &Path) -> PathBuf {
    let has_ending = path.to_string_lossy().to_lowercase().ends_with(EXE_SUFFIX);
    OsString::from_iter([path.as_os_str(), if has_ending { "" } else { EXE_SUFFIX }.as_ref()]).into()
}

/// The options of this call, but for those that name files or are about the packing itself.
fn typed_options(matches: &ArgMatches) -> Vec<String> {
    let mut options = Vec::new();
    for option in Args::command().get_arguments().filter(|option| option.get_value_hint() != ValueHint::AnyPath) {
        let id = option.get_id().as_str();
        let is_typed = id != "force" && matches.value_source(id) == Some(ValueSource::CommandLine);
        let Some(name) = option.get_long().filter(|_| is_typed) else { continue };
        options.extend(matches.get_raw(id).into_iter().flatten().map(
            |value| match option.get_action().takes_values() {
                true => format!("--{name}={}", value.to_string_lossy()),
                false => format!("--{name}"),
            },
        ));
    }
    options
}

/// Whether these options ask for something else than what was packed, which leaves the program plain rasterline.
pub fn name_another_show(recipe: &Recipe) -> bool {
    recipe.source != Source::Main || recipe.effect.is_some()
}

/// The options that a packed program was called with, and as many of the `packed` ones as go with those.
pub fn with_packed_options(typed: Args, typed_recipe: &Recipe, mut packed: Vec<OsString>) -> Args {
    let is_one_of =
        |names: &[&str], option: &OsString| names.iter().any(|name| option.to_string_lossy().starts_with(name));
    let leaves_the_effect =
        (typed.part.is_some() || typed.list) && packed.iter().any(|it| is_one_of(&["--effect="], it));
    packed.retain(|option| {
        !(typed_recipe.music.is_some() && is_one_of(&ABOUT_THE_SONG, option)
            || typed.part.is_some() && is_one_of(&ABOUT_THE_RANGE, option)
            || leaves_the_effect && is_one_of(&[SET], option))
    });
    let (mut call, mut args) = (Vec::from_iter(std::env::args_os()), typed);
    // Each goes in at the front, so they keep their order and the typed ones have the last word.
    for option in packed.into_iter().rev() {
        call.insert(1, option);
        match Args::try_parse_from(&call).ok().filter(|args| args.format().is_ok() && args.recipe().is_ok()) {
            Some(more) => args = more,
            None => drop(call.remove(1)),
        }
    }
    args
}

/// Gives a packed program's files back, and says how to play them.
pub fn unpack(parcel: &Parcel, folder: &Path) -> Result<()> {
    crate::load::unpack::write(folder, parcel.files.iter().map(|file| (Path::new(&file.name), &*file.bytes)))?;
    let arguments = parcel.arguments(folder);
    let words: Vec<_> = arguments.iter().map(|argument| printable(&argument.to_string_lossy())).collect();
    print(&format!("Play it with: rasterline {}\n", shlex::try_join(words.iter().map(String::as_str))?))
}
