//! Tables of losses. A loss is a part of the gap between a share and 100% that has one cause, such
//! as coming too close to a dangerous creature.

use isnork_tournament::{Description, Dive, LossChange, Losses};
use maud::{Markup, html};

use crate::chart::{Scale, Segment, Series, axis, gain_bar, stacked_bar};
use crate::dives;
use crate::figures::{Unit, capitalised, heading};
use crate::glossary;

/// An entry's table of losses by scenario shows at most this many scenarios, the worst first.
const MOST_SCENARIOS: usize = 12;

/// The heading of the sum of a row's losses.
const TOTAL: &str = "Total lost";

/// The losses of one entry or one scenario, which make one row of a table.
pub(crate) struct LossRow<'a> {
    pub(crate) label: &'a str,
    /// The share that is lost to each of [`Description::causes`].
    pub(crate) by_cause: &'a [f64],
}

impl LossRow<'_> {
    fn total(&self) -> f64 {
        self.by_cause.iter().sum()
    }
}

/// Returns the colour of the cause that has this index in [`Description::causes`].
fn series(cause: usize) -> Series {
    const FIRST_CAUSES: [Series; 5] = [Series(2), Series(4), Series(1), Series(3), Series(5)];
    FIRST_CAUSES.get(cause).copied().unwrap_or(Series(cause))
}

/// Renders a table with a column for each cause of loss, and a stacked bar in each row. `title` is
/// the heading of the column of labels.
pub(crate) fn by_cause(about: &Description, title: &str, rows: &[LossRow]) -> Markup {
    let unit = Unit::of(&about.terms);
    let scale = Scale::covering(unit, rows.iter().map(LossRow::total).chain([0.0]));
    let causes = shown_causes(about, rows);
    let title_of = |cause: usize| heading(&about.causes[cause].name);

    let render_row = |row: &LossRow| {
        let segments = causes.iter().map(|&cause| Segment {
            length: row.by_cause[cause],
            series: series(cause),
            tip: format!("{}: {}", title_of(cause), unit.level(row.by_cause[cause])),
        });
        html! {
            tr {
                th { (row.label) }
                td.bars { (stacked_bar(scale, segments)) }
                td.number data-name=(TOTAL) { strong { (unit.level(row.total())) } }
                @for &cause in &causes {
                    td.number.keyed data-name=(title_of(cause)) style=(series(cause).style()) {
                        (unit.level(row.by_cause[cause]))
                    }
                }
            }
        }
    };
    html! {
        div.scroll {
            table.pinned.dense.wrapped {
                thead {
                    tr {
                        th { (title) }
                        th.bars { (axis(scale)) }
                        th.number { (TOTAL) }
                        @for &cause in &causes {
                            th.number { (series(cause).swatch()) (title_of(cause)) }
                        }
                    }
                }
                tbody { @for row in rows { (render_row(row)) } }
            }
        }
    }
}

/// Renders the definitions of the causes that [`by_cause`] shows for these rows.
pub(crate) fn cause_definitions(about: &Description, rows: &[LossRow]) -> Markup {
    let causes = shown_causes(about, rows);
    glossary::columns(about, causes.iter().map(|&cause| &about.causes[cause].name))
}

/// Returns the indices of the causes that get a column. Most runs have no failed dives, so the
/// cause `failure` gets a column only if it cost something.
fn shown_causes(about: &Description, rows: &[LossRow]) -> Vec<usize> {
    let has_a_cost = |cause: usize| rows.iter().any(|row| row.by_cause[cause] != 0.0);
    (0..about.causes.len())
        .filter(|&cause| Some(cause) != about.failure_cause() || has_a_cost(cause))
        .collect()
}

