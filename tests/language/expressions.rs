//! Operators, ranges, indices, strings and display.

use crate::check;
use crate::support::refusal;

#[test]
fn operators_bind_as_in_mathematics() {
    check(&[
        ("print -2^2, 2^3^2, 2^-1, 2^-1^2, 7 - 2 - 1, 8/4/2, 2*-3", "-4 512 0.5 0.5 4 1 -6"),
        ("print 1..2+3, 1..3 < 2, -2..0", "[1, 2, 3, 4, 5] [true, false, false] [-2, -1, 0]"),
        ("print not 1 > 2 and 1 > 2, 1 < 2 or 1 < 2 and 1 > 2", "false true"),
        ("print false and unknown, true or unknown", "false true"),
        ("print 1., .5, 1E3, mod(-1, 3), mod(1, -3), sign(0)", "1 0.5 1000 2 -2 0"),
    ]);
}

#[test]
fn spaces_never_change_the_arithmetic() {
    check(&[
        ("a = 1; b = 2; print a - b, a-b, a- b, (a -b), -b", "-1 -1 -1 -1 -2"),
        ("print -1 + 3", "2"),
        ("y = 5 -1; z = 2*y -1; print y z [y]", "4 7 [4]"),
        ("print (1 + 2)*3", "9"),
        ("print [k -1 for k in 1..2]", "[0, 1]"),
    ]);
}

#[test]
fn ranges_hold_the_decimals_that_were_meant() {
    check(&[
        ("print 0..0.3 step 0.1, 0.7..0.9 step 0.1", "[0, 0.1, 0.2, 0.3] [0.7, 0.8, 0.9]"),
        ("print 5..1, 5..1 step -2, 0..1 step 0.4", "[] [5, 3, 1] [0, 0.4, 0.8]"),
        ("r = 0..pi step pi/7; print length(r), r[-1] == pi", "8 true"),
        ("step = 0.5; print 0..1 step step, step", "[0, 0.5, 1] 0.5"),
    ]);
}

#[test]
fn indices_start_at_zero_and_count_back_from_the_end() {
    check(&[
        ("v = 1..5; print v[0], v[-1], v[-2..], v[..1], v[1..-2]", "1 5 [4, 5] [1, 2] [2, 3, 4]"),
        ("v = 1..3; print v[2..1], v[3..], v[-1..0 step -1]", "[] [] [3, 2, 1]"),
        ("v = 1..4; print v[1.. step 2], v[.. step -1]", "[2, 4] [4, 3, 2, 1]"),
        ("v = 1..5; print v[[0, -1]], v[v > 1 and v < 4]", "[1, 5] [2, 3]"),
        (
            "A = [[1, 2], [3, 4]]; print A[1], A[.., 0], A[0, -1], A[.., 1..]",
            "[3, 4] [1, 3] 2 [[2], [4]]",
        ),
        ("print [sin, \"a\", [1, 2]][2][1]", "2"),
    ]);
}

#[test]
fn assigning_to_a_part_leaves_copies_alone() {
    check(&[
        (
            "v = 1..4; w = v; v[v > 2] = 0; v[0..1] = [7, 8]; print v, w",
            "[7, 8, 0, 0] [1, 2, 3, 4]",
        ),
        (
            "A = zeros(2, 2); A[.., 0] = [1, 2]; A[1] = [5, 6]; A[0, 1] = 9; print A",
            "[[1, 9], [5, 6]]",
        ),
        ("v = [1, 2]; f(t) = { v[0] = t; v }; print f(5), v", "[5, 2] [1, 2]"),
        ("m = [1, 2] > 1; m[0] = true; print m; m[0] = 5; print m", "[true, true]\n[5, 1]"),
    ]);
}

#[test]
fn matrices_multiply_and_vectors_work_element_by_element() {
    check(&[
        (
            "G = [[2, 1], [1, 3]]; c = [1, 2]; print c'*G*c, G*c, c*c, G^2",
            "18 [4, 7] [1, 4] [[5, 5], [5, 10]]",
        ),
        (
            "c = [1, 2]; print c*c', c'', 2^c, identity(2)^0",
            "[[1, 2], [2, 4]] [1, 2] [2, 4] [[1, 0], [0, 1]]",
        ),
        ("Q = identity(2)[.., 0..0]; v = [3, 4]; print v - Q*(Q'*v)", "[0, 4]"),
        (
            "print [[2, 0], [0, 4]] \\ [1, 1], [[2, 0], [0, 4]]^-2",
            "[0.5, 0.25] [[0.25, 0], [0, 0.0625]]",
        ),
    ]);
}

