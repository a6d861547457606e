//! Runs a program from start to end: results to standard output, and figures to files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use orthofit::output::{Figure, Output, Sink};
use orthofit::syntax::tokens;
use orthofit::{Diagnostic, DiagnosticKind, Session, Source};

use super::variables::{self, Variable};
use super::{has_colour, progress};

struct ScriptSink {
    /// Figures are written to this path with `-1.png`, `-2.png` and so on after it.
    stem: PathBuf,
    figures: usize,
    /// Whether the script does more than print, and so must run on when nobody reads its output.
    has_effects: bool,
}

impl Sink for ScriptSink {
    fn emit(&mut self, output: Output) -> io::Result<()> {
        match self.show(output) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.has_effects => Ok(()),
            outcome => outcome,
        }
    }
}

impl ScriptSink {
    fn show(&mut self, output: Output) -> io::Result<()> {
        let mut out = io::stdout();
        match output {
            Output::Figure(Figure { file: Some(path), .. }) => writeln!(out, "{}", path.display()),
            Output::Figure(figure) => {
                self.figures += 1;
                let mut path = self.stem.clone().into_os_string();
                path.push(format!("-{}.png", self.figures));
                let named = |error| io::Error::other(format!("{}: {error}", path.display()));
                figure.save(path.as_ref()).map_err(named)?;
                writeln!(out, "{}", path.display())
            }
            _ => write(&output),
        }
    }
}

/// Writes a result to standard output, and a warning or a note to standard error.
pub fn write(output: &Output) -> io::Result<()> {
    let mut out = io::stdout();
    match output {
        Output::Report(report) => writeln!(out, "{}", report.to_terminal(has_colour(&out))),
        Output::Warning(_) | Output::Note(_) => writeln!(io::stderr(), "{}", output.to_text()),
        _ => writeln!(out, "{}", output.to_text()),
    }
}

/// Shows an error on standard error.
pub fn complain(error: &Diagnostic) -> io::Result<()> {
    writeln!(io::stderr(), "{}", error.render(has_colour(&io::stderr())))
}

pub fn run(source: io::Result<Source>, path: Option<&Path>, variables: &[Variable]) -> ExitCode {
    const EFFECTS: [&str; 5] = ["save", "assert", "plot", "panels", "run"];
    super::clean_up_on_interrupt();
    let stem = path.map_or("plot".into(), |path| path.with_extension(""));
    let name = path.map_or("the input".into(), |path| path.display().to_string());
    let source = source.map_err(|error| Diagnostic::new(format!("cannot read {name}: {error}")));
    finish(source.and_then(|source| {
        let has_effects = tokens(source.text()).iter().any(|token| EFFECTS.contains(&token.text));
        let mut sink = ScriptSink { stem, figures: 0, has_effects };
        progress::run(&mut variables::set(Session::new(), variables)?, source, &mut sink)
    }))
}

/// Shows the error, if there is one to show, and gives the exit status.
pub fn finish(outcome: Result<(), Diagnostic>) -> ExitCode {
    match outcome {
        Err(error)
            if matches!(error.kind(), DiagnosticKind::Error | DiagnosticKind::Interrupted) =>
        {
            // With standard error closed too, the status is all that is left to give.
            let _ = complain(&error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
