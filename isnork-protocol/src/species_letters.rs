use crate::convention::rank_by_value;
use crate::{Convention, Figures, Letter, Reading, Report, Word};
use ocean_core::Sight;

/// One letter for each species: C says "I see a clam".
///
/// A species gets its initial unless a worthier one has it, and otherwise the first free letter.
/// Of more than 26 species, the 26 with the most happiness per individual get letters.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeciesLetters {
    species_by_letter: [Option<usize>; Letter::COUNT],
    sight: Sight,
}

impl SpeciesLetters {
    /// The letters for these species, among snorkelers with this sight.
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
