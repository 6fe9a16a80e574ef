//! The boards and the suite that are compiled into the program, from the crate's `boards` folder.

use creatures::Board;

use crate::Format;

/// The name by which users ask for the built-in suite.
pub(crate) const SUITE_NAME: &str = "builtin";

/// The text of the built-in suite's file.
pub(crate) const SUITE: &str = include_str!("../boards/builtin-suite.toml");

/// A built-in board that has not been parsed yet.
pub(crate) struct BuiltInBoard {
    /// The name by which users ask for the board.
    pub(crate) name: &'static str,
    /// One line that describes the board to users.
    pub(crate) description: &'static str,
    /// The text of the board's CSV file.
    csv: &'static str,
}

impl BuiltInBoard {
    /// Parses the board's CSV text.
    pub(crate) fn parse(&self) -> Board {
        let (board, _warnings) = Format::Csv
            .read(self.csv)
            .expect("built-in boards are valid");
        board
    }
}

/// Makes a [`BuiltInBoard`] from the file `boards/NAME.csv`.
macro_rules! board {
    ($name:literal, $description:literal) => {
        BuiltInBoard {
            name: $name,
            description: $description,
            csv: include_str!(concat!("../boards/", $name, ".csv")),
        }
    };
}

/// The built-in boards, in the order in which they are listed for users.
pub(crate) const BOARDS: &[BuiltInBoard] = &[
    board!(
        "reef",
        "A mixed reef: common life, a few rarities and some hazards"
    ),
    board!("treasure", "One fixed treasure among fixed hazards"),
    board!("whale", "One rare prize that moves"),
    board!("kraken", "A prize that is itself dangerous"),
    board!("swarm", "A dangerous swarm"),
    board!("crowded", "A crowded sea, with some danger everywhere"),
    board!("menagerie", "Hundreds of species, a few of each"),
    board!("lagoon", "No danger at all"),
];
