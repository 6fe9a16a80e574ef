//! Tests that `check_round_trip` finds each kind of fault, and names the sighting and the word.

use isnork_protocol::{Codebook, Convention, Figures, Reading, Report, Word, check_round_trip};
use ocean_core::{Cell, Direction, Grid, Sight};

const SPECIES: [Figures; 2] = [Figures::new(5, 20), Figures::new(500, 2).moves(true)];

/// The built-in codebook, with a fault in each direction that a test chooses.
struct Faulty {
    codebook: Codebook,
    misspell: fn(Word) -> Option<Word>,
    misread: fn(Reading) -> Reading,
}

impl Convention for Faulty {
    fn spell(&self, report: &Report) -> Option<Word> {
        self.codebook.spell(report).and_then(self.misspell)
    }

    fn read(&self, word: &Word) -> Reading {
        (self.misread)(self.codebook.read(word))
    }

    fn position_error(&self) -> f64 {
        0.0
    }
}

/// Returns what `unwrap` would show for the faulty codebook, or `None` if it passes the check.
fn complaint(
    misspell: fn(Word) -> Option<Word>,
    misread: fn(Reading) -> Reading,
) -> Option<String> {
    let sight = Sight::new(5.0).unwrap();
    let faulty = Faulty {
        codebook: Codebook::new(&SPECIES, sight),
        misspell,
        misread,
    };
    let error = check_round_trip(&faulty, &SPECIES, sight, Grid::new(30).unwrap()).err()?;
    if let Some((report, word)) = error.sent {
        assert_eq!(faulty.spell(&report), Some(word));
        assert!(
            error
                .to_string()
                .contains(&format!("is spelled \"{word}\"")),
            "{error}"
        );
    }
    Some(format!("{error:?}"))
}

/// Applies `change` to the report in a reading, if it has one.
fn changed(reading: Reading, change: impl Fn(Report) -> Report) -> Reading {
    match reading {
        Reading::Report(report) => Reading::Report(change(report)),
        other => other,
    }
}

#[track_caller]
fn assert_misreading(misread: fn(Reading) -> Reading, phrases: &[&str]) {
    let message = complaint(Some, misread).expect("the check finds the fault");
    for phrase in phrases {
        assert!(message.contains(phrase), "{message}");
    }
}

#[test]
fn a_word_that_is_not_understood_is_named() {
    assert_misreading(
        |_| Reading::Unfinished,
        &["species 0 (id 0, offset (0, 0))", "reads as `Unfinished`"],
    );
    assert_misreading(|_| Reading::Nonsense, &["must read as `Unfinished`"]);
    assert_misreading(|_| Reading::Report(Report::of(0)), &["is a word already"]);
}

#[test]
fn a_word_that_means_something_else_is_named() {
    assert_misreading(
        |reading| {
            changed(reading, |report| {
                Report::of(0).offset(report.offset.unwrap())
            })
        },
        &["sighting of species 1", "reads as species 0"],
    );
    assert_misreading(
        |reading| changed(reading, |report| report.id(report.id.unwrap() % 19)),
        &["sighting of species 0 (id 19,", "reads as species 0 (id 0,"],
    );
    assert_misreading(
        |reading| {
            changed(reading, |report| {
                report.heading(report.heading.and(Some(Direction::North)))
            })
        },
        &["heading East", "heading North"],
    );
    // The fault shows only at the edge of sight, and is only one cell.
    let clipped = |reading| {
        changed(reading, |report| {
            let Cell { x, y } = report.offset.unwrap();
            report.offset(Cell::new(x.min(4), y))
        })
    };
    assert_misreading(clipped, &["offset (5, 0)", "1.0 cells off"]);
}

#[test]
fn a_convention_may_drop_details_but_must_say_something() {
    let without_details = |reading| {
        changed(reading, |report| {
            Report::of(report.species).offset(report.offset.unwrap())
        })
    };
    assert_eq!(complaint(Some, without_details), None);

    let silent = complaint(|_| None, |reading| reading).unwrap();
    assert_eq!(silent, "the convention has no word for any sighting");
    let empty = complaint(|_| Some(Word::default()), |reading| reading).unwrap();
    assert!(
        empty.ends_with("a word needs at least one letter"),
        "{empty}"
    );
}
