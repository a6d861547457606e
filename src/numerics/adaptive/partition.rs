//! An interval cut into panels, on each of which a function is a polynomial to rounding, or is
//! bounded and too small to matter.

use super::layout::Layout;
use super::panel::{Kind, Panel};
use super::refinement::{Emphasis, Refiner};
use super::{Budget, Names, approach};
use crate::numerics::enclosure::{ORDER, Precision, Program};
use crate::numerics::real::Double;
use crate::numerics::{Family, Interval, Result, Rule, Scheme, limits};

/// The share of the whole below which a panel's error does not matter.
const NEGLIGIBLE: f64 = 1e-18;

/// The share of its parts to which an integral may cancel before it is summed with more digits.
const CANCELLED: f64 = 1e-6;

/// A round improves only the panels whose errors are within this factor of the worst. Until a
/// hidden peak has been found, everything else seems to matter too.
const URGENT: f64 = 1e-6;

/// The panels of a function, in order. Its methods take that same function.
#[derive(Clone, Debug)]
pub struct Partition {
    pub(super) on: Interval,
    pub(super) names: Names,
    panels: Vec<Panel>,
}

/// A panel with its size, and what improving it could gain.
struct Weighed {
    panel: Box<Panel>,
    size: f64,
    gain: f64,
}

impl Partition {
    /// Cuts the interval up until the function's integral is known to rounding.
    pub fn new(program: &Program, on: Interval, names: Names) -> Result<Self> {
        let mut partition = Self { on, names, panels: Vec::new() };
        let Layout { spans, approaches: [below, above] } = Layout::new(program, on)?;
        let refiner = Refiner { negligible: f64::INFINITY, ..partition.refiner(program, None) };
        let sampled = spans.into_iter().map(|span| refiner.sampled(span, Precision::Double));
        partition.panels = sampled.collect::<Result<_>>()?;
        partition.panels.splice(..0, below.map(approach::open));
        partition.panels.extend(above.map(approach::open));
        partition.refine(program, None)?;
        Ok(partition)
    }

