//! The values that a plot draws, with their names, and the pairing of vectors.

use crate::interpreter::setup::{BasisValue, Nodes};
use crate::interpreter::{Call, Diagnostic, FromValue, Result, Value, Vector};
use crate::number::counted;
use crate::syntax::Span;

/// More curves than this make a blot, and take long to draw.
const MOST_LAYERS: usize = 1000;

/// A plot keeps a few copies of its points, which must fit in memory.
const MOST_POINTS: usize = 1 << 25;

/// One thing to draw.
#[derive(Clone)]
pub struct Layer {
    pub value: Value,
    pub span: Span,
    /// The label that the user gave, or else the source text.
    pub name: String,
    /// Whether the user gave the name.
    pub is_named: bool,
    /// Which of the curves of an `each` it is, such as "m = 3", or nothing.
    pub case: String,
    /// What a vector is drawn against, and its name.
    pub against: Option<(Vector, String)>,
}

impl Layer {
    pub fn new(value: Value, span: &Span) -> Self {
        let name = span.text().into();
        Self {
            value,
            span: span.clone(),
            name,
            is_named: false,
            case: String::new(),
            against: None,
        }
    }

    /// The layer itself, or one for each item of a list and each long side of a matrix.
    pub fn spread(self, call: &mut Call) -> Result<Vec<Self>> {
        let part =
            |value: Value, name: String| Self { value, name, is_named: true, ..self.clone() };
        let parts: Vec<_> = match &self.value {
            Value::List(list) => {
                self.check_count(list.items().len())?;
                let name = |index, item: &Value| match item {
                    Value::Function(_) | Value::Builtin(_) => item.brief(0),
                    _ => format!("{}[{index}]", self.stem()),
                };
                list.items()
                    .iter()
                    .enumerate()
                    .map(|(index, item)| part(item.clone(), name(index, item)))
                    .collect()
            }
            Value::Array(matrix) if matrix.size().0 > 1 && matrix.size().1 > 1 => {
                // `[u, v]` makes the vectors rows, and `matrix` has a polynomial in each column.
                let (view, stem) = (matrix.view(), self.stem());
                self.check_count(view.nrows().min(view.ncols()))?;
                let row = |i| {
                    part(
                        Vec::from_iter(view.row(i).iter().copied()).into(),
                        format!("{stem}[{i}, ..]"),
                    )
                };
                let column = |j| {
                    part(
                        Vec::from_iter(view.col(j).iter().copied()).into(),
                        format!("{stem}[.., {j}]"),
                    )
                };
                match view.nrows() < view.ncols() {
                    true => (0..view.nrows()).map(row).collect(),
                    false => (0..view.ncols()).map(column).collect(),
                }
            }
            _ => {
                return Ok(vec![Self {
                    value: call.interpreter.as_formula(self.value.clone(), &self.span)?,
                    ..self
                }]);
            }
        };
        let mut layers = Vec::new();
        for part in parts {
            layers.extend(part.spread(call)?);
            self.check_count(layers.len())?;
        }
        Ok(layers)
    }

    /// The name to put before an index; a list that is written out has none.
    fn stem(&self) -> &str {
        if self.name.starts_with('[') { "" } else { &self.name }
    }

    pub fn check_count(&self, count: usize) -> Result<()> {
        if count <= MOST_LAYERS {
            return Ok(());
        }
        Err(Diagnostic::new(format!("there are too many curves: the limit is {MOST_LAYERS}"))
            .at(&self.span))
    }

    /// The numbers of a vector, or of nodes or a result that stands for one.
    pub fn vector(&self) -> Result<Option<Vector>> {
        match self.value.clone().plain()? {
            array @ Value::Array(_) => Vector::from_value(&array),
            _ => Ok(None),
        }
    }

    /// How many points it has, if it is a vector or nodes, and otherwise 0.
    pub fn points(&self) -> usize {
        match &self.value {
            Value::Array(array) => array.numbers().len(),
            value => value.downcast::<Nodes>().map_or(0, |nodes| nodes.points().len()),
        }
    }

    pub fn is_plot(&self) -> bool {
        self.value.downcast::<super::Plot>().is_some()
    }

    fn is_nodes(&self) -> bool {
        self.value.downcast::<Nodes>().is_some()
    }
}

/// Among nothing but nodes and vectors, a family such as `chebyshev(9)` stands for its zeros.
pub fn read_families_as_nodes(layers: &mut [Layer]) -> Result<()> {
    let is_points = |layer: &Layer| layer.is_nodes() || matches!(layer.value, Value::Array(_));
    let is_family = |layer: &Layer| layer.value.downcast::<BasisValue>().is_some();
    if layers.iter().any(is_points)
        && layers.iter().all(|layer| is_points(layer) || is_family(layer))
    {
        for layer in layers {
            if let Some(zeros) = layer.value.downcast().and_then(BasisValue::as_nodes) {
                layer.value = zeros?.clone().into();
            }
        }
    }
    Ok(())
}

/// In `plot xs, ys, …`, sets every later vector against the first, which is then not drawn itself.
/// A first vector with a label is a curve, and so are several sets of nodes.
pub fn pair_vectors(mut layers: Vec<Layer>) -> Result<Vec<Layer>> {
    let [first, second, ..] = layers.as_slice() else { return Ok(layers) };
    let leads = matches!(first.value, Value::Array(_)) || (first.is_nodes() && !second.is_nodes());
    if !leads || first.is_named || second.vector()?.is_none() {
        return Ok(layers);
    }
    let first = layers.remove(0);
    let xs = first.vector()?.unwrap_or_default();
    for layer in &mut layers {
        if let Some(ys) = layer.vector()? {
            let apart = format!(
                "to draw each against its index, label them: `a={}, b={}`",
                first.name,
                layer.span.text()
            );
            check_lengths((&first.name, xs.len()), (&layer.span, ys.len()))
                .map_err(|error| error.help(apart))?;
            (layer.value, layer.against) = (ys.into(), Some((xs.clone(), first.name.clone())));
        }
    }
    Ok(layers)
}

/// Refuses more points than a plot can hold.
pub fn check_points(count: usize) -> Result<()> {
    if count <= MOST_POINTS {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "this plot has {count} points, and the limit is 2^25 = {MOST_POINTS}"
    ))
    .help("draw some of them, as in `v[0.. step 100]`"))
}

/// Refuses coordinates, each given by its source and length, that do not make points.
pub fn check_lengths((xs, across): (&str, usize), (ys, up): (&Span, usize)) -> Result<()> {
    if across == up {
        return Ok(());
    }
    let message = format!("`{xs}` has {}, but `{}` has {up}", counted(across, "number"), ys.text());
    Err(Diagnostic::new(message).at(ys))
}