/// Renders an entry's largest losses, and then a collapsed table of its losses in each scenario.
///
/// `replay_url` is given the index of a loss and a dive that shows the loss. It returns the address
/// of the dive's replay, if there is one.
pub(crate) fn largest(
    about: &Description,
    losses: &Losses,
    replay_url: impl Fn(usize, &Dive) -> Option<String>,
) -> Markup {
    let unit = Unit::of(&about.terms);
    let shown = &losses.by_item[..losses.by_item.len().min(Losses::SHOWN)];
    let scale = Scale::covering(unit, shown.iter().map(|loss| loss.share).chain([0.0]));
    let scenarios = scenario_rows(about, losses);
    let has_several_scenarios = scenarios.len() > 1;

    let rows = shown.iter().enumerate().map(|(index, loss)| {
        let link = loss.dive.as_ref().and_then(|dive| {
            let page = replay_url(index, dive)?;
            Some(dives::replay_link(dive, &format!("{page}{}", loss.anchor)))
        });
        let segment = Segment {
            length: loss.share,
            series: series(loss.cause),
            tip: loss.phrase(about),
        };
        html! {
            tr {
                th {
                    (capitalised(&loss.phrase(about)))
                    small {
                        @if has_several_scenarios {
                            "Costs most on " (about.scenarios[loss.scenario].label) ". "
                        }
                        @if let Some(link) = link { (link) }
                        @if loss.is_unavoidable() {
                            "All of it came at the start, before any player could avoid it."
                        }
                    }
                }
                td.number { strong { (unit.level(loss.share)) } }
                td.bars { (stacked_bar(scale, [segment])) }
            }
        }
    });
    html! {
        div.scroll {
            table.dense.largest {
                tbody { @for row in rows { (row) } }
            }
        }
        @if has_several_scenarios {
            details {
                summary {
                    @if scenarios.len() > MOST_SCENARIOS {
                        "The " (MOST_SCENARIOS) " scenarios with the largest losses"
                    } @else {
                        "The losses in each scenario"
                    }
                }
                (by_cause(about, "Scenario", &scenarios[..scenarios.len().min(MOST_SCENARIOS)]))
            }
        }
    }
}

/// Returns a row for each scenario whose losses are known, the largest total first.
fn scenario_rows<'a>(about: &'a Description, losses: &'a Losses) -> Vec<LossRow<'a>> {
    let mut rows = Vec::new();
    for (scenario, by_cause) in about.scenarios.iter().zip(&losses.by_scenario) {
        if let Some(by_cause) = by_cause {
            let label = &scenario.label;
            rows.push(LossRow { label, by_cause });
        }
    }
    rows.sort_by(|left, right| right.total().total_cmp(&left.total()));
    rows
}

/// Renders the section that compares what each cause of loss costs before and after a change to a
/// player. The two titles head the column for before and the column for after.
pub(crate) fn changes(
    about: &Description,
    before_title: &str,
    after_title: &str,
    changes: &[LossChange],
) -> Markup {
    if changes.is_empty() {
        return Markup::default();
    }
    let unit = Unit::of(&about.terms);
    let drawn_gains = changes
        .iter()
        .map(|change| change.gain)
        .filter(|gain| gain.identical_on.is_none());
    let scale = Scale::for_gains(unit, drawn_gains);

    let rows = about.causes.iter().zip(changes).map(|(cause, change)| {
        html! {
            tr {
                th { (heading(&cause.name)) }
                td.number { (unit.level(change.before)) }
                td.number { (unit.level(change.after)) }
                td.number { strong { (unit.difference(change.gain.mean)) } }
                td.number.muted { (unit.difference_interval(change.gain)) }
                td.bars {
                    @if change.gain.identical_on.is_none() { (gain_bar(scale, change.gain)) }
                }
            }
        }
    });
    let cause_names = about
        .causes
        .iter()
        .take(changes.len())
        .map(|cause| &cause.name);
    html! {
        section.card #losses {
            h2 { "Where the gain comes from" }
            p {
                "Each row shows how much of the " (about.terms.measure) " is lost to one cause, "
                "before and after the change. The gain is how much that loss shrank"
                (unit.difference_clause()) ". A hollow marker shows a gain that may be only noise."
            }
            div.scroll {
                table.dense.folded {
                    thead {
                        tr {
                            th { "Cause" }
                            th.number { (before_title) }
                            th.number { (after_title) }
                            th.number { "Gain" }
                            th.number { "95% interval" }
                            th.bars { (axis(scale)) }
                        }
                    }
                    tbody { @for row in rows { (row) } }
                }
            }
            (glossary::columns(about, cause_names))
        }
    }
}