    pub(super) fn refiner<'a>(
        &self,
        program: &'a Program,
        emphasis: Option<Emphasis<'a>>,
    ) -> Refiner<'a> {
        let budget = Budget::new(program);
        Refiner { program, on: self.on, names: self.names, emphasis, negligible: 0.0, budget }
    }

    /// Improves panels until none has an error that matters under the `emphasis`, and tells whether
    /// any more of the function was sampled.
    pub fn refine(&mut self, program: &Program, emphasis: Option<Emphasis>) -> Result<bool> {
        let before = self.count_that_matter(program, emphasis);
        let refiner = self.refiner(program, emphasis);
        self.improve(refiner, |sum, size| match emphasis {
            Some(_) => NEGLIGIBLE * size.min(f64::MAX),
            None => NEGLIGIBLE * sum.abs().max(CANCELLED * size),
        })?;
        Ok(self.count_that_matter(program, emphasis) > before)
    }

    fn count_that_matter(&self, program: &Program, emphasis: Option<Emphasis>) -> usize {
        let refiner = self.refiner(program, emphasis);
        let sizes: Vec<f64> = self.panels.iter().map(|panel| refiner.size(panel)).collect();
        let negligible = NEGLIGIBLE * sizes.iter().sum::<f64>().min(f64::MAX);
        sizes.into_iter().filter(|&size| size > negligible).count()
    }

    /// Improves panels until none has an error above `negligible`.
    pub(super) fn refine_to(
        &mut self,
        program: &Program,
        emphasis: Option<Emphasis>,
        negligible: f64,
    ) -> Result<()> {
        self.improve(self.refiner(program, emphasis), |_, _| negligible)
    }

    /// ∫|f| under the `emphasis`.
    pub(super) fn weighed_size(&self, program: &Program, emphasis: Option<Emphasis>) -> f64 {
        let refiner = self.refiner(program, emphasis);
        self.panels.iter().map(|panel| refiner.size(panel)).sum()
    }

    /// `negligible` is a function of the integral so far, and of that of the absolute value.
    fn improve(
        &mut self,
        mut refiner: Refiner,
        negligible: impl Fn(f64, f64) -> f64,
    ) -> Result<()> {
        let weigh = |refiner: &Refiner, panel: Panel| Weighed {
            size: refiner.size(&panel),
            gain: refiner.gain(&panel),
            panel: Box::new(panel),
        };
        // What had died out may matter under another emphasis.
        let reopen = |panel: &Panel| match panel.kind {
            Kind::Faded(rest) => approach::open(rest),
            _ => panel.clone(),
        };
        let mut list: Vec<_> =
            self.panels.iter().map(|panel| weigh(&refiner, reopen(panel))).collect();
        loop {
            let sum = list.iter().map(|item| item.panel.integral.high).sum();
            refiner.negligible = negligible(sum, list.iter().map(|item| item.size).sum());
            let worst = list.iter().map(|item| item.gain).fold(0.0, f64::max);
            if worst <= refiner.negligible {
                self.panels = list.into_iter().map(|item| *item.panel).collect();
                return Ok(());
            }
            let mut next = Vec::with_capacity(list.len() + ORDER);
            for item in list {
                if item.gain > refiner.negligible && item.gain >= URGENT * worst {
                    let parts = refiner.improve(&item.panel)?;
                    next.extend(parts.into_iter().map(|part| weigh(&refiner, part)));
                } else {
                    next.push(item);
                }
            }
            list = next;
        }
    }

    pub fn panels(&self) -> &[Panel] {
        &self.panels
    }

    /// A place where the function leaves the range of numbers while it still matters under the
    /// `emphasis`.
    pub fn underflow(&self, program: &Program, emphasis: Emphasis) -> Option<f64> {
        /// A value so far below the largest, with 0 beside it, did not end in a jump.
        const TINY: f64 = 1e-100;
        /// The length of the tail that is lost, as a share of its distance from the bulk.
        const TAIL: f64 = 0.02;
        /// The share of the whole that may be lost.
        const LOST: f64 = 1e-13;
        let total = self.weighed_size(program, Some(emphasis));
        let mut nodes = vec![(Double::default(), 0.0, 0.0)];
        nodes.extend(self.panels.iter().flat_map(Panel::nodes).chain([nodes[0]]));
        let largest = nodes.iter().map(|node| node.2.abs()).fold(0.0, f64::max);
        let heaviest =
            nodes.iter().max_by(|a, b| (a.1 * a.2).abs().total_cmp(&(b.1 * b.2).abs()))?.0;
        let is_last = |[before, node, after]: &&[(Double, f64, f64); 3]| {
            node.2 != 0.0 && node.2.abs() < TINY * largest && (before.2 == 0.0 || after.2 == 0.0)
        };
        let matters = |&(x, weight, value): &(Double, f64, f64)| {
            // A finite end that was sampled all the way is no loss.
            let ends = [self.on.lower(), self.on.upper()];
            let inside = ends.iter().all(|end| (x.high - end).abs() > 10.0 * weight);
            let log =
                value.abs().ln() + (TAIL * (x - heaviest).high.abs()).ln() + emphasis(&[x])[0];
            inside && (log > (LOST * total).ln() || !total.is_finite())
        };
        let last = nodes.array_windows().filter(is_last).map(|triple| triple[1]);
        last.into_iter().find(matters).map(|node| node.0.high)
    }

    /// Points and weights that integrate the function times any polynomial of this `degree`. On a
    /// panel shorter than `tiny`, such a polynomial is taken to be nearly constant.
    pub fn discretise(
        &self,
        program: &Program,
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
            match panel.kind {
                Kind::Extrapolated(rest, power) if !rest.is_outward => {
                    let [beta, alpha] =
                        panel.span.anchored.map(|is_pole| f64::from(is_pole) * power);
                    let rule = gauss(Family::Jacobi { alpha, beta }, 4)?;
                    let factor = panel.integral.high / rule.w.iter().sum::<f64>();
                    atoms.extend(points(&rule).into_iter().zip(rule.w.iter().map(|w| w * factor)));
                }
                Kind::Sampled(precision) if radius >= tiny => {
                    let points = points(&rule);
                    let values = program.values(&points, precision)?;
                    let weights =
                        values.iter().zip(&rule.w).map(|(f, w)| f.mid.high * (w * radius));
                    atoms.extend(points.iter().copied().zip(weights));
                }
                Kind::Sampled(_) if radius >= 1e-8 * tiny => {
                    atoms.extend(panel.nodes().map(|(x, weight, value)| (x, weight * value)));
                }
                _ => atoms.push((panel.span.at(Double::default()), panel.integral.high)),
            }
        }
        atoms.retain(|atom| atom.1.abs() > 0.0);
        Ok(atoms)
    }
}
