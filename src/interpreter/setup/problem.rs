//! From the settings to the numerical problem of one question, checked against each other.

use super::{BasisRecipe, Setting, Setup, WeightRule};
use crate::interpreter::{Diagnostic, Result};
use crate::numerics::{Error, Experiment, Interval, Law, Weights, extent};
use crate::output::Report;

/// What a question needs besides nodes, basis and weights.
#[derive(Clone, Copy)]
pub struct Uses {
    /// It averages over X.
    pub measure: bool,
    pub noise: bool,
    /// It takes the target into account, if there is one.
    pub target: bool,
}

impl Uses {
    pub const MATRIX: Self = Self { measure: false, noise: false, target: false };
    pub const ALL: Self = Self { measure: true, noise: true, target: true };
}

impl Setup {
    /// What a question uses once the weights and the basis have had their say.
    fn widened(&self, uses: Uses) -> Uses {
        let basis_follows = self.basis.as_ref().is_some_and(
            |basis| matches!(&basis.recipe, BasisRecipe::Orthonormal(of) if of.is(&self.measure)),
        );
        Uses {
            measure: uses.measure
                || basis_follows
                || matches!(self.weights, WeightRule::Christoffel),
            noise: uses.noise || matches!(self.weights, WeightRule::Gls),
            ..uses
        }
    }

    pub fn experiment(&self, uses: Uses) -> Result<Experiment> {
        let (uses, nodes, basis) = (self.widened(uses), self.nodes()?, self.basis()?);
        let noise = uses.noise.then(|| self.noise()?.at(nodes.points())).transpose()?;
        if self.weights.is_listed() || uses.noise && self.noise()?.is_listed() {
            nodes.check_one_order()?;
        }
        if uses.measure {
            self.note(Setting::Measure);
            self.check_intervals()?;
        }
        let target = uses.target.then(|| self.target().ok()).flatten();
        let experiment = Experiment {
            nodes: nodes.points().clone(),
            basis: basis.basis()?.clone(),
            measure: self.measure.measure().clone(),
            noise,
            weights: self.weights().at(nodes)?,
            target: target.map(|target| target.function.clone()),
        };
        match self.weights {
            WeightRule::Quadrature => self.check_quadrature_weights(&experiment)?,
            _ => check_zero_weights(&experiment)?,
        }
        Ok(experiment)
    }

    /// Refuses a degree that would feel the nodes whose quadrature weights have underflowed.
    pub fn check_quadrature_weights(&self, experiment: &Experiment) -> Result<()> {
        let weights = self.nodes()?.weights()?;
        let lost = weights.iter().filter(|weight| !weight.is_normal()).count();
        if lost == 0 {
            return Ok(());
        }
        let weighted = experiment.clone().with_weights(Weights::PerNode(weights.clone()));
        let is_felt = |(leverage, weight): (&f64, &f64)| *weight < 1e-290 && *leverage > 1e-13;
        let is_unfelt = match weighted.leverage() {
            Err(Error::TooFewNodes { .. }) if experiment.degree() < weights.len() => false,
            leverage => !leverage?.iter().zip(weights.iter()).any(is_felt),
        };
        if is_unfelt {
            return Ok(());
        }
        let message = format!(
            "{lost} of the quadrature weights are below the range of numbers, and degree {} needs them",
            experiment.degree()
        );
        Err(Diagnostic::new(message).help("lower the degree, or use `weights christoffel`"))
    }

    /// The default domain is never mixed with another interval: that is a line forgotten.
    pub fn check_intervals(&self) -> Result<()> {
        if self.measure.follows_domain() {
            return self.check_nodes_suit_domain("X is averaged over");
        }
        let (measure, nodes) = (self.measure.measure(), self.nodes()?);
        let own = measure.support();
        let has_own =
            own.is_finite() && own != Interval::STANDARD && measure.law() != Law::Discrete;
        if self.domain.is_some() || !has_own || !nodes.follows_domain() {
            return Ok(());
        }
        let message =
            format!("the measure is on {own}, but the nodes are on the default domain [-1, 1]");
        Err(Diagnostic::new(message)
            .help(format!("to sample on {own} too, add `domain {own}`"))
            .help("to keep the nodes where they are, add `domain [-1, 1]`"))
    }

