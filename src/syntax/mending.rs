//! Tries each correction of a syntax error before it is offered. Further mistakes in its line are
//! corrected too, and a line that still does not parse is not offered.

use std::sync::Arc;

use super::diagnostic::Correction;
use super::source::LONG_LINE;
use super::{Diagnostic, Source, is_complete};

/// Each trial parses the whole program, and mends at least two bytes of a line that is not long.
const MOST_TRIALS: usize = LONG_LINE / 2;

type FirstError = fn(&Arc<Source>) -> Option<Diagnostic>;

pub fn complete(mut error: Diagnostic, first_error: FirstError) -> Diagnostic {
    let corrections = std::mem::take(error.corrections());
    let completed = corrections.into_iter().flat_map(|first| completions(first, first_error));
    *error.corrections() = completed.collect();
    error
}

/// The whole lines that `first` leads to: one for each reading.
fn completions(first: Correction, first_error: FirstError) -> Vec<Correction> {
    let line = first.span.line();
    if line.bytes().len() > LONG_LINE {
        return vec![first];
    }
    let following = line.source.text.len() - line.bytes().end;
    let (mut open, mut done) = (vec![first], Vec::new());
    for _ in 0..MOST_TRIALS {
        let Some(Correction { reading, span, replacement }) = open.pop() else { break };
        let mut source = Source::clone(&span.source);
        source.text.replace_range(span.bytes(), &replacement);
        let (mended, source) =
            (line.bytes().start..source.text.len() - following, Arc::new(source));
        let is_here = |error: &Diagnostic| {
            error.span().is_some_and(|at| mended.contains(&at.bytes().start))
                && is_complete(&source.text)
        };
        let Some(mut error) = first_error(&source).filter(is_here) else {
            let replacement = source.text[mended].into();
            done.push(Correction { reading, span: line.clone(), replacement });
            continue;
        };
        for next in error.corrections().drain(..).rev() {
            let is_inside =
                mended.start <= next.span.bytes().start && next.span.bytes().end <= mended.end;
            match (reading.as_str(), next.reading.as_str()) {
                _ if !is_inside => {}
                ("", _) => open.push(next),
                (first, second) if second.is_empty() || first == second => {
                    open.push(Correction { reading: reading.clone(), ..next })
                }
                _ => {}
            }
        }
    }
    done
}
