//! Statements, functions, scopes, and undoing a statement that fails.

use orthofit::output::{Output, Sink};
use orthofit::{DiagnosticKind, Session, Source};

use crate::check;
use crate::support::shown_in;

#[test]
fn lines_continue_after_operators_and_inside_brackets() {
    check(&[
        ("x = 1 +\n 2\ny = [1, # one\n 2,\n]\nprint x,\n y, (x\n + 1)", "3 [1, 2] 4"),
        ("\u{feff}x = 1\r\n\r\nprint x  # done\r\n", "1"),
        ("if false { 1 }\nelse if true {\n 2\n}", "2"),
    ]);
}

#[test]
fn a_final_semicolon_silences() {
    check(&[
        ("1; 2;\nans + 10", "1\n11"),
        ("for k in 1..2 { k; }\nfor k in 1..2 {\n k;\n}", "1\n2"),
    ]);
}

#[test]
fn loops_can_be_left_early() {
    check(&[
        ("for k in 1..1e15 { if k == 2 { continue }; if k > 3 { break }; k }", "1\n3"),
        ("n = 0; while 2^n < 1000 { n = n + 1 }; n", "10"),
        ("f(v) = { for k in v { if k > 2 { return k } }; -1 }; print f(1..5), f([1])", "3 -1"),
        ("for row in [[1, 2], [3, 4]] { sum(row) }", "3\n7"),
    ]);
}

#[test]
fn functions_have_their_own_locals() {
    check(&[
        ("s = 1; f(t) = { s = s + t; s }; print f(2), s", "3 1"),
        ("f(t) = a*t; a = 2; print f(1); a = 3; print f(1)", "2\n3"),
        ("scale(a) = { g(t) = a*t; g }; h = scale(3); print h(2), scale(5)(2)", "6 10"),
        ("f(n) = { g(k) = if k == 0 { 1 } else { k*g(k - 1) }; g(n) }; f(5)", "120"),
        (
            "f(n) = { for k in 1..n { if k > 1 { total = total + last } else { total = 0 }; last = k }; total }; f(3)",
            "3",
        ),
        ("twice(f, t) = f(f(t)); twice(sqrt, 16)", "2"),
    ]);
}

#[test]
fn variables_may_take_the_names_of_built_ins() {
    check(&[
        ("sum = 3; print sum, sum([1, 2, 4])", "3 7"),
        ("beta = 2; measure beta beta 5; measure", "beta(2, 5) on [-1, 1]"),
        ("time = [1, 2]; time + 1; time t = 2; t", "[2, 3]\n2"),
        ("sin(t) = 7; sin(0)", "7"),
    ]);
}

#[test]
fn a_failed_statement_changes_nothing() {
    let prelude = "v = [1, 2]; n = 1; nodes gauss 3";
    let probe = "print v, n, length(nodes), rand(); pi; vars";
    let (mut failed, mut untouched) = (Session::new(), Session::new());
    shown_in(&mut failed, prelude);
    shown_in(&mut untouched, prelude);
    for code in [
        "for k in 0..2 { n = rand(); digits 3; nodes gauss 9; new = k; v[k] = 0 }",
        "v[[0, 5]] = 9",
        "v[0] = \"text\"",
    ] {
        assert!(failed.run(Source::new("test", code), &mut Vec::new()).is_err());
    }
    assert_eq!(shown_in(&mut failed, probe), shown_in(&mut untouched, probe));
}

/// Calls its function at each output.
struct Reacting<F>(F);

impl<F: FnMut()> Sink for Reacting<F> {
    fn emit(&mut self, _output: Output) -> std::io::Result<()> {
        (self.0)();
        Ok(())
    }
}

#[test]
fn an_interrupt_stops_endless_work_and_keeps_the_variables() {
    let mut session = Session::new();
    let monitor = session.monitor();
    for endless in ["while true { }", "for k in 1..1e15 { }", "f(k) = f(k) + f(k); f(1)"] {
        let source =
            Source::new("test", &format!("n = 1\nif true {{ n = 2; print n; {endless} }}"));
        let error = session.run(source, &mut Reacting(|| monitor.cancel())).unwrap_err();
        assert_eq!(error.kind(), DiagnosticKind::Interrupted);
        assert_eq!(shown_in(&mut session, "n"), "1");
    }
}

#[test]
fn a_panic_is_reported_and_the_session_lives_on() {
    let mut session = Session::new();
    let source = Source::new("test", "n = 1\nif true { n = 2; print n }");
    let error = session.run(source, &mut Reacting(|| panic!("a broken front end"))).unwrap_err();
    assert_eq!(error.message(), "internal error: a broken front end");
    assert_eq!(shown_in(&mut session, "n"), "1");
}

#[test]
fn seeds_repeat_a_draw() {
    check(&[
        (
            "seed 7; a = randn(3); b = randn(3); seed 7; print all(a == randn(3)), any(a == b)",
            "true false",
        ),
        ("print rand(seed=1) == rand(seed=1), rand(seed=1) == rand(seed=2)", "true false"),
    ]);
}
