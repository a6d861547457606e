//! Random function bodies. They stay with short binary fractions, so rounding decides no branch.

use crate::dice::Dice;

// A capital stands for a random part: Number, Condition, Vector, Statements, Atom, Local or Jump.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(A*t)",
    "(N/2)",
    "(-A)",
    "abs(N)",
    "max(N, N)",
    "min(N, A, N)",
    "sum(V)",
    "max(V)",
    "min(V)",
    "mean(V)",
    "dot(V, [1, -2, 0.5, 0])",
    "where(C, N, N)",
    "g(N)",
    "v[2]",
    "v[-1]",
    "sum(v[1..2])",
    "(if C { N } else { N })",
    "sum(j*A for j in 1..3 if j != 2)",
];
const CONDITIONS: &[&str] = &[
    "N < N",
    "N >= A",
    "t > 0.25",
    "t <= -0.5",
    "A == A",
    "(C and C)",
    "(C or C)",
    "(not C)",
    "true",
];
const VECTORS: &[&str] = &[
    "v",
    "[N, A, A, N]",
    "(V + A)",
    "(V - V)",
    "abs(V)",
    "[N + j for j in 0..3]",
    "[v[3 - j] for j in 0..3]",
    "where(v > A, V, A)",
];
const STATEMENTS: &[&str] = &[
    "L = N",
    "L = L + N",
    "v = V",
    "v[1] = N",
    "if C { S }",
    "if C { S } else { S }",
    "if C { S } else if C { S } else { return N }",
    "if C { return N }",
    "L = if C { L = N; N } else { N }",
    "for k in 0..2 { L = L + v[k]; if C { J }; S }",
    "for w in V { if w > A { S; J }; L = L - w }",
    "for k in 1..2 { for i in 0..k { if C { J }; L = L + i }; S }",
    "n = 0; while n < 3 { n = n + 1; if C { J }; L = N + n }",
    "h(u) = { if u > A { return u - a }; b = u + 1; b }; L = N; L = h(N)",
];
const FUNCTION: &str = "f(t) = { a = t; b = 0.5; v = [t, 1, -t, 2]; \
    g(u) = if u < 0 { a - u } else { u/2 }; S; S; N + a + 2*b + v[1] }";

/// Deeper bodies have thousands of paths, which nobody writes.
const DEPTH: usize = 3;

fn expand(pattern: &str, depth: usize, dice: &mut Dice) -> String {
    let part = |letter: char| {
        let choices: &[&str] = match (letter, depth) {
            ('A', _) | ('N', 0) => &["t", "t", "a", "b", "1", "0.25", "(-0.5)", "3"],
            ('C', 0) => &["t < 0", "a > b", "t >= 0.5"],
            ('V', 0) => &["v"],
            ('S', 0) => &["L = A + 1"],
            ('N', _) => NUMBERS,
            ('C', _) => CONDITIONS,
            ('V', _) => VECTORS,
            ('S', _) => STATEMENTS,
            ('L', _) => &["a", "b"],
            ('J', _) => &["break", "continue", "return A"],
            _ => return letter.to_string(),
        };
        expand(dice.pick(choices), depth.saturating_sub(1), dice)
    };
    pattern.chars().map(part).collect()
}

/// The definition of a function `f`.
pub fn function(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    expand(FUNCTION, 1 + dice.below(DEPTH), &mut dice)
}
