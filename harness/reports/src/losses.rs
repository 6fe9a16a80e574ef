//! Why a share falls short of 1.

use crate::chart::{Scale, Series, axis, interval_bar, stacked_bar};
use crate::figures::{Unit, capitalised, heading};
use crate::tuning::{gain_scale, gain_series};
use isnork_tournament::{Description, Dive, LossChange, Losses};
use maud::{Markup, html};

/// An entry's table of scenarios has only those in which it loses most.
const MOST_SCENARIOS: usize = 12;

fn series(cause: usize) -> Series {
    Series([2, 4, 1, 3, 5].get(cause).copied().unwrap_or(cause))
}

/// A bar for each row, with a part for each cause.
pub(crate) fn by_cause(about: &Description, title: &str, rows: &[(&str, &[f64])]) -> Markup {
    let unit = Unit::of(&about.terms);
    let totals = rows.iter().map(|(_, shares)| shares.iter().sum());
    let scale = Scale::covering(unit, totals.chain([0.0]));
    // Most runs have no failures, and need no column for them.
    let is_shown = |&cause: &usize| {
        Some(cause) != about.failure_cause() || rows.iter().any(|(_, shares)| shares[cause] != 0.0)
    };
    let causes: Vec<usize> = (0..about.causes.len()).filter(is_shown).collect();
    let title_of = |cause: usize| heading(&about.causes[cause].name);
    html! { div.scroll { table.pinned.dense {
        thead { tr {
            th { (title) } th.bars { (axis(scale)) } th.number { "Lost" }
            @for &cause in &causes {
                th.number { span.swatch style=(series(cause).style()) {} (title_of(cause)) }
            }
        } }
        tbody { @for (name, shares) in rows { tr {
            th { (name) }
            td.bars { (stacked_bar(scale, causes.iter().map(|&cause| {
                (shares[cause], series(cause), format!("{}: {}", title_of(cause), unit.level(shares[cause])))
            }))) }
            td.number { strong { (unit.level(shares.iter().sum())) } }
            @for &cause in &causes { td.number { (unit.level(shares[cause])) } }
        } } }
    } } }
}

/// An entry's largest losses, each with a link to the replay that `address` gives for its place.
pub(crate) fn largest(
    about: &Description,
    losses: &Losses,
    address: impl Fn(usize, &Dive) -> Option<String>,
) -> Markup {
    let unit = Unit::of(&about.terms);
    let shown = &losses.by_item[..losses.by_item.len().min(Losses::SHOWN)];
    let scale = Scale::covering(unit, shown.iter().map(|it| it.share).chain([0.0]));
    let scenarios = about.scenarios.iter().zip(&losses.by_scenario);
    let mut rows = Vec::from_iter(
        scenarios.filter_map(|(it, shares)| Some((it.label.as_str(), shares.as_deref()?))),
    );
    rows.sort_by(|a, b| b.1.iter().sum::<f64>().total_cmp(&a.1.iter().sum()));
    html! {
        div.scroll { table.dense.largest { tbody { @for (place, loss) in shown.iter().enumerate() { tr {
            th {
                (capitalised(&loss.phrase(about)))
                small {
                    @if rows.len() > 1 { "Most on " (about.scenarios[loss.scenario].label) ". " }
                    @if let Some((dive, page)) = loss.dive.as_ref().and_then(|it| Some((it, address(place, it)?))) {
                        a href={ (page) (loss.anchor) } { "Watch it" }
                        @if dive.replay.as_ref().is_some_and(|it| !it.is_faithful) { " (played again for the replay, it ended otherwise)" }
                    }
                }
            }
            td.number { strong { (unit.level(loss.share)) } }
            td.bars { (stacked_bar(scale, [(loss.share, series(loss.cause), loss.phrase(about))].into_iter())) }
        } } } } }
        @if rows.len() > 1 { details {
            summary { @if rows.len() > MOST_SCENARIOS { "The " (MOST_SCENARIOS) " scenarios that lose most" } @else { "By scenario" } }
            (by_cause(about, "Scenario", &rows[..rows.len().min(MOST_SCENARIOS)]))
        } }
    }
}

/// What each cause costs two candidates, whose columns have these `titles`.
pub(crate) fn changes(about: &Description, titles: [&str; 2], changes: &[LossChange]) -> Markup {
    let unit = Unit::of(&about.terms);
    let scale = gain_scale(
        unit,
        changes
            .iter()
            .map(|it| it.gain)
            .filter(|it| it.identical_on.is_none()),
    );
    html! { @if !changes.is_empty() {
        section.card #losses {
            h2 { "Where the gain comes from" }
            p { "What each cause costs, as a " (about.terms.measure) ", with the gain's 95% interval. A hollow marker may be only noise." }
            div.scroll { table.dense.folded {
                thead { tr {
                    th { "Cause" } @for title in titles { th.number { (title) } }
                    th.number { "Gain" } th.number { "Interval" } th.bars { (axis(scale)) }
                } }
                tbody { @for (cause, change) in about.causes.iter().zip(changes) { tr {
                    th { (heading(&cause.name)) }
                    td.number { (unit.level(change.before)) }
                    td.number { (unit.level(change.after)) }
                    td.number { strong { (unit.difference(change.gain.mean)) } }
                    td.number.muted { (unit.difference_interval(change.gain)) }
                    td.bars { @if change.gain.identical_on.is_none() { (interval_bar(scale, change.gain, gain_series(change.gain))) } }
                } } }
            } }
        }
    } }
}
