//! The numerical core: polynomials, measures, quadrature, least squares and design.
//!
//! It knows nothing of the language and does no I/O. Every function returns digits that are
//! right, or an [`Error`] that says why it cannot.

mod elementary;
mod error;
mod family;
pub mod formula;
mod function;
pub mod givens;
mod interval;
pub mod limits;
mod map;
mod measure;
pub mod monitor;
mod polynomial;
mod quadrature;
pub mod random;
pub mod real;
mod recurrence;

pub use elementary::{Elementary, Operand, Operator};
pub use error::{Error, Result};
pub use family::Family;
pub use function::Function;
pub use interval::Interval;
pub use map::Map;
pub use measure::{Law, Measure};
pub use polynomial::{Basis, BasisKind, Polynomial, Terms};
pub use quadrature::{Rule, Scheme};
pub use recurrence::Recurrence;
