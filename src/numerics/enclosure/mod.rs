//! Bounds on a function: on its rounding error at a point, and on its values over a span.
//!
//! A grid can only fail to find a feature, where a bound shows that there is none. The idea is that
//! of Johansson, "Numerical integration in arbitrary-precision ball arithmetic" (2018). Here the
//! bounds are tightened by samples, so they are careful estimates and not proofs.

mod ball;
mod breaks;
mod evaluation;
mod extended;
mod gauss;
mod program;
mod range;
mod shape;
mod span;
mod survey;

pub(super) use ball::{Ball, Middle, Precision, Widest, in_precision};
pub(super) use evaluation::LARGEST_EXPONENT;
pub(super) use extended::Extended;
pub(super) use gauss::{ORDER, POINTS, REFERENCE, rule};
pub(super) use program::Program;
pub(super) use range::{Range, Rounding};
pub(super) use span::{LOCATED, NEAREST, Span};
pub(super) use survey::{MAGNIFICATION, Survey};
