//! `help`: the overview, and a page for each built-in.

use super::TOPICS;
use crate::interpreter::{
    Builtin, Call, Diagnostic, Kind, Parameter, Result, Topic, Value, suggest,
};
use crate::output::{Block, Output, Report};

pub const BUILTINS: &[Builtin] =
    &[Builtin::command("help", "Lists the built-ins, or explains one.", help)
        .takes(&[Parameter::many("name", "a built-in, or `syntax`").of_kind(Kind::Deferred)])
        .example("help error")];

const FIRST_LOOK: &str = "\
nodes gauss 31        # where you sample
basis legendre 30     # what you fit
error sigma=0.1       # how wrong you will be
plot error(sigma=0.1, degree=d) for d in 1..30";

const SYNTAX: &str = "\
gauss 5 on=[0, 1]              # a command; the same as gauss(5, on=[0, 1])
v = [10, 20, 30]; v[0]; v[-1]  # indices start at 0, and -1 is the last
v[1..]; v[v > 15]              # parts
t = 0..1 step 0.25             # a range includes both ends
A = [[2, 1], [1, 3]]           # a matrix, by rows
A'*A; A \\ [1, 2]; A[.., 0]     # transpose, product, solve, column
A.*A; A.^2                     # element by element
f(t) = t^2                     # a function
g(n) = { s = 0; for k in 1..n { s = s + k }; s }
if f(2) > 3 { print \"big\" } else { print f\"{f(2):.2f}\" }
[k^2 for k in 1..5]; sum(1/k for k in 1..5)
table f(d), g(d) for d in 1..3";

fn help(call: &mut Call) -> Result<Value> {
    let mut reports = Vec::new();
    for item in call.items() {
        let name = item.span().text().trim_matches('"');
        let page = page(name).ok_or_else(|| match call.interpreter.state.variable_named(name) {
            Some(value) => {
                Diagnostic::new(format!("`{name}` is your own variable: {}", value.describe()))
                    .at(item.span())
            }
            None => suggest::unknown_name(item.span(), call.interpreter.state),
        });
        reports.push(page?);
    }
    if reports.is_empty() {
        reports.push(overview());
    }
    reports.into_iter().try_for_each(|report| call.emit(Output::Report(report)))?;
    Ok(Value::Nothing)
}

fn builtins() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(Topic::builtins)
}

/// The help page with this name. A setting's page lists its choices.
pub fn page(name: &str) -> Option<Report> {
    if name == "syntax" {
        return Some(Report::new("The syntax, by example").with(Block::Code(SYNTAX.into())));
    }
    builtins().find(|builtin| builtin.name == name).map(page_of)
}

fn page_of(builtin: &Builtin) -> Report {
    let choices = builtins().filter(|choice| choice.is_family_of(builtin.name));
    builtin.help(&choices.map(|choice| choice.name).collect::<Vec<_>>())
}

/// Every help page, as one Markdown document.
pub fn reference() -> String {
    let mut text = String::from(
        "# Reference\n\nEvery built-in, as `help NAME` shows it. This page is generated: \
         `UPDATE_DOCS=1 cargo test reference` writes it.\n\n",
    );
    for topic in TOPICS {
        let link = |builtin: &Builtin| format!("[{0}](#{0})", builtin.name);
        let links: Vec<_> = topic.builtins().map(link).collect();
        text += &format!("- **{}:** {}\n", topic.title, links.join(", "));
    }
    for topic in TOPICS {
        text += &format!("\n## {}\n", topic.title);
        text.extend(topic.builtins().map(entry));
    }
    text
}

fn entry(builtin: &Builtin) -> String {
    let part = |block: Block| match block {
        Block::Headline(signature) => format!("`{signature}`\n"),
        Block::Code(example) => format!("```orthofit\n{example}\n```\n"),
        other => Report::from(other).to_markdown(),
    };
    let parts: Vec<_> = page_of(builtin).blocks.into_iter().map(part).collect();
    format!("\n### {}\n\n{}", builtin.name, parts.join("\n"))
}

fn overview() -> Report {
    let report = Report::new("orthofit: polynomial least squares under noise")
        .text("Describe an experiment, then ask a question about it:")
        .with(Block::Code(FIRST_LOOK.into()));
    let names =
        |topic: &Topic| topic.builtins().map(|builtin| builtin.name).collect::<Vec<_>>().join(" ");
    let report = TOPICS.iter().fold(report, |report, topic| report.fact(topic.title, names(topic)));
    report.text(
        "`help error` explains one of these, `help syntax` shows the language, and `quit` leaves.",
    )
}