    /// Refuses nodes that seem meant for another interval while the domain is unset. `use_of_domain`
    /// opens the message: "X is averaged over".
    pub fn check_nodes_suit_domain(&self, use_of_domain: &str) -> Result<()> {
        let nodes = self.nodes()?;
        if self.domain.is_some() || nodes.support() == Some(Interval::STANDARD) {
            return Ok(());
        }
        let [low, high] = extent(nodes.points().iter().copied());
        let span = Interval::new(low, high).ok();
        if span.is_some_and(suits_default_domain) {
            return Ok(());
        }
        let place =
            span.map_or(format!("at {}", crate::number::exact(low)), |span| format!("in {span}"));
        let mut error = Diagnostic::new(format!(
            "{use_of_domain} the default domain [-1, 1], but the nodes lie {place}"
        ));
        error = match (nodes.support(), span) {
            (Some(own), _) if !own.is_finite() => error.help(
                "set the `domain` that you mean or, for an average, a law such as `measure normal`",
            ),
            (Some(own), _) | (None, Some(own)) => {
                error.help(format!("add the interval that you mean: `domain {own}`"))
            }
            (None, None) => error,
        };
        Err(error.help("if you do mean [-1, 1], add `domain [-1, 1]`"))
    }

    /// Adds the settings that a question used to its report.
    pub fn facts(&self, mut report: Report, uses: Uses) -> Report {
        let uses = self.widened(uses);
        let facts = [
            ("nodes", self.nodes.as_ref().map(|nodes| nodes.summary())),
            ("basis", self.basis.as_ref().map(|basis| basis.summary())),
            ("measure", uses.measure.then(|| self.measure.summary())),
            ("noise", self.noise.as_ref().filter(|_| uses.noise).map(|noise| noise.summary())),
            ("weights", Some(self.weights.summary())),
            (
                "target",
                self.target.as_ref().filter(|_| uses.target).map(|target| target.text.to_string()),
            ),
        ];
        for (label, fact) in facts {
            report = fact.into_iter().fold(report, |report, fact| report.fact(label, fact));
        }
        report
    }

    /// Every setting, as `setup` shows them.
    pub fn report(&self) -> Report {
        let or_none = |summary: Option<String>| summary.unwrap_or_else(|| "none".into());
        Report::default()
            .fact(
                "domain",
                self.domain.map_or("[-1, 1] (default)".into(), |domain| domain.to_string()),
            )
            .fact("measure", self.measure.summary())
            .fact("basis", or_none(self.basis.as_ref().map(|basis| basis.summary())))
            .fact("nodes", or_none(self.nodes.as_ref().map(|nodes| nodes.summary())))
            .fact("noise", or_none(self.noise.as_ref().map(|noise| noise.summary())))
            .fact("weights", self.weights.summary())
            .fact("target", or_none(self.target.as_ref().map(|target| target.text.to_string())))
    }
}

/// Says why nodes are missing, where there would be enough but for their weights.
fn check_zero_weights(experiment: &Experiment) -> Result<()> {
    match &experiment.weights {
        Weights::PerNode(weights) if weights.contains(&0.0) => match experiment.check_solvable() {
            Err(error @ Error::TooFewNodes { .. }) => {
                Err(Diagnostic::from(error).help("only nodes of positive weight count"))
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

/// Whether points that span `reach` seem meant for [−1, 1]: they lie in it, on both sides of 0.
pub fn suits_default_domain(reach: Interval) -> bool {
    (-1.0..0.0).contains(&reach.lower()) && reach.upper() > 0.0 && reach.upper() <= 1.0
}
