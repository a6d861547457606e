//! Vectors and matrices: shared numbers with a shape.

use std::sync::Arc;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::{Value, Vector};
use crate::interpreter::{Diagnostic, Result};
use crate::number::counted;
use crate::numerics::monitor::Task;
use crate::numerics::{Operand, limits, matrix};

/// Numbers worked on at a time: they stay in the first-level cache.
const BLOCK: usize = 1024;

/// The fewest numbers that are worth waking other threads for.
const THREADED: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Vector,
    /// A vector of truth values, kept as 1 and 0.
    Mask,
    /// A transposed vector. Times a vector it gives a number, which a matrix of one row does not.
    Row,
    Matrix {
        rows: u32,
        columns: u32,
    },
}

impl Shape {
    /// Sizes are within the limit on numbers, so they fit.
    pub fn matrix(rows: usize, columns: usize) -> Self {
        Self::Matrix { rows: rows as u32, columns: columns as u32 }
    }
}

#[derive(Clone)]
pub struct Array {
    shape: Shape,
    /// Column after column.
    numbers: Vector,
}

impl Array {
    pub fn new(shape: Shape, numbers: impl Into<Vector>) -> Self {
        Self { shape, numbers: numbers.into() }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn numbers(&self) -> &Vector {
        &self.numbers
    }

    /// The numbers to change, copied first if they are shared. A mask stays one if `is_truth`.
    #[inline]
    pub fn numbers_mut(&mut self, is_truth: bool) -> Result<&mut [f64]> {
        if Arc::strong_count(&self.numbers) > 1 {
            self.numbers = Arc::new(limits::copy(&self.numbers, "a copy of this array")?);
        }
        if self.shape == Shape::Mask && !is_truth {
            self.shape = Shape::Vector;
        }
        Ok(Arc::make_mut(&mut self.numbers).as_mut_slice())
    }

    /// The vector of these numbers and then `parts`, made in place if nothing else holds them.
    pub fn extended(self, parts: &[Vector]) -> Result<Self> {
        let added: usize = parts.iter().map(|part| part.len()).sum();
        let mut numbers = match Arc::try_unwrap(self.numbers) {
            Ok(own) => own,
            Err(shared) => {
                let mut copy = limits::reserve(shared.len() + added, "this vector")?;
                copy.extend_from_slice(&shared);
                copy
            }
        };
        limits::check_size((numbers.len() + added) as f64, "this vector")?;
        limits::grow_by(&mut numbers, added, "this vector")?;
        parts.iter().for_each(|part| numbers.extend_from_slice(part));
        Ok(Self::new(Shape::Vector, numbers))
    }

    /// Rows and columns; a vector is a column.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        match self.shape {
            Shape::Vector | Shape::Mask => (self.numbers.len(), 1),
            Shape::Row => (1, self.numbers.len()),
            Shape::Matrix { rows, columns } => (rows as usize, columns as usize),
        }
    }

    /// How many elements a vector has, or how many rows a matrix.
    pub fn len(&self) -> usize {
        if self.is_matrix() { self.size().0 } else { self.numbers.len() }
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.shape, Shape::Vector | Shape::Mask)
    }

    /// Whether it came from a comparison. A matrix keeps no such mark, so its numbers must tell.
    pub fn holds_conditions(&self) -> bool {
        let is_truth = |number: &f64| *number == 0.0 || *number == 1.0;
        match self.shape {
            Shape::Mask => true,
            Shape::Vector => self.numbers.is_empty(),
            _ => self.numbers.iter().all(is_truth),
        }
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self.shape, Shape::Matrix { .. })
    }

    pub fn view(&self) -> matrix::View<'_> {
        let (rows, columns) = self.size();
        matrix::view(&self.numbers, rows, columns)
    }

    #[inline]
    pub fn element(&self, position: usize) -> Value {
        match self.shape {
            Shape::Mask => Value::Bool(self.numbers[position] != 0.0),
            _ => Value::Number(self.numbers[position]),
        }
    }

    /// An element of a vector, or a row of a matrix.
    pub fn item(&self, index: usize) -> Value {
        match self.shape {
            Shape::Matrix { .. } => {
                self.view().row(index).iter().copied().collect::<Vec<_>>().into()
            }
            _ => self.element(index),
        }
    }

    pub fn reshaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub fn into_mask(self) -> Self {
        if self.is_vector() { self.reshaped(Shape::Mask) } else { self }
    }

    pub fn transposed(self) -> Result<Self> {
        Ok(match self.shape {
            Shape::Vector | Shape::Mask => self.reshaped(Shape::Row),
            Shape::Row => self.reshaped(Shape::Vector),
            Shape::Matrix { .. } => matrix::transpose(self.view())?.into(),
        })
    }

    /// Other numbers in this shape.
    pub fn with_numbers(&self, numbers: Vec<f64>) -> Self {
        Self::new(if self.is_vector() { Shape::Vector } else { self.shape }, numbers)
    }

    /// Changes the numbers a block at a time, in place if nothing else holds them. `change` is
    /// also given the position of its block.
    pub fn map(mut self, change: impl Fn(usize, &mut [f64]) + Sync) -> Result<Self> {
        let shared = Arc::get_mut(&mut self.numbers).is_none().then(|| self.numbers.clone());
        if let Some(shared) = &shared {
            self.numbers = Arc::new(limits::zeros(shared.len(), "this vector")?);
        }
        let work = |(index, block): (usize, &mut [f64])| {
            if let Some(shared) = &shared {
                block.copy_from_slice(&shared[index * BLOCK..][..block.len()]);
            }
            change(index * BLOCK, block);
        };
        let numbers = self.numbers_mut(false)?;
        if numbers.len() < THREADED {
            numbers.chunks_mut(BLOCK).enumerate().for_each(work);
        } else {
            let task = Task::start("computing", numbers.len().div_ceil(BLOCK));
            numbers.par_chunks_mut(BLOCK).enumerate().with_min_len(16).try_for_each(|block| {
                work(block);
                task.advance(1)
            })?;
        }
        Ok(self)
    }

    /// As [`Self::map`], for an operation that reads the old numbers and writes new ones.
    pub fn combine(self, write: impl Fn(usize, Operand, &mut [f64]) + Sync) -> Result<Self> {
        const PART: usize = 64;
        self.map(|start, block| {
            let mut old = [0.0; PART];
            for (index, part) in block.chunks_mut(PART).enumerate() {
                let old = &mut old[..part.len()];
                old.copy_from_slice(part);
                write(start + index * PART, Operand::Each(old), part);
            }
        })
    }

    pub fn require_same_shape(&self, other: &Self) -> Result<()> {
        if self.size() == other.size() {
            return Ok(());
        }
        let (a, b) = (self.describe(), other.describe());
        let word = if self.is_vector() && other.is_vector() { "lengths" } else { "sizes" };
        Err(Diagnostic::new(format!("the {word} do not match: {a} and {b}")))
    }

    pub fn describe(&self) -> String {
        let count = self.numbers.len();
        match self.shape {
            Shape::Vector => format!("a vector of {}", counted(count, "number")),
            Shape::Mask => format!("a vector of {}", counted(count, "truth value")),
            Shape::Row => format!("a row of {}", counted(count, "number")),
            Shape::Matrix { rows, columns } => format!("a {rows}×{columns} matrix"),
        }
    }
}

impl From<DMatrix<f64>> for Array {
    fn from(matrix: DMatrix<f64>) -> Self {
        Self::new(Shape::matrix(matrix.nrows(), matrix.ncols()), Vec::from(matrix.data))
    }
}
