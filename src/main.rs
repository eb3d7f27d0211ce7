//! The program. All but its start-up is in the library.

mod platform;

use std::io::{Write, stderr};
use std::process::ExitCode;

use rasterline::cli;

fn main() -> ExitCode {
    platform::start();
    let Err(error) = cli::run() else { return ExitCode::SUCCESS };
    // With standard error closed, the exit status still tells.
    writeln!(stderr(), "error: {error:#}").ok();
    platform::alert(&format!("{error:#}"));
    if error.is::<cli::WrongCall>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}
