//! Opens the runs of this game that earlier releases stored.

use isnork_commands::migration::{Migration, Syntax};

use super::contest::Submarines;

impl Migration for Submarines {
    fn syntax(&self) -> Syntax {
        Syntax::of::<Self>()
    }
}
