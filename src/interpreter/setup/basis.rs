//! The setting `basis`. An orthogonal family stands for the zeros of its last polynomial too.

use std::sync::{Arc, OnceLock};

use super::{GaussOf, MeasureValue, Nodes};
use crate::interpreter::polynomial::PolynomialValue;
use crate::interpreter::{Argument, Diagnostic, FromValue, Key, Keys, List, Object, Result, Value};
use crate::numerics::{Basis, Family, Interval, Scheme, cached, limits};
use crate::output::{Figure, Output, Report, View};

#[derive(Clone)]
pub enum BasisRecipe {
    Family { family: Family, normalized: bool, on: Interval },
    Monomial,
    Orthonormal(MeasureValue),
}

/// A family and a degree. Neither the polynomials nor the zeros are made until they are used.
#[derive(Clone)]
pub struct BasisValue {
    pub recipe: BasisRecipe,
    pub degree: usize,
    /// Whether it has no `on=` or `of=` of its own.
    pub(super) follows: bool,
    /// The setting stands for its polynomials, and not for zeros.
    is_setting: bool,
    made: Arc<(OnceLock<Basis>, OnceLock<Nodes>)>,
}

impl BasisValue {
    pub fn new(recipe: BasisRecipe, degree: usize, follows: bool) -> Self {
        Self { recipe, degree, follows, is_setting: false, made: Arc::default() }
    }

    pub(super) fn legendre(degree: usize) -> Self {
        let (family, on) = (Family::Legendre, Interval::STANDARD);
        Self::new(BasisRecipe::Family { family, normalized: true, on }, degree, true)
    }

    pub(super) fn setting(argument: &Argument) -> Result<Self> {
        if matches!(argument.value, Value::Number(_)) {
            return Self::at_degree(None, argument);
        }
        let value: Self = argument.to()?;
        argument.blame(limits::check_degree(value.degree))?;
        Ok(Self { follows: value.follows && argument.is_direct, is_setting: true, ..value })
    }

    /// The current family, or Legendre's, at the degree that `argument` gives.
    pub(super) fn at_degree(current: Option<&Self>, argument: &Argument) -> Result<Self> {
        let degree = argument.blame(argument.value.to("the degree"))?;
        let degree = argument.blame(limits::check_degree(degree))?;
        let family = current.cloned().unwrap_or_else(|| Self::legendre(degree));
        Ok(Self { degree, is_setting: true, made: Arc::default(), ..family })
    }

    pub(super) fn follow(&mut self, domain: Interval, measure: &MeasureValue) {
        match &mut self.recipe {
            BasisRecipe::Family { on, .. } if self.follows && *on != domain => *on = domain,
            BasisRecipe::Orthonormal(of) if self.follows && !of.is(measure) => {
                *of = measure.clone()
            }
            _ => return,
        }
        self.made = Arc::default();
    }

    pub fn basis(&self) -> Result<&Basis> {
        cached(&self.made.0, || {
            Ok(match &self.recipe {
                &BasisRecipe::Family { family, normalized, on } => {
                    Basis::family(family, self.degree, on, normalized)
                }
                BasisRecipe::Monomial => Basis::monomial(self.degree),
                BasisRecipe::Orthonormal(of) => Basis::orthonormal(of.measure(), self.degree),
            }?)
        })
    }

    /// The zeros of the polynomial of highest degree, with the weights of their Gauss rule.
    pub fn zeros(&self) -> Result<&Nodes> {
        cached(&self.made.1, || match &self.recipe {
            &BasisRecipe::Family { family, on, .. } => {
                Nodes::new(Scheme::Gauss(family), self.degree, on, self.follows)
            }
            BasisRecipe::Orthonormal(of) => {
                Nodes::new(GaussOf(of.clone()), self.degree, of.measure().support(), false)
            }
            BasisRecipe::Monomial => Err(Diagnostic::new(
                "`monomial` is a basis, and has no nodes",
            )
            .help(
                "node families are `gauss`, `chebyshev`, `equispaced` and others: see `help nodes`",
            )),
        })
    }

    /// As a report names it, without the degree: "orthonormal Legendre on [-1, 1]".
    pub fn family_summary(&self) -> String {
        match &self.recipe {
            &BasisRecipe::Family { family, normalized, on } => {
                let scaling = if normalized { "orthonormal" } else { "textbook" };
                format!(
                    "{scaling} {} on {}",
                    family_name(family),
                    family.own_interval().unwrap_or(on)
                )
            }
            BasisRecipe::Monomial => "powers of x".into(),
            BasisRecipe::Orthonormal(of) => format!("orthonormal for {}", of.summary()),
        }
    }

    pub fn summary(&self) -> String {
        format!("degree {}, {}", self.degree, self.family_summary())
    }

    fn polynomial_at(&self, k: usize) -> Result<Value> {
        Ok(PolynomialValue::new(self.basis()?.polynomial(k)?).into())
    }

    pub(super) fn stands_for_zeros(&self) -> bool {
        !self.is_setting && self.degree > 0 && !matches!(self.recipe, BasisRecipe::Monomial)
    }
}

/// A family's name with its parameters.
pub(super) fn family_name(family: Family) -> String {
    match family {
        Family::Jacobi { alpha, beta } => format!("Jacobi (alpha = {alpha}, beta = {beta})"),
        Family::Laguerre { alpha } if alpha != 0.0 => format!("Laguerre (alpha = {alpha})"),
        _ => family.name().into(),
    }
}

impl Object for BasisValue {
    fn describe(&self) -> String {
        format!("a basis of {}", self.summary())
    }

    fn show(&self, digits: usize) -> Result<Vec<Output>> {
        let report = Report::new(format!("basis of {}", self.summary()));
        match self.stands_for_zeros() {
            true => Ok(self.zeros()?.add_facts(report.heading("As nodes"), digits)?.into()),
            false => Ok(report.into()),
        }
    }

    fn plain(&self) -> Option<Result<Value>> {
        if self.stands_for_zeros() {
            return Some(self.zeros().map(|zeros| zeros.points().clone().into()));
        }
        let size =
            limits::check_size(2.0 * (self.degree as f64).powi(2), "this list of polynomials");
        let all = || (0..=self.degree).map(|k| self.polynomial_at(k)).collect::<Result<_>>();
        Some(size.map_err(Into::into).and_then(|_| List::new(all()?)).map(Value::List))
    }

    fn plot(&self, view: &View) -> Option<Result<Figure>> {
        Some(self.figure(view))
    }

    fn fields(&self) -> Vec<String> {
        ["degree", "x", "w"].map(Into::into).into()
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        match name {
            "degree" => Some(Ok(self.degree.into())),
            "x" | "w" => {
                self.zeros().map_or_else(|error| Some(Err(error)), |zeros| zeros.field(name))
            }
            _ => None,
        }
    }

    fn index(&self, keys: &Keys) -> Option<Result<Value>> {
        // A condition can only have come from comparing the zeros.
        let is_mask = matches!(&keys.0, Key::Value(Value::Array(key)) if key.holds_conditions());
        let picks_zeros = is_mask && self.stands_for_zeros();
        (!picks_zeros).then(|| keys.pick(self.degree + 1, "polynomial", |k| self.polynomial_at(k)))
    }

    fn length(&self) -> Option<usize> {
        Some(
            self.degree
                + usize::from(self.is_setting || matches!(self.recipe, BasisRecipe::Monomial)),
        )
    }
}

impl FromValue for BasisValue {
    const EXPECTED: &'static str = "a family with a degree, such as `legendre(5)`";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(value.downcast().cloned())
    }
}
