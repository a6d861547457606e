//! `orthofit report`: a script as a document, with its prose, code, results and figures in order.

mod cells;
mod notebook;
mod page;
mod prose;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use orthofit::output::Output;
use orthofit::{Diagnostic, DiagnosticKind, Session, Source};

use super::variables::{self, Variable};
use cells::Part;

/// The command line of `orthofit report`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The script; its `##` lines are Markdown
    #[arg(value_name = "FILE.ofit")]
    script: PathBuf,
    /// Variables to set first: numbers, vectors, true, false, or text such as a path
    #[arg(value_name = "NAME=VALUE", value_parser = Variable::parse)]
    variables: Vec<Variable>,
    /// The .html or .ipynb file to write [default: FILE.html]
    #[arg(short, long, value_name = "OUT", value_parser = Destination::parse)]
    output: Option<Destination>,
}

/// A part of the document.
enum Cell {
    Prose(String),
    Code { source: String, outputs: Vec<Output> },
}

/// The file to write, by its format.
#[derive(Clone)]
enum Destination {
    Page(PathBuf),
    Notebook(PathBuf),
}

impl Destination {
    /// Reads the argument of `-o`.
    fn parse(name: &str) -> Result<Self, &'static str> {
        let path = PathBuf::from(name);
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(Self::Page(path)),
            Some("ipynb") => Ok(Self::Notebook(path)),
            _ => Err("it must end in .html or .ipynb; for a PDF, print the .html from a browser"),
        }
    }
}

/// Runs the script, and only if it runs to the end writes its report and prints the path.
pub fn write(Arguments { script, variables, output }: Arguments) -> Result<(), Diagnostic> {
    super::clean_up_on_interrupt();
    let script = script.as_path();
    let failure = |verb, path: &Path, error| {
        Diagnostic::new(format!("cannot {verb} {}: {error}", path.display()))
    };
    let destination = output.unwrap_or_else(|| Destination::Page(script.with_extension("html")));
    let (Destination::Page(path) | Destination::Notebook(path)) = &destination;
    let source = Source::open(script).map_err(|error| failure("read", script, error))?;
    if path
        .canonicalize()
        .is_ok_and(|path| script.canonicalize().is_ok_and(|script| script == path))
    {
        return Err(Diagnostic::new("the report would replace its own script")
            .help("name another file with `-o`"));
    }
    let cells = work(&source, variables::set(Session::new(), &variables)?)?;
    let text = match destination {
        Destination::Page(_) => page::render(&cells, script)?,
        Destination::Notebook(_) => notebook::render(&cells)?,
    };
    let written = orthofit::files::replace(path, |file| file.write_all(text.as_bytes()));
    written.map_err(|error| failure("write", path, error))?;
    // The report is whole, whether or not anyone reads this.
    let _ = writeln!(io::stdout(), "{}", path.display());
    Ok(())
}

fn work(script: &Source, mut session: Session) -> Result<Vec<Cell>, Diagnostic> {
    // As in a script, nothing runs if the syntax is wrong anywhere.
    Session::check(script)?;
    let mut cells = Vec::new();
    for part in cells::parts(script.text()) {
        let code = match part {
            Part::Prose(text) => {
                cells.push(Cell::Prose(text));
                continue;
            }
            Part::Code(lines) => script.lines(lines),
        };
        let (source, mut outputs) = (code.text().trim_end().to_owned(), Vec::new());
        let outcome = session.run(code, &mut outputs);
        outputs.dedup_by(join_lines);
        cells.push(Cell::Code { source, outputs });
        match outcome {
            Err(end) if end.kind() == DiagnosticKind::Quit => break,
            outcome => outcome?,
        }
    }
    Ok(cells)
}

/// Adds `next` to the `last` output, if both are printed lines, and says whether it did.
fn join_lines(next: &mut Output, last: &mut Output) -> bool {
    let (Output::Text(lines), Output::Text(line)) = (last, next) else { return false };
    lines.push('\n');
    lines.push_str(line);
    true
}
