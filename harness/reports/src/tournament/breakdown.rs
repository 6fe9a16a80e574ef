//! The table of each entry's average dive, with the mean of every column that the game reports.

use isnork_tournament::{Description, Standing, Standings};
use maud::{Markup, html};

use crate::chart::{Scale, Segment, Series, axis, stacked_bar};
use crate::figures::{MISSING, Unit, duration, heading, number};
use crate::glossary;

/// The colours of the penalties in a stacked bar.
const PENALTY_SERIES: [Series; 3] = [Series(1), Series(3), Series(6)];

/// One of the game's columns that is drawn in the stacked bar.
struct StackedColumn {
    /// The column's index in [`Description::columns`].
    index: usize,
    /// Whether the column is subtracted from the value, and so is drawn to the left of 0.
    is_penalty: bool,
    series: Series,
}

impl StackedColumn {
    /// Returns what the column adds to the entry's mean value, which is negative for a penalty.
    fn contribution(&self, entry: &Standing) -> f64 {
        let mean = entry.column_means[self.index];
        if self.is_penalty { -mean } else { mean }
    }
}

/// Renders the table of each entry's average dive, with the mean of every column that the game
/// reports.
pub(super) fn section(standings: &Standings) -> Markup {
    let about = &standings.description;
    let stacked = stacked_columns(standings);
    let scale = bar_scale(standings, &stacked);
    let counts_failures = standings
        .entries
        .iter()
        .any(|entry| entry.counted > entry.dives - entry.failure_count);
    html! {
        section.card #breakdown {
            h2 { "The average " (about.terms.trial) }
            p {
                "These are ordinary means over all the scenarios, so scenarios with large "
                "figures have more influence."
                @if stacked.len() > 1 { " In the bars, penalties lie to the left of 0." }
                @if counts_failures {
                    " The means include failed " (about.terms.trial) "s, with the figures that "
                    "they count as, so a figure here may be the result of a failure."
                }
            }
            div.scroll {
                table.pinned.wrapped {
                    thead { (headings(about, &stacked, scale)) }
                    tbody {
                        @for entry in &standings.entries { (row(about, entry, &stacked, scale)) }
                    }
                }
            }
            (glossary::columns(about, about.columns.iter()))
        }
    }
}

/// Returns the columns that make up the stacked bar. They are `earned`, and the longest run of
/// columns after it that can be subtracted from `earned` to give every entry's mean value. There is
/// no bar if the game has no such columns.
fn stacked_columns(standings: &Standings) -> Vec<StackedColumn> {
    let columns = &standings.description.columns;
    let Some(earned) = columns.iter().position(|name| name == "earned") else {
        return Vec::new();
    };
    let adds_up = |entry: &Standing, last: usize| {
        let income = entry.column_means[earned];
        let penalties: f64 = entry.column_means[earned + 1..=last].iter().sum();
        let rounding_error = 1e-9 * (income.abs() + penalties.abs());
        entry.counted == 0 || (income - penalties - entry.mean_value).abs() <= rounding_error
    };
    let all_add_up = |&last: &usize| standings.entries.iter().all(|entry| adds_up(entry, last));
    let Some(last) = (earned..columns.len()).rfind(all_add_up) else {
        return Vec::new();
    };

    let mut stacked = vec![StackedColumn {
        index: earned,
        is_penalty: false,
        series: Series(0),
    }];
    for (index, series) in (earned + 1..=last).zip(PENALTY_SERIES.into_iter().cycle()) {
        stacked.push(StackedColumn {
            index,
            is_penalty: true,
            series,
        });
    }
    stacked
}

/// Returns a scale that covers both ends of every entry's bar.
fn bar_scale(standings: &Standings, stacked: &[StackedColumn]) -> Scale {
    let mut ends = vec![0.0];
    for entry in &standings.entries {
        let (mut left_end, mut right_end) = (0.0, 0.0);
        for column in stacked {
            if column.is_penalty {
                left_end += column.contribution(entry);
            } else {
                right_end += column.contribution(entry);
            }
        }
        ends.extend([left_end, right_end]);
    }
    Scale::covering(Unit::Plain, ends)
}

fn headings(about: &Description, stacked: &[StackedColumn], scale: Scale) -> Markup {
    let title = |name: &str| {
        html! {
            (heading(name))
            @if let Some(unit) = about.units.get(name) { small { (unit) } }
        }
    };
    html! {
        tr {
            th { "Entry" }
            @if !stacked.is_empty() { th.bars { (axis(scale)) } }
            th.number { (title(&about.terms.value)) }
            @for (index, name) in about.columns.iter().enumerate() {
                th.number {
                    @if let Some(column) = stacked.iter().find(|column| column.index == index) {
                        (column.series.swatch())
                    }
                    (title(name))
                }
            }
            th.number { "Time" }
        }
    }
}

fn row(about: &Description, entry: &Standing, stacked: &[StackedColumn], scale: Scale) -> Markup {
    let format_mean = |mean: f64| {
        if entry.counted > 0 {
            number(mean)
        } else {
            MISSING.into()
        }
    };
    // Where the table has little room it has no headings, so each figure carries its own name.
    let name_with_unit = |name: &str| match about.units.get(name) {
        Some(unit) => format!("{} ({unit})", heading(name)),
        None => heading(name),
    };
    let segments = stacked.iter().map(|column| {
        let name = heading(&about.columns[column.index]);
        Segment {
            length: column.contribution(entry),
            series: column.series,
            tip: format!("{name}: {}", format_mean(entry.column_means[column.index])),
        }
    });
    html! {
        tr {
            th { (entry.candidate.label) }
            @if !stacked.is_empty() { td.bars { (stacked_bar(scale, segments)) } }
            td.number data-name=(name_with_unit(&about.terms.value)) {
                strong { (format_mean(entry.mean_value)) }
            }
            @for (index, (name, &mean)) in about.columns.iter().zip(&entry.column_means).enumerate() {
                @let column = stacked.iter().find(|column| column.index == index);
                @let style = column.map(|column| column.series.style());
                td.number.keyed[column.is_some()] data-name=(name_with_unit(name)) style=[style] {
                    (format_mean(mean))
                }
            }
            td.number data-name="Time" { (duration(entry.seconds_per_dive)) }
        }
    }
}
