//! A measure given by a density: its mass, its recurrence and its draws.
//!
//! The density is resolved on [panels](crate::numerics::adaptive), each panel gets a Gauss rule
//! that is exact for the moments wanted, and the recurrence is that of the resulting discrete
//! measure (Gautschi, *Orthogonal Polynomials*, §2.2.4). A tail that is negligible for the mass
//! need not be for Σ q_k², so the panels are refined again under that factor until nothing changes.

use std::sync::{Arc, OnceLock};

use rand::RngExt;

use super::atoms::{self, Store};
use crate::number;
use crate::numerics::adaptive::{Kind, Names, Panel, Partition};
use crate::numerics::enclosure::{Precision, Program};
use crate::numerics::random::Stream;
use crate::numerics::real::Double;
use crate::numerics::{Error, Function, Interval, Map, Recurrence, Result};

const MAX_PASSES: usize = 60;

/// The largest relative error that is accepted in a mass.
const TOLERANCE: f64 = 1e-10;

/// In a panel shorter than this share of its place, `f64` cannot tell enough points apart.
const SHORT: f64 = 1e-9;

/// A density with the work that has been done on it.
pub struct Density {
    pub function: Arc<dyn Function>,
    on: Interval,
    resolved: OnceLock<Resolved>,
    recurrences: Store,
}

struct Resolved {
    partition: Partition,
    mass: Double,
    /// Where the mass lies, and how widely.
    map: Map,
}

impl Density {
    pub fn new(function: Arc<dyn Function>, on: Interval) -> Self {
        Self { function, on, resolved: OnceLock::new(), recurrences: Store::default() }
    }

    fn resolved(&self) -> Result<&Resolved> {
        if let Some(resolved) = self.resolved.get() {
            return Ok(resolved);
        }
        let names = Names { function: "the density", integral: "the mass of the density" };
        let program = Program::of(&*self.function);
        let partition = Partition::new(&program, self.on, names)?;
        check_sign(&partition)?;
        let total = partition.clone().integral(&program, || Ok(false))?;
        let mass = total.mid;
        if !total.is_within(TOLERANCE) && mass.high > 0.0 {
            return Err(Error::Inaccurate(
                "the density is lost in the rounding errors of its formula".into(),
            ));
        }
        if mass.high < 1e-280 {
            return Err(Error::Invalid(format!(
                "the density has no mass on {}: it is 0 there, or below the range of numbers",
                self.on
            )));
        }
        let panels = partition.panels().iter();
        let centres: Vec<_> =
            panels.flat_map(Panel::nodes).map(|(x, weight, value)| (x, weight * value)).collect();
        let map = atoms::standardising_map(&centres);
        Ok(self.resolved.get_or_init(|| Resolved { partition, mass, map }))
    }

    pub fn mass(&self) -> Result<Double> {
        Ok(self.resolved()?.mass)
    }

    pub fn partition(&self) -> Result<&Partition> {
        Ok(&self.resolved()?.partition)
    }

    /// The length of a panel over which no polynomial in use changes much.
    fn tiny(&self) -> Result<f64> {
        Ok(1e-12 * self.resolved()?.map.scale)
    }

    /// The values, divided by the mass, and 0 outside the interval.
    pub fn pdf(&self, points: &[f64]) -> Result<Vec<f64>> {
        let mass = self.mass()?.high;
        let inside: Vec<f64> =
            points.iter().map(|x| x.clamp(self.on.lower(), self.on.upper())).collect();
        let scaled = |(value, &x): (f64, &f64)| {
            if self.on.contains(x) || x.is_nan() { value / mass } else { 0.0 }
        };
        Ok(self.function.sample(&inside)?.into_iter().zip(points).map(scaled).collect())
    }

    /// A point with about this `share` of the mass below it.
    pub fn quantile(&self, share: f64) -> Result<f64> {
        let Resolved { partition, mass, .. } = self.resolved()?;
        let (mut below, mut place) = (0.0, self.on.lower());
        for (x, weight, value) in partition.panels().iter().flat_map(Panel::nodes) {
            (below, place) = (below + weight * value, x.high);
            if below >= share * mass.high {
                break;
            }
        }
        Ok(place)
    }

    /// At least the rows that depend on no moment above this one.
    pub fn recurrence(&self, moment: usize) -> Result<Recurrence> {
        self.resolved()?;
        self.recurrences.get(moment, |moment| self.find_recurrence(moment))
    }

