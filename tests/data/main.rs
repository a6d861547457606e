//! Reading and writing tables, and fitting data.

mod fuzz;
mod reading;
