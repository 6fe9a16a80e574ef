//! iSnork's replay page and board editor. Each is a single HTML file that opens from disk.
//!
//! [`Replay`] records a dive and returns a page that plays the dive back. [`editor_page`] returns a
//! page that edits a board. The pages' scripts, styles and markup are in the crate's `assets/`.
//!
//! ```
//! use creatures::{Board, Species};
//! use isnork_dive::Dive;
//! use isnork_snorkeler::{Action, Fault, Setting, Snorkeler, Team, View};
//! use isnork_viewer::{Replay, editor_page};
//!
//! struct Floater;
//!
//! impl Snorkeler for Floater {
//!     fn act(&mut self, _: &View) -> Result<Action, Fault> {
//!         Ok(Action::WAIT)
//!     }
//! }
//!
//! let board = Board::new([Species::new("Wrasse", 8).moves(true).count(40, 40)])?;
//! let dive = Dive::new(&board, Setting::new(10, 5.0, 2)?, 1);
//! let team = Team::new(|_| Floater);
//!
//! let mut replay = Replay::new(&dive, &team).title("Floating in the lagoon");
//! let outcome = dive.play_recorded(&team, &mut replay)?;
//! assert!(replay.page(&outcome).contains("Wrasse"));
//! assert!(editor_page("lagoon", &board).contains("Wrasse"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// Embeds scripts from `assets/` in a page as ES modules. A script imports `assets/FILE` by the
/// name `viewer/FILE`.
macro_rules! with_modules {
    ($page:expr, $($file:literal),+ $(,)?) => {
        $page$(.module(concat!("viewer/", $file), include_str!(concat!("../assets/", $file))))+
    };
}

mod editor;
mod footprint;
mod recording;
mod replay;
mod thoughts;

pub use editor::editor_page;
pub use replay::Replay;

use isnork_page::Page;
use scoring::{PAYING_PLACES, Stock};

/// Creates a page with the scripts and styles that the replay and the editor share.
fn ocean_page(title: String) -> Page {
    with_modules!(Page::new(title), "glyphs.js", "pager.js")
        .style(include_str!("../assets/ocean.css"))
}

/// Returns the most that one snorkeler can earn from a species, as a multiple of the species'
/// happiness. Element `i` is for a species with `i` creatures. The last element also applies to any
/// larger count, because further creatures pay nothing.
fn ceiling_by_count() -> Vec<f64> {
    let ceiling = |count| Stock::new(1, false, count).ceiling().to_f64();
    (0..=PAYING_PLACES).map(ceiling).collect()
}
