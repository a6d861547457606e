//! The one table of built-ins, in a file for each topic.

mod bases;
mod calculus;
mod constructors;
mod data;
mod design;
mod elementary;
pub mod help;
mod matrices;
mod measures;
mod nodes;
mod noise;
pub mod plot;
mod polynomials;
mod questions;
mod session;
mod settings;
mod statistics;
mod table;
mod vectors;

use crate::interpreter::Topic;

pub static TOPICS: &[Topic] = &[
    Topic { title: "Settings", tables: &[settings::BUILTINS] },
    Topic { title: "Bases", tables: &[bases::BUILTINS] },
    Topic { title: "Nodes", tables: &[nodes::BUILTINS] },
    Topic { title: "Measures", tables: &[measures::BUILTINS] },
    Topic { title: "Noise and weights", tables: &[noise::BUILTINS] },
    Topic {
        title: "Questions",
        tables: &[
            questions::error::BUILTINS,
            questions::spectrum::BUILTINS,
            questions::influence::BUILTINS,
            design::simulate::BUILTINS,
            design::explain::BUILTINS,
        ],
    },
    Topic {
        title: "Choosing points",
        tables: &[
            design::optimal::BUILTINS,
            design::families::BUILTINS,
            design::sample_size::BUILTINS,
        ],
    },
    Topic {
        title: "Polynomials and integrals",
        tables: &[polynomials::BUILTINS, calculus::BUILTINS],
    },
    Topic {
        title: "Data",
        tables: &[
            data::load::BUILTINS,
            data::fit::BUILTINS,
            data::inference::BUILTINS,
            data::save::BUILTINS,
            data::files::BUILTINS,
            data::json::BUILTINS,
        ],
    },
    Topic { title: "Output", tables: &[plot::BUILTINS, table::BUILTINS] },
    Topic {
        title: "Vectors",
        tables: &[constructors::BUILTINS, vectors::BUILTINS, statistics::BUILTINS],
    },
    Topic { title: "Matrices", tables: &[matrices::BUILTINS] },
    Topic { title: "Mathematics", tables: &[elementary::BUILTINS] },
    Topic { title: "Session", tables: &[help::BUILTINS, session::BUILTINS] },
];
