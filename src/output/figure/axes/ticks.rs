//! Choosing ticks and their labels.
//!
//! Ticks are whole multiples of a power of ten, held as integers, so a label is exact however far
//! or small the range. Labels are in the markup of [`Label`](crate::output::figure::label::Label).

use super::scale::Scale;

/// Labels with more digits than this give up their common part to an offset.
const MOST_DIGITS: u32 = 6;

/// The powers of ten at which numbers are written out in full.
const PLAIN: std::ops::RangeInclusive<i32> = -3..=5;

/// The marks along an axis. Positions run from 0 to 1.
#[derive(Clone, Debug, Default)]
pub struct Ticks {
    /// The labelled ticks.
    pub major: Vec<(f64, String)>,
    /// The unlabelled ticks.
    pub minor: Vec<f64>,
    /// The multiplier and offset that turn labels into values, or nothing.
    pub note: String,
}

impl Ticks {
    /// As many ticks as fit on `scale`, where `room` is the share of the axis that a label needs.
    pub fn new(scale: &Scale, room: impl Fn(&str) -> f64) -> Self {
        let fit = |ticks: &Self| {
            let apart = |pair: &[(f64, String)]| {
                pair[1].0 - pair[0].0 >= room(&pair[0].1).midpoint(room(&pair[1].1))
            };
            ticks.major.windows(2).all(apart)
        };
        let powers = scale.upper.floor() - scale.lower.ceil() + 1.0;
        if !scale.log {
            return densest(linear(scale, scale.lower, scale.upper), fit);
        }
        let multiples = (powers < 3.0).then(|| multiples(scale));
        match multiples {
            Some(ticks) if ticks.major.len() >= 3 && fit(&ticks) => ticks,
            _ if powers >= 2.0 => densest(decades(scale), fit),
            _ => {
                let value = |end: f64| 10f64.powf(end).min(f64::MAX);
                densest(linear(scale, value(scale.lower), value(scale.upper)), fit)
            }
        }
    }
}

/// The first of ever sparser `choices` that fits, or else the last that has two labels.
fn densest(choices: impl Iterator<Item = Ticks>, fit: impl Fn(&Ticks) -> bool) -> Ticks {
    let mut best = Ticks::default();
    for ticks in choices {
        if ticks.major.len() < 2 && !best.major.is_empty() {
            break;
        }
        best = ticks;
        if !best.major.is_empty() && fit(&best) {
            break;
        }
    }
    best
}

fn is_shown(position: f64) -> bool {
    (-1e-9..=1.0 + 1e-9).contains(&position)
}

/// Ticks in steps of 1, 2 and 5 times a power of ten, from about a dozen downwards.
fn linear(scale: &Scale, lower: f64, upper: f64) -> impl Iterator<Item = Ticks> {
    let span = (upper - lower).clamp(1e-322, f64::MAX);
    let coarsest = span.log10().floor() as i32;
    let whole = scale.whole && span >= 1.0;
    let steps = (coarsest - 1..=coarsest).flat_map(|power| [1, 2, 5].map(|step| (step, power)));
    let steps = steps.filter(move |&(step, power)| {
        span / decimal(step, power) <= 12.0 && (power >= 0 || !whole)
    });
    steps.map(move |(step, power)| {
        let first = (lower / decimal(step, power)) as i128 - 2;
        let ticks =
            (first..first + 18).map(|k| (scale.position(decimal(k * step, power)), k * step));
        labelled(ticks.filter(|tick| is_shown(tick.0)).collect(), power)
    })
}

