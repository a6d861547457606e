//! The first steps: from an average over X to coefficients, and from the fit to a matrix.

use super::page::{Page, abridged, header};
use super::{Lesson, aside};
use crate::interpreter::Result;
use crate::number::rounded;
use crate::numerics::{Law, Weights};

impl Lesson {
    pub(super) fn polynomials(&self, page: &mut Page, mass: f64) -> Result<()> {
        page.step("Polynomials that suit X");
        let measure = &self.experiment.measure;
        let inner_product = match (measure.law(), is_one(mass)) {
            (Law::Uniform, false) if is_one(mass / (2.0 * measure.support().radius())) => format!(
                r"the integral of $fg$ over the interval, which is {} times $\mathbb{{E}}[f(X) g(X)]$",
                page.number(mass)
            ),
            (_, false) => format!(r"${} \, \mathbb{{E}}[f(X) g(X)]$", page.latex(mass)),
            (_, true) => r"$\mathbb{E}[f(X) g(X)]$".into(),
        };
        page.prose(&format!(
            r"An average over $X$ is an inner product: let $\langle f, g \rangle$ be {inner_product}. We build
            orthonormal polynomials for it, starting from the constant $q_0 = {}$. To get $q_{{k+1}}$,
            take $x \, q_k$, remove its parts along the earlier ones, and scale what is left to length 1.
            Only two parts need removing, because $\langle x \, q_k, q_j \rangle = \langle q_k, x \, q_j \rangle$,
            and for $j < k - 1$ the degree of $x \, q_j$ is too low to have a part along $q_k$. That is the
            Lanczos recurrence:",
            page.latex(mass.sqrt().recip())
        ));
        page.formula(r"x \, q_k = \beta_{k-1} \, q_{k-1} + \alpha_k \, q_k + \beta_k \, q_{k+1}.");
        self.recurrence(page)?;
        let truth = match self.experiment.target {
            Some(_) => "Suppose for now that $p$ is a polynomial of degree $d$. Let",
            None => "Let",
        };
        page.prose(&format!(
            r"{truth} $c$ and $\hat c$ hold the coefficients of $p$ and $\hat p$ in the $q_k$. When the square is
            expanded, every cross term averages to 0. So the average over $X$ is a plain sum of squares:"
        ));
        page.formula(&format!(
            r"\mathbb{{E}}_X\left[(p(X) - \hat p(X))^2\right] = {} \|\hat c - c\|^2.",
            over_mass(page, mass)
        ));
        if !self.is_own_basis {
            page.prose(&format!(
                "Your basis is another one, but it spans the same polynomials, so the fit and its error are
                the same. To see the numbers below yourself, give `basis=orthonormal({})` to `matrix`, `svd` or
                `amplification`.",
                self.experiment.degree()
            ));
        }
        Ok(())
    }

    fn recurrence(&self, page: &mut Page) -> Result<()> {
        let degree = self.experiment.degree();
        if degree == 0 {
            page.prose("At degree 0, the constant is all that is needed.");
            return Ok(());
        }
        let recurrence = self.experiment.measure.recurrence_to_degree(degree)?;
        let (alpha, beta) = (recurrence.alpha_in_x(), recurrence.beta_in_x());
        let is_level = alpha[..degree].iter().all(|&other| other == alpha[0]) && degree > 1;
        page.prose(&format!(
            r"Here $\alpha_k = \langle x \, q_k, q_k \rangle$, and $\beta_k$ is the length of what is left before it
            is scaled. {}",
            if is_level { r"Every $\alpha_k$ is the mean of $X$, as happens whenever its law is symmetric." } else { "" }
        ));
        let digits = page.digits();
        let row = |k: usize| vec![rounded(alpha[k], digits), rounded(beta[k], digits)];
        page.table(header(["k", "α_k", "β_k"]), degree, row);
        Ok(())
    }

