//! Files as people save them.

use std::fmt::Write;

use orthofit::data::{Cells, DateOrder, DecimalMark, Error, Header, Loaded, Options, load, parse};

/// A table on one line, such as `t: 1 2 | y: 3 nan`, with dates as their numbers.
pub fn summary(loaded: &Loaded) -> String {
    let columns = loaded.table.columns().iter().map(|column| {
        let cells: Vec<String> = match &column.cells {
            Cells::Text(words) => words.iter().map(|word| format!("<{word}>")).collect(),
            _ => column.values().unwrap().iter().map(|&v| orthofit::number::exact(v)).collect(),
        };
        format!("{}: {}", column.name, cells.join(" "))
    });
    columns.collect::<Vec<_>>().join(" | ")
}

pub fn read(text: &str, options: &Options) -> Loaded {
    parse(text.as_bytes(), options).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[track_caller]
pub fn reads_quietly(text: &str, expected: &str) {
    let loaded = read(text, &Options::default());
    assert_eq!((summary(&loaded).as_str(), &loaded.notes[..]), (expected, &[][..]), "{text:?}");
}

#[track_caller]
pub fn reads_with_note(text: &str, expected: &str, note: &str) {
    let loaded = read(text, &Options::default());
    assert_eq!(summary(&loaded), expected, "{text:?}");
    assert!(loaded.notes.concat().contains(note), "{text:?}: {:?}", loaded.notes);
}

#[track_caller]
pub fn refuses(text: &str, parts: &[&str]) {
    let said = match parse(text.as_bytes(), &Options::default()) {
        Err(Error::Content { message, help }) => format!("{message} {help}"),
        other => panic!("{text:?}: {:?}", other.map(|loaded| summary(&loaded))),
    };
    assert!(parts.iter().all(|part| said.contains(part)), "{text:?}: {said}");
}

#[test]
fn dialects_give_the_same_table() {
    for text in [
        "t,y\n0.5,-1\n2,1250.5\n",
        "t;y\r\n0,5;-1\r\n2;1250,5",
        "t\ty\r0.5\t-1\r2\t1250.5\r",
        "t\t\ty\n0.5\t-1\n2\t\t1250.5\n",
        "  t   y\n  .5  -1.\n  2   1.2505D+03  # last\n",
        "t y\n0,5 \u{2212}1\n2 1250,5\n",
        "\u{feff}\"t\", \"y\"\n\"0.5\", \"-1\"\n\"2\", \"1,250.5\"\n",
        "sep=;\nt;y\n0,5;-1\n2;1.250,5\n",
        "t;y;\n0,5;-1;\n;;\n2;1\u{a0}250,5;\n",
        "t,y\n0.5,-1,\n2,1250.5,\n\u{1a}",
        "| t | y |\n|---|--:|\n| 0.5 | -1 |\n| 2 | 1250.5 |\n",
        "```csv\nt,y\n0.5,-1\n2,1250.5\n```\n",
        "Run 7 of 12, by hand\n\nt , y\n0.5 , -1\n\n2 , 1250.5\n",
        "Details,\nt,y\n0.5,-1\n2,1250.5\n",
        "Gain:,10\nRate:,1000\nLength:,2\n\nt,y\n0.5,-1\n2,1250.5\n",
        "# made in 2024\n# t y\n# -----\n0.5 -1\n2 1250.5\n",
        "#t,y\n0.5,-1\n2,1250.5\n",
        "% t y\n% s mV\n0.5,-1\n2,1250.5\n",
        "Model: 2 terms\n\nB0  0.25  0.5\n\nFit  1  2.5  3.5  4\n\nData:  t  y\n  0.5  \
             -1\n  2  1250.5\n",
    ] {
        let loaded = read(text, &Options::default());
        assert_eq!(summary(&loaded), "t: 0.5 2 | y: -1 1250.5", "{text:?}");
    }
}

#[test]
fn encodings_follow_the_mark_or_the_option() {
    let text = "\u{feff}T (°C)\ty\n1\t2\n";
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(bytes).collect();
        assert_eq!(summary(&parse(&bytes, &Options::default()).unwrap()), "T (°C): 1 | y: 2");
    }
    let windows = b"T (\xb0C);y\n1;2\n";
    let options = Options { encoding: Some("windows-1252".into()), ..Options::default() };
    assert_eq!(summary(&parse(windows, &options).unwrap()), "T (°C): 1 | y: 2");
    assert!(parse(windows, &Options::default()).unwrap().notes[0].contains("encoding="));
}

