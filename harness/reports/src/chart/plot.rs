//! Line charts.

use super::{Scale, Series, percent, widest};
use maud::{Markup, html};

/// In percent of a phone's width: the room that a label needs for each of its characters.
const CHARACTER_WIDTH: f64 = 2.7;

/// In pixels, between lines of labels.
const LINE_HEIGHT: i32 = 12;

pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) interval: Option<(f64, f64)>,
    pub(crate) tip: String,
}

pub(crate) struct Plot {
    pub(crate) title: String,
    pub(crate) x_name: String,
    pub(crate) x: Scale,
    /// The positions and labels along the bottom. Those that are close go on a second line.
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
        let ticks = stagger(&self.x_ticks);
        let last_line = ticks.iter().map(|tick| tick.2).max().unwrap_or(0);
        let margin = widest(self.y.ticks().map(|tick| tick.1)) + 9;
        html! {
            div.staggered[last_line > 0] style=(format!("--labels:{margin}px")) {
                svg.chart height="190" role="group" aria-label=(self.title) {
                    (self.backdrop)
                    @for (up, label) in self.y.ticks() {
                        @let y = percent(100.0 - up);
                        line.grid x2="100%" y1=(y) y2=(y) {}
                        text x="-9" y=(y) dy="4" text-anchor="end" { (label) }
                    }
                    @for (x, label, line) in ticks { text x=(percent(x)) y="100%" dy=(18 + LINE_HEIGHT * line) text-anchor="middle" { (label) } }
                    text x="50%" y="100%" dy=(34 + LINE_HEIGHT * last_line) text-anchor="middle" { (self.x_name) }
                    @if self.y.holds(0.0) { line.reference x2="100%" y1=(zero) y2=(zero) {} }
                    @for (series, points) in self.lines.iter().rev() { (self.line(*series, points)) }
                    (self.off_scale_figures())
                }
            }
        }
    }

    fn down(&self, y: f64) -> f64 {
        100.0 - self.y.position(y)
    }

    /// The figures of the points that stand at the scale's foot in place of far below it.
    fn off_scale_figures(&self) -> Markup {
        let mut texts = Vec::new();
        let mut height = 0;
        for (series, points) in &self.lines {
            let sunk = points
                .iter()
                .filter(|it| !self.y.holds(it.y) && self.down(it.y) > 50.0);
            let label = |it: &Point| {
                (
                    self.x.position(it.x).clamp(7.0, 93.0),
                    format!("↓{}", self.y.figure(it.y)),
                )
            };
            let labels = Vec::from_iter(sunk.map(label));
            let floor = height;
            for (x, label, line) in stagger(&labels) {
                height = height.max(floor + line + 1);
                texts.push(html! {
                    text.off-scale style=(series.style()) x=(percent(x)) y="100%" dy=(-9 - LINE_HEIGHT * (floor + line)) text-anchor="middle" { (label) }
                });
            }
        }
        html! { @for text in texts { (text) } }
    }

    fn line(&self, series: Series, points: &[Point]) -> Markup {
        let place = |x, y| (self.x.position(x), self.down(y));
        let lows = points
            .iter()
            .filter_map(|point| Some(place(point.x, point.interval?.0)));
        let highs = points
            .iter()
            .filter_map(|point| Some(place(point.x, point.interval?.1)));
        let is_held = |point: &Point| self.y.holds(point.y);
        let along = |run: &[Point]| coordinates(run.iter().map(|point| place(point.x, point.y)));
        html! {
            g style=(series.style()) {
                (stretched(html! {
                    polygon.band points=(coordinates(lows.chain(highs.rev()))) {}
                    @if !points.iter().all(is_held) { polyline.curve.off-scale points=(along(points)) {} }
                    @for run in points.split(|point| !is_held(point)).filter(|run| run.len() > 1) { polyline.curve points=(along(run)) {} }
                }))
                @for point in points {
                    @let (x, y) = place(point.x, point.y);
                    @if let ([_], Some((low, high))) = (points, point.interval) {
                        line.whisker x1=(percent(x)) x2=(percent(x)) y1=(percent(self.down(low))) y2=(percent(self.down(high))) {}
                    }
                    g data-tip=(point.tip) { (series.marker(x, y, !self.y.holds(point.y))) }
                }
            }
        }
    }
}

/// Gives each label the first of two lines that has room for it, and leaves out what fits on neither.
fn stagger(labels: &[(f64, String)]) -> Vec<(f64, &str, i32)> {
    let mut placed: Vec<(f64, &str, i32)> = Vec::new();
    for (x, label) in labels {
        let has_room = |&line: &i32| {
            placed.iter().filter(|other| other.2 == line).all(|other| {
                let characters = label.chars().count() + other.1.chars().count() + 1;
                (x - other.0).abs() >= CHARACTER_WIDTH * characters as f64 / 2.0
            })
        };
        if let Some(line) = (0..2).find(has_room) {
            placed.push((*x, label, line));
        }
    }
    placed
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figures::Unit;

    #[test]
    fn close_labels_take_turns_on_two_lines() {
        let labels = [0.0, 5.0, 6.0, 10.0, 50.0].map(|x| (x, "100".to_owned()));
        let placed = Vec::from_iter(stagger(&labels).into_iter().map(|(x, _, line)| (x, line)));
        assert_eq!(placed, [(0.0, 0), (5.0, 1), (10.0, 0), (50.0, 0)]);
    }

    #[test]
    fn a_line_is_solid_only_between_points_on_the_scale() {
        let shares = [-1.16, 0.4, 0.8];
        let points = (0..).zip(shares).map(|(x, y)| Point {
            x: x.into(),
            y,
            interval: None,
            tip: String::new(),
        });
        let plot = Plot {
            title: String::new(),
            x_name: String::new(),
            x: Scale::covering(Unit::Plain, [0.0, 2.0]),
            x_ticks: Vec::new(),
            y: Scale::for_levels(Unit::Percent, shares.into_iter()),
            backdrop: Markup::default(),
            lines: vec![(Series(0), points.collect())],
        };
        let svg = plot.render().into_string();
        assert!(svg.contains(r#"class="curve off-scale" points="0.0,100.0 50.0,40.0 100.0,0.0""#));
        assert!(svg.contains(r#"class="curve" points="50.0,40.0 100.0,0.0""#));
        assert!(svg.contains("↓−116.0%"), "{svg}");
    }
}
