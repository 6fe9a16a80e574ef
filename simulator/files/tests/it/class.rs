//! Tests that the boards of the original course are read as the course's simulator reads them.

use std::io::Write;
use std::path::PathBuf;

use creatures::{Board, Species};
use isnork_files::{Format, NamedBoard, Suite};

use crate::round_trip::write_and_read;

/// Returns the folder of the course's files, or prints a notice if the test must be skipped.
///
/// The files belong to other people, so they are not in the repository.
fn course_folder() -> Option<PathBuf> {
    if let Some(folder) = std::env::var_os("ISNORK_COURSE_FILES") {
        return Some(folder.into());
    }
    // The test runner would hide the output of `eprintln!`, because the test passes.
    let notice = "skipped: ISNORK_COURSE_FILES does not name the folder of the course's files\n";
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

/// Returns the sum of `value` over all the species of `board`.
fn total(board: &Board, value: impl Fn(&Species) -> u32) -> u32 {
    board.species().iter().map(value).sum()
}

#[test]
fn every_course_board_reads_as_in_the_simulator() {
    let Some(folder) = course_folder() else {
        return;
    };
    // Each row has a board's file name, and then six totals that the simulator gives for the board.
    let reader = csv::Reader::from_path(folder.join("boards/expected.csv")).unwrap();
    let rows: Vec<(String, [u32; 6])> = reader.into_deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty());

    for (file, expected_totals) in rows {
        let path = folder.join("boards").join(&file);
        let board = NamedBoard::open(path).unwrap().board;
        let totals = [
            total(&board, |_| 1),
            total(&board, |species| species.moves.into()),
            total(&board, |species| species.dangerous.into()),
            total(&board, |species| species.happiness),
            total(&board, |species| species.min_count),
            total(&board, |species| species.max_count),
        ];
        assert_eq!(totals, expected_totals, "{file}");

        for &format in Format::ALL {
            assert_eq!(write_and_read(format, &board), board, "{file}");
        }
    }

    let suite = Suite::open(folder.join("class-suite.toml")).unwrap();
    assert_eq!(suite.scenarios().len(), 50);
}
