//! The setting `weights`: the w in min Σ w_i r_i².

use super::{Nodes, PerPoint, Setup, Uses};
use crate::interpreter::{Argument, Diagnostic, FromValue, Object, Result, Value};
use crate::numerics::Weights;

#[derive(Clone, Default)]
pub enum WeightRule {
    #[default]
    Equal,
    Quadrature,
    Christoffel,
    Gls,
    Given(PerPoint),
}

impl WeightRule {
    pub(super) fn setting(argument: &Argument) -> Result<Self> {
        if let Some(value) = argument.value.downcast::<WeightsValue>() {
            return Ok(value.rule.clone());
        }
        let expected = "`equal`, `quadrature`, `christoffel`, `gls`, a vector or a formula in x";
        PerPoint::from_value(&argument.value)?
            .map(Self::Given)
            .ok_or_else(|| argument.mismatch(expected))
    }

    pub(super) fn at(&self, nodes: &Nodes) -> Result<Weights> {
        Ok(match self {
            Self::Equal => Weights::Equal,
            Self::Quadrature => Weights::PerNode(nodes.weights()?.clone()),
            Self::Christoffel => Weights::Christoffel,
            Self::Gls => Weights::Gls,
            Self::Given(weights) => Weights::PerNode(weights.at(nodes.points())?),
        })
    }

    /// Whether it is given by values for particular nodes.
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Given(PerPoint::Listed(_)))
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Equal => "equal".into(),
            Self::Quadrature => "quadrature".into(),
            Self::Christoffel => "christoffel".into(),
            Self::Gls => "gls".into(),
            Self::Given(weights) => weights.summary(),
        }
    }
}

/// A rule for weights. In an expression it is the vector that it gives in its set-up.
pub struct WeightsValue {
    pub rule: WeightRule,
    setup: Setup,
}

impl WeightsValue {
    pub fn new(rule: WeightRule, setup: &Setup) -> Self {
        Self { rule, setup: setup.clone() }
    }

    pub(super) fn of(setup: &Setup) -> Self {
        Self::new(setup.weights.clone(), setup)
    }

    fn vector(&self) -> Result<Value> {
        let mut setup = Setup { weights: self.rule.clone(), ..self.setup.clone() };
        if !matches!(self.rule, WeightRule::Christoffel) {
            setup.basis = Some(super::BasisValue::legendre(0));
        }
        let experiment = setup.experiment(Uses::MATRIX)?;
        let matrix =
            || Diagnostic::new("the gls weights of correlated noise are a matrix, not a vector");
        let weights = experiment.diagonal_weights()?.ok_or_else(matrix)?;
        Ok((0..experiment.nodes.len()).map(|index| weights.at(index)).collect::<Vec<_>>().into())
    }
}

impl Object for WeightsValue {
    fn describe(&self) -> String {
        format!("weights: {}", self.rule.summary())
    }

    fn plain(&self) -> Option<Result<Value>> {
        Some(self.vector())
    }
}
