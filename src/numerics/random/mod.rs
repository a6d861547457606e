//! Seeded random streams that give the same digits on every machine and number of threads.

mod normal;

pub(super) use normal::fill_normal;
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rayon::prelude::*;

use super::monitor::Task;
use super::{Interval, Result, limits};

/// Draws from one stream.
const BLOCK: usize = 1 << 15;

/// The generator behind every draw. Unlike `StdRng`, its output is fixed between versions.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// The stream for block number `block` of the draw with this `seed`. Work is cut into blocks by
/// its size alone, so threads may take them in any order.
pub fn stream(seed: u64, block: u64) -> Stream {
    let mut mixer = Stream::seed_from_u64(seed);
    Stream::seed_from_u64(rand::Rng::next_u64(&mut mixer) ^ block)
}

/// `count` draws of `draw`, on all threads if there are many.
pub fn draws(
    count: usize,
    seed: u64,
    draw: impl Fn(&mut Stream) -> f64 + Sync,
) -> Result<Vec<f64>> {
    let mut values = limits::zeros(count, "this draw")?;
    let task = Task::start("drawing", count);
    let fill = |(block, values): (usize, &mut [f64])| {
        let mut stream = stream(seed, block as u64);
        values.fill_with(|| draw(&mut stream));
        task.advance(values.len())
    };
    match count <= 4 * BLOCK {
        true => values.chunks_mut(BLOCK).enumerate().try_for_each(fill)?,
        false => values.par_chunks_mut(BLOCK).enumerate().try_for_each(fill)?,
    }
    Ok(values)
}

/// `count` uniform draws on an interval, ascending. The gaps between sorted uniform draws are
/// exponential draws over their sum, so nothing needs sorting.
pub fn sorted_uniform(count: usize, on: Interval, seed: u64) -> Result<Vec<f64>> {
    let mut points = draws(count, seed, |stream| stream.sample(Exp1))?;
    let mut total = 0.0;
    for point in &mut points {
        total += *point;
        *point = total;
    }
    total += stream(seed, u64::MAX).sample::<f64, _>(Exp1);
    let (centre, radius, scale) = (on.centre(), on.radius(), 2.0 / total);
    let place = |sum: f64| (centre + radius * (sum * scale - 1.0)).clamp(on.lower(), on.upper());
    points.iter_mut().for_each(|point| *point = place(*point));
    Ok(points)
}

/// The draws of [`sorted_uniform`] in a random order, which makes them independent.
pub fn unsorted(sorted: &[f64], seed: u64) -> Result<Vec<f64>> {
    let mut points = limits::copy(sorted, "this draw")?;
    let (mut stream, task) = (stream(seed, u64::MAX - 1), Task::start("drawing", points.len()));
    for last in 1..points.len() {
        points.swap(last, stream.random_range(0..=last));
        if last % BLOCK == 0 {
            task.advance(BLOCK)?;
        }
    }
    Ok(points)
}
