//! Choosing points, quantiles, simulation, derivations and the homework scripts.

mod explain;
mod families;
mod homework;
mod optimal;
mod quantiles;
mod sample_size;
mod simulation;
#[path = "../support/mod.rs"]
mod support;

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let is_close = (found - expected).abs() <= tolerance * expected.abs();
    assert!(is_close, "{found} is not {expected} to {tolerance:e}");
}

#[track_caller]
fn assert_refused(code: &str, reason: &str) {
    let message = support::refusal(code);
    assert!(message.contains(reason), "`{code}` does not say \"{reason}\":\n{message}");
}
