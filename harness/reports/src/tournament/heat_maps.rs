//! Heat maps of each entry's result in each scenario.

use std::collections::HashMap;

use isnork_tournament::{Description, Goal, Standing, Standings};
use maud::{Markup, html};

use super::cells::{entry_headings, label, leading};
use super::settings::{setting, varying_settings};
use crate::figures::{MISSING, Unit, heading};

/// If the largest result is more than this many times the smallest, the shades follow the
/// logarithms of the results.
const WIDE_RANGE: f64 = 20.0;

/// The shades span at least this range of shares, so that similar shares get similar shades.
const LEAST_SHARE_RANGE: f64 = 0.25;

/// The width of a grid's row labels, in pixels.
const LABEL_WIDTH: usize = 130;

/// The width of one of a grid's columns, in pixels.
const COLUMN_WIDTH: usize = 42;

/// Renders a grid of scenarios for each entry. If the scenarios do not form a grid, renders one
/// table with a row for each scenario and a column for each entry.
pub(super) fn section(standings: &Standings) -> Markup {
    let about = &standings.description;
    let shading = Shading::new(standings);
    html! {
        section.card #heat-maps {
            h2 { (heading(&about.terms.measure)) " by scenario" }
            p {
                @if shading.unit == Unit::Percent { "Orange marks a result below 0. " }
                "A stronger blue is better, on one scale for all entries."
                @if standings.has_several_scenarios() {
                    " The tables of ranks above give the intervals of these figures."
                }
            }
            @if let Some(grid) = Grid::new(about) {
                (grid_for_each_entry(standings, &grid, &shading))
            } @else {
                (single_table(standings, &shading))
            }
        }
    }
}

fn grid_for_each_entry(standings: &Standings, grid: &Grid, shading: &Shading) -> Markup {
    let least_width = LABEL_WIDTH + COLUMN_WIDTH * grid.columns.len();
    html! {
        div.multiples style={ "--least:" (least_width) "px" } {
            @for (place, entry) in leading(standings) {
                div {
                    h3 { (label(place, entry)) }
                    div.scroll {
                        table.matrix {
                            (grid.head())
                            (grid.body(&standings.description, entry, shading))
                        }
                    }
                }
            }
        }
    }
}

fn single_table(standings: &Standings, shading: &Shading) -> Markup {
    let about = &standings.description;
    html! {
        div.scroll {
            table.matrix {
                (entry_headings(standings))
                tbody {
                    @for (index, scenario) in about.scenarios.iter().enumerate() {
                        tr {
                            th { (scenario.label) }
                            @for (_, entry) in leading(standings) {
                                (shading.cell(about, entry, index))
                            }
                        }
                    }
                }
            }
        }
    }
}

/// An arrangement of the scenarios in rows and columns. The first setting that varies, such as the
/// board, chooses the row. The other settings that vary choose the column.
struct Grid<'a> {
    row_setting: &'a str,
    column_settings: Vec<&'a str>,
    /// For each row, the value of `row_setting`.
    rows: Vec<&'a str>,
    /// For each column, the values of `column_settings`.
    columns: Vec<Vec<&'a str>>,
    /// The index of the scenario at each `(row, column)` that has one.
    scenario_at: HashMap<(usize, usize), usize>,
}

impl<'a> Grid<'a> {
    /// Arranges the scenarios. Returns `None` if fewer than two settings vary, or if two scenarios
    /// have the same settings.
    fn new(about: &'a Description) -> Option<Self> {
        let mut column_settings = varying_settings(about);
        if column_settings.len() < 2 {
            return None;
        }
        let row_setting = column_settings.remove(0);

        let mut rows = Vec::new();
        let mut columns = Vec::new();
        let mut scenario_at = HashMap::new();
        for (index, scenario) in about.scenarios.iter().enumerate() {
            let column_values = column_settings
                .iter()
                .map(|name| setting(scenario, name))
                .collect();
            let row = find_or_add(&mut rows, setting(scenario, row_setting));
            let column = find_or_add(&mut columns, column_values);
            if scenario_at.insert((row, column), index).is_some() {
                return None;
            }
        }
        Some(Self {
            row_setting,
            column_settings,
            rows,
            columns,
            scenario_at,
        })
    }

