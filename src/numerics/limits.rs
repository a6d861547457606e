//! The largest problems accepted, checked before any memory is taken.

use super::{Error, Result};

/// The most numbers in one vector, matrix or set of nodes: 2 GiB of them.
pub const MAX_NUMBERS: usize = 1 << 28;

/// The highest degree of a polynomial.
pub const MAX_DEGREE: usize = 100_000;

/// Accepts a count of numbers up to [`MAX_NUMBERS`]. The count is an `f64`, so that a product of
/// sizes cannot wrap. `what` is a noun phrase such as "this matrix".
pub fn check_size(count: f64, what: &str) -> Result<usize> {
    if count <= MAX_NUMBERS as f64 {
        return Ok(count as usize);
    }
    Err(Error::Limit(format!(
        "{what} is too large: it needs {count:.2e} numbers, and the limit is 2^28 = {MAX_NUMBERS}"
    )))
}

/// Accepts a degree up to [`MAX_DEGREE`].
pub fn check_degree(degree: usize) -> Result<usize> {
    if degree <= MAX_DEGREE {
        return Ok(degree);
    }
    Err(Error::Limit(format!("degree {degree} is too high: the limit is {MAX_DEGREE}")))
}

/// An empty vector with room for `count` items, or an error where the limit or the machine says no.
pub fn reserve<T>(count: usize, what: &str) -> Result<Vec<T>> {
    check_size(count as f64, what)?;
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| out_of_memory(count, what))?;
    Ok(in_huge_pages(items))
}

/// `count` zeros, checked as by [`reserve`]. Memory is not touched until it is written, so threads
/// that fill the vector share that cost too.
pub fn zeros(count: usize, what: &str) -> Result<Vec<f64>> {
    check_size(count as f64, what)?;
    bytemuck::try_zeroed_vec(count).map(in_huge_pages).map_err(|()| out_of_memory(count, what))
}

/// Asks Linux to back a large vector with 2 MiB pages, as numpy does. Otherwise the faults of its
/// first touch take longer than most arithmetic on it.
fn in_huge_pages<T>(items: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let start = items.as_ptr().cast::<u8>();
        let skipped = start.addr().next_multiple_of(PAGE) - start.addr();
        let length = (items.capacity() * size_of::<T>()).saturating_sub(skipped) / PAGE * PAGE;
        if length > 0 {
            // SAFETY: the range lies inside the vector's allocation, and this advice changes no byte.
            unsafe {
                libc::madvise(start.add(skipped).cast_mut().cast(), length, libc::MADV_HUGEPAGE)
            };
        }
    }
    items
}

fn out_of_memory(count: usize, what: &str) -> Error {
    Error::Limit(format!("there is not enough memory for {what}, which needs {count} numbers"))
}

/// A copy of `numbers`, as [`reserve`] allows.
pub fn copy(numbers: &[f64], what: &str) -> Result<Vec<f64>> {
    let mut copy = reserve(numbers.len(), what)?;
    for part in numbers.chunks(1 << 20) {
        super::monitor::checkpoint()?;
        copy.extend_from_slice(part);
    }
    Ok(copy)
}

/// Makes room for one more item, if the machine has it.
#[inline]
pub fn grow<T>(items: &mut Vec<T>, what: &str) -> Result<()> {
    grow_by(items, 1, what)
}

/// Makes room for `count` more items, if the machine has it.
#[inline]
pub fn grow_by<T>(items: &mut Vec<T>, count: usize, what: &str) -> Result<()> {
    items.try_reserve(count).map_err(|_| out_of_memory(items.len() + count, what))
}

/// Fails unless `count` more numbers would fit in memory, before work that cannot report a lack.
pub fn check_room(count: usize, what: &str) -> Result<()> {
    let mut probe = Vec::<f64>::new();
    let outcome = probe.try_reserve_exact(count);
    // An allocation that is never used could be optimised away.
    std::hint::black_box(&probe);
    outcome.map_err(|_| out_of_memory(count, what))
}
