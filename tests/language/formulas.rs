//! Formulas in `x`: whose `x` it is, what they remember, and compiled against interpreted.

use crate::check;
use crate::support::shown;

#[test]
fn where_a_function_is_wanted_x_is_the_formulas_own() {
    check(&[
        ("x = [5, 6]; target x^2; print target(3), x", "9 [5, 6]"),
        ("x = [5, 6]; g(t) = t*x[0]; target g(x); print target(2)", "10"),
        ("f(x) = { target x + 1; x }; print f(7), target(1)", "7 2"),
    ]);
}

#[test]
fn where_data_would_do_a_users_vector_x_wins() {
    check(&[
        ("nodes [1, 2]; x = [5, 6]; weights x; print weights", "[5, 6]"),
        ("nodes [1, 2]; f(x) = { weights x; 0 }; n = f(5); print weights", "[5, 5]"),
    ]);
}

#[test]
fn a_stored_formula_keeps_the_values_of_its_names() {
    check(&[
        ("c = 2; target c*x; c = 0; print target(3)", "6"),
        ("c = [2, 3]; f(t) = sum(c*t); target f; c = 0; f(t) = 0; print target(2)", "10"),
    ]);
}

#[test]
fn a_formula_gives_what_the_interpreter_gives() {
    let functions = [
        "f(t) = if t < 0 { -t } else if t < 1 { sqrt(t) } else { [1, 2][1] }",
        "f(t) = if t > 9 { [1][5] } else { t }",
        "f(t) = { s = 0; for c in [1, 2, 3] { s = s*t + c }; s }",
        "f(t) = sum(cos(k*t) for k in 1..2) + max(t, 0) + where(t > 0 and not t > 1, 1, 0)",
        "f(t) = { n = 0; while n < t { n = n + 1 }; n }",
        "g(t, k) = if k == 0 { 1 } else { t*g(t, k - 1) }; f(t) = g(t, 3) + g(t, 100)",
        "f(t) = if t <= 0 { 0 } else { 1 + f(t - 1) }",
        "basis 3; f(t) = basis[2](t/2) + norm([t, 1])",
    ];
    for function in functions {
        let direct = shown(&format!("{function}; print [f(t) for t in -2..2 step 0.25]"));
        for formula in ["f", "f(x)"] {
            let stored =
                shown(&format!("{function}; target {formula}; print target(-2..2 step 0.25)"));
            assert_eq!(stored, direct, "for `{function}`");
        }
    }
}
