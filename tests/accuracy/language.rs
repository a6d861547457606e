//! The questions as commands: their values, fields, reports and refusals.

use crate::support::{assert_prints, refusal, shown};

const SETUP: &str = "nodes equispaced 40; basis legendre 9\n";

#[test]
fn the_error_is_the_sum_of_its_fields() {
    let code =
        "target 1/(1 + 25*x^2); e = error sigma=0.05; print e.bias2, e.variance, e, e.root^2";
    let (bias2, variance) = (0.003585356365897102, 0.000561773310040739);
    assert_prints(
        &format!("{SETUP}{code}"),
        &[bias2, variance, bias2 + variance, bias2 + variance],
        1e-10,
    );
}

#[test]
fn answers_at_points_take_the_shape_of_the_points() {
    let code = "print variance(sigma=2, at=1.5) + 0, variance(sigma=2, at=[-1, 0.3])[1]";
    assert_prints(&format!("{SETUP}{code}"), &[2073402.7972876108, 0.6395970457012765], 1e-11);
}

#[test]
fn a_bias_far_below_rounding_keeps_its_digits() {
    // Interpolation at Gauss nodes misses x^(d+1) by the monic Legendre polynomial of that degree.
    let code = "nodes gauss 41; basis 40; print bias2(target=x^41), bias2(target=(x + 2)^40)";
    let monic: f64 = (1..=41).map(|k| f64::from(k * k) / f64::from(4 * k * k - 1)).product();
    assert_prints(code, &[monic, 0.0], 1e-11);
}

#[test]
fn a_report_gives_the_gls_figure_only_where_the_fit_ignores_the_noise() {
    assert!(shown(&format!("{SETUP}error sigma=0.1 + x^2")).contains("with gls  0.081388"));
    for options in ["sigma=1", "sigma=0.1 + x^2 weights=gls", "sigma=abs(x + 1)"] {
        assert!(!shown(&format!("{SETUP}error {options}")).contains("with gls"));
    }
}

#[test]
fn the_factors_of_svd_rebuild_the_weighted_matrix() {
    let code = "weights 2 - x; s = svd
                print frobenius(s.U*diag(s.S)*s.V' - diag(sqrt(2 - nodes.x))*matrix) < 1e-13
                print cond([[3, 0], [4, 5]]), svd([[3, 0], [4, 5]])^2";
    assert_prints(&format!("{SETUP}{code}"), &[1.0, 3.0, 45.0, 5.0], 1e-14);
}

#[test]
fn gauss_weights_bound_the_singular_values_exactly() {
    let code = "nodes gauss 9; basis 4; b = bounds
                print b.exact, b.lower^2*max(nodes.w), b.upper^2*min(nodes.w), bounds(degree=8, nodes=lobatto(9)).exact";
    assert_prints(code, &[1.0, 1.0, 1.0, 0.0], 1e-13);
}

#[test]
fn a_new_node_adds_its_row_to_the_sum_of_squared_singular_values() {
    let code =
        "r = interlace add=1; print sum(r.after^2) - sum(r.before^2), length(interlace().after)";
    assert_prints(&format!("{SETUP}{code}"), &[50.0, 11.0], 1e-12);
}

#[test]
fn bad_set_ups_are_refused_with_the_cause() {
    let cases = [
        ("error cov=[[1, 0.5], [0.4, 1]] nodes=[-1, 1] degree=1", "not symmetric"),
        ("error sigma=[1, 2]", "40 nodes"),
        ("error sigma=abs(x + 1) weights=gls", "sigma is 0"),
        ("leverage weights=where(x > 0.9, 1, 0)", "distinct"),
        ("variance sigma=1 at=nan", "finite"),
        ("bias2 target=1/(x + 1)", "finite"),
        ("bounds noise=ar1(0.5) weights=gls", "full matrix"),
        ("interlace degree=39", "cannot rise"),
        ("lebesgue nodes=[1, 2] degree=1", "domain"),
    ];
    for (code, cause) in cases {
        let message = refusal(&format!("{SETUP}{code}"));
        assert!(message.contains(cause), "{code}: {message}");
    }
}

#[test]
fn a_target_whose_formula_cancels_keeps_its_digits() {
    // The mean of x² at the ends is 1, and E[(X² − 1)²] = 8/15.
    let code = "nodes [-1, 1]; basis 0; target (1e12 + x^2/3 - 1e12)*3; print bias2, bias2(at=0.5)";
    assert_prints(code, &[8.0 / 15.0, 0.5625], 1e-12);
}

#[test]
fn the_bias_of_erf_is_found_below_rounding() {
    let code = "nodes equispaced 30; print bias2(degree=20, target=erf(x), at=0.5)";
    assert_prints(code, &[3.8046698534929923e-31], 1e-11);
}
