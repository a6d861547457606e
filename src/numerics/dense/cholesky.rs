//! Cholesky's factorisation A = L Lᵀ and substitution with L, in tiles of dot products.

use super::{Matrix, PANEL, TILE, dot, poll, tile};
use crate::numerics::Result;
use crate::numerics::blocks::Blocks;
use crate::numerics::precision::afford;
use crate::numerics::real::Real;

impl<T: Real> Matrix<T> {
    /// L, or `None` if a pivot is not positive. Only the lower half of the matrix is read.
    pub fn cholesky(mut self) -> Result<Option<Self>> {
        let n = self.rows;
        afford::<T>((n as f64).powi(3) / 6.0)?;
        let mut inverses = Vec::with_capacity(n);
        for first in (0..n).step_by(PANEL) {
            let (done, rest) = self.entries.split_at_mut(first * n);
            substitute(done, &inverses, &mut rest[..n * PANEL.min(n - first)], n)?;
            for i in first..n.min(first + PANEL) {
                for j in first..i {
                    self[i][j] = (self[i][j] - dot(&self[i][..j], &self[j])) * inverses[j];
                }
                let pivot = self[i][i] - dot(&self[i][..i], &self[i]);
                if pivot.partial_cmp(&T::ZERO).is_none_or(|order| order.is_le()) {
                    return Ok(None);
                }
                self[i][i] = pivot.sqrt();
                self[i][i + 1..].fill(T::ZERO);
                inverses.push(self[i][i].recip());
            }
        }
        Ok(Some(self))
    }

    /// Replaces each row v of `vectors` by L⁻¹v, where this matrix is L.
    pub fn solve_lower(&self, vectors: &mut Self) -> Result<()> {
        let n = self.rows;
        let inverses: Vec<T> = (0..n).map(|i| self[i][i].recip()).collect();
        let blocks = Blocks::new::<T>(vectors.rows, PANEL, n * n / 2)?;
        blocks.update(&mut vectors.entries, n, |_, rows| {
            substitute(&self.entries, &inverses, rows, n)
        })
    }

    /// Replaces each row v of `vectors` by L⁻ᵀv, where this matrix is L.
    pub fn solve_upper(&self, vectors: &mut Self) -> Result<()> {
        // Read backwards, Lᵀ is lower triangular too.
        let mut reversed = self.transpose()?;
        reversed.entries.reverse();
        vectors.entries.reverse();
        reversed.solve_lower(vectors)?;
        vectors.entries.reverse();
        Ok(())
    }
}

/// Forward substitution in each of `rows`, as far as L has the `inverses` of its diagonal.
fn substitute<T: Real>(lower: &[T], inverses: &[T], rows: &mut [T], n: usize) -> Result<()> {
    fn tile_of<T>(entries: &[T], n: usize) -> [&[T]; TILE] {
        std::array::from_fn(|i| &entries[(i * n).min(entries.len() - n)..][..n])
    }
    for first in (0..inverses.len()).step_by(TILE) {
        poll::<T>(first)?;
        let lower = tile_of(&lower[first * n..], n);
        for rows in rows.chunks_mut(TILE * n) {
            let known = tile(tile_of(rows, n), lower, first);
            for (row, known) in rows.chunks_mut(n).zip(known) {
                for (j, (lower, known)) in (first..inverses.len()).zip(lower.iter().zip(known)) {
                    let known = (first..j).fold(known, |sum, k| sum + row[k] * lower[k]);
                    row[j] = (row[j] - known) * inverses[j];
                }
            }
        }
    }
    Ok(())
}