/// Labels for ticks that are given as a position and a multiple of 10^`power`.
fn labelled(ticks: Vec<(f64, i128)>, power: i32) -> Ticks {
    let digits = |n: i128| n.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
    let (Some(&(_, first)), Some(&(_, last))) = (ticks.first(), ticks.last()) else {
        return Ticks::default();
    };
    let largest = if last.abs() > first.abs() { last } else { first };
    let unit = 10i128.pow(digits(last - first));
    let offset = if digits(largest) > MOST_DIGITS { largest / unit * unit } else { 0 };
    let magnitude = digits(first - offset).max(digits(last - offset)) as i32 - 1 + power;
    let multiplier = if PLAIN.contains(&magnitude) { 0 } else { magnitude };
    let mut note = Vec::new();
    if multiplier != 0 {
        note.push(format!("×{}", power_of_ten(multiplier)));
    }
    if offset != 0 {
        note.push(format!("{} {}", if offset < 0 { '−' } else { '+' }, brief(offset.abs(), power)));
    }
    let label = |(position, n)| (position, fixed(n - offset, power - multiplier));
    Ticks { major: ticks.into_iter().map(label).collect(), minor: Vec::new(), note: note.join(" ") }
}

/// Ticks at every power of ten, then at every second, and so on.
fn decades(scale: &Scale) -> impl Iterator<Item = Ticks> {
    let span = scale.upper - scale.lower;
    let strides =
        [(1, 1), (2, 1), (3, 1), (5, 1), (10, 2), (20, 5), (50, 10), (100, 20), (200, 50)];
    let strides = strides.into_iter().filter(move |&(stride, _)| span / f64::from(stride) <= 14.0);
    strides.map(move |(stride, minor_stride)| {
        let mut ticks = Ticks::default();
        for (position, digit, power) in logarithmic(scale) {
            if digit == 1 && power % stride == 0 {
                ticks.major.push((position, power_of_ten(power)));
            } else if stride == 1 || (digit == 1 && power % minor_stride == 0) {
                ticks.minor.push(position);
            }
        }
        ticks
    })
}

/// Ticks at 1, 2 and 5 times the powers of ten, for a log axis that spans few of them.
fn multiples(scale: &Scale) -> Ticks {
    let (major, minor): (Vec<_>, Vec<_>) =
        logarithmic(scale).partition(|(_, digit, _)| [1, 2, 5].contains(digit));
    let plain = major.iter().all(|(_, _, power)| PLAIN.contains(power));
    let write = if plain { fixed } else { scientific };
    Ticks {
        major: major
            .iter()
            .map(|&(position, digit, power)| (position, write(digit, power)))
            .collect(),
        minor: minor.iter().map(|tick| tick.0).collect(),
        note: String::new(),
    }
}

/// The position, digit and power of each digit × 10^power on a log axis.
fn logarithmic(scale: &Scale) -> impl Iterator<Item = (f64, i128, i32)> {
    let tick = move |digit: i128, power: i32| {
        (scale.place((digit as f64).log10() + f64::from(power)), digit, power)
    };
    let powers = scale.lower.floor() as i32..=scale.upper.ceil() as i32;
    let ticks = powers.flat_map(move |power| (1..10).map(move |digit| tick(digit, power)));
    ticks.filter(|tick| is_shown(tick.0))
}

/// The number nearest to n × 10^power.
fn decimal(n: i128, power: i32) -> f64 {
    format!("{n}e{power}").parse().unwrap_or(f64::NAN)
}

fn power_of_ten(power: i32) -> String {
    format!("$10^{{{power}}}$")
}

/// n × 10^power written out, with a true minus sign.
fn fixed(n: i128, power: i32) -> String {
    let sign = if n < 0 { "−" } else { "" };
    let places = power.unsigned_abs() as usize;
    if power >= 0 {
        return format!("{sign}{}{}", n.abs(), "0".repeat(if n == 0 { 0 } else { places }));
    }
    let digits = format!("{:0width$}", n.abs(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{sign}{whole}.{fraction}")
}

/// A positive n × 10^power, with one digit before the point.
fn scientific(n: i128, power: i32) -> String {
    let shift = n.ilog10() as i32;
    let mantissa = if n == 1 { String::new() } else { fixed(n, -shift) + "×" };
    mantissa + &power_of_ten(power + shift)
}

/// A positive n × 10^power without trailing zeros, in whichever form suits its size.
fn brief(n: i128, power: i32) -> String {
    match n % 10 {
        0 => brief(n / 10, power + 1),
        _ if PLAIN.contains(&(n.ilog10() as i32 + power)) => fixed(n, power),
        _ => scientific(n, power),
    }
}
