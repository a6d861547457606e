//! `plot`, `scatter`, `line` and `panels`.

use orthofit::output::figure::{Points, Shape};
use orthofit::output::{Figure, Output, Panel, Series};
use orthofit::{Session, Source};

use super::support::refusal;

fn outputs(code: &str) -> Vec<Output> {
    let mut outputs = Vec::new();
    Session::new()
        .run(Source::new("test.ofit", code), &mut outputs)
        .unwrap_or_else(|error| panic!("{error}"));
    outputs
}

fn figure(code: &str) -> Figure {
    let Some(Output::Figure(figure)) = outputs(code).pop() else {
        panic!("`{code}` shows no plot")
    };
    figure
}

fn panel(code: &str) -> Panel {
    figure(code).panels.remove(0)
}

fn legend(panel: &Panel) -> Vec<&str> {
    panel.series.iter().map(|series| series.label.as_str()).collect()
}

fn points(panel: &Panel, index: usize) -> &Points {
    panel.series[index].shape.points().unwrap()
}

/// The ends of the last series along the horizontal axis.
fn reach(code: &str) -> [f64; 2] {
    let panel = panel(code);
    let x = &points(&panel, panel.series.len() - 1).x;
    [x[0], x[x.len() - 1]]
}

#[test]
fn a_sweep_is_labelled_from_its_source() {
    let one = panel("plot n^2 for n in 1..3 logy");
    assert_eq!(one.series[0].shape, Shape::Marked(Points::new([1.0, 2.0, 3.0], [1.0, 4.0, 9.0])));
    assert_eq!(
        (&*one.x.label, &*one.y.label, one.y.log, legend(&one)),
        ("n", "n^2", true, vec![""])
    );
    assert_eq!(legend(&panel("plot n^2, cube=n^3 for n in 1..3")), ["n^2", "cube"]);
    assert_eq!(legend(&panel(r#"plot n, -n for n in 1..3 labels=["up", "down"]"#)), ["up", "down"]);
}

#[test]
fn each_draws_a_curve_for_every_value() {
    let powers = panel("plot n^m for n in 1..m each m in [2, 3]");
    assert_eq!((legend(&powers), &*powers.y.label), (vec!["m = 2", "m = 3"], "n^m"));
    assert_eq!(points(&powers, 1).y, [1.0, 8.0, 27.0]);
    assert_eq!(legend(&panel("plot m*x, x^m each m in [2]")), ["m*x, m = 2", "x^m, m = 2"]);
    let formulas = panel("plot k*x for k in 1..2");
    assert_eq!((legend(&formulas), points(&formulas, 1).y[0]), (vec!["k = 1", "k = 2"], -2.0));
}

#[test]
fn what_does_not_vary_is_drawn_once() {
    assert_eq!(legend(&panel("plot x^m, sin(x) each m in 1..2")), ["m = 1", "sin(x)", "m = 2"]);
    let mixed = panel("plot 1/n, goal=0.1, scatter([1], [1]) for n in 1..9");
    assert_eq!((mixed.series.len(), &mixed.series[1].shape), (3, &Shape::Horizontal(0.1)));
    assert_eq!(panel("plot randn(5) each k in 1..3").series.len(), 3);
}

#[test]
fn functions_are_drawn_on_the_interval_that_the_user_means() {
    assert!(reach("measure normal; plot project(cos(x), degree=4)")[1] > 2.0);
    assert_eq!(reach("plot sin"), [-1.0, 1.0]);
    assert_eq!(reach("domain [0, 5]; f(t) = t^2; plot f"), [0.0, 5.0]);
    assert_eq!(reach("domain [0, 5]; plot x^2 on=[1, 2]"), [1.0, 2.0]);
    assert_eq!(panel("plot 1..9 on=[2, 3]").x.limits.unwrap().lower(), 2.0);
    assert_eq!(reach("plot x^2 xlim=[3, 4]"), [3.0, 4.0]);
    assert_eq!(reach("plot scatter([10, 20], [1, 2]), x/10"), [10.0, 20.0]);
    assert_eq!(reach("plot scatter([-0.5, 0.5], [1, 2]), x/10"), [-1.0, 1.0]);
    assert_eq!(reach("plot legendre(3, on=[2, 6])[2]"), [2.0, 6.0]);
}

#[test]
fn vectors_are_paired_unless_they_are_labelled() {
    let pair = panel("u = [1, 2, 4]; plot u, 2*u");
    assert_eq!(
        (points(&pair, 0), &*pair.x.label),
        (&Points::new([1.0, 2.0, 4.0], [2.0, 4.0, 8.0]), "u")
    );
    assert_eq!(points(&panel("plot a=[5, 6], b=[7, 8, 9]"), 1).x, [0.0, 1.0, 2.0]);
    assert_eq!(points(&panel("x = [3, 4]; plot x^2"), 0), &Points::new([3.0, 4.0], [9.0, 16.0]));
    assert_eq!(points(&panel("plot [1, 2, 3], [[4, 5, 6], [7, 8, 9]]"), 1).y, [7.0, 8.0, 9.0]);
}

#[test]
fn points_are_joined_only_where_they_make_a_path() {
    let is_joined = |code| matches!(panel(code).series[0].shape, Shape::Marked(_));
    assert!(is_joined("t = linspace(0, 7, 50); plot cos(t), sin(t)"));
    assert!(!is_joined("plot randn(50), randn(50)"));
    assert!(!is_joined("plot [1, 1, 2, 2], [1, 2, 3, 4]"));
    assert!(!is_joined("plot [1, 2], [1, 2], sin"));
}

#[test]
fn settings_have_plots_of_their_own() {
    let basis = panel("basis chebyshev 2 normalized=false; plot basis");
    assert!(points(&basis, 2).iter().all(|[x, y]| (y - (2.0 * x * x - 1.0)).abs() < 1e-14));
    assert_eq!(panel("plot legendre(500)").series.len(), 6);
    let measure = panel("measure density(1 - x^2); plot measure");
    assert!(points(&measure, 0).iter().all(|[x, y]| (y - 0.75 * (1.0 - x * x)).abs() < 1e-12));
    assert_eq!(points(&panel("plot discrete([1, 2], [1, 3])"), 0).y, [0.25, 0.75]);
    assert!(points(&panel("plot gauss(2)"), 0).y.iter().all(|weight| (weight - 1.0).abs() < 1e-15));
    assert_eq!(
        points(&panel("nodes [0, 1, 0]; plot nodes"), 0),
        &Points::new([0.0, 1.0], [2.0, 1.0])
    );
    assert_eq!(points(&panel("plot equispaced(3), chebyshev(2)"), 1).y, [-1.0, -1.0]);
}

#[test]
fn fits_of_the_same_data_show_it_once() {
    let fits = panel("u = 1..5; f = fit u u^3 degree=1; g = fit u u^3 degree=2; plot f, g, x^3");
    let is_data = |series: &&Series| matches!(series.shape, Shape::Scatter(_));
    assert_eq!(fits.series.iter().filter(is_data).count(), 1);
    assert!(legend(&fits)[1].starts_with("f: ") && legend(&fits)[3].starts_with("g: "));
    assert_eq!(reach("plot fit(1..5, 1..5, degree=1), x^3"), [1.0, 5.0]);
}

#[test]
fn a_formula_shows_a_peak_that_no_grid_would_meet() {
    assert!(points(&panel("plot exp(-1e14*(x - 0.3123)^2)"), 0).y.iter().any(|&y| y > 0.999));
}

#[test]
fn plots_are_values() {
    let both = figure(
        r#"p = plot sin; q = line [1, 2], [3, 4]; panels p, q title="T" logy size=[500, 200]"#,
    );
    assert_eq!((both.panels.len(), &*both.title, both.display_size()), (2, "T", [500, 200]));
    assert!(both.panels.iter().all(|panel| panel.y.log));
    assert_eq!(
        legend(&panel("p = plot sin, cos; ys = [1]; plot p, scatter([0], ys)")),
        ["sin", "cos", "ys"]
    );
    assert_eq!(figure("panels [plot(x^k) for k in 1..4]").panels.len(), 4);
}

#[test]
fn a_plot_warns_once_of_what_it_leaves_out() {
    let warning = "1 of the 3 points of `n` is at y ≤ 0, which a log axis cannot show";
    let shown = outputs("p = plot n for n in 0..2 logy; panels p");
    assert!(matches!(&shown[..], [Output::Warning(text), Output::Figure(_)] if text == warning));
}

#[test]
fn mistakes_are_explained() {
    let cases = [
        ("plot", "needs something to draw"),
        ("plot [1, 2], [1, 2, 3]", "`[1, 2]` has 2 numbers, but `[1, 2, 3]` has 3"),
        ("scatter [1], [1, 2]", "has 1 number"),
        (r#"plot sin, "Title""#, "title="),
        ("plot sin size=[6, 4]", "size=[576, 384]"),
        ("plot exp logy ylim=[0, 5]", "ylim=[-inf, 5]"),
        ("plot exp on=[0, inf]", "finite interval"),
        (r#"plot sin file="a.jpg""#, ".png, .svg or .pdf"),
        (r#"plot sin, cos labels=["a"]"#, "1 string, but the plot has 2 curves"),
        ("plot sin(x) lgoy", "write `plot sin(x) logy`"),
        ("plot n for n in 1..3 loglog", "1..3 logx logy`"),
        ("plot zeros(2^25 + 1)", "the limit is 2^25"),
        ("plot n for n in 3..1", "takes no values"),
        ("plot f(1) for f in [sin, cos]", "must be a number"),
        ("plot k*x each k in 1..1e6", "too many curves"),
        ("plot panels(sin, cos), exp", "several panels"),
    ];
    for (code, expected) in cases {
        assert!(refusal(code).contains(expected), "{}", refusal(code));
    }
}

#[test]
fn a_simulation_is_drawn_against_the_share_of_each_bar() {
    // The error of one sample of a constant is Z², whose density has a pole at 0.
    let drawn = panel("domain [-1, 1]; plot simulate(1000, nodes=[0], degree=0, sigma=1)");
    let Shape::Bars { edges, .. } = &drawn.series[0].shape else { panic!("there are no bars") };
    let below = |edge: f64| libm::erf((edge / 2.0).sqrt());
    assert_eq!(points(&drawn, 1).y.len(), edges.len() - 1);
    for (count, bar) in points(&drawn, 1).y.iter().zip(edges.windows(2)) {
        assert!((count - 1000.0 * (below(bar[1]) - below(bar[0]))).abs() < 1e-7);
    }
    for setup in ["nodes=equispaced(16), degree=15", "nodes=gauss(9), degree=3, target=exp(x)"] {
        let drawn = figure(&format!("plot simulate({setup}, sigma=0.1)"));
        assert_eq!(drawn.warnings(), [""; 0]);
        let total: f64 = points(&drawn.panels[0], 1).y.iter().sum();
        assert!((9980.0..=10000.0).contains(&total), "{total}");
    }
}