    fn find_recurrence(&self, moment: usize) -> Result<Recurrence> {
        let mut partition = self.resolved()?.partition.clone();
        let program = Program::of(&*self.function);
        check_decay(&program, self.on, moment)?;
        let degree = moment / 2;
        for _ in 0..MAX_PASSES {
            let mut atoms = partition.discretise(&program, moment + 1, self.tiny()?)?;
            atoms.retain(|atom| atom.1 > 0.0);
            let recurrence = atoms::recurrence(&atoms, degree + 1)?;
            let odd = |x: Double| (moment % 2) as f64 * recurrence.map().to_t(x.high).abs().ln_1p();
            let emphasis = |points: &[Double]| {
                points.iter().map(|&x| recurrence.log_kernel(x, degree) + odd(x)).collect()
            };
            if partition.refine(&program, Some(&emphasis))? {
                continue;
            }
            check_sign(&partition)?;
            return match partition.underflow(&program, &emphasis) {
                None => Ok(recurrence),
                Some(x) => Err(Error::Inaccurate(format!(
                    "the density underflows near x = {}, where its tail still matters for the \
                     moment of order {moment}; use a lower degree, or a named law",
                    number::rounded(x, 4)
                ))),
            };
        }
        Err(Error::Inaccurate(format!(
            "the density's moment of order {moment} does not converge: its tail decays too slowly"
        )))
    }

    /// Fills `draws` by rejection under a step function that is level on each panel.
    pub fn draw(&self, stream: &mut Stream, draws: &mut [f64]) -> Result<()> {
        let (program, panels) = (Program::of(&*self.function), self.partition()?.panels());
        let height =
            |panel: &Panel| 1.25 * panel.values.iter().fold(0.0, |top: f64, &value| top.max(value));
        let area = |panel: &Panel| match panel.kind {
            Kind::Extrapolated(..) => panel.integral.high,
            _ => 2.0 * panel.span.radius().high * height(panel),
        };
        let choice = super::weighted_choice(panels.iter().map(area))?;
        let mut filled = 0;
        while filled < draws.len() {
            let chosen: Vec<&Panel> = (0..(draws.len() - filled).clamp(16, 1024))
                .map(|_| &panels[stream.sample(&choice)])
                .collect();
            let points: Vec<Double> = chosen
                .iter()
                .map(|panel| panel.span.at((2.0 * stream.random::<f64>() - 1.0).into()))
                .collect();
            let values =
                self.function.sample(&points.iter().map(|x| x.high).collect::<Vec<_>>())?;
            for ((panel, x), mut value) in chosen.into_iter().zip(points).zip(values) {
                let is_short = panel.span.radius().high < SHORT * x.high.abs();
                if let Kind::Sampled(precision) = panel.kind
                    && (is_short || precision > Precision::Double || !value.is_finite())
                {
                    value = program.values(&[x], precision)?[0].mid.high;
                }
                let certain = matches!(panel.kind, Kind::Extrapolated(..));
                if filled < draws.len()
                    && (certain || stream.random::<f64>() * height(panel) < value)
                {
                    draws[filled] = x.high.clamp(self.on.lower(), self.on.upper());
                    filled += 1;
                }
            }
        }
        Ok(())
    }
}

/// A value below 0 by no more than rounding is let pass, as in x² − 0.2x + 0.01.
fn check_sign(partition: &Partition) -> Result<()> {
    let negative = partition.panels().iter().flat_map(|panel| {
        let slack = (1e-13 * panel.size + 100.0 * panel.noise) / panel.span.radius().high;
        panel.nodes().filter(move |node| node.2 < -slack)
    });
    match negative.min_by(|a, b| (a.1 * a.2).total_cmp(&(b.1 * b.2))) {
        Some((x, _, value)) => {
            let [x, value] = [x.high, value].map(|v| number::rounded(v, 6));
            Err(Error::Invalid(format!(
                "a density cannot be negative, but at x = {x} this one is {value}"
            )))
        }
        None => Ok(()),
    }
}

/// The p for which the density is about |x|^−p towards an infinite `end`, if there is one.
fn decay(program: &Program, end: f64) -> Result<Option<f64>> {
    // Points a factor of 256 apart, up to where a sampled density may overflow.
    let points: Vec<Double> = (1..25).map(|k| 256f64.powi(k).copysign(end).into()).collect();
    let values = program.values(&points, Precision::Double)?;
    let sound: Vec<_> = values
        .iter()
        .take_while(|value| value.mid.high > 1e-290 && value.is_within(1e-6))
        .collect();
    let Some([a, b, c]) = sound.last_chunk().map(|last| last.map(|value| value.mid.high)) else {
        return Ok(None);
    };
    let [before, power] = [a / b, b / c].map(|ratio| ratio.log(256.0));
    Ok(((before - power).abs() < 1e-3 * power).then_some(power))
}

fn check_decay(program: &Program, on: Interval, moment: usize) -> Result<()> {
    let ends = [on.lower(), on.upper()].into_iter().filter(|end| end.is_infinite());
    let powers = ends.map(|end| decay(program, end)).collect::<Result<Vec<_>>>()?;
    match powers.into_iter().flatten().reduce(f64::min) {
        Some(power) if power <= (moment + 1) as f64 + 1e-6 => {
            let highest = (power - 1e-6).ceil() - 2.0;
            Err(Error::Invalid(format!(
                "this needs the density's moment of order {moment}, which diverges: its tail \
                 decays like |x|^-{}, so its moments end at order {}",
                number::rounded(power, 3),
                highest.max(0.0)
            )))
        }
        _ => Ok(()),
    }
}
