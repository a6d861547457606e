//! The middle steps: singular values, the formula for the variance, and the bias.

use super::page::{Page, header};
use super::polynomials::{is_one, over_mass};
use super::{Case, Lesson, aside};
use crate::interpreter::Result;
use crate::number::rounded;
use crate::numerics::Weights;
use crate::numerics::sums::length;

impl Lesson {
    /// The singular values, if they are quick to find.
    pub(super) fn singular_values(&self, page: &mut Page) -> Result<Option<Vec<f64>>> {
        page.step("Singular values");
        let (matrix, data) =
            if self.is_weighted() { ("W^{1/2} A", "weighted data") } else { ("A", "data") };
        let nodes =
            if self.is_weighted() { "the nodes, as they are weighted," } else { "the nodes" };
        page.prose(&format!(
            r"Write ${matrix} = U S V^T$, where $U$ and $V$ have orthonormal columns and $S$ holds the $d + 1$
            singular values $s_j$. The fit takes the part of the {data} along column $j$ of $U$, divides it by
            $s_j$, and places it along column $j$ of $V$. So a small $s_j$ marks a polynomial that {nodes}
            hardly see, and noise in its direction is magnified."
        ));
        let values =
            if self.is_small() { aside(|| self.experiment.singular_values())? } else { None };
        let Some(values) = values else {
            page.prose("They are not listed here: ask `svd` for them.");
            return Ok(None);
        };
        let (digits, smallest) = (page.digits(), values[values.len() - 1]);
        let total: f64 = values.iter().map(|value| (smallest / value).powi(2)).sum();
        let share = |j: usize| format!("{:.1}%", 100.0 * (smallest / values[j]).powi(2) / total);
        let row = |j: usize| vec![rounded(values[j], digits), share(j)];
        page.table(header(["j", "s_j", "share of Σ 1/s²"]), values.len(), row);
        let condition = values[0] / smallest;
        // One polynomial with a mean square of 1 under X is nowhere on the nodes above this.
        let reach = self.mass.map(|mass| smallest * mass.sqrt());
        let verdict = match (reach, condition) {
            (None, _) => "in this basis".into(),
            (_, ..10.0) => format!("so {nodes} see every polynomial about equally well"),
            (Some(..0.01), _) if !self.is_weighted() => {
                "and some polynomial is nearly 0 at every node, yet large where $X$ falls".into()
            }
            _ => format!("so {nodes} see some polynomials much better than others"),
        };
        page.prose(&format!(
            "The largest over the smallest is the condition number, ${}$, {verdict}.",
            page.latex(condition)
        ));
        Ok(Some(values))
    }

    pub(super) fn variance_formula(
        &self,
        page: &mut Page,
        mass: f64,
        values: Option<&[f64]>,
    ) -> Result<()> {
        page.step("The variance");
        let (factor, variance) = (over_mass(page, mass), page.latex(self.variance));
        let sum = values.map(|values| {
            length(&values.iter().map(|s| s.recip()).collect::<Vec<_>>(), 0.0).powi(2)
        });
        let sum = sum.filter(|sum| sum.is_normal()).map(|sum| page.latex(sum));
        match self.case() {
            Case::White(sigma) => {
                page.prose(
                    r"The noise is independent with one deviation $\sigma$, so it looks the same in every orthonormal
                    frame: each part of $U^T e$ has the variance $\sigma^2$ too. Dividing by $s_j$ makes that
                    $\sigma^2 / s_j^2$, and $V$ changes no length. The sum of the $1 / s_j^2$ is the squared Frobenius
                    norm of $A^\dagger$, which `amplification` gives:",
                );
                page.formula(&format!(
                    r"\text{{variance}} = {factor} \sigma^2 \sum_j \, 1 / s_j^2 = {factor} \sigma^2 \, \|A^\dagger\|_F^2"
                ));
                let numbers =
                    sum.map(|sum| format!(r"{factor} ({})^2 \cdot {sum} = ", page.latex(sigma)));
                page.formula(&format!("= {}{variance}.", numbers.unwrap_or_default()));
            }
            Case::Gls => {
                page.prose(
                    r"With $W = \Sigma^{-1}$ the weighted noise $W^{1/2} e$ is independent with variance 1, and so is
                    each of its parts along $U$. Dividing by $s_j$ makes that $1 / s_j^2$, and $V$ changes no length.
                    By the Gauss–Markov theorem, no other weights give less:",
                );
                page.formula(&format!(
                    r"\text{{variance}} = {factor} \sum_j \, 1 / s_j^2 = {factor} \operatorname{{tr}} (A^T \Sigma^{{-1}} A)^{{-1}} = {variance}."
                ));
            }
            Case::General => self.sandwich(page, &factor)?,
        }
        Ok(())
    }

