//! A worked script as an executed Jupyter notebook, in version 4.5 of the format.

use orthofit::Diagnostic;
use orthofit::output::{MimeBundle, Output};
use serde_json::{Value, json};

use super::Cell;

/// The text of the `.ipynb` file.
pub fn render(cells: &[Cell]) -> Result<String, Diagnostic> {
    let mut count = 0;
    let mut written = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let id = format!("cell-{}", index + 1);
        written.push(match cell {
            Cell::Prose(text) => {
                json!({ "cell_type": "markdown", "id": id, "metadata": {}, "source": lines(text) })
            }
            Cell::Code { source, outputs } => {
                count += 1;
                json!({
                    "cell_type": "code",
                    "id": id,
                    "metadata": {},
                    "execution_count": count,
                    "source": lines(source),
                    "outputs": outputs.iter().map(output).collect::<Result<Vec<_>, _>>()?,
                })
            }
        });
    }
    let metadata = json!({
        "kernelspec": { "name": "orthofit", "display_name": "orthofit", "language": "orthofit" },
        "language_info": crate::kernel::language_info(),
    });
    Ok(format!(
        "{:#}\n",
        json!({ "cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5 })
    ))
}

/// Text as Jupyter stores it, a line to an item, so that versions of a notebook compare well.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn output(output: &Output) -> Result<Value, Diagnostic> {
    if let Some(name) = output.stream() {
        let text = output.to_text() + "\n";
        return Ok(json!({ "output_type": "stream", "name": name, "text": lines(&text) }));
    }
    let MimeBundle { data, metadata } = output.mime_bundle()?;
    Ok(json!({ "output_type": "display_data", "data": data, "metadata": metadata }))
}
