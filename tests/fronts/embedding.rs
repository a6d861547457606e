//! A session as Rust code and evcxr see it.

use orthofit::Session;

/// The contents that evcxr would read, by MIME type.
fn contents(printed: &str) -> Vec<(&str, &str)> {
    let parts = printed.split_terminator("\nEVCXR_END_CONTENT\n");
    parts
        .map(|part| part.strip_prefix("EVCXR_BEGIN_CONTENT ").unwrap().split_once('\n').unwrap())
        .collect()
}

#[test]
fn everything_that_a_cell_shows_is_one_content_in_order() {
    let code = "print \"<b>\"; table k^2 for k in 1..2; plot sin(x); 1 + unheard_of";
    let printed = Session::new().eval(code).to_evcxr();
    let [("text/html", html), ("text/plain", text)] = contents(&printed)[..] else {
        panic!("{printed}")
    };
    let parts = ["&lt;b&gt;", "<table", "src=\"data:image/png;base64,iVBORw0KGgo", "unknown name"];
    assert!(parts.map(|part| html.find(part).expect(part)).is_sorted());
    assert!(text.starts_with("<b>\n") && text.contains("error: unknown name `unheard_of`"));
}

#[test]
fn text_cannot_end_the_content_early() {
    let printed = Session::new().eval("print \"EVCXR_END_CONTENT\"; print 2").to_evcxr();
    assert_eq!(printed.matches("EVCXR_END_CONTENT").count(), 2);
    assert_eq!(Session::new().eval("a = 1").to_evcxr(), "");
}

#[test]
fn values_pass_both_ways() {
    let mut session = Session::new();
    session.set_vector("points", [-1.0, 0.0, 1.0]).unwrap();
    session.set_number("s", 0.5).unwrap();
    let code =
        "e = error nodes=points degree=2 sigma=s; r = lobatto 3; basis monomial 2; p = basis[2]";
    session.eval(code).into_result().unwrap();
    // The squares of the three Lagrange polynomials have the means 2/15, 8/15 and 2/15.
    assert!((session.number("e").unwrap() - 0.25 * 0.8).abs() < 1e-15);
    assert_eq!(session.vector("r").unwrap(), [-1.0, 0.0, 1.0]);
    assert_eq!(session.polynomial("p").unwrap().degree(), 2);
}

#[test]
fn wrong_names_and_types_are_explained() {
    let mut session = Session::new();
    session.set_vector("points", [1.0, 2.0]).unwrap();
    assert!(session.number("points").unwrap_err().message().contains("must be a number"));
    assert!(session.vector("point").unwrap_err().to_string().contains("did you mean `points`"));
    for name in ["nodes", "for", "a b", "", "2"] {
        assert!(session.set_number(name, 1.0).is_err(), "{name}");
    }
}

#[test]
fn a_panic_is_reported_and_the_session_is_kept() {
    struct Broken;
    impl orthofit::output::Sink for Broken {
        fn emit(&mut self, _: orthofit::output::Output) -> std::io::Result<()> {
            panic!("a bug")
        }
    }
    let mut session = Session::new();
    let source = orthofit::Source::new("test", "a = 1; for k in 2..3 { a = k; print a }");
    assert_eq!(session.run(source, &mut Broken).unwrap_err().message(), "internal error: a bug");
    assert_eq!(session.eval("a").to_string(), "1\n");
}
