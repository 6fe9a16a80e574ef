//! Charts that fit in one cell of a table's row.

use super::{Scale, Series, percent, widest};
use crate::figures::has_interval;
use isnork_tournament::Estimate;
use maud::{Markup, html};

/// The least room between two labels of a narrow column, in percent of its width.
const LEAST_GAP: f64 = 22.0;

/// In pixels: how far a label may reach into the padding of its cell.
const OVERHANG: usize = 16;

/// In pixels, between two labels.
const SPACE: usize = 6;

/// The labels over a column of bars.
pub(crate) fn axis(scale: Scale) -> Markup {
    labels(scale.ticks())
}

/// The labels over a narrow column, which has room for its ends and 0.
pub(crate) fn narrow_axis(scale: Scale) -> Markup {
    let (last, zero) = (scale.ticks().count().saturating_sub(1), scale.position(0.0));
    let kept = (scale.ticks().enumerate()).filter(|&(index, (x, _))| {
        x == zero || (index == 0 || index == last) && (x - zero).abs() > LEAST_GAP
    });
    labels(kept.map(|(_, tick)| tick))
}

/// Long labels widen the column, and those at its ends move inwards.
fn labels(ticks: impl Iterator<Item = (f64, String)>) -> Markup {
    let ticks = Vec::from_iter(ticks);
    let width = widest(ticks.iter().map(|tick| &tick.1));
    let shift = (width / 2).saturating_sub(OVERHANG);
    let (gaps, gap) = (ticks.len().saturating_sub(1), width + shift + SPACE);
    let inwards = |x: f64| shift as f64 * (1.0 - x / 50.0).trunc();
    html! {
        svg.chart height="14" style=(format!("--gaps:{gaps};--gap:{gap}px")) aria-hidden="true" {
            @for (x, label) in &ticks { text x=(percent(*x)) dx=(inwards(x.round())) y="11" text-anchor="middle" { (label) } }
        }
    }
}

/// A marker at the mean, on a bar as long as the interval.
pub(crate) fn interval_bar(scale: Scale, estimate: Estimate, series: Series) -> Markup {
    let [low, mean, high] =
        [estimate.low, estimate.mean, estimate.high].map(|value| scale.position(value));
    html! {
        svg.chart height="22" style=(series.style()) aria-hidden="true" {
            (rules(scale))
            @if has_interval(estimate) { line.whisker x1=(percent(low)) x2=(percent(high)) y1="50%" y2="50%" {} }
            (series.marker(mean, 50.0, !scale.holds(estimate.mean)))
        }
    }
}

/// Positive parts pile up to the right of 0, and negative ones to the left.
pub(crate) fn stacked_bar(
    scale: Scale,
    parts: impl Iterator<Item = (f64, Series, String)>,
) -> Markup {
    let mut ends = [0.0, 0.0];
    let pieces = parts.map(|(value, series, tip)| {
        let end = &mut ends[usize::from(value < 0.0)];
        let (from, to) = (scale.position(*end), scale.position(*end + value));
        *end += value;
        html! { rect x=(percent(from.min(to))) width=(percent((to - from).abs())) y="4" height="14" style=(series.style()) data-tip=(tip) {} }
    });
    html! { svg.chart height="22" { (rules(scale)) @for piece in pieces { (piece) } } }
}

fn rules(scale: Scale) -> Markup {
    let zero = percent(scale.position(0.0));
    html! {
        @for (x, _) in scale.ticks() { line.grid x1=(percent(x)) x2=(percent(x)) y2="100%" {} }
        @if scale.holds(0.0) { line.reference x1=(zero) x2=(zero) y2="100%" {} }
    }
}
