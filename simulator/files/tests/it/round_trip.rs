//! Tests that a board is unchanged after it has been written and read again, in every format.

use creatures::{Board, Species};
use isnork_files::{Format, NamedBoard};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn species() -> impl Strategy<Value = Species> {
    let name = "[-=+@'\"<&#\\\\aé🐠]([-=@'\",;|<>&#\\]\\\\a1é \t\n]{0,8}[a\"'1])?";
    (
        name,
        0..=Board::MAX_HAPPINESS,
        any::<[bool; 2]>(),
        0..5000_u32,
        0..3_u32,
    )
        .prop_map(|(name, happiness, [dangerous, moves], min, spread)| {
            Species::new(name, happiness)
                .dangerous(dangerous)
                .moves(moves)
                .count(min, min + spread)
        })
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_format_gives_back_the_board(species in prop::collection::vec(species(), 1..6)) {
        let board = Board::new(species).unwrap();
        for format in Format::ALL {
            prop_assert_eq!(&format.read(&format.write(&board)).unwrap().0, &board);
        }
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
fn built_in_boards_are_clean_and_pay() {
    for (named, _) in NamedBoard::built_in() {
        assert!(named.board.can_pay());
        assert_eq!(
            Format::Csv
                .read(&Format::Csv.write(&named.board))
                .unwrap()
                .1,
            []
        );
        assert_eq!(NamedBoard::open(&named.source).unwrap(), named);
    }
    assert_eq!(
        NamedBoard::open("generated:7").unwrap().board,
        Board::generate(7)
    );
}
