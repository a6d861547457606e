//! Seeded choices.

use orthofit::numerics::random::{Stream, stream};
use rand::RngExt;

pub struct Dice(Stream);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(stream(seed, 0))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub fn between(&mut self, lower: f64, upper: f64) -> f64 {
        self.0.random_range(lower..upper)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
