use orthofit::output::Output;
use orthofit::{Session, Source};

use crate::support::shown;

/// The derivation on one line, once it is known that all of its mathematics can be typeset.
fn derivation(setup: &str) -> String {
    let mut outputs = Vec::new();
    Session::new()
        .run(Source::new("test.ofit", &format!("{setup}; explain")), &mut outputs)
        .unwrap();
    let [Output::Report(report)] = &outputs[..] else { panic!("`explain` shows one report") };
    let text = report.to_text();
    assert!(!text.contains(['\\', '$']) && !text.contains("nan"), "{text}");
    assert!(report.to_markdown().contains(r"\mathbb{E}"));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(setup: &str, phrases: &[&str]) {
    let text = derivation(setup);
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no \"{phrase}\" in {text}"));
}

#[test]
fn the_puzzle_is_derived_with_its_own_numbers() {
    // With d + 1 Gauss nodes, ‖A⁻¹‖² is the sum of the weights, 2.
    let phrases = ["q₀ = 0.707107", "0.57735", "1/2 (0.1)² ⋅ 2 = 0.01", "exactly σ²", "AᵀDA = I"];
    assert_says("nodes gauss 5; basis 4; noise sigma=0.1", &phrases);
}

#[test]
fn the_formula_follows_the_set_up() {
    let with =
        |settings: &str| format!("nodes [-1, 0, 1]; basis 0; noise sigma=[1, 2, 2]; {settings}");
    assert_says(&with("weights equal"), &["(PΣPᵀ) = 1.", "would be 0.666667"]);
    assert_says(&with("weights gls"), &["(AᵀΣ⁻¹A)⁻¹ = 0.666667"]);
    assert_says(&with("noise ar1 0.5"), &["The noise is correlated", "(PΣPᵀ) = 0.611111"]);
    assert_says(&with("target x^2"), &["‖Pg(x)‖² = 0.2.", "44.4%", "bias² = 1.2"]);
    assert_says(&with("basis 2; measure discrete([0, 1])"), &["too few values", "error = 4."]);
    assert_says(&with("basis 2; measure normal"), &["Your basis is another one", "q₀ = 1."]);
}

#[test]
fn large_and_ill_conditioned_set_ups_stay_short() {
    for setup in ["nodes equispaced 41; basis 40", "nodes chebyshev 600; basis 200"] {
        let error = shown(&format!("{setup}; error(sigma=1) + 0"));
        let text = derivation(&format!("{setup}; noise sigma=1"));
        assert!(text.starts_with(&format!("Why the expected error is {error} ")), "{text}");
        assert!(text.len() < 6000);
    }
}

#[test]
fn each_reason_holds_for_the_set_up() {
    let lacks = |setup: &str, phrase: &str| assert!(!derivation(setup).contains(phrase), "{setup}");
    // Equispaced nodes beat the rule of thumb, for they include the ends.
    assert_says("nodes equispaced 21; basis 1; noise sigma=1", &["is larger on average"]);
    lacks("nodes equispaced 21; basis 10; noise sigma=0.1", "crowd");
    let unequal = "nodes [-1, 0, 1]; basis 1; noise sigma=[1, 2, 4]";
    assert_says(&format!("{unequal}; weights [16, 4, 1]"), &["are in proportion to its inverse"]);
    assert_says(&format!("{unequal}; weights [4, 2, 1]"), &["are not in proportion"]);
    assert_says("nodes equispaced 31; basis 30; noise sigma=1", &["nearly 0 at every node"]);
    lacks("nodes gauss 9; basis 8; noise sigma=1; measure normal 0 0.01", "nearly 0");
    lacks("nodes gauss 3; basis chebyshev 0; noise sigma=1", "the integral of");
}