    /// Renders a row of headings for each of the columns' settings. Neighbouring columns share a
    /// heading if they agree in that setting and in all the settings above it.
    fn head(&self) -> Markup {
        html! {
            thead {
                @for (depth, name) in self.column_settings.iter().enumerate() {
                    @let groups = self.columns.chunk_by(|a, b| a[..=depth] == b[..=depth]);
                    tr {
                        th.setting { (name) }
                        @for group in groups {
                            th.span[group.len() > 1] colspan=(group.len()) { (group[0][depth]) }
                        }
                    }
                }
            }
        }
    }

    /// Renders the body of one entry's heat map, with a shaded cell for its result in each
    /// scenario.
    fn body(&self, about: &Description, entry: &Standing, shading: &Shading) -> Markup {
        html! {
            tbody {
                @for (row, value) in self.rows.iter().enumerate() {
                    tr {
                        th {
                            // A board's name explains itself, but a bare number does not.
                            @if value.parse::<f64>().is_ok() { (self.row_setting) " = " }
                            (value)
                        }
                        @for column in 0..self.columns.len() {
                            @if let Some(&scenario) = self.scenario_at.get(&(row, column)) {
                                (shading.cell(about, entry, scenario))
                            } @else {
                                td.blank {}
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Returns the index of `item` in the list, after appending it if it is not there yet.
fn find_or_add<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    if let Some(index) = list.iter().position(|known| *known == item) {
        return index;
    }
    list.push(item);
    list.len() - 1
}

/// The colour scale that all of a tournament's heat maps use.
struct Shading {
    unit: Unit,
    /// The lowest result that is shaded blue. A negative share lies below this, and is orange.
    low: f64,
    /// The highest result.
    high: f64,
}

impl Shading {
    fn new(standings: &Standings) -> Self {
        let unit = Unit::of(&standings.description.terms);
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for entry in &standings.entries {
            for share in entry.by_scenario.iter().flatten() {
                if unit == Unit::Plain || share.mean >= 0.0 {
                    low = low.min(share.mean);
                    high = high.max(share.mean);
                }
            }
        }
        if unit == Unit::Percent {
            low = low.min(high - LEAST_SHARE_RANGE).max(0.0);
        }
        Self { unit, low, high }
    }

    /// Returns the strength of the blue for a result, from 0 for the worst to 1 for the best.
    fn strength(&self, goal: Goal, value: f64) -> f64 {
        let is_wide =
            self.unit == Unit::Plain && self.low > 0.0 && self.high > WIDE_RANGE * self.low;
        let (low, value, high) = if is_wide {
            (self.low.ln(), value.ln(), self.high.ln())
        } else {
            (self.low, value, self.high)
        };
        let fraction = if high > low {
            (value - low) / (high - low)
        } else {
            0.5
        };
        0.5 + goal.sign() * (fraction - 0.5)
    }

    /// Renders the shaded cell for an entry's result in one scenario.
    fn cell(&self, about: &Description, entry: &Standing, scenario: usize) -> Markup {
        let Some(share) = entry.by_scenario[scenario] else {
            return html! { td.muted { (MISSING) } };
        };
        let text = self.unit.brief(share.mean);
        let tip = format!(
            "{}, {}\n{} ({})",
            entry.candidate.label,
            about.scenarios[scenario].label,
            self.unit.level(share.mean),
            self.unit.level_interval(share)
        );
        if share.mean < self.low {
            return html! { td.behind data-tip=(tip) { (text) } };
        }
        let strength = 100.0 * self.strength(about.goal, share.mean);
        html! { td.heat style=(format!("--level:{strength:.0}%")) data-tip=(tip) { (text) } }
    }
}
