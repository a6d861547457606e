//! Sampling functions.

use orthofit::numerics::Interval;
use orthofit::output::figure::{Points, Shape};
use orthofit::output::{Figure, Panel, Series, View};

use super::curve;

fn parts(series: Series) -> (Points, Option<Interval>) {
    let Shape::Curve { points, focus } = series.shape else { panic!("not a curve") };
    (points, focus)
}

fn gaps(points: &Points) -> Vec<f64> {
    let mut gaps: Vec<_> = points.iter().filter(|[_, y]| !y.is_finite()).map(|[x, _]| x).collect();
    gaps.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
    gaps
}

#[test]
fn chords_follow_a_polynomial_of_degree_500() {
    let chebyshev = |x: f64| (500.0 * x.acos()).cos();
    let (points, focus) = parts(curve(chebyshev, -0.9, 0.9));
    for (x, y) in points.x.windows(2).zip(points.y.windows(2)) {
        assert!((chebyshev(x[0].midpoint(x[1])) - y[0].midpoint(y[1])).abs() < 2e-3);
    }
    assert_eq!(focus, None);
}

#[test]
fn a_narrow_peak_reaches_its_height_and_is_no_pole() {
    let (points, focus) = parts(curve(|x| 1.0 / (1e-12 + (x - 0.3).powi(2)), -1.0, 1.0));
    assert!(points.y.iter().any(|&y| y > 0.999e12));
    assert_eq!((gaps(&points), focus), (vec![], None));
}

#[test]
fn poles_break_the_curve_and_do_not_set_the_range() {
    let (points, focus) = parts(curve(f64::tan, 0.0, 6.0));
    let gaps = gaps(&points);
    assert_eq!(gaps.len(), 2);
    for (gap, multiple) in gaps.iter().zip([1.0, 3.0]) {
        assert!((gap - multiple * std::f64::consts::FRAC_PI_2).abs() < 1e-9);
    }
    assert!((2.0..20.0).contains(&focus.unwrap().upper()));
}

#[test]
fn even_logarithmic_and_end_poles_are_found() {
    let poles: [fn(f64) -> f64; 4] = [
        |x| (x - 0.3).powi(-2),
        |x| -(x - 0.3).abs().ln(),
        |x| 1.0 / x,
        |x| 1.0 / (1.0 - x * x).sqrt(),
    ];
    for pole in poles {
        assert!(parts(curve(pole, -1.0, 1.0)).1.unwrap().upper() < 1000.0);
    }
}

#[test]
fn a_jump_is_a_gap_but_a_steep_slope_is_not() {
    let (jump, focus) = parts(curve(|x| (x - 0.3).signum(), -1.0, 1.0));
    assert!(matches!(gaps(&jump)[..], [gap] if (gap - 0.3).abs() < 1e-9));
    assert_eq!(focus, None);
    assert_eq!(gaps(&parts(curve(|x| (1e6 * (x - 0.3)).tanh(), -1.0, 1.0)).0), [0.0; 0]);
}

#[test]
fn a_removable_singularity_shows_no_rounding_noise() {
    let (points, focus) = parts(curve(|x| (1.0 - x.cos()) / (x * x), -1.0, 1.0));
    assert!(points.y.iter().all(|y| y.is_nan() || (0.45..0.501).contains(y)));
    assert_eq!(focus, None);
}

#[test]
fn the_grid_does_not_fall_in_step_with_a_period() {
    let (points, _) = parts(curve(|x| (2048.0 * std::f64::consts::TAU * x).cos(), 0.0, 1.0));
    assert!(points.y.iter().filter(|&&y| y < -0.9).count() > 1000);
}

#[test]
fn a_log_axis_is_sampled_in_every_decade_and_warns_of_the_rest() {
    let view = View { log_x: true, ..View::default() };
    let (points, _) = parts(view.curve(&f64::sqrt, Interval::new(1e-10, 1.0).unwrap()).unwrap());
    assert!(points.x.iter().filter(|&&x| x < 1e-9).count() > 100);
    let across_zero = view.curve(&f64::exp, Interval::STANDARD).unwrap();
    let warnings = Figure::from(Panel::default().log_x().with(across_zero)).warnings();
    assert_eq!(warnings, ["part of the curve is at x ≤ 0, which a log axis cannot show"]);
}

#[test]
fn a_formulas_own_poles_do_not_join_its_branches() {
    use orthofit::numerics::Elementary;
    use orthofit::numerics::formula::{Formula, Step, Term};

    let tan = Formula::new(vec![Step::Unary(Elementary::Tan, Term::Variable)], Term::Step(0));
    let (points, _) =
        parts(View::default().curve(&tan, Interval::new(-5.0, 5.0).unwrap()).unwrap());
    assert!(!points.y.windows(2).any(|pair| pair[0] > 1.0 && pair[1] < -1.0));
}
