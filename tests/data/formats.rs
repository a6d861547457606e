//! JSON and workbooks as other programs write them, and files from version 0.1.0.

use orthofit::data::{Loaded, Options, load, parse};

use crate::reading::summary;

fn loaded(name: &str, text: &str) -> orthofit::data::Result<Loaded> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    load(folder.path().join(name), &Options::default())
}

#[test]
fn every_form_of_json_gives_the_same_table() {
    let lines = "{\"b\":1.5,\"a\":\"u\"}\r\n\r\n{\"b\":null,\"a\":\"v\"}\r\n";
    for (name, text) in [
        ("columns.json", r#"{"b":{"0":1.5,"1":null},"a":{"0":"u","1":"v"}}"#),
        ("index.json", r#"{"0":{"b":1.5,"a":"u"},"1":{"b":null,"a":"v"}}"#),
        ("split.json", r#"{"columns":["b","a"],"index":[0,1],"data":[[1.5,"u"],[null,"v"]]}"#),
        (
            "table.json",
            r#"{"schema":{"fields":[{"name":"b"}]},"data":[{"b":1.5,"a":"u"},{"a":"v"}]}"#,
        ),
        ("wrapped.json", r#"{"count": 2, "results": [ {"b":1.5,"a":"u"}, {"a":"v"} ]}"#),
        ("block.json", r#"{"units": {"b": "V"}, "hourly": {"b": [1.5, null], "a": ["u", "v"]}}"#),
        ("r.json", r#"{"b":[1.5,"NA"],"a":["u","v"]}"#),
        ("lines.jsonl", lines),
        ("lines.json", lines),
        ("lines.log", lines),
    ] {
        assert_eq!(summary(&loaded(name, text).unwrap()), "b: 1.5 nan | a: <u> <v>", "{name}");
    }
}

#[test]
fn json_keeps_its_labels_and_names_what_is_no_table() {
    let read = |text| summary(&loaded("a.json", text).unwrap());
    assert_eq!(read(r#"{"y":{"u":1,"v":2},"z":{"v":3}}"#), ": <u> <v> | y: 1 2 | z: nan 3");
    assert_eq!(read(r#"{"2001":{"u":1},"2002":{"u":3}}"#), ": <u> | 2001: 1 | 2002: 3");
    assert_eq!(read(r#"{"0":4,"1":5}"#), ": 4 5");
    assert_eq!(read(r#"[{"k":"u","y":1},{"k":null,"y":2}]"#), "k: <u> <> | y: 1 2");
    assert_eq!(read(r#"{"y":{"0":1},"z":{"0":[2]}}"#), "y: 1 | z: <[2]>");
    assert!(loaded("a.json", r#"[{"y":[1,2]}]"#).unwrap().notes[0].contains("\"y\" holds arrays"));
    assert!(
        loaded("a.jsonl", "{\"y\":1}\n{\"y\":\n")
            .unwrap_err()
            .to_string()
            .contains("not valid JSON")
    );
}

#[test]
fn each_kind_of_workbook_has_long_times_and_names_an_empty_formula() {
    let files: [&[u8]; 3] = [
        include_bytes!("files/soak.xlsx"),
        include_bytes!("files/soak.xls"),
        include_bytes!("files/soak.ods"),
    ];
    for bytes in files {
        let loaded = parse(bytes, &Options::default()).unwrap();
        assert_eq!(summary(&loaded), "clock: 43200 86400 108000 | day: 1 2 3 | y: 1.234 2.5 nan");
        // An xls file always stores a value, and this one has the empty string.
        let is_named = loaded.notes.concat().contains("formula has no stored value in row 6");
        assert_eq!(is_named, bytes.starts_with(b"PK"));
        let cut = parse(&bytes[..700], &Options::default()).unwrap_err();
        assert!(cut.to_string().contains("not a workbook"));
    }
}

#[test]
fn what_the_first_release_saved_loads_whole() {
    let csv = "'mean,'none,day,\"'10a\"\n'NA,nan,1970-01-02,1\n\"'50%\",1.234,nan,-inf\n\
        '007,2,1970-01-03 12:00:00,3\n'Total,3,1970-01-04,4\n";
    let json = r#"{"mean": ["NA", "50%", "007", "Total"], "none": [null, 1.234, 2, 3],
        "day": ["1970-01-02", null, "1970-01-03 12:00:00", "1970-01-04"], "10a": [1, "-inf", 3, 4]}"#;
    let expected =
        "mean: <NA> <50%> <007> <Total> | none: nan 1.234 2 3 | day: 1 nan 2.5 3 | 10a: 1 -inf 3 4";
    for (name, text) in [("a.csv", csv), ("a.tsv", &csv.replace(',', "\t")), ("a.json", json)] {
        let loaded = loaded(name, text).unwrap();
        assert_eq!((&*summary(&loaded), loaded.notes), (expected, vec![]), "{name}");
    }
    for (name, text, expected) in [
        ("a.csv", "w\nu\n'\n", "w: <u> <>"),
        ("a.csv", "nan,0,1\n2001,2002,2003\n", ": nan 2001 | : 0 2002 | : 1 2003"),
        (
            "a.json",
            r#"{"columns": [1], "index": [2], "data": [3]}"#,
            "columns: 1 | index: 2 | data: 3",
        ),
        ("a.json", r#"{"0": [1, 2], "1": [3, 4]}"#, "0: 1 2 | 1: 3 4"),
    ] {
        assert_eq!(summary(&loaded(name, text).unwrap()), expected);
    }
}
