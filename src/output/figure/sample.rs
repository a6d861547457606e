//! Turning a function into a curve.
//!
//! The function is sampled on a fine grid, and intervals are halved where it bends. What is still
//! rough after a few rounds is narrower than a pixel: the roughest such places are zoomed into, which
//! finds the top of a narrow peak, the edge of the function's domain, a jump or a pole. The curve is
//! broken at the last two, and the values near a pole do not count towards the range of the axis.
//! A formula names the places where it may have a narrow peak; in any other function, one that
//! leaves no trace on the first 2049 samples is missed.

use super::{Points, Series, Shape};
use crate::numerics::{Error, Function, Interval, Result, extent, monitor};

const INTERVALS: usize = 2048;
const HALVINGS: usize = 4;
/// The most places zoomed into, and the most zooms into each, which magnify four times.
const SUSPECTS: usize = 200;
const ZOOMS: usize = 16;
/// The error that cannot be seen, as a share of the height of the axes.
const INVISIBLE: f64 = 5e-4;

/// How the user asked to see a function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The interval for a function that has none of its own.
    pub domain: Interval,
    /// The interval to draw on, in place of the function's own.
    pub on: Option<Interval>,
    /// Whether the horizontal axis is logarithmic.
    pub log_x: bool,
    /// Whether the vertical axis is logarithmic.
    pub log_y: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { domain: Interval::STANDARD, on: None, log_x: false, log_y: false }
    }
}

impl View {
    /// `count` points that look equally spaced, across the interval asked for or else across `own`.
    pub fn grid(&self, own: Interval, count: usize) -> Vec<f64> {
        (0..count).map(|k| self.point(own, k as f64 / (count.max(2) - 1) as f64)).collect()
    }

    /// The point a share `t` of the way across. A log axis has no place for 0 and below, and shows
    /// the top three decades of an interval that reaches there.
    fn point(&self, own: Interval, t: f64) -> f64 {
        let on = self.on.unwrap_or(own);
        let (lower, upper) = (on.lower(), on.upper());
        if self.log_x && upper > 0.0 {
            let lower = if lower > 0.0 { lower } else { upper / 1000.0 };
            return (lower.powf(1.0 - t) * upper.powf(t)).clamp(lower, upper);
        }
        (lower * (1.0 - t) + upper * t).clamp(lower, upper)
    }

    /// The graph of `function`, on the interval asked for or else on `own`.
    ///
    /// ```
    /// use orthofit::numerics::Interval;
    /// use orthofit::output::{Figure, Panel, View};
    ///
    /// let curve = View::default().curve(&|x: f64| 1.0 / x, Interval::STANDARD)?;
    /// let figure = Figure::from(Panel::new("x", "1/x").with(curve));
    /// assert!(figure.to_svg()?.starts_with("<svg"));
    /// # Ok::<(), orthofit::numerics::Error>(())
    /// ```
    pub fn curve(&self, function: &dyn Function, own: Interval) -> Result<Series> {
        let on = self.on.unwrap_or(own);
        if !on.is_finite() {
            return Err(Error::Invalid(format!("a curve needs a finite interval, not {on}")));
        }
        let mut sampler = Sampler::new(function, *self, on)?;
        sampler.visit_landmarks()?;
        for _ in 0..HALVINGS {
            sampler.halve_bends()?;
        }
        let poles = sampler.investigate()?;
        let focus = sampler.focus(&poles);
        let (mut x, mut y): (Vec<_>, Vec<_>) =
            sampler.samples.iter().map(|sample| (self.point(on, sample.t), sample.y)).unzip();
        if x[0] > on.lower() && on.lower() < 0.0 {
            // This point is never drawn, but lets the figure warn of what is missing.
            x.insert(0, on.lower());
            y.insert(0, y[0]);
        }
        Ok(Shape::Curve { points: Points { x, y }, focus }.into())
    }
}

#[derive(Clone, Copy)]
struct Sample {
    /// The share of the way across.
    t: f64,
    y: f64,
    /// Half of `y` or of its logarithm, so that differences cannot overflow.
    height: f64,
}

