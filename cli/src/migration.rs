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

    /// Makes a suite of empty boards, with the names and settings that a lab once described.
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

/// Parses the value that has this name in a list of names and values.
fn find<T: FromStr>(pairs: &[(String, String)], name: &str) -> Option<T> {
    let (_, value) = pairs.iter().find(|(known, _)| known == name)?;
    value.parse().ok()
}
