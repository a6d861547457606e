//! The command line: which front end to start, and with what.

mod progress;
mod repl;
mod report;
mod script;
mod variables;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use orthofit::Source;

use crate::kernel;
use variables::Variable;

/// A small language for polynomial least squares under noise.
///
/// With no arguments it opens the REPL, or runs piped input as a script.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A script to run
    #[arg(value_name = "FILE.ofit")]
    file: Option<PathBuf>,
    /// Variables to set first: numbers, vectors, true, false, or text such as a path
    #[arg(value_name = "NAME=VALUE", value_parser = Variable::parse)]
    variables: Vec<Variable>,
    /// Run this code
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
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
    let mut arguments = Arguments::parse();
    // Where the code comes from `-e` or a pipe, the first variable stands in the script's place.
    let first =
        arguments.file.as_ref().filter(|file| !file.exists()).and_then(|file| file.to_str());
    if let Some(Ok(variable)) = first.map(Variable::parse) {
        arguments.file = None;
        arguments.variables.insert(0, variable);
    }
    if arguments.file.is_some() && !arguments.eval.is_empty() {
        let message = "with `-e`, give no script, and write each variable as NAME=VALUE";
        Arguments::command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    let variables = &std::mem::take(&mut arguments.variables);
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
        Arguments { file: Some(file), .. } => {
            script::run(Source::open(&file), Some(&file), variables)
        }
        Arguments { eval, .. } if !eval.is_empty() => {
            script::run(Ok(Source::new("-e", &eval.join("\n"))), None, variables)
        }
        _ if io::stdin().is_terminal() => script::finish(repl::run(variables)),
        _ => script::run(Source::read("stdin", io::stdin().lock()), None, variables),
    }
}

/// Makes Ctrl-C delete the draft of a file that is being saved, and then end the process as usual.
fn clean_up_on_interrupt() {
    let end = || {
        // A shell leaves its own loop only if the signal itself ended the program.
        #[cfg(unix)]
        // SAFETY: neither call touches memory.
        unsafe {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::raise(libc::SIGINT);
        }
        std::process::exit(130)
    };
    // This fails where the signal is ignored, as in a background job, and it should stay so.
    let _ = ctrlc::try_set_handler(move || orthofit::files::abandon(end));
}

/// Whether to colour what goes to `stream`.
fn has_colour(stream: &impl IsTerminal) -> bool {
    is_capable(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Whether `stream` is a terminal that obeys control sequences.
fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
