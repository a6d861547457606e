//! Node families that are made for fitting: Christoffel samples and Leja points.

use crate::builtins::nodes::{COUNT, NODES, SEED, place};
use crate::builtins::noise::weights;
use crate::builtins::settings::ON;
use crate::interpreter::setup::{MeasureValue, NodeFamily, Nodes, Placed, Random, WeightRule};
use crate::interpreter::{Builtin, Call, Form, Parameter, Result, Value};
use crate::numerics::{self, Interval};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "christoffel",
        Form::Family(&["nodes", "weights"]),
        "Random nodes, and the weights for them, that keep a fit well conditioned.",
        christoffel,
    )
    .with_overrides()
    .takes(&[Parameter::optional("n", "the number of nodes; without it, the weights"), SEED])
    .formula(
        r"x_i \sim \frac{K(x)}{d+1}\,d\mu(x), \quad w_i = \frac{d+1}{K(x_i)}, \quad K = \sum_{k=0}^{d} q_k^2",
        "x_i ~ K(x)/(d+1) dμ(x),  w_i = (d+1)/K(x_i),  K = Σ q_k²",
    )
    .details(
        "The q_k are orthonormal for the law μ of X. Nodes are drawn once, for the measure \
         and degree as they are then. With these weights, a few times d log d of them are \
         enough for any measure (Cohen and Migliorati, 2017).",
    )
    .example("basis 30\nnodes christoffel 400\nweights christoffel\ncond")
    .see(&["optimal", "random", "weights"]),
    Builtin::new("leja", NODES, "Nested nodes: a larger set keeps all of a smaller one.", |call| {
        place(call, Leja)
    })
    .takes(&[COUNT, ON])
    .details(
        "The first is the right end. Each further node has the greatest product of distances \
         from those before. As with the other families, they are listed in ascending order.",
    )
    .example("leja 5")
    .see(&["optimal", "lebesgue"]),
];

fn christoffel(call: &mut Call) -> Result<Value> {
    if call.arguments.is_empty() {
        let rule = weights(call, WeightRule::Christoffel)?;
        // A rule would follow the set-up that it is used in, and forget the overrides.
        return if call.overridden().is_some() { rule.plain() } else { Ok(rule) };
    }
    let (count, setup) = (call.get("n")?, call.setup());
    let law = setup.measure().measure().christoffel(setup.basis()?.basis()?.degree())?;
    let (support, of) = (law.support(), Some(MeasureValue::fixed("Christoffel", law)));
    Ok(Nodes::new(Random { of, seed: call.seed()? }, count, support, false)?.into())
}

struct Leja;

impl NodeFamily for Leja {
    fn name(&self) -> String {
        "Leja".into()
    }

    fn place(&self, count: usize, on: Interval) -> Result<Placed> {
        let mut points = numerics::leja(count, on)?;
        points.sort_by(f64::total_cmp);
        Ok(points.into())
    }
}
