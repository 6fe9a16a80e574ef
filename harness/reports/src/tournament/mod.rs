//! The report of a tournament.

mod entries;
mod handout;
mod heat_maps;
mod pairs;
mod places;
mod ranking;
mod trends;

pub(crate) use entries::{extreme, failures};
pub use handout::{HANDOUT_REPLAYS, handout, handout_files, is_handout};

use crate::chart::Series;
use crate::figures::{MISSING, Unit, count, few_differ, identical};
use crate::report;
use isnork_tournament::{Description, Estimate, Scenario, Standing, Standings, Terms};
use maud::{Markup, html};

/// Tables and charts with a part for each entry show only this many.
const MOST_COMPARED: usize = 40;

/// The HTML file that reports a tournament, in the words of its [`Description`].
///
/// If the outcomes have a column `earned`, it is drawn as a bar against the losses: the next
/// columns, as far as they add up to the gap between it and the value.
pub fn tournament_report(standings: &Standings) -> String {
    let about = &standings.description;
    let dives = standings.entries.iter().map(|entry| entry.dives).sum();
    report::frame(format!("{} tournament", about.title), about)
        .fact(seeds(standings))
        .fact(count(dives, &about.terms.trial))
        .markup(html! {
            (ranking::verdict(standings))
            (ranking::table(standings))
            @if standings.entries.len() > MOST_COMPARED {
                p.note { "The comparisons below show the first " (MOST_COMPARED) " entries. rankings.csv and pairs.csv have all of them." }
            }
            (entries::losses(standings))
            div.pair { (places::other_measures(standings)) (entries::parameters(standings)) }
            (pairs::differences(standings))
            (pairs::duels(standings))
            (places::by_part(standings))
            (trends::plots(standings))
            (heat_maps::maps(standings))
            (entries::breakdown(standings))
            (entries::failures(standings))
            (entries::extremes(standings))
            @if let Some(secret) = crate::remarks::on_secret(standings) { p.note.secret { (secret) } }
            (report::conditions(about))
        })
        .render()
}

pub(crate) fn seeds(standings: &Standings) -> String {
    match standings.secret {
        Some(_) => count(standings.seeds, "secret seed"),
        None => format!(
            "{} from {}",
            count(standings.seeds, "seed"),
            standings.first_seed
        ),
    }
}

/// A value of the measure, over its interval.
pub(crate) fn level(unit: Unit, estimate: Option<Estimate>) -> Markup {
    html! { @match estimate {
        Some(it) => { strong { (unit.level(it.mean)) } small { (unit.level_interval(it)) } },
        None => strong { (MISSING) },
    } }
}

fn difference(terms: &Terms, lead: Estimate) -> Markup {
    let unit = Unit::of(terms);
    html! {
        (unit.difference(lead.mean)) @if unit == Unit::Percent { " pp" }
        @if let Some(identical) = identical(lead, terms) { small { (identical) } } @else {
            @if !lead.excludes_zero() { " " span.tag { "noise" } }
            small { (unit.difference_interval(lead)) }
            (caveat(lead))
        }
    }
}

/// The entries that get a column or a chart of their own, each with its place.
fn leading(standings: &Standings) -> impl Iterator<Item = (usize, &Standing)> {
    standings.entries.iter().enumerate().take(MOST_COMPARED)
}

fn caveat(estimate: Estimate) -> Markup {
    html! { @if let Some(few) = few_differ(estimate) { small { (few) } } }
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
