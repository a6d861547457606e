//! `explain`: the derivation of the expected error, with the numbers of the current set-up.

mod formula;
mod page;
mod polynomials;
mod quadrature;

use self::page::Page;
use crate::builtins::questions::if_known;
use crate::interpreter::setup::{Setup, Uses};
use crate::interpreter::{Answer, Builtin, Call, Result, Value};
use crate::number::rounded;
use crate::numerics::{self, Basis, Experiment, Noise, Weights};
use crate::output::{Figure, Panel, Report, Series};

/// Up to this degree, figures that take time in proportion to its cube are shown too.
const QUICK_DEGREE: usize = 150;

pub const BUILTINS: &[Builtin] = &[Builtin::question(
    "explain",
    "Derives the expected error step by step, with the numbers of this set-up.",
    explain,
)
.details(
    "The steps are the orthonormal polynomials and their recurrence, the matrix A, its \
     singular values, the formula for this noise, these weights and this target, the view \
     from quadrature, and interlacing. Its plot is the singular values.",
)
.example("nodes gauss 6\nbasis 4\nexplain sigma=0.1")
.see(&["error", "svd", "bounds", "simulate"])];

fn explain(call: &mut Call) -> Result<Value> {
    let lesson = Lesson::new(call.setup())?;
    let (error, drawn) = (lesson.error, lesson.experiment.clone());
    let plot = move |_: &_| -> Result<Figure> {
        let values = drawn.singular_values()?;
        let indices: Vec<f64> = (0..values.len()).map(|j| j as f64).collect();
        Ok(Panel::new("$j$", "singular value $s_j$")
            .log_y()
            .with(Series::scatter(indices, values))
            .into())
    };
    let answer = Answer::new("a derivation", move |digits| lesson.report(digits));
    Ok(answer.with_value(error).with_plot(plot).into())
}

/// A set-up, as the derivation sees it.
struct Lesson {
    setup: Setup,
    /// The experiment, in a basis that is orthogonal for X if there is one.
    experiment: Experiment,
    /// The m for which E[q_j(X) q_k(X)] = δ_jk / m. A law on too few points has no such basis.
    mass: Option<f64>,
    is_own_basis: bool,
    variance: f64,
    error: f64,
}

/// Which formula gives the variance.
#[derive(Clone, Copy, PartialEq)]
enum Case {
    /// Equal weights for equal noise of this deviation.
    White(f64),
    Gls,
    General,
}

impl Lesson {
    fn new(setup: &Setup) -> Result<Self> {
        let mut experiment = setup.experiment(Uses::ALL)?;
        let (variance, error) = (experiment.variance()?, experiment.error()?);
        let (mut mass, mut is_own_basis) = (None, true);
        let (measure, degree) = (&experiment.measure, experiment.degree());
        if measure.atoms().is_none_or(|atoms| atoms.x.len() > degree) {
            let law = Basis::orthonormal(measure, degree)?;
            is_own_basis = is_multiple(&experiment.basis, &law)?;
            experiment.basis = if is_own_basis { experiment.basis } else { law };
            mass = Some(experiment.basis.constant().powi(-2));
        }
        Ok(Self { setup: setup.clone(), experiment, mass, is_own_basis, variance, error })
    }

    fn noise(&self) -> &Noise {
        self.experiment.noise.as_ref().expect("the variance was found")
    }

    fn case(&self) -> Case {
        match self.experiment.weights {
            Weights::Equal if self.noise().is_white() => {
                Case::White(self.noise().deviations().at(0))
            }
            Weights::Gls => Case::Gls,
            _ => Case::General,
        }
    }

    fn is_weighted(&self) -> bool {
        self.experiment.weights != Weights::Equal
    }

    fn is_small(&self) -> bool {
        self.experiment.degree() <= QUICK_DEGREE
    }

    fn report(&self, digits: usize) -> Result<Report> {
        let headline = format!("Why the expected error is {}", rounded(self.error, digits));
        let mut page = Page::new(self.setup.facts(Report::new(headline), Uses::ALL), digits);
        self.question(&mut page);
        match self.mass {
            Some(mass) => self.polynomials(&mut page, mass)?,
            None => self.few_points(&mut page)?,
        }
        self.matrix(&mut page)?;
        let values = self.singular_values(&mut page)?;
        if let Some(mass) = self.mass {
            self.variance_formula(&mut page, mass, values.as_deref())?;
            self.bias(&mut page, mass)?;
            self.quadrature(&mut page, mass)?;
            self.interlacing(&mut page)?;
        }
        self.result(&mut page);
        Ok(page.report)
    }

    fn question(&self, page: &mut Page) {
        let (n, d) = (self.experiment.nodes.len(), self.experiment.degree());
        let truth = match self.experiment.target {
            Some(_) => "The target $p$".into(),
            None => format!("An unknown polynomial $p$ of degree at most {d}"),
        };
        let misfit =
            match (self.is_weighted(), self.case() == Case::Gls && self.noise().is_correlated()) {
                (false, _) => r"the sum of the squared residuals $r_i = y_i - \hat p(x_i)$",
                (true, false) => {
                    r"the sum of the $w_i \, r_i^2$, for the residuals $r_i = y_i - \hat p(x_i)$"
                }
                (true, true) => r"$r^T W r$, for the residuals $r_i = y_i - \hat p(x_i)$",
            };
        page.step("The question");
        page.prose(&format!(
            r"{truth} is sampled at $n = {n}$ nodes, and each sample $y_i = p(x_i) + e_i$ carries Gaussian
            noise. The fit $\hat p$ is the polynomial of degree at most $d = {d}$ that minimises {misfit}.
            It will be used at a random point $X$, so we want its squared error there, averaged over both
            $X$ and the noise:"
        ));
        page.formula(r"\text{error} = \mathbb{E}\left[(p(X) - \hat p(X))^2\right].");
    }

    fn result(&self, page: &mut Page) {
        page.step("The result");
        let parts = match self.experiment.target {
            Some(_) => r"\text{variance} + \text{bias}^2 = ",
            None => "",
        };
        let [error, root] = [self.error, self.error.sqrt()].map(|value| page.latex(value));
        page.formula(&format!(r"\text{{error}} = {parts}{error}."));
        page.prose(&format!(
            "So the fit is off by ${root}$ in root mean square. `simulate` checks it
            with real draws of the noise, and `error quantile=0.95` tells how bad one unlucky fit can be."
        ));
    }
}

/// A figure that takes another computation, and that the derivation can do without.
fn aside<T>(compute: impl FnOnce() -> numerics::Result<T>) -> Result<Option<T>> {
    if_known(compute())
}

/// Whether the user's basis is the law's times a constant, as judged at three irregular points.
fn is_multiple(own: &Basis, law: &Basis) -> Result<bool> {
    let points = [-0.83, 0.19, 0.67].map(|t| law.map().to_x(t));
    let values = aside(|| Ok((own.matrix(&points)? / own.constant(), law.matrix(&points)?)))?;
    let agree = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * (1.0 + b.abs());
    Ok(values.is_some_and(|(own, law)| own.iter().zip(&law).all(agree)))
}
