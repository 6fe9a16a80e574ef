//! Tests that oversized, deeply nested and corrupted files give an error, and never a crash.

use std::path::Path;

use isnork_files::{Format, NamedBoard, Suite};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::refused::check;
use crate::round_trip::config;

#[test]
fn deep_nesting() {
    check(
        Format::Toml,
        &format!("species = {}", "[".repeat(100_000)),
        1,
        "nested too deeply",
    );
    check(
        Format::Toml,
        &format!("species = {}", "{a=".repeat(100_000)),
        1,
        "nested too deeply",
    );
    let ignored = "<java><object class=\"SeaLifePrototype\"><void property=\"color\">";
    check(
        Format::Xml,
        &format!("{ignored}{}", "<a>".repeat(100_000)),
        1,
        "nested too deeply",
    );
}

#[test]
fn ten_thousand_species_and_no_more() {
    let header = "name,happiness,count\n".to_owned();
    let text = (0..10_000).fold(header, |text, index| text + &format!("Fish {index},1,10\n"));
    let (board, _) = Format::Csv.read(&text).unwrap();
    assert_eq!(
        Format::Toml.read(&Format::Toml.write(&board)).unwrap().0,
        board
    );
    check(
        Format::Csv,
        &(text + "One more,1,0\n"),
        10_002,
        "at most 10000 species",
    );
}

#[test]
fn endless_rows_and_lists() {
    check(
        Format::Csv,
        &format!("name,happiness,count\n{}", ",".repeat(100_000)),
        2,
        "over 16384 cells",
    );
    check(
        Format::Toml,
        &format!("species = [{}", "1,".repeat(600_000)),
        1,
        "too many values",
    );
}

#[test]
fn a_file_over_16_mib() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((16 << 20) + 1).unwrap();
    let error = NamedBoard::open(file.path()).unwrap_err();
    assert!(error.to_string().contains("16 MiB"));
    assert_eq!(error.path(), Some(file.path()));
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_mangled_file_is_refused_or_read_as_a_board_that_can_be_written(
        format in select(Format::ALL),
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, "[\\[\\]{}<>/=,;\"'&#.\n\t é0-9]{0,3}"), 1..4),
    ) {
        let mut text: Vec<char> = format.write(&NamedBoard::open("whale").unwrap().board).chars().collect();
        for (place, length, insert) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + length), insert.chars());
        }
        let text = String::from_iter(text);
        prop_assert!(Suite::parse(&text, Path::new("")).is_err());
        if let Ok((board, _)) = format.read(&text) {
            prop_assert_eq!(format.read(&format.write(&board)).unwrap().0, board);
        }
    }
}
