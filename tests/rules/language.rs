//! The built-ins on formulas, whose steps tell where to look and are evaluated to 30 digits.

use std::f64::consts::{E, PI, SQRT_2};

use crate::support::{assert_prints, numbers, refusal, shown};

#[track_caller]
fn assert_values(cases: &[(&str, f64)], tolerance: f64) {
    for &(code, expected) in cases {
        assert_prints(&format!("print {code}"), &[expected], tolerance);
    }
}

#[test]
fn singularities_are_integrated_wherever_they_lie() {
    let cases = [
        ("integrate(sqrt(tan(x)), on=[0, pi/2])", PI / SQRT_2),
        ("integrate(1/sqrt(2 - x^2), on=[0, sqrt(2)])", PI / 2.0),
        ("integrate((1 - 3*x)^-0.9, on=[0, 1/3])", 10.0 / 3.0),
        ("integrate((1 - x)^-0.9 + (1 - x)^-0.8, on=[0, 1])", 15.0),
        ("integrate(log(1 - x)*(1 - x)^-0.9, on=[0, 1])", -100.0),
        ("integrate(abs(x^2 - 0.5)^-0.5, on=[0, 1])", PI / 2.0 + SQRT_2.acosh()),
        ("integrate(1/sqrt(x + 1e-20), on=[0, 1])", 2.0 - 2e-10),
    ];
    assert_values(&cases, 1e-13);
}

#[test]
fn narrow_features_are_found() {
    let cases = [
        ("integrate(1 + x + 1e-3*exp(-((x - 0.123)/1e-7)^2))", 2.0 + 1e-10 * PI.sqrt()),
        ("integrate(exp(-((x - 1e9)/1e-3)^2), on=[0, inf])", 1e-3 * PI.sqrt()),
        ("integrate(exp(-x^2), on=[-1e300, 1e300])", PI.sqrt()),
        ("integrate(abs(x - 0.3) < 1e-9)", 2e-9),
        ("integrate(floor(10*x), on=[0, 1])", 4.5),
        ("maximum(x*exp(-1e12*x^2))", 1e-6 / (2.0 * E).sqrt()),
    ];
    assert_values(&cases, 1e-14);
}

#[test]
fn overflow_in_a_step_neither_cuts_a_tail_nor_spoils_one() {
    let cases = [
        ("integrate(exp(x)/(1 + exp(x))^2, on=[-inf, inf])", 1.0),
        ("integrate(x*(1 + x^2)^-1.0078125, on=[0, inf])", 64.0),
        ("expect(exp(20*x), measure=normal)", 200f64.exp()),
    ];
    assert_values(&cases, 1e-13);
    for slow in ["1/sqrt(1 + x^2)", "(1 + x^2)^-0.5", "x^9/(1 + x^10)"] {
        assert!(refusal(&format!("integrate {slow} on=[0, inf]")).contains("diverges"));
    }
}

#[test]
fn cancellation_keeps_its_digits() {
    let cases = [
        ("integrate(exp(-x^2)*cos(10*x), on=[-inf, inf])", PI.sqrt() * (-25f64).exp()),
        ("integrate(sin(x)^2 + cos(x)^2 - 1)", 0.0),
        ("maximum(x*exp(-x), on=[0, 5]).at", 1.0),
        ("maximum((1 - cos(x))/x^2)", 0.5),
        ("minimum(sqrt(2 - x^2), on=[0, sqrt(2)])", 0.0),
        ("maximum(1 - sqrt(abs(x^2 - 0.5)))", 1.0),
    ];
    assert_values(&cases, 1e-13);
}

#[test]
fn the_error_of_a_close_projection_is_that_of_the_best() {
    // Under the normal law, exp(x/8) has the coefficients e^(1/128) 8^-k/√k!.
    let term = |k: i32| 64f64.powi(-k) / (1..=k).map(f64::from).product::<f64>();
    let expected = (1.0_f64 / 64.0).exp() * (12..30).map(term).sum::<f64>();
    let code =
        "measure normal; p = project(exp(x/8), degree=11); print expect((exp(x/8) - p(x))^2)";
    assert_prints(code, &[expected], 1e-12);
    assert_prints("print coeffs(project(x^3, degree=4))", &[0.0, 0.0, 0.0, 1.0, 0.0], 0.0);
}

#[test]
fn the_largest_error_of_an_interpolant_is_found_among_hundreds() {
    // Interpolating x^n at the n Chebyshev zeros leaves T_n/2^(n−1).
    let code = "t = chebyshev(20).x; p = interpolate(t, t^20); print maximum(abs(x^20 - p(x)))";
    assert_prints(code, &[0.5f64.powi(19)], 1e-8);
    let code =
        "T = chebyshev(600, normalized=false)[600]; print maximum(abs(T(x))*(1 - (x - 0.5)^2))";
    assert_prints(code, &[1.0], 1e-14);
    assert!(refusal("maximum x*sin(x) on=[0, inf]").contains("maximum"));
}

