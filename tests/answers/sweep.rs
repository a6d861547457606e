//! Every digit printed for a drawn problem is right, or the problem is refused for a true reason.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::problems::Problem;
use crate::running::run;

/// The promise is nine digits.
const TOLERANCE: f64 = 1e-9;
/// Refusing is honest, but must stay rare to be of use.
const MOST_REFUSED: f64 = 0.05;
/// A longer wait is noticed at a prompt, so it is listed.
const SLOW: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    /// With its relative error.
    Right(f64),
    /// Right in the few digits that it shows.
    Short,
    Refused,
    Wrong(f64),
}

/// The unit of the last digit of a number such as `1.25e-7` or `1200`, which has two.
fn last_unit(value: f64) -> f64 {
    let text = format!("{:e}", value.abs());
    let (digits, exponent) = text.split_once('e').unwrap();
    10f64.powi(exponent.parse::<i32>().unwrap() + 1 - digits.replace('.', "").len() as i32)
}

fn judge(printed: &Result<Vec<String>, String>, truth: Option<&[f64]>) -> Verdict {
    let is_false = |message: &str| {
        ["diverges", "unbounded", "internal error"].iter().any(|claim| message.contains(claim))
    };
    let (words, truth) = match (printed, truth) {
        (Ok(words), Some(truth)) if words.len() == truth.len() => (words, truth),
        (Ok(_), _) => return Verdict::Wrong(f64::INFINITY),
        (Err(message), Some(_)) if is_false(message) => return Verdict::Wrong(f64::INFINITY),
        (Err(_), Some(_)) => return Verdict::Refused,
        (Err(_), None) => return Verdict::Right(0.0),
    };
    let (mut worst, mut digits_hold) = (0f64, true);
    for (word, &truth) in words.iter().zip(truth) {
        let found = word.parse().unwrap_or(f64::NAN);
        let error = if found == truth { 0.0 } else { ((found - truth) / truth).abs() };
        worst = worst.max(if error.is_nan() { f64::INFINITY } else { error });
        digits_hold &= error <= TOLERANCE
            || found.is_normal() && truth != 0.0 && (found - truth).abs() <= last_unit(found);
    }
    match digits_hold {
        true if worst <= TOLERANCE => Verdict::Right(worst),
        true => Verdict::Short,
        false => Verdict::Wrong(worst),
    }
}

#[derive(Default)]
struct Tally {
    asked: usize,
    refused: usize,
    short: usize,
    wrong: usize,
    worst: f64,
}

impl Tally {
    fn add(&mut self, verdict: Verdict) {
        self.asked += 1;
        self.refused += usize::from(verdict == Verdict::Refused);
        self.short += usize::from(verdict == Verdict::Short);
        self.wrong += usize::from(matches!(verdict, Verdict::Wrong(_)));
        if let Verdict::Right(error) | Verdict::Wrong(error) = verdict {
            self.worst = self.worst.max(error);
        }
    }
}

fn sweep(count: usize) {
    let (mut families, mut all) = (BTreeMap::<_, Tally>::new(), Tally::default());
    for seed in 0..count {
        let Problem { family, line, code, truth } = Problem::new(seed);
        let run = run(&code);
        let verdict = judge(&run.printed, truth.as_deref());
        families.entry(family).or_default().add(verdict);
        all.add(verdict);
        let label = match verdict {
            Verdict::Wrong(_) => "wrong",
            Verdict::Refused => "refused",
            Verdict::Short => "short",
            Verdict::Right(_) if run.time > SLOW => "slow",
            Verdict::Right(_) => continue,
        };
        let (seconds, printed) = (
            run.time.as_secs_f64(),
            run.printed.map_or_else(|message| message, |words| words.join(" ")),
        );
        let truth = truth.map_or("no number".into(), |truth| format!("{truth:?}"));
        println!("{label}\tseed {seed}\tline {line}\t{seconds:.2} s\t{code}\t{truth}\t{printed}");
    }
    println!("{:<24} asked refused short wrong    worst", "family");
    for (family, tally) in families.iter().chain([(&"all", &all)]) {
        let Tally { asked, refused, short, wrong, worst } = tally;
        println!("{family:<24} {asked:>5} {refused:>7} {short:>5} {wrong:>5} {worst:>8.1e}");
    }
    assert_eq!(all.wrong, 0, "some answers are wrong");
    assert!((all.refused as f64) < MOST_REFUSED * count as f64, "{} are refused", all.refused);
}

#[test]
fn a_few_hundred_problems_have_no_wrong_digit() {
    sweep(300);
}

#[test]
#[ignore = "takes minutes"]
fn five_thousand_problems_have_no_wrong_digit() {
    sweep(5000);
}

#[test]
fn only_digits_that_are_shown_and_right_pass() {
    let verdict = |word: &str, truth| judge(&Ok(vec![word.into()]), Some(&[truth]));
    assert!(verdict("1.23e-7", 1.2345e-7) == Verdict::Short);
    for (word, truth) in [("0", 1e-40), ("1e-40", 0.0), ("1.236", 1.2345), ("nan", 1.0)] {
        assert!(matches!(verdict(word, truth), Verdict::Wrong(_)), "{word} passes for {truth}");
    }
}
