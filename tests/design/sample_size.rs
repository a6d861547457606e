use crate::assert_refused;
use crate::support::assert_prints;

#[test]
fn a_mean_needs_the_variance_over_the_tolerance() {
    assert_prints("nodes gauss 3; basis 0; print samples_needed(0.0007, sigma=2)", &[5715.0], 0.0);
    assert_prints("nodes gauss 3; basis 4; print samples_needed(9, sigma=2)", &[5.0], 0.0);
}

#[test]
fn the_count_meets_the_tolerance_and_one_fewer_does_not() {
    let cases = [
        ("equispaced(n)", "noise sigma=0.1"),
        ("chebyshev(n)", "noise ar1 0.5 sigma=0.1; target exp(x)"),
        ("random(n, seed=3)", "noise sigma=0.1 + x^2/10; weights gls"),
        ("optimal(n)", "noise sigma=0.1"),
    ];
    for (family, settings) in cases {
        let code = format!(
            "basis 3; {settings}; at(n) = {family}; nodes at(4); n = samples_needed(0.001)\n\
             print error(nodes=at(n)) <= 0.001, error(nodes=at(n - 1)) > 0.001"
        );
        assert_prints(&code, &[1.0, 1.0], 0.0);
    }
}

#[test]
fn a_tolerance_out_of_reach_is_refused_with_its_cause() {
    let ask = |settings: &str| format!("nodes equispaced 9; basis 1; noise sigma=0.1; {settings}");
    assert_refused(&ask("target x^2; samples_needed 1e-4"), "bias");
    // The best line leaves 4/45, but the one that Chebyshev nodes tend to leaves 7/60.
    assert_refused(&ask("target x^2; nodes chebyshev 5; samples_needed 0.1"), "bias");
    assert_refused(
        &ask("k(s, t) = exp(-abs(s - t)); samples_needed 0.01 cov=k"),
        "correlated noise",
    );
    assert_refused(&ask("samples_needed 1e-14"), "about 2e12");
    assert_refused(&ask("samples_needed 0"), "must be positive");
    assert_refused(&ask("samples_needed 0.1 nodes=[-1, 1]"), "listed");
    assert_refused(&ask("samples_needed 0.1 sigma=ones(9)"), "`noise` has listed values");
    assert_refused(&ask("samples_needed 0.1 weights=ones(9)"), "`weights` has listed values");
}
