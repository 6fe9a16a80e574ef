use crate::footprint::Footprint;
use crate::{ceiling_by_count, ocean_page};
use creatures::Board;
use isnork_snorkeler::{Grid, Setting};
use serde::Serialize;

/// The limits and pay that the editor shows, taken from the crates that enforce them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rules {
    max_species: usize,
    max_creatures: u32,
    max_happiness: u32,
    max_d: u32,
    max_n: usize,
    ceiling_by_count: Vec<f64>,
    danger: Footprint,
}

#[derive(Serialize)]
struct Species<'a> {
    name: &'a str,
    happiness: String,
    dangerous: bool,
    moves: bool,
    min: String,
    max: String,
}

/// The HTML file of an editor that starts from `board` and saves it as `<name>.toml`.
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
    let species = board.species().iter().map(|species| Species {
        name: &species.name,
        happiness: species.happiness.to_string(),
        dangerous: species.dangerous,
        moves: species.moves,
        min: species.min_count.to_string(),
        max: species.max_count.to_string(),
    });
    let page = with_modules!(
        ocean_page("Board editor".into()),
        "editor/backups.js",
        "editor/board.js",
        "editor/drafts.js",
        "editor/file.js",
        "editor/history.js",
        "editor/preview.js",
        "editor/rows.js",
    );
    page.fact(name)
        .style(include_str!("../assets/editor/editor.css"))
        .body(include_str!("../assets/editor/editor.html"))
        .data("name", &name)
        .data("rules", &rules)
        .data("species", &species.collect::<Vec<_>>())
        .script(include_str!("../assets/editor/main.js"))
        .render()
}