#[test]
fn comprehensions_have_their_own_variables() {
    check(&[
        ("k = 9; print [k for k in 1..6 if mod(k, 2) == 0], k", "[2, 4, 6] 9"),
        (
            "print [[i*j for j in 1..2] for i in 1..2], [i + j for i in 1..2 for j in 1..i]",
            "[[1, 2], [2, 4]] [2, 3, 4]",
        ),
        (
            "print sum([1, 2]*k for k in 1..3), max(-k for k in 1..3), sum(k for k in [])",
            "[6, 12] -1 0",
        ),
    ]);
}

#[test]
fn strings_have_no_escapes_and_format_as_in_python() {
    check(&[
        (r##"print "C:\data", "#{a}", "a" + "b" == "ab""##, r"C:\data #{a} true"),
        (
            r#"print f"{pi:8.3f}|{pi:<9.2e}|{12345.678:.3g}|{0.5:.1%}""#,
            "   3.142|3.14e+00 |1.23e+04|50.0%",
        ),
        (r#"print f"{-3:04d}|{[1, 2.5]:+.1f}|{{{1/4}}}|{"a":>3}""#, "-003|[+1.0, +2.5]|{0.25}|  a"),
    ]);
}

#[test]
fn print_is_exact_and_display_is_rounded() {
    check(&[
        ("print 0.1 + 0.2, 1e21, 1/0, 0/0; 0.1 + 0.2", "0.30000000000000004 1e21 inf nan\n0.3"),
        ("digits 3; pi; 1..100", "3.14\n[1, 2, 3, 4, …, 97, 98, 99, 100] (100 values)"),
    ]);
}

#[test]
fn the_end_of_a_range_counts_from_the_back_only_after_a_written_minus() {
    check(&[
        ("v = 1..4; print [sum(v[0..k - 1]) for k in 0..4]", "[0, 1, 3, 6, 10]"),
        ("v = 1..4; print [sum(v[-k..]) for k in 0..4]", "[0, 4, 7, 9, 10]"),
        ("v = 1..4; k = 0; print v[..k - 2], v[k - 1..0 step -1], v[k - 1]", "[] [] 4"),
        ("v = 1..4; k = 1; print v[0..-k - 1], v[-1 + k..1]", "[1, 2, 3] [1, 2]"),
        ("v = 1..3; k = 0; v[0..k - 1] = 9; print v", "[1, 2, 3]"),
        ("A = [[1, 2], [3, 4]]; k = 0; print A[0, 0..k - 1], [sin, cos][0..k - 1]", "[] []"),
    ]);
    assert!(refusal("v = 1..4; k = 0; v[k - 1..2]").contains("begins with a minus sign"));
}

#[test]
fn dotted_operators_work_element_by_element() {
    let with_matrix = |code: &str| format!("M = [[1, 2], [3, 4]]; print {code}");
    check(&[
        (&with_matrix("M.^2, M .* M"), "[[1, 4], [9, 16]] [[1, 4], [9, 16]]"),
        (&with_matrix("12./M, 2.^M"), "[[12, 6], [4, 3]] [[2, 4], [8, 16]]"),
        ("v = 1..2; print -v.^2, 1 + v.*v./2, 2.^3.^2, v'.*v'", "[-1, -4] [1.5, 3] 512 [1, 4]"),
        ("print roots(x.^2 - 8./2), (polynomial([0, 1]).^2)(3)", "[-2, 2] 9"),
    ]);
    assert!(refusal(&with_matrix("M.*[1, 2]")).contains("sizes do not match"));
}

#[test]
fn an_index_after_a_row_picks_from_that_row() {
    check(&[(
        "A = [[1, 2], [3, 4]]; print A[1][0], A[-1][..], A[0..1][1], A[.., 1][0], (2*A)[0][-1]",
        "3 [3, 4] [3, 4] 2 4",
    )]);
    assert!(refusal("A = ones(2, 3); A[1][3]").contains("out of range for 3 columns"));
    assert!(refusal("v = [1, 2]; v[0][0]").contains("cannot be indexed"));
}
