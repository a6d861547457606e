//! Guessing which name was meant.

use super::{Diagnostic, State};
use crate::syntax::Span;

/// Names from MATLAB, numpy, R and mathematics, with what to write here.
const FOREIGN: [(&str, &str); 49] = [
    ("ln", "log"),
    ("len", "length"),
    ("numel", "length"),
    ("shape", "size"),
    ("eye", "identity"),
    ("sd", "std"),
    ("avg", "mean"),
    ("average", "mean"),
    ("arcsin", "asin"),
    ("arccos", "acos"),
    ("arctan", "atan"),
    ("disp", "print"),
    ("println", "print"),
    ("printf", "print"),
    ("fprintf", "print"),
    ("cat", "concat"),
    ("append", "concat"),
    ("polyfit", "fit"),
    ("lm", "fit"),
    ("cholesky", "chol"),
    ("inverse", "inv"),
    ("quad", "integrate"),
    ("integral", "integrate"),
    ("leggauss", "gauss"),
    ("read_csv", "load"),
    ("readtable", "load"),
    ("exit", "quit"),
    ("who", "vars"),
    ("clear", "reset"),
    ("ifelse", "where"),
    ("rnorm", "randn"),
    ("runif", "rand"),
    ("gaussian", "normal"),
    ("equidistant", "equispaced"),
    ("True", "true"),
    ("False", "false"),
    ("TRUE", "true"),
    ("FALSE", "false"),
    ("NA", "nan"),
    ("π", "pi"),
    ("degree", "basis"),
    ("rep", "repeat"),
    ("subplot", "panels"),
    ("vander", "matrix"),
    ("sorted", "sort"),
    ("seq", "linspace"),
    ("cheb", "chebyshev"),
    ("source", "run"),
    ("power", "monomial"),
];

/// Names whose meaning takes more than another name.
const ADVICE: [(&[&str], &str); 13] = [
    (&["auto"], "it is a word, so it goes in quotes: `degree=\"auto\"`"),
    (&["ans"], "`ans` is the last value shown, and none has been yet"),
    (&["e"], "Euler's number is `exp(1)`, and e^x is `exp(x)`"),
    (
        &["x"],
        "`x` is a formula's variable in `plot`, `integrate` and the like; elsewhere set it first, as in `x = linspace(-1, 1, 50)`",
    ),
    (&["end"], "a block closes with `}`, and the last element is `v[-1]`"),
    (&["range", "arange"], "a range is written `0..9`, or `0..1 step 0.1`"),
    (&["sigma"], "noise is set with `noise sigma=0.1`, or for one question with `error sigma=0.1`"),
    (&["def", "function", "lambda"], "a function is written `f(t) = t^2`"),
    (&["transpose"], "the transpose is written `A'`"),
    (&["solve", "lstsq"], "a system is solved with `A \\ b`"),
    (&["polyval"], "a polynomial is called like a function: `polynomial([1, 2])(t)`"),
    (&["semilogy", "semilogx", "loglog"], "`plot` takes the options `logx` and `logy`"),
    (
        &["np", "numpy", "math", "import"],
        "nothing needs importing: write `sin(t)` or `linspace(0, 1, 5)`",
    ),
];

/// The candidate that is closest to `name`, if any is close.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let name = name.to_lowercase();
    let length = name.chars().count();
    let distance = |candidate: &S| {
        let candidate = candidate.as_ref().to_lowercase();
        let edits = strsim::osa_distance(&name, &candidate);
        let is_short_form = length >= 3 && candidate.starts_with(&name);
        if is_short_form { edits.min(1) } else { edits * 2 }
    };
    let scored = candidates.into_iter().map(|candidate| (distance(&candidate), candidate));
    let close = scored.filter(|(score, _)| *score <= (length / 3).min(3) * 2 + 1);
    close.min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
}

/// Points `error` at `span`, and offers the nearest of `names`, or else lists them.
pub fn among<S: AsRef<str>>(
    error: Diagnostic,
    span: &Span,
    names: &[S],
    plural: &str,
) -> Diagnostic {
    if let Some(name) = nearest(span.text(), names) {
        return error.correct(span, name.as_ref());
    }
    let quoted: Vec<_> = names.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    match quoted.is_empty() {
        true => error.at(span),
        false => error.at(span).help(format!("its {plural} are {}", quoted.join(", "))),
    }
}

pub fn unknown_name(span: &Span, state: &State) -> Diagnostic {
    let name = span.text();
    let error = Diagnostic::new(format!("unknown name `{name}`")).at(span);
    if let Some((_, advice)) = ADVICE.iter().find(|(names, _)| names.contains(&name)) {
        return error.help(*advice);
    }
    let foreign = FOREIGN.iter().find(|(foreign, _)| *foreign == name).map(|&(_, ours)| ours);
    let variables = state.variables().map(|variable| &*variable.name);
    let builtins = state.builtins().map(|builtin| builtin.name);
    let known = variables.chain(builtins.collect::<Vec<_>>());
    match foreign.or_else(|| nearest(name, known)) {
        Some(meant) if span.line_with(meant) == meant => {
            error.help(format!("did you mean `{meant}`?"))
        }
        Some(meant) => error.help(format!("did you mean `{meant}`? `{}`", span.line_with(meant))),
        None => error
            .help(format!("give it a value first, as in `{name} = 1`; `help` lists the built-ins")),
    }
}
