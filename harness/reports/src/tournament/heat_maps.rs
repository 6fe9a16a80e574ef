//! Each entry's result in each scenario.

use super::{label, setting, varying_settings};
use crate::figures::{MISSING, Unit, heading};
use isnork_tournament::{Description, Goal, Standing, Standings};
use maud::{Markup, html};
use std::collections::HashMap;

/// Results that differ by more than this factor are shaded by their logarithm.
const WIDE_RANGE: f64 = 20.0;

/// The shades span at least this much, so that shares which are close look close.
const LEAST_SHARE_RANGE: f64 = 0.25;

pub(super) fn maps(standings: &Standings) -> Markup {
    let about = &standings.description;
    let shading = Shading::new(standings);
    let entries = || super::leading(standings);
    html! {
        section.card #heat-maps {
            h2 { (heading(&about.terms.measure)) " by scenario" }
            p {
                @if shading.unit == Unit::Percent { "Orange is below 0. " }
                "A stronger blue is better, on one scale for all entries."
                @if standings.has_several_scenarios() { " The intervals are with the ranks above." }
            }
            @if let Some(grid) = Grid::new(about) {
                div.multiples style={ "--least:" (130 + 42 * grid.columns.len()) "px" } {
                    @for (place, entry) in entries() { div { h3 { (label(place, entry)) } (grid.render(about, entry, &shading)) } }
                }
            } @else {
                div.scroll { table.matrix {
                    thead { tr { th {} @for (place, entry) in entries() { th { (label(place, entry)) } } } }
                    tbody { @for (index, scenario) in about.scenarios.iter().enumerate() {
                        tr { th { (scenario.label) } @for (_, entry) in entries() { (shading.cell(about, entry, index)) } }
                    } }
                } }
            }
        }
    }
}

/// The scenarios laid out with the first setting that varies, such as the board, down the side.
struct Grid<'a> {
    names: Vec<&'a str>,
    rows: Vec<&'a str>,
    columns: Vec<Vec<&'a str>>,
    scenario_at: HashMap<(usize, usize), usize>,
}

impl<'a> Grid<'a> {
    /// There is none unless two settings vary and the settings tell all scenarios apart.
    fn new(about: &'a Description) -> Option<Self> {
        let names = varying_settings(about);
        let [side, top @ ..] = &names[..] else {
            return None;
        };
        let (mut rows, mut columns, mut scenario_at) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, scenario) in about.scenarios.iter().enumerate() {
            let row = place_of(&mut rows, setting(scenario, side));
            let column = place_of(
                &mut columns,
                top.iter().map(|name| setting(scenario, name)).collect(),
            );
            scenario_at.insert((row, column), index);
        }
        (!top.is_empty() && scenario_at.len() == about.scenarios.len()).then_some(Self {
            names,
            rows,
            columns,
            scenario_at,
        })
    }

    fn render(&self, about: &Description, entry: &Standing, shading: &Shading) -> Markup {
        html! {
            div.scroll { table.matrix {
                thead { @for (line, name) in self.names[1..].iter().enumerate() { tr {
                    th.setting { (name) }
                    @for run in self.columns.chunk_by(|a, b| a[..=line] == b[..=line]) {
                        th.span[run.len() > 1] colspan=(run.len()) { (run[0][line]) }
                    }
                } } }
                tbody { @for (row, value) in self.rows.iter().enumerate() { tr {
                    th { @if value.parse::<f64>().is_ok() { (self.names[0]) " = " } (value) }
                    @for column in 0..self.columns.len() {
                        @match self.scenario_at.get(&(row, column)) {
                            Some(&scenario) => (shading.cell(about, entry, scenario)),
                            None => td.blank {},
                        }
                    }
                } } }
            } }
        }
    }
}

/// Adds `item` if it is new.
fn place_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter()
        .position(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

struct Shading {
    unit: Unit,
    low: f64,
    high: f64,
}

impl Shading {
    fn new(standings: &Standings) -> Self {
        let unit = Unit::of(&standings.description.terms);
        let shares = standings
            .entries
            .iter()
            .flat_map(|entry| entry.by_scenario.iter().flatten());
        let shaded = shares
            .map(|share| share.mean)
            .filter(|&mean| unit == Unit::Plain || mean >= 0.0);
        let (low, high) = shaded.fold((f64::MAX, f64::MIN), |(low, high), mean| {
            (low.min(mean), high.max(mean))
        });
        let low = if unit == Unit::Percent {
            low.min(high - LEAST_SHARE_RANGE).max(0.0)
        } else {
            low
        };
        Self { unit, low, high }
    }

    /// From 0 for the worst result to 1 for the best.
    fn level(&self, goal: Goal, value: f64) -> f64 {
        let is_wide =
            self.unit == Unit::Plain && self.low > 0.0 && self.high > WIDE_RANGE * self.low;
        let [low, value, high] =
            [self.low, value, self.high].map(|figure| if is_wide { figure.ln() } else { figure });
        let along = if high > low {
            (value - low) / (high - low)
        } else {
            0.5
        };
        0.5 + goal.sign() * (along - 0.5)
    }

    fn cell(&self, about: &Description, entry: &Standing, scenario: usize) -> Markup {
        let Some(share) = entry.by_scenario[scenario] else {
            return html! { td.muted { (MISSING) } };
        };
        let (level, interval) = (self.unit.level(share.mean), self.unit.level_interval(share));
        let tip = format!(
            "{}, {}\n{level} ({interval})",
            entry.candidate.label, about.scenarios[scenario].label
        );
        let brief = self.unit.brief(share.mean) + if self.unit == Unit::Percent { "%" } else { "" };
        html! {
            @if share.mean < self.low {
                td.behind data-tip=(tip) { (brief) }
            } @else {
                td.heat style=(format!("--level:{:.0}%", 100.0 * self.level(about.goal, share.mean))) data-tip=(tip) { (brief) }
            }
        }
    }
}
