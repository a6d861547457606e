//! The real roots of a polynomial, each as often as its multiplicity.
//!
//! Around each zero that [Aberth's iteration](super::zeros) finds lies a disc that holds a true one.
//! A disc that meets neither another nor the axis holds no real root, and one that meets only the
//! axis holds a simple one. Discs that overlap get more digits, unless p, p′, … all vanish where the
//! last of them does: to 344 digits, or to within the rounding of typed numbers such as 0.1.

use nalgebra::Complex;

use super::recipe::Shaken;
use super::values::Expansion;
use super::zeros::ratio;
use super::{ACCURATE, BasisKind, Polynomial};
use crate::numerics::enclosure::{Ball, Extended, Precision, in_precision};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Result};

/// About a minute of work.
const MAX_DEGREE: usize = 10_000;

/// The ways in which typed numbers are moved. In one of them, their effects may cancel by chance.
const WAYS: [Shaken; 3] = [Shaken::AsTyped(0), Shaken::AsTyped(1), Shaken::AsTyped(2)];

/// Real zeros that are further apart than this share of their size stay distinct, however the
/// numbers were rounded. The rounding of `f64` splits a double root by about 1e-8.
const DISTINCT: f64 = 1e-6;

/// Newton's steps from 15 digits to 344, with some to spare.
const POLISHING_STEPS: usize = 12;

/// A zero with the radii of its discs: for the polynomial as it stands, and as it was typed.
#[derive(Clone, Copy)]
struct Disc {
    index: usize,
    centre: Complex<f64>,
    radii: [f64; 2],
}

/// The zeros of a polynomial, and the real roots among those that are no longer `open`.
struct Search<'p> {
    polynomial: &'p Polynomial,
    zeros: Vec<Complex<f64>>,
    open: Vec<usize>,
    roots: Vec<f64>,
}

impl Polynomial {
    /// The real roots, ascending.
    pub fn roots(&self) -> Result<Vec<f64>> {
        let polynomial = self.trimmed()?.significant()?;
        let degree = polynomial.degree();
        if degree > MAX_DEGREE {
            return Err(Error::Limit(format!(
                "degree {degree} is too high for finding roots: the limit is {MAX_DEGREE}"
            )));
        }
        let zeros_at_origin = |balls: &[Ball]| match polynomial.basis.kind() {
            BasisKind::Monomial => balls[..degree].iter().take_while(|ball| ball.is_zero()).count(),
            _ => 0,
        };
        let is_decided = |balls: &[Ball]| {
            [zeros_at_origin(balls), degree].iter().all(|&k| {
                balls[k].is_within(0.1) || k < degree && self.basis.kind() != BasisKind::Monomial
            })
        };
        let balls = polynomial.settled_coefficients(is_decided)?;
        if degree == 0 {
            let reason = "the polynomial is 0 everywhere, so every number is a root";
            return if balls[0].mid == Double::ZERO {
                Err(Error::Invalid(reason.into()))
            } else {
                Ok(Vec::new())
            };
        }
        let mut zeros = polynomial.guesses(balls.iter().map(|ball| ball.range().most()));
        // The smallest guesses come last.
        let open = degree - zeros_at_origin(&balls);
        zeros[open..].fill(Complex::default());
        let roots = vec![polynomial.basis.map().centre; degree - open];
        let mut search =
            Search { polynomial: &polynomial, zeros, open: (0..open).collect(), roots };
        // Most sweeps are spent far from the zeros, where few digits of the best coefficients do.
        let rough =
            Expansion::<f64>::new(&polynomial, balls.iter().map(|c| c.converted()).collect());
        rough.aberth(&mut search.zeros, search.open.clone())?;

        for precision in Precision::ALL {
            match in_precision!(precision, search.narrow()) {
                Err(Error::Limit(_) | Error::Inaccurate(_)) => break,
                outcome => outcome?,
            }
            if search.open.is_empty() {
                search.roots.sort_by(f64::total_cmp);
                return Ok(search.roots);
            }
        }
        Err(Error::Inaccurate(
            "the roots are too sensitive to rounding: the polynomial's coefficients cannot be found \
             with enough digits; lower the degree".into(),
        ))
    }

    /// The last coefficients of an interpolant may hold only the rounding of its data, and would
    /// add roots that the data say nothing about.
    fn significant(&self) -> Result<Self> {
        if !matches!(self.basis.kind(), BasisKind::Newton(_)) {
            return Ok(self.clone());
        }
        let shifts = WAYS.iter().map(|&way| self.origin.shifts::<Double>(&self.basis, way));
        let shifts = shifts.collect::<Result<Vec<_>>>()?;
        let is_rounding =
            |k: usize| shifts.iter().any(|shift| shift[k] * 4.0 > self.rounded[k].abs().into());
        self.cut_to((0..=self.degree()).rfind(|&k| !is_rounding(k)).unwrap_or(0))
    }

