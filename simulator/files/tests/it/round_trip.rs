//! Tests that a board is unchanged after it has been written and read again, in every format.

use creatures::{Board, Species};
use isnork_files::{Format, NamedBoard};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Writes `board` in this format, and returns the board that is read back from the text.
pub fn write_and_read(format: Format, board: &Board) -> Board {
    let (read_back, _warnings) = format.read(&format.write(board)).unwrap();
    read_back
}

/// Returns a proptest configuration with a fixed seed, so that every run tries the same inputs.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Generates species whose names are full of characters that some format has to escape.
fn species() -> impl Strategy<Value = Species> {
    let name = "[-=+@'\"<&#\\\\aé🐠]([-=@'\",;|<>&#\\]\\\\a1é \t\n]{0,8}[a\"'1])?";
    let happiness = 0..=Board::MAX_HAPPINESS;
    let flags = any::<[bool; 2]>();
    let min_count = 0..5000_u32;
    let spread = 0..3_u32;
    (name, happiness, flags, min_count, spread).prop_map(
        |(name, happiness, [dangerous, moves], min_count, spread)| {
            Species::new(name, happiness)
                .dangerous(dangerous)
                .moves(moves)
                .count(min_count, min_count + spread)
        },
    )
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_format_gives_back_the_board(species in prop::collection::vec(species(), 1..6)) {
        let board = Board::new(species).unwrap();
        for &format in Format::ALL {
            prop_assert_eq!(&write_and_read(format, &board), &board);
        }

        // A standard TOML parser must accept our TOML too.
        let table: toml::Table = Format::Toml.write(&board).parse().unwrap();
        prop_assert_eq!(table["species"][0]["name"].as_str(), Some(&*board.species()[0].name));
    }
}

#[test]
fn formulas_stay_text_in_csv() {
    let board = Board::new([Species::new("=1+1", 1)]).unwrap();
    assert!(Format::Csv.write(&board).contains("\n'=1+1,"));
}

#[test]
fn built_in_boards_have_something_to_earn_and_give_no_warnings() {
    for (named, _) in NamedBoard::built_in() {
        assert!(named.board.can_pay());
        let (_, warnings) = Format::Csv.read(&Format::Csv.write(&named.board)).unwrap();
        assert_eq!(warnings, []);
        assert_eq!(NamedBoard::open(&named.source).unwrap(), named);
    }
    assert_eq!(
        NamedBoard::open("generated:7").unwrap().board,
        Board::generate(7)
    );
}
