//! Dense matrices in any precision. They are stored by rows, and every kernel is built on dot
//! products of rows, summed in an order that is the same on every processor.

mod cholesky;
mod singular;
mod vectors;

use std::ops::{Index, IndexMut, Range};

use nalgebra::DMatrix;
pub use singular::{condition_number, singular_values};
pub use vectors::{SingularVectors, singular_vectors};

use super::blocks::Blocks;
use super::real::Real;
use super::{Result, limits};

/// Partial sums in a dot product: one vector register of the widest kind.
pub(crate) const LANES: usize = 8;
/// Rows on each side of a tile of dot products, whose sums all stay in registers.
const TILE: usize = 4;
/// Rows that stay in cache while another matrix streams past them.
const PANEL: usize = 32;

/// A matrix, indexed first by its row.
#[derive(Clone, Debug)]
pub(crate) struct Matrix<T> {
    pub rows: usize,
    pub columns: usize,
    pub entries: Vec<T>,
}

impl<T> Index<usize> for Matrix<T> {
    type Output = [T];
    #[inline(always)]
    fn index(&self, row: usize) -> &[T] {
        &self.entries[row * self.columns..][..self.columns]
    }
}

impl<T> IndexMut<usize> for Matrix<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.entries[row * self.columns..][..self.columns]
    }
}

impl<T: Real> Matrix<T> {
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        let words = (size_of::<T>() / size_of::<f64>()) as f64;
        limits::check_size(rows as f64 * columns as f64 * words, "a matrix of this problem")?;
        let mut entries = limits::reserve(rows * columns, "a matrix of this problem")?;
        entries.resize(rows * columns, T::ZERO);
        Ok(Self { rows, columns, entries })
    }

    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> T) -> Result<Self> {
        let mut matrix = Self::zeros(rows, columns)?;
        for (i, row) in matrix.rows_mut().enumerate() {
            poll::<T>(i)?;
            row.iter_mut().enumerate().for_each(|(j, value)| *value = entry(i, j));
        }
        Ok(matrix)
    }

    pub fn identity(order: usize) -> Result<Self> {
        Self::from_fn(order, order, |i, j| if i == j { T::ONE } else { T::ZERO })
    }

    /// A matrix of one row.
    pub fn row(entries: Vec<T>) -> Self {
        Self { rows: 1, columns: entries.len(), entries }
    }

    /// `factor` times the transpose of a matrix of `f64`.
    pub fn from_columns(matrix: &DMatrix<f64>, factor: f64) -> Result<Self> {
        Self::from_fn(matrix.ncols(), matrix.nrows(), |i, j| {
            T::from(matrix[(j, i)]) * factor.into()
        })
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        self.entries.chunks_exact_mut(self.columns.max(1))
    }

    pub fn transpose(&self) -> Result<Self> {
        Self::from_fn(self.columns, self.rows, |i, j| self[j][i])
    }

    /// These columns alone.
    pub fn keep_columns(mut self, kept: Range<usize>) -> Self {
        if kept.len() < self.columns {
            for i in 0..self.rows {
                let start = i * self.columns;
                self.entries.copy_within(start + kept.start..start + kept.end, i * kept.len());
            }
            self.entries.truncate(self.rows * kept.len());
        }
        Self { columns: kept.len(), ..self }
    }

    pub fn scale(&mut self, factor: T) {
        T::vectorised(
            #[inline(always)]
            || self.entries.iter_mut().for_each(|entry| *entry *= factor),
        );
    }

    pub fn scale_columns(&mut self, factors: &[T]) {
        T::vectorised(
            #[inline(always)]
            || {
                for row in self.rows_mut() {
                    row.iter_mut().zip(factors).for_each(|(entry, &factor)| *entry *= factor);
                }
            },
        );
    }

    /// For each column, the dot product with the same column of `other`.
    pub fn column_products(&self, other: &Self) -> Vec<T> {
        let mut sums = vec![T::ZERO; self.columns];
        T::vectorised(
            #[inline(always)]
            || {
                for k in 0..self.rows {
                    for ((sum, &a), &b) in sums.iter_mut().zip(&self[k]).zip(&other[k]) {
                        *sum = a.mul_add(b, *sum);
                    }
                }
            },
        );
        sums
    }

    /// A B.
    pub fn times(&self, other: &Self) -> Result<Self> {
        self.times_transposed(&other.transpose()?)
    }

    /// A Bᵀ: the dot products of the rows of both.
    pub fn times_transposed(&self, other: &Self) -> Result<Self> {
        self.products(other, false)
    }

    /// A Aᵀ.
    pub fn gram(&self) -> Result<Self> {
        Ok(self.products(self, true)?.mirrored())
    }

    /// The symmetric matrix with this lower half.
    pub fn mirrored(mut self) -> Self {
        for i in 0..self.rows {
            (0..i).for_each(|j| self[j][i] = self[i][j]);
        }
        self
    }

    fn products(&self, other: &Self, lower_half: bool) -> Result<Self> {
        let mut products = Self::zeros(self.rows, other.rows)?;
        let (width, lengths) = (other.rows, [self.tile_lengths(), other.tile_lengths()]);
        let blocks = Blocks::new::<T>(self.rows, PANEL, width * self.columns / 2)?;
        blocks.update(&mut products.entries, width, |panel, out| {
            for j in (0..width).step_by(TILE) {
                poll::<T>(j)?;
                for i in panel.clone().step_by(TILE).filter(|&i| j <= i || !lower_half) {
                    let length = lengths[0][i / TILE].min(lengths[1][j / TILE]);
                    let tile = tile(self.tile_rows(i), other.tile_rows(j), length);
                    for (row, sums) in out[(i - panel.start) * width..].chunks_mut(width).zip(tile)
                    {
                        row[j..].iter_mut().zip(sums).for_each(|(entry, sum)| *entry = sum);
                    }
                }
            }
            Ok(())
        })?;
        Ok(products)
    }

    /// The rows from `first` on. Past the end, the last one stands in.
    fn tile_rows(&self, first: usize) -> [&[T]; TILE] {
        std::array::from_fn(|i| &self[(first + i).min(self.rows - 1)])
    }

    /// Where each tile's trailing zeros begin, which saves most of the work on triangular matrices.
    fn tile_lengths(&self) -> Vec<usize> {
        let length = |row: &[T]| row.iter().rposition(|&v| v != T::ZERO).map_or(0, |last| last + 1);
        let longest = |first| self.tile_rows(first).map(length).into_iter().fold(0, usize::max);
        (0..self.rows).step_by(TILE).map(longest).collect()
    }
}

