//! Opens the runs of iSnork that earlier releases stored.

use std::str::FromStr;

use creatures::Board;
use isnork_commands::migration::{Migration, Syntax};
use isnork_files::{NamedBoard, Suite};
use isnork_snorkeler::Setting;
use isnork_tournament::Description;

use crate::{Isnork, Scenarios};

impl Migration for Isnork {
    fn syntax(&self) -> Syntax {
        Syntax::of::<Scenarios>()
    }

    /// Makes a stand-in suite for a report on an old run whose board files are gone. The boards are
    /// empty, but have the names and settings that the run's description lists.
    fn imitate(&mut self, about: &Description) -> Option<()> {
        let mut boards = Vec::new();
        let mut settings = Vec::new();
        for scenario in &about.scenarios {
            let listed = &scenario.settings;

            let name: String = find(listed, "board")?;
            let mut board = NamedBoard::new(&name, Board::new([]).ok()?);
            let mut sources = self.scenarios.board_sources();
            if let Some(source) = sources.find(|path| path.file_stem() == Some(name.as_ref())) {
                board.source = source.display().to_string();
            }
            boards.push(board);

            let setting = Setting::new(find(listed, "d")?, find(listed, "r")?, find(listed, "n")?)
                .ok()?
                .with_rules(find(listed, "rules")?)
                .with_rescue_penalty(find(&about.facts, "rescue penalty")?);
            settings.push(setting);
        }

        self.scenarios.set_suite(Suite::new(boards, settings).ok()?);
        self.scenarios.mute = find(&about.facts, "mute")?;
        Some(())
    }
}

/// Looks up `name` in a list of name-value pairs, and parses its value.
fn find<T: FromStr>(pairs: &[(String, String)], name: &str) -> Option<T> {
    let (_, value) = pairs.iter().find(|(known, _)| known == name)?;
    value.parse().ok()
}
