//! Where instruments and agencies put a table among other lines.

use orthofit::data::{DateOrder, Header, Options};

use crate::reading::{read, reads_quietly, reads_with_note, refuses, summary};

const BODY: &str = "1,2.5\n2,3.5\n3,4.5\n";
const NAMED: &str = "t: 1 2 3 | y: 2.5 3.5 4.5";
const UNNAMED: &str = ": 1 2 3 | : 2.5 3.5 4.5";

/// Checks a file with each separator, each line end, and with its rows padded as a spreadsheet does.
#[track_caller]
fn reads_in_any_dialect(text: &str, expected: &str) {
    let commas = |line: &str| line.matches(',').count();
    let most = text.lines().map(commas).max().unwrap();
    let padded = text.lines().map(|line| format!("{line}{}\n", ",".repeat(most - commas(line))));
    for text in [text.to_owned(), padded.collect()] {
        for (separator, end) in [(",", "\n"), (";", "\r\n"), ("\t", "\n"), (",", "\r\r\n")] {
            let text = text.replace(',', separator).replace('\n', end);
            assert_eq!(summary(&read(&text, &Options::default())), expected, "{text:?}");
        }
    }
}

#[test]
fn lines_above_the_table_do_not_fix_its_width() {
    for above in [
        "Source,Survey,\n\nUpdated,2025-01-02,\n\n",
        "LOG,site 4,unit,77,v1.2,hourly\n",
        "Model,Q7\nGain,10\nRate,500\nPoints,3\nOffset,0.25\nProbe,1\n",
        "4096\n0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8\n\n",
    ] {
        reads_in_any_dialect(&format!("{above}t,y\n{BODY}"), NAMED);
    }
    for above in [
        "Sample_9\nTransmission\nMode:A=2ms:(1/30/2024 8:00:00 AM)\n",
        "Units,nm\nFirst,1\nLast,3\nDATA\n",
        "Sample,B2\nKind,raw\nGain,10\nPoints,3\n",
        "User: Ann Lee\nPixels: 3\n>>>Begin of the data<<<\n",
    ] {
        reads_in_any_dialect(&format!("{above}{BODY}"), UNNAMED);
    }
    // Settings that blanks divide outnumber the rows.
    reads_quietly(&format!("{}\nt,y\n{BODY}", "Probe gain: 10\n".repeat(12)), NAMED);
    reads_with_note(&format!("3\n{BODY}"), UNNAMED, "title");
    reads_with_note("Sweep,raw\n1,2.5,3\n4,5.5,6\n", ": 1 4 | : 2.5 5.5 | : 3 6", "title");
}

#[test]
fn years_and_dates_may_name_the_columns() {
    let expected = "town: <Ely> <Rye> | 2001: 2000 7 | 2002: 5 8";
    for end in ["", ","] {
        for above in ["", "Source,Survey,\n\nUpdated,2025-01-02,\n\n"] {
            let text = format!("{above}town,2001,2002{end}\nEly,2000,5{end}\nRye,7,8{end}\n");
            reads_in_any_dialect(&text, expected);
        }
    }
    reads_quietly("town,2001,2002,\nEly,2000,5\nRye,7,8\n", expected);
    reads_quietly("town,2001,2002,all\nEly,1,2,3\n", "town: <Ely> | 2001: 1 | 2002: 2 | all: 3");
    reads_quietly("town,2001,\nEly,1,\n", "town: <Ely> | 2001: 1");
    reads_with_note("2001,2002,\n1,2,\n", ": 2001 1 | : 2002 2", "header=");
    reads_with_note("t,2001,2002\ns,kg,kg\n1,2,3\n", "t: 1 | 2001: 2 | 2002: 3", "units");
    reads_in_any_dialect("Year,2019\nn,v\nx,1\ny,2\n", "n: <x> <y> | v: 1 2");
    reads_quietly("a\tb\nx\t2001\t2002\ny\t1\t2\n", ": <x> <y> | a: 2001 1 | b: 2002 2");
    reads_quietly("Source,Survey\ntown,2001,2002\nEly,2000,5\nRye,7,8\n", expected);
    reads_quietly(",2001,2002\nEly,1,2\n", ": <Ely> | 2001: 1 | 2002: 2");
    reads_quietly("town,1/22/20,1/23/20\nEly,1,2\n", "town: <Ely> | 1/22/20: 1 | 1/23/20: 2");
    reads_quietly("n,a,b\nx,1900,1950\ny,1,2\n", "n: <x> <y> | a: 1900 1 | b: 1950 2");
}

#[test]
fn numbers_in_order_over_labelled_rows_are_not_read_as_data_in_silence() {
    for corner in ["nm", ""] {
        let expected = format!(": <{corner}> <u> | : 400 3 | : 410 1 | : 420 2");
        reads_with_note(&format!("{corner},400,410,420\nu,3,1,2\n"), &expected, "header=");
    }
    reads_quietly("u,3,1,2\nv,4,5,6\n", ": <u> <v> | : 3 4 | : 1 5 | : 2 6");
}

#[test]
fn only_names_over_a_column_of_labels_may_be_one_short() {
    reads_quietly("   x  y\n0  5  6\n1  7  8\n", ": 0 1 | x: 5 7 | y: 6 8");
    let expected = "town: <Ely> <Rye> | 2001: 1 3 | 2002: 2 4";
    reads_in_any_dialect(",Year,\ntown,2001,2002\nEly,1,2\nRye,3,4\n", expected);
    reads_with_note("Trace;;\nCount;2;\n5;6;\n7;8;\n", "Count: 5 7 | 2: 6 8", "line 2");
}