#[test]
fn heavy_and_graded_tails_give_their_closed_forms() {
    let cases = [
        (
            "recurrence(8, of=density(exp(-log(x)^2/2)/x, on=[0, inf])).beta[-1]",
            (22f64.exp() * 8f64.exp_m1()).sqrt(),
        ),
        ("recurrence(10, of=density((1 + x^2)^-11, on=[-inf, inf])).beta[-1]", 40f64.sqrt()),
        ("recurrence(2, of=density((1 + x^2)^-2.625, on=[-inf, inf])).beta[1]^2", 104.0 / 9.0),
        ("gauss(1, of=density(x^-2.5, on=[1, inf])).x", 3.0),
    ];
    assert_values(&cases, 1e-13);
}

#[test]
fn polynomials_are_values() {
    assert_eq!(shown("p = polynomial [-2, 0, 1]; -p^2/2 + 1").trim(), "-1 + 2*x^2 - 0.5*x^4");
    assert_prints("print roots((x - 1)^3*(x + 2))", &[-2.0, 1.0, 1.0, 1.0], 0.0);
    assert_prints("x = [0, 1, 2]; print coeffs(interpolate(x, x^2 + 1))", &[1.0, 0.0, 1.0], 0.0);
    assert_prints(
        "print roots(interpolate([0.1, 0.2, 0.4, 0.7, 0.9], x^2 - 0.25))",
        &[-0.5, 0.5],
        1e-14,
    );
    assert_prints("p = polynomial([0, 0, 1]); print coeffs(p(2*x + 1))", &[1.0, 4.0, 4.0], 0.0);
    assert_prints("print integrate(x^2, nodes=gauss(2), on=[0, 3])", &[9.0], 1e-15);
    assert_prints("print [integrate(x, on=[0, t]) for t in [-2, 0, 2]]", &[2.0, 0.0, 2.0], 0.0);
    assert_eq!(shown("interpolate [1999, 2000, 2001] [3, 1, 3]").trim(), "1 + 2*(x - 2000)^2");
    assert!(refusal("roots sin(x)").contains("project(sin(x), degree=20)"));
    assert!(refusal("polynomial([1, 2])^0.5").contains("whole number"));
    assert!(refusal("maximum [1, 2]").contains("`max`"));
}

#[test]
fn a_singularity_just_outside_stays_outside() {
    let cases = [
        ("integrate((1 - x + 1e-16)^-0.9, on=[0, 1])", 10.0 - 10.0 * 1e-16f64.powf(0.1)),
        ("integrate(1/(x - 1 + 1e-17), on=[1, 2])", 1e17f64.ln()),
        ("integrate(x^-0.99, on=[1e-300, 1])", 99.9),
        ("integrate((x + 1e-300)^-0.99, on=[0, 1])", 99.9),
        ("integrate(1/x, on=[1e-300, 1])", 1e300f64.ln()),
        ("integrate((1 - x + 1e-40)^-0.5, on=[0, 1])", 2.0),
    ];
    assert_values(&cases, 1e-12);
    for near in ["(1 - x + 1e-40)^-0.9 on=[0, 1]", "1/x on=[1e-307, 1]"] {
        assert!(refusal(&format!("integrate {near}")).contains("too close"), "{near}");
    }
}

/// Checks the first coefficients to 10 digits, and that none of the others is shown as 0.
#[track_caller]
fn assert_digits(polynomial: &str, exact: impl Fn(usize) -> f64, known: usize) {
    for (k, c) in numbers(&format!("print coeffs({polynomial})")).into_iter().enumerate() {
        let is_right = if k < known { (c / exact(k) - 1.0).abs() < 1e-10 } else { c != 0.0 };
        assert!(is_right, "{polynomial} has {c:e} for {:e} at {k}", exact(k));
    }
}

#[test]
fn coefficients_of_powers_have_all_their_digits() {
    let taylor = |k: usize| (1..=k).map(|j| j as f64).product::<f64>().recip();
    // Under the normal law, exp(x) = √e Σ He_n(x)/n!.
    let hermite = |k: usize| {
        let terms = (0..=(40 - k) / 2).map(|m| (-0.5f64).powi(m as i32) * taylor(m));
        E.sqrt() * taylor(k) * terms.sum::<f64>()
    };
    assert_digits("project(exp(x), degree=40, measure=normal)", hermite, 41);
    // At degree 40 on [−1, 1], the terms up to x^30 are Taylor's to 10 digits.
    assert_digits("project(exp(x), degree=40)", taylor, 31);
    assert_digits("derivative(3*project(exp(x), degree=40))/3", taylor, 30);
    assert_digits("interpolate(chebyshev(41).x, exp(x))", taylor, 31);
    // The series of the modified spherical Bessel function i_12(1) gives the leading coefficient.
    let leading = taylor(12) * (1.0 + (1.0 + (1.0 + 1.0 / 186.0) / 116.0) / 54.0);
    assert_prints("print coeffs(project(exp(x), degree=12))[12]", &[leading], 1e-8);
}

#[test]
fn integrals_nest() {
    let code = "g(a) = integrate(a*x + abs(a - 0.3), on=[0, 1]); print integrate(g, on=[0, 1])";
    assert_prints(code, &[0.25 + 0.045 + 0.245], 1e-12);
}
