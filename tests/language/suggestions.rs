//! A line that an error suggests runs, and means what was asked.

use crate::support::{refusal, shown};

const GIVEN: &str = "v = [10, 20, 30, 40]; M = [[1, 2], [3, 4]]; a = 5; b = 2; s = 100\n";

/// The lines that the error for `mistake` offers.
fn suggested(mistake: &str) -> Vec<String> {
    let message = refusal(&format!("{GIVEN}{mistake}"));
    let line = |help: &str| {
        let (lead, code) = help.strip_suffix('`')?.rsplit_once('`')?;
        let is_line = lead.ends_with("write ") || lead.ends_with("? ");
        // General advice, such as "write `mod(a, b)`", is no correction of this line.
        (is_line && code.contains("print")).then(|| code.to_string())
    };
    message.lines().filter_map(line).collect()
}

#[test]
fn each_suggested_line_gives_what_was_meant() {
    let cases: &[(&str, &[&str])] = &[
        ("print 2a + 3(b + 1)", &["19"]),
        ("print M**2", &["[[7, 10], [15, 22]]", "[[1, 4], [9, 16]]"]),
        ("print 2a**2", &["50", "50"]),
        ("print M @ M, M %*% [1, 0]", &["[[7, 10], [15, 22]] [1, 3]"]),
        ("print v[1:3]", &["[20, 30]", "[10, 20, 30]"]),
        ("print v[b - 1:b + 1]", &["[20, 30]", "[10, 20, 30]"]),
        ("print v[:2], v[2:], v[:-1], v[:0]", &["[10, 20] [30, 40] [10, 20, 30] []"]),
        ("print v[::2], v[::-1], v[0:3:2]", &["[10, 30] [40, 30, 20, 10] [10, 30]"]),
        ("print M[:, 0]", &["[1, 3]"]),
        ("print 1:3, 1:b:a + 2, 3:-1:2", &["[1, 2, 3] [1, 3, 5, 7] [3, 2]"]),
        ("for k=1:2 { print k }", &["1\n2"]),
        ("s -= a - b; print s", &["97"]),
        ("s /= a*b; s *= 1 + 1; s += a > b; print s", &["21"]),
        ("print a>1&&b>1, a<1||b<1, !(a != 5)", &["true false true"]),
        ("print [1 2 3], [\"a b\" \"c\"]", &["[1, 2, 3] [\"a b\", \"c\"]"]),
        ("print [1 -2 3]", &["[-1, 3]", "[1, -2, 3]"]),
        ("print a -b", &["3", "5 -2"]),
        ("y = a -b; print y", &["3"]),
        ("print −a × b², \"−\", a ≥ 5", &["-20 − true"]),
        ("print 'a', “b”", &["a b"]),
        ("print a % five", &["5"]),
        ("if a = 4 { print 1 } elif 1 < b < 3 { print 2 }", &["2"]),
        ("if a { print 1 }", &["1"]),
        ("print sqrt (9) + 1", &["4"]),
        ("y = sqrt 9; print y", &["3"]),
        ("y = v [1]; print y", &["20"]),
        ("y = a(b + 1); print y", &["15"]),
        ("print equispaced b + 1", &["[-1, 0, 1]"]),
        ("noise sigma=0,5; print noise.sigma", &["0.5"]),
        ("noise ar1 0,9; print noise.rho", &["0.9", "0"]),
        ("print equispaced(2, no=[3, 4])", &[]),
        ("print lenght(v)", &["4"]),
        ("print len(v)", &["4"]),
        ("print fit(0..1, 0..1, degre=1).coeffs", &["[0, 1]"]),
    ];
    for (mistake, meant) in cases {
        let run = |line: &String| shown(&format!("{GIVEN}{line}"));
        assert_eq!(suggested(mistake).iter().map(run).collect::<Vec<_>>(), *meant, "`{mistake}`");
    }
}

#[test]
fn no_line_is_offered_where_the_meaning_is_open() {
    for mistake in [
        "print 5!",
        "print 1/2a",
        "print v(1)",
        "print [1:3]",
        "print v[3:0:-1]",
        "print 2a + * 1",
        "y = 1 000; print y",
        "y = sqrt a + 4; print y",
        "f = @(t) t^2; print f(1)",
        "for k in v: print k",
        "print seq(1, 9, 2)",
        "print rnorm(2, 10)",
    ] {
        assert_eq!(suggested(mistake), [""; 0], "`{mistake}`");
    }
}

#[test]
fn a_slip_is_corrected_and_another_word_is_not() {
    for (slip, meant) in [
        ("guass", "gauss"),
        ("eror", "error"),
        ("Plot", "plot"),
        ("plt", "plot"),
        ("chebychev", "chebyshev"),
        ("integrat", "integrate"),
        ("errors", "error"),
    ] {
        assert!(refusal(slip).contains(&format!("did you mean `{meant}`")), "{slip}");
    }
    for word in ["fft", "asinh", "atan2", "cot", "sinc", "rank", "mode", "expm", "log3", "legend"] {
        for code in [format!("print {word}(1)"), format!("{word} 1"), format!("help {word}")] {
            let message = refusal(&code);
            assert!(message.contains("no such") && !message.contains("did you mean"), "{message}");
        }
    }
    assert!(!refusal("error ysigma=1").contains("write"));
}

#[test]
fn an_unknown_word_is_sought_in_the_help() {
    assert!(refusal("help interpolation").contains("see `help interpolate`"));
    assert!(refusal("standard_deviation([1, 2])").contains("see `help std`"));
}
