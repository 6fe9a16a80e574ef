//! A custom convention with two-letter words.

use isnork::prelude::*;

/// The first letter names the species, and the second names one of 5 × 5 squares around the sender.
pub struct Squares {
    species: SpeciesLetters,
    /// The length of a square's side, in cells.
    square_size: f64,
    /// The sight radius, in cells.
    r: f64,
}

impl Squares {
    pub fn new(briefing: &Briefing, values: &Values) -> Self {
        let r = briefing.setting().r();
        let species = SpeciesLetters::new(&briefing.figures(), briefing.setting().sight());
        let square_size = values.real("spacing") * r;
        Self {
            species,
            square_size,
            r,
        }
    }
}

impl Convention for Squares {
    fn spell(&self, report: &Report) -> Option<Word> {
        // Columns and rows are numbered from 0 to 4. The sender is in the middle of number 2.
        let to_square = |cells: i32| {
            let squares = f64::from(cells) / self.square_size;
            (squares + 2.5).clamp(0.0, 4.0) as usize
        };
        let offset = report.offset?;
        let square = Letter::from_index(5 * to_square(offset.x) + to_square(offset.y))?;
        self.species.spell(report)?.followed_by(square)
    }

    fn read(&self, word: &Word) -> Reading {
        let &[species, square] = word.letters() else {
            return Reading::Unfinished;
        };
        // The creature is taken to be at the centre of its square.
        let to_cells = |number: usize| ((number as f64 - 2.0) * self.square_size).round() as i32;
        let offset = Cell::new(to_cells(square.index() / 5), to_cells(square.index() % 5));
        match self.species.read(&Word::from(species)) {
            Reading::Report(report) => Reading::Report(report.offset(offset)),
            _ => Reading::Nonsense,
        }
    }

    fn position_error(&self) -> f64 {
        // A creature can be in a corner of its square, or beyond the outermost squares.
        let to_corner = 0.7 * self.square_size;
        let to_edge_of_sight = self.r - 2.0 * self.square_size;
        to_corner.max(to_edge_of_sight)
    }
}

#[test]
fn every_word_can_be_read_back() -> Result<(), Box<dyn std::error::Error>> {
    let setting = Setting::new(30, 5.0, 7)?;
    let space = Space::new([Parameter::real("spacing", 0.1..=1.0, 0.4)])?;
    for (named, _) in NamedBoard::built_in() {
        let briefing = Briefing::new(setting, named.board);
        // The tuner may try any spacing within the bounds.
        for spacing in ["0.1", "0.25", "0.4", "1"] {
            let mut values = space.defaults();
            values.set("spacing", spacing)?;
            let squares = Squares::new(&briefing, &values);
            let species = briefing.figures();
            check_round_trip(&squares, &species, setting.sight(), setting.grid())?;
        }
    }
    Ok(())
}
