//! Integrals of a function times each of some polynomials, to nearly all the digits of any precision.
//!
//! The panels are those of a partition. Each gets two Gauss rules of higher order, whose difference
//! shows the error of the lesser.

use super::layout::{Approach, RING};
use super::limit::{RINGS, limit};
use super::panel::{Kind, Panel};
use super::partition::Partition;
use super::refinement::Emphasis;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::enclosure::{Ball, Extended, LOCATED, Program, rule};
use crate::numerics::real::{Double, Real, lifted};
use crate::numerics::{Error, Result, Rule};

/// The digits that each point of a resolved panel gains: 32 of them gain 26.
const DIGITS_PER_POINT: f64 = 0.8;

/// The digits that each ring adds to an extrapolation: two rings remove one term, of 17 digits.
const DIGITS_PER_RING: f64 = 8.0;

/// How many more points the second rule has than the first.
const SECOND_RULE: f64 = 1.2;

/// The most multiplications in one sum, counted in `f64`: a few seconds' worth.
const MOST_WORK: f64 = 4e11;

/// The polynomials by which a function is multiplied.
pub struct Factors<'a, T> {
    /// The matrix with a row for each of them, and a column for each point.
    pub values: &'a dyn Fn(&[T]) -> Result<Matrix<T>>,
    pub count: usize,
    pub degree: usize,
    /// Their relative error, in roundings.
    pub roundings: f64,
    /// About the logarithm of the largest.
    pub emphasis: Option<Emphasis<'a>>,
    /// The length over which they hardly change.
    pub tiny: f64,
}

impl<T: Real> Factors<'_, T> {
    /// Just the number 1.
    pub fn one() -> Self {
        let values = &|points: &[T]| Ok(Matrix::row(vec![T::ONE; points.len()]));
        Self { values, count: 1, degree: 0, roundings: 4.0, emphasis: None, tiny: 0.0 }
    }

    /// Σ w f(x) q(x) over some atoms for each polynomial q. With no program, f is 1.
    pub fn over_atoms(&self, atoms: &Rule, program: Option<&Program>) -> Result<Vec<Ball<T>>> {
        const BLOCK: usize = 256;
        let mut totals = vec![Ball::exact(T::ZERO); self.count];
        for (x, w) in atoms.x.chunks(BLOCK).zip(atoms.w.chunks(BLOCK)) {
            let points: Vec<T> = lifted(x);
            let values = program
                .map_or_else(|| Ok(vec![Ball::exact(T::ONE); x.len()]), |f| f.as_called(&points))?;
            let term = |(value, &w): (Ball<T>, &f64)| Ball {
                mid: value.mid * w.into(),
                radius: value.radius * w,
            };
            let terms: Vec<_> = values.into_iter().zip(w).map(term).collect();
            totals
                .iter_mut()
                .zip(self.sums(&points, &terms)?)
                .for_each(|(total, sum)| *total += sum);
        }
        Ok(totals)
    }

    /// The sums of `terms` times each polynomial at the `points`.
    fn sums(&self, points: &[T], terms: &[Ball<T>]) -> Result<Vec<Ball<T>>> {
        let values = (self.values)(points)?;
        let mut largest = vec![T::ZERO; points.len()];
        let mids: Vec<T> = terms.iter().map(|term| term.mid).collect();
        let mut sums = Vec::with_capacity(self.count);
        for k in 0..self.count {
            T::vectorised(
                #[inline(always)]
                || {
                    largest
                        .iter_mut()
                        .zip(&values[k])
                        .for_each(|(most, q)| *most = most.larger(q.abs()))
                },
            );
            sums.push(dot(&values[k], &mids));
        }
        let unit = Extended::power_of_two(-i64::from(T::BITS)) * self.roundings;
        let errors = terms
            .iter()
            .zip(largest)
            .map(|(term, q)| (term.radius + term.size() * unit) * Extended::of(q));
        let radius = errors.fold(Extended::ZERO, |sum, error| sum + error).or(Extended::INFINITY);
        Ok(sums.into_iter().map(|mid| Ball { mid, radius }).collect())
    }
}

struct Summation<'a, T> {
    program: &'a Program<'a>,
    factors: &'a Factors<'a, T>,
    /// The two rules for a tiny span, and the two for any other.
    orders: [[usize; 2]; 2],
    rings: i32,
}

