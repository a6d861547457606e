//! The gauss-quad crate as a peer: prints its warm time for a Gauss–Legendre rule of `NODES`
//! points, the rule's sum for cos x, and the peak memory in KiB.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Instant;

use gauss_quad::GaussLegendre;
use orthofit::numerics::sums::sum_of;

fn main() {
    let count = std::env::var("NODES").ok().and_then(|text| text.parse().ok());
    let count = count.unwrap_or(NonZeroUsize::MIN);
    let time = |_| {
        let start = Instant::now();
        black_box(GaussLegendre::par_new(count));
        start.elapsed().as_secs_f64()
    };
    let seconds = (0..6).map(time).fold(f64::INFINITY, f64::min);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    let (x, w): (Vec<_>, Vec<_>) = GaussLegendre::par_new(count).into_iter().unzip();
    println!("{seconds} {} {}", sum_of(&x, &w, |x, w| w * x.cos()), peak.unwrap_or("0"));
}
