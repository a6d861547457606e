use std::sync::Arc;

use orthofit::numerics::{DesignProblem, Measure, Sites};
use orthofit::output::Output;
use orthofit::{Session, Source};

use crate::support::{assert_prints, numbers, shown};
use crate::{assert_close, assert_refused};

fn variance(problem: &DesignProblem, nodes: &[f64]) -> f64 {
    problem.experiment(nodes).and_then(|experiment| experiment.variance()).unwrap_or(f64::INFINITY)
}

#[test]
fn large_designs_reach_the_published_limits() {
    let limits = [(2, 32.0 / 15.0), (3, 2.989_786_44), (4, 3.867_551_68), (5, 4.756_200_55)];
    for (degree, limit) in limits {
        let problem = DesignProblem::new(degree).unwrap();
        let design = problem.optimal(20_000).unwrap();
        let scaled = 20_000.0 * variance(&problem, &design.nodes().unwrap());
        assert_close(scaled, limit, 1e-7);
        assert_close(design.efficiency * scaled, limit, 3e-9);
        assert_eq!(design.points.len(), degree + 1);
    }
}

#[test]
fn extrapolation_to_a_point_gives_the_design_of_hoel_and_levine() {
    // The nodes are Chebyshev's extrema, and n times the variance at t is T_d(t)².
    let measure = Measure::discrete(&[2.0], None).unwrap();
    let problem = DesignProblem { measure, ..DesignProblem::new(3).unwrap() };
    let design = problem.optimal(520).unwrap();
    assert_eq!(design.counts, [50, 120, 200, 150]);
    assert_close(design.points[2], 0.5, 1e-10);
    assert_close(520.0 * variance(&problem, &design.nodes().unwrap()), 26.0 * 26.0, 1e-12);
}

/// The least variance of all ways to add `count` points of the grid to `nodes`.
fn exhaustive(problem: &DesignProblem, grid: &[f64], count: usize, nodes: &[f64]) -> f64 {
    if count == 0 {
        return variance(problem, nodes);
    }
    let with = |i: usize| exhaustive(problem, &grid[i..], count - 1, &[nodes, &[grid[i]]].concat());
    (0..grid.len()).map(with).fold(f64::INFINITY, f64::min)
}

#[test]
fn on_a_small_grid_no_design_is_better() {
    let grid = vec![-1.0, -0.7, -0.3, 0.1, 0.2, 0.6, 0.9];
    for (degree, count, given) in [(2, 4, vec![]), (3, 5, vec![]), (4, 3, vec![0.1, 0.1, -1.2])] {
        let problem = DesignProblem {
            degree,
            measure: Measure::normal(0.2, 0.4).unwrap(),
            sites: Sites::Grid(grid.clone().into()),
            sigma: Some(Arc::new(|x: f64| 1.2 + (5.0 * x).sin())),
            given: given.into(),
        };
        let found = variance(&problem, &problem.optimal(count).unwrap().nodes().unwrap());
        assert_close(found, exhaustive(&problem, &grid, count, &[]), 1e-11);
    }
}

/// The values are the best that independent searches from many random starts have found.
#[test]
fn it_matches_searches_from_many_random_starts() {
    let cases = [
        ("basis 4; o = optimal 7", 0.604_214_638_518_308_1),
        ("basis 10; o = optimal 17", 0.576_754_480_974_439_3),
        ("basis 3; o = optimal 6 given=-0.2..0.2 step 0.1", 0.318_574_746_302_345_45),
        ("basis 5; measure normal 0 0.3; o = optimal 7 sigma=0.1+(x+1)^2", 1.12833834011),
        ("basis 5; measure uniform; o = optimal 16 sigma=1.2+sin(5*x)", 0.33054289536),
        (
            "basis 2; measure beta 2 5; o = optimal 6 given=[-0.74] sigma=1.2+sin(5*x)",
            0.173802824187,
        ),
        ("basis 3; measure normal 0 1; o = optimal 9 sigma=1", 22.6476265669),
        (
            "basis 6; measure uniform; o = optimal 14 given=[0.59, 0.08, -0.65, -0.01] from=linspace(-1, 1, 21) sigma=0.2+abs(x-0.3)",
            0.196512466172,
        ),
    ];
    for (code, best) in cases {
        let found = numbers(&format!("{code}; print o.error"))[0];
        assert!(found <= best * (1.0 + 1e-11) && found > 0.99 * best, "{code}: {found}");
    }
}

#[test]
fn repeats_are_equal_and_mirror_images_exact() {
    assert_eq!(shown("basis 2; print optimal(8).x"), "[-1, -1, 0, 0, 0, 0, 1, 1]");
    assert_prints(
        "basis 6; p = optimal(7).points; print p[0] + p[6], p[2] + p[4], p[3]",
        &[0.0; 3],
        0.0,
    );
    assert_prints("domain [1e9, 1e9 + 2]; basis 2; print optimal(4).counts", &[1.0, 2.0, 1.0], 0.0);
}

#[test]
fn nodes_find_kinks_and_jumps_of_the_noise() {
    assert_prints("basis 0; print optimal(3, sigma=0.1 + abs(x - 0.3)).points", &[0.3], 1e-14);
    let code = "basis 1; measure discrete([0.5, 1]); print optimal(100, sigma=where(x > 0.25, 1, 1000)).points";
    assert_prints(code, &[0.25, 1.0], 1e-12);
}

#[test]
fn noise_with_many_dips_does_not_trap_the_search() {
    assert!(numbers("basis 6; print optimal(1e5, sigma=1.01 + sin(40*x)).efficiency")[0] > 0.99999);
}

#[test]
fn many_given_points_count_in_full() {
    let code = "basis 3; old = linspace(-1, 0.5, 200); o = optimal 5 given=old\n\
                print o.error / error(nodes=concat(old, o), sigma=1), o.points[-1], o.efficiency > 0.99";
    assert_prints(code, &[1.0; 3], 1e-12);
}

#[test]
fn it_says_when_it_cannot_honour_the_set_up() {
    assert_refused("basis 2; noise ar1 0.5; optimal 6", "correlated");
    assert_refused("basis 1; noise sigma=[1, 2]; optimal 2", "a vector for particular nodes");
    assert_refused("basis 2; optimal 5 sigma=x^2", "sigma must be positive");
    assert_refused("basis 5; optimal 3", "needs 6 distinct nodes");
    assert_refused("basis 2; optimal 9 from=[-1, 1]", "give only 2");
    assert_refused("basis 2; optimal 4 from=0..10", "domain [0, 10]");
    assert_refused("basis 2; measure uniform on=[0, 5]; optimal 4", "domain [0, 5]");
    for (code, words) in [("sigma=2 + x", "weights gls"), ("target=exp(x)", "bias")] {
        let (mut outputs, code) = (Vec::new(), format!("o = optimal 2 degree=1 {code}"));
        Session::new().run(Source::new("test.ofit", &code), &mut outputs).unwrap();
        assert!(matches!(&outputs[..], [Output::Warning(text)] if text.contains(words)));
    }
}
