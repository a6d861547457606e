//! What to call the x and y of a fit.

use std::sync::Arc;

use super::TableValue;
use crate::data::{Column, TimeUnit};
use crate::interpreter::{Argument, State, Vector};

/// The longest source text that serves as a label.
const LONGEST: usize = 40;

/// The name of a quantity, and the column of dates or times that it comes from, if any.
#[derive(Clone)]
pub struct Label {
    pub name: String,
    pub dates: Option<(String, TimeUnit)>,
}

impl Label {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), dates: None }
    }

    pub fn of_column(column: &Column, default: &str) -> Self {
        let name: String =
            if column.name.is_empty() { default.into() } else { column.name.clone() };
        Self { dates: column.unit().map(|unit| (name.clone(), unit)), name }
    }

    /// The name of the column that an argument is, or else its source. Vectors carry no names, so
    /// the column is looked for in the session's tables.
    pub fn of(argument: &Argument, values: &Vector, state: &State) -> Self {
        let tables =
            state.variables().filter_map(|variable| variable.value.downcast::<TableValue>());
        let columns: Vec<&Column> = tables.flat_map(|value| value.table.columns()).collect();
        let is_it = |column: &&&Column| column.values().is_some_and(|own| Arc::ptr_eq(own, values));
        if let Some(column) = columns.iter().find(is_it) {
            return Self::of_column(column, argument.name);
        }
        let source = argument.span.text();
        let is_mentioned = |column: &&&Column| {
            let is_field = |rest: &str| {
                rest.strip_prefix(&column.name).is_some_and(|rest| !rest.starts_with(is_name_part))
            };
            source.split('.').skip(1).any(is_field)
                || source.contains(&format!("\"{}\"", column.name))
        };
        let dates = columns
            .iter()
            .filter(is_mentioned)
            .find_map(|column| Some((column.name.clone(), column.unit()?)));
        let last_field = source
            .rsplit_once("].")
            .map(|(_, field)| field)
            .filter(|field| is_name(field) && !source.contains(['(', '+', '*', '/', '^']));
        let is_literal = !source.contains(char::is_alphabetic) || source.starts_with('[');
        let name = if is_literal || source.len() > LONGEST { argument.name } else { source };
        Self { name: last_field.unwrap_or(name).into(), dates }
    }

    /// The name if it can stand in an equation, or else `letter`.
    pub fn symbol<'a>(&'a self, letter: &'a str) -> &'a str {
        if is_name(&self.name) { &self.name } else { letter }
    }

    /// The unit of the quantity itself, if it is a column of dates or times.
    pub fn unit(&self) -> Option<TimeUnit> {
        self.dates.as_ref().filter(|(column, _)| *column == self.name).map(|dates| dates.1)
    }

    pub fn for_axis(&self) -> String {
        axis_label(&self.name, self.unit())
    }
}

/// A column's name for a figure, where a dollar sign would start mathematics.
pub fn axis_label(name: &str, unit: Option<TimeUnit>) -> String {
    let unit = unit.map_or(String::new(), |unit| format!(" ({})", unit.description()));
    name.replace('$', r"\$") + &unit
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(is_name_part)
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