#[test]
fn headers_of_every_shape() {
    reads_quietly("1,2\n3,4\n", ": 1 3 | : 2 4");
    reads_quietly("Run 7\n\n1 2\n3 4\n", ": 1 3 | : 2 4");
    reads_quietly(
        "Sample 12\nDate: 2024-01-03\nHeat: 23.5\n\nx\ty\n1\t2\n2\t3\n3\t\n",
        "x: 1 2 3 | y: 2 3 nan",
    );
    reads_quietly("# Source: lab\n1 2\n3 4\n", ": 1 3 | : 2 4");
    reads_quietly("time (s) level [mV]\n1 2\n", "time (s): 1 | level [mV]: 2");
    reads_quietly("wall time   air speed\n1 2\n", "wall time: 1 | air speed: 2");
    reads_quietly("\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n", ": 1 2 | x: 5 7 | y: 6 8");
    reads_quietly("x\ty\nfirst\t5\t6\nnext\t7\t8\n", ": <first> <next> | x: 5 7 | y: 6 8");
    reads_quietly(",0,1\n0,1.5,2\n1,3,4\n", ": 0 1 | 0: 1.5 3 | 1: 2 4");
    reads_quietly(",x\n0,1.5\n1,3\n", ": 0 1 | x: 1.5 3");
    reads_quietly("x\n1.5\n2\n", "x: 1.5 2");
    reads_quietly("x\n1,5\n2\n", "x: 1.5 2");
    reads_quietly("x,y\n", "x:  | y: ");
    reads_quietly("name,town\nAda,Ely\n", "name: <Ada> | town: <Ely>");
    reads_quietly("id,v\n#1,5\n#2,6\n", "id: <#1> <#2> | v: 5 6");
    reads_quietly("t,a,2020\n1,2,3\n", "t: 1 | a: 2 | 2020: 3");
    reads_quietly("t,2019,2020\n1,2,3\n4,5,6\n", "t: 1 4 | 2019: 2 5 | 2020: 3 6");
    reads_quietly("town,2019,2020\nEly,2,3\n", "town: <Ely> | 2019: 2 | 2020: 3");
    reads_with_note("t,0.5,1.5\n1,2,3\n4,5,6\n", "t: 1 4 | 0.5: 2 5 | 1.5: 3 6", "header=false");
    refuses("a,b,c\nt,2019,2020\n1,2,3\n4,5,6\n", &["line 2", "\"t\""]);
    reads_with_note("x,x\n1,2\n", "x: 1 | x_2: 2", "repeated");
    reads_with_note("x,x,x_2\n1,2,3\n", "x: 1 | x_3: 2 | x_2: 3", "repeated");
    reads_with_note("t,y\ns,mV\n1,2\n", "t: 1 | y: 2", "line 2");
    reads_with_note("t,y\n-,[kg]\n1,2\n", "t: 1 | y: 2", "units");
}

#[test]
fn a_field_that_the_first_record_lacks_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("records.json");
    std::fs::write(&path, r#"[{"t": 1}, {"t": 2, "y": 5}, {"y": 6, "t": 3}]"#).unwrap();
    assert_eq!(summary(&load(&path, &Options::default()).unwrap()), "t: 1 2 3 | y: nan 5 6");
}

#[test]
fn text_and_missing_cells() {
    reads_quietly("a,b\n1,NA\n?,2\n***,#N/A\n4,\n", "a: 1 nan nan 4 | b: nan 2 nan nan");
    reads_quietly("a,b\n#N/A,1\n2,-inf\n", "a: nan 2 | b: 1 -inf");
    reads_quietly(
        "a,b\n1,\"x, \"\"y\"\"\nz\"\n2,NA\n3,w\n",
        "a: 1 2 3 | b: <x, \"y\"\nz> <NA> <w>",
    );
    reads_quietly("a,b\n1,\"open\n2,5\" nail\n", "a: 1 2 | b: <\"open> <5\" nail>");
    reads_quietly("a\tb\n1\tRun 1 of 2\n2\tRun 2 of 2\n", "a: 1 2 | b: <Run 1 of 2> <Run 2 of 2>");
    reads_quietly("a;b;c\nx;y;2,5\nu;v;3,5\n", "a: <x> <u> | b: <y> <v> | c: 2.5 3.5");
    reads_quietly("a\tb c\n1  2\t\"x y\"\n", "a: 1 | b: 2 | c: <x y>");
}

