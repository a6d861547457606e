//! The built-ins for vectors and matrices.

use orthofit::{Session, Source};

use crate::check;
use crate::support::{assert_prints, refusal, shown_in};

#[test]
fn vectors_are_made_and_rearranged() {
    check(&[
        (
            "print linspace(1, 0, 3), logspace(0, 2, 3), ones(1, 2)",
            "[1, 0.5, 0] [1, 10, 100] [[1, 1]]",
        ),
        (
            "print concat(0, 1..2, []), repeat([1, 2], 2), concat(identity(2), [5, 6])",
            "[0, 1, 2] [1, 2, 1, 2] [[1, 0], [0, 1], [5, 6]]",
        ),
        (
            "v = [3, -nan, 1, 3]; print sort(v), unique(v), argsort(v)",
            "[1, 3, 3, nan] [1, 3, nan] [2, 0, 3, 1]",
        ),
        (
            "print cumsum(1..3), diff([1, 4, 9]), reverse(1..2), sort(shuffle(1..3))",
            "[1, 3, 6] [3, 5] [2, 1] [1, 2, 3]",
        ),
        ("print size(zeros(2, 3)), length(zeros(2, 3)), length(\"né\")", "[2, 3] 2 2"),
        (
            "t = -1..1; print where(t > 0, t, 9), max(t, 0), round(2.5), round(pi, 2)",
            "[9, 9, 1] [0, 0, 1] 3 3.14",
        ),
    ]);
}

#[test]
fn reductions_keep_their_digits() {
    check(&[
        ("print sum([1e100, 1, -1e100]), sum(repeat(0.1, 1e6)), sum([inf, 1])", "1 100000 inf"),
        (
            "print std(1e9 + [1, 2, 3]), median([4, 1, 3, 2]), median([1, nan]), max([1, nan])",
            "1 2.5 nan nan",
        ),
        ("print argmin([3, 1, 1]), prod(1..5), dot([1, 2], [3, 4]), sum(1..4 > 2)", "1 120 11 2"),
    ]);
    assert_prints("print norm([3e200, 4e200]), norm([3e-200, 4e-200])", &[5e200, 5e-200], 1e-15);
}

#[test]
fn factorisations_match_worked_examples() {
    let root = 0.5f64.sqrt();
    assert_prints("print chol([[4, 2], [2, 5]])", &[2.0, 0.0, 1.0, 2.0], 1e-15);
    assert_prints("print qr([[3, 0], [4, 5]]).R", &[5.0, 4.0, 0.0, 3.0], 1e-15);
    assert_prints(
        "e = eig([[2, 1], [1, 2]]); print e.values, abs(e.vectors[0])",
        &[1.0, 3.0, root, root],
        1e-15,
    );
    assert_prints(
        "print pinv([[1, 1], [1, 1]]), norm([[1, 1], [1, 1]])",
        &[0.25, 0.25, 0.25, 0.25, 2.0],
        1e-15,
    );
    assert_prints("print [[1, 0], [1, 1], [1, 2]] \\ [0, 1, 4]", &[-1.0 / 3.0, 2.0], 1e-14);
    assert_prints(
        "A = [[1, 2], [3, 4]]; print inv(A), det(A), trace(A)",
        &[-2.0, 1.0, 1.5, -0.5, -2.0, 5.0],
        1e-15,
    );
}

#[test]
fn large_vectors_get_the_same_answers_on_threads() {
    check(&[(
        "v = 1..300000; w = v; print sum(2*v - w), sum(where(v > 1, 0, w)), w[-1]",
        "45000150000 1 300000",
    )]);
}

#[test]
fn random_numbers_follow_their_laws() {
    assert_prints(
        "print mean(rand(1e6)), std(rand(1e6))^2, std(randn(1e6))",
        &[0.5, 1.0 / 12.0, 1.0],
        5e-3,
    );
    assert_prints(
        "t = random(1e6, on=[1, 3]).x; print mean(t), std(t)^2, std(diff(t))^2",
        &[2.0, 1.0 / 3.0, 2.0 / 3.0],
        5e-3,
    );
}

