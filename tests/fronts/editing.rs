//! Completion, inspection and hints. In the inputs, `|` marks a cursor that is not at the end.

use orthofit::Session;
use orthofit::session::Readiness;
use orthofit::syntax::tokens;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn session() -> Session {
    let mut session = Session::new();
    let code =
        "speed = [1, 2, 3]; σ = 0.1; square(t) = t^2; rule = gauss 3; nodes lobatto 4; beta = 2";
    session.eval(code).into_result().unwrap();
    session
}

fn split(marked: &str) -> (String, usize) {
    (marked.replace('|', ""), marked.find('|').unwrap_or(marked.len()))
}

fn offered_by(session: &Session, marked: &str) -> Vec<String> {
    let (code, cursor) = split(marked);
    session.complete(&code, cursor).candidates.into_iter().map(|found| found.text).collect()
}

fn offered(marked: &str) -> Vec<String> {
    offered_by(&session(), marked)
}

#[test]
fn completion_follows_the_context() {
    let cases: &[(&str, &[&str])] = &[
        ("ampl", &["amplification"]),
        ("2*spe| + 1", &["speed"]),
        ("1 + σ", &["σ"]),
        ("whil", &["while"]),
        ("nodes ga", &["gauss"]),
        ("basis le", &["legendre"]),
        ("measure n", &["normal"]),
        ("nodes spe", &["speed"]),
        ("nodes lins", &["linspace"]),
        ("nodes gauss 5 ", &["of=", "on="]),
        ("r = gauss 5 of=arc", &["arcsine"]),
        ("gauss 5 on=[0, 1] o", &["of="]),
        ("time e = error sig", &["sigma="]),
        ("for k in 1..3 {\n  error(degree=k,\n   nodes=lo", &["lobatto"]),
        ("plot sin(x) logy xli", &["xlim="]),
        ("plot sin(x) log", &["logx", "logy"]),
        ("plot k^2 for k in 1..le", &["lebesgue", "legendre", "leja", "length", "leverage"]),
        ("print [1, squa", &["square"]),
        ("rule.", &["w", "x"]),
        ("print nodes.w", &["w"]),
        ("help syn", &["syntax"]),
        ("total = 0\ntot", &["total"]),
        ("speed.", &[]),
        ("1 + 2", &[]),
        ("# ampl", &[]),
        ("print \"done\"", &[]),
    ];
    for (code, expected) in cases {
        assert_eq!(offered(code), *expected, "after `{code}`");
    }
}

#[test]
fn a_setting_offers_only_its_own_families() {
    let families = offered("measure ");
    assert!(families.contains(&"uniform".into()) && families.contains(&"density".into()));
    assert!(!families.contains(&"gauss".into()) && !families.contains(&"speed".into()));
}

#[test]
fn strings_complete_files_and_columns() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("mesures d'été")).unwrap();
    std::fs::write(folder.path().join("mesures d'été/run 1.csv"), "dist,J-D\n1,2\n").unwrap();
    std::fs::write(folder.path().join(".hidden"), "").unwrap();
    let open = format!("t = load \"{}/", folder.path().display());
    assert_eq!(offered(&open), ["mesures d'été/"]);
    assert_eq!(offered(&format!("{open}mesures d'été/r|\"")), ["run 1.csv"]);

    let mut session = Session::new();
    session.eval(&format!("{open}mesures d'été/run 1.csv\"")).into_result().unwrap();
    assert_eq!(offered_by(&session, "fit t."), ["dist"]);
    assert_eq!(offered_by(&session, "t[\"J"), ["J-D"]);
}

#[test]
fn inspection_finds_the_name_or_the_call_around_it() {
    let cases = [
        ("gau|ss 5", "gauss n"),
        ("nodes gauss 5 ", "gauss n"),
        ("print sqrt(linspace(0, |1, 3))", "linspace("),
        ("error deg|ree=3", "error"),
        ("error nod|es=gauss(3)", "error"),
        ("speed", "speed is a vector"),
        ("square(", "square is the function"),
        ("rule.w", "rule is"),
        ("beta", "beta is 2"),
        ("be|ta(1, 2)", "beta a b"),
    ];
    for (marked, opening) in cases {
        let (code, cursor) = split(marked);
        let text = session().inspect(&code, cursor).map(|report| report.to_text());
        assert!(text.as_ref().is_some_and(|text| text.starts_with(opening)), "{marked}: {text:?}");
    }
    assert_eq!(session().inspect("unheard_of", 3), None);
}

#[test]
fn hints_show_what_the_open_call_takes() {
    let hint = |code| session().hint(code);
    assert_eq!(hint("1 + square(").unwrap(), "square(t)");
    assert_eq!(hint("r = gauss 5 on=[0, 1] ").unwrap(), "gauss n [of=] [on=]");
    assert_eq!(hint("error degree=").unwrap(), "another degree of the same family");
    assert!(hint("basis ").unwrap().starts_with("legendre | "));
    for code in ["", "speed + ", "gauss(5)", "gauss 5; ", "gauss 5\n", "gauss 5 # nodes"] {
        assert_eq!(hint(code), None, "after `{code}`");
    }
}

#[test]
fn unfinished_input_is_indented_by_its_depth() {
    let expected = Readiness::Incomplete { indent: " ".repeat(8), closer: Some(']') };
    assert_eq!(Readiness::of("for k in 1..3 {\n v = [1,"), expected);
    assert!(matches!(Readiness::of("a = 1 +"), Readiness::Incomplete { closer: None, .. }));
    assert_eq!(Readiness::of("print \"open"), Readiness::Invalid);
    assert_ne!(Readiness::of(&"(".repeat(20_000)), Readiness::Complete);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn any_text_and_cursor_are_safe(
        code in r##"(nodes|gauss|plot|rule|time|help|σ|𝑥|for|[ .,;=\n"#(){}\[\]1-]){0,14}"##,
    ) {
        let session = session();
        for cursor in 0..code.len() + 2 {
            let found = session.complete(&code, cursor);
            let typed = &code[found.replaced];
            prop_assert!(found.candidates.iter().all(|candidate| candidate.text.starts_with(typed)));
            session.inspect(&code, cursor);
        }
        session.hint(&code);
        Readiness::of(&code);
        prop_assert!(tokens(&code).iter().all(|token| code[token.bytes()] == *token.text));
    }
}
