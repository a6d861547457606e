//! Seeded random files: the reader answers or refuses, and never panics.

use orthofit::data::{Header, Options, parse};
use proptest::prelude::*;

/// What files are made of, with `&` between the pieces.
const PIECES: &str = "\n&\n&\n&\r&\r\n&,&,&;&\t& & &|&\"&'&#&%&1&2.5&3,5&1,234&1.234&-&e&x&y:&NA&Total&\
    é&−&\0&\u{feff}&2024-01-31&1/2/2024&12:30&+02&T&(s)&sep=&---&0&99999999999&.&```&Jan";

fn options() -> impl Strategy<Value = Options> {
    let header =
        prop::sample::select(vec![Header::Detect, Header::Absent, Header::First, Header::Line(2)]);
    let unusual = (header, 0..3usize, prop::option::of(0..3usize), prop::option::of(0..128u8))
        .prop_map(|(header, skip, rows, separator)| Options {
            header,
            skip,
            rows,
            separator,
            ..Options::default()
        });
    prop_oneof![3 => Just(Options::default()), 1 => unusual]
}

proptest! {
    #![proptest_config(crate::seeded(16))]

    #[test]
    fn any_text_is_read_or_refused(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split('&').collect::<Vec<_>>()), 0..40),
        options in options(),
    ) {
        let text = pieces.concat();
        if let Ok(loaded) = parse(text.as_bytes(), &options) {
            prop_assert!(loaded.table.rows() <= text.split(['\r', '\n']).count());
            loaded.table.preview(6, 10).to_text();
        }
    }

    /// A slip of the finger in a table of numbers never costs a row without a word.
    #[test]
    fn a_damaged_cell_never_loses_a_row_silently(
        rows in 3..8usize,
        place in (0..8usize, 0..3usize),
        damage in "[a-z0-9.+'\"-]{1,5}",
        separator in prop::sample::select(vec![",", ";", "\t", " "]),
    ) {
        let cell = |row, column| match (row, column) == (place.0 % rows, place.1) {
            true => damage.clone(),
            false => format!("{row}.{column}"),
        };
        let line = |row| [0, 1, 2].map(|column| cell(row, column)).join(separator) + "\n";
        let text = ["a", "b", "c\n"].join(separator) + &(0..rows).map(line).collect::<String>();
        if let Ok(loaded) = parse(text.as_bytes(), &Options::default()) {
            prop_assert!(loaded.table.rows() == rows || !loaded.notes.is_empty(), "{text}");
            prop_assert!(["a", "b", "c"].iter().all(|name| loaded.table.numbers(name).is_some()), "{text}");
        }
    }
}
