//! The setting `noise`: deviations, and how they are correlated.

use std::sync::{Arc, Mutex, PoisonError};

use nalgebra::DMatrix;

use crate::interpreter::formula::{Frozen, TwoReadings};
use crate::interpreter::{
    Argument, Array, Closure, Diagnostic, FromValue, Interpreter, Object, Result, StoredFormula,
    Value, Vector,
};
use crate::number::{self, counted};
use crate::numerics::monitor::Task;
use crate::numerics::{self, Noise, PerNode, limits};

/// A number for each node, given without knowing the nodes.
#[derive(Clone)]
pub enum PerPoint {
    Same(f64),
    Listed(Vector),
    Formula(StoredFormula),
    /// A formula, unless the user's own vector `x` would fit the nodes too.
    Unsettled(Box<TwoReadings>),
}

impl PerPoint {
    pub fn formula(&self) -> Option<&StoredFormula> {
        match self {
            Self::Formula(formula) => Some(formula),
            Self::Unsettled(both) => Some(&both.formula),
            Self::Same(_) | Self::Listed(_) => None,
        }
    }

    pub fn at(&self, points: &[f64]) -> Result<Vector> {
        Ok(match self {
            Self::Same(value) => vec![*value; points.len()].into(),
            Self::Listed(values) => values.clone(),
            Self::Formula(formula) => formula.function.sample(points)?.into(),
            Self::Unsettled(_) => self.clone().settled(points)?.at(points)?,
        })
    }

    /// The reading that is meant at these points.
    pub fn settled(self, points: &[f64]) -> Result<Self> {
        let Self::Unsettled(both) = &self else { return Ok(self) };
        both.settle(points)?.to("its value")
    }

    pub fn per_node(&self, points: &[f64]) -> Result<PerNode> {
        Ok(match self {
            Self::Same(value) => PerNode::Same(*value),
            each => PerNode::Each(each.at(points)?),
        })
    }

    pub(super) fn summary(&self) -> String {
        match self {
            Self::Same(value) => number::rounded(*value, 6),
            Self::Listed(values) => counted(values.len(), "listed value"),
            Self::Formula(formula) => formula.text.to_string(),
            Self::Unsettled(both) => both.formula.text.to_string(),
        }
    }

    /// Independent noise with these deviations.
    fn noise(&self, points: &[f64]) -> Result<Noise> {
        match self {
            Self::Same(sigma) => Ok(Noise::equal(*sigma)?),
            _ => Ok(Noise::per_node(self.at(points)?)?),
        }
    }
}

impl FromValue for PerPoint {
    const EXPECTED: &'static str = "a number, a vector or a formula in x";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        if let Some(both) = value.downcast::<TwoReadings>() {
            return Ok(Some(Self::Unsettled(Box::new(both.unless_number()?))));
        }
        if let Some(formula) = StoredFormula::from_value(value)? {
            return Ok(Some(Self::Formula(formula)));
        }
        match f64::from_value(value)? {
            Some(number) => Ok(Some(Self::Same(number))),
            None => Ok(Vector::from_value(value)?.map(Self::Listed)),
        }
    }
}

/// A user's covariance function k(s, t), with the values that its other names had.
#[derive(Clone)]
pub struct Kernel(Arc<(Arc<Closure>, Frozen)>);

impl Kernel {
    pub fn new(interpreter: &Interpreter, closure: Arc<Closure>) -> Self {
        let frozen = Frozen::for_closure(interpreter, &closure);
        Self(Arc::new((closure, frozen)))
    }

    pub fn matrix(&self, points: &[f64]) -> Result<DMatrix<f64>> {
        let ((closure, frozen), n) = (&*self.0, points.len());
        let count = limits::check_size(n as f64 * n as f64, "this covariance")?;
        let mut entries = limits::reserve(count, "this covariance")?;
        let task = Task::start("covariance", n);
        frozen.thaw(|interpreter| {
            points.iter().try_for_each(|&t| {
                entries.extend(interpreter.column(closure, points, t)?);
                Ok(task.advance(1)?)
            })
        })?;
        Ok(DMatrix::from_vec(n, n, entries))
    }
}

impl Object for Kernel {
    fn describe(&self) -> String {
        format!("covariance {}", self.0.0.head())
    }
}

#[derive(Clone, Default)]
enum Correlation {
    #[default]
    None,
    Ar1(f64),
    Matrix(Array),
    Kernel(Kernel),
}

#[derive(Clone, Default)]
pub struct NoiseValue {
    correlation: Correlation,
    /// Without them, 1 or the covariance's own.
    deviations: Option<PerPoint>,
    /// The last covariance that was checked, and its nodes: a sweep over degrees factorises it once.
    factorised: Arc<Mutex<Option<(Vector, Noise)>>>,
}

impl NoiseValue {
    pub fn ar1(rho: f64) -> Result<Self> {
        Noise::equal(1.0)?.ar1(rho)?;
        Ok(Self { correlation: Correlation::Ar1(rho), ..Self::default() })
    }

