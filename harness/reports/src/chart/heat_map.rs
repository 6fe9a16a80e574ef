//! A heat map of the game's measure against the values of two parameters.

use isnork_parameters::{Parameter, Value};
use isnork_tournament::{Estimate, Goal};
use maud::{Markup, html};

use super::scale::Scale;
use crate::figures::{MISSING, value};

/// The parameter along one side of a [`HeatMap`], and the values that it takes there.
pub(crate) struct Side<'a> {
    pub(crate) parameter: &'a Parameter,
    pub(crate) values: &'a [Value],
}

/// The result at one pair of values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    /// The result, which is missing if no dive gave one.
    pub(crate) estimate: Option<Estimate>,
    /// Whether to frame this cell, to show that it is as good as the best.
    pub(crate) is_highlighted: bool,
    /// A note such as `3 dives failed`. It is empty if no dive failed.
    pub(crate) failures: String,
}

/// A table of results in which a stronger blue shows a better result.
pub(crate) struct HeatMap<'a> {
    pub(crate) title: String,
    /// A line of text under the title, which may say where the best cell is.
    pub(crate) note: String,
    pub(crate) rows: Side<'a>,
    pub(crate) columns: Side<'a>,
    /// The cells, row by row.
    pub(crate) cells: Vec<Cell>,
    /// The range of results that the shades of blue span.
    pub(crate) scale: Scale,
    /// The goal, which decides which end of the scale gets the strongest blue.
    pub(crate) goal: Goal,
}

impl HeatMap<'_> {
    pub(crate) fn render(&self) -> Markup {
        html! {
            figure.map {
                h3 { (self.title) }
                p.note { (self.note) }
                div.scroll {
                    table.matrix { (self.head()) (self.body()) }
                }
            }
        }
    }

    fn head(&self) -> Markup {
        html! {
            thead {
                tr {
                    th.setting rowspan="2" { (self.rows.parameter.name) }
                    th.span colspan=(self.columns.values.len()) { (self.columns.parameter.name) }
                }
                tr {
                    @for column in self.columns.values { th { (value(column)) } }
                }
            }
        }
    }

    fn body(&self) -> Markup {
        let cells_by_row = self.cells.chunks(self.columns.values.len().max(1));
        html! {
            tbody {
                @for (row, cells) in self.rows.values.iter().zip(cells_by_row) {
                    tr {
                        th { (value(row)) }
                        @for (column, cell) in self.columns.values.iter().zip(cells) {
                            (self.cell(row, column, cell))
                        }
                    }
                }
            }
        }
    }

    fn cell(&self, row: &Value, column: &Value, cell: &Cell) -> Markup {
        let failure_cross = html! {
            @if !cell.failures.is_empty() { span.failed { "✕" } }
        };
        let Some(estimate) = cell.estimate else {
            return html! { td.muted data-tip=(cell.failures) { (MISSING) (failure_cross) } };
        };

        // The strength of the blue, from 0 at the worse end of the scale to 100 at the better end.
        let strength = 50.0 + self.goal.sign() * (self.scale.position(estimate.mean) - 50.0);
        let style = format!("--level:{strength:.0}%");
        let figure = self.scale.figure(estimate.mean);
        let tip = format!(
            "{} = {}, {} = {}\n{figure} ({})\n{}",
            self.rows.parameter.name,
            value(row),
            self.columns.parameter.name,
            value(column),
            self.scale.interval(estimate),
            cell.failures
        );
        html! {
            td.heat.as-good[cell.is_highlighted] style=(style) data-tip=(tip.trim_end()) {
                (figure.trim_end_matches('%'))
                (failure_cross)
            }
        }
    }
}
