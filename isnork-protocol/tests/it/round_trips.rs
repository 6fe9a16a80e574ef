//! Checks that decoding a word gives back the report that was encoded.

use isnork_protocol::{
    Codebook, Convention, Figures, History, Letter, Listener, Reading, Report, Speaker,
    SpeciesLetters, Word, check_round_trip,
};
use ocean_core::{Cell, Direction, Grid, Sight};
use proptest::prelude::*;
use proptest::sample::Index;

/// The same facts as `Figures`, in fields that the tests can read.
#[derive(Clone, Copy, Debug)]
struct Species {
    happiness: u32,
    count: u32,
    moves: bool,
}

/// Generates a list of up to 300 species. Half of the lists have at most three.
fn species_list() -> impl Strategy<Value = Vec<Species>> {
    let species = || {
        (1..1000_u32, 1..40_u32, any::<bool>()).prop_map(|(happiness, count, moves)| Species {
            happiness,
            count,
            moves,
        })
    };
    prop_oneof![
        prop::collection::vec(species(), 1..4),
        prop::collection::vec(species(), 4..300)
    ]
}

fn figures(species: &[Species]) -> Vec<Figures> {
    species
        .iter()
        .map(|species| Figures::new(species.happiness, species.count).moves(species.moves))
        .collect()
}

fn word_of(letters: impl IntoIterator<Item = Letter>) -> Word {
    let mut word = Word::default();
    for letter in letters {
        word = word.followed_by(letter).unwrap();
    }
    word
}

fn sight(r: f64) -> Sight {
    Sight::new(r).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(512)
    })]

    #[test]
    fn a_word_carries_species_individual_and_position(
        species in species_list(),
        r in 2.1..40.0,
        [species_pick, id_pick, heading_pick] in any::<[Index; 3]>(),
        (angle, fraction_of_r) in (0.0..6.3_f64, 0.0..1.0),
    ) {
        let codebook = Codebook::new(&figures(&species), sight(r));
        let index = species_pick.index(species.len());
        let id = id_pick.index(species[index].count as usize) as u32;
        let distance: f64 = r * fraction_of_r;
        let offset = Cell::new((distance * angle.cos()) as i32, (distance * angle.sin()) as i32);
        // The ninth choice is an unknown heading.
        let heading = Direction::ALL.get(heading_pick.index(9)).copied();
        let sent = Report::of(index).id(id).offset(offset).heading(heading);
        let word = codebook.spell(&sent).unwrap();

        let Reading::Report(received) = codebook.read(&word) else {
            panic!("{word} is not a word");
        };
        prop_assert_eq!((received.species, received.id), (sent.species, sent.id));
        prop_assert!(received.heading.is_none() || received.heading == heading);

        let error = f64::from(received.offset.unwrap().distance_squared(offset)).sqrt();
        prop_assert!(error <= codebook.position_error() + 1e-9);
        prop_assert!(r >= 6.0 || error == 0.0);

        for length in 0..word.letters().len() {
            let prefix = word_of(word.letters()[..length].iter().copied());
            prop_assert_eq!(codebook.read(&prefix), Reading::Unfinished);
        }
    }

    #[test]
    fn any_letters_that_decode_to_a_report_are_the_word_for_that_report(
        species in species_list(),
        r in 2.1..40.0,
        letters in prop::collection::vec(0..26_usize, 0..=7),
    ) {
        let word = word_of(letters.into_iter().filter_map(Letter::from_index));
        let conventions: [&dyn Convention; 2] = [
            &Codebook::new(&figures(&species), sight(r)),
            &SpeciesLetters::new(&figures(&species), sight(r)),
        ];
        for convention in conventions {
            if let Reading::Report(report) = convention.read(&word) {
                prop_assert_eq!(convention.spell(&report), Some(word));
            }
        }
    }

    #[test]
    fn the_26_most_valuable_species_get_a_letter_each(species in species_list()) {
        let convention = SpeciesLetters::new(&figures(&species), sight(5.0));
        let (named, unnamed): (Vec<usize>, Vec<usize>) =
            (0..species.len()).partition(|&index| convention.spell(&Report::of(index)).is_some());
        prop_assert_eq!(named.len(), species.len().min(26));

        for &index in &named {
            let report = Report::of(index);
            let word = convention.spell(&report).unwrap();
            prop_assert_eq!(convention.read(&word), Reading::Report(report));

            // No species without a letter has more happiness per individual.
            for &other in &unnamed {
                let (winner, loser) = (species[index], species[other]);
                prop_assert!(loser.happiness * winner.count <= winner.happiness * loser.count);
            }
        }
    }
}

