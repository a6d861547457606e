//! The language and the script runner, and the manual and examples that use them.

mod arguments;
mod command_line;
mod expressions;
mod formulas;
mod fuzz;
mod limits;
mod manual;
mod mistakes;
mod settings;
mod statements;
mod suggestions;
#[path = "../support/mod.rs"]
mod support;
mod vectors;

/// Checks that each program shows the text beside it.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        assert_eq!(support::shown(code), *expected, "in `{code}`");
    }
}
