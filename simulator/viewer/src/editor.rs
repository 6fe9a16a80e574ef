//! Builds the board editor's page. The editor's behaviour is in `assets/editor/`.

use crate::footprint::Footprint;
use crate::{ceiling_by_count, ocean_page};
use creatures::Board;
use isnork_snorkeler::{Grid, Setting};
use serde::Serialize;

/// The limits and scoring rules that the editor needs, taken from the crates that enforce them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rules {
    /// The most species that a board can have.
    max_species: usize,
    /// The most creatures that a board can have, over all its species.
    max_creatures: u32,
    /// The most happiness that a species can have.
    max_happiness: u32,
    /// The largest grid size d that the board editor's preview accepts.
    max_d: u32,
    /// The largest number of snorkelers that the board editor's preview accepts.
    max_n: usize,
    /// The most that one snorkeler can earn from a species, as a multiple of its happiness, indexed
    /// by its number of creatures. See [`ceiling_by_count`].
    ceiling_by_count: Vec<f64>,
    /// The cells that are too close to a dangerous creature.
    danger: Footprint,
}

/// A species as the editor's form holds it, with its numbers as text.
///
/// The editor finds a board's stored drafts by a hash of this JSON. Changing the names or the order
/// of the fields would separate users' drafts from their boards.
#[derive(Serialize)]
struct SpeciesDraft<'a> {
    name: &'a str,
    happiness: String,
    dangerous: bool,
    moves: bool,
    min: String,
    max: String,
}

/// Returns the HTML of a board editor that starts from `board`. By default, the editor saves the
/// board as `<name>.toml`.
pub fn editor_page(name: &str, board: &Board) -> String {
    let rules = Rules {
        max_species: Board::MAX_SPECIES,
        max_creatures: Board::MAX_CREATURES,
        max_happiness: Board::MAX_HAPPINESS,
        max_d: Grid::MAX_D,
        max_n: Setting::MAX_N,
        ceiling_by_count: ceiling_by_count(),
        danger: Footprint::too_close(),
    };
    let species: Vec<_> = board
        .species()
        .iter()
        .map(|species| SpeciesDraft {
            name: &species.name,
            happiness: species.happiness.to_string(),
            dangerous: species.dangerous,
            moves: species.moves,
            min: species.min_count.to_string(),
            max: species.max_count.to_string(),
        })
        .collect();

    let page = with_modules!(
        ocean_page("Board editor".into()),
        "editor/backups.js",
        "editor/board.js",
        "editor/drafts.js",
        "editor/file.js",
        "editor/history.js",
        "editor/preview.js",
        "editor/recovery.js",
        "editor/rows.js",
    );
    page.fact(name)
        .style(include_str!("../assets/editor/editor.css"))
        .body(include_str!("../assets/editor/editor.html"))
        .data("name", &name)
        .data("rules", &rules)
        .data("species", &species)
        .script(include_str!("../assets/editor/main.js"))
        .render()
}
