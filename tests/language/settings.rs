//! The set-up: what follows what, and overrides.

use crate::check;
use crate::support::{assert_prints, refusal};

#[test]
fn families_follow_the_domain_unless_they_have_their_own_interval() {
    check(&[
        ("nodes equispaced 3; domain [0, 4]; print nodes", "[0, 2, 4]"),
        ("nodes equispaced 3 on=[5, 7]; domain [0, 4]; print nodes", "[5, 6, 7]"),
        ("r = equispaced 3; nodes r; domain [0, 4]; print nodes, r", "[-1, 0, 1] [-1, 0, 1]"),
        ("measure arcsine; domain [0, 4]; measure", "arcsine on [0, 4]"),
        ("m = arcsine; measure m; domain [0, 4]; measure", "arcsine on [-1, 1]"),
        ("measure density(x) on=[0, 1]; domain [0, 4]; print round(measure.mass, 9)", "0.5"),
        ("nodes random 4; t = nodes.x; domain [-2, 2]; print all(nodes == 2*t)", "true"),
        ("basis legendre 1 normalized=false; domain [0, 4]; print basis[1](3)", "0.5"),
    ]);
}

#[test]
fn an_orthonormal_basis_follows_the_measure_but_nodes_do_not() {
    assert_prints("basis orthonormal 1; measure normal sd=2; print basis[1](1)", &[0.5], 1e-15);
    assert_prints(
        "basis orthonormal 1 of=normal; measure arcsine; print basis[1](3)",
        &[3.0],
        1e-15,
    );
    assert_prints(
        "measure normal; nodes gauss 2 of=measure; measure uniform; print nodes",
        &[-1.0, 1.0],
        1e-15,
    );
}

#[test]
fn overrides_apply_in_order_and_last_for_one_call() {
    let code = "nodes gauss 2; basis monomial 0\n\
                print matrix(nodes=equispaced(basis.degree + 1), degree=1, domain=[0, 3])\n\
                print domain, basis.degree, length(nodes)";
    check(&[(code, "[[1, 0], [1, 3]]\n[-1, 1] 0 2")]);
}

#[test]
fn sigma_on_a_question_keeps_the_correlation() {
    // The mean of two samples of variance σ² and correlation ρ has the variance σ²(1 + ρ)/2.
    let prelude = "nodes [-1, 1]; basis 0";
    assert_prints(&format!("{prelude}; noise ar1 0.5; print error(sigma=2)"), &[3.0], 1e-14);
    assert_prints(
        &format!("{prelude}; noise cov=[[2, 1], [1, 2]]; print error(sigma=2)"),
        &[3.0],
        1e-14,
    );
    assert_prints(&format!("{prelude}; noise ar1 0.5; noise sigma=2; print error"), &[2.0], 1e-14);
}

#[test]
fn the_default_domain_is_never_mixed_with_another_interval() {
    for setup in [
        "nodes linspace(0, 1, 5)",
        "nodes [-3, 0, 3]",
        "nodes hermite 5",
        "nodes gauss 5 on=[0, 1]",
        "nodes gauss 5; measure uniform on=[0, 1]",
        "nodes linspace(0, 1, 5); measure beta 2 5",
    ] {
        assert!(
            refusal(&format!("{setup}; error degree=0 sigma=1")).contains("domain ["),
            "{setup}"
        );
        let count = if setup.contains("[-3") { 3.0 } else { 5.0 };
        assert_prints(
            &format!("{setup}; domain [-1, 1]; print error(degree=0, sigma=1)"),
            &[1.0 / count],
            1e-14,
        );
    }
}

#[test]
fn settings_can_be_read_and_cleared() {
    check(&[
        ("nodes; target x^2; print target([1, 2]); target none; target", "none\n[1, 4]\nnone"),
        ("nodes [0, 1]; weights 1 + x; print weights", "[1, 2]"),
        ("domain [0, 1]; nodes [1]; a = 1; reset; print domain, nodes, a", "[-1, 1] none 1"),
        ("basis monomial 2; print length(basis), [q(2) for q in basis]", "3 [1, 2, 4]"),
    ]);
}

#[test]
fn a_family_gives_polynomials_by_degree_and_zeros_by_condition() {
    assert_prints(
        "t = chebyshev(2); print t[t > 0], (t[1]*t[1])(1)*pi",
        &[0.5f64.sqrt(), 2.0],
        1e-15,
    );
}

#[test]
fn underflowed_quadrature_weights_are_refused_where_they_matter() {
    let code = |degree| {
        format!("nodes laguerre 200; basis laguerre {degree}; print cond(weights=quadrature)")
    };
    assert_prints(&code(20), &[1.0], 1e-10);
    for degree in [185, 199] {
        assert!(refusal(&code(degree)).contains("below the range"));
    }
    assert!(refusal("nodes gauss 3; cond degree=2 weights=[1, 0, 1]").contains("positive weight"));
}
