//! An interval cut into panels, on each of which a function is a polynomial to rounding.

use super::integrand::{Integrand, Names};
use super::panel::{Kind, ORDER, Panel, Span};
use super::search::{self, FURTHEST, NEAREST};
use super::{TOLERANCE, tail};
use crate::number;
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Family, Function, Interval, Precise, Result, Rule, Scheme, limits};

/// Enough for 100 000 oscillations, and reached in about a second.
const MAX_PANELS: usize = 1 << 15;

/// The share of the whole below which a panel's error does not matter.
const NEGLIGIBLE: f64 = 1e-18;

/// The share of rounding noise at which the approach to a singularity stops.
const NOISY: f64 = 1e-6;

/// The width at which the approach stops even if the function is known to level off.
const NARROWEST: f64 = 1e-305;

/// The logarithm of the factor by which the function will be multiplied, at each of some points.
pub type Emphasis<'a> = &'a dyn Fn(&[Double]) -> Vec<f64>;

/// The panels of a function, in order. Its methods take that same function.
#[derive(Clone, Debug)]
pub struct Partition {
    integrand: Integrand,
    panels: Vec<Panel>,
}

/// A panel with its size and its possible error, both under an [`Emphasis`].
struct Weighed {
    panel: Panel,
    size: f64,
    doubt: f64,
}

impl Partition {
    /// Cuts the interval up until the function's integral is known to rounding.
    pub fn new(function: &dyn Function, on: Interval, names: Names) -> Result<Self> {
        let integrand = Integrand::new(function, on, names)?;
        let origin = search::origin(on);
        let reach = [-1.0, 1.0].map(|sign| Double::sum(origin, sign * search::unit(on, origin)));
        let bounded = integrand.ends.map(|end| end.high.is_finite());
        let ends =
            [0, 1].map(|side| if bounded[side] { integrand.ends[side] } else { reach[side] });
        let anchored = [0, 1].map(|side| bounded[side] || integrand.is_landmark(ends[side]));
        let mut partition =
            Self { panels: vec![integrand.panel(function, Span { ends, anchored })?], integrand };
        for side in (0..2).filter(|&side| !bounded[side]) {
            let open = partition.ring_beyond(function, ends[side], side)?;
            partition.panels.insert(side * partition.panels.len(), open);
        }
        partition.refine(function, None)?;
        Ok(partition)
    }

    /// The open panel that starts at `edge`.
    fn ring_beyond(&self, function: &dyn Function, edge: Double, side: usize) -> Result<Panel> {
        let origin = search::origin(self.integrand.on);
        let mut span = Span::between(edge, (edge + -origin).times(4.0) + origin);
        span.anchored = span.ends.map(|end| self.integrand.is_landmark(end));
        Ok(Panel {
            kind: Kind::Open(side),
            settled: false,
            ..self.integrand.panel(function, span)?
        })
    }

    /// Splits panels until none has an error that matters under the `emphasis`, and tells whether
    /// any was split.
    pub fn refine(&mut self, function: &dyn Function, emphasis: Option<Emphasis>) -> Result<bool> {
        let panels = std::mem::take(&mut self.panels);
        let mut list: Vec<Weighed> =
            panels.into_iter().map(|panel| self.weigh(panel, emphasis)).collect();
        for round in 0.. {
            let size: f64 = list.iter().map(|item| item.size).sum();
            let sum: f64 = list.iter().map(|item| item.panel.integral.high).sum();
            // An integral that cancels needs more digits of its parts.
            let scale =
                if emphasis.is_some() { size.min(1e300) } else { sum.abs().max(1e-8 * size) };
            let matters = |item: &Weighed| !item.panel.settled && item.doubt > NEGLIGIBLE * scale;
            let Some(worst) =
                list.iter().filter(|item| matters(item)).max_by(|a, b| a.doubt.total_cmp(&b.doubt))
            else {
                self.panels = list.into_iter().map(|item| item.panel).collect();
                return Ok(round > 0);
            };
            if list.len() > MAX_PANELS || round > 4000 {
                return Err(self.unresolved(&worst.panel, "oscillates too much"));
            }
            let mut next = Vec::with_capacity(list.len() + 8);
            for item in list {
                if matters(&item) {
                    next.extend(
                        self.split(function, item.panel)?
                            .into_iter()
                            .map(|part| self.weigh(part, emphasis)),
                    );
                } else {
                    next.push(item);
                }
            }
            list = next;
        }
        unreachable!("the rounds are limited")
    }

