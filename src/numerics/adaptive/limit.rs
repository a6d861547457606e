//! The limit of a sequence that is a constant plus a few geometric sequences, by Wynn's ε algorithm
//! (Wynn, Math. Tables Aids Comput. 10, 1956).

use crate::numerics::enclosure::Extended;
use crate::numerics::real::Real;

/// The rings from which a limit is found in double-double: enough for three geometric sequences.
pub const RINGS: i32 = 8;

/// Terms whose ratio is above this may have no sum, since a logarithm in them hides where it ends up.
pub const LINGERING: f64 = 0.999;

/// How some terms go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// They fall geometrically.
    Summable,
    /// They fall too slowly for a sum to be found, if they have one.
    Doubtful,
    Growing,
}

impl Fate {
    pub fn of(terms: &[f64]) -> Self {
        /// x^−1.0000001 is not told from 1/x.
        const LEVEL: f64 = 1.0 - 1e-7;
        let (now, finally) = (final_ratio(&terms[terms.len() - 2..]), final_ratio(terms));
        match () {
            _ if now >= LEVEL && finally >= LEVEL => Self::Growing,
            _ if finally > LINGERING && (now - finally).abs() > 1.0 - LEVEL => Self::Doubtful,
            _ => Self::Summable,
        }
    }
}

/// What the ratio of neighbouring terms tends to. A logarithm in the terms makes it settle only as
/// 1/k does, which the ρ algorithm removes (Wynn, Proc. Camb. Phil. Soc. 52, 1956).
pub fn final_ratio(terms: &[f64]) -> f64 {
    let Some([a, b, c, d]) = terms.last_chunk() else {
        return terms[terms.len() - 1] / terms[terms.len() - 2];
    };
    let [first, middle, last] = [b / a, c / b, d / c];
    let rest = 2.0 / ((last - middle).recip() - (middle - first).recip());
    let is_steady = (last - middle).abs() < (middle - first).abs() && (last - middle).abs() > 1e-9;
    if is_steady && rest.is_finite() { middle + rest } else { last }
}

/// The entry of the ε table that agrees best with its neighbours, and by how much it differs.
pub fn limit<T: Real>(terms: &[T]) -> (T, Extended) {
    // The table works on terms of about 1, since it takes reciprocals of their differences.
    let unit = crate::numerics::real::largest(terms).exponent();
    let mut column: Vec<T> = terms.iter().map(|term| term.scaled(-unit)).collect();
    let mut previous = vec![T::ZERO; terms.len() + 1];
    let mut best = (T::ZERO, Extended::INFINITY);
    for order in 0..terms.len() {
        for &[a, b, c] in column.array_windows().filter(|_| order % 2 == 0) {
            let spread = Extended::of((b - a).abs() + (c - b).abs());
            if spread < best.1 {
                best = (b, spread);
            }
        }
        let entry = |(&[a, b], &before): (&[T; 2], &T)| before + (b - a).recip();
        let next = column.array_windows().zip(&previous[1..]).map(entry).collect();
        previous = std::mem::replace(&mut column, next);
    }
    (best.0.scaled(unit), best.1 * Extended::power_of_two(unit))
}
