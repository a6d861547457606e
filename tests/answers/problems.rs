//! Problems drawn from `catalogue.txt`, each with its constants and one of several spellings.

use crate::dice::Dice;
use crate::exact::{evaluate, tokens};

const CATALOGUE: &str = include_str!("catalogue.txt");

/// Definitions and an argument that mean `FORMULA`, which is `BODY` in `t`. They branch at `PLACE`.
const SPELLINGS: [(&str, &str); 11] = [
    ("", "FORMULA"),
    ("", "FORMULA"),
    ("f(t) = BODY; ", "f(x)"),
    ("f(t) = { v = [t, BODY]; v[1] }; ", "f(x)"),
    ("f(t) = { s = 0; for k in 1..2 { s = s + (BODY)/2 }; s }; ", "f(x)"),
    ("", "sum([0.25, 0.75]*(FORMULA))"),
    ("f(t) = { if t < PLACE { return BODY }; BODY }; ", "f"),
    ("f(t) = { if t < -1e305 { return 0 }; BODY }; ", "f"),
    ("f(t) = if t > PLACE { y = BODY; y } else { BODY }; ", "f"),
    ("", "where(x < PLACE, FORMULA, FORMULA)"),
    ("", "max(-1e305, FORMULA, -2e305)"),
];
/// A formula with a branch is no polynomial, so polynomials take only the first spellings.
const WITHOUT_BRANCHES: usize = 6;

pub struct Problem {
    pub family: &'static str,
    /// Its line in the catalogue.
    pub line: usize,
    pub code: String,
    /// `None` if there is no finite answer.
    pub truth: Option<Vec<f64>>,
}

fn replaced(text: &str, name: &str, with: &str) -> String {
    tokens(text).into_iter().map(|token| if token == name { with } else { token }).collect()
}

fn literal(value: f64) -> String {
    if value < 0.0 { format!("({value:?})") } else { format!("{value:?}") }
}

/// The family, line number and text of each template.
fn templates() -> Vec<(&'static str, usize, &'static str)> {
    let (mut family, mut found) = ("", Vec::new());
    for (line, text) in (1..).zip(CATALOGUE.lines()) {
        match text.strip_prefix('[') {
            Some(heading) => family = heading.trim_end_matches(']'),
            None if text.is_empty() || text.starts_with('#') => {}
            None => found.push((family, line, text)),
        }
    }
    found
}

impl Problem {
    /// Consecutive seeds go through the templates in turn.
    pub fn new(seed: usize) -> Self {
        let (templates, mut dice) = (templates(), Dice::new(seed as u64));
        let (family, line, text) = templates[seed % templates.len()];
        let mut parts: Vec<String> =
            text.split(['|', ';']).map(|part| part.trim().into()).collect();
        let mut place = 0.3;
        while parts.len() > 2 {
            let draw = parts.remove(0);
            let (name, form) = draw.split_once('=').unwrap();
            let value = evaluate(form, &mut dice)[0];
            place = if name == "c" { value } else { place };
            parts.iter_mut().for_each(|part| *part = replaced(part, name, &literal(value)));
        }
        let (before, rest) = parts[0].split_once('{').unwrap_or((&parts[0], ""));
        let code = match rest.split_once('}') {
            None => format!("print {before}"),
            Some((formula, after)) => {
                let count = if family.starts_with("polynomial") {
                    WITHOUT_BRANCHES
                } else {
                    SPELLINGS.len()
                };
                let (definitions, argument) = dice.pick(&SPELLINGS[..count]);
                format!("{definitions}print {before}{argument}{after}")
                    .replace("FORMULA", formula)
                    .replace("BODY", &replaced(formula, "x", "t"))
                    .replace("PLACE", &literal(place))
            }
        };
        let truth = (parts[1] != "none").then(|| evaluate(&parts[1], &mut dice));
        Self { family, line, code, truth }
    }
}
