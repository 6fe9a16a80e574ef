//! Tests that oversized, deeply nested and corrupted files give an error, and never a crash.

use std::path::Path;

use isnork_files::{Format, NamedBoard, Suite};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::refused::assert_refused;
use crate::round_trip::{config, write_and_read};

#[test]
fn deep_nesting_is_refused() {
    assert_refused(
        Format::Toml,
        &format!("species = {}", "[".repeat(100_000)),
        1,
        "nested too deeply",
    );
    assert_refused(
        Format::Toml,
        &format!("species = {}", "{a=".repeat(100_000)),
        1,
        "nested too deeply",
    );
    let ignored = "<java><object class=\"SeaLifePrototype\"><void property=\"color\">";
    assert_refused(
        Format::Xml,
        &format!("{ignored}{}", "<a>".repeat(100_000)),
        1,
        "nested too deeply",
    );
}

#[test]
fn a_board_may_have_ten_thousand_species_and_no_more() {
    let mut text = "name,happiness,count\n".to_owned();
    for index in 0..10_000 {
        text += &format!("Fish {index},1,10\n");
    }
    let (board, _) = Format::Csv.read(&text).unwrap();
    assert_eq!(write_and_read(Format::Toml, &board), board);

    assert_refused(
        Format::Csv,
        &(text + "One more,1,0\n"),
        10_002,
        "at most 10000 species",
    );
}

#[test]
fn overlong_rows_and_lists_are_refused() {
    assert_refused(
        Format::Csv,
        &format!("name,happiness,count\n{}", ",".repeat(100_000)),
        2,
        "over 16384 cells",
    );
    assert_refused(
        Format::Toml,
        &format!("species = [{}", "1,".repeat(600_000)),
        1,
        "too many values",
    );
}

#[test]
fn a_file_over_16_mib_is_refused() {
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
        let whale = NamedBoard::open("whale").unwrap().board;
        let mut characters: Vec<char> = format.write(&whale).chars().collect();
        // Each edit replaces a few characters by a few others, most of which are syntax.
        for (position, length, replacement) in edits {
            let start = position.index(characters.len());
            let end = characters.len().min(start + length);
            characters.splice(start..end, replacement.chars());
        }
        let text: String = characters.into_iter().collect();

        prop_assert!(Suite::parse(&text, Path::new("")).is_err());
        if let Ok((board, _)) = format.read(&text) {
            prop_assert_eq!(write_and_read(format, &board), board);
        }
    }
}
