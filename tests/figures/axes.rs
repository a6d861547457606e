//! Ranges, ticks and warnings.

use orthofit::numerics::Interval;
use orthofit::output::{Figure, Panel, Series};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{alone, curve, terminal, x_ticks, y_ticks};

fn heights(values: &[f64]) -> Panel {
    let indices: Vec<_> = (0..values.len()).map(|index| index as f64).collect();
    Panel::default().with(Series::marked(indices, values))
}

#[test]
fn a_sweep_over_whole_numbers_has_whole_ticks() {
    assert_eq!(x_ticks(&heights(&[0.1, 0.2, 0.4]).into()), ["0", "1", "2"]);
}

#[test]
fn a_log_axis_has_powers_of_ten_however_far_they_reach() {
    let ticks = y_ticks(&heights(&[1e-300, 1e300]).log_y().into());
    assert_eq!(ticks, ["10⁻³⁰⁰", "10⁻²⁰⁰", "10⁻¹⁰⁰", "10⁰", "10¹⁰⁰", "10²⁰⁰", "10³⁰⁰"]);
    assert_eq!(
        y_ticks(&heights(&[1e-20, 1e-17]).log_y().into()),
        ["10⁻²⁰", "10⁻¹⁹", "10⁻¹⁸", "10⁻¹⁷"]
    );
}

#[test]
fn a_short_log_axis_has_ticks_between_the_powers() {
    assert_eq!(y_ticks(&heights(&[2.0, 50.0]).log_y().into()), ["2", "5", "10", "20", "50"]);
    assert_eq!(
        y_ticks(&heights(&[3.0, 3.5]).log_y().into()),
        ["3.0", "3.1", "3.2", "3.3", "3.4", "3.5"]
    );
}

#[test]
fn tiny_and_vast_ranges_get_a_multiplier() {
    for (values, note) in [([-1e-9, 1e-9], "×10⁻⁹"), ([-1e308, 1e308], "×10³⁰⁸")] {
        let figure = heights(&values).into();
        assert_eq!(y_ticks(&figure), ["−1.0", "−0.5", "0.0", "0.5", "1.0"]);
        assert!(terminal(&figure).starts_with(note));
    }
}

#[test]
fn a_far_range_gets_an_offset_but_years_do_not() {
    let timestamps = heights(&[1.7e9, 1.7e9 + 60.0]).into();
    assert_eq!(y_ticks(&timestamps), ["0", "10", "20", "30", "40", "50", "60"]);
    assert!(terminal(&timestamps).starts_with("+ 1.7×10⁹"));
    assert_eq!(y_ticks(&heights(&[2020.0, 2022.0]).into()), ["2020", "2021", "2022"]);
}

#[test]
fn rounding_error_on_a_constant_is_not_magnified() {
    let figure = alone(curve(|x| x.sin().powi(2) + x.cos().powi(2), 0.0, 1.0));
    assert_eq!(y_ticks(&figure), ["0.90", "0.95", "1.00", "1.05", "1.10"]);
}

#[test]
fn the_vertical_axis_follows_the_horizontal_limits() {
    let mut panel = heights(&[0.0, 2.0, 1e6]);
    panel.x.limits = Interval::new(0.0, 1.0).ok();
    assert_eq!(y_ticks(&panel.into()), ["0", "1", "2"]);
}

#[test]
fn points_that_cannot_be_shown_are_reported() {
    let mut panel = heights(&[1.0, 0.0, -1.0, f64::NAN]).log_y();
    panel.y.label = "e".into();
    let warnings = [
        "1 of the 4 points of `e` is nan or infinite, and left out",
        "2 of the 4 points of `e` are at y ≤ 0, which a log axis cannot show",
    ];
    assert_eq!(Figure::from(panel).warnings(), warnings);
    assert!(Figure::from(heights(&[1.0, 0.0, -1.0])).warnings().is_empty());
}

#[test]
fn a_histogram_counts_every_finite_sample() {
    let samples = [0.0, 0.1, 1.5, 2.5, 2.6, 2.7, 4.0, f64::NAN];
    assert_eq!(
        Series::histogram(&samples),
        Series::bars([0.0, 1.0, 2.0, 3.0, 4.0], [2.0, 1.0, 3.0, 1.0])
    );
}

fn awkward() -> impl Strategy<Value = f64> {
    let special = vec![
        0.0,
        1.0,
        1.0 + f64::EPSILON,
        5e-324,
        1e-323,
        f64::MAX,
        f64::MIN,
        f64::INFINITY,
        f64::NAN,
    ];
    prop_oneof![proptest::num::f64::ANY, proptest::sample::select(special), -3.0..3.0]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_numbers_draw_within_the_width(
        points in proptest::collection::vec((awkward(), awkward()), 0..5),
        limits in [awkward(), awkward(), awkward(), awkward()],
        logs in any::<[bool; 2]>(),
        size in proptest::option::of([-9.0..900.0, 0.0..500.0]),
    ) {
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        let series = vec![
            Series::marked(&x[..], &y[..]).dashed().label("a"),
            Series::stems(&x[..], &y[..]),
            Series::band(&x, &y[..], &x[..]).label("b"),
            Series::histogram(&y),
        ];
        let mut panel = Panel { series, ..Panel::default() };
        [panel.x.log, panel.y.log] = logs;
        panel.x.limits = Interval::new(limits[0], limits[1]).ok();
        panel.y.limits = Interval::new(limits[2], limits[3]).ok();
        let figure = Figure { size, ..panel.into() };
        prop_assert!(!figure.to_svg().unwrap().contains("NaN"));
        prop_assert!(terminal(&figure).lines().all(|line| line.chars().count() <= 80));
    }
}
