//! Helpers for laying out SVG, which all the charts use.

use maud::{Markup, html};

/// The width of one character of a label in pixels, allowing for a wide font.
const CHARACTER_PIXELS: usize = 8;

/// A position in a chart, in percent of its width from the left and of its height from the top.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) x: f64,
    pub(super) y: f64,
}

/// Formats a coordinate from 0 to 100 as an SVG percentage.
pub(super) fn percent(coordinate: f64) -> String {
    format!("{coordinate:.2}%")
}

/// Estimates the width of the longest label, in pixels.
pub(super) fn widest_label(labels: impl Iterator<Item = impl AsRef<str>>) -> usize {
    let lengths = labels.map(|label| label.as_ref().chars().count());
    CHARACTER_PIXELS * lengths.max().unwrap_or(0)
}

/// Wraps shapes in a 100 × 100 box that is stretched to fill the chart. Polylines and polygons need
/// this, because their coordinates cannot be percentages.
pub(super) fn stretched(shapes: Markup) -> Markup {
    html! {
        svg viewBox="0 0 100 100" preserveAspectRatio="none" { (shapes) }
    }
}

/// Formats positions as the `points` attribute of a polyline or a polygon.
pub(super) fn coordinates(positions: impl Iterator<Item = Position>) -> String {
    let pairs: Vec<_> = positions
        .map(|Position { x, y }| format!("{x:.1},{y:.1}"))
        .collect();
    pairs.join(" ")
}
