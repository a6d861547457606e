//! Work on many files, summaries of samples, and what `save` keeps safe.

use orthofit::output::Output;
use orthofit::{Session, Source};
use serde_json::{Value, json};

use crate::language::{assert_says, warnings};
use crate::support::{assert_prints, numbers, refusal, shown, transcript};

/// A folder, whose name looks like a pattern, with these files and a script.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("[a]").tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| std::fs::write(folder.0.path().join(name), text).unwrap());
        folder
    }

    fn run(&self, code: &str) -> Result<String, String> {
        let script = self.0.path().join("script.ofit");
        std::fs::write(&script, code).unwrap();
        transcript(&mut Session::new(), Source::open(&script).unwrap())
            .map_err(|error| error.to_string())
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn files_are_listed_in_order_and_can_be_loaded() {
    let folder = Folder::with(&[
        ("r10.csv", "y\n3"),
        ("r2.csv", "y\n2"),
        ("r1.csv", "y\n1"),
        (".r.csv", ""),
    ]);
    let listed = folder.run("for name in files(\"*.csv\") { print name, load(name).y }");
    assert_eq!(listed.unwrap(), "r1.csv [1]\nr2.csv [2]\nr10.csv [3]");
    assert_says(&folder.run("files(\"*.tsv\")").unwrap_err(), &["no file matches"]);
    assert_says(&folder.run("files(\"[\")").unwrap_err(), &["no pattern"]);
}

#[test]
fn a_row_of_a_table_can_be_fitted() {
    let folder = Folder::with(&[("a.csv", "town,2001,2002,2003\nEly,1,3,5\nRye,9,6,3\n")]);
    let code = "t = load \"a.csv\"\nprint fit(1..3, t[0, 1..3], degree=1).coeffs, mean(t[1, ..])
        print fit(t[t.town == \"Rye\"], degree=1).coeffs";
    assert_eq!(folder.run(code).unwrap(), "[-1, 2] 6\n[6012, -3]");
}

#[test]
fn any_value_is_json() {
    let parsed =
        |code: &str| serde_json::from_str::<Value>(&shown(&format!("print json({code})"))).unwrap();
    assert_eq!(parsed("[0.1 + 0.2, nan, -inf]"), json!([0.1 + 0.2, null, "-inf"]));
    assert_eq!(
        parsed("[[[1, 2], [3, 4]], [1, 2] > 1, \"a\\b\"]"),
        json!([[[1, 2], [3, 4]], [false, true], "a\\b"])
    );
    assert_eq!(
        parsed("table(a=[1, 2], b=[\" u\", \"v\"])"),
        json!({"a": [1, 2], "b": [" u", "v"]})
    );
    let exact = parsed("fit([1, 2], [3, 5], degree=1)");
    assert_eq!((&exact["coeffs"], &exact["stderr"]), (&json!([1, 2]), &Value::Null));
    assert_eq!(parsed("gauss(1)")["w"], json!([2]));
    assert!(parsed("error(nodes=gauss(3), degree=1, sigma=0.1)")["value"].is_number());
}

#[test]
fn summaries_of_a_sample() {
    assert_eq!(
        numbers("print quantile([6, 1, 2], [0, 0.25, 0.75, 1]), var([1, 2, 6])"),
        [1.0, 1.5, 4.0, 6.0, 7.0]
    );
    assert_eq!(
        shown("print quantile([1, inf], 0), quantile([1, nan], 0), var([1, nan]), var([2, 2])"),
        "1 nan nan 0"
    );
    // The mean of the first is no double, and the squares of the second are beyond the range.
    let code = "print var(2^52 + [0, 0, 1]), corr(1e200*[1, 2, 3], 1e-200*[1, 2, 6])";
    assert_prints(code, &[1.0 / 3.0, 5.0 / 28f64.sqrt()], 1e-15);
    assert_says(&refusal("quantile([1, 2], 95)"), &["0.95"]);
    assert_says(&refusal("corr([1, 2], [3, 3])"), &["all the same"]);
    assert_says(&refusal("var([1])"), &["at least 2"]);
}

#[test]
fn loaded_measurements_are_replaced_only_on_request() {
    let folder = Folder::with(&[("raw.csv", "y\n1\n")]);
    let refused = folder.run("t = load \"raw.csv\"\nsave 5 \"./raw.csv\"").unwrap_err();
    assert_says(&refused, &["add `replace`"]);
    assert_eq!(folder.read("raw.csv"), "y\n1\n");
    std::fs::hard_link(folder.0.path().join("raw.csv"), folder.0.path().join("twin.csv")).unwrap();
    assert_says(
        &folder.run("t = load \"raw.csv\"\nsave 5 \"twin.csv\"").unwrap_err(),
        &["add `replace`"],
    );
    folder.run("t = load \"raw.csv\"\nsave 5 \"raw.csv\" replace").unwrap();
    assert_eq!(folder.read("raw.csv"), "5\n");
    folder.run("save 6 \"raw.csv\"\nt = load \"raw.csv\"\nsave 7 \"raw.csv\"").unwrap();
    assert_eq!(folder.read("raw.csv"), "7\n");
}

#[test]
fn save_speaks_only_to_someone_who_watches() {
    let folder = Folder::with(&[]);
    let path = folder.0.path().join("v.csv").display().to_string();
    let outputs = |mut session: Session| session.eval(&format!("save [1, 2] \"{path}\"")).outputs;
    assert_eq!(outputs(Session::new()), []);
    assert!(
        matches!(&outputs(Session::interactive())[..], [Output::Note(note)] if note.ends_with(&path))
    );
}

#[test]
fn a_fit_in_a_document_is_the_same_curve() {
    let folder = Folder::with(&[]);
    let fit = "year = 1960..2020\nf = fit(year, 300 + ((year - 1960)/20)^4 + year/7, degree=4)\n";
    folder.run(&format!("{fit}save f \"f.md\"; save f \"f.tex\"; save 1*f \"p.md\"")).unwrap();
    for (name, mark, column) in [("f.md", '|', 2), ("p.md", '|', 2), ("f.tex", '&', 1)] {
        let text = folder.read(name).replace(r" \times 10^{", "e").replace(['$', '}', ' '], "");
        let cell =
            |line: &str| line.split(mark).nth(column)?.trim_end_matches('\\').parse::<f64>().ok();
        let value = text.lines().filter_map(cell).rev().fold(0.0, |sum, c| sum * 2020.0 + c);
        assert!((value - (381.0 + 2020.0 / 7.0)).abs() < 5e-3, "{value} from\n{text}");
    }
    let path = folder.0.path().join("far.md").display().to_string();
    let code = format!("k = 0..9\nsave fit(1e9 + k, sin(k), degree=4) \"{path}\"");
    assert_says(&warnings(&code), &["cancel"]);
}