    fn sandwich(&self, page: &mut Page, factor: &str) -> Result<()> {
        let covariance = match (self.noise().is_correlated(), self.noise().is_white()) {
            (true, _) => r"The noise is correlated, with the covariance $\Sigma$.",
            (_, false) => {
                r"The covariance $\Sigma$ of the noise has the $\sigma_i^2$ on its diagonal."
            }
            _ => r"The covariance of the noise is $\Sigma = \sigma^2 I$.",
        };
        let are_best = self.has_best_weights()?;
        let weights = match are_best {
            true => {
                "The weights are in proportion to its inverse, so by the Gauss–Markov theorem no others give less. The vector"
            }
            false => {
                "The weights are not in proportion to its inverse, so its parts along $U$ need not be alike, and the singular values alone do not give the answer. But"
            }
        };
        page.prose(&format!(
            r"{covariance} {weights} $Pe$ has the covariance $P \Sigma P^T$, and the
            expected squared length of a vector of mean 0 is the trace of its covariance:"
        ));
        page.formula(&format!(
            r"\text{{variance}} = {factor} \operatorname{{tr}} (P \Sigma P^T) = {}.",
            page.latex(self.variance)
        ));
        let gls = || self.experiment.clone().with_weights(Weights::Gls).variance();
        if !are_best && let Some(gls) = aside(gls)? {
            page.prose(&format!(
                r"By the Gauss–Markov theorem the best weights are $W = \Sigma^{{-1}}$. With `weights gls` the
                variance would be ${}$.",
                page.latex(gls)
            ));
        }
        Ok(())
    }

    /// Whether the weights are the inverse variances times a constant, but for rounding.
    fn has_best_weights(&self) -> Result<bool> {
        let weights = self.experiment.diagonal_weights()?.filter(|_| !self.noise().is_correlated());
        Ok(weights.is_some_and(|weights| {
            let product = |i| weights.at(i).sqrt() * self.noise().deviations().at(i);
            (0..self.experiment.nodes.len()).all(|i| is_one(product(i) / product(0)))
        }))
    }

    pub(super) fn bias(&self, page: &mut Page, mass: f64) -> Result<()> {
        if self.experiment.target.is_none() {
            return Ok(());
        }
        page.step("The bias");
        let bias2 = aside(|| self.experiment.bias2())?.unwrap_or(self.error - self.variance);
        page.prose(
            r"The target need not be a polynomial. Split it as $p = p_d + g$, where $p_d$ is its best approximation of
            degree $d$, and $g$ is orthogonal to every $q_k$. No fit can remove $g$. Worse, the fit takes the vector
            $g(x)$ of its values at the nodes for data, and adds $P g(x)$ to the coefficients. The noise has mean 0,
            so these two terms simply add to the variance:",
        );
        page.formula(&format!(
            r"\text{{bias}}^2 = \mathbb{{E}}\left[g(X)^2\right] + {} \|P g(x)\|^2 = {}.",
            over_mass(page, mass),
            page.latex(bias2)
        ));
        let Some(parts) = aside(|| self.experiment.bias())? else { return Ok(()) };
        let aliased = length(&parts.coefficients, 0.0).powi(2);
        // Near the rounding of the target's values, the parts have fewer digits than their sum.
        if bias2 > 0.0 && (parts.remainder + aliased - bias2).abs() <= 1e-8 * bias2 {
            page.prose(&format!(
                "The first term, which only a higher degree can lower, is {:.1}% of this. The rest depends on the nodes and weights.",
                100.0 * parts.remainder / bias2
            ));
        }
        Ok(())
    }
}
