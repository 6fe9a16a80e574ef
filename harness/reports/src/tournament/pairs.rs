//! The tables that compare every entry with every other entry.

use isnork_tournament::Standings;
use maud::{Markup, html};

use super::cells::{self, entry_headings, label, leading};
use crate::figures::{Unit, count, number};

/// Renders each entry's lead over each other entry.
pub(super) fn differences(standings: &Standings) -> Markup {
    if standings.entries.len() <= 1 {
        return Markup::default();
    }
    let terms = &standings.description.terms;
    let unit_name = match Unit::of(terms) {
        Unit::Percent => "percentage points (pp)",
        Unit::Plain => &terms.measure,
    };
    let cell = |row, column| {
        let lead = standings.lead(row, column)?;
        Some(html! {
            td.ahead[lead.low > 0.0].behind[lead.high < 0.0].noise[!lead.excludes_zero()] {
                (cells::lead(terms, lead))
            }
        })
    };
    html! {
        section.card #differences {
            h2 { "Paired differences" }
            p {
                "Each cell shows how much better the row’s entry did than the column’s entry on "
                "the same seeds, in " (unit_name) ". "
                "Blue is a clear lead, and orange is clearly behind. "
                "A lead whose 95% interval includes 0 is marked as noise."
            }
            (matrix(standings, cell))
        }
    }
}

/// Renders how often each entry beat each other entry.
pub(super) fn win_rates(standings: &Standings) -> Markup {
    if standings.entries.len() <= 1 {
        return Markup::default();
    }
    let dive = &standings.description.terms.trial;
    let cell = |row, column| {
        let dives = standings.dives_against(row, column);
        let scenarios = standings.scenarios_against(row, column);
        let rate = dives.rate()?;
        Some(html! {
            td.ahead[rate > 0.5].behind[rate < 0.5] {
                (Unit::Percent.brief(rate))
                small { (number(dives.won as f64)) " of " (count(dives.total(), dive)) }
                @if dives.level > 0 {
                    small { (number(dives.level as f64)) " tied" }
                }
                @if scenarios.total() > 1 {
                    small { (scenarios.won) " of " (count(scenarios.total(), "scenario")) }
                }
            }
        })
    };
    html! {
        section.card #duels {
            h2 { "Who beats whom" }
            p {
                "Each cell shows how often the row’s entry beat the column’s entry on the same "
                "scenario and seed. A tie counts as half a win. The small print counts the wins."
            }
            (matrix(standings, cell))
        }
    }
}

/// Renders a table with a row and a column for each entry. `cell` is given the indices of two
/// different entries, and returns their `td` element, or `None` to leave the cell blank.
fn matrix(standings: &Standings, cell: impl Fn(usize, usize) -> Option<Markup>) -> Markup {
    let cell_or_blank = |row, column| {
        let content = if row == column {
            None
        } else {
            cell(row, column)
        };
        content.unwrap_or_else(|| html! { td.blank {} })
    };
    html! {
        div.scroll {
            table.matrix.pinned {
                (entry_headings(standings))
                tbody {
                    @for (row, entry) in leading(standings) {
                        tr {
                            th { (label(row, entry)) }
                            @for (column, _) in leading(standings) { (cell_or_blank(row, column)) }
                        }
                    }
                }
            }
        }
    }
}
