//! Reports as HTML.
//!
//! Styles are inline and name no colour, so that a fragment survives Jupyter's sanitiser and suits
//! any theme.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, RenderConfig, Storage};

use super::{Block, Grid, Inline, Report};
use crate::output::escape::html as escape;

/// Writes LaTeX as HTML, on a line of its own if the flag is set.
type Typesetter = fn(&str, bool) -> String;

impl Report {
    /// A fragment of HTML for Jupyter, whose MathJax typesets the mathematics.
    pub fn to_html(&self) -> String {
        self.html(mathjax)
    }

    /// A fragment of HTML that needs no script: the mathematics is MathML.
    pub fn to_standalone_html(&self) -> String {
        self.html(mathml)
    }

    fn html(&self, math: Typesetter) -> String {
        let blocks: String = self.blocks.iter().map(|part| block(part, math) + "\n").collect();
        // The classes keep MathJax away from dollar signs in plain text.
        format!("<div class=\"orthofit tex2jax_ignore mathjax_ignore\">\n{blocks}</div>")
    }
}

fn mathjax(latex: &str, display: bool) -> String {
    let (open, close) = if display { (r"\[", r"\]") } else { (r"\(", r"\)") };
    format!(
        r#"<span class="tex2jax_process mathjax_process">{open}{}{close}</span>"#,
        escape(latex)
    )
}

/// LaTeX as MathML, on a line of its own if `display` is set. What does not parse is shown as code.
pub fn mathml(latex: &str, display: bool) -> String {
    // pulldown-latex writes the names of operators without escaping them.
    let is_markup = |event: &Event| matches!(event, Event::Content(Content::Function(name)) if name.contains(['<', '&']));
    let storage = Storage::new();
    let events = Parser::new(latex, &storage).collect::<Result<Vec<_>, _>>().ok();
    let typeset = events.filter(|events| !events.iter().any(is_markup)).and_then(|events| {
        let display_mode = if display { DisplayMode::Block } else { DisplayMode::Inline };
        let config = RenderConfig { display_mode, ..RenderConfig::default() };
        let events = events.into_iter().map(Ok::<_, std::fmt::Error>);
        let mut markup = String::new();
        pulldown_latex::push_mathml(&mut markup, events, config).ok().map(|()| markup)
    });
    typeset.unwrap_or_else(|| format!("<code>{}</code>", escape(latex)))
}

fn block(block: &Block, math: Typesetter) -> String {
    let div = |style: &str, inner: &str| format!(r#"<div style="{style}">{inner}</div>"#);
    match block {
        Block::Headline(text) => div(
            "font-weight:600;break-after:avoid;font-size:1.1em;margin:0.2em 0;white-space:pre-wrap",
            &escape(text),
        ),
        Block::Heading(text) => {
            div("font-weight:600;break-after:avoid;margin:1em 0 0.2em", &escape(text))
        }
        Block::Paragraph(pieces) => {
            div("margin:0.4em 0", &pieces.iter().map(|p| inline(p, math)).collect::<String>())
        }
        Block::Equation(equation) => div("margin:0.5em 0", &math(&equation.latex, true)),
        Block::Facts(facts) => div("margin:0.3em 0", &facts.iter().map(fact).collect::<String>()),
        Block::Grid(grid) => table(grid),
        Block::Code(code) => {
            format!(r#"<pre style="margin:0.4em 0 0.4em 1em">{}</pre>"#, escape(code))
        }
        Block::Note(note) => {
            div("margin:0.4em 0;padding-left:0.6em;border-left:3px solid #8888", &prose(note))
        }
    }
}

fn inline(piece: &Inline, math: Typesetter) -> String {
    match piece {
        Inline::Text(text) => escape(text),
        Inline::Math(formula) => math(&formula.latex, false),
        Inline::Code(code) => format!("<code>{}</code>", escape(code)),
    }
}

/// Plain words in which backticks mark code.
fn prose(text: &str) -> String {
    Inline::split(text).iter().map(|piece| inline(piece, mathml)).collect()
}

/// One labelled line. It is not in a `<table>`, which Jupyter would stripe and set flush right.
fn fact((label, value): &(String, String)) -> String {
    format!(
        "<div style=\"display:table-row\">\
         <span style=\"display:table-cell;padding-right:1.2em;opacity:0.7\">{} </span>\
         <span style=\"display:table-cell;white-space:pre-wrap\">{}</span></div>",
        escape(label),
        prose(value)
    )
}

fn table(grid: &Grid) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cell = |(column, text): (usize, &String)| {
            let side = if grid.is_text(column) { "left" } else { "right" };
            format!(r#"<{tag} style="text-align:{side}">{}</{tag}>"#, escape(text))
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let head = match grid.header.as_slice() {
        [] => String::new(),
        header => format!("<thead>{}</thead>", row("th", header)),
    };
    let body: String = grid.rows.iter().map(|cells| row("td", cells)).collect();
    format!(r#"<table style="margin:0.4em 0">{head}<tbody>{body}</tbody></table>"#)
}
