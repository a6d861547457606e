//! Work cut into blocks by its size alone, so that no result depends on the number of threads.

use std::ops::Range;

use super::monitor::{Monitor, Task};
use super::precision::afford;
use super::real::Real;
use super::{Result, limits};

/// Fewer multiplications than this are done before the thread pool would wake.
const WORTH_THREADS: f64 = 4e6;

type Job<'a> = &'a mut (dyn FnMut() -> Result<()> + Send);
type Produce<'a, R> = &'a (dyn Fn(Range<usize>) -> Result<Vec<R>> + Sync);
type Update<'a, R> = &'a (dyn Fn(Range<usize>, &mut [R]) -> Result<()> + Sync);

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

    fn run(&self, index: usize, work: &mut dyn FnMut(Range<usize>) -> Result<()>) -> Result<()> {
        let block = index * self.length..self.count.min((index + 1) * self.length);
        self.task.advance(block.len())?;
        self.monitor.watch(|| work(block))
    }

    /// Runs two jobs, on the thread pool if that pays. It is not generic, because each copy is slow to compile.
    fn both(&self, left: Job, right: Job) -> Result<()> {
        if !self.threaded {
            return left().and_then(|()| right());
        }
        let (left, right) = rayon::join(left, right);
        left.and(right)
    }

    /// Gives each block its `length` of the `items`.
    fn share<R: Send>(
        &self,
        first: usize,
        items: &mut [R],
        length: usize,
        work: Update<R>,
    ) -> Result<()> {
        let half = items.len().div_ceil(length) / 2;
        if half == 0 {
            return self.run(first, &mut |block| work(block, items));
        }
        let (left, right) = items.split_at_mut(half * length);
        self.both(&mut || self.share(first, left, length, work), &mut || {
            self.share(first + half, right, length, work)
        })
    }

    /// The results for the blocks, end to end.
    pub fn concat<R: Send>(
        &self,
        work: impl Fn(Range<usize>) -> Result<Vec<R>> + Sync,
    ) -> Result<Vec<R>> {
        self.concat_of(&work)
    }

    fn concat_of<R: Send>(&self, work: Produce<R>) -> Result<Vec<R>> {
        // The parts, the whole, and the copies that a caller compares and rounds.
        limits::check_room(self.count * size_of::<R>().div_ceil(8) * 4, "this answer")?;
        let mut parts: Vec<Vec<R>> = self.indices().map(|_| Vec::new()).collect();
        self.share(0, &mut parts, 1, &|block, part| work(block).map(|made| part[0] = made))?;
        let mut whole = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.iter_mut().for_each(|part| whole.append(part));
        Ok(whole)
    }

    /// Changes each block of `items`, in which an index stands for `width` of them.
    pub fn update<R: Send>(
        &self,
        items: &mut [R],
        width: usize,
        work: impl Fn(Range<usize>, &mut [R]) -> Result<()> + Sync,
    ) -> Result<()> {
        if items.is_empty() { Ok(()) } else { self.share(0, items, self.length * width, &work) }
    }

    /// The sum of the blocks' vectors, taken in pairs so that rounding errors do not pile up.
    pub fn sum<T: Real>(
        &self,
        work: impl Fn(Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let mut sum = Vec::new();
        self.add_up(self.indices(), &work, &mut sum).map(|()| sum)
    }

    fn add_up<T: Real>(
        &self,
        indices: Range<usize>,
        work: Produce<T>,
        sum: &mut Vec<T>,
    ) -> Result<()> {
        if indices.len() == 1 {
            return self.run(indices.start, &mut |block| work(block).map(|made| *sum = made));
        }
        let (middle, mut rest) = (indices.start.midpoint(indices.end), Vec::new());
        self.both(&mut || self.add_up(indices.start..middle, work, sum), &mut || {
            self.add_up(middle..indices.end, work, &mut rest)
        })?;
        sum.iter_mut().zip(rest).for_each(|(sum, term)| *sum += term);
        Ok(())
    }
}
