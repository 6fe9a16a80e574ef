//! The report of a tournament, and the handout that each entry's authors get.

mod breakdown;
mod cells;
mod entries;
mod handout;
mod heat_maps;
mod pairs;
mod places;
mod ranking;
mod settings;
mod trends;
mod verdict;

pub use handout::{HANDOUT_REPLAYS, handout, handout_files, is_handout};

use isnork_text::spelling;
use isnork_tournament::Standings;
use maud::html;

use crate::figures::count;
use crate::{dives, remarks, report};
use cells::MOST_COMPARED;

/// Returns the HTML page that reports a tournament, in the words of the game's
/// [`Description`](isnork_tournament::Description).
///
/// If the outcomes have a column named `earned`, the page draws it in a stacked bar. The columns
/// after it are drawn as penalties, if subtracting them from `earned` gives the outcome's value.
pub fn tournament_report(standings: &Standings) -> String {
    let about = &standings.description;
    let dive_count = standings.entries.iter().map(|entry| entry.dives).sum();
    let body = html! {
        (verdict::section(standings))
        (ranking::section(standings))
        @if standings.entries.len() > MOST_COMPARED {
            p.note {
                "The comparisons below show the first " (MOST_COMPARED) " entries. "
                "rankings.csv and pairs.csv have all of them."
            }
        }
        (entries::losses(standings))
        div.pair {
            (places::other_measures(standings))
            (entries::parameters(standings))
        }
        (pairs::differences(standings))
        (pairs::win_rates(standings))
        (places::by_part(standings))
        (trends::section(standings))
        (heat_maps::section(standings))
        (breakdown::section(standings))
        (dives::failures(standings))
        (entries::best_and_worst_dives(standings))
        @if let Some(secret) = spelling::for_files(|| remarks::on_secret(standings)) {
            p.note.secret { (secret) }
        }
        (report::footer(about))
    };
    report::frame(format!("{} tournament", about.title), about)
        .fact(report::seeds(standings))
        .fact(count(dive_count, &about.terms.trial))
        .markup(body)
        .render()
}
