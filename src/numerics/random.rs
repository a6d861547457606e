//! Seeded random streams that give the same digits on every machine and number of threads.

use rand::SeedableRng;

/// The generator behind every draw. Unlike `StdRng`, its output is fixed between versions.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// The stream for block number `block` of the draw with this `seed`. Work is cut into blocks by
/// its size alone, so threads may take them in any order.
pub fn stream(seed: u64, block: u64) -> Stream {
    let mut mixer = Stream::seed_from_u64(seed);
    Stream::seed_from_u64(rand::Rng::next_u64(&mut mixer) ^ block)
}
