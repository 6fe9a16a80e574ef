//! Tests of `Pod::speaking`, which gives `pod` a convention that the user supplies.

use creatures::Board;
use isnork_dive::{Dive, Frame};
use isnork_protocol::{Convention, Letter, Reading, Report, SpeciesLetters, Word};
use isnork_snorkeler::{Briefing, Cell, Rules, Setting, Strategy, Values};
use strategies::Pod;

fn dive(seed: u64) -> Dive {
    let setting = Setting::new(20, 4.0, 4).unwrap();
    Dive::new(&Board::generate(seed), setting, seed)
}

fn defaults(strategy: &dyn Strategy) -> Values {
    strategy.parameters(Rules::Standard).defaults()
}

/// Where the snorkelers were in one minute, and the letters that they pressed.
#[derive(Debug, PartialEq)]
struct Minute {
    cells: Vec<Cell>,
    letters: Vec<Option<Letter>>,
}

/// Plays `dive`, and returns every minute of it.
fn minutes(dive: &Dive, strategy: &dyn Strategy, values: &Values) -> Vec<Minute> {
    let mut minutes = Vec::new();
    let mut record = |frame: &Frame| {
        minutes.push(Minute {
            cells: frame.snorkelers().to_vec(),
            letters: frame.letters().to_vec(),
        });
    };
    let team = strategy.team(dive.briefing(), values);
    dive.play_recorded(&team, &mut record).unwrap();
    minutes
}

#[test]
fn species_letters_from_outside_play_as_pods_own_do() {
    let letters = |briefing: &Briefing, _: &Values| {
        SpeciesLetters::new(&briefing.figures(), briefing.setting().sight())
    };
    let outside = Pod::speaking("outside", Vec::new(), letters).unwrap();
    let mut with_species_letters = defaults(&Pod);
    with_species_letters.set("convention", "species").unwrap();

    for dive in (0..4).map(dive) {
        assert_eq!(
            minutes(&dive, &outside, &defaults(&outside)),
            minutes(&dive, &Pod, &with_species_letters)
        );
    }
}

/// A broken convention. It reads every word as an individual that does not exist, far outside the
/// ocean, and of a species that may not exist either.
struct Garbled {
    species: usize,
}

impl Convention for Garbled {
    fn spell(&self, _: &Report) -> Option<Word> {
        Letter::from_char('A').map(Word::from)
    }

    fn read(&self, _: &Word) -> Reading {
        Reading::Report(
            Report::of(self.species)
                .id(u32::MAX)
                .offset(Cell::new(9999, -9999)),
        )
    }

    fn position_error(&self) -> f64 {
        f64::NAN
    }
}

#[test]
fn a_convention_that_misreads_strands_nobody() {
    for species in [0, 9999] {
        let pod = Pod::speaking("garbled", Vec::new(), move |_, _| Garbled { species }).unwrap();
        for dive in (0..4).map(dive) {
            let team = pod.team(dive.briefing(), &defaults(&pod));
            assert_eq!(dive.play(&team).unwrap().stranded, 0);
        }
    }
}
