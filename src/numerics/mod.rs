//! The numerical core: polynomials, measures, quadrature, least squares and design.
//!
//! It knows nothing of the language and does no I/O. A function returns digits that are right, or
//! an [`Error`] that says why it cannot. The exception is [`matrix`], which is ordinary `f64`.

mod adaptive;
mod blocks;
mod cache;
mod dense;
mod design;
mod elementary;
mod enclosure;
mod error;
mod experiment;
mod family;
mod fit;
pub mod formula;
mod function;
pub mod givens;
mod interval;
pub mod limits;
mod map;
pub mod matrix;
mod measure;
pub mod monitor;
mod polynomial;
mod precision;
mod quadrature;
pub mod random;
pub mod real;
mod recurrence;
mod squared_normals;
pub mod sums;

pub use adaptive::{Extremum, Landmarks, integrate, is_sampled, maximum, minimum};
pub(crate) use cache::cached;
pub use dense::{SingularVectors, condition_number, singular_values, singular_vectors};
pub use design::{Design, DesignProblem, Sites, leja, samples_needed};
pub use elementary::{Elementary, Operand, Operator};
pub use error::{Error, Result};
pub use experiment::{Bias, Bounds, Experiment, Noise, PerNode, Simulation, Weights};
pub use family::Family;
pub use fit::{FTest, Fit, Model, Observations, Origin, Prediction, Scatter};
pub use function::{Function, Precise};
pub use interval::Interval;
pub(crate) use interval::extent;
pub use map::Map;
pub use measure::{Law, Measure};
pub use polynomial::{Basis, BasisKind, Polynomial, Terms};
pub use quadrature::{Rule, Scheme, weighted_sum};
pub use recurrence::Recurrence;
pub use squared_normals::SquaredNormals;
