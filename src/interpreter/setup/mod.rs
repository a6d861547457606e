//! The seven settings that describe an experiment.
//!
//! They are recipes: cheap to clone, and turned into a numerical problem when a question is asked.

mod basis;
mod families;
mod measure;
mod nodes;
mod noise;
mod plots;
mod problem;
mod usage;
mod weights;

pub use basis::{BasisRecipe, BasisValue};
pub use families::{GaussOf, NodeFamily, Placed, Random};
pub use measure::MeasureValue;
pub use nodes::Nodes;
pub use noise::{Kernel, NoiseValue, PerPoint};
pub use plots::natural_interval;
pub use problem::{Uses, suits_default_domain};
use usage::Setting;
pub use usage::Usage;
pub use weights::{WeightRule, WeightsValue};

use super::{Argument, Diagnostic, Kind, Object, Parameter, Result, StoredFormula, Value};
use crate::numerics::Interval;
use crate::output::Output;

/// The options that override the set-up for one call, in the order in which they apply.
pub const OVERRIDES: &[Parameter] = &[
    Parameter::named("domain", "the interval, such as `[0, 1]`"),
    Parameter::named("measure", "the law of X"),
    Parameter::named("basis", "the family and degree, such as `chebyshev(8)`"),
    Parameter::named("degree", "another degree of the same family"),
    Parameter::named("nodes", "where to sample, such as `gauss(20)`"),
    Parameter::named("noise", "the whole noise, such as `ar1(0.5)`").of_kind(Kind::PerPoint),
    Parameter::named("cov", "the noise's covariance: a matrix or a function `k(s, t)`")
        .of_kind(Kind::Kernel),
    Parameter::named("sigma", "the noise's deviations, with its correlation kept")
        .of_kind(Kind::PerPoint),
    Parameter::named("weights", "the weights of the fit").of_kind(Kind::PerPoint),
    Parameter::named("target", "the true function").of_kind(Kind::Function),
];

#[derive(Clone, Default)]
pub struct Setup {
    domain: Option<Interval>,
    measure: MeasureValue,
    basis: Option<BasisValue>,
    nodes: Option<Nodes>,
    noise: Option<NoiseValue>,
    weights: WeightRule,
    target: Option<StoredFormula>,
    usages: Vec<Usage>,
}

