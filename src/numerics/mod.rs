//! The numerical core: polynomials, measures, quadrature, least squares and design.
//!
//! It knows nothing of the language and does no I/O. Every function returns digits that are
//! right, or an [`Error`] that says why it cannot.

mod elementary;
mod error;
pub mod formula;
mod function;
pub mod givens;
mod interval;
pub mod limits;
pub mod monitor;
pub mod random;
pub mod real;

pub use elementary::{Elementary, Operand, Operator};
pub use error::{Error, Result};
pub use function::Function;
pub use interval::Interval;