/// Looks for an interruption: at every `step` if `T` is slow, else at every 256th.
fn poll<T: Real>(step: usize) -> Result<()> {
    if T::UNBOUNDED || step.is_multiple_of(256) { super::monitor::checkpoint() } else { Ok(()) }
}

/// The dot products of the first `length` entries of each of `a` with each of `b`.
fn tile<T: Real>(a: [&[T]; TILE], b: [&[T]; TILE], length: usize) -> [[T; TILE]; TILE] {
    if T::COST > 1.0 {
        // Longer numbers would not fit the registers.
        return a.map(|a| b.map(|b| dot(&a[..length], b)));
    }
    let whole = length / LANES;
    T::vectorised(
        #[inline(always)]
        || {
            let [a0, a1, a2, a3] =
                [lanes(a[0], whole), lanes(a[1], whole), lanes(a[2], whole), lanes(a[3], whole)];
            let [b0, b1, b2, b3] =
                [lanes(b[0], whole), lanes(b[1], whole), lanes(b[2], whole), lanes(b[3], whole)];
            let mut sums = [[[T::ZERO; LANES]; TILE]; TILE];
            for k in 0..whole {
                let (left, right) = ([a0[k], a1[k], a2[k], a3[k]], [b0[k], b1[k], b2[k], b3[k]]);
                for i in 0..TILE {
                    for j in 0..TILE {
                        accumulate(&mut sums[i][j], &left[i], &right[j]);
                    }
                }
            }
            // Keeps the optimiser from vectorising across the sums in place of along them.
            let sums = std::hint::black_box(sums);
            let mut totals = [[T::ZERO; TILE]; TILE];
            for i in 0..TILE {
                for j in 0..TILE {
                    totals[i][j] =
                        finish(sums[i][j], &a[i][whole * LANES..length], &b[j][whole * LANES..]);
                }
            }
            totals
        },
    )
}

#[inline(always)]
fn lanes<T>(row: &[T], count: usize) -> &[[T; LANES]] {
    &row.as_chunks().0[..count]
}

#[inline(always)]
fn accumulate<T: Real, const N: usize>(sums: &mut [T; N], a: &[T; N], b: &[T; N]) {
    for lane in 0..N {
        sums[lane] = a[lane].mul_add(b[lane], sums[lane]);
    }
}

/// The total of the lanes, plus the dot product of the entries that did not fill them.
#[inline(always)]
pub(crate) fn finish<T: Real>(s: [T; LANES], a: &[T], b: &[T]) -> T {
    let mut sum = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    for (&a, &b) in a.iter().zip(b) {
        sum = a.mul_add(b, sum);
    }
    sum
}

/// Σ a_i b_i, where `b` is at least as long as `a`.
pub(crate) fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b[..a.len()].as_chunks());
    T::vectorised(
        #[inline(always)]
        || {
            let mut sums = [T::ZERO; LANES];
            for (a, b) in a.iter().zip(b) {
                accumulate(&mut sums, a, b);
            }
            finish(std::hint::black_box(sums), a_rest, b_rest)
        },
    )
}

/// y ← y + `factor`·x.
pub(crate) fn add_multiple<T: Real>(y: &mut [T], factor: T, x: &[T]) {
    T::vectorised(
        #[inline(always)]
        || {
            for (y, &x) in y.iter_mut().zip(x) {
                *y = factor.mul_add(x, *y);
            }
        },
    );
}
