//! The recurrence of a measure on finitely many points, and the store that keeps recurrences.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::numerics::givens::JacobiMatrix;
use crate::numerics::precision::afford;
use crate::numerics::real::{Double, Real, Wide};
use crate::numerics::{Error, Map, Recurrence, Result};

/// Up to this many rotations, double-double takes under a millisecond.
const SMALL: usize = 100_000;

/// The mean, to a few bits of the standard deviation, and the power of 2 next to that deviation.
pub fn standardising_map(atoms: &[(Double, f64)]) -> Map {
    let mass: f64 = atoms.iter().map(|atom| atom.1).sum();
    let first = atoms.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Double::ZERO, |atom| atom.0);
    let offsets = || atoms.iter().map(|&(x, w)| ((x - first).high, w / mass));
    let mean: f64 = offsets().map(|(x, w)| x * w).sum();
    // The mean absolute deviation is as good a scale, and needs only the first moment.
    let deviation: f64 = offsets().map(|(x, w)| (x - mean).abs() * w).sum();
    let scale = 1.0.scaled(deviation.exponent());
    let centre = ((first.high + mean) / scale * 8.0).round() / 8.0 * scale;
    Map::new(if centre.is_finite() { centre + 0.0 } else { first.high }, scale)
}

/// The first `rows` rows for the law of these distinct points and weights. The last β is 0.
pub fn recurrence(atoms: &[(Double, f64)], rows: usize) -> Result<Recurrence> {
    let map = standardising_map(atoms);
    let mass: f64 = atoms.iter().map(|atom| atom.1).sum();
    let mut atoms: Vec<_> = atoms.iter().map(|&(x, w)| (map.to_precise_t(x), w / mass)).collect();
    // Far points go last, so that their rounding does not reach the near ones.
    atoms.sort_by(|a, b| a.0.high.abs().total_cmp(&b.0.high.abs()));
    let rungs = [rows_in::<f64>, rows_in::<Double>, rows_in::<Wide<4>>, rows_in::<Wide<35>>];
    for rung in &rungs[usize::from(atoms.len() * rows <= SMALL)..] {
        if let Some((alpha, beta)) = rung(&atoms, rows.min(atoms.len()))? {
            return Ok(Recurrence::new(map, alpha, beta, 1.0));
        }
    }
    Err(Error::Inaccurate(
        "the measure's orthonormal polynomials are too sensitive to rounding".into(),
    ))
}

type Rows = (Vec<f64>, Vec<f64>);

/// The rotations move the points by roundings of the largest. That must be small beside every β.
fn rows_in<T: Real>(atoms: &[(Double, f64)], rows: usize) -> Result<Option<Rows>> {
    afford::<T>(100.0 * atoms.len() as f64 * rows as f64)?;
    let matrix =
        JacobiMatrix::of(atoms.iter().map(|&(t, w)| (T::from_double(t), T::from(w))), rows)?;
    let [mut alpha, beta] =
        [matrix.alpha, matrix.beta].map(|row| row.into_iter().map(T::to_f64).collect::<Vec<_>>());
    // Points far out in a thin tail come last and barely turn the rows that are kept.
    let mut largest = atoms.last().map_or(0.0, |atom| atom.0.high.abs().min(1e12));
    let sound = alpha.iter().zip(&beta).all(|(alpha, &beta)| {
        largest = largest.max(alpha.abs()).max(beta);
        beta > largest.scaled(43 - i64::from(T::BITS)) && beta.is_finite()
    });
    // A symmetric measure has α = 0, and then its Gauss rule is mirrored exactly.
    if alpha
        .iter()
        .zip(beta.iter().chain(beta.last()))
        .all(|(alpha, beta)| alpha.abs() < 1e-14 * beta)
        && rows > 1
    {
        alpha.fill(0.0);
    }
    Ok(sound.then_some((alpha, beta)))
}

/// Recurrences by the highest moment that they are exact for.
///
/// A request is served from the next of a fixed series of sizes, so a sweep over degrees costs
/// little more than its last step, and no digit depends on what was asked before.
#[derive(Default)]
pub struct Store(Mutex<HashMap<usize, Option<Recurrence>>>);

impl Store {
    /// Rows 0 to `moment`/2, or more. `compute` gives them for any moment.
    pub fn get(
        &self,
        moment: usize,
        compute: impl Fn(usize) -> Result<Recurrence>,
    ) -> Result<Recurrence> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let step = (moment.next_power_of_two() / 4).max(32);
        let rounded = (moment + 1).next_multiple_of(step);
        let known = lock().get(&rounded).cloned();
        let larger = match known.ok_or(()).or_else(|()| compute(rounded).map(Some)) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            outcome => outcome.ok().flatten(),
        };
        lock().insert(rounded, larger.clone());
        // The measure may have the moments asked for, and not the higher ones.
        if let Some(recurrence) = larger.or_else(|| lock().get(&moment).cloned().flatten()) {
            return Ok(recurrence);
        }
        let exact = compute(moment)?;
        lock().insert(moment, Some(exact.clone()));
        Ok(exact)
    }
}
