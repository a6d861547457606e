//! Input on which digits run out or features hide. Each answer is right, or is refused for a reason
//! that is true. Expected values are closed forms, or come from 50-digit arithmetic.

use std::f64::consts::{E, LN_2, PI};

use orthofit::output::Output;
use orthofit::{Session, Source};

use crate::support::{assert_prints, numbers, refusal, shown};

#[track_caller]
fn assert_values(cases: &[(&str, f64)]) {
    for &(code, expected) in cases {
        let (setup, question) = code.rsplit_once("; ").unwrap_or(("", code));
        assert_prints(&format!("{setup}\nprint {question}"), &[expected], 1e-11);
    }
}

#[test]
fn extrema_get_the_digits_that_they_need() {
    assert_values(&[
        ("minimum((exp(x) - 1)/x, on=[0, 1])", 1.0),
        ("minimum((cosh(x) - 1)/x^2)", 0.5),
        ("minimum((1 + x)^(1/x), on=[0, 1])", 2.0),
        ("maximum((1 + 1/x)^x, on=[1, inf])", E),
        ("maximum(x*(sqrt(1 + x^2) - x), on=[0, inf])", 0.5),
        ("minimum(abs(x - 1.7e9) + 1e-7, on=[1.6e9, 1.8e9])", 1e-7),
        ("minimum(abs(x)^0.02)", 0.0),
        ("minimum(abs(x^2 - 0.5)^0.02 + 1e-30)", 1e-30),
        ("minimum(x^2 - 2*x + 1 + 1e-60, on=[0, 3])", 1e-60),
        ("minimum(x^4 - 4*x^2 + 4, on=[0, 3])", 0.0),
        ("maximum(exp(-(x - 1e9)^2), on=[0, inf]).at", 1e9),
    ]);
}

#[test]
fn integrals_get_the_digits_that_they_need() {
    assert_values(&[
        ("integrate((1 - erf(x))*exp(x^2), on=[0, 9])", 1.795_272_695_130_155_9),
        ("integrate((1 - erf(x))*exp(10*x), on=[0, inf])", 14_400_979_867.366_104),
        ("integrate(exp(-x^2)*exp(100*x - 2500), on=[-inf, inf])", PI.sqrt()),
        ("integrate(1 - x/sqrt(1 + x^2), on=[0, inf])", 1.0),
        ("integrate(x^4*exp(x)/(exp(x) - 1)^2, on=[0, inf])", 4.0 * PI.powi(4) / 15.0),
        ("integrate(exp(-x^2)*cos(20*x), on=[-inf, inf])", PI.sqrt() * (-100f64).exp()),
        ("integrate(1/gamma(x), on=[0, inf])", 2.807_770_242_028_519),
        ("expect(log(1 - x), measure=beta(0.01, 0.01, on=[0, 1]))", -50.016_096_147_412_5),
        ("expect(1 - erf(x), measure=discrete([10]))", 2.088_487_583_762_545e-45),
    ]);
}

#[test]
fn only_an_exact_zero_is_0() {
    let zeros = [
        "integrate(x*exp(-abs(x)))",
        "integrate(3*x^2 - 1)",
        "expect(x^2 - 1, measure=normal)",
        "expect(sin(x - 2), measure=normal(2, 3))",
        "integrate(legendre(4)[2]*legendre(4)[4])",
        "project(abs(x) + x, degree=5).coeffs[3]",
    ];
    assert_values(&zeros.map(|code| (code, 0.0)));
    // It is 3.4e-174, and too many panels would need 344 digits.
    let message = refusal("integrate exp(-x^2)*cos(40*x) on=[-inf, inf]");
    assert!(message.contains("too few digits"), "{message}");
}

#[test]
fn divergence_is_claimed_only_where_it_is_so() {
    let finite = [
        "maximum 1 - 1/log(x) on=[2, inf]",
        "minimum x^0.001*log(x) on=[0, 1]",
        "maximum exp(x) on=[0, 1000]",
        "integrate 1/(x*log(x)^2) on=[0, 0.5]",
        "integrate x^200*exp(-x/1e6) on=[0, inf]",
    ];
    for message in finite.map(refusal) {
        assert!(!message.contains("diverges") && !message.contains("unbounded"), "{message}");
    }
    assert!(refusal("expect exp(x^2/1000) measure=exponential").contains("diverges"));
    assert!(refusal("maximum 1 + 1e-40/x on=[0, 1]").contains("unbounded"));
    assert!(refusal("maximum log(log(x)) on=[3, inf]").contains("does not settle"));
}

