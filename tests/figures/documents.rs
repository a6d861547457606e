//! The files that scripts and `orthofit report` write.
#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use tempfile::TempDir;

const SCRIPT: &str = r#"## # Homework <1>
## Let $a^2$ be <script>big</script>.

a = 3
for k in 1..2 {

    ## only a comment here
    print "<b>", k
}

a^2
## Then a plot.
plot n for n in 0..2 logy title="<i>"
"#;

struct Folder(TempDir);

impl Folder {
    fn with(script: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("my hw.ofit", script);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Assert {
        cargo_bin_cmd!("orthofit").current_dir(self.0.path()).args(arguments).assert()
    }

    fn report(&self, name: &str) -> Assert {
        self.run(&["report", "my hw.ofit", "-o", name])
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }
}

#[test]
fn a_script_writes_each_plot_once_and_prints_its_path() {
    let folder = Folder::with("plot sin\nplot cos file=\"é.svg\"\np = plot exp\nplot tan\n");
    folder.run(&["my hw.ofit"]).success().stdout("my hw-1.png\né.svg\nmy hw-2.png\n");
    assert_eq!(folder.names(), ["my hw-1.png", "my hw-2.png", "my hw.ofit", "é.svg"]);
}

#[test]
fn a_page_has_everything_in_order_and_needs_nothing_else() {
    let folder = Folder::with(SCRIPT);
    folder.run(&["report", "my hw.ofit"]).success().stdout("my hw.html\n");
    assert_eq!(folder.names(), ["my hw.html", "my hw.ofit"]);
    let page = folder.read("my hw.html");
    let in_order = [
        "<title>Homework &lt;1&gt;</title>",
        "<h1>Homework",
        "<msup><mi>a</mi><mn>2</mn></msup>",
        "## only a comment here",
        "&lt;b&gt; 1",
        "&lt;b&gt; 2",
        ">9<",
        "Then a plot.",
        "warning: 1 of the 3 points",
        "src=\"data:image/png;base64,",
    ];
    let mut rest = page.as_str();
    for text in in_order {
        rest = &rest[rest.find(text).unwrap_or_else(|| panic!("no `{text}` in its place"))..];
    }
    for text in ["<script", "<b>", "<i>", "<link", "http:", "https:"] {
        assert!(!page.contains(text), "{text}");
    }
}

#[test]
fn a_notebook_is_executed_and_names_its_kernel() {
    let folder = Folder::with(SCRIPT);
    folder.report("hw.ipynb").success();
    let notebook: Value = serde_json::from_str(&folder.read("hw.ipynb")).unwrap();
    assert_eq!((&notebook["nbformat"], &notebook["nbformat_minor"]), (&json!(4), &json!(5)));
    assert_eq!(notebook["metadata"]["kernelspec"]["name"], "orthofit");
    let cells = notebook["cells"].as_array().unwrap();
    let kinds: Vec<_> = cells.iter().map(|cell| &cell["cell_type"]).collect();
    assert_eq!(kinds, ["markdown", "code", "code", "markdown", "code"]);
    assert_eq!(cells[1]["outputs"][0]["text"], json!(["<b> 1\n", "<b> 2\n"]));
    assert_eq!(cells[2]["outputs"][0]["data"]["text/plain"], "9");
    assert_eq!(cells[4]["execution_count"], 3);
    assert_eq!(cells[4]["outputs"][1]["metadata"]["image/png"]["width"], 640);
}

#[test]
fn a_failing_script_leaves_the_old_report_and_names_its_line() {
    for script in ["## Words\n\nprint 1\n\nnosuch(1)\n", "plot sin file=\"a.png\"\n\n\n\n2x\n"] {
        let folder = Folder::with(script);
        folder.write("old.html", "old");
        let run = folder.report("old.html").code(1);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("my hw.ofit:5:"));
        assert_eq!((folder.read("old.html"), folder.names().len()), ("old".into(), 2));
    }
}

#[test]
fn an_unknown_format_is_a_wrong_command_line() {
    Folder::with("1").report("hw.pdf").code(2);
}

#[test]
fn pictures_in_the_prose_are_taken_in() {
    let folder = Folder::with("## ![rig](rig.svg)");
    folder.report("hw.html").code(1);
    folder.write("rig.svg", "<svg/>");
    folder.report("hw.html").success();
    assert!(folder.read("hw.html").contains("data:image/svg+xml;base64,PHN2Zy8+"));
}
