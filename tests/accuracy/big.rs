//! Matrices of 770-digit numbers, with the plainest algorithms.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;

pub type Big = FBig<HalfEven, 2>;

pub fn big(value: f64) -> Big {
    Big::try_from(value).unwrap().with_precision(2560).value()
}

pub fn small(value: &Big) -> f64 {
    value.to_f64().value()
}

pub fn dot(a: &[Big], b: &[Big]) -> Big {
    a.iter().zip(b).fold(big(0.0), |sum, (a, b)| sum + a * b)
}

/// 1, u, …, u^(`count` − 1).
pub fn powers(u: &Big, count: usize) -> Vec<Big> {
    std::iter::successors(Some(big(1.0)), |power| Some(power * u)).take(count).collect()
}

#[derive(Clone)]
pub struct Rows(pub Vec<Vec<Big>>);

impl Rows {
    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> Big) -> Self {
        Self((0..rows).map(|i| (0..columns).map(|j| entry(i, j)).collect()).collect())
    }

    pub fn transpose(&self) -> Self {
        Self::from_fn(self.0[0].len(), self.0.len(), |i, j| self.0[j][i].clone())
    }

    pub fn apply(&self, vector: &[Big]) -> Vec<Big> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    pub fn times(&self, other: &Self) -> Self {
        let columns = other.transpose();
        Self(self.0.iter().map(|row| columns.apply(row)).collect())
    }

    /// vᵀAv.
    pub fn form(&self, vector: &[Big]) -> Big {
        dot(vector, &self.apply(vector))
    }

    /// Σ A_ij B_ij.
    pub fn inner(&self, other: &Self) -> Big {
        self.0.iter().zip(&other.0).fold(big(0.0), |sum, (a, b)| sum + dot(a, b))
    }

    /// Gaussian elimination without pivoting, in which the `right` sides take part.
    fn eliminate(&self, right: &Self) -> Vec<Vec<Big>> {
        let mut rows: Vec<Vec<Big>> =
            self.0.iter().zip(&right.0).map(|(a, b)| [&a[..], b].concat()).collect();
        for k in 0..rows.len() {
            let (pivot, below) = rows[k..].split_first_mut().unwrap();
            for row in below.iter_mut().filter(|row| row[k] != Big::ZERO) {
                let factor = &row[k] / &pivot[k];
                row.iter_mut().zip(&*pivot).skip(k).for_each(|(entry, p)| *entry -= &factor * p);
            }
        }
        rows
    }

    /// A⁻¹ times the `right` sides.
    pub fn solve(&self, right: &Self) -> Self {
        let (n, rows) = (self.0.len(), self.eliminate(right));
        let substitute = |column: usize| {
            let mut x = vec![big(0.0); n];
            for (k, row) in rows.iter().enumerate().rev() {
                x[k] = (&row[n + column] - dot(&row[k + 1..n], &x[k + 1..])) / &row[k];
            }
            x
        };
        Self((0..right.0[0].len()).map(substitute).collect()).transpose()
    }

    /// How many eigenvalues of this symmetric matrix exceed `level`, by Sylvester's law of inertia.
    pub fn eigenvalues_above(&self, level: &Big) -> usize {
        let mut shifted = self.clone();
        shifted.0.iter_mut().enumerate().for_each(|(k, row)| row[k] -= level);
        let rows = shifted.eliminate(&Self(vec![vec![]; self.0.len()]));
        rows.iter().enumerate().filter(|(k, row)| row[*k] > Big::ZERO).count()
    }
}
