//! The `orthofit` command.

mod cli;
#[path = "../kernel/mod.rs"]
mod kernel;

fn main() -> std::process::ExitCode {
    cli::main()
}
