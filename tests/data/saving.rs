//! What is saved reads back, and stays text.

use orthofit::data::{Cells, Column, Format, Options, Table, TimeUnit, load};
use proptest::prelude::*;

fn round_trip(table: &Table, name: &str) -> Table {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    table.save(&path, 6).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    let loaded = load(&path, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    // NaN is not equal to itself, but its text is.
    assert_eq!(format!("{:?}", loaded.table), format!("{table:?}"), "\n{text}");
    loaded.table
}

fn word() -> impl Strategy<Value = String> {
    let known = [
        "=1+1", "-x", "@a", "12", "1,5", "NA", "", " ", "Total", "#1", "'", "'7", "s", "mV", "a b",
        "x:", "sep=;", "2.o", "é\n\"", "1 2 3", "none", "mean", "End", ":", "2001", "2002",
    ];
    prop_oneof![
        prop::sample::select(known.to_vec()).prop_map(String::from),
        "[a-c1,;\t \"'#.|:-]{1,5}"
    ]
}

fn cells(rows: usize) -> impl Strategy<Value = Cells> {
    let special = prop::sample::select(vec![f64::NAN, f64::NEG_INFINITY, 1.234, 0.0, 1.0, 25.0]);
    let number = prop_oneof![special, prop::num::f64::NORMAL];
    let day = (0..4_000_000_i32).prop_map(|step| f64::from(step) / 64.0);
    prop_oneof![
        2 => prop::collection::vec(number, rows).prop_map(|values| Cells::Numbers(values.into())),
        1 => prop::collection::vec(day, rows).prop_map(|days| Cells::Times(days.into(), TimeUnit::Days)),
        2 => prop::collection::vec(word(), rows)
            .prop_filter("some words", |words| words.iter().any(|word| !word.trim().is_empty()))
            .prop_map(|words| Cells::Text(words.into())),
    ]
}

fn table() -> impl Strategy<Value = Table> {
    let name = || word().prop_filter("a name", |name| !name.trim().is_empty());
    (1..5usize)
        .prop_flat_map(move |rows| prop::collection::btree_map(name(), cells(rows), 1..4))
        .prop_map(|columns| {
            Table::new(columns.into_iter().map(|(name, cells)| Column { name, cells }).collect())
                .unwrap()
        })
}

proptest! {
    #![proptest_config(crate::seeded(4))]

    #[test]
    fn any_table_reads_back_exactly(table in table(), name in prop::sample::select(vec!["a é.csv", "a.tsv", "a.json"])) {
        round_trip(&table, name);
    }
}

#[test]
fn vectors_and_matrices_read_back_exactly() {
    let long: Vec<f64> = (0..40_000).map(|i| f64::from(i).sin()).collect();
    for columns in [
        vec![vec![0.1]],
        vec![vec![f64::NAN, 2.0]],
        vec![vec![1.0, 2.0], vec![234.0, 500.0]],
        vec![long.clone(), long],
    ] {
        let table =
            Table::new(columns.into_iter().map(|values| Column::numbers("", values)).collect())
                .unwrap();
        round_trip(&table, "m.csv");
        round_trip(&table, "m.json");
    }
}

#[test]
fn words_stay_words_in_every_format() {
    let words = ["=A1", "+1", "@x", "a|b", "50%"].map(String::from).to_vec();
    let table = Table::new(vec![Column::text("-n_1", words)]).unwrap();
    let text = |format| {
        let mut bytes = Vec::new();
        table.write(&mut bytes, format, 6).unwrap();
        String::from_utf8(bytes).unwrap()
    };
    assert_eq!(text(Format::Separated(',')), "'-n_1\n'=A1\n'+1\n\"'@x\"\n\"a|b\"\n\"50%\"\n");
    assert!(text(Format::Markdown).contains(r"a\|b") && text(Format::Latex).contains(r"50\%"));
}

fn csv(column: Column) -> String {
    let (table, mut bytes) = (Table::new(vec![column]).unwrap(), Vec::new());
    round_trip(&table, "a.csv");
    table.write(&mut bytes, Format::Separated(','), 6).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn plain_words_get_no_apostrophe() {
    let words = ["none", "10a", "", "north", "Total"].map(String::from).to_vec();
    assert_eq!(
        csv(Column::text("mean", words)).replace('"', ""),
        "mean\nnone\n10a\n\nnorth\nTotal\n"
    );
    assert_eq!(csv(Column::text("a", vec!["none".into()])), "a\n\"'none\"\n");
    let towns = Column::text("town", vec!["Ely".into(), "Rye".into()]);
    round_trip(
        &Table::new(vec![towns, Column::numbers("none", vec![2001.0, 3.0])]).unwrap(),
        "a.csv",
    );
    assert_eq!(csv(Column::numbers("missing", vec![1.0])), "\"missing\"\n1\n");
}

#[test]
fn a_column_of_times_has_one_format() {
    let times = |values: &[f64], unit| {
        csv(Column { name: "t".into(), cells: Cells::Times(values.to_vec().into(), unit) })
    };
    assert_eq!(times(&[1.0, f64::NAN], TimeUnit::Days), "t\n1970-01-02\nNA\n");
    assert_eq!(times(&[1.0, 1.5], TimeUnit::Days), "t\n1970-01-02 00:00:00\n1970-01-02 12:00:00\n");
    assert_eq!(times(&[360_000.0, 0.5], TimeUnit::Seconds), "t\n100:00:00.000\n00:00:00.500\n");
}

#[test]
fn latex_needs_no_font_that_it_lacks() {
    let latex = orthofit::output::escape::latex;
    assert_eq!(latex("ϕ′ é"), r"$\phi$$^\prime$ é");
    assert_eq!(latex("温"), r"\ifdefined\Umathchar 温\else(U+6E29)\fi{}");
}
