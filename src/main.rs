//! The `orthofit` command.

fn main() {}
