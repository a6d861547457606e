//! The limit of a sequence that is a constant plus a few geometric sequences, by Wynn's ε algorithm
//! (Wynn, Math. Tables Aids Comput. 10, 1956).

use crate::numerics::enclosure::Extended;
use crate::numerics::real::Real;

/// The rings from which a limit is found in double-double: enough for three geometric sequences.
pub const RINGS: i32 = 8;

/// Whether terms with this ratio have no sum. x^−1.0000001 is not told from 1/x.
pub fn is_growing(ratio: f64) -> bool {
    ratio >= 1.0 - 1e-7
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
