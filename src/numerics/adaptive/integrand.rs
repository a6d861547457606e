//! A function on an interval, with all that is known of it before the interval is cut up.

use super::panel::{ORDER, Panel, Probe, Span};
use super::search;
use crate::number;
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, largest};
use crate::numerics::{Error, Function, Interval, Landmarks, Precise, Result};

/// What the messages call the function and its integral.
#[derive(Clone, Copy, Debug)]
pub struct Names {
    pub function: &'static str,
    pub integral: &'static str,
}

/// The landmarks of a function, and its values at probes that close in on them.
#[derive(Clone, Debug)]
pub struct Integrand {
    pub names: Names,
    pub on: Interval,
    /// The ends of the interval. One that is a landmark but for its rounding is moved there, so
    /// that `sqrt(2 - x^2)` is real up to `sqrt(2)`.
    pub ends: [Double; 2],
    landmarks: Vec<Double>,
    /// All that the search for landmarks found.
    found: Landmarks,
    probes: Vec<Probe>,
    /// Beyond these the function has died out, and a NaN such as ∞·0 counts as 0.
    horizon: [f64; 2],
    /// How far out the function can be followed on each side, before a step in it overflows.
    pub reach: [f64; 2],
}

impl Integrand {
    pub fn new(function: &dyn Function, on: Interval, names: Names) -> Result<Self> {
        let ends = [on.lower(), on.upper()];
        let (slack, found) = (search::slack(on), Landmarks::around(function, on)?);
        let mut landmarks = found.points().to_vec();
        let ends = [0, 1].map(|side| {
            let near = |point: &Double| {
                (point.high - ends[side]).abs() <= slack[side] && ends[side].is_finite()
            };
            let place = landmarks.iter().position(near).map(|index| landmarks.remove(index));
            let is_meant_outside = |point: &Double| {
                found.is_literal_at(ends[side]) && (*point < ends[side].into()) == (side == 0)
            };
            place
                .filter(|point| !found.is_scanned() && !is_meant_outside(point))
                .unwrap_or(ends[side].into())
        });
        landmarks.retain(|&point| ends[0] < point && point < ends[1]);
        let mut integrand = Self {
            names,
            on,
            ends,
            landmarks,
            found,
            probes: Vec::new(),
            horizon: [on.lower(), on.upper()],
            reach: [search::FURTHEST; 2],
        };
        integrand.probe(function)?;
        Ok(integrand)
    }

    fn probe(&mut self, function: &dyn Function) -> Result<()> {
        let centres: Vec<f64> = self.landmarks.iter().map(|point| point.high).collect();
        let mut points = search::ladders(self.on, &centres);
        points.extend(search::grid(self.on, self.found.scan_size()));
        self.probes = probes_at(function, points.clone())?;
        if !self.on.is_finite() {
            // A closer look at where the function dies out, since it may overflow soon after.
            let edges = [0, 1].into_iter().filter_map(|side| self.last_that_matters(side));
            let between =
                |(a, b): (f64, f64)| (1..32).map(move |i| a + (b - a) * f64::from(i) / 32.0);
            points.extend(edges.map(|(next, inwards)| (next.x, inwards[0].x)).flat_map(between));
            self.probes = probes_at(function, points)?;
        }
        for side in 0..2 {
            if self.horizon[side].is_infinite() {
                self.find_horizon(side);
            }
        }
        for &Probe { x, value, .. } in &self.probes {
            let distance = |centre: &f64| (x - centre).abs() / search::unit(self.on, x);
            let ends = [self.on.lower(), self.on.upper()];
            if !value.is_finite()
                && centres.iter().chain(&ends).all(|centre| distance(centre) > 1e-9)
            {
                self.checked(x, value)?;
            }
        }
        self.probes.retain(|probe| probe.value.is_finite());
        Ok(())
    }

    /// The probe just past the last one that matters on a side, and the rest from that one inwards.
    fn last_that_matters(&self, side: usize) -> Option<(Probe, Vec<Probe>)> {
        let largest = self.probes.iter().map(Probe::share).fold(0.0, f64::max);
        let mut inwards = self.probes.clone();
        if side == 1 {
            inwards.reverse();
        }
        let last = inwards.iter().position(|probe| probe.share() > 1e-20 * largest)?;
        let next = inwards.drain(..last).next_back()?;
        Some((next, inwards))
    }

    /// Looks at where the function stops mattering towards the infinite end with index `side`.
    fn find_horizon(&mut self, side: usize) {
        let Some((next, inwards)) = self.last_that_matters(side) else { return };
        let x = inwards[0].x.abs();
        // x/(1 + x²) drops to 0 at 1e154 only because x² overflows.
        let steady = x > 1e70
            || x > 1e15
                && power_of_decay(&inwards).is_some_and(|power| power > 0.3)
                && self.landmarks.iter().all(|point| point.high.abs() < x / 1e6);
        if steady && next.share() == 0.0 {
            (self.horizon[side], self.reach[side]) = (inwards[0].x, x / 4.0);
        } else if next.value.is_finite() {
            self.horizon[side] = next.x;
        }
    }

