//! The cells that have run since the kernel started.

use std::collections::HashSet;

use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::message::refusal;

/// The history lasts as long as the kernel, so there is only ever this one session in it.
const SESSION: i64 = 1;

#[derive(Default)]
pub struct History {
    /// Each cell's code, and its result as text. A cell's number is its index plus one.
    cells: Vec<(String, Option<String>)>,
}

impl History {
    /// The number of the last cell.
    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn record(&mut self, code: &str, result: Option<String>) {
        self.cells.push((code.into(), result));
    }

    /// The reply to a `history_request`.
    pub fn find(&self, request: &Value) -> Value {
        let Some(numbers) = self.select(request) else { return refusal("hist_access_type") };
        let entry = |number: usize| match &self.cells[number - 1] {
            cell if request["output"] == true => json!([SESSION, number, cell]),
            (code, _) => json!([SESSION, number, code]),
        };
        json!({ "history": Value::from_iter(numbers.into_iter().map(entry)) })
    }

    fn select(&self, request: &Value) -> Option<Vec<usize>> {
        let whole = |name: &str| request[name].as_u64().map(|number| number as usize);
        let (latest_first, most) = ((1..=self.count()).rev(), whole("n").unwrap_or(usize::MAX));
        let mut numbers: Vec<_> = match request["hist_access_type"].as_str()? {
            "tail" => latest_first.take(most).collect(),
            "range" => {
                let is_ours = matches!(request["session"].as_i64(), None | Some(0 | SESSION));
                let stop = whole("stop").filter(|&stop| stop > 0).unwrap_or(usize::MAX);
                let range = whole("start").unwrap_or(0)..stop;
                latest_first.filter(|number| is_ours && range.contains(number)).collect()
            }
            "search" => {
                let (pattern, mut seen) =
                    (WildMatch::new(request["pattern"].as_str().unwrap_or("*")), HashSet::new());
                let is_wanted = |&number: &usize| {
                    let code = &self.cells[number - 1].0;
                    pattern.matches(code) && (seen.insert(code) || request["unique"] != true)
                };
                latest_first.filter(is_wanted).take(most).collect()
            }
            _ => return None,
        };
        numbers.reverse();
        Some(numbers)
    }
}
