//! Reading and writing tables.
