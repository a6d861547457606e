//! Arithmetic operators and elementary functions, on one number or on many.

/// A function of one number. Truth values are 1 and 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Elementary {
    Negate,
    Not,
    Abs,
    Sqrt,
    Exp,
    Log,
    Log2,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Erf,
    Erfc,
    Expm1,
    Log1p,
    Gamma,
    Factorial,
    Sign,
    Floor,
    Ceil,
    Round,
}

impl Elementary {
    /// The function's value at `x`.
    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Not => f64::from(x == 0.0),
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Log2 => x.log2(),
            Self::Log10 => x.log10(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Erf => libm::erf(x),
            Self::Erfc => libm::erfc(x),
            Self::Expm1 => x.exp_m1(),
            Self::Log1p => x.ln_1p(),
            Self::Gamma => libm::tgamma(x),
            Self::Factorial => libm::tgamma(x + 1.0),
            Self::Sign if x == 0.0 => 0.0,
            Self::Sign => x.signum(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round(),
        }
    }

    /// Replaces each value by the function of it.
    pub fn apply_all(self, values: &mut [f64]) {
        // A constant in each arm lets the compiler vectorise the cheap cases.
        match self {
            Self::Negate => values.iter_mut().for_each(|x| *x = Self::Negate.apply(*x)),
            Self::Abs => values.iter_mut().for_each(|x| *x = Self::Abs.apply(*x)),
            Self::Sqrt => values.iter_mut().for_each(|x| *x = Self::Sqrt.apply(*x)),
            _ => values.iter_mut().for_each(|x| *x = self.apply(*x)),
        }
    }
}

/// An operation on two numbers. Truth values are 1 and 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    /// The remainder with the sign of the divisor.
    Modulo,
    /// The first, rounded to the second's number of decimal places.
    RoundTo,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

/// One side of an element-by-element operation.
#[derive(Clone, Copy, Debug)]
pub enum Operand<'a> {
    /// The same number for every element.
    Scalar(f64),
    /// A number for each element.
    Each(&'a [f64]),
}

impl Operand<'_> {
    /// The number for element `index`.
    #[inline]
    pub fn at(self, index: usize) -> f64 {
        match self {
            Self::Scalar(value) => value,
            Self::Each(values) => values[index],
        }
    }
}

impl Operator {
    /// Whether the result is a truth value.
    pub fn is_logical(self) -> bool {
        use Operator::*;
        !matches!(self, Add | Subtract | Multiply | Divide | Power | Modulo | RoundTo | Min | Max)
    }

    /// The result for `a` and `b`.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power if b == 2.0 => a * a,
            Self::Power => a.powf(b),
            Self::Modulo => modulo(a, b),
            Self::RoundTo => crate::number::to_places(a, b as usize),
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
            Self::Less => f64::from(a < b),
            Self::LessOrEqual => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::GreaterOrEqual => f64::from(a >= b),
            Self::And => f64::from(a != 0.0 && b != 0.0),
            Self::Or => f64::from(a != 0.0 || b != 0.0),
        }
    }

    /// Writes the result for each pair of elements to `out`.
    pub fn apply_all(self, a: Operand, b: Operand, out: &mut [f64]) {
        // A constant in each arm lets the compiler vectorise the cheap cases.
        match (self, b) {
            (Self::Add, _) => Self::Add.each(a, b, out),
            (Self::Subtract, _) => Self::Subtract.each(a, b, out),
            (Self::Multiply, _) => Self::Multiply.each(a, b, out),
            (Self::Divide, _) => Self::Divide.each(a, b, out),
            (Self::Power, Operand::Scalar(2.0)) => Self::Power.each(a, Operand::Scalar(2.0), out),
            _ => self.each(a, b, out),
        }
    }

    #[inline(always)]
    fn each(self, a: Operand, b: Operand, out: &mut [f64]) {
        use Operand::{Each, Scalar};
        match (a, b) {
            (Scalar(a), Scalar(b)) => out.fill(self.apply(a, b)),
            (Each(a), Scalar(b)) => {
                (out.iter_mut().zip(a)).for_each(|(o, &a)| *o = self.apply(a, b))
            }
            (Scalar(a), Each(b)) => {
                (out.iter_mut().zip(b)).for_each(|(o, &b)| *o = self.apply(a, b))
            }
            (Each(a), Each(b)) => {
                (out.iter_mut().zip(a).zip(b)).for_each(|((o, &a), &b)| *o = self.apply(a, b));
            }
        }
    }
}

fn modulo(a: f64, b: f64) -> f64 {
    let remainder = a % b;
    if remainder != 0.0 && (remainder < 0.0) != (b < 0.0) { remainder + b } else { remainder }
}