/// How far the middle of three samples is from the chord of the other two. The edge of a gap is
/// infinitely rough.
fn roughness(three: &[Sample]) -> f64 {
    let (a, b, c) = (three[0], three[1], three[2]);
    match three.iter().filter(|sample| sample.height.is_finite()).count() {
        0 => 0.0,
        3 => (b.height - a.height - (c.height - a.height) * ((b.t - a.t) / (c.t - a.t))).abs(),
        _ => f64::INFINITY,
    }
}

/// The least and greatest finite height.
fn range<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> [f64; 2] {
    extent(samples.into_iter().map(|sample| sample.height).filter(|height| height.is_finite()))
}

struct Sampler<'a> {
    function: &'a dyn Function,
    view: View,
    on: Interval,
    samples: Vec<Sample>,
    /// The middle and the spread of the bulk of the heights.
    median: f64,
    spread: f64,
}

impl<'a> Sampler<'a> {
    fn new(function: &'a dyn Function, view: View, on: Interval) -> Result<Self> {
        let mut sampler =
            Self { function, view, on, samples: Vec::new(), median: 0.0, spread: 0.0 };
        // An even grid could fall in step with a period, or land on a 0/0 at a round number.
        let jitter = |k: usize| 0.3 * ((k * (INTERVALS - k)) as f64).sin();
        let grid = (0..=INTERVALS).map(|k| (k as f64 + jitter(k)) / INTERVALS as f64);
        sampler.samples = sampler.evaluate(grid)?;
        let mut heights: Vec<_> =
            sampler.samples.iter().map(|s| s.height).filter(|h| h.is_finite()).collect();
        heights.sort_by(f64::total_cmp);
        if let Some(last) = heights.len().checked_sub(1) {
            let bulk = heights[last - last / 50] - heights[last / 50];
            sampler.median = heights[last / 2];
            sampler.spread = if bulk > 0.0 { bulk } else { heights[last] - heights[0] };
        }
        Ok(sampler)
    }

    fn evaluate(&self, shares: impl Iterator<Item = f64>) -> Result<Vec<Sample>> {
        monitor::checkpoint()?;
        let (shares, points): (Vec<_>, Vec<_>) =
            shares.map(|t| (t, self.view.point(self.on, t))).unzip();
        let sample = |(t, y): (f64, f64)| Sample {
            t,
            y,
            height: 0.5 * if self.view.log_y { y.log10() } else { y },
        };
        Ok(shares.into_iter().zip(self.function.sample(&points)?).map(sample).collect())
    }

    fn visit_landmarks(&mut self) -> Result<()> {
        let Some(landmarks) = self.function.landmarks(self.on)? else { return Ok(()) };
        let warp = |x: f64| if self.view.log_x { x.ln() } else { 0.5 * x };
        let [lower, upper] = [0.0, 1.0].map(|t| warp(self.view.point(self.on, t)));
        let shares = landmarks.points().iter().map(|x| (warp(x.high) - lower) / (upper - lower));
        let mut samples = self.evaluate(shares.filter(|t| (0.0..1.0).contains(t)))?;
        samples.retain(|sample| sample.height.is_finite());
        self.insert(samples);
        Ok(())
    }

    fn insert(&mut self, samples: Vec<Sample>) {
        self.samples.extend(samples);
        self.samples.sort_by(|a, b| a.t.total_cmp(&b.t));
        self.samples.dedup_by_key(|sample| sample.t);
    }

    /// The difference that cannot be seen at this height, and is not rounding error either.
    fn tolerance(&self, height: f64) -> f64 {
        let height = if height.is_finite() { height } else { self.median };
        (INVISIBLE * self.spread.max((height - self.median).abs())).max(1e-14 * height.abs())
    }