/// `none`: what a setting gives while it is not set, and what clears it.
pub struct Unset(pub Option<&'static str>);

impl Object for Unset {
    fn describe(&self) -> String {
        self.0.map_or("none".into(), |setting| format!("none (`{setting}` is not set)"))
    }

    fn show(&self, _digits: usize) -> Result<Vec<Output>> {
        Ok(vec![Output::Value("none".into())])
    }

    fn field(&self, _name: &str) -> Option<Result<Value>> {
        self.0.map(|setting| Err(not_set(setting)))
    }
}

fn not_set(setting: &str) -> Diagnostic {
    let (message, advice) = match setting {
        "nodes" => (
            "no nodes are set",
            "say where to sample first: `nodes gauss 20` or `nodes [-1, 0, 1]`",
        ),
        "basis" => (
            "no degree is set",
            "choose a basis first, as in `basis legendre 5`, or give `degree=5`",
        ),
        "noise" => (
            "no noise is set",
            "give its standard deviation, as in `sigma=0.1`, or set `noise sigma=0.1`",
        ),
        _ => ("no target is set", "give the true function first, as in `target exp(x)`"),
    };
    Diagnostic::new(message).help(advice)
}

impl Setup {
    pub fn domain(&self) -> Interval {
        self.note(Setting::Domain);
        self.domain.unwrap_or(Interval::STANDARD)
    }

    /// Whether the user has set the domain.
    pub fn has_domain(&self) -> bool {
        self.domain.is_some()
    }

    pub fn measure(&self) -> &MeasureValue {
        self.note(Setting::Measure);
        &self.measure
    }

    pub fn basis(&self) -> Result<&BasisValue> {
        self.note(Setting::Basis);
        self.basis.as_ref().ok_or_else(|| not_set("basis"))
    }

    pub fn nodes(&self) -> Result<&Nodes> {
        self.note(Setting::Nodes);
        self.nodes.as_ref().ok_or_else(|| not_set("nodes"))
    }

    pub fn noise(&self) -> Result<&NoiseValue> {
        self.note(Setting::Noise);
        self.noise.as_ref().ok_or_else(|| not_set("noise"))
    }

    pub fn weights(&self) -> &WeightRule {
        self.note(Setting::Weights);
        &self.weights
    }

    pub fn target(&self) -> Result<&StoredFormula> {
        self.note(Setting::Target);
        self.target.as_ref().ok_or_else(|| not_set("target"))
    }

    /// The same set-up at other nodes.
    pub fn with_nodes(&self, nodes: Nodes) -> Self {
        let mut setup = Self { nodes: Some(nodes), ..self.clone() };
        setup.forget(Setting::Nodes);
        setup
    }

    /// The same set-up with equal weights, for a question that has none.
    pub fn unweighted(&self) -> Self {
        let mut setup = Self { weights: WeightRule::Equal, ..self.clone() };
        setup.forget(Setting::Weights);
        setup
    }

    /// A setting's value, as its bare name gives it.
    pub fn read(&self, setting: &'static str) -> Value {
        self.note(Setting::of(setting));
        let value = match Setting::of(setting) {
            Setting::Domain => Some(vec![self.domain().lower(), self.domain().upper()].into()),
            Setting::Measure => Some(self.measure.clone().into()),
            Setting::Basis => self.basis.clone().map(Value::from),
            Setting::Nodes => self.nodes.clone().map(Value::from),
            Setting::Noise => self.noise.clone().map(Value::from),
            Setting::Weights => Some(WeightsValue::of(self).into()),
            Setting::Target => self.target.clone().map(Value::from),
        };
        value.unwrap_or_else(|| Unset(Some(setting)).into())
    }

    /// Applies an argument that is named after one of the [`OVERRIDES`].
    pub fn set(&mut self, argument: &Argument) -> Result<()> {
        let given = Some(argument).filter(|_| argument.value.downcast::<Unset>().is_none());
        let mut next = self.clone();
        let is_partial = match argument.name {
            "sigma" => self.noise.as_ref().is_some_and(|noise| noise.independent().is_none()),
            name => name == "degree",
        };
        if !is_partial {
            next.forget(Setting::of(argument.name));
        }
        match argument.name {
            "domain" => next.domain = given.map(finite_domain).transpose()?,
            "measure" => {
                next.measure = given.map(MeasureValue::setting).transpose()?.unwrap_or_default()
            }
            "basis" => next.basis = given.map(BasisValue::setting).transpose()?,
            "degree" => next.basis = Some(BasisValue::at_degree(self.basis.as_ref(), argument)?),
            "nodes" => next.nodes = given.map(Nodes::setting).transpose()?,
            "noise" => next.noise = given.map(NoiseValue::setting).transpose()?,
            "cov" => next.noise = Some(NoiseValue::covariance(argument)?),
            "sigma" => {
                next.noise = Some(self.noise.clone().unwrap_or_default().with_sigma(argument)?)
            }
            "weights" => {
                next.weights = given.map(WeightRule::setting).transpose()?.unwrap_or_default()
            }
            _ => next.target = given.map(Argument::to).transpose()?,
        }
        argument.blame(next.follow())?;
        *self = next;
        Ok(())
    }

    /// Moves whatever follows the domain or the measure.
    fn follow(&mut self) -> Result<()> {
        let domain = self.domain.unwrap_or(Interval::STANDARD);
        self.measure.follow(domain)?;
        self.basis.iter_mut().for_each(|basis| basis.follow(domain, &self.measure));
        self.nodes.iter_mut().try_for_each(|nodes| nodes.follow(domain))
    }
}

fn finite_domain(argument: &Argument) -> Result<Interval> {
    Some(argument.to::<Interval>()?).filter(|domain| domain.is_finite()).ok_or_else(|| {
        Diagnostic::new("the domain must be a finite interval")
            .at(&argument.span)
            .help("a density may have infinite ends of its own: `density(exp(-x), on=[0, inf])`")
    })
}
