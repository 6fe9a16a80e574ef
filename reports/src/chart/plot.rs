//! Line charts.

use super::{Scale, Series, percent};
use maud::{Markup, html};

pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) interval: Option<(f64, f64)>,
    /// A point whose tip is empty has no marker.
    pub(crate) tip: String,
}

pub(crate) struct Plot {
    pub(crate) title: String,
    pub(crate) x_name: String,
    pub(crate) x: Scale,
    /// The positions and labels along the bottom.
    pub(crate) x_ticks: Vec<(f64, String)>,
    pub(crate) y: Scale,
    /// What is drawn behind the lines.
    pub(crate) backdrop: Markup,
    pub(crate) lines: Vec<(Series, Vec<Point>)>,
}

impl Plot {
    pub(crate) fn render(&self) -> Markup {
        html! { figure.plot { h3 { (self.title) } (self.chart()) } }
    }

    pub(super) fn chart(&self) -> Markup {
        let zero = percent(self.down(0.0));
        html! {
            div {
                svg.chart height="190" role="img" aria-label=(self.title) {
                    (self.backdrop)
                    @for (up, label) in self.y.ticks() {
                        @let y = percent(100.0 - up);
                        line.grid x2="100%" y1=(y) y2=(y) {}
                        text x="-9" y=(y) dy="4" text-anchor="end" { (label) }
                    }
                    @for (x, label) in &self.x_ticks { text x=(percent(*x)) y="100%" dy="18" text-anchor="middle" { (label) } }
                    text x="50%" y="100%" dy="34" text-anchor="middle" { (self.x_name) }
                    @if self.y.holds(0.0) { line.reference x2="100%" y1=(zero) y2=(zero) {} }
                    @for (series, points) in self.lines.iter().rev() { (self.line(*series, points)) }
                }
            }
        }
    }

    fn down(&self, y: f64) -> f64 {
        100.0 - self.y.position(y)
    }

    fn line(&self, series: Series, points: &[Point]) -> Markup {
        let place = |x, y| (self.x.position(x), self.down(y));
        let lows = points
            .iter()
            .filter_map(|point| Some(place(point.x, point.interval?.0)));
        let highs = points
            .iter()
            .filter_map(|point| Some(place(point.x, point.interval?.1)));
        html! {
            g style=(series.style()) {
                (stretched(html! {
                    polygon.band points=(coordinates(lows.chain(highs.rev()))) {}
                    polyline.curve points=(coordinates(points.iter().map(|point| place(point.x, point.y)))) {}
                }))
                @for point in points {
                    @let (x, y) = place(point.x, point.y);
                    @if let ([_], Some((low, high))) = (points, point.interval) {
                        line.whisker x1=(percent(x)) x2=(percent(x)) y1=(percent(self.down(low))) y2=(percent(self.down(high))) {}
                    }
                    @if !point.tip.is_empty() { g data-tip=(point.tip) { (series.marker(x, y, !self.y.holds(point.y))) } }
                }
            }
        }
    }
}

/// A small line without axes. Both coordinates run from 0 to 1, and a dashed line marks `reference`.
pub(crate) fn sparkline(points: impl Iterator<Item = (f64, f64)>, reference: f64) -> Markup {
    let down = |y: f64| 100.0 * (1.0 - y.clamp(0.0, 1.0));
    let line: Vec<_> = points.map(|(x, y)| (100.0 * x, down(y))).collect();
    let area = line
        .iter()
        .copied()
        .chain([100.0, 0.0].map(|x| (x, down(reference))));
    let reference = percent(down(reference));
    html! {
        svg.chart height="34" style=(Series(0).style()) aria-hidden="true" {
            line.reference x2="100%" y1=(reference) y2=(reference) {}
            (stretched(html! {
                polygon.band points=(coordinates(area)) {}
                polyline.curve points=(coordinates(line.iter().copied())) {}
            }))
        }
    }
}

/// Lines cannot take percentages, so they go in a square of side 100 that is stretched to fit.
fn stretched(shapes: Markup) -> Markup {
    html! { svg viewBox="0 0 100 100" preserveAspectRatio="none" { (shapes) } }
}

fn coordinates(points: impl Iterator<Item = (f64, f64)>) -> String {
    points
        .map(|(x, y)| format!("{x:.1},{y:.1}"))
        .collect::<Vec<_>>()
        .join(" ")
}
