//! Runs a program from start to end: results to standard output, and figures to files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use orthofit::output::{Figure, Output, Sink};
use orthofit::{Diagnostic, DiagnosticKind, Session, Source};

use super::has_colour;

struct ScriptSink {
    /// Figures are written to this path with `-1.png`, `-2.png` and so on after it.
    stem: PathBuf,
    figures: usize,
}

impl Sink for ScriptSink {
    fn emit(&mut self, output: Output) -> io::Result<()> {
        let mut out = io::stdout();
        match output {
            Output::Text(text) | Output::Value(text) => writeln!(out, "{text}"),
            Output::Report(report) => writeln!(out, "{}", report.to_terminal(has_colour(&out))),
            Output::Warning(warning) => writeln!(io::stderr(), "warning: {warning}"),
            Output::Note(note) => writeln!(io::stderr(), "{note}"),
            Output::Figure(Figure { file: Some(path), .. }) => writeln!(out, "{}", path.display()),
            Output::Figure(figure) => {
                self.figures += 1;
                let mut path = self.stem.clone().into_os_string();
                path.push(format!("-{}.png", self.figures));
                let named = |error| io::Error::other(format!("{}: {error}", path.display()));
                figure.save(path.as_ref()).map_err(named)?;
                writeln!(out, "{}", path.display())
            }
        }
    }
}

pub fn run(source: io::Result<Source>, path: Option<&Path>) -> ExitCode {
    let stem = path.map_or("plot".into(), |path| path.with_extension(""));
    let name = path.map_or("the input".into(), |path| path.display().to_string());
    let source = source.map_err(|error| Diagnostic::new(format!("cannot read {name}: {error}")));
    finish(
        source.and_then(|source| Session::new().run(source, &mut ScriptSink { stem, figures: 0 })),
    )
}

/// Shows the error, if there is one to show, and gives the exit status.
pub fn finish(outcome: Result<(), Diagnostic>) -> ExitCode {
    match outcome {
        Err(error)
            if matches!(error.kind(), DiagnosticKind::Error | DiagnosticKind::Interrupted) =>
        {
            // With standard error closed too, the status is all that is left to give.
            let _ = writeln!(io::stderr(), "{}", error.render(has_colour(&io::stderr())));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
