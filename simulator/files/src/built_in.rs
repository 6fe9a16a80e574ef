//! The boards and the suite that are compiled into the program, from the crate's `boards` folder.

use creatures::Board;

use crate::Format;

pub(crate) const SUITE_NAME: &str = "builtin";
pub(crate) const SUITE: &str = include_str!("../boards/builtin-suite.toml");

pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    csv: &'static str,
}

impl Entry {
    pub(crate) fn board(&self) -> Board {
        Format::Csv
            .read(self.csv)
            .expect("built-in boards are valid")
            .0
    }
}

macro_rules! entry {
    ($name:literal, $about:literal) => {
        Entry {
            name: $name,
            about: $about,
            csv: include_str!(concat!("../boards/", $name, ".csv")),
        }
    };
}

pub(crate) const BOARDS: &[Entry] = &[
    entry!(
        "reef",
        "A mixed reef: common life, a few rarities and some hazards"
    ),
    entry!("treasure", "One fixed treasure among fixed hazards"),
    entry!("whale", "One rare prize that moves"),
    entry!("kraken", "A prize that is itself dangerous"),
    entry!("swarm", "A dangerous swarm"),
    entry!("crowded", "A crowded sea, with some danger everywhere"),
    entry!("menagerie", "Hundreds of species, a few of each"),
    entry!("lagoon", "No danger at all"),
];
