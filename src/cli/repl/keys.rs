//! The keys that indent a block as it is typed.

use orthofit::session::Readiness;
use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, EventHandler, KeyCode, KeyEvent, Modifiers,
    RepeatCount,
};

use super::Editor;

/// What a key does, given the whole input and the part before the cursor. `None` is its usual work.
struct Binding(fn(&str, &str) -> Option<Cmd>);

impl ConditionalEventHandler for Binding {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        (self.0)(context.line(), &context.line()[..context.pos()])
    }
}

pub fn bind(editor: &mut Editor) {
    let bindings = [
        (KeyEvent(KeyCode::Enter, Modifiers::NONE), Binding(enter)),
        (KeyEvent(KeyCode::Enter, Modifiers::ALT), Binding(|_, before| Some(new_line(before)))),
        (KeyEvent(KeyCode::Tab, Modifiers::NONE), Binding(tab)),
    ];
    for (key, binding) in bindings {
        editor.bind_sequence(key, EventHandler::Conditional(Box::new(binding)));
    }
}

fn enter(input: &str, before: &str) -> Option<Cmd> {
    matches!(Readiness::of(input), Readiness::Incomplete { .. }).then(|| new_line(before))
}

fn new_line(before: &str) -> Cmd {
    match Readiness::of(before) {
        Readiness::Incomplete { indent, .. } => Cmd::Insert(1, format!("\n{indent}")),
        _ => Cmd::Newline,
    }
}

/// A tab that indents a pasted line must not ask for completions.
fn tab(_: &str, before: &str) -> Option<Cmd> {
    let (_, line) = before.rsplit_once('\n')?;
    line.trim().is_empty().then(|| Cmd::Insert(1, Readiness::INDENT.into()))
}