    fn weigh(&self, panel: Panel, emphasis: Option<Emphasis>) -> Weighed {
        // The emphasised sizes of pairs of a point and a size. Logarithms keep the factors in
        // range.
        let emphasised = |parts: Vec<(Double, f64)>| -> Vec<f64> {
            let (points, sizes): (Vec<_>, Vec<_>) =
                parts.into_iter().filter(|part| part.1 > 0.0).unzip();
            let Some(emphasis) = emphasis else { return sizes };
            sizes.iter().zip(emphasis(&points)).map(|(size, log)| (size.ln() + log).exp()).collect()
        };
        let (mut size, mut doubt) = (panel.size, panel.misfit);
        if emphasis.is_some() && !matches!(panel.kind, Kind::Singular { .. }) {
            size = emphasised(panel.nodes().map(|(x, weight, f)| (x, weight * f.abs())).collect())
                .iter()
                .sum();
            // A peak that only a probe has seen leaves every node at 0.
            let seen = panel.nodes().filter(|node| node.2 != 0.0 || panel.size == 0.0);
            doubt = emphasised(seen.map(|node| (node.0, doubt)).collect())
                .into_iter()
                .fold(0.0, f64::max);
        }
        if let Kind::Open(side) = panel.kind {
            let mut beyond = self.integrand.ends;
            beyond[1 - side] = panel.span.ends[side];
            let probes = self.integrand.probes_between(beyond).iter();
            let sizes =
                probes.map(|probe| (probe.x.into(), (probe.value.abs() - probe.error) * probe.gap));
            doubt += size + emphasised(sizes.collect()).iter().sum::<f64>();
        }
        Weighed { panel, size, doubt }
    }

    /// The panels that take the place of one.
    fn split(&self, function: &dyn Function, panel: Panel) -> Result<Vec<Panel>> {
        let integrand = &self.integrand;
        if let Kind::Open(side) = panel.kind {
            let edge = panel.span.ends[side];
            let fading =
                panel.noise > 1e-20 * panel.size && panel.values[ORDER / 2].abs() < NEAREST;
            if edge.high.abs() > integrand.reach[side]
                || edge.high.abs() > 1e100 && (fading && panel.size > 0.0 || panel.size > FURTHEST)
            {
                return Ok(vec![tail::at_infinity(integrand, function, panel, side)?]);
            }
            let mut parts = vec![integrand.panel(function, panel.span)?];
            parts.insert(side, self.ring_beyond(function, edge, side)?);
            return Ok(parts);
        }
        let (span, width) = (panel.span, 2.0 * panel.span.radius().high);
        let halves = integrand.split(span);
        let short = width < tail::SHORT * search::unit(integrand.on, span.ends[0].high);
        let singular = short && span.anchored[0] != span.anchored[1] && !halves[0].anchored[1];
        let side = usize::from(span.anchored[1]);
        let extrapolated =
            |panel| Ok(vec![tail::at_singularity(integrand, function, panel, side)?]);
        let is_last = || {
            width < NARROWEST
                || width < NEAREST && integrand.ceiling(function, &panel, side).is_none()
        };
        if singular
            && (is_last() || panel.noise > NOISY * panel.size && panel.size / width > NEAREST)
        {
            return extrapolated(panel);
        }
        match halves.into_iter().map(|span| integrand.panel(function, span)).collect() {
            // The formula overflows this close to its singularity.
            Err(Error::Invalid(_)) if singular && width < 1e-30 => extrapolated(panel),
            parts => parts,
        }
    }

    fn unresolved(&self, panel: &Panel, fault: &str) -> Error {
        let Names { function, integral } = self.integrand.names;
        let x = match (panel.kind, panel.span.anchored) {
            (Kind::Open(side), _) => self.integrand.ends[side],
            (_, [false, true]) => panel.span.ends[1],
            _ => panel.span.ends[0],
        };
        let place = if x.high.is_finite() { "near x =" } else { "towards" };
        Error::Inaccurate(format!(
            "{integral} cannot be found accurately, and may not exist: {function} {fault} \
             {place} {}",
            number::rounded(x.high, 6)
        ))
    }

    pub fn panels(&self) -> &[Panel] {
        &self.panels
    }

    /// The function's values, with 0 where it has died out.
    pub fn values(&self, function: &dyn Function, points: &[Double]) -> Result<Vec<Precise>> {
        self.integrand.values(function, points)
    }

    /// The least p for which the function is about |x|^−p towards an infinite end.
    pub fn decay(&self) -> Option<f64> {
        self.integrand.decay()
    }