    pub(super) fn setting(argument: &Argument) -> Result<Self> {
        let whole = argument.value.downcast().cloned();
        whole.map_or_else(|| Self::default().with_sigma(argument), Ok)
    }

    pub fn covariance(argument: &Argument) -> Result<Self> {
        let correlation = match (argument.value.downcast::<Kernel>(), &argument.value) {
            (Some(kernel), _) => Correlation::Kernel(kernel.clone()),
            (None, Value::Array(matrix)) if matrix.is_matrix() => {
                Correlation::Matrix(matrix.clone())
            }
            _ => return Err(argument.mismatch("a matrix, or the name of a function k(s, t)")),
        };
        Ok(Self { correlation, ..Self::default() })
    }

    /// The same correlation with other deviations.
    pub fn with_sigma(self, argument: &Argument) -> Result<Self> {
        let deviations: PerPoint = argument.to()?;
        argument.blame(deviations.noise(&[]))?;
        Ok(Self { deviations: Some(deviations), factorised: Arc::default(), ..self })
    }

    /// The deviations, unless the noise is correlated.
    pub fn independent(&self) -> Option<&PerPoint> {
        self.deviations
            .as_ref()
            .filter(|_| matches!(self.correlation, Correlation::None | Correlation::Ar1(0.0)))
    }

    /// Whether it is given by values for particular nodes.
    pub fn is_listed(&self) -> bool {
        matches!(self.deviations, Some(PerPoint::Listed(_)))
            || matches!(self.correlation, Correlation::Matrix(_))
    }

    /// The noise at these nodes.
    pub fn at(&self, points: &Vector) -> Result<Noise> {
        let independent = || self.deviations.as_ref().unwrap_or(&PerPoint::Same(1.0)).noise(points);
        match &self.correlation {
            Correlation::None => independent(),
            Correlation::Ar1(rho) => Ok(independent()?.ar1(*rho)?),
            Correlation::Matrix(matrix) => {
                self.dense(points, || Ok(numerics::matrix::copy(matrix.view())?))
            }
            Correlation::Kernel(kernel) => self.dense(points, || kernel.matrix(points)),
        }
    }

    fn dense(
        &self,
        points: &Vector,
        matrix: impl FnOnce() -> Result<DMatrix<f64>>,
    ) -> Result<Noise> {
        let last = || self.factorised.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, noise)) = last().as_ref().filter(|(known, _)| known == points) {
            return Ok(noise.clone());
        }
        let matrix = matrix()?;
        let mut noise =
            Noise::covariance(numerics::matrix::copy(numerics::matrix::borrowed(&matrix))?)?;
        noise.check_size(points.len())?;
        if let Some(deviations) = &self.deviations {
            deviations.noise(points)?.check_size(points.len())?;
            noise = Noise::covariance(rescaled(matrix, &deviations.at(points)?)?)?;
        }
        *last() = Some((points.clone(), noise.clone()));
        Ok(noise)
    }

    pub fn summary(&self) -> String {
        let sigma =
            self.deviations.as_ref().map(|deviations| format!("sigma = {}", deviations.summary()));
        let correlation = match &self.correlation {
            Correlation::None => "independent".into(),
            Correlation::Ar1(rho) => format!("AR(1) with rho = {}", number::exact(*rho)),
            Correlation::Matrix(matrix) => format!("covariance {}", matrix.describe()),
            Correlation::Kernel(kernel) => kernel.describe(),
        };
        match (sigma, &self.correlation) {
            (Some(sigma), _) => format!("{sigma}, {correlation}"),
            (None, Correlation::Ar1(_)) => format!("sigma = 1, {correlation}"),
            (None, _) => correlation,
        }
    }
}

/// The covariance with the same correlations and the deviations `sigma`.
fn rescaled(covariance: DMatrix<f64>, sigma: &[f64]) -> Result<DMatrix<f64>> {
    let old = covariance.diagonal().map(f64::sqrt);
    if old.iter().any(|&deviation| deviation == 0.0) {
        return Err(Diagnostic::new(
            "`sigma` cannot rescale a covariance that has a variance of 0",
        ));
    }
    Ok(covariance
        .map_with_location(|i, j, entry| entry * ((sigma[i] / old[i]) * (sigma[j] / old[j]))))
}

impl Object for NoiseValue {
    fn describe(&self) -> String {
        format!("noise: {}", self.summary())
    }

    fn fields(&self) -> Vec<String> {
        ["sigma", "rho"]
            .into_iter()
            .filter(|name| self.field(name).is_some())
            .map(Into::into)
            .collect()
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        Some(Ok(match (name, &self.deviations, &self.correlation) {
            ("sigma", Some(PerPoint::Same(sigma)), _) => (*sigma).into(),
            ("sigma", Some(PerPoint::Listed(sigma)), _) => sigma.clone().into(),
            ("sigma", Some(sigma), _) => sigma.formula()?.clone().into(),
            ("sigma", None, Correlation::Ar1(_)) => 1.0.into(),
            ("rho", _, Correlation::Ar1(rho)) => (*rho).into(),
            _ => return None,
        }))
    }
}