#[test]
fn rows_are_never_left_out_or_filled_in_silently() {
    reads_with_note("a,b\n1,2\n3,4\nTotal,6\n", "a: 1 3 | b: 2 4", "line 4");
    reads_with_note("n,b\nx,2\ny,4\nSum,6\n", "n: <x> <y> | b: 2 4", "footer");
    reads_with_note("a b\n1 2\n3 4\n\nEnd of run 7\nBye\n", "a: 1 3 | b: 2 4", "5 and 6");
    reads_with_note("a,b\n1,2\n3,4\nSource: NASA, 2020\n", "a: 1 3 | b: 2 4", "line 4");
    reads_with_note("a,b\n1,2\n3,4\nMin,2\nMax,4\n", "a: 1 3 | b: 2 4", "4 and 5");
    reads_with_note("a,b\n1,2\n3,4\n\nMade on 2024-01-01, 12:00\n", "a: 1 3 | b: 2 4", "line 5");
    reads_with_note("u,v\n9,9\n\na,b,c\n1,2,3\n", "a: 1 | b: 2 | c: 3", "line 2");
    reads_with_note("a,b\n1,2\n#3,4\n5,6\n", "a: 1 5 | b: 2 6", "line 3");
    reads_with_note("a,b\n1,2\n3\n5,6\n", "a: 1 3 5 | b: 2 nan 6", "line 3");
    reads_with_note("a,b\nerr,err\n1,2\n", "err: 1 | err_2: 2", "line 1");
    reads_with_note("gain,10\nrate,5\n\nn,v\nx,1\ny,2\n", "n: <x> <y> | v: 1 2", "1 and 2");
}

#[test]
fn mistakes_are_quoted_with_their_line() {
    refuses("a,b\n1,1\n2,2.o\n3,3\n", &["line 3", "\"2.o\"", "\"b\"", "text="]);
    refuses("a,b\n1,2.o\n2,2\n3,3\n", &["line 2", "\"2.o\""]);
    refuses("a,b\n1,1\n2,2\nl3,3\n", &["line 4", "\"l3\""]);
    refuses("1,2.o\n2,2\n3,3\n", &["line 1", "\"2.o\""]);
    refuses("x\n2.o\n3\n4\n", &["line 2", "\"2.o\""]);
    refuses("x\n2\n3\noops\n", &["line 4", "\"oops\""]);
    refuses("a,b,c\n1,err,err\n2,2,2\n3,3,3\n", &["line 2", "\"err\"", "missing="]);
    refuses("n,v\na,1\nb,oops\nc,3\nd,4\n", &["line 3", "\"oops\""]);
    refuses("a,b\n1,\"x\ny\"\n1e999,z\n2,w\n", &["line 4", "1e999"]);
    refuses("a,b\n1,2\n3,4,5\n6,7\n", &["line 3", "3 cells"]);
    refuses("a,b\n1,5,2,5\n2,5,3,5\n", &["line 2", "4 cells"]);
    refuses("a b c\n1 2 3\n4 5\n6 7 8\n", &["line 3", "NA"]);
    refuses("d,y\n2024-02-28,1\n2024-02-30,2\n2024-03-01,3\n", &["line 3", "not a date"]);
    refuses("\n \n", &["empty"]);
}

#[test]
fn two_readings_are_settled_by_other_cells_or_by_an_option() {
    reads_quietly("a\tb\n1,234\t1\n2.5\t2\n", "a: 1234 2.5 | b: 1 2");
    reads_quietly("a\tb\n1,234\t1\n2,5\t2\n", "a: 1.234 2.5 | b: 1 2");
    reads_quietly("a;b\n1.234;1\n2.345;2\n", "a: 1.234 2.345 | b: 1 2");
    reads_with_note("a;b\n1.234;1,5\n17;2\n", "a: 1234 17 | b: 1.5 2", "decimal=");
    let doubtful = "a\tb\n1,234\t1\n2,345\t2\n";
    refuses(doubtful, &["line 2", "\"1,234\"", "decimal="]);
    let with = |mark| Options { decimal: Some(mark), ..Options::default() };
    assert_eq!(summary(&read(doubtful, &with(DecimalMark::Point))), "a: 1234 2345 | b: 1 2");
    assert_eq!(summary(&read(doubtful, &with(DecimalMark::Comma))), "a: 1.234 2.345 | b: 1 2");
    refuses("x\n1,5\n2,25\n", &["line 2", "decimal="]);
    assert_eq!(summary(&read("x\n1,5\n2,25\n", &with(DecimalMark::Comma))), "x: 1.5 2.25");
}

