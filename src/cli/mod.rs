//! The command line: which front end to start, and with what.

mod progress;
mod repl;
mod report;
mod script;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use orthofit::Source;

use crate::kernel;

/// A small language for polynomial least squares under noise.
///
/// With no arguments it opens the REPL, or runs piped input as a script.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A script to run
    #[arg(value_name = "FILE.ofit")]
    file: Option<PathBuf>,
    /// Run this code
    #[arg(short, long, value_name = "CODE", conflicts_with = "file", allow_hyphen_values = true)]
    eval: Vec<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a script, and write its prose, code, results and figures as one document
    Report(report::Arguments),
    /// Register the kernel with Jupyter
    InstallKernel(kernel::install::Arguments),
    /// Serve as a Jupyter kernel; Jupyter itself runs this
    #[command(hide = true)]
    Kernel(kernel::Arguments),
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // The session reports a panic as an error, and carries on.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| ()));
    }
    match arguments {
        Arguments { command: Some(Command::Report(report)), .. } => {
            script::finish(report::write(report))
        }
        Arguments { command: Some(Command::InstallKernel(place)), .. } => {
            script::finish(kernel::install::run(place))
        }
        Arguments { command: Some(Command::Kernel(launch)), .. } => {
            script::finish(kernel::run(launch))
        }
        Arguments { file: Some(file), .. } => script::run(Source::open(&file), Some(&file)),
        Arguments { eval, .. } if !eval.is_empty() => {
            script::run(Ok(Source::new("-e", &eval.join("\n"))), None)
        }
        _ if io::stdin().is_terminal() => script::finish(repl::run()),
        _ => script::run(Source::read("stdin", io::stdin().lock()), None),
    }
}

/// Whether to colour what goes to `stream`.
fn has_colour(stream: &impl IsTerminal) -> bool {
    is_capable(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Whether `stream` is a terminal that obeys control sequences.
fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
