//! Guessing which name was meant.

use super::{Builtin, Diagnostic, State};
use crate::syntax::Span;

/// Names from MATLAB, numpy, R and mathematics, with the one here that takes the same arguments
/// and means the same.
const FOREIGN: &[(&str, &str)] = &[
    ("ln", "log"),
    ("len", "length"),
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
    ("append", "concat"),
    ("cholesky", "chol"),
    ("inverse", "inv"),
    ("leggauss", "gauss"),
    ("read_csv", "load"),
    ("readtable", "load"),
    ("exit", "quit"),
    ("who", "vars"),
    ("ifelse", "where"),
    ("gaussian", "normal"),
    ("equidistant", "equispaced"),
    ("True", "true"),
    ("False", "false"),
    ("TRUE", "true"),
    ("FALSE", "false"),
    ("NA", "nan"),
    ("π", "pi"),
    ("rep", "repeat"),
    ("sorted", "sort"),
    ("cheb", "chebyshev"),
    ("source", "run"),
];

/// Names whose meaning takes more than another name.
const ADVICE: &[(&[&str], &str)] = &[
    (&["numel"], "`length(v)` counts a vector's elements, and `prod(size(A))` a matrix's"),
    (&["printf", "fprintf", "sprintf"], "formats go in an `f` string: `print f\"pi = {pi:.3f}\"`"),
    (&["degree"], "the degree is set with `basis 5`, or for one question with `error degree=5`"),
    (&["cat"], "`print` writes values, and `concat` joins vectors"),
    (
        &["polyfit", "lm"],
        "a polynomial is fitted with `fit(xs, ys, degree=2)`, whose `.coeffs` start with the constant",
    ),
    (&["quad", "integral"], "an integral is written `integrate(exp(x), on=[0, 1])`"),
    (&["clear"], "`reset` restores the settings; variables last until the session ends"),
    (
        &["rnorm"],
        "`randn(5)` draws from the standard normal law; shift and scale it: `3 + 2*randn(5)`",
    ),
    (
        &["runif"],
        "`rand(5)` draws between 0 and 1, and `random(5, on=[2, 3]).x` between other ends",
    ),
    (&["subplot"], "plots stand side by side in `panels plot(sin(x)), plot(cos(x))`"),
    (&["vander"], "the powers of some points are `matrix(nodes=[1, 2, 3], basis=monomial(2))`"),
    (&["power", "pow"], "a power is written `2^3`, and the basis of powers is `monomial(3)`"),
    (&["auto"], "it is a word, so it goes in quotes: `degree=\"auto\"`"),
    (&["ans"], "`ans` is the last value shown, and none has been yet"),
    (&["e"], "Euler's number is `exp(1)`, and e^x is `exp(x)`"),
    (
        &["x"],
        "`x` is a formula's variable in `plot`, `integrate` and the like; elsewhere set it first, as in `x = linspace(-1, 1, 50)`",
    ),
    (&["end"], "a block closes with `}`, and the last element is `v[-1]`"),
    (&["range", "arange", "seq"], "a range includes both its ends: `0..9`, or `0..1 step 0.1`"),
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

/// The closest to `name` of the user's own columns or files, if any is close.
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

/// The candidate that `name` is a slip of the fingers for.
pub fn misspelt<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let letters = |word: &str| word.to_lowercase().chars().collect::<Vec<_>>();
    let typed = letters(name);
    let slips = candidates.into_iter().filter(|meant| is_slip(&typed, &letters(meant.as_ref())));
    slips.min_by_key(|meant| strsim::osa_distance(name, meant.as_ref()))
}

/// A word that is merely near another often names something else, and then it differs in a digit or
/// at an end (`xsigma`, `asinh`, `log1p`), is short (`fft`, `cov`), or is a stem (`var`).
fn is_slip(typed: &[char], meant: &[char]) -> bool {
    /// A word may have one wrong letter for this many that it has.
    const LETTERS_PER_EDIT: usize = 5;
    let edits = strsim::generic_damerau_levenshtein(typed, meant);
    let with = |change: fn(&mut Vec<char>)| {
        let mut words = [typed.to_vec(), meant.to_vec()];
        words.iter_mut().for_each(change);
        words[0] == words[1]
    };
    let has_same_ends = (typed.first(), typed.last()) == (meant.first(), meant.last());
    match edits {
        0 => true,
        _ if typed.len() < 3 || !with(|word| word.retain(char::is_ascii_digit)) => false,
        // Two letters swapped, or one doubled or not.
        1 if with(|word| word.sort_unstable()) || with(Vec::dedup) => true,
        // A letter left out inside, or the last of a long word, or a plural.
        1 if typed.len() < meant.len() && has_same_ends => true,
        1 if meant.len() >= LETTERS_PER_EDIT && typed.len() < meant.len() => {
            meant.starts_with(typed)
        }
        1 if typed == [meant, &['s']].concat() => true,
        _ => has_same_ends && edits <= typed.len() / LETTERS_PER_EDIT,
    }
}

/// Points `error` at `span`, and offers the one of `names` that it misspells, or else lists them.
pub fn among<S: AsRef<str>>(
    error: Diagnostic,
    span: &Span,
    names: &[S],
    plural: &str,
) -> Diagnostic {
    if let Some(name) = misspelt(span.text(), names) {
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
    match foreign.or_else(|| misspelt(name, known)) {
        Some(meant) if span.line_with(meant) == meant => {
            error.help(format!("did you mean `{meant}`?"))
        }
        Some(meant) => error.help(format!("did you mean `{meant}`? `{}`", span.line_with(meant))),
        None => {
            let error = error.help("orthofit has no such built-in, and no variable has this name");
            match &mentions(name, state)[..] {
                [] => error.help("`help` lists what there is"),
                pages => error.help(format!("for what is near, see {}", pages.join(", "))),
            }
        }
    }
}

/// The commands for the help pages that speak of `name`: first those that have it in their summary.
fn mentions(name: &str, state: &State) -> Vec<String> {
    const MOST: usize = 4;
    /// Words that agree in so many letters have one stem, as `interpolation` and `interpolate` do.
    const STEM: usize = 7;
    /// A word this short starts too many others, and counts only as a whole.
    const SHORTEST: usize = 3;
    let name = name.to_lowercase();
    let stems = name.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= SHORTEST);
    let stems: Vec<String> = stems.map(|word| word.chars().take(STEM).collect()).collect();
    let speaks = |text: &str| {
        let text = text.to_lowercase();
        let has = |stem: &String| {
            let mut words = text.split(|c: char| !c.is_alphabetic());
            words.any(|word| word == stem || stem.len() > SHORTEST && word.starts_with(stem))
        };
        !stems.is_empty() && stems.iter().all(has)
    };
    let rank = |builtin: &Builtin| {
        let options = builtin.parameters.iter().flat_map(|p| [p.name, p.description]);
        [builtin.name, builtin.summary, builtin.details].into_iter().chain(options).position(speaks)
    };
    let mut pages: Vec<_> = state.builtins().filter_map(|b| Some((rank(b)?, b.name))).collect();
    pages.sort_by_key(|page| page.0);
    pages.iter().take(MOST).map(|(_, name)| format!("`help {name}`")).collect()
}
