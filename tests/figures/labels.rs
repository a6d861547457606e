//! Titles, labels and their mathematics.

use orthofit::output::{Figure, Panel};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{curve, terminal};

fn titled(title: &str) -> Figure {
    Panel::default().title(title).into()
}

fn shown(title: &str) -> String {
    terminal(&titled(title)).lines().next().unwrap().trim().into()
}

#[test]
fn mathematics_has_a_plain_form() {
    assert_eq!(shown(r"$\|A^{-1}\|_F^2$ for $\sigma=\frac{1}{n+1}$"), "‖A⁻¹‖²_F for σ = 1/(n + 1)");
    assert_eq!(shown(r"$-\sqrt{x_0}$"), "−√x₀");
}

#[test]
fn prices_and_source_text_stay_text() {
    for text in ["from $5 to $10", "cost in $", "samples_needed(tol) * x^2", "‖A†‖²_F, then"]
    {
        assert_eq!(shown(text), text);
        assert!(titled(text).warnings().is_empty());
    }
    assert_eq!(shown(r"\$a\$"), "$a$");
}

#[test]
fn what_cannot_be_set_is_shown_as_typed_and_reported() {
    for formula in [r"$\nosuch$", r"$\frac{1}$", r"$\def\a{x\a}\a$", r"$\def\a{\a}\a$"] {
        assert_eq!(shown(formula), formula);
        assert!(titled(formula).warnings()[0].contains("shown as typed"));
    }
    assert!(titled("温度").warnings()[0].contains('温'));
}

#[test]
fn a_terminal_gets_no_control_characters_but_its_own_colours() {
    let figure = Figure::from(Panel::default().title("\x1b[2J").with(curve(f64::sin, 0.0, 1.0)));
    assert!(!terminal(&figure).contains('\x1b'));
    assert!(figure.to_terminal(80, 24, true).unwrap().contains("\x1b[34m"));
}

#[test]
fn curves_differ_without_colour_and_a_long_legend_says_what_it_omits() {
    let line = |k: u8| curve(move |x| x + f64::from(k), 0.0, 1.0).label(format!("k = {k}"));
    let panel = |count| Panel { series: (0..count).map(line).collect(), ..Panel::default() };
    assert!(terminal(&panel(2).into()).ends_with("─●─ k = 0   ─×─ k = 1"));
    assert!(terminal(&panel(31).into()).ends_with("(11 of 31 named)"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_label_draws(text in r"\PC{0,9}\$(\\frac|\\sqrt|\\hat|\\left\(|\\right\)|\\text|[{}^_a1 <&\x00]|\PC){1,9}\$.{0,40}") {
        let panel = Panel::new(&text, &text).title(&text).with(curve(|x| x, 0.0, 1.0).label(&text));
        prop_assert!(Figure::from(panel).to_svg().is_ok());
    }
}