#[test]
fn nothing_hides_between_the_samples() {
    assert_values(&[
        ("integrate(mod(x, 1) < 0.01, on=[0, 3000])", 30.0),
        ("expect(mod(x, 1) < 0.02, measure=exponential)", (-0.02f64).exp_m1() / (-1f64).exp_m1()),
        ("integrate(tanh(1e6*(x - 0.25)) - tanh(1e6*(x - 0.25 - 2^-17)))", 0.5f64.powi(16)),
        ("integrate(1e60*exp(-1e60*x), on=[0, 1])", 1.0),
        ("integrate((x - 0.25)^2 < 2^-60)", 0.5f64.powi(29)),
        ("integrate(1 - tanh(x) + exp(-(x - 5000)^2), on=[0, inf])", LN_2 + PI.sqrt()),
        ("integrate(exp(x)/(1 + exp(x))^2 + exp(-(x - 5000)^2), on=[-inf, inf])", 1.0 + PI.sqrt()),
        ("integrate(mod(floor(x), 3) == 0, on=[0, 10])", 4.0),
        ("integrate(abs(x - 0.25)^-0.5, on=[0, 1])", 1.0 + 3f64.sqrt()),
        ("maximum(mod(x, 1) < 1e-6, on=[0.5, 3000])", 1.0),
    ]);
}

#[test]
fn branches_loops_and_vectors_are_compiled() {
    let peak = "f(t) = { if t < 0 { return 0 }; exp(-(t - 656.3)^2/0.02) }";
    let branch = "f(t) = { a = 1; if t > 0 { if true { a = 5; a } else { 0 } } else { a } }";
    let count = "f(t) = { n = 0; for k in 1..5 { if k > t { break }; n = n + 1 }; n }";
    let mixture = "m = [0, 5000]; measure density(sum(exp(-(x - m)^2/2)), on=[-inf, inf])";
    assert_values(&[
        (&format!("{peak}; integrate(f, on=[0, inf])"), (0.02 * PI).sqrt()),
        (&format!("{branch}; integrate(f)"), 6.0),
        (&format!("{count}; integrate(f, on=[0, 7])"), 20.0),
        (&format!("{mixture}; expect(x)"), 2500.0),
        ("integrate(max(0, 1 - 1e5*abs(x - 0.3), 0))", 1e-5),
        ("v = [1, 2, 4]; integrate(v[floor(x)], on=[0, 3])", 7.0),
        ("target round(x, 2); target(1.005)", 1.01),
    ]);
}

#[test]
fn a_function_that_can_only_be_sampled_says_so() {
    let stairs = "f(t) = { k = 0; while k < t { k = k + 1 }; k }";
    let mut outputs = Vec::new();
    let code = format!("{stairs}\nfor n in 1..3 {{ s = integrate(f, on=[0, n]) }}");
    Session::new().run(Source::new("test.ofit", &code), &mut outputs).unwrap();
    assert!(matches!(&outputs[..], [Output::Warning(text)] if text.contains("only be sampled")));
    assert!(shown(&format!("{stairs}\nmaximum f on=[0, 2]")).contains("only be sampled"));
    let questions = [
        "integrate f on=[0, inf]",
        "expect f measure=normal",
        "measure density(f, on=[0, inf])",
        "bias2 target=f nodes=[0, 1] degree=1 measure=normal",
    ];
    for question in questions {
        assert!(
            refusal(&format!("{stairs}\n{question}")).contains("infinite interval"),
            "{question}"
        );
    }
}

#[test]
fn a_formula_has_one_value_at_each_point() {
    assert!(refusal("f(t) = sin(t) + 0.1*randn()\ntarget f").contains("random"));
    assert!(
        refusal("f(t) = { while t > rand() { t = t - 1 }; t }\nintegrate f").contains("random")
    );
    assert!(refusal("f(t) = 1 + integrate(f(x), on=[0, t])\nf(1)").contains("too deep"));
}

