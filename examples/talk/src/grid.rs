//! Two letters: the species, and one of 5 × 5 squares round the sender.

use isnork::prelude::*;

pub struct Squares {
    species: SpeciesLetters,
    side: f64,
    r: f64,
}

impl Squares {
    pub fn new(briefing: &Briefing, values: &Values) -> Self {
        let r = briefing.setting().r();
        let species = SpeciesLetters::new(&briefing.figures(), briefing.setting().sight());
        let side = values.real("spacing") * r;
        Self { species, side, r }
    }
}

impl Convention for Squares {
    fn spell(&self, report: &Report) -> Option<Word> {
        let square = |cells: i32| (f64::from(cells) / self.side + 2.5).clamp(0.0, 4.0) as usize;
        let offset = report.offset?;
        let place = Letter::from_index(5 * square(offset.x) + square(offset.y))?;
        self.species.spell(report)?.followed_by(place)
    }

    fn read(&self, word: &Word) -> Reading {
        let &[first, place] = word.letters() else {
            return Reading::Unfinished;
        };
        let cells = |square: usize| ((square as f64 - 2.0) * self.side).round() as i32;
        let offset = Cell::new(cells(place.index() / 5), cells(place.index() % 5));
        match self.species.read(&first.into()) {
            Reading::Report(report) => Reading::Report(report.offset(offset)),
            _ => Reading::Nonsense,
        }
    }

    fn position_error(&self) -> f64 {
        (0.7 * self.side).max(self.r - 2.0 * self.side)
    }
}
