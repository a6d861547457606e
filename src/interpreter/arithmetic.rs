//! Operators and elementary functions on values of any shape.

use super::{Array, Diagnostic, Result, Shape, Value, polynomial};
use crate::numerics::{Elementary, Operand, Operator, matrix};

fn scalar(operator: Operator, a: f64, b: f64) -> Value {
    let result = operator.apply(a, b);
    if operator.is_logical() { Value::Bool(result != 0.0) } else { Value::Number(result) }
}

pub fn unary(function: Elementary, operand: Value) -> Result<Value> {
    if function == Elementary::Negate && operand.polynomial().is_some() {
        return binary(Operator::Multiply, Value::Number(-1.0), operand);
    }
    let operand = operand.numeric()?;
    if function == Elementary::Not {
        require_truth(&operand, "not")?;
        return binary(Operator::Equal, operand, Value::Bool(false));
    }
    match operand {
        Value::Array(array) => Ok(array.map(|_, values| function.apply_all(values))?.into()),
        other => Ok(Value::Number(function.apply(other.to("the operand")?))),
    }
}

pub fn binary(operator: Operator, a: Value, b: Value) -> Result<Value> {
    let is_connective = matches!(operator, Operator::And | Operator::Or);
    if let (Value::Number(a), Value::Number(b), false) = (&a, &b, is_connective) {
        return Ok(scalar(operator, *a, *b));
    }
    if a.polynomial().is_some() || b.polynomial().is_some() {
        return polynomial::combine(operator, &a, &b);
    }
    if let (Value::Text(a), Value::Text(b)) = (&a, &b) {
        return match operator {
            Operator::Add => Value::joined_text(a.clone(), b),
            _ if operator.is_logical() => Ok(scalar(operator, a.cmp(b) as i8 as f64, 0.0)),
            _ => Err(not_a_number(&Value::Text(a.clone()))),
        };
    }
    if let Some(matches) = compare_words(operator, &a, &b)?.or(compare_words(operator, &b, &a)?) {
        return Ok(matches);
    }
    let (a, b) = (a.numeric()?, b.numeric()?);
    if is_connective {
        let word = if operator == Operator::And { "and" } else { "or" };
        require_truth(&a, word).and(require_truth(&b, word))?;
    }
    match (operator, &a, &b) {
        (Operator::Multiply, Value::Array(a), Value::Array(b))
            if !(a.is_vector() && b.is_vector()) =>
        {
            product(a, b)
        }
        (Operator::Power, Value::Array(a), _) if a.is_matrix() => power(a, &b),
        (Operator::Divide | Operator::Power, _, Value::Array(b)) if b.is_matrix() => {
            Err(Diagnostic::new("a matrix cannot be a divisor or an exponent")
                .help("`./` and `.^` work element by element")
                .help("`A \\ b` solves a system, and `inv(A)` is the inverse"))
        }
        _ => elementwise(operator, a, b),
    }
}

/// `.*`, `./` and `.^`, which differ from the plain operators only where there is a matrix or a row.
pub fn dotted(operator: Operator, a: Value, b: Value) -> Result<Value> {
    if a.polynomial().is_some() || b.polynomial().is_some() {
        return binary(operator, a, b);
    }
    elementwise(operator, a.numeric()?, b.numeric()?)
}

/// A list of strings, such as a text column, against one string.
fn compare_words(operator: Operator, a: &Value, b: &Value) -> Result<Option<Value>> {
    let (Value::List(list), Value::Text(_), Operator::Equal | Operator::NotEqual) =
        (a, b, operator)
    else {
        return Ok(None);
    };
    let compare = |item: &Value| binary(operator, item.clone(), b.clone());
    Value::pack(list.items().iter().map(compare).collect::<Result<_>>()?).map(Some)
}