    /// The roughness at each sample, where it could be seen, and otherwise 0.
    fn bends(&self) -> Vec<f64> {
        let bend = |three: &[Sample]| {
            Some(roughness(three)).filter(|&r| r > self.tolerance(three[1].height))
        };
        let inner = self.samples.windows(3).map(|three| bend(three).unwrap_or(0.0));
        [0.0].into_iter().chain(inner).chain([0.0]).collect()
    }

    fn halve_bends(&mut self) -> Result<()> {
        let bends = self.bends();
        let bent =
            self.samples.windows(2).zip(bends.windows(2)).filter(|(_, ends)| ends != &[0.0; 2]);
        let middles = self.evaluate(bent.map(|(ends, _)| ends[0].t.midpoint(ends[1].t)))?;
        self.insert(middles);
        Ok(())
    }

    /// Zooms into the roughest places, and returns where the poles are.
    fn investigate(&mut self) -> Result<Vec<f64>> {
        let bends = self.bends();
        let stands_out = |&k: &usize| bends[k] > bends[k - 1] && bends[k] >= bends[k + 1];
        let mut suspects: Vec<_> = (1..bends.len() - 1).filter(stands_out).collect();
        suspects.sort_by(|&a, &b| bends[b].total_cmp(&bends[a]));
        let (mut found, mut poles) = (Vec::new(), Vec::new());
        for k in suspects.into_iter().take(SUSPECTS) {
            let end = (k + 2).min(bends.len() - 1);
            poles.extend(self.zoom([self.samples[k - 1].t, self.samples[end].t], &mut found)?);
        }
        self.insert(found);
        // A sample between a gap and its pole would join the two branches.
        self.samples.retain(|s| s.y.is_nan() || poles.iter().all(|t| (s.t - t).abs() > 1e-12));
        Ok(poles)
    }

    /// Closes in on the roughest point of `window`, and returns it if it is a pole. The samples go
    /// to `found`, with a gap among them if the function jumps.
    fn zoom(&self, mut window: [f64; 2], found: &mut Vec<Sample>) -> Result<Option<f64>> {
        let first = found.len();
        let mut spans = Vec::new();
        let mut nine = Vec::new();
        for _ in 0..ZOOMS {
            nine = self.evaluate(
                (0..=8).map(|k| window[0] + (window[1] - window[0]) * f64::from(k) / 8.0),
            )?;
            found.extend(&nine);
            let [least, most] = range(&nine);
            if most - least <= self.tolerance(most) {
                return Ok(None);
            }
            let [least, most] = range(&found[first..]);
            spans.push(most - least);
            let roughest = nine.windows(3).max_by(|a, b| roughness(a).total_cmp(&roughness(b)));
            window = roughest.map_or(window, |three| [three[0].t, three[2].t]);
        }
        let step = |pair: &&[Sample]| (pair[1].height - pair[0].height).abs();
        let steepest = nine.windows(2).max_by(|a, b| step(a).total_cmp(&step(b)));
        let t = steepest.map_or(window[0], |pair| pair[0].t.midpoint(pair[1].t));
        found.push(Sample { t, y: f64::NAN, height: f64::NAN });
        // Even a logarithm grows as much in the later zooms as in the earlier ones.
        let (early, late) = (spans[ZOOMS / 2] - spans[0], spans[ZOOMS - 1] - spans[ZOOMS / 2]);
        let is_infinite = nine.iter().any(|sample| sample.height.is_infinite());
        Ok((is_infinite || late > (0.5 * early).max(self.tolerance(self.median))).then_some(t))
    }

    /// The range of values away from the `poles`, with some more, if there are any.
    fn focus(&self, poles: &[f64]) -> Option<Interval> {
        if poles.is_empty() {
            return None;
        }
        let near = 0.03f64.min(0.06 / poles.len() as f64);
        let [least, most] =
            range(self.samples.iter().filter(|s| poles.iter().all(|t| (s.t - t).abs() > near)));
        let ends = [least - 0.1 * (most - least), most + 0.1 * (most - least)];
        let [lower, upper] =
            ends.map(|half| if self.view.log_y { 100f64.powf(half) } else { 2.0 * half });
        Interval::new(lower, upper).ok()
    }
}