#[test]
fn tables_label_their_columns_from_the_source() {
    check(&[
        ("table n^2, c=n^3 for n in 1..2", "n  n^2  c\n─  ───  ─\n1    1  1\n2    4  8"),
        (
            "table k^m for k in [3] each m in 1..2",
            "k  m = 1  m = 2\n─  ─────  ─────\n3      3      9",
        ),
    ]);
}

#[test]
fn a_table_has_each_column_once() {
    check(&[("table n, n^2 for n in [3]", "n  n^2\n─  ───\n3    9")]);
    assert!(crate::support::refusal("table a=[1], a=[2]").contains("two columns"));
}

#[test]
fn a_large_matrix_is_transposed_whole() {
    let code = "A = (1..1500)*(2..1001)'; B = A'; print size(B), B[-1, -1], B[3, 1400], sum(B)";
    check(&[(code, "[1000, 1500] 1501500 7005 564563625000")]);
}

#[test]
fn growing_a_variable_changes_no_copy_of_it() {
    check(&[
        ("v = [1]; for k in 1..2 { w = v; v = concat(v, v[-1] + 1, w) }; print w", "[1, 2, 1]"),
        ("v = [1]; f(k) = sum(v); for k in 1..3 { v = concat(v, f(k)) }; print v", "[1, 1, 2, 4]"),
        ("v = [1]; f(k) = { v = concat(v, k); v }; print f(2), v", "[1, 2] [1]"),
        ("l = [sin]; m = l; l = concat(l, [cos], 1..2); print length(l), length(m)", "4 1"),
        (r#"s = "a"; t = s; s = f"{s}b{s}"; s = s + "c" + s; print s, t"#, "abacaba a"),
        ("A = []; A = concat(A, [[1, 2]]); A = concat(A, [3, 4]); print A", "[[1, 2], [3, 4]]"),
    ]);
}

#[test]
fn a_variable_that_fails_to_grow_keeps_its_value() {
    let mut session = Session::new();
    shown_in(&mut session, r#"A = [[1, 2]]; v = [1]; s = "a""#);
    let loops = r#"for k in 0..1 { v = concat(v, 2); s = s + "b"; [1][k] }"#;
    for code in ["A = concat(A, 1..3)", "s = s + 1", loops] {
        assert!(session.run(Source::new("test.ofit", code), &mut Vec::new()).is_err());
    }
    assert_eq!(shown_in(&mut session, "print A, v, s"), "[[1, 2]] [1] a");
}

#[test]
fn unique_takes_text() {
    check(&[(r#"print unique(["b", "a", "b"])"#, r#"["a", "b"]"#)]);
    assert!(refusal(r#"unique(["b", 1])"#).contains("must be a string"));
}

#[test]
fn rounding_to_places_goes_by_the_decimal_shown_at_any_size() {
    check(&[
        ("print round(1e307, 2), round(-1e-30, 35), round(2.5e-30, 30)", "1e307 -1e-30 3e-30"),
        ("print round([1.005, -2.675, 0.994, 0.004, nan], 2)", "[1.01, -2.68, 0.99, 0, nan]"),
        ("print round(123456789012345.67, 5), round(4e-31, 29)", "123456789012345.67 0"),
    ]);
}

#[test]
fn a_result_in_range_does_not_overflow_on_the_way() {
    let code = "v = [1e308, 1e308]; w = [-1e200, 1e200, 1e-200]
        print mean(v), sum(concat(v, -1e308)), prod(w), prod(1/w), det(diag(w)), det(diag(1/w))";
    assert_prints(code, &[1e308, 1e308, -1e200, -1e-200, -1e200, -1e-200], 1e-15);
    check(&[("print prod([1e200, 1e200]), prod([0, inf]), det(ones(3, 3))", "inf nan 0")]);
}
