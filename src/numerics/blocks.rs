//! Work cut into blocks by its size alone, so that no result depends on the number of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::Result;
use super::monitor::{Monitor, Task};
use super::precision::afford;
use super::real::Real;

/// Fewer multiplications than this are done before the thread pool would wake.
const WORTH_THREADS: f64 = 4e6;

/// The indices 0..`count`, in runs of `length`.
pub(crate) struct Blocks {
    count: usize,
    length: usize,
    threaded: bool,
    task: Task,
    monitor: Monitor,
}

impl Blocks {
    /// Blocks of items that each take about `operations` multiplications in `T`.
    pub fn new<T: Real>(count: usize, length: usize, operations: usize) -> Result<Self> {
        let total = count as f64 * operations as f64;
        afford::<T>(total)?;
        let threaded = count > length && total * T::COST > WORTH_THREADS;
        let task = Task::start("computing", count);
        Ok(Self { count, length, threaded, task, monitor: Monitor::current() })
    }

    fn indices(&self) -> Range<usize> {
        0..self.count.div_ceil(self.length).max(1)
    }

    fn run<R>(&self, index: usize, work: impl FnOnce(Range<usize>) -> Result<R>) -> Result<R> {
        let block = index * self.length..self.count.min((index + 1) * self.length);
        self.task.advance(block.len())?;
        self.monitor.watch(|| work(block))
    }

    /// The results for the blocks, end to end.
    pub fn concat<R: Send>(
        &self,
        work: impl Fn(Range<usize>) -> Result<Vec<R>> + Sync,
    ) -> Result<Vec<R>> {
        let run = |index| self.run(index, &work);
        let parts: Vec<Vec<R>> = match self.threaded {
            true => self.indices().into_par_iter().map(run).collect::<Result<_>>()?,
            false => self.indices().map(run).collect::<Result<_>>()?,
        };
        let mut whole = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.into_iter().for_each(|part| whole.extend(part));
        Ok(whole)
    }

    /// Changes each block of `items`, in which an index stands for `width` of them.
    pub fn update<R: Send>(
        &self,
        items: &mut [R],
        width: usize,
        work: impl Fn(Range<usize>, &mut [R]) -> Result<()> + Sync,
    ) -> Result<()> {
        let run = |(index, items)| self.run(index, |block| work(block, items));
        let length = (self.length * width).max(1);
        match self.threaded {
            true => items.par_chunks_mut(length).enumerate().try_for_each(run),
            false => items.chunks_mut(length).enumerate().try_for_each(run),
        }
    }

    /// The sum of the blocks' vectors, taken in pairs so that rounding errors do not pile up.
    pub fn sum<T: Real>(
        &self,
        work: impl Fn(Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        self.sum_of(self.indices(), &work)
    }

    fn sum_of<T: Real>(
        &self,
        indices: Range<usize>,
        work: &(dyn Fn(Range<usize>) -> Result<Vec<T>> + Sync),
    ) -> Result<Vec<T>> {
        if indices.len() == 1 {
            return self.run(indices.start, work);
        }
        let middle = indices.start.midpoint(indices.end);
        let left = || self.sum_of(indices.start..middle, work);
        let right = || self.sum_of(middle..indices.end, work);
        let (left, right) =
            if self.threaded { rayon::join(left, right) } else { (Ok(left()?), right()) };
        let mut sum = left?;
        sum.iter_mut().zip(right?).for_each(|(sum, term)| *sum += term);
        Ok(sum)
    }
}
