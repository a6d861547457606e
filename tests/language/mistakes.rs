//! Each kind of mistake, with the message that it gets.

use crate::support::refusal;

fn messages(programs: &[&str]) -> String {
    programs.iter().map(|code| refusal(code)).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn habits_from_other_languages() {
    insta::assert_snapshot!(messages(&[
        "print 2x",
        "y = 2(x + 1)",
        "y = x**2",
        "y = v[1:3]",
        "y = A @ v",
        "x = 1 % one",
        "v = [1 -2 3]",
        "v = [1 -2]",
        "A = [1, 2; 3, 4]",
        "print 1:30",
        "v = 0:0.1:1",
        "x = −3",
        "print “hi”",
        "print 'hi'",
        "s += 1",
        "for k = 1..3 { k }",
        "for k in v:",
        "x = {1, 2}",
        "if a { 1 } elif b { 2 }",
        "if a = 1 { 2 }",
        "print 0 < x < 1",
        "n = 1_000",
        "print ln(2)",
    ]));
}

#[test]
fn unfinished_or_broken_syntax() {
    insta::assert_snapshot!(messages(&[
        "x = (1 + 2",
        "x = 1 + 2)",
        "x = 1 + * 2",
        "print \"hi",
        "print f\"{1 +}\"",
        "print f\"{pi:q}\"",
        "for k in 1..3\n  print k",
        "in = 3",
        "f(1) = 2",
        "break",
        "x = 1e999",
    ]));
}

#[test]
fn spaces_that_could_change_the_arithmetic() {
    insta::assert_snapshot!(messages(&[
        "a = 1\nprint a -2",
        "a = 1\ny = a -2",
        "measure normal 1 -2",
        "y = sin (1) + 1",
        "print sin (1) + 1",
        "print gauss 5",
        "v = [1]\ny = v [0]",
        "nodes gauss 9\ntable error degree=d for d in 1..3",
    ]));
}

#[test]
fn names_and_arguments() {
    insta::assert_snapshot!(messages(&[
        "nodes guass 5",
        "error sigam=1",
        "nodes gauss",
        "nodes gauss 2.5",
        "domain 0 1",
        "nodes 5",
        "nodes = gauss(5)",
        "measure gauss 3",
        "print gauss(3).weights",
        "gauss 3 on=[0, 1] on=[1, 2]",
        "f(t) = t\nf(1, 2)",
        "help gaus",
        "help eigenvalues",
        "noise sigma=0,1",
        "integrate x^2 measure=normal",
        "x = 0.1\nnoise sigma=x",
        "plot sin(x), linewidth=2",
        "run \"nowhere.ofit\"",
    ]));
}

#[test]
fn values_of_the_wrong_kind() {
    insta::assert_snapshot!(messages(&[
        "[1, 2] + [1, 2, 3]",
        "identity(2)*[1, 2, 3]",
        "v = [1]\nv(0)",
        "[1, 2][2]",
        "[1, 2][0.5]",
        "if 1 { 2 }",
        "f(t) = if t > 0 { t } else { 0 }\nf([1, 2])",
        "f(t) = { y = t }\nprint f(1)",
        "f(t) = t\nf - 1",
        "for k in 0..2 { y = [1, 2][k] }",
        "inv([[1, 1], [1, 1]])",
        "chol([[1, 2], [2, 1]])",
        "assert 1..3 < 3",
        "print 0..1 step 0",
    ]));
}

#[test]
fn set_ups_that_have_no_answer() {
    insta::assert_snapshot!(messages(&[
        "error sigma=1",
        "nodes gauss 3\nerror sigma=1",
        "nodes gauss 3\nerror degree=2",
        "nodes equispaced 45\nbasis legendre 60\nerror sigma=0.1",
        "noise sigma=-1",
        "domain [1, 1]",
        "nodes [-1, nan]",
        "nodes linspace(0, 1, 5)\nerror degree=2 sigma=1",
        "nodes gauss 5\nmeasure uniform on=[0, 1]\nerror degree=2 sigma=1",
        "print random(3).w",
    ]));
}

#[test]
fn a_command_inside_another_is_shown_as_a_call() {
    assert!(refusal("print error sigma=1").contains("`print error(sigma=1)`"));
}
