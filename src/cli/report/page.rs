//! A worked script as one HTML page that needs no network and no script.

use orthofit::Diagnostic;
use orthofit::output::Output;
use orthofit::output::escape::html as escape;
use orthofit::syntax::{TokenKind, tokens};

use super::{Cell, prose};

const STYLE: &str = include_str!("page.css");

/// Whatever the prose holds, the page loads nothing and runs nothing.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// The text of the `.html` file. Its title is the first heading, or else the name of the `script`.
pub fn render(cells: &[Cell], script: &std::path::Path) -> Result<String, Diagnostic> {
    let mut body = String::new();
    let mut title = None;
    for cell in cells {
        match cell {
            Cell::Prose(text) => {
                title = title.or_else(|| prose::first_heading(text));
                body += &prose::to_html(text, script)?;
            }
            Cell::Code { source, outputs } => {
                body += &format!("<pre class=\"code\">{}</pre>\n", highlighted(source));
                for output in outputs {
                    body += &shown(output)?;
                }
            }
        }
    }
    let title = escape(
        &title.unwrap_or_else(|| script.file_stem().unwrap_or_default().display().to_string()),
    );
    Ok(format!(
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
    ))
}

fn highlighted(source: &str) -> String {
    let (mut html, mut done) = (String::new(), 0);
    for token in tokens(source) {
        let class = match token.kind {
            TokenKind::Keyword => "keyword",
            TokenKind::Number => "number",
            TokenKind::String => "string",
            TokenKind::Comment => "comment",
            _ => continue,
        };
        html += &escape(&source[done..token.start]);
        html += &format!("<span class=\"{class}\">{}</span>", escape(token.text));
        done = token.bytes().end;
    }
    html + &escape(&source[done..])
}

fn shown(output: &Output) -> Result<String, Diagnostic> {
    let text =
        |class, text: &str| format!("<div class=\"output text {class}\">{}</div>\n", escape(text));
    Ok(match output {
        Output::Text(line) | Output::Value(line) => text("", line),
        Output::Warning(_) => text("warning", &output.to_text()),
        Output::Note(note) => text("comment", note),
        Output::Report(report) => {
            format!("<div class=\"output report\">{}</div>\n", report.to_standalone_html())
        }
        Output::Figure(figure) => format!("<figure>{}</figure>\n", figure.to_html()?),
    })
}
