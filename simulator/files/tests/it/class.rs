//! Tests that the boards of the original course are read as the course's simulator reads them.

use std::io::Write;
use std::path::PathBuf;

use creatures::Species;
use isnork_files::{Format, NamedBoard, Suite};

/// The course's files belong to other people, so they stay outside the repository.
fn course_folder() -> Option<PathBuf> {
    if let Some(folder) = std::env::var_os("ISNORK_COURSE_FILES") {
        return Some(folder.into());
    }
    // The test runner would hide the output of `eprintln!`, because the test passes.
    let notice = "skipped: ISNORK_COURSE_FILES does not name the folder of the course's files\n";
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

#[test]
fn every_course_board_reads_as_in_the_simulator() {
    let Some(folder) = course_folder() else {
        return;
    };
    let expected = csv::Reader::from_path(folder.join("boards/expected.csv")).unwrap();
    let rows: Vec<(String, [u32; 6])> = expected.into_deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty());
    for (file, figures) in rows {
        let named = NamedBoard::open(folder.join("boards").join(&file)).unwrap();
        let parts: [fn(&Species) -> u32; 6] = [
            |_| 1,
            |it| it.moves.into(),
            |it| it.dangerous.into(),
            |it| it.happiness,
            |it| it.min_count,
            |it| it.max_count,
        ];
        assert_eq!(
            parts.map(|part| named.board.species().iter().map(part).sum::<u32>()),
            figures,
            "{file}"
        );
        for format in Format::ALL {
            assert_eq!(
                format.read(&format.write(&named.board)).unwrap().0,
                named.board,
                "{file}"
            );
        }
    }
    assert_eq!(
        Suite::open(folder.join("class-suite.toml"))
            .unwrap()
            .scenarios()
            .len(),
        50
    );
}
