//! Every entry against every other.

use super::{difference, label};
use crate::figures::{Unit, count, number};
use isnork_tournament::Standings;
use maud::{Markup, html};

pub(super) fn differences(standings: &Standings) -> Markup {
    let unit = Unit::of(&standings.description.terms);
    let cell = |row, column| {
        let lead = standings.lead(row, column)?;
        Some(
            html! { td.ahead[lead.low > 0.0].behind[lead.high < 0.0].noise[!lead.excludes_zero()] { (difference(&standings.description.terms, lead)) } },
        )
    };
    html! { @if standings.entries.len() > 1 {
        section.card #differences {
            h2 { "Paired differences" }
            p {
                "How much better each row did than each column on the same seeds, in "
                @if unit == Unit::Percent { "percentage points (pp)" } @else { (standings.description.terms.measure) }
                ". A lead whose 95% interval includes 0 is marked as noise."
            }
            (matrix(standings, cell))
        }
    } }
}

pub(super) fn duels(standings: &Standings) -> Markup {
    let dive = &standings.description.terms.trial;
    let cell = |row, column| {
        let (dives, scenarios) = (
            standings.dives_against(row, column),
            standings.scenarios_against(row, column),
        );
        let rate = dives.rate()?;
        Some(html! { td.ahead[rate > 0.5].behind[rate < 0.5] {
            (Unit::Percent.brief(rate)) "%"
            small { (number(dives.won as f64)) " of " (count(dives.total(), dive)) }
            @if dives.level > 0 { small { (number(dives.level as f64)) " level" } }
            @if scenarios.total() > 1 { small { (scenarios.won) " of " (count(scenarios.total(), "scenario")) } }
        } })
    };
    html! { @if standings.entries.len() > 1 {
        section.card #duels {
            h2 { "Who beats whom" }
            p { "How often each row beat each column on the same scenario and seed. In the rate, a level " (dive) " counts as half." }
            (matrix(standings, cell))
        }
    } }
}

fn matrix(standings: &Standings, cell: impl Fn(usize, usize) -> Option<Markup>) -> Markup {
    let entries = || super::leading(standings);
    html! { div.scroll { table.matrix.pinned {
        thead { tr { th {} @for (place, entry) in entries() { th { (label(place, entry)) } } } }
        tbody { @for (row, entry) in entries() { tr {
            th { (label(row, entry)) }
            @for (column, _) in entries() {
                @match (row != column).then(|| cell(row, column)).flatten() {
                    Some(cell) => (cell),
                    None => td.blank {},
                }
            }
        } } }
    } } }
}
