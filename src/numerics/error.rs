//! Why a computation gave no answer.

/// The result of a numerical routine.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a computation gave no answer. Messages are lower-case clauses in the user's terms.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input does not describe a problem that has an answer.
    #[error("{0}")]
    Invalid(String),
    /// A fit of this degree is not determined by the nodes.
    #[error("degree {degree} needs {} distinct nodes, but there {}", degree + 1, are(*distinct))]
    TooFewNodes {
        /// The degree asked for.
        degree: usize,
        /// How many distinct nodes have a positive weight.
        distinct: usize,
    },
    /// The problem is past one of the [`limits`](super::limits).
    #[error("{0}")]
    Limit(String),
    /// The named quantity is beyond the range of `f64`.
    #[error("{0} is too large: it exceeds 1.8e308, the end of the range of numbers")]
    Overflow(String),
    /// The answer exists, but its digits could not be trusted.
    #[error("{0}")]
    Inaccurate(String),
    /// The [`Monitor`](super::monitor::Monitor) was asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// The caller's own [`Function`](super::Function) failed.
    #[error(transparent)]
    Function(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Passes on a finite `value` that the function called `name` took at `x`.
    pub fn unless_finite(value: f64, name: &str, x: f64) -> Result<f64> {
        if value.is_finite() {
            return Ok(value);
        }
        let fault = if value.is_nan() { "not defined (nan)" } else { "infinite" };
        Err(Self::Invalid(format!("{name} is {fault} at x = {}", crate::number::rounded(x, 6))))
    }
}

fn are(count: usize) -> String {
    match count {
        1 => "is 1".into(),
        _ => format!("are {count}"),
    }
}