impl<T: Real> Summation<'_, T> {
    fn by_rule(&self, order: usize, [a, b]: [T; 2]) -> Result<Vec<Ball<T>>> {
        let (rule, radius) = (rule::<T>(order)?, (b - a).scaled(-1));
        let mut points: Vec<T> = rule.iter().map(|&(t, _)| a + radius * (t + T::ONE)).collect();
        let values = self.program.balls(&points)?;
        // The rounding of a point moves the value by its slope.
        let step =
            Extended::of(a.abs().larger(b.abs())) * Extended::power_of_two(-i64::from(T::BITS));
        let term = |(i, &(_, weight)): (usize, &(T, T))| {
            let (weight, rise) =
                (weight * radius.abs(), values[i].mid - values[i.saturating_sub(1)].mid);
            let error = values[i].radius * Extended::of(weight) + Extended::of(rise).abs() * step;
            Ball { mid: values[i].mid * weight, radius: error }
        };
        let mut terms: Vec<Ball<T>> = rule.iter().enumerate().map(term).collect();
        // Where the function has underflowed, the factors may overflow.
        let counts = |term: &Ball<T>| term.mid != T::ZERO || term.radius > f64::MIN_POSITIVE.into();
        let mut is_kept = terms.iter().map(counts);
        points.retain(|_| is_kept.next() == Some(true));
        terms.retain(counts);
        match points.is_empty() {
            true => Ok(vec![Ball::exact(T::ZERO); self.factors.count]),
            false => self.factors.sums(&points, &terms),
        }
    }

    fn between(&self, ends: [T; 2]) -> Result<Vec<Ball<T>>> {
        let is_tiny = (ends[1] - ends[0]).to_f64().abs() < self.factors.tiny;
        let [first, second] = self.orders[usize::from(!is_tiny)];
        let mut sums = self.by_rule(second, ends)?;
        for (sum, lesser) in sums.iter_mut().zip(if first < second {
            self.by_rule(first, ends)?
        } else {
            Vec::new()
        }) {
            sum.radius = sum.radius + Extended::of(sum.mid - lesser.mid).abs();
        }
        Ok(sums)
    }

    fn extrapolated(&self, rest: Approach) -> Result<Vec<Ball<T>>> {
        let ratio = if rest.is_outward { RING } else { RING.recip() };
        let centre = T::from_double(rest.centre);
        let offset = T::from_double(rest.edge()) - centre;
        let edge = |k: i32| centre + offset * ratio.powi(k).into();
        let rings = (0..self.rings).map(|k| self.between([edge(k), edge(k + 1)]));
        let rings = rings.collect::<Result<Vec<_>>>()?;
        let moment = |k: usize| {
            let (mut sums, mut error) = (vec![T::ZERO], Extended::ZERO);
            for ring in &rings {
                sums.push(sums[sums.len() - 1] + ring[k].mid);
                error = error + ring[k].radius;
            }
            let (mid, radius) = limit(&sums);
            Ball { mid, radius: radius + error }
        };
        Ok((0..self.factors.count).map(moment).collect())
    }

    /// The panel's own integral, times the factors at its limit.
    fn lumped(&self, panel: &Panel, rest: Approach) -> Result<Vec<Ball<T>>> {
        let term = Ball { mid: T::from_double(panel.integral), radius: panel.error().into() };
        let at = |x: Double| self.factors.sums(&[T::from_double(x)], &[term]);
        let varied = |(near, far): (Ball<T>, Ball<T>)| Ball {
            radius: near.radius + Extended::of(near.mid - far.mid).abs(),
            ..near
        };
        Ok(at(if rest.is_outward { rest.edge() } else { rest.centre })?
            .into_iter()
            .zip(at(rest.edge())?)
            .map(varied)
            .collect())
    }
}

impl Partition {
    /// ∫ f·q dx for each of the `factors` q. The partition is refined as far as that needs.
    pub fn moments<T: Real>(
        &mut self,
        program: &Program,
        factors: &Factors<T>,
    ) -> Result<Vec<Ball<T>>> {
        let is_sampled = program.is_sampled();
        let size = self.weighed_size(program, factors.emphasis);
        let bits = if is_sampled { 60 } else { i64::from(T::BITS) };
        let target = size.scaled(-bits).max(f64::MIN_POSITIVE * f64::EPSILON.sqrt());
        self.refine_to(program, factors.emphasis, target)?;
        let digits = (size.log10() - target.log10()).max(0.0) + DIGITS_PER_RING;
        let exact = program.piecewise_degree().map_or(f64::INFINITY, |degree| degree / 2.0 + 2.0);
        let base = [1.0, SECOND_RULE]
            .map(|factor| (factor * digits / DIGITS_PER_POINT).min(exact) as usize);
        let orders = [base, base.map(|order| order + factors.degree / 2)];
        let rings = (digits / DIGITS_PER_RING) as i32 + RINGS;
        let summation = Summation { program, factors, orders, rings };
        let refiner = self.refiner(program, factors.emphasis);
        let counts = |panel: &Panel| refiner.size(panel) > target;
        let spans =
            self.panels().iter().filter(|panel| counts(panel)).map(|panel| match panel.kind {
                Kind::Extrapolated(..) => f64::from(rings),
                _ => 1.0,
            });
        let per_point = program.operations::<T>() + 4.0 * factors.count as f64;
        if T::UNBOUNDED
            && spans.sum::<f64>() * (orders[1][0] + orders[1][1]) as f64 * per_point * T::COST
                > MOST_WORK
        {
            return Err(Error::Limit("the integrals need more digits than can be carried".into()));
        }
        let (mut totals, mut rest) = (vec![Ball::exact(T::ZERO); factors.count], 0.0);
        for panel in self.panels() {
            let (sums, error) = match panel.kind {
                Kind::Extrapolated(rest, _)
                    if T::UNBOUNDED && rest.centre.low == 0.0 && counts(panel) =>
                {
                    (summation.extrapolated(rest)?, Extended::ZERO)
                }
                Kind::Extrapolated(rest, _) if counts(panel) => {
                    (summation.lumped(panel, rest)?, Extended::ZERO)
                }
                Kind::Sampled(_) if counts(panel) => {
                    let inexact = (0..2).filter(|&side| {
                        panel.span.anchored[side] && panel.span.ends[side].low != 0.0
                    });
                    let located: f64 =
                        inexact.map(|side| LOCATED * panel.span.ends[side].high.abs()).sum();
                    let ends = panel.span.ends.map(T::from_double);
                    (summation.between(ends)?, panel.slack + panel.height * located)
                }
                _ => (Vec::new(), Extended::from(panel.size + panel.error())),
            };
            rest += if matches!(panel.kind, Kind::Faded(_)) {
                error.to_f64()
            } else {
                refiner.weighed(panel, error)
            };
            for (total, sum) in totals.iter_mut().zip(sums) {
                *total += sum;
            }
        }
        let widened = |total: Ball<T>| match total.is_undefined() {
            true => Ball { mid: T::ZERO, radius: Extended::INFINITY },
            false => Ball { radius: total.radius + rest.into(), ..total },
        };
        Ok(totals.into_iter().map(widened).collect())
    }
}