    /// A place where the function leaves the range of numbers while it still matters under the
    /// `emphasis`.
    pub fn underflow(&self, emphasis: Emphasis) -> Option<f64> {
        let total: f64 =
            self.panels.iter().map(|panel| self.weigh(panel.clone(), Some(emphasis)).size).sum();
        let mut nodes = vec![(Double::ZERO, 0.0, 0.0)];
        nodes.extend(self.panels.iter().flat_map(Panel::nodes).chain([nodes[0]]));
        let largest = nodes.iter().map(|node| node.2.abs()).fold(0.0, f64::max);
        let heaviest =
            nodes.iter().max_by(|a, b| (a.1 * a.2).abs().total_cmp(&(b.1 * b.2).abs()))?.0;
        let is_last = |[before, node, after]: &&[(Double, f64, f64); 3]| {
            node.2 != 0.0 && node.2.abs() < 1e-100 * largest && (before.2 == 0.0 || after.2 == 0.0)
        };
        let matters = |&(x, weight, value): &(Double, f64, f64)| {
            // A finite end that was sampled all the way is no loss.
            let inside = self
                .integrand
                .ends
                .iter()
                .all(|&end| (x - end).high.abs() > 10.0 * weight || end.high.is_infinite());
            let log =
                value.abs().ln() + (0.02 * (x - heaviest).high.abs()).ln() + emphasis(&[x])[0];
            inside && (log > (1e-13 * total).ln() || !total.is_finite())
        };
        nodes
            .array_windows()
            .filter(is_last)
            .map(|triple| triple[1])
            .find(matters)
            .map(|node| node.0.high)
    }

    /// The integral, which is 0 if it is within its own error of 0. Rounding in f may leave it any
    /// error, but the approach to a singularity or to infinity may not.
    pub fn integral(&self) -> Result<Precise> {
        let total = |part: fn(&Panel) -> f64| self.panels.iter().map(part).sum::<f64>();
        let value = self.panels.iter().fold(Double::ZERO, |sum, panel| sum + panel.integral);
        let size = total(|panel| panel.size);
        let error = total(Panel::error) + 1e-29 * size;
        if !size.is_finite() {
            return Err(Error::Overflow(self.integrand.names.integral.into()));
        }
        if 2.0 * size <= total(|panel| panel.noise.min(4.0 * panel.size)) {
            return Ok(Precise { value: Double::ZERO, error });
        }
        let is_extreme = |panel: &&Panel| {
            let unit = search::unit(self.integrand.on, panel.span.ends[0].high);
            panel.kind != Kind::Plain || panel.span.radius().high < tail::SHORT * unit
        };
        let extreme = || self.panels.iter().filter(is_extreme);
        let doubt: f64 = extreme().map(Panel::error).sum();
        match extreme().max_by(|a, b| a.error().total_cmp(&b.error())) {
            Some(worst) if doubt > TOLERANCE * size + (error - doubt) => {
                let plain = worst.kind == Kind::Plain;
                Err(self.unresolved(
                    worst,
                    if plain { "is lost in rounding errors" } else { "converges too slowly" },
                ))
            }
            _ => Ok(Precise {
                value: if value.high.abs() <= error { Double::ZERO } else { value },
                error,
            }),
        }
    }

    /// Points and weights that integrate the function times any polynomial of this `degree`. On a
    /// panel shorter than `tiny`, such a polynomial is taken to be nearly constant.
    pub fn discretise(
        &self,
        function: &dyn Function,
        degree: usize,
        tiny: f64,
    ) -> Result<Vec<(Double, f64)>> {
        let gauss = |family, n| Scheme::Gauss(family).rule(n, Interval::STANDARD);
        let rule = gauss(Family::Legendre, ORDER + degree / 2)?;
        let mut atoms = Vec::new();
        for panel in self.panels.iter().filter(|panel| panel.size > 0.0) {
            limits::check_size(8.0 * atoms.len() as f64, "the quadrature rule for this function")?;
            let points =
                |rule: &Rule| rule.x.iter().map(|&t| panel.span.at(t.into())).collect::<Vec<_>>();
            let radius = panel.span.radius().high;
            if let Kind::Singular { powers: [beta, alpha] } = panel.kind {
                let rule = gauss(Family::Jacobi { alpha, beta }, 4)?;
                let factor = panel.integral.high / rule.w.iter().sum::<f64>();
                atoms.extend(points(&rule).into_iter().zip(rule.w.iter().map(|w| w * factor)));
            } else if radius < 1e-8 * tiny {
                atoms.push((panel.span.at(Double::ZERO), panel.integral.high));
            } else if radius < tiny {
                atoms.extend(panel.nodes().map(|(x, weight, value)| (x, weight * value)));
            } else {
                let points = points(&rule);
                let values = self.integrand.values(function, &points)?;
                let weights = values.iter().zip(&rule.w).map(|(f, w)| f.value.high * (w * radius));
                atoms.extend(points.iter().copied().zip(weights));
            }
        }
        atoms.retain(|atom| atom.1 != 0.0);
        Ok(atoms)
    }
}
