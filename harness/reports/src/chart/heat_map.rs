//! The measure against two parameters.

use super::Scale;
use crate::figures::{MISSING, value};
use isnork_parameters::{Parameter, Value};
use isnork_tournament::{Estimate, Goal};
use maud::{Markup, html};

/// One side of a [`HeatMap`].
pub(crate) struct Side<'a> {
    pub(crate) parameter: &'a Parameter,
    pub(crate) values: &'a [Value],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    pub(crate) estimate: Option<Estimate>,
    pub(crate) is_as_good_as_best: bool,
    /// Such as `3 dives failed`, or else empty.
    pub(crate) failures: String,
}

/// A table of figures, in which a stronger blue is better and those as good as the best are framed.
pub(crate) struct HeatMap<'a> {
    pub(crate) title: String,
    /// One line under the title, such as where the best cell is.
    pub(crate) note: String,
    pub(crate) down: Side<'a>,
    pub(crate) across: Side<'a>,
    /// Row by row.
    pub(crate) cells: Vec<Cell>,
    /// The shades run from one end of it to the other.
    pub(crate) scale: Scale,
    pub(crate) goal: Goal,
}

impl HeatMap<'_> {
    pub(crate) fn render(&self) -> Markup {
        let Self { down, across, .. } = self;
        let rows = self.cells.chunks(across.values.len().max(1));
        html! {
            figure.map {
                h3 { (self.title) }
                p.note { (self.note) }
                div.scroll { table.matrix {
                    thead {
                        tr {
                            th.setting rowspan="2" { (down.parameter.name) }
                            th.span colspan=(across.values.len()) { (across.parameter.name) }
                        }
                        tr { @for column in across.values { th { (value(column)) } } }
                    }
                    tbody { @for (row, cells) in down.values.iter().zip(rows) { tr {
                        th { (value(row)) }
                        @for (column, cell) in across.values.iter().zip(cells) { (self.cell(row, column, cell)) }
                    } } }
                } }
            }
        }
    }

    fn cell(&self, row: &Value, column: &Value, cell: &Cell) -> Markup {
        let cross = html! { @if !cell.failures.is_empty() { span.failed { "✕" } } };
        let Some(estimate) = cell.estimate else {
            return html! { td.muted data-tip=(cell.failures) { (MISSING) (cross) } };
        };
        let level = 50.0 + self.goal.sign() * (self.scale.position(estimate.mean) - 50.0);
        let [row, column] = [(&self.down, row), (&self.across, column)]
            .map(|(side, at)| format!("{} = {}", side.parameter.name, value(at)));
        let (figure, interval) = (
            self.scale.figure(estimate.mean),
            self.scale.interval(estimate),
        );
        let tip = format!("{row}, {column}\n{figure} ({interval})\n{}", cell.failures);
        html! {
            td.heat.as-good[cell.is_as_good_as_best] style=(format!("--level:{level:.0}%")) data-tip=(tip.trim_end()) {
                (figure.trim_end_matches('%')) (cross)
            }
        }
    }
}
