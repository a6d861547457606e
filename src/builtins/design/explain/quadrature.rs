//! The last steps: why the singular values are what they are, and how they would change.

use super::page::Page;
use super::polynomials::is_one;
use super::{Case, Lesson, aside};
use crate::interpreter::Result;
use crate::numerics::Bounds;

impl Lesson {
    pub(super) fn quadrature(&self, page: &mut Page, mass: f64) -> Result<()> {
        page.step("The view from quadrature");
        page.prose(
            r"For a diagonal matrix $D$ of weights, entry $(j, k)$ of $A^T D A$ is a weighted sum of $q_j \, q_k$ over the
            nodes. If the nodes and $D$ form a good quadrature rule, that sum is near $\langle q_j, q_k \rangle$, and
            $A^T D A$ is near $I$. Good nodes for integrating are therefore good nodes for fitting, with those weights.",
        );
        if let Some(bounds) = self.bounds(mass)? {
            self.own_rule(page, &bounds);
        }
        if let Case::White(sigma) = self.case() {
            let (n, order) =
                (self.experiment.nodes.len() as f64, self.experiment.degree() as f64 + 1.0);
            let share = if is_one(mass) { "1".into() } else { page.latex(mass) };
            let ideal = sigma * sigma * order / n;
            page.prose(&format!(
                r"Many nodes that are spread like $X$ form a rule with the equal weights ${share} / n$. Then every $1 / s_j^2$
                is near ${share} / n$, and the $d + 1$ terms of the variance add up to a rule of thumb:"
            ));
            page.formula(&format!(
                r"\text{{variance}} \approx \sigma^2 \, \frac{{d + 1}}{{n}} = {}.",
                page.latex(ideal)
            ));
            if ideal > 0.0 {
                page.prose(&self.verdict(page, self.variance / ideal));
            }
        }
        Ok(())
    }

    /// The bounds from the nodes' own rule, scaled to the mass of the inner product.
    fn bounds(&self, mass: f64) -> Result<Option<Bounds>> {
        let Ok(weights) = self.setup.nodes()?.weights() else { return Ok(None) };
        let scale = mass / weights.iter().sum::<f64>();
        let weights: Vec<f64> = weights.iter().map(|weight| weight * scale).collect();
        let bounds =
            if self.is_small() { aside(|| self.experiment.bounds(&weights))? } else { None };
        Ok(bounds.filter(|bounds| bounds.upper.is_finite()))
    }

    fn own_rule(&self, page: &mut Page, bounds: &Bounds) {
        let ratio = if self.is_weighted() { "w_i / D_{ii}" } else { "1 / D_{ii}" };
        page.prose(&match bounds.exact {
            true => format!(
                r"These nodes' own rule is exact for all those products, so $A^T D A = I$. The fit only weights the rows
                differently, so each $s_j^2$ lies between the least and the greatest ${ratio}$:"
            ),
            false => format!(
                r"These nodes' own rule is not exact for all those products under the law of $X$. Still, each $s_j^2$ is at
                least the least eigenvalue of $A^T D A$ times the least ${ratio}$, and at most the same with the greatest of both:"
            ),
        });
        let [lower, upper] = [bounds.lower, bounds.upper].map(|bound| page.latex(bound));
        page.formula(&format!(r"{lower} \le s_j \le {upper}."));
        let is_square = self.experiment.nodes.len() == self.experiment.degree() + 1;
        if bounds.exact && is_square && matches!(self.case(), Case::White(_)) {
            page.prose(
                r"Here $A$ is square, so the $1 / s_j^2$ are the quadrature weights themselves. Their sum is
                $\langle 1, 1 \rangle$, which makes the variance exactly $\sigma^2$ at any degree.",
            );
        }
    }

    fn verdict(&self, page: &Page, ratio: f64) -> String {
        let reason = match ratio {
            // Σ 1/s² ≥ (d + 1)²/Σ s², and Σ s² is the sum of all the q_k² at the nodes.
            ..0.999 => {
                r"They do better, because the sum of the $q_k^2$ is larger on average at these nodes than under the law of $X$: each sample says more about the coefficients than one drawn like $X$."
            }
            ..2.0 => "So the rule of thumb is right to within a factor of 2 here.",
            _ => {
                "With equal weights, these nodes are a poor rule for the law of $X$ at this degree. `optimal` finds the best nodes that the domain has."
            }
        };
        format!("These nodes give ${}$ times that. {reason}", page.latex(ratio))
    }

    pub(super) fn interlacing(&self, page: &mut Page) -> Result<()> {
        page.step("One more node, one more degree");
        page.prose(
            "A new node adds a row to $A$, and a new degree adds a column. Suppose that the other rows keep their weights. By Cauchy's interlacing theorem the old and new
            singular values then alternate. A row can only raise each $s_j$. A column brings one more, which is at most the
            old smallest. `interlace` shows both.",
        );
        if self.case() == Case::General {
            page.prose("Unless the weights stay in proportion to the inverse of the noise's covariance, the variance does not depend on the $s_j$ alone, and even a new node can raise it.");
            return Ok(());
        }
        let degree = self.experiment.degree();
        let lower = |degree| aside(|| self.experiment.clone().with_degree(degree)?.variance());
        let lower = degree.checked_sub(1).map(lower).transpose()?.flatten();
        let figures = lower.map(|lower| {
            let [lower, here] = [lower, self.variance].map(|variance| page.latex(variance));
            format!(": it is ${lower}$ at degree {}, and ${here}$ at degree {degree}", degree - 1)
        });
        page.prose(&format!(
            "So a new node never raises the variance, and a new degree never lowers it{}.",
            figures.unwrap_or_default()
        ));
        Ok(())
    }
}