    /// In place of orthonormal polynomials, where X takes too few values to have them.
    pub(super) fn few_points(&self, page: &mut Page) -> Result<()> {
        let atoms = self.experiment.measure.atoms().expect("other laws have every degree");
        let errors = self.experiment.error_at(&atoms.x)?;
        page.step("The values of X");
        page.prose(
            r"$X$ takes too few values to tell all polynomials of this degree apart, so none are orthonormal for
            it, and we keep your basis $q_k$. The average is a short sum over those values $t$. At each, the
            variance of the fit is $q(t)^T C q(t)$, where $C$ is the `covariance` of the fitted coefficients,
            and any squared bias adds to it:",
        );
        let digits = page.digits();
        let row = |k: usize| [atoms.x[k], atoms.w[k], errors[k]].map(|v| rounded(v, digits)).into();
        page.table(header(["k", "t", "probability", "error at t"]), errors.len(), row);
        Ok(())
    }

    pub(super) fn matrix(&self, page: &mut Page) -> Result<()> {
        let (nodes, order) = (&self.experiment.nodes, self.experiment.degree() + 1);
        page.step("The fit is a linear map");
        page.prose(&format!(
            r"The matrix with $A_{{ij}} = q_j(x_i)$ turns coefficients into values at the nodes. It has a row for
            each node and a column for each polynomial, so it is {} by {order}:",
            nodes.len()
        ));
        self.excerpt(page)?;
        let (lead, map) = match self.is_weighted() {
            false => ("The residual is shortest when it is orthogonal to every column of $A$. Those are the normal equations, and they are solved by the pseudo-inverse $P = A^\\dagger$:".into(), r"(A^T A)^{-1} A^T"),
            true => (format!("{} The weighted residual must be orthogonal to every column of $A$. Those are the normal equations, and they are solved by a matrix $P$:", self.weights()), r"(A^T W A)^{-1} A^T W"),
        };
        page.prose(&lead);
        page.formula(&format!(r"\hat c = P y, \quad P = {map}."));
        page.prose(r"Since $PA = I$, the data $y = Ac + e$ give $\hat c - c = Pe$. The true coefficients drop out, and only the noise is left.");
        Ok(())
    }

    fn weights(&self) -> &'static str {
        match self.experiment.weights {
            Weights::Gls => {
                r"The matrix of weights is $W = \Sigma^{-1}$, the inverse of the noise's covariance."
            }
            Weights::Christoffel => {
                "The diagonal matrix $W$ holds the weights, which are small where the sum of the $q_k^2$ is large, so that all rows count alike."
            }
            _ => "The diagonal matrix $W$ holds the weights.",
        }
    }

    /// The corners of A.
    fn excerpt(&self, page: &mut Page) -> Result<()> {
        let (nodes, degree) = (&self.experiment.nodes, self.experiment.degree());
        let rows: Vec<usize> = abridged(nodes.len()).into_iter().flatten().collect();
        let points: Vec<f64> = rows.iter().map(|&i| nodes[i]).collect();
        let Some(values) = aside(|| self.experiment.clone().with_nodes(points).matrix())? else {
            return Ok(());
        };
        let columns = match degree < 5 {
            true => (0..=degree).map(Some).collect(),
            false => vec![Some(0), Some(1), Some(2), None, Some(degree)],
        };
        let names = columns.iter().map(|j| j.map_or("…".into(), |j| format!("q_{j}")));
        let digits = page.digits();
        let row = |i: usize| {
            let shown = rows.partition_point(|&row| row < i);
            let entries = columns
                .iter()
                .map(|j| j.map_or("…".into(), |j| rounded(values[(shown, j)], digits)));
            std::iter::once(rounded(nodes[i], digits)).chain(entries).collect()
        };
        page.table(header(["i", "x_i"]).into_iter().chain(names).collect(), nodes.len(), row);
        Ok(())
    }
}

pub fn is_one(mass: f64) -> bool {
    (mass - 1.0).abs() < 1e-13
}

/// The factor 1/m, in LaTeX, or nothing if it is 1.
pub fn over_mass(page: &Page, mass: f64) -> String {
    if is_one(mass) { String::new() } else { format!(r"\frac{{1}}{{{}}} \,", page.latex(mass)) }
}
