//! Running programs in a session, for every test crate.
#![allow(dead_code, reason = "each test crate uses only some of these")]

use orthofit::output::Output;
use orthofit::{Diagnostic, Session, Source};

/// What a program shows, as a script would write it to standard output.
pub fn transcript(session: &mut Session, source: Source) -> Result<String, Diagnostic> {
    let mut outputs = Vec::new();
    session.run(source, &mut outputs)?;
    let lines = outputs.into_iter().filter_map(|output| match output {
        Output::Text(text) | Output::Value(text) => Some(text),
        Output::Report(report) => Some(report.to_text()),
        _ => None,
    });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// What a program that must succeed shows in this session.
#[track_caller]
pub fn shown_in(session: &mut Session, code: &str) -> String {
    match transcript(session, Source::new("test.ofit", code)) {
        Ok(text) => text,
        Err(error) => panic!("{error}"),
    }
}

/// What a program that must succeed shows in a new session.
#[track_caller]
pub fn shown(code: &str) -> String {
    shown_in(&mut Session::new(), code)
}

/// The numbers that a program prints, with 1 for `true` and 0 for `false`.
#[track_caller]
pub fn numbers(code: &str) -> Vec<f64> {
    let text = shown(code).replace("true", "1").replace("false", "0");
    text.split([' ', '\n', ',', '[', ']']).filter_map(|word| word.parse().ok()).collect()
}

/// The rendered error of a program that must fail.
#[track_caller]
pub fn refusal(code: &str) -> String {
    match transcript(&mut Session::new(), Source::new("test.ofit", code)) {
        Ok(text) => panic!("`{code}` was accepted, and showed: {text}"),
        Err(error) => error.to_string(),
    }
}

/// Checks that a program prints these numbers, each to a relative `tolerance`.
#[track_caller]
pub fn assert_prints(code: &str, expected: &[f64], tolerance: f64) {
    let found = numbers(code);
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs();
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(agree, "`{code}` printed {found:?}, not {expected:?}");
}
