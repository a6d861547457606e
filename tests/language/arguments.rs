//! Nothing that a call is given is dropped, or taken for something else.

use crate::check;
use crate::support::{assert_prints, refusal, shown};

const SETUP: &str = "nodes gauss 4; basis 3; noise sigma=1; target x^4\n";

#[track_caller]
fn assert_refused(words: &str, programs: &[&str]) {
    for code in programs {
        let message = refusal(&format!("{SETUP}{code}"));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_option_that_has_no_effect_is_refused() {
    assert_refused(
        "has no effect",
        &[
            "integrate x^2 measure=normal",
            "maximum x degree=2",
            "expect x nodes=gauss(3)",
            "expect x measure=normal domain=[0, 1]",
            "cond sigma=2",
            "cond identity(2) degree=1",
            "matrix weights=2 + x",
            "variance target=x",
            "bias2 sigma=2",
            "error at=0 measure=normal",
            "error noise=0.3 sigma=0.1",
            "error noise=ar1(0.5) cov=identity(4)",
            "maximum variance(at=x, sigma=1) sigma=2",
            "optimal 4 nodes=gauss(3)",
            "recurrence 2 of=normal measure=arcsine",
            "lebesgue at=0 on=[0, 1]",
            "rand(columns=2)",
            "fit seed=1",
            "fit sigma=2",
        ],
    );
}

#[test]
fn an_override_may_act_through_a_formula_or_another_setting() {
    for (code, expected) in [
        ("maximum(variance(at=x), degree=0, sigma=2)", 1.0),
        ("integrate(target(x), target=x^2)", 2.0 / 3.0),
        ("expect(x, domain=[0, 4])", 2.0),
        ("cond(weights=gls, sigma=2, degree=0)", 1.0),
        ("error(noise=ar1(0.5), sigma=2, nodes=[-1, 1], degree=0, target=none)", 3.0),
        ("christoffel(degree=0)[1]", 1.0),
    ] {
        assert_prints(&format!("{SETUP}print {code}"), &[expected], 1e-13);
    }
}

#[test]
fn a_decimal_comma_is_not_taken_for_two_arguments() {
    let commas = ["noise sigma=0,1", "noise ar1 0,9", "measure normal sd=1,5", "error sigma=0,1"];
    assert_refused("decimal point", &commas);
    check(&[("print 1,5", "1 5"), ("print size(zeros(2,3))", "[2, 3]")]);
    assert_prints("measure normal 1, 2; print expect(x^2)", &[5.0], 1e-13);
}

#[test]
fn the_noise_is_given_once() {
    let twice = ["noise 0.3 sigma=0.1", "noise sigma=0, 1", "noise 1 cov=identity(4)"];
    assert_refused("twice", &twice);
    check(&[("n = ar1(0.5); noise n sigma=2; print noise.rho, noise.sigma", "0.5 2")]);
}

#[test]
fn an_option_that_plot_lacks_is_not_drawn() {
    assert_refused(
        "has no option",
        &[
            "plot sin(x), legnd=false",
            "off = false; plot sin(x), legnd=off",
            "plot sin(x), linewidth=2",
            "plot sin(x), color=red",
            "plot sin(x), colr=\"red\"",
            "plot sin(x), ylin=[0, 1]",
            "plot k for k in 1..3, LineWidth=2",
        ],
    );
    shown("plot sin(x), one=1, width=cos(x); plot alpha=k, big=k > 1 for k in 1..3");
}

#[test]
fn an_x_with_two_meanings_is_refused() {
    assert_refused(
        "`x` could be",
        &[
            "x = 0.1; error sigma=x",
            "for x in [1, 2] { error sigma=2*x }",
            "f(x) = variance(at=x, sigma=1 + x^2); f(0)",
            "plot variance(at=x, sigma=1 + x^2)",
            "x = 1..4; error weights=1/x^2",
            "x = 1..4; noise sigma=1 + x; nodes equispaced 4; error",
            "x = 3..5; fit 1..3 1..3 degree=1 weights=1/x^2",
            "x = 3..5; fit x[1..] 1..2 degree=1 weights=1/x^2",
            "x = 3..5; interpolate 1..3 exp(x)",
            "x = 1..3; polynomial x^2 + 1",
            "x = polynomial([1, 1]); roots x^2 - 4",
        ],
    );
}

#[test]
fn an_x_that_is_plainly_meant_is_taken() {
    // At degree 0, a fit is the weighted mean.
    let mean = |x: &str, weights: &str| format!("print fit({x}, [0, 1], degree=0, {weights})(0)");
    for (code, expected) in [
        (format!("x = [1, 3]; {}", mean("x", "weights=x^2")), 0.9),
        (format!("x = [1, 3]; {}", mean("log(x)", "weights=x^2")), 0.9),
        (format!("x = [1, 3]; {}", mean("[5, 6]", "weights=x")), 0.75),
        (format!("x = [1, 3]; {}", mean("x", "weights=x + mean(x)")), 0.625),
        (format!("x = [1, 3]; {}", mean("[5, 6]", "sigma=x[0] + 0*x")), 0.5),
        (format!("x = 1..9; {}", mean("[1, 3]", "weights=x^2")), 0.9),
        (format!("x = 2; {}", mean("[5, 6]", "weights=[1, 3]^x")), 0.9),
        (format!("x = table w=[1, 3]; {}", mean("[5, 6]", "weights=x.w")), 0.75),
        (format!("x = table w=[1, 3]; {}", mean("x.w", "weights=x^2")), 0.9),
        ("x = [1, 3]; weights x^2; nodes x; print weights[1]".into(), 9.0),
        ("nodes [0]; domain [0, 1]; print [error(degree=0, sigma=x) for x in [3]]".into(), 9.0),
        ("x = 1..3; print roots(x - 7)".into(), 7.0),
        ("x = 1..3; print roots(fit(x, x - 7, degree=1))".into(), 7.0),
        ("g(x) = roots(polynomial([0, 2]) - x); print g(14)".into(), 7.0),
        ("g(x) = roots(x - 7); print g(14)".into(), 7.0),
        ("x = 5; print interpolate(0..1, 2*x)(3)".into(), 6.0),
        ("x(t) = t^2; print integrate(x, on=[0, 3])".into(), 9.0),
        ("x = polynomial([0, 1]); print integrate(x^2, on=[0, 3])".into(), 9.0),
    ] {
        assert_prints(&code, &[expected], 1e-14);
    }
}

#[test]
fn random_points_are_in_the_order_drawn_until_they_are_nodes() {
    for (law, deviation) in [("normal(100, 1)", 2f64.sqrt()), ("uniform", (2f64 / 3.0).sqrt())] {
        let draw = format!("random(100000, of={law})");
        assert_prints(&format!("print std({draw} - {draw}.x)"), &[deviation], 0.01);
        let code = format!("r = {draw}; nodes r; print all(nodes == sort(r)), all(r.x == r)");
        check(&[(&code, "true true")]);
    }
    assert_refused(
        "the order drawn",
        &[
            "r = random(9); error nodes=r sigma=2 + r",
            "r = random(9); nodes r; w = 2 + r; cond weights=w",
            "r = random(9); matrix(nodes=r) \\ exp(r)",
        ],
    );
    let alike = "r = random(9); basis 2; nodes r; by_formula = error(sigma=2 + x)
        print error(nodes=sort(r), sigma=2 + sort(r))/by_formula, error(nodes=r.x, sigma=2 + r)/by_formula";
    assert_prints(alike, &[1.0, 1.0], 1e-12);
    check(&[("nodes random 9; domain [0, 1]; print all(diff(nodes.x) > 0)", "true")]);
}
