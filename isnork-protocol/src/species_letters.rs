//! The built-in convention that has one letter for each species.

use crate::convention::rank_by_value;
use crate::{Convention, Figures, Letter, Reading, Report, Word};
use ocean_core::Sight;

/// A convention with a one-letter word for each species. For example, C may mean "I see a clam".
///
/// Species are ranked by their happiness per individual, and only the top 26 get letters. A species
/// gets its [initial](Figures::initial) unless a higher-ranked species has taken that letter.
/// Otherwise it gets the first free letter.
///
/// A word carries no id or position. Listeners learn only that the creature is within sight of the
/// sender.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeciesLetters {
    /// For each letter of the alphabet, the index of the species that it names.
    species_by_letter: [Option<usize>; Letter::COUNT],
    sight: Sight,
}

impl SpeciesLetters {
    /// Assigns letters to the given species, for snorkelers who can see as far as `sight`.
    pub fn new(species: &[Figures], sight: Sight) -> Self {
        let mut species_by_letter = [None; Letter::COUNT];

        // The most valuable species choose first, and each takes its initial if that is free.
        let mut unassigned = Vec::new();
        for index in rank_by_value(species).into_iter().take(Letter::COUNT) {
            if let Some(initial) = species[index].initial
                && species_by_letter[initial.index()].is_none()
            {
                species_by_letter[initial.index()] = Some(index);
            } else {
                unassigned.push(index);
            }
        }

        // The other species take the remaining letters in alphabetical order.
        let free_letters = species_by_letter.iter_mut().filter(|owner| owner.is_none());
        for (owner, index) in free_letters.zip(unassigned) {
            *owner = Some(index);
        }

        Self {
            species_by_letter,
            sight,
        }
    }
}

impl Convention for SpeciesLetters {
    fn spell(&self, report: &Report) -> Option<Word> {
        let index = self
            .species_by_letter
            .iter()
            .position(|&owner| owner == Some(report.species))?;
        Word::from_number(index as u64, 1)
    }

    fn read(&self, word: &Word) -> Reading {
        match word.letters() {
            [] => Reading::Unfinished,
            [letter] => match self.species_by_letter[letter.index()] {
                Some(species) => Reading::Report(Report::of(species)),
                None => Reading::Nonsense,
            },
            _ => Reading::Nonsense,
        }
    }

    fn position_error(&self) -> f64 {
        self.sight.r()
    }
}
