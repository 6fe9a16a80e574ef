//! Horizontal bars that fit in one cell of a table, and the axis that heads their column.

use isnork_tournament::Estimate;
use maud::{Markup, html};

use super::scale::{Scale, Tick};
use super::series::Series;
use super::svg::{Position, percent, widest_label};
use crate::figures::has_interval;

/// In the heading of a narrow column of bars, an end of the axis is labelled only if it is further
/// than this from 0, in percent of the column's width.
const LEAST_GAP: f64 = 22.0;

/// How far a label may reach into the padding of its cell, in pixels.
const OVERHANG: usize = 16;

/// The empty space between two labels, in pixels.
const SPACE: usize = 6;

/// One coloured part of a stacked bar.
pub(crate) struct Segment {
    /// The figure that the segment shows. A negative segment lies to the left of 0.
    pub(crate) length: f64,
    pub(crate) series: Series,
    /// The text of the segment's tooltip.
    pub(crate) tip: String,
}

/// Renders the tick labels that head a column of bars.
pub(crate) fn axis(scale: Scale) -> Markup {
    let ticks: Vec<_> = scale.ticks().collect();
    tick_labels(&ticks)
}

/// Renders the tick labels for a narrow column of bars. Only 0 is labelled, and the ends of the
/// scale if they are far enough from 0.
pub(super) fn narrow_axis(scale: Scale) -> Markup {
    let last_index = scale.ticks().count().saturating_sub(1);
    let zero = scale.position(0.0);
    let mut kept = Vec::new();
    for (index, tick) in scale.ticks().enumerate() {
        let is_an_end = index == 0 || index == last_index;
        let has_room = (tick.position - zero).abs() > LEAST_GAP;
        if tick.position == zero || (is_an_end && has_room) {
            kept.push(tick);
        }
    }
    tick_labels(&kept)
}

/// Renders a row of tick labels. The style sheet uses `--gaps` and `--gap` to make the column wide
/// enough for them.
fn tick_labels(ticks: &[Tick]) -> Markup {
    let label_width = widest_label(ticks.iter().map(|tick| &tick.label));
    // A long label at either end is moved inwards by this many pixels, to stay inside the cell.
    let shift = (label_width / 2).saturating_sub(OVERHANG);
    let gaps = ticks.len().saturating_sub(1);
    let gap = label_width + shift + SPACE;

    let offset = |tick: &Tick| {
        // The direction is 1 at the left end, −1 at the right end, and 0 in between.
        let direction = (1.0 - tick.position.round() / 50.0).trunc();
        shift as f64 * direction
    };
    html! {
        svg.chart height="14" style=(format!("--gaps:{gaps};--gap:{gap}px")) aria-hidden="true" {
            @for tick in ticks {
                text x=(percent(tick.position)) dx=(offset(tick)) y="11" text-anchor="middle" {
                    (tick.label)
                }
            }
        }
    }
}

/// Renders a marker at the estimate's mean, on a bar that spans its confidence interval.
pub(crate) fn interval_bar(scale: Scale, estimate: Estimate, series: Series) -> Markup {
    let low = percent(scale.position(estimate.low));
    let high = percent(scale.position(estimate.high));
    let mean = Position {
        x: scale.position(estimate.mean),
        y: 50.0,
    };
    html! {
        svg.chart height="22" style=(series.style()) aria-hidden="true" {
            (grid_lines(scale))
            @if has_interval(estimate) {
                line.whisker x1=(low) x2=(high) y1="50%" y2="50%" {}
            }
            (series.marker(mean, scale.fill(estimate.mean)))
        }
    }
}

/// Renders the [`interval_bar`] of a gain. It is blue for a clear gain, orange for a clear loss,
/// and grey with a hollow marker if the gain may be only noise.
pub(crate) fn gain_bar(scale: Scale, gain: Estimate) -> Markup {
    let series = if !gain.excludes_zero() {
        Series::FAINT
    } else if gain.mean > 0.0 {
        Series(0)
    } else {
        Series(1)
    };
    interval_bar(scale, gain, series)
}

/// Renders a bar whose positive segments are stacked to the right of 0, and whose negative segments
/// are stacked to the left.
pub(crate) fn stacked_bar(scale: Scale, segments: impl IntoIterator<Item = Segment>) -> Markup {
    let (mut left_end, mut right_end) = (0.0, 0.0);
    let mut rectangles = Vec::new();
    for segment in segments {
        let end = if segment.length < 0.0 {
            &mut left_end
        } else {
            &mut right_end
        };
        let from = scale.position(*end);
        *end += segment.length;
        let to = scale.position(*end);
        rectangles.push(html! {
            rect x=(percent(from.min(to))) width=(percent((to - from).abs())) y="4" height="14"
                style=(segment.series.style()) data-tip=(segment.tip) {}
        });
    }
    html! {
        svg.chart height="22" {
            (grid_lines(scale))
            @for rectangle in rectangles { (rectangle) }
        }
    }
}

/// Renders a vertical line at each tick, and a dashed line at 0.
fn grid_lines(scale: Scale) -> Markup {
    let zero = percent(scale.position(0.0));
    html! {
        @for tick in scale.ticks() {
            line.grid x1=(percent(tick.position)) x2=(percent(tick.position)) y2="100%" {}
        }
        @if scale.contains(0.0) {
            line.reference x1=(zero) x2=(zero) y2="100%" {}
        }
    }
}