    /// The least p for which the function is about |x|^−p towards an infinite end.
    pub fn decay(&self) -> Option<f64> {
        let sound = |probe: &Probe| {
            probe.value.abs() > search::NEAREST && probe.error < 1e-6 * probe.value.abs()
        };
        let left: Vec<Probe> = self.probes.iter().copied().filter(sound).collect();
        let right: Vec<Probe> = left.iter().rev().copied().collect();
        let sides =
            [left, right].into_iter().zip(self.ends).filter(|(_, end)| end.high.is_infinite());
        sides.filter_map(|(inwards, _)| power_of_decay(&inwards)).reduce(f64::min)
    }

    /// Whether `value` is the function's own, or else 0 stands in for it.
    fn checked(&self, x: f64, value: f64) -> Result<bool> {
        if value.is_finite() || x < self.horizon[0] || x > self.horizon[1] {
            return Ok(value.is_finite());
        }
        if value.is_nan() {
            Error::unless_finite(value, self.names.function, x)?;
        }
        let Names { function, integral } = self.names;
        Err(Error::Invalid(format!(
            "{integral} diverges, or cannot be computed: {function} exceeds 1.8e308 at x = {}",
            number::rounded(x, 6)
        )))
    }

    /// The function's values, which are all finite.
    pub fn values(&self, function: &dyn Function, points: &[Double]) -> Result<Vec<Precise>> {
        checkpoint()?;
        let mut samples = function.precisely(points)?;
        self.clean(points, &mut samples)?;
        Ok(samples)
    }

    fn clean(&self, points: &[Double], samples: &mut [Precise]) -> Result<()> {
        for (x, sample) in points.iter().zip(samples) {
            if !self.checked(x.high, sample.value.high)? {
                *sample = Precise::default();
            } else if !sample.error.is_finite() {
                sample.error = sample.value.high.abs();
            }
        }
        Ok(())
    }

    pub fn panel(&self, function: &dyn Function, span: Span) -> Result<Panel> {
        checkpoint()?;
        let points: Vec<Double> = span.points().collect();
        let mut samples = function.precisely(&points)?;
        self.clean(&points[..ORDER], &mut samples)?;
        let panel = Panel::new(span, &samples, self.probes_between(span.ends));
        if panel.size.is_finite() { Ok(panel) } else { Err(self.diverges(points[0].high)) }
    }

    pub fn probes_between(&self, [lower, upper]: [Double; 2]) -> &[Probe] {
        let first = self.probes.partition_point(|probe| Double::from(probe.x) <= lower);
        let probes = &self.probes[first..];
        &probes[..probes.partition_point(|probe| Double::from(probe.x) < upper)]
    }

    /// The two parts of a span: at the middle one of its landmarks, or else close to its only
    /// anchor, or else in half.
    pub fn split(&self, span: Span) -> [Span; 2] {
        let inside =
            &self.landmarks[self.landmarks.partition_point(|&point| point <= span.ends[0])..];
        let inside = &inside[..inside.partition_point(|&point| point < span.ends[1])];
        if let Some(&landmark) = inside.get(inside.len() / 2) {
            return span.split(landmark, true);
        }
        let [left, right] = span.anchored.map(f64::from);
        span.split(span.at(Double::from((right - left) / 2.0)), false)
    }

    /// Whether a span could end at a singularity at `x`.
    pub fn is_landmark(&self, x: Double) -> bool {
        self.landmarks.contains(&x)
    }

    /// |f| at the end with index `side` of a panel, if f rises towards it but stays finite: then the
    /// singularity lies just beyond.
    pub fn ceiling(&self, function: &dyn Function, panel: &Panel, side: usize) -> Option<f64> {
        let end = panel.span.ends[side];
        let Precise { value, error } = function.precisely(&[end]).ok()?[0];
        let height = value.high.abs();
        let is_sure = error < 1e-3 * height || end.low == 0.0 && self.found.is_literal_at(end.high);
        (is_sure && height.is_finite() && height >= largest(&panel.values)).then_some(height)
    }

    /// Roughly ∫|f|, from the probes.
    pub fn rough_size(&self) -> f64 {
        self.probes.iter().map(Probe::share).sum()
    }

    pub fn diverges(&self, x: f64) -> Error {
        let Names { function, integral } = self.names;
        Error::Invalid(if x.abs() > 1e14 && !self.on.is_finite() {
            let end = number::exact(f64::INFINITY.copysign(x));
            format!("{integral} diverges: {function} does not decay faster than 1/x towards {end}")
        } else {
            let x = number::rounded(x, 6);
            format!("{integral} diverges: {function} grows too fast near x = {x} to be integrable")
        })
    }
}

/// p, if the first three probes follow |x|^−p.
fn power_of_decay(probes: &[Probe]) -> Option<f64> {
    let [a, b, c] = probes.first_chunk()?;
    let slope = |a: &Probe, b: &Probe| (b.value / a.value).ln() / (a.x / b.x).ln();
    ((slope(a, b) - slope(b, c)).abs() < 1e-3 * slope(a, b)).then(|| slope(a, b))
}

fn probes_at(function: &dyn Function, points: Vec<f64>) -> Result<Vec<Probe>> {
    let points = search::ordered(points);
    let samples = function.precisely(&points.iter().map(|&x| x.into()).collect::<Vec<_>>())?;
    let probe = |(i, Precise { value, error }): (usize, Precise)| {
        let (before, after) = (points[i.saturating_sub(1)], points[(i + 1).min(points.len() - 1)]);
        Probe { x: points[i], value: value.high, error, gap: after.midpoint(-before) }
    };
    Ok(samples.into_iter().enumerate().map(probe).collect())
}