#[test]
fn polynomials_get_the_digits_that_they_need() {
    let [p, q] = ["legendre(20, on=[0, 1]", "legendre(30, on=[10, 11]"];
    assert_values(&[
        ("derivative((x - 2000)^12)(2001)", 12.0),
        (
            &format!("({p}, normalized=false)[20]*{q}, normalized=false)[30])(0.5)"),
            2.045_695_101_731_991e46,
        ),
        ("interpolate(equispaced(120).x, exp(x))(0.995)", 0.995f64.exp()),
        ("derivative(project(exp(x), degree=30), 20)(0.5)", 0.5f64.exp()),
        ("project(exp(x), degree=40).coeffs[24]", 1.611_737_571_096_118_4e-24),
        ("polynomial((x + 1e40) - 1e40 + 1).coeffs[0]", 1.0),
    ]);
}

#[test]
fn roots_are_joined_only_by_the_rounding_of_typed_numbers() {
    let roots = |formula: &str| numbers(&format!("print roots({formula})"));
    assert_eq!(roots("(x - 2000)^6 - 1"), [1999.0, 2001.0]);
    assert_eq!(roots("(x - 1700000000)*(x - 1700000010)"), [1_700_000_000.0, 1_700_000_010.0]);
    assert_eq!(roots("(x - 0.1)*(x - 0.100000001)"), [0.1, 0.100_000_001]);
    assert_eq!(roots("x^2 - 2*sqrt(2)*x + 2"), [2f64.sqrt(); 2]);
    for none in ["(x - 2000)^6 + 1", "(x - 2000.1)^6 + 1", "(x - 1)^2 + 1e-40", "(x^2 + 1)^2"] {
        assert!(roots(none).is_empty(), "{none}");
    }
}

#[test]
fn laws_keep_their_digits() {
    let crowded = "domain [0, 1]; measure beta 1 1e12; error(nodes=[0, 1e-12], degree=1, sigma=1)";
    let tail = "domain [0, 6]; measure density(1 - erf(x), on=[0, inf]); \
                error(nodes=equispaced(100), degree=45, sigma=1)";
    assert_values(&[
        (crowded, 2.999_999_999_99),
        (tail, 282_153_232_479_879.44),
        ("expect(x^4, measure=lognormal(1, 0.4))", 5.28f64.exp()),
        ("expect(x^2, measure=normal(on=[-1.2, 1.2]))", 0.394_635_215_899_797),
        ("expect(x, measure=normal(on=[0, inf]))", (2.0 / PI).sqrt()),
        ("sum(gauss(3, of=lognormal(0, 0.5)).w)", 1.0),
    ]);
}

#[test]
fn what_is_made_from_a_fit_keeps_its_range() {
    let fit = "f = fit(0..10, (0..10)^2, degree=2); l = fit(0..10, (0..10)^2, degree=1)";
    let cases = [
        ("integrate(2*f)", 2000.0 / 3.0),
        ("maximum(derivative(f))", 20.0),
        ("maximum(f - l)", 15.0),
        ("maximum(abs(f(x) - x))", 90.0),
        ("integrate(polynomial(f(x) + x))", 1150.0 / 3.0),
    ];
    cases.iter().for_each(|(code, value)| assert_values(&[(&format!("{fit}; {code}"), *value)]));
}

#[test]
fn three_functions_keep_the_digits_that_their_formulas_lose() {
    assert_prints(
        "print erfc(10), expm1(1e-20), log1p(1e-20)",
        &[2.088_487_583_762_545e-45, 1e-20, 1e-20],
        1e-14,
    );
    assert_values(&[
        ("integrate(log1p(x)/x, on=[0, 1])", PI * PI / 12.0),
        ("integrate(erfc(x), on=[0, inf])", PI.sqrt().recip()),
    ]);
}

#[test]
fn a_tiny_factor_does_not_hide_a_pole() {
    for code in ["integrate 1 + 1e-19/x on=[0, 1]", "integrate 1 + 1e-20*abs(x - 0.3)^-1.1"] {
        let message = refusal(code);
        assert!(message.contains("the integral"), "{message}");
    }
    let message = refusal("maximum x - 1e-18*log(abs(x - 0.3))");
    assert!(message.contains("maximum"), "{message}");
    assert_values(&[
        ("integrate(1 + 1e-20*abs(x - 0.3)^-0.5)", 2.0),
        ("expect(exp(0.99*x), measure=exponential)", 100.0),
        ("maximum(max(-1e305, x*(sqrt(4.77 + x^2) - x)), on=[0, inf])", 2.385),
    ]);
}
