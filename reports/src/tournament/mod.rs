//! The report of a tournament.

mod entries;
mod heat_maps;
mod ranking;
mod trends;

pub(crate) use entries::failures;

use crate::chart::Series;
use crate::figures::count;
use crate::report;
use isnork_tournament::{Description, Scenario, Standing, Standings};
use maud::{Markup, html};

/// The HTML file that reports a tournament, in the words of its [`Description`].
///
/// If the outcomes have a column `earned`, it is drawn as a bar against the losses: the next
/// columns, as far as they add up to the gap between it and the value.
pub fn tournament_report(standings: &Standings) -> String {
    let about = &standings.description;
    let dives = standings.entries.iter().map(|entry| entry.dives).sum();
    report::frame(format!("{} tournament", about.title), about)
        .fact(format!(
            "{} from {}",
            count(standings.seeds, "seed"),
            standings.first_seed
        ))
        .fact(count(dives, &about.terms.trial))
        .markup(html! {
            (ranking::verdict(standings))
            (ranking::table(standings))
            div.pair { (ranking::differences(standings)) (entries::parameters(standings)) }
            (trends::plots(standings))
            (heat_maps::maps(standings))
            (entries::breakdown(standings))
            (entries::failures(standings))
            (entries::extremes(standings))
            (report::conditions(about))
        })
        .render()
}

/// An entry's name, after the marker that it has in every chart.
fn label(place: usize, entry: &Standing) -> Markup {
    Series(place).label(&entry.candidate.label)
}

/// The names of the settings that are not the same in all scenarios.
fn varying_settings(about: &Description) -> Vec<&str> {
    let common = Vec::from_iter(about.common_settings());
    (about
        .scenarios
        .iter()
        .take(1)
        .flat_map(|first| &first.settings))
    .filter(|setting| !common.contains(setting))
    .map(|(name, _)| name.as_str())
    .collect()
}

fn setting<'a>(scenario: &'a Scenario, name: &str) -> &'a str {
    scenario
        .settings
        .iter()
        .find(|setting| setting.0 == name)
        .map_or("", |setting| &setting.1)
}