#[test]
fn dates_count_days_and_times_count_seconds() {
    // 2024-01-31 is 54 years of 365 days, 13 leap days and 30 days after 1970-01-01.
    let spellings = [
        "2024-01-31",
        "2024/1/31",
        "31.01.2024",
        "1/31/24",
        "31/01/2024",
        "31 Jan 2024",
        "31-Jan-24",
        "\"January 31, 2024\"",
    ];
    for date in spellings {
        reads_quietly(&format!("d,y\n{date},1\n"), "d: 19753 | y: 1");
    }
    for moment in ["2024-01-31 18:00", "2024-01-31T20:00:00.0+02:00", "1/31/2024 6:00:00 PM"] {
        reads_quietly(&format!("d\n{moment}\n"), "d: 19753.75");
    }
    reads_quietly("t y\n12:30:05.5 1\n25:00 2\n", "t: 45005.5 90000 | y: 1 2");
    reads_quietly("d,y\n2/1/1970,1\n2/13/1970,2\n", "d: 31 43 | y: 1 2");
    refuses("d,y\n2/1/1970,1\n", &["line 2", "\"2/1/1970\"", "dates="]);
    let options = Options { dates: Some(DateOrder::DayFirst), ..Options::default() };
    assert_eq!(summary(&read("d,y\n2/1/1970,1\n", &options)), "d: 1 | y: 1");
}

#[test]
fn options_override_what_would_be_worked_out() {
    let with = |text, options| summary(&read(text, &options));
    let default = Options::default;
    assert_eq!(
        with("9\n1,2\n3,4\n", Options { header: Header::Line(2), ..default() }),
        "1: 3 | 2: 4"
    );
    assert_eq!(with("a\nb\n", Options { header: Header::Absent, ..default() }), ": <a> <b>");
    assert_eq!(
        with("7,7\na,b\n1,2\nx,y\n", Options { skip: 1, rows: Some(1), ..default() }),
        "a: 1 | b: 2"
    );
    assert_eq!(with("a:b\n1:20\n", Options { separator: Some(b':'), ..default() }), "a: 1 | b: 20");
    let missing = vec!["-999".into(), "bad".into()];
    assert_eq!(with("a\n-999.0\n1\nbad\n", Options { missing, ..default() }), "a: nan 1 nan");
    assert_eq!(
        with("a\n007\n8\n9b\n", Options { text: vec!["a".into()], ..default() }),
        "a: <007> <8> <9b>"
    );
}

/// A large file is read in pieces, and must give what its bytes give when read at once.
#[test]
fn large_files_are_read_like_small_ones() {
    let mut body = String::from("Title\n\nt,day,y,label\n");
    for i in 0..30_000 {
        let (y, gap) = (f64::from(i).sin(), if i % 997 == 0 { "\r\n,,,\n" } else { "" });
        let y = if i % 100 == 7 { "NA".into() } else { y.to_string() };
        write!(body, "{i},2024-01-{:02},{y},\"a, {i}\"\n{gap}", i % 28 + 1).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    for end in [
        "",
        "1,,2,z",
        "Total,,2,\n",
        "1,,2.o,z\n",
        "1,,2,z,3\n",
        "1,,2,\"y\nz\"\n",
        "1,,\"1,234\",z\n",
    ] {
        let text = body.clone() + end;
        std::fs::write(&file, &text).unwrap();
        let outcome = |loaded: Result<Loaded, Error>| {
            loaded.map(|loaded| (summary(&loaded), loaded.notes)).map_err(|error| error.to_string())
        };
        let options = Options::default();
        assert!(
            outcome(load(&file, &options)) == outcome(parse(text.as_bytes(), &options)),
            "{end}"
        );
    }
    std::fs::write(&file, format!("y\n{}", "1.25\n\"\"\n\n".repeat(70_000))).unwrap();
    assert_eq!(load(&file, &Options::default()).unwrap().table.rows(), 140_000);
    let table = read(&body, &Options::default()).table;
    assert_eq!((table.rows(), table.numbers("y").unwrap()[29_999]), (30_000, 29_999f64.sin()));
}

#[test]
fn a_workbook_gives_its_first_table_or_the_sheet_asked_for() {
    let bytes = include_bytes!("files/runs.xlsx");
    let first = parse(bytes, &Options::default()).unwrap();
    let expected = "day: 1 2.5 19753 | clock: 90 43200 1 | y: 1.234 2.5 nan | label: <a> <b> <>";
    assert_eq!(summary(&first), expected);
    assert!(first.notes[0].contains("Run 2"));
    let failure = |bytes: &[u8], sheet: &str| {
        let options = Options { sheet: Some(sheet.into()), ..Options::default() };
        parse(bytes, &options).unwrap_err().to_string()
    };
    assert_eq!(failure(bytes, "run 2"), "row 3, column \"y\": \"2.o\" is not a number");
    assert_eq!(failure(bytes, "2"), failure(bytes, "Run 2"));
    assert!(failure(bytes, "Run 3").contains("no sheet"));
    assert!(failure(&bytes[..900], "0").contains("not a workbook"));
}
