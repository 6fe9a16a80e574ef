//! What is spelt is what is read.

use isnork_protocol::{
    Codebook, Convention, Figures, History, Letter, Listener, Reading, Report, Speaker,
    SpeciesLetters, Word,
};
use ocean_core::{Cell, Direction, Sight};
use proptest::prelude::*;
use proptest::sample::Index;

/// The happiness, the count and whether it moves, for up to 300 species.
fn species() -> impl Strategy<Value = Vec<(u32, u32, bool)>> {
    let one = || (1..1000_u32, 1..40_u32, any::<bool>());
    prop_oneof![
        prop::collection::vec(one(), 1..4),
        prop::collection::vec(one(), 4..300)
    ]
}

fn figures(species: &[(u32, u32, bool)]) -> Vec<Figures> {
    species
        .iter()
        .map(|&(happiness, count, moves)| Figures::new(happiness, count).moves(moves))
        .collect()
}

fn word(letters: impl IntoIterator<Item = Letter>) -> Word {
    letters
        .into_iter()
        .try_fold(Word::default(), Word::followed_by)
        .unwrap()
}

fn sight(r: f64) -> Sight {
    Sight::new(r).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(512) })]

    #[test]
    fn a_word_carries_species_individual_and_position(species in species(), r in 2.1..40.0, picks in any::<[Index; 3]>(), (angle, reach) in (0.0..6.3_f64, 0.0..1.0)) {
        let codebook = Codebook::new(&figures(&species), sight(r));
        let index = picks[0].index(species.len());
        let offset = Cell::new((r * reach * angle.cos()) as i32, (r * reach * angle.sin()) as i32);
        let heading = Direction::ALL.get(picks[2].index(9)).copied();
        let said = Report::of(index).id(picks[1].index(species[index].1 as usize) as u32).offset(offset).heading(heading);
        let spelt = codebook.spell(&said).unwrap();

        let Reading::Report(read) = codebook.read(&spelt) else { panic!("{spelt} is no word") };
        prop_assert_eq!((read.species, read.id), (said.species, said.id));
        prop_assert!(read.heading.is_none() || read.heading == heading);
        let error = f64::from(read.offset.unwrap().distance_squared(offset)).sqrt();
        prop_assert!(error <= codebook.position_error() + 1e-9 && (r >= 6.0 || error == 0.0));
        for length in 0..spelt.letters().len() {
            prop_assert_eq!(codebook.read(&word(spelt.letters()[..length].iter().copied())), Reading::Unfinished);
        }
    }

    #[test]
    fn any_letters_are_nonsense_or_spell_themselves(species in species(), r in 2.1..40.0, letters in prop::collection::vec(0..26_usize, 0..=7)) {
        let letters = word(letters.into_iter().filter_map(Letter::from_index));
        let conventions: [&dyn Convention; 2] = [&Codebook::new(&figures(&species), sight(r)), &SpeciesLetters::new(&figures(&species), sight(r))];
        for convention in conventions {
            if let Reading::Report(report) = convention.read(&letters) {
                prop_assert_eq!(convention.spell(&report), Some(letters));
            }
        }
    }

    #[test]
    fn the_worthiest_26_species_get_a_letter_each(species in species()) {
        let letters = SpeciesLetters::new(&figures(&species), sight(5.0));
        let (named, unnamed): (Vec<usize>, Vec<usize>) = (0..species.len()).partition(|&index| letters.spell(&Report::of(index)).is_some());
        prop_assert_eq!(named.len(), species.len().min(26));
        for &index in &named {
            prop_assert_eq!(letters.read(&letters.spell(&Report::of(index)).unwrap()), Reading::Report(Report::of(index)));
            prop_assert!(unnamed.iter().all(|&other| species[other].0 * species[index].1 <= species[index].0 * species[other].1));
        }
    }
}

#[test]
fn c_is_for_clam_unless_a_worthier_species_has_it() {
    let named = |happiness| Figures::new(happiness, 1).initial(Letter::from_char('c'));
    let letters = SpeciesLetters::new(&[named(5), named(50)], sight(5.0));
    assert_eq!(
        [0, 1].map(|index| letters.spell(&Report::of(index)).unwrap().to_string()),
        ["A", "C"]
    );
}

#[test]
fn a_lone_prize_has_a_heading_and_the_largest_board_five_letters() {
    let report = Report::of(0)
        .id(0)
        .offset(Cell::new(2, 2))
        .heading(Some(Direction::West));
    let lone = Codebook::new(&[Figures::new(1000, 1).moves(true)], sight(3.0));
    assert_eq!(
        lone.spell(&report)
            .map(|word| (word.letters().len(), lone.read(&word))),
        Some((2, Reading::Report(report)))
    );
    let largest = Codebook::new(&vec![Figures::new(1, 10); 10_000], sight(5.0));
    let last = Report::of(9999).id(9).offset(Cell::new(0, 5));
    assert_eq!(
        largest
            .spell(&last)
            .map(|word| (word.letters().len(), largest.read(&word))),
        Some((5, Reading::Report(last)))
    );
    assert_eq!(largest.spell(&last.id(10)), None);
}

#[test]
fn a_listener_places_a_word_by_its_first_letter_and_drops_a_broken_one() {
    let codebook = Codebook::new(&[Figures::new(10, 100)], sight(5.0));
    let spelt = codebook
        .spell(&Report::of(0).id(7).offset(Cell::new(0, 4)))
        .unwrap();
    let broken = [Some(spelt.letters()[0]), None];
    let (mut history, mut listener, mut heard) = (History::new(2), Listener::new(0..2), Vec::new());
    for (minute, letter) in (0..).zip(
        broken
            .into_iter()
            .chain(spelt.letters().iter().copied().map(Some)),
    ) {
        history.record_cells(&[Cell::BOAT, Cell::new(minute, 0)]);
        history.record_letters(&[None, letter]);
        listener.catch_up(&codebook, &history, |word| {
            heard.push((word.sender, word.minute, word.report.id, word.cell))
        });
    }
    assert_eq!(heard, [(1, 2, Some(7), Cell::new(2, 4))]);
}

#[test]
fn a_speaker_finishes_a_word_before_it_takes_the_next() {
    let letter = |it| Letter::from_char(it).unwrap();
    let long = Word::from(letter('A')).followed_by(letter('B'));
    let mut words = [long, None, Some(letter('C').into())].into_iter();
    let mut speaker = Speaker::default();
    let pressed = [(); 5].map(|()| speaker.letter(|| words.next().flatten()));
    assert_eq!(pressed, ['A', 'B', ' ', 'C', ' '].map(Letter::from_char));
}
