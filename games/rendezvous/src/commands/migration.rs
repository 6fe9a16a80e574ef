//! Opens the runs of this game that earlier releases stored.

use isnork_commands::migration::{Migration, Syntax};
use isnork_tournament::Run;

use super::contest::{MeasureOption, Rendezvous};

impl Migration for Rendezvous {
    fn syntax(&self) -> Syntax {
        Syntax::of::<Self>()
    }

    fn keep_former_defaults(&mut self, run: &Run) {
        // A stored run can be measured in rounds without `--measure` among its stored options.
        let in_rounds = ("--measure".to_owned(), "rounds".to_owned());
        if run.description.facts.contains(&in_rounds) {
            self.measure.get_or_insert(MeasureOption::Rounds);
        }
    }
}