    /// How far the value at a point moves with the rounding of typed numbers.
    fn as_typed<T: Real>(&self) -> Result<impl Fn(T, f64) -> Extended> {
        let mut changes =
            WAYS.iter().map(|&way| self.change::<T>(way)).collect::<Result<Vec<_>>>()?;
        changes.retain(|change| change.coefficients.iter().any(|&c| c != T::ZERO));
        Ok(move |re: T, im: f64| {
            let locals = changes.iter().map(|change| change.local(re, im));
            locals
                .map(|local| local.unit * (2.0 * local.value.l1_norm()))
                .fold(Extended::ZERO, Extended::max)
        })
    }
}

/// Whether `a` is at least `b`, or either is unknown.
fn may_reach(a: f64, b: f64) -> bool {
    a.partial_cmp(&b).is_none_or(std::cmp::Ordering::is_ge)
}

/// The runs of discs that meet the axis and each other, given in order along it.
fn clusters(discs: &[Disc], kind: usize) -> Vec<Vec<Disc>> {
    let mut clusters: Vec<(f64, Vec<Disc>)> = Vec::new();
    let mut near: Vec<Disc> = discs
        .iter()
        .copied()
        .filter(|disc| may_reach(disc.radii[kind], disc.centre.im.abs()))
        .collect();
    near.sort_by(|a, b| (a.centre.re - a.radii[kind]).total_cmp(&(b.centre.re - b.radii[kind])));
    for disc in near {
        let [left, right] = [-1.0, 1.0].map(|way| disc.centre.re + way * disc.radii[kind]);
        match clusters.last_mut().filter(|(end, _)| may_reach(*end, left)) {
            Some((end, cluster)) => {
                *end = end.max(right);
                cluster.push(disc);
            }
            None => clusters.push((right, vec![disc])),
        }
    }
    clusters.into_iter().map(|cluster| cluster.1).collect()
}

