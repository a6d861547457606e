//! The keys that indent a block as it is typed.

use orthofit::session::Readiness;
use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, EventHandler, KeyCode, KeyEvent, Modifiers,
    Movement, RepeatCount,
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
        (KeyEvent::from('}'), Binding(close_brace)),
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
    indentation(before).map(|_| Cmd::Insert(1, Readiness::INDENT.into()))
}

fn close_brace(_: &str, before: &str) -> Option<Cmd> {
    let step = Movement::BackwardChar(Readiness::INDENT.len() as RepeatCount);
    indentation(before)?.ends_with(Readiness::INDENT).then(|| Cmd::Replace(step, Some("}".into())))
}

/// The spaces before the cursor, if they are all that is on a line after the first.
fn indentation(before: &str) -> Option<&str> {
    let (_, line) = before.rsplit_once('\n')?;
    line.trim().is_empty().then_some(line)
}
