//! A calculator with 230 digits for the catalogue's closed forms. It shares no code with the product.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;

use crate::dice::Dice;

type Big = FBig<HalfEven, 2>;

/// The closed forms cancel by up to 150 digits.
const BITS: usize = 768;
/// From here on, 1 − erf is below the precision.
const ERF_IS_ONE: f64 = 23.0;
/// The exponential of less is nothing beside any `f64`.
const EXP_IS_ZERO: f64 = -1e5;
/// Euler's integral is cut here, which leaves 60 digits for arguments up to 30.
const GAMMA_CUT: f64 = 250.0;

fn big(value: f64) -> Big {
    Big::try_from(value).unwrap().with_precision(BITS).value()
}

fn small(value: &Big) -> f64 {
    value.to_f64().value()
}

/// Names, numbers and single signs, which joined give the text again.
pub fn tokens(mut text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let goes_on = |at: usize| match text.as_bytes()[at] {
            b'.' => first.is_ascii_digit() && text[at + 1..].starts_with(char::is_numeric),
            b'-' => first.is_ascii_digit() && text[..at].ends_with('e'),
            byte => first.is_ascii_alphanumeric() && byte.is_ascii_alphanumeric(),
        };
        let (token, rest) =
            text.split_at((1..text.len()).find(|&at| !goes_on(at)).unwrap_or(text.len()));
        found.push(token);
        text = rest;
    }
    found
}

/// A number, a name, or an operator or function with its arguments.
struct Term<'a>(&'a str, Vec<Term<'a>>);

/// Takes a term off a stack of tokens, with the operators that bind at least as tightly as `level`.
fn parse<'a>(stack: &mut Vec<&'a str>, level: u8) -> Term<'a> {
    let mut left = match stack.pop().unwrap() {
        "-" => Term("-", vec![Term("0", vec![]), parse(stack, 2)]),
        "(" => arguments(stack).remove(0),
        name if stack.pop_if(|next| *next == "(").is_some() => Term(name, arguments(stack)),
        name => Term(name, vec![]),
    };
    loop {
        let right_level = match stack.last() {
            Some(&("+" | "-")) if level == 0 => 1,
            Some(&("*" | "/")) if level <= 1 => 2,
            Some(&"^") => 2,
            _ => return left,
        };
        left = Term(stack.pop().unwrap(), vec![left, parse(stack, right_level)]);
    }
}

fn arguments<'a>(stack: &mut Vec<&'a str>) -> Vec<Term<'a>> {
    let mut terms = vec![parse(stack, 0)];
    while stack.pop() == Some(",") {
        terms.push(parse(stack, 0));
    }
    terms
}

/// The values of closed forms that commas part, each rounded once.
pub fn evaluate(text: &str, dice: &mut Dice) -> Vec<f64> {
    let mut stack: Vec<_> = tokens(text).into_iter().rev().filter(|token| *token != " ").collect();
    let (terms, mut scope) = (arguments(&mut stack), Scope { dice, variables: Vec::new() });
    assert!(stack.is_empty(), "`{text}` is not a closed form");
    let values = terms.iter().flat_map(|term| match term.0 {
        "each" => scope.each(&term.1),
        _ => vec![scope.value(term)],
    });
    values.map(|value| small(&value)).collect()
}

struct Scope<'a> {
    dice: &'a mut Dice,
    variables: Vec<(&'a str, Big)>,
}

impl<'a> Scope<'a> {
    fn with(&mut self, name: &'a str, value: Big, body: &Term<'a>) -> Big {
        self.variables.push((name, value));
        let result = self.value(body);
        self.variables.pop();
        result
    }