#[test]
fn the_built_in_conventions_pass_the_check_for_authors() {
    let species = [
        Figures::new(5, 20),
        Figures::new(500, 2).moves(true),
        Figures::new(0, 3),
        Figures::new(7, 0),
    ];
    // In the last setting, sight reaches beyond the walls.
    for (r, d) in [(2.5, 30), (5.0, 30), (12.0, 30), (9.0, 3)] {
        let (sight, grid) = (sight(r), Grid::new(d).unwrap());
        let conventions: [&dyn Convention; 3] = [
            &Codebook::new(&species, sight),
            &Codebook::new(&species, sight).within(grid),
            &SpeciesLetters::new(&species, sight),
        ];
        for convention in conventions {
            check_round_trip(convention, &species, sight, grid).unwrap();
        }
    }
}

#[test]
fn the_more_valuable_of_two_species_gets_their_shared_initial() {
    let starting_with_c = |happiness| Figures::new(happiness, 1).initial(Letter::from_char('c'));
    let convention = SpeciesLetters::new(&[starting_with_c(5), starting_with_c(50)], sight(5.0));

    let word_for = |species| convention.spell(&Report::of(species)).unwrap().to_string();
    assert_eq!(word_for(0), "A");
    assert_eq!(word_for(1), "C");
}

#[test]
fn a_lone_moving_creature_gets_two_letters_with_a_heading() {
    let codebook = Codebook::new(&[Figures::new(1000, 1).moves(true)], sight(3.0));
    let report = Report::of(0)
        .id(0)
        .offset(Cell::new(2, 2))
        .heading(Some(Direction::West));

    let word = codebook.spell(&report).unwrap();
    assert_eq!(word.letters().len(), 2);
    assert_eq!(codebook.read(&word), Reading::Report(report));
}

#[test]
fn the_largest_board_needs_five_letters() {
    let codebook = Codebook::new(&vec![Figures::new(1, 10); 10_000], sight(5.0));
    let last_creature = Report::of(9999).id(9).offset(Cell::new(0, 5));

    let word = codebook.spell(&last_creature).unwrap();
    assert_eq!(word.letters().len(), 5);
    assert_eq!(codebook.read(&word), Reading::Report(last_creature));
    assert_eq!(codebook.spell(&last_creature.id(10)), None);
}

#[test]
fn a_listener_locates_a_word_by_its_first_letter_and_drops_an_interrupted_word() {
    let codebook = Codebook::new(&[Figures::new(10, 100)], sight(5.0));
    let report = Report::of(0).id(7).offset(Cell::new(0, 4));
    let word = codebook.spell(&report).unwrap();

    // Snorkeler 1 starts the word, pauses, and sends all of it from minute 2 as she moves east.
    let mut presses = vec![Some(word.letters()[0]), None];
    presses.extend(word.letters().iter().copied().map(Some));

    let mut history = History::new(2);
    let mut listener = Listener::new(0..2);
    let mut all_heard = Vec::new();
    for (minute, letter) in (0..).zip(presses) {
        history.record_cells(&[Cell::BOAT, Cell::new(minute, 0)]);
        history.record_letters(&[None, letter]);
        listener.catch_up(&codebook, &history, |heard| all_heard.push(heard));
    }

    assert_eq!(all_heard.len(), 1);
    let heard = all_heard[0];
    assert_eq!(heard.sender, 1);
    assert_eq!(heard.minute, 2);
    assert_eq!(heard.report.id, Some(7));
    assert_eq!(heard.cell, Cell::new(2, 4));
}

#[test]
fn a_speaker_finishes_a_word_before_it_takes_the_next() {
    let word = |text: &str| word_of(text.chars().filter_map(Letter::from_char));
    let mut words = [Some(word("AB")), None, Some(word("C"))].into_iter();
    let mut speaker = Speaker::default();

    // A space stands for a minute without a letter.
    for expected in "AB C ".chars() {
        let pressed = speaker.letter(|| words.next().flatten());
        assert_eq!(pressed, Letter::from_char(expected));
    }
}