fn elementwise(operator: Operator, a: Value, b: Value) -> Result<Value> {
    let array = match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.require_same_shape(&b)?;
            let others = |start: usize| Operand::Each(&b.numbers()[start..]);
            a.combine(|start, own, out| operator.apply_all(own, others(start), out))?
        }
        (Value::Array(a), b) => {
            let b = Operand::Scalar(b.to("the operand")?);
            a.combine(|_, own, out| operator.apply_all(own, b, out))?
        }
        (a, Value::Array(b)) => {
            let a = Operand::Scalar(a.to("the operand")?);
            b.combine(|_, own, out| operator.apply_all(a, own, out))?
        }
        (a, b) => return Ok(scalar(operator, a.to("the operand")?, b.to("the operand")?)),
    };
    Ok(if operator.is_logical() { array.into_mask() } else { array }.into())
}

fn require_truth(value: &Value, word: &str) -> Result<()> {
    match value {
        Value::Bool(_) => Ok(()),
        Value::Array(array) if array.holds_conditions() => Ok(()),
        other => {
            Err(Diagnostic::new(format!("`{word}` needs true or false, not {}", other.describe()))
                .help("compare first, as in `a != 0`"))
        }
    }
}

fn product(a: &Array, b: &Array) -> Result<Value> {
    if a.view().ncols() != b.view().nrows() {
        let message =
            format!("cannot multiply {} by {}: the sizes do not match", a.describe(), b.describe());
        let advice = "the columns on the left must equal the rows on the right; `A'` transposes, \
                      `diag(w)*A` scales rows, and `.*` works element by element";
        return Err(Diagnostic::new(message).help(advice));
    }
    let product = Array::from(matrix::product(a.view(), b.view())?);
    Ok(match (a.shape(), b.is_vector()) {
        (Shape::Row, true) => Value::Number(product.numbers()[0]),
        (Shape::Row, false) => product.reshaped(Shape::Row).into(),
        (_, true) => product.reshaped(Shape::Vector).into(),
        _ => product.into(),
    })
}

fn power(base: &Array, exponent: &Value) -> Result<Value> {
    match *exponent {
        Value::Number(exponent) if exponent.fract() == 0.0 && exponent.abs() < 2e9 => {
            Ok(matrix::power(base.view(), exponent as i32)?.into())
        }
        _ => Err(Diagnostic::new(format!(
            "a matrix needs a whole power, not {}",
            exponent.describe()
        ))
        .help("`.^` raises each element")),
    }
}

pub fn transpose(value: Value) -> Result<Value> {
    match value.numeric()? {
        Value::Array(array) => Ok(array.transposed()?.into()),
        number => Ok(number),
    }
}

/// `a \ b`, and an estimate of the condition number of `a`.
pub fn solve(a: Value, b: Value) -> Result<(Value, f64)> {
    match (a.numeric()?, b.numeric()?) {
        (Value::Array(a), Value::Array(b)) => {
            let matrix::Solution { x, condition } = matrix::solve(a.view(), b.view())?;
            let solution = match (a.is_vector(), b.is_vector()) {
                (true, true) => Value::Number(x[0]),
                (false, true) => Array::from(x).reshaped(Shape::Vector).into(),
                _ => x.into(),
            };
            Ok((solution, condition))
        }
        _ => Err(Diagnostic::new("`A \\ b` solves a system, and needs a matrix and a vector")
            .help("division is written `/`")),
    }
}

impl Value {
    /// A number, a truth value or an array, or else the reason why arithmetic cannot use it.
    pub fn numeric(self) -> Result<Self> {
        match self.plain()? {
            value @ (Self::Number(_) | Self::Bool(_) | Self::Array(_)) => Ok(value),
            Self::List(list) => list.as_array()?.ok_or_else(|| not_a_number(&Self::List(list))),
            other => Err(not_a_number(&other)),
        }
    }
}

fn not_a_number(value: &Value) -> Diagnostic {
    let error =
        Diagnostic::new(format!("arithmetic needs numbers, but this has {}", value.describe()));
    match value {
        Value::Text(_) => error.help("to put a number into text, write `f\"n = {n}\"`"),
        Value::Builtin(builtin) => error.help(format!("call it: `{}`", builtin.signature())),
        _ if value.is_callable() => error.help("call it at a point, as in `f(x) - g(x)`"),
        _ => match value.object().and_then(|object| object.fields().into_iter().next()) {
            Some(field) => error.help(format!("pick one of its fields, such as `.{field}`")),
            None => error,
        },
    }
}
