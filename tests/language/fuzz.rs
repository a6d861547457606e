//! Seeded random programs: whatever they say, the answer is a value or an error, never a bug.

use std::sync::mpsc;
use std::time::Duration;

use orthofit::syntax::{is_complete, tokens};
use orthofit::{Session, Source};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PRELUDE: &str = "v = [1, 2, 4]; A = [[2, 1], [1, 3]]; f(t) = t^2; k(s, t) = exp(-abs(s - t))
    nodes gauss 3; basis 2; noise sigma=1; p = basis[2]; t = table a=v, b=v^2; g = fit v v^3 degree=1";

const ATOMS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.5",
    "1e300",
    "-1e300",
    "1e-300",
    "inf",
    "nan",
    "true",
    "\"é\"",
    "x",
    "x^2",
    "1/x",
    "[]",
    "[0]",
    "[0, 1]",
    "[1, 1]",
    "[nan, 1]",
    "[-inf, inf]",
    "[-1e308, 1e308]",
    "v",
    "v'",
    "v > 1",
    "A",
    "zeros(0, 2)",
    "zeros(2, 2)",
    "f",
    "k",
    "p",
    "t",
    "g",
    "sin",
    "[f, p]",
    "nodes",
    "basis",
    "normal",
    "discrete([0, 1])",
    "gls",
    "none",
    "hermite(3)",
    "monomial(2)",
    "error",
];

const MARKS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", ",", ";", "\n", " ", "=", "+", "-", "*", "^", "\\", "..", ".",
    "'", "\"", "f\"", ":", "#", "%", "−", "“", "<", "if ", "else ", "for ", " in ", " step ",
    " and ", "not ", "each ", "return ", "time ", "print ", "+=", "-=", ".*", "**", "@", "!", "&&",
];

/// Built-ins that touch files are left to their own tests.
const LEFT_OUT: &[&str] = &["save", "load", "run", "file", "reset"];

/// Each built-in's name, with the names of its options.
fn builtins() -> Vec<(String, Vec<String>)> {
    let reference = orthofit::reference();
    let entry = |section: &str| {
        let mut words = section.lines().nth(2)?.split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.nth(1).filter(|name| !LEFT_OUT.contains(name))?;
        let overrides =
            ["degree", "sigma", "cov", "nodes", "weights", "measure", "target", "domain"];
        let overrides = overrides.into_iter().filter(|_| section.contains("overrides it"));
        let options =
            words.filter(|word| !word.is_empty() && !LEFT_OUT.contains(word)).chain(overrides);
        Some((name.to_string(), options.map(String::from).chain(["on".into()]).collect()))
    };
    reference.split("\n### ").skip(1).filter_map(entry).collect()
}

fn expression() -> impl Strategy<Value = String> {
    let builtins = builtins();
    select(ATOMS).prop_map(String::from).prop_recursive(2, 8, 3, move |inner| {
        let operator = select(&["+", "-", "*", "/", "^", "\\", "==", "..", " and "][..]);
        let arguments = prop::collection::vec((inner.clone(), any::<u8>()), 0..4);
        let call = (select(builtins.clone()), arguments).prop_map(|((name, options), arguments)| {
            let argument = |(value, choice): (String, u8)| match usize::from(choice) {
                choice @ 0..80 => format!("{}={value}", options[choice % options.len()]),
                _ => value,
            };
            format!("{name}({})", arguments.into_iter().map(argument).collect::<Vec<_>>().join(", "))
        });
        prop_oneof![
            8 => call,
            1 => (inner.clone(), operator, inner.clone()).prop_map(|(a, op, b)| format!("({a}){op}({b})")),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, i)| format!("({a})[{i}]")),
            1 => (inner.clone(), inner).prop_map(|(a, b)| format!("[{a}, {b}]")),
        ]
    })
}

/// Runs a program, and interrupts it if it is long, as a user would.
fn survives(code: &str) -> Result<(), TestCaseError> {
    let mut session = Session::new();
    crate::support::shown_in(&mut session, PRELUDE);
    let (monitor, (finished, waiting)) = (session.monitor(), mpsc::channel::<()>());
    std::thread::spawn(move || {
        while waiting.recv_timeout(Duration::from_millis(300))
            == Err(mpsc::RecvTimeoutError::Timeout)
        {
            monitor.cancel();
        }
    });
    let outcome = session.run(Source::new("fuzz", code), &mut Vec::new());
    drop(finished);
    let message = outcome.err().map(|error| error.render(false)).unwrap_or_default();
    prop_assert!(!message.contains("internal error"), "{message}");
    Ok(())
}

fn seeded() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        (config.rng_seed, config.cases) = (RngSeed::Fixed(1), 2000);
    }
    config
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_is_parsed_or_explained(pieces in prop::collection::vec(prop_oneof![select(ATOMS), select(MARKS)], 0..12)) {
        let code = pieces.concat();
        let kept: String = tokens(&code).iter().map(|token| token.text).collect();
        prop_assert_eq!(kept.replace(' ', ""), code.replace(' ', ""));
        if !is_complete(&code) {
            prop_assert!(Session::new().run(Source::new("fuzz", &code), &mut Vec::new()).is_err());
        }
        survives(&code)?;
    }

    #[test]
    fn any_call_gives_a_value_or_an_error(
        own_x in select(&["", "", "x = 2", "x = v", "x = p", "x = t"][..]),
        first in expression(),
        index in select(ATOMS),
    ) {
        survives(&format!("{own_x}\n{first}\nerror\nans[{index}] = 1"))?;
    }
}
