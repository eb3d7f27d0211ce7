//! Writing a file for the user, be it an export or a packed program: keeping their files safe, and saying what was made.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use bytesize::ByteSize;
use same_file::Handle;

use super::print;
use crate::export::{AlreadyThere, Draft, Existing};
use crate::names::printable;

/// What messages call `-`.
pub const STANDARD_OUTPUT: &str = "standard output";
/// Set by Ctrl-C while there is a draft.
pub static INTERRUPT: AtomicBool = AtomicBool::new(false);

pub fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Starts the file, which replaces an old one only with `force`.
pub fn draft(path: &Path, force: bool) -> Result<Draft> {
    // A pipe or a device leaves nothing to clear up, and could block while we looked out for Ctrl-C.
    if !path.exists() || path.is_file() {
        catch_signals()?;
    }
    let draft = Draft::create(path, if force { Existing::Replace } else { Existing::Keep });
    draft.map_err(
        |error| if error.is::<AlreadyThere>() { anyhow::anyhow!("{error}; --force replaces it") } else { error },
    )
}

/// Refuses to write to a file that the result is made from, by whatever name or link. Not even `--force` allows it.
pub fn spare_inputs<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: &Path) -> Result<()> {
    let Some(output) = (if is_standard_output(output) { Handle::stdout().ok() } else { identify(output) }) else {
        return Ok(());
    };
    match inputs.into_iter().find(|input| identify(input).as_ref() == Some(&output)) {
        Some(input) => refuse!("that would replace {}, which it is made from; name another file", input.display()),
        None => Ok(()),
    }
}

/// Opening a pipe to ask could block, and a pipe has nothing to lose.
fn identify(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// The last line of an export or of packing: the file's name, `what` it holds, and its size.
pub fn announce(path: &Path, what: &str, size: ByteSize) -> Result<()> {
    let name = if is_standard_output(path) { STANDARD_OUTPUT.into() } else { printable(&path.to_string_lossy()) };
    let line = format!("{name}: {what}, {}\n", size.display().si());
    if path.is_file() && !is_standard_output(path) {
        return print(&line);
    }
    // Any pipe may be our own standard output, where the line would end up in the video.
    io::stderr().write_all(line.as_bytes()).ok();
    Ok(())
}

/// Turns the signals that would end the program into a flag, so that the unfinished file can be removed.
fn catch_signals() -> Result<()> {
    // Held back, a file size limit is an error like a full disk. With no terminal we may be under `nohup`, and must
    // outlive a hangup.
    #[cfg(unix)]
    {
        use std::io::IsTerminal;

        use nix::sys::signal::{SigSet, Signal};
        let hangup = (!io::stderr().is_terminal()).then_some(Signal::SIGHUP);
        SigSet::from_iter(hangup.into_iter().chain([Signal::SIGXFSZ])).thread_block()?;
    }
    Ok(ctrlc::set_handler(|| INTERRUPT.store(true, Ordering::Relaxed))?)
}
