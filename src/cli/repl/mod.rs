//! The interactive prompt.

mod assistant;
mod keys;

use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use console::Term;
use orthofit::output::{Output, Sink};
use orthofit::session::catching_bugs;
use orthofit::{Diagnostic, DiagnosticKind, Session, Source};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config};

use super::variables::{self, Variable};
use super::{has_colour, progress, script};
use assistant::Assistant;

type Editor = rustyline::Editor<Assistant, FileHistory>;

const PROMPT: &str = "> ";
const HISTORY_LENGTH: usize = 10_000;
const GREETING: &str = concat!(
    "orthofit ",
    env!("CARGO_PKG_VERSION"),
    ": polynomial least squares under noise. Try these lines:

    nodes gauss 31
    basis legendre 30
    error sigma=0.1

`help` shows more, Tab completes, and `quit` leaves.
"
);

/// Reads and runs input until the user leaves.
pub fn run(variables: &[Variable]) -> Result<(), Diagnostic> {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    converse(variables::set(Session::interactive(), variables)?).or_else(|error| {
        match (error.downcast_ref(), error.downcast_ref()) {
            (Some(error), _) | (_, Some(ReadlineError::Io(error))) if is_closed(error) => Ok(()),
            _ => Err(Diagnostic::new(format!("cannot use the terminal: {error}"))),
        }
    })
}

fn converse(session: Session) -> Result<(), Box<dyn Error>> {
    let monitor = session.monitor();
    // rustyline takes Ctrl-C over while it reads, and gives it back.
    ctrlc::set_handler(move || monitor.cancel())?;
    let mut editor = editor(session)?;
    let mut history = History::open(&mut editor);
    writeln!(io::stdout(), "{GREETING}")?;
    loop {
        // Completion and hints run while the line is read, so a bug can strike there too.
        let code = match catching_bugs(|| Ok(editor.readline(PROMPT))) {
            Ok(Ok(code)) => code,
            Ok(Err(ReadlineError::Interrupted)) => continue,
            Ok(Err(ReadlineError::Eof)) => return Ok(()),
            Ok(Err(error)) => return Err(error.into()),
            Err(bug) => {
                script::complain(&bug)?;
                continue;
            }
        };
        history.record(&mut editor, &code);
        let session = &mut editor.helper_mut().expect("the editor has its assistant").session;
        let Err(error) = progress::run(session, Source::new("input", &code), &mut Screen) else {
            continue;
        };
        match error.kind() {
            DiagnosticKind::Quit | DiagnosticKind::OutputClosed => return Ok(()),
            // The return overwrites the terminal's echo of Ctrl-C.
            DiagnosticKind::Interrupted => {
                writeln!(io::stderr(), "\rinterrupted; your variables are kept")?
            }
            DiagnosticKind::Error => script::complain(&error)?,
        }
    }
}

fn editor(session: Session) -> rustyline::Result<Editor> {
    // With the results piped elsewhere, the editing stays on the terminal.
    let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let config = Config::builder()
        .behavior(behavior)
        .color_mode(if has_colour(&io::stdin()) { ColorMode::Enabled } else { ColorMode::Disabled })
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .completion_prompt_limit(300)
        .max_history_size(HISTORY_LENGTH)?;
    let mut editor = Editor::with_config(config.build())?;
    editor.set_helper(Some(Assistant { session }));
    keys::bind(&mut editor);
    Ok(editor)
}

/// The file that keeps the history, for as long as it can be written.
struct History(Option<PathBuf>);

impl History {
    fn open(editor: &mut Editor) -> Self {
        let at_home = || Some(std::env::home_dir()?.join(".orthofit_history"));
        let path = std::env::var_os("ORTHOFIT_HISTORY").map(PathBuf::from).or_else(at_home);
        let mut history = Self(path.filter(|path| !path.as_os_str().is_empty()));
        history.attempt(|path| if path.exists() { editor.load_history(path) } else { Ok(()) });
        history
    }

    /// Saves at once, so that nothing is lost to a closed window or to a second REPL.
    fn record(&mut self, editor: &mut Editor, code: &str) {
        if matches!(editor.add_history_entry(code.trim_end()), Ok(true)) {
            self.attempt(|path| editor.append_history(path));
        }
    }

    fn attempt(&mut self, action: impl FnOnce(&PathBuf) -> rustyline::Result<()>) {
        let Some(path) = &self.0 else { return };
        if let Err(error) = action(path) {
            let warning = format!("the history is not saved: {}: {error}", path.display());
            let _ = Screen.emit(Output::Warning(warning));
            self.0 = None;
        }
    }
}

/// Shows what a script would, but draws the figures.
struct Screen;

impl Sink for Screen {
    fn emit(&mut self, output: Output) -> io::Result<()> {
        let Output::Figure(figure) = &output else { return script::write(&output) };
        let (lines, columns) = Term::stdout().size();
        let (width, height) = (columns.min(100), lines.saturating_sub(3).min(24));
        let drawing = figure.to_terminal(width.into(), height.into(), has_colour(&io::stdout()));
        writeln!(io::stdout(), "{}", drawing.map_err(io::Error::other)?)?;
        figure.file.iter().try_for_each(|path| writeln!(io::stdout(), "{}", path.display()))
    }
}