impl Search<'_> {
    /// Settles the zeros that `T` can.
    fn narrow<T: Real>(&mut self) -> Result<()> {
        let (polynomial, expansion) = (self.polynomial, self.polynomial.expansion::<T>()?);
        expansion.aberth(&mut self.zeros, self.open.clone())?;
        let typed = polynomial.as_typed::<T>()?;
        let disc = |&index: &usize| {
            let centre = self.zeros[index];
            let local = expansion.local(centre.re.into(), centre.im);
            let radius = |error: f64| {
                let newton = (local.value.l1_norm() + error) / local.slope.l1_norm();
                let radius = self.open.len().min(64) as f64 * 2.0 * newton
                    + 8.0 * f64::EPSILON * centre.l1_norm();
                if radius.is_nan() { 0.0 } else { radius }
            };
            let moved = (typed(centre.re.into(), centre.im) / local.unit).to_f64();
            Disc { index, centre, radii: [local.error, local.error + moved].map(radius) }
        };
        let discs: Vec<Disc> = self.open.iter().map(disc).collect();
        self.open.clear();
        for cluster in clusters(&discs, 1) {
            let parts = clusters(&cluster, 0);
            let [first, last] = crate::numerics::extent(cluster.iter().map(|disc| disc.centre.re));
            let is_distinct = parts.len() == cluster.len()
                && last - first > DISTINCT * first.abs().max(last.abs());
            if cluster.len() > 1 && !is_distinct {
                match self.take::<T>(&cluster)? {
                    Some(true) => continue,
                    Some(false) => {}
                    None => {
                        self.open.extend(cluster.iter().map(|disc| disc.index));
                        continue;
                    }
                }
            }
            for part in parts {
                if self.take::<T>(&part)? != Some(true) && !self.take_pair::<T>(&part)? {
                    self.open.extend(part.iter().map(|disc| disc.index));
                }
            }
        }
        Ok(())
    }

    /// Takes a cluster as one root if it is one. `None` asks for more digits.
    fn take<T: Real>(&mut self, cluster: &[Disc]) -> Result<Option<bool>> {
        let mut derivatives = vec![self.polynomial.clone()];
        for order in 1..cluster.len() {
            // The division keeps the factorials in range.
            derivatives.push(derivatives[order - 1].derivative()?.divided(order as f64)?);
        }
        let mean = cluster.iter().map(|disc| disc.centre.re).sum::<f64>() / cluster.len() as f64;
        let t = derivatives[cluster.len() - 1].expansion::<T>()?.polished(mean.into());
        let reach = |disc: &Disc| may_reach(disc.radii[1], (disc.centre.re - t.mid.to_f64()).abs());
        if !cluster.iter().any(reach) {
            return Ok(Some(false));
        }
        let mut is_sure = true;
        for lower in &derivatives[..cluster.len() - 1] {
            let local = lower.expansion::<T>()?.local(t.mid, 0.0);
            let [value, slope, error] =
                [local.value.re, local.slope.re, local.error].map(|part| local.unit * part.abs());
            let (error, typed) = (error + slope * t.radius, lower.as_typed::<T>()?(t.mid, 0.0));
            if value > typed + error * 4.0 {
                return Ok(Some(false));
            }
            is_sure &= error * 16.0 < typed
                || error.is_zero()
                || Precision::of::<T>().next().is_none() && self.has_all_digits::<T>()?;
        }
        let root = self.in_x(t);
        let is_sure = is_sure && root.is_within(ACCURATE)
            || self.is_as_good_as_it_gets::<T>(root, cluster.len())?;
        if is_sure {
            self.roots.extend(vec![root.justified("a root")?; cluster.len()]);
        }
        Ok(is_sure.then_some(true))
    }

    /// Whether the coefficients have the digits of `T`, as those of a sampled function do not.
    fn has_all_digits<T: Real>(&self) -> Result<bool> {
        let balls = self.polynomial.balls_of_coefficients::<T>()?;
        let largest = |part: fn(&Ball<T>) -> Extended| {
            balls.iter().map(part).fold(Extended::ZERO, Extended::max)
        };
        Ok(largest(|ball| ball.radius)
            <= largest(|ball| ball.size()) * Extended::power_of_two(-i64::from(T::BITS / 2)))
    }

    /// Whether a simple root has some digits, and more precision would give it no more.
    fn is_as_good_as_it_gets<T: Real>(&self, root: Ball, count: usize) -> Result<bool> {
        Ok(count == 1 && T::UNBOUNDED && root.is_within(DISTINCT) && !self.has_all_digits::<T>()?)
    }

    /// Settles two zeros that are closer than `f64` can tell: they are real if p and p″ have
    /// opposite signs between them.
    fn take_pair<T: Real>(&mut self, cluster: &[Disc]) -> Result<bool> {
        let [a, b] = cluster else { return Ok(false) };
        let slope = self.polynomial.derivative()?.expansion::<T>()?;
        let t = slope.polished(a.centre.re.midpoint(b.centre.re).into());
        let (at, bend) =
            (self.polynomial.expansion::<T>()?.local(t.mid, 0.0), slope.local(t.mid, 0.0));
        let square = at.unit * (-2.0 * at.value.re) / (bend.unit * bend.slope.re);
        let half_gap = square.abs().pow(0.5);
        let root = self.in_x(Ball { radius: t.radius + half_gap, ..t });
        let is_sure = at.value.re.abs() > 4.0 * at.error && root.is_within(ACCURATE);
        if is_sure && !square.is_negative() {
            self.roots.extend([root.mid.high; 2]);
        }
        Ok(is_sure)
    }

    fn in_x<T: Real>(&self, t: Ball<T>) -> Ball {
        let map = self.polynomial.basis.map();
        let mid = T::from_double(map.origin()) + t.mid * map.scale.into();
        let rounding = t.size() * Extended::power_of_two(2 - i64::from(T::BITS));
        Ball { mid, radius: (t.radius + rounding) * map.scale }.narrowed()
    }
}

impl<T: Real> Expansion<T> {
    /// Newton's method from close to a simple root. Each step has the 16 digits of its quotient.
    fn polished(&self, mut t: T) -> Ball<T> {
        let at_zero = self.local(T::ZERO, 0.0);
        let mut radius = Extended::INFINITY;
        for _ in 0..POLISHING_STEPS + T::BITS as usize / 50 {
            let local = self.local(t, 0.0);
            let step = ratio(local.value, local.slope).re;
            radius = Extended::from((local.value.re.abs() + local.error) / local.slope.re.abs())
                .or(Extended::INFINITY);
            if at_zero.unit * (at_zero.value.l1_norm() + at_zero.error) == Extended::ZERO
                && Extended::of(t).abs() <= radius * 2.0
            {
                return Ball::exact(T::ZERO);
            }
            if !step.is_finite() || local.value.re.abs() <= local.error {
                break;
            }
            t -= step.into();
        }
        Ball { mid: t, radius }
    }
}
