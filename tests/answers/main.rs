//! Integrals, extrema and polynomials against closed forms, and compiled against interpreted code.

mod bodies;
mod compiled;
mod dice;
mod exact;
mod problems;
mod running;
mod sweep;
