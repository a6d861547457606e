//! Tables and fits as a user of the language meets them.

use orthofit::output::Output;
use orthofit::{Session, Source};

use crate::support::{assert_prints, numbers, refusal, shown};

const LINE: &str = "f = fit [0, 1, 2, 3, 4] [0, 1, 1, 3, 4] degree=1\n";

const LOG: &str = "day,Load (kg),sag,kind
2024-01-01,0,0,a
2024-01-02,1,1,b
2024-01-03,2,1,a
2024-01-04,9,NA,b
2024-01-05,3,3,a
2024-01-06,4,4,b
";

/// Runs `test` on a program that loads the log as `t`, and in which DIR/ is the log's folder.
fn with_log<T>(code: &str, test: impl Fn(&str) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("log é.csv"), LOG).unwrap();
    test(
        &format!("t = load \"DIR/log é.csv\"\n{code}")
            .replace("DIR", folder.path().to_str().unwrap()),
    )
}

fn outputs(code: &str) -> Vec<Output> {
    let mut outputs = Vec::new();
    Session::new().run(Source::new("test.ofit", code), &mut outputs).unwrap();
    outputs
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    let flowed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().for_each(|part| assert!(flowed.contains(part), "no {part:?} in:\n{text}"));
}

#[test]
fn columns_and_rows_are_picked() {
    let code = "print t.load[1], t[\"sag\"][2], t[-2][4], t[5, \"sag\"], size(t[t.sag > 1])
        print t[t.kind == \"b\"].load, t[t.day >= date(\"2024-01-06\")].sag, size(t[1..3, [\"sag\", \"day\"]])";
    assert_eq!(
        with_log(code, numbers),
        [1.0, 1.0, 3.0, 4.0, 2.0, 4.0, 1.0, 9.0, 4.0, 4.0, 3.0, 2.0]
    );
    assert_says(&with_log("t.sug", refusal), &["`.sag`"]);
    assert_says(&with_log("fit t.kind t.sag degree=1", refusal), &["words such as \"a\""]);
    assert_says(&with_log("load \"DIR/log e.csv\"", refusal), &["did you mean \"log é.csv\""]);
}

#[test]
fn the_report_tells_what_was_done() {
    let code = "fit t.load t.sag degree=1";
    assert_says(
        &with_log(code, shown),
        &["sag = -0.2 + 1*x", "x Load (kg)", "left out row 3", "estimated", "R² 0.925926"],
    );
    assert!(matches!(&with_log(code, outputs)[0], Output::Warning(text) if text.contains("row 3")));
    assert_says(
        &with_log("fit t.day t.sag degree=1 sigma=0.5", shown),
        &["days since 1970-01-01", "known: σ = 0.5", "χ²"],
    );
    assert_says(&shown("fit [1, 2] [3, 5] degree=1"), &["y = 1 + 2*x", "exact"]);
    assert_says(
        &shown("fit [0, 0, 1, 1, 2, 2] [0, 2, 3, 5, 0, 2] degree=1"),
        &["F = 6 on 1 and 3"],
    );
    assert_says(&shown(&format!("{LINE}predict f [2, 5]")), &["95% confidence", "extrapolated"]);
}

#[test]
fn the_equation_shown_reproduces_the_fit() {
    let fit = "year = 1960..2020\ny = sin(year/20)\nf = fit year y degree=4\n";
    let equation = shown(&format!("{fit}f")).lines().next().unwrap().to_owned();
    assert!(numbers(&format!("{fit}{equation}\nprint max(abs(y - f(year)))"))[0] < 1e-5);
}

#[test]
fn a_fit_is_a_function_and_a_polynomial() {
    let code = "print f(10), roots(f), derivative(f)(7), coeffs(2*f + 1)[1], predict(f, \
         2).value, max(residuals(f))";
    assert_prints(&format!("{LINE}{code}"), &[9.8, 0.2, 1.0, 2.0, 1.8, 0.2], 1e-14);
    assert_prints(
        "k = 0..4\nprint coeffs(fit(1.7e9 + k, k^2, degree=2))",
        &[2.89e18, -3.4e9, 1.0],
        0.0,
    );
}

#[test]
fn noise_may_be_a_formula_a_vector_or_a_kernel() {
    let fit = |noise: &str| {
        format!(
            "k(s, t) = (s == t)*(1 + s)^2\nprint fit(0..3, [0, 1, 2, 4], degree=1, {noise}).stderr"
        )
    };
    let expected = numbers(&fit("sigma=[1, 2, 3, 4]"));
    for noise in ["sigma=1 + x", "cov=k", "cov=diag([1, 4, 9, 16])"] {
        assert_prints(&fit(noise), &expected, 1e-15);
    }
    assert_says(&refusal(&fit("sigma=1, weights=x")), &["not both"]);
    assert_says(&refusal(&fit("nodes=gauss(3)")), &["nothing from the set-up"]);
    assert_says(&refusal("basis 2\nfit [1, 2, 3] [1, 2, 4]"), &["needs a degree"]);
}

#[test]
fn the_target_is_fitted_with_the_weights_and_noise_of_the_setup() {
    let setup = "nodes gauss 5\nbasis 2\ntarget x^3\n";
    // The best quadratic for x³ is 3x/5.
    assert_prints(
        &format!("{setup}print fit(weights=quadrature)(1), fit(degree=3)(2)"),
        &[0.6, 8.0],
        1e-14,
    );
    let code = "noise ar1 0.5 sigma=0.1\nweights gls\nf = fit noisy seed=3
        print predict(f, 0.3).stderr^2 / variance(at=0.3), f(0) == fit(noisy, seed=3)(0), f(0) != fit(noisy)(0)";
    assert_prints(&format!("{setup}{code}"), &[1.0, 1.0, 1.0], 1e-13);
}

#[test]
fn values_and_results_are_saved() {
    let code = "save [[1, 2], [3, 0.1 + 0.2]] \"DIR/m.csv\"\nsave t \"DIR/t.json\"
        save fit(t.load, t.sag, degree=1) \"DIR/f.csv\"
        print load(\"DIR/m.csv\")[1], load(\"DIR/t.json\").day[0], load(\"DIR/f.csv\").coefficient";
    assert_eq!(with_log(code, numbers), [2.0, 0.1 + 0.2, 19723.0, -0.2, 1.0]);
    assert_says(&with_log("save t \"DIR/t.doc\"", refusal), &[".csv"]);
    assert_says(&with_log("save t \"DIR/t.c\"", refusal), &["polynomial"]);
}

#[test]
fn plots_carry_the_names_of_the_columns() {
    for (code, series, y) in [("plot f", 3, "sag"), ("plot residuals(f)", 2, "residual of sag")] {
        let outputs = with_log(&format!("f = fit t[1] t[2] degree=1\n{code}"), outputs);
        let Some(Output::Figure(figure)) = outputs.last() else { panic!("{code} drew nothing") };
        let panel = &figure.panels[0];
        assert_eq!(
            (&*panel.x.label, &*panel.y.label, panel.series.len()),
            ("Load (kg)", y, series)
        );
    }
}

#[test]
fn the_sensor_example_finds_the_curve_that_made_its_readings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("readings.csv");
    let scripts = [
        include_str!("../../examples/sensor/make_readings.ofit"),
        include_str!("../../examples/sensor/calibrate.ofit"),
    ];
    let code = scripts
        .concat()
        .replace("probe_celsius.c", folder.path().join("probe.c").to_str().unwrap());
    let check = "print max(abs(response.coeffs - [0.5, 0.04, -6e-5]) / response.stderr), reading";
    let found = numbers(&(code.replace("readings.csv", path.to_str().unwrap()) + check));
    // 0.5 + 0.04 T − 6e-5 T² = 2.
    let truth = (0.04 - f64::sqrt(0.0016 - 3.6e-4)) / 1.2e-4;
    assert!(
        matches!(found[..], [.., deviations, reading] if deviations < 3.0 && (reading - truth).abs() < 0.05)
    );
    let committed = include_str!("../../examples/sensor/readings.csv");
    assert!(std::fs::read_to_string(path).unwrap().lines().eq(committed.lines()));
}

pub fn warnings(code: &str) -> String {
    let texts = outputs(code).into_iter().flat_map(|output| match output {
        Output::Warning(warning) => vec![warning.to_string()],
        Output::Figure(figure) => figure.warnings(),
        _ => vec![],
    });
    texts.collect()
}

#[test]
fn calculus_on_a_fit_of_data_keeps_to_the_data() {
    // The line is x − 0.2 on [0, 4].
    let code = "print maximum(f), minimum(f(x)), integrate(f), integrate(f, on=[0, 1])";
    assert_prints(&format!("{LINE}{code}"), &[3.8, -0.2, 7.2, 0.3], 1e-14);
    assert_prints(
        "nodes gauss 5; basis 2; target x^2; print integrate(fit())",
        &[2.0 / 3.0],
        1e-14,
    );
}

#[test]
fn assumptions_about_weights_are_not_silent() {
    let fit = "f = fit [0, 1, 2, 3] [0, 1, 1, 3] degree=1 weights=[1, 2, 3, 4]\n";
    assert_says(&warnings(&format!("{fit}predict f 2 observation")), &["weight 1"]);
    assert_eq!(warnings(&format!("{fit}predict f 2 observation sigma=1; predict f 2")), "");
    let setup = "nodes gauss 9; basis 2; target x^3; noise ar1 0.5 sigma=0.1; f = fit noisy\n";
    for question in ["f.stderr", "f.cov", "f.pvalues", "predict f 0"] {
        assert_says(&refusal(&format!("{setup}{question}")), &["`covariance`", "`variance at=`"]);
    }
    assert_says(&shown(&format!("{setup}f")), &["no standard errors"]);
}

#[test]
fn messages_point_at_the_cause() {
    assert_says(&refusal("fit [1, 2, 3] [1, 2, 4] degree=auto"), &["degree=\"auto\""]);
    assert_says(&with_log("plot t.sag, t.load", warnings), &["sag` is nan"]);
}

#[test]
fn a_new_observation_follows_the_rule_for_the_weights_or_the_noise() {
    // The weighted mean of 0 and 5 is 4, with rss = 20 and Σw = 5; at x = 4 the weight is 16.
    let error = |fit: &str| format!("print predict({fit}, 4, observation).stderr^2");
    for (code, expected) in [
        (error("fit([1, 2], [0, 5], degree=0, weights=x^2)"), 20.0 / 5.0 + 20.0 / 16.0),
        (error("fit([1, 2], [0, 5], degree=0, sigma=1/x)"), 1.0 / 5.0 + 1.0 / 16.0),
        (error("fit([1, 2], [0, 2], degree=0, weights=9)"), 1.0 + 2.0),
        (format!("x = [1, 2]; {}", error("fit(x, [0, 5], degree=0, sigma=x)")), 0.8 + 16.0),
        (format!("nodes [1, 2]; target x; {}", error("fit(degree=0, sigma=x, weights=gls)")), 16.8),
        (format!("w = equal; {}", error("fit([1, 2], [0, 2], degree=0, weights=w)")), 3.0),
    ] {
        assert_prints(&code, &[expected], 1e-14);
        assert_eq!(warnings(&code), "");
    }
    let beyond = error("fit([1, 2], [0, 5], degree=0, weights=3 - x)");
    assert_says(&refusal(&beyond), &["positive weight", "x = 4"]);
}

#[test]
fn nested_fits_share_their_noise_and_known_noise_is_tested_by_chi_square() {
    let anova = |first: &str, second: &str| {
        format!(
            "k(s, t) = 0.9^abs(s - t); m(s, t) = 0.1^abs(s - t); y = [0, 4, 2]
            a = anova(fit(-1..1, y, degree=0, {first}), fit(-1..1, y, degree=2, {second}))"
        )
    };
    // The squares about the mean add up to 8, and χ² on 2 degrees of freedom is exponential.
    let known = anova("sigma=2", "sigma=2");
    assert_prints(
        &format!("{known}; print a.chi2, a.f, a.pvalue"),
        &[2.0, 1.0, (-1f64).exp()],
        1e-13,
    );
    assert_says(&shown(&format!("{known}; a")), &["χ² = 2 on 2 degrees of freedom"]);
    shown(&anova("cov=k", "cov=k"));
    for (first, second) in [("cov=k", "cov=m"), ("sigma=1", "sigma=2"), ("sigma=1", "ridge=0")] {
        assert_says(&refusal(&anova(first, second)), &["same weights and noise"]);
    }
}
