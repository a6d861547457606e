//! Reports as text, HTML, Markdown and LaTeX.

use orthofit::output::report::mathml;
use orthofit::output::{Block, Grid, Math, Report};

fn grid(name: &str) -> Grid {
    let rows = vec![vec![name.into(), "1.5e-9".into()], vec!["σ".into(), "-20".into()]];
    Grid { header: vec!["name".into(), "n".into()], rows, text_columns: vec![0] }
}

#[test]
fn text_lines_up_under_its_headline() {
    let report = Report::new("error 0.01").fact("nodes", "31").fact("σ", "0.1");
    let report = report.with(Block::Grid(grid("a"))).note("rounded");
    let lines = [
        "error 0.01",
        "  nodes  31",
        "  σ      0.1",
        "",
        "  name       n",
        "  ────  ──────",
        "  a     1.5e-9",
        "  σ        -20",
        "  note: rounded",
    ];
    assert_eq!(report.to_text(), lines.join("\n"));
    assert!(report.to_terminal(true).starts_with("\x1b[1merror 0.01\x1b[0m\n"));
}

#[test]
fn prose_wraps_but_its_code_does_not() {
    let text = Report::default().text(&format!("{}`a b c d e f`", "word ".repeat(16))).to_text();
    assert_eq!(text.lines().nth(1), Some("`a b c d e f`"));
}

#[test]
fn markdown_tables_keep_their_text() {
    let lines = [
        "| name         |      n |",
        "|:-------------|-------:|",
        r"| a\|\*b\* \<i | 1.5e-9 |",
        "| σ            |    -20 |\n",
    ];
    assert_eq!(grid("a|*b*\n<i").to_markdown(), lines.join("\n"));
}

#[test]
fn latex_tables_set_numbers_as_mathematics_and_keep_their_text() {
    let lines = [
        r"\begin{tabular}{lr}",
        r"\hline",
        r"name & n \\",
        r"\hline",
        r"{[}5\%] \textbackslash{}input\{a\_b\} & $1.5 \times 10^{-9}$ \\",
        r"$\sigma$ & $-20$ \\",
        r"\hline",
        "\\end{tabular}\n",
    ];
    assert_eq!(grid(r"[5%] \input{a_b}").to_latex(), lines.join("\n"));
}

#[test]
fn html_keeps_text_as_text_everywhere() {
    let tag = "<script>";
    let report = Report::new(tag).heading(tag).fact(tag, tag).text("<script> `<script>`").note(tag);
    let report = report.with(Block::Grid(grid(tag))).with(Block::Code(tag.into()));
    for html in [report.to_html(), report.to_standalone_html()] {
        assert_eq!((html.matches(tag).count(), html.matches("&lt;script&gt;").count()), (0, 9));
    }
    for latex in
        [r"\operatorname{<script>}", r"\text{<script>}", r"\nosuch<script>", r"\mathrm{<script>}"]
    {
        assert!(!mathml(latex, false).contains("<script"), "{latex}");
    }
}

#[test]
fn mathematics_has_a_form_for_each_reader() {
    let report = Report::from(Block::Equation(Math::new("x^2", "x²")));
    assert!(report.to_standalone_html().contains("<msup><mi>x</mi><mn>2</mn></msup>"));
    let data = report.mime_bundle().data;
    assert_eq!(data["text/plain"], "  x²");
    assert_eq!(data["text/markdown"], "$$\nx^2\n$$\n");
    assert!(data["text/html"].as_str().unwrap().contains(r"\[x^2\]"));
}