#[test]
fn the_names_are_chosen_among_the_lines_of_a_header() {
    for under in ["s,mV\n,Avg\n", "Sequence,Volt,-0.002,0.001\n", "sensor is ready\n", "15s,14n\n"]
    {
        let text = format!("t,y\n{under}{BODY}");
        reads_in_any_dialect(&text, NAMED);
        reads_with_note(&text, NAMED, "line");
        let options = Options { header: Header::Line(2), ..Options::default() };
        assert_eq!(summary(&read(&format!("Title\n{text}"), &options)), NAMED, "{under}");
    }
    let logger = "LOG,site,77\nstamp,row,y\nST,RW,Volts\n,,Smp\n1,2,3\n4,5,6\n";
    reads_in_any_dialect(logger, "stamp: 1 4 | row: 2 5 | y: 3 6");
    let logger = "L,O,G,77\na,b,c,e\nST,RW,,Volts\n,Smp,Avg,Tot\n1,2,3,4\n5,6,7,8\n";
    reads_in_any_dialect(logger, "a: 1 5 | b: 2 6 | c: 3 7 | e: 4 8");
    reads_in_any_dialect("Operator,Ann\nt,V\ns,mV\n1,2\n3,4\n", "t: 1 3 | V: 2 4");
    reads_in_any_dialect("Operator,Ann\nt,V\n1,2\n3,4\n", "t: 1 3 | V: 2 4");
    reads_quietly("#YY MM wind\n#yr mo m/s\n1 2 3\n", "YY: 1 | MM: 2 | wind: 3");
}

#[test]
fn a_run_goes_on_over_a_message() {
    for message in
        ["RELAY ON", "reset", "WARN: low, check it", "Battery at 3.3 V", "booting\nt,y", "-----"]
    {
        let text = format!("t,y\n1,2.5\n{message}\n2,3.5\n\n3,4.5\n");
        reads_with_note(&text, NAMED, "3 ");
        reads_with_note(&text.replace(',', " "), NAMED, "message");
    }
    reads_with_note("y\n1\nRELAY ON\n2\n", "y: 1 2", "line 3");
    reads_with_note("a,b,c\n1,2,3\n1.5,RELAY ON\n4,5,6\n", "a: 1 4 | b: 2 5 | c: 3 6", "line 3");
    refuses("t,y\n1,2\nRELAY ON\n2,3.o\n3,4\n", &["line 4", "\"3.o\""]);
    refuses("t,y\n1,2\nRELAY ON\n2,3\noops,4\n5,6\n", &["line 5", "\"oops\""]);
    refuses("n,y\na,1\nLee, Ann,2\nc,3\n", &["line 3", "3 cells"]);
    refuses("t,y\n1,2\nu,v\n3,4\n5,6\n", &["line 3", "\"u\""]);
}

#[test]
fn another_block_may_follow_the_table() {
    let settings = "Gain: 10\n".repeat(50);
    for below in [
        "END\n7,8\n",
        ">>>End of data<<<\npeak,height,width\n2,3,4\n",
        "\npeak,height\n2,3\n4,5\n",
        "\n[Details]\nName,B2\nGain,10\nDate,2025-01-02\n",
        &format!("[Details]\n{settings}"),
    ] {
        let text = format!("t,y\n{BODY}{below}");
        reads_in_any_dialect(&text, NAMED);
        reads_with_note(&text, NAMED, "footer");
    }
    reads_with_note("y\n1\n2\n<<END>>\nGAIN=3;\n7\n", "y: 1 2", "footer");
    let blocks = format!("a,b,c\n7,8,9\n\nt,y\n{BODY}");
    reads_with_note(&blocks, NAMED, "line 2");
    let first = Options { header: Header::First, ..Options::default() };
    assert_eq!(summary(&read(&blocks, &first)), "a: 7 | b: 8 | c: 9");
}

#[test]
fn settings_may_stand_beside_the_data() {
    let left = "Length,4,,1,2.5\nSource,A,,2,3.5\nGain,10,,3,4.5\n,,,4,5.5\n";
    let settings = ": <Length> <Source> <Gain> <> | : <4> <A> <10> <>";
    reads_in_any_dialect(
        left,
        &format!("{settings} | : nan nan nan nan | : 1 2 3 4 | : 2.5 3.5 4.5 5.5"),
    );
    reads_with_note("t,y\n1,2.5,,Gain,10\n2,3.5\n3,4.5\n", NAMED, "beside");
    let right =
        read("t,y,,Gain,10\n1,2,,Rate,5\n2,3,,Mode,A\n3,4,,Size,7\n4,5\n", &Options::default());
    assert_eq!(right.table.numbers("y"), Some(&[2.0, 3.0, 4.0, 5.0][..]));
    refuses("n,v,y\na,1,1\nb,2.o,2\n,,3\nc,4,4\n", &["line 3", "\"2.o\""]);
}

#[test]
fn more_marks_for_a_missing_value() {
    reads_quietly("y\n\"\"\n1.5\n\"\"\n3.5\n\"\"\n", "y: nan 1.5 nan 3.5 nan");
    reads_quietly("t,y\n1,:\n2,\": \"\n3,5\n", "t: 1 2 3 | y: nan nan 5");
    reads_quietly("t,y\n1,..\n2,...\n3,…\n4,5\n", "t: 1 2 3 4 | y: nan nan nan 5");
}

#[test]
fn the_order_asked_for_holds_for_dotted_dates() {
    let text = "d,y\n01.02.1970,1\n";
    reads_quietly(text, "d: 31 | y: 1");
    let options = Options { dates: Some(DateOrder::MonthFirst), ..Options::default() };
    assert_eq!(summary(&read(text, &options)), "d: 1 | y: 1");
}