    fn each(&mut self, terms: &[Term<'a>]) -> Vec<Big> {
        let [from, to] = [1, 2].map(|k| small(&self.value(&terms[k])).floor() as i32);
        (from..=to).map(|k| self.with(terms[0].0, big(k.into()), &terms[3])).collect()
    }

    fn value(&mut self, Term(head, terms): &Term<'a>) -> Big {
        let value = match (*head, &terms[..]) {
            ("pi", []) => Big::pi(BITS),
            (name, []) => match self.variables.iter().rfind(|(known, _)| *known == name) {
                Some((_, value)) => value.clone(),
                None => big(name.parse().unwrap_or_else(|_| panic!("`{name}` has no value"))),
            },
            ("sum", _) => self.each(terms).into_iter().fold(big(0.0), |a, b| a + b),
            ("prod", _) => self.each(terms).into_iter().fold(big(1.0), |a, b| a * b),
            ("if", [test, yes, no]) => {
                let holds = self.value(test) != Big::ZERO;
                self.value(if holds { yes } else { no })
            }
            ("rise", [body, from, to]) => {
                let (from, to) = (self.value(from), self.value(to));
                self.with("x", to, body) - self.with("x", from, body)
            }
            _ => {
                let values: Vec<_> = terms.iter().map(|term| self.value(term)).collect();
                self.draw(head, &values).map_or_else(|| apply(head, &values), big)
            }
        };
        value.with_precision(BITS).value()
    }

    fn draw(&mut self, name: &str, values: &[Big]) -> Option<f64> {
        let as_typed = |value: f64| format!("{value:.2e}").parse().unwrap();
        let mut any = |extra: f64| self.dice.between(small(&values[0]), small(&values[1]) + extra);
        Some(match name {
            "any" => any(0.0),
            "typed" => as_typed(any(0.0)),
            "ten" => as_typed(10f64.powf(any(0.0))),
            "whole" => any(1.0).floor(),
            "pick" => small(&self.dice.pick(values)),
            "far" => {
                self.dice.pick(&[2000.0, 1987.5, 2460310.5, -4e4, 1.7e9, 1.7e12])
                    * small(&values[0])
            }
            _ => return None,
        })
    }
}

fn apply(name: &str, values: &[Big]) -> Big {
    match (name, values) {
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*", [a, b]) => a * b,
        ("/", [a, b]) => a / b,
        ("^", [a, b]) if b.floor() == *b => a.powi((small(b) as i64).into()),
        ("^", [a, _]) if *a == Big::ZERO => big(0.0),
        ("^", [a, b]) => (a.ln() * b).exp(),
        ("min", [a, b]) => a.min(b).clone(),
        ("max", [a, b]) => a.max(b).clone(),
        ("abs", [a]) => a.clone().max(-a),
        ("floor", [a]) => a.floor(),
        ("sqrt", [a]) => a.sqrt(),
        ("exp", [a]) if small(a) < EXP_IS_ZERO => big(0.0),
        ("exp", [a]) => a.exp(),
        ("log", [a]) => a.ln(),
        ("sin", [a]) => a.sin(),
        ("cos", [a]) => a.cos(),
        ("atan", [a]) => a.atan(),
        ("acos", [a]) => a.acos(),
        ("fact", [n]) => (1..=small(n) as u32).fold(big(1.0), |product, k| product * big(k.into())),
        ("erf", [a]) if small(a).abs() > ERF_IS_ONE => big(small(a).signum()),
        ("erf", [a]) => a * kummer(&big(0.5), &a.sqr()) / Big::pi(BITS).sqrt(),
        ("gamma", [a]) => (big(GAMMA_CUT).ln() * a).exp() * kummer(a, &big(GAMMA_CUT)),
        _ => panic!("no function `{name}` takes {} values", values.len()),
    }
}

/// The lower incomplete gamma function over z^s: exp(−z) Σ z^k / (s (s + 1) … (s + k)).
fn kummer(s: &Big, z: &Big) -> Big {
    let (mut sum, mut term, mut factor) = (big(0.0), big(1.0) / s, s.clone());
    while &sum + &term != sum {
        sum += &term;
        factor += big(1.0);
        term = term * z / &factor;
    }
    sum * (-z).exp()
}

#[test]
fn the_calculator_gives_known_values() {
    let found =
        evaluate("1 - erf(10), gamma(0.5)^2, -2^2 - 6/2/3, sum(k, 0, 3, 2^-k)", &mut Dice::new(0));
    assert_eq!(found, [2.088487583762545e-45, std::f64::consts::PI, -5.0, 1.875]);
}
