//! Line charts, with or without axes.

use maud::{Markup, html};

use super::scale::{Scale, Tick};
use super::series::Series;
use super::svg::{Position, coordinates, percent, stretched, widest_label};

/// The width of one character of a label, in percent of a chart's width on a phone.
const CHARACTER_WIDTH: f64 = 2.7;

/// The distance between two rows of labels, in pixels.
const ROW_HEIGHT: i32 = 12;

/// The space between the vertical axis and its labels, in pixels.
const Y_LABEL_GAP: usize = 9;

/// One data point of a [`Line`], in the units of the plot's scales.
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    /// The low and high ends of the confidence interval of `y`, if it has one.
    pub(crate) interval: Option<[f64; 2]>,
    /// The text of the point's tooltip.
    pub(crate) tip: String,
}

/// One data series of a [`Plot`].
pub(crate) struct Line {
    pub(crate) series: Series,
    /// The points, from left to right.
    pub(crate) points: Vec<Point>,
}

/// A chart with two axes and any number of lines, each in a band that shows its intervals.
pub(crate) struct Plot {
    pub(crate) title: String,
    /// The caption under the horizontal axis.
    pub(crate) x_name: String,
    pub(crate) x: Scale,
    /// The ticks of the horizontal axis. Labels that would overlap go in a second row.
    pub(crate) x_ticks: Vec<Tick>,
    pub(crate) y: Scale,
    /// SVG shapes to draw behind the lines.
    pub(crate) backdrop: Markup,
    pub(crate) lines: Vec<Line>,
}

impl Plot {
    /// Renders the chart under its title.
    pub(crate) fn render(&self) -> Markup {
        html! {
            figure.plot {
                h3 { (self.title) }
                (self.chart())
            }
        }
    }

    /// Renders the chart without its title.
    pub(super) fn chart(&self) -> Markup {
        let x_labels = stagger(&self.x_ticks);
        let last_row = x_labels.iter().map(|label| label.row).max().unwrap_or(0);
        let left_margin = widest_label(self.y.ticks().map(|tick| tick.label)) + Y_LABEL_GAP;
        let zero = percent(self.depth_of(0.0));
        html! {
            div.staggered[last_row > 0] style=(format!("--labels:{left_margin}px")) {
                svg.chart height="190" role="group" aria-label=(self.title) {
                    (self.backdrop)
                    @for tick in self.y.ticks() {
                        @let y = percent(100.0 - tick.position);
                        line.grid x2="100%" y1=(y) y2=(y) {}
                        text x={ "-" (Y_LABEL_GAP) } y=(y) dy="4" text-anchor="end" { (tick.label) }
                    }
                    @for PlacedLabel { tick, row } in x_labels {
                        text x=(percent(tick.position)) y="100%" dy=(18 + ROW_HEIGHT * row)
                            text-anchor="middle" { (tick.label) }
                    }
                    text x="50%" y="100%" dy=(34 + ROW_HEIGHT * last_row) text-anchor="middle" {
                        (self.x_name)
                    }
                    @if self.y.contains(0.0) {
                        line.reference x2="100%" y1=(zero) y2=(zero) {}
                    }
                    // The first line is drawn last, so that it lies on top.
                    @for line in self.lines.iter().rev() { (self.line(line)) }
                    (self.off_scale_figures())
                }
            }
        }
    }

    /// Returns how far below the top of the chart the value `y` lies, in percent of its height.
    fn depth_of(&self, y: f64) -> f64 {
        100.0 - self.y.position(y)
    }

    fn position(&self, x: f64, y: f64) -> Position {
        Position {
            x: self.x.position(x),
            y: self.depth_of(y),
        }
    }

    /// Renders a label with the value of each point that lies below the vertical scale. Those
    /// points are drawn on the bottom edge, so their height does not show their value.
    fn off_scale_figures(&self) -> Markup {
        let mut texts = Vec::new();
        let mut rows_used = 0;
        for line in &self.lines {
            let labels: Vec<_> = line
                .points
                .iter()
                .filter(|point| !self.y.contains(point.y) && self.depth_of(point.y) > 50.0)
                .map(|point| Tick {
                    // The margins keep a centred label inside the chart.
                    position: self.x.position(point.x).clamp(7.0, 93.0),
                    label: format!("↓{}", self.y.figure(point.y)),
                })
                .collect();

            // Each line's labels go above those of the lines before it.
            let first_row = rows_used;
            for PlacedLabel { tick, row } in stagger(&labels) {
                let row = first_row + row;
                rows_used = rows_used.max(row + 1);
                texts.push(html! {
                    text.off-scale style=(line.series.style()) x=(percent(tick.position)) y="100%"
                        dy=(-9 - ROW_HEIGHT * row) text-anchor="middle" { (tick.label) }
                });
            }
        }
        html! { @for text in texts { (text) } }
    }

    /// Renders one line with its band and its markers.
    fn line(&self, line: &Line) -> Markup {
        // A single point has no band, so a vertical bar shows its interval.
        let is_single = line.points.len() == 1;
        html! {
            g style=(line.series.style()) {
                (stretched(html! { (self.band(&line.points)) (self.strokes(&line.points)) }))
                @for point in &line.points {
                    @let at = self.position(point.x, point.y);
                    @if let Some([low, high]) = point.interval.filter(|_| is_single) {
                        line.whisker x1=(percent(at.x)) x2=(percent(at.x))
                            y1=(percent(self.depth_of(low))) y2=(percent(self.depth_of(high))) {}
                    }
                    g data-tip=(point.tip) { (line.series.marker(at, self.y.fill(point.y))) }
                }
            }
        }
    }

    /// Renders the area between the low ends and the high ends of the points' intervals.
    fn band(&self, points: &[Point]) -> Markup {
        let (mut lower_edge, mut upper_edge) = (Vec::new(), Vec::new());
        for point in points {
            if let Some([low, high]) = point.interval {
                lower_edge.push(self.position(point.x, low));
                upper_edge.push(self.position(point.x, high));
            }
        }
        let outline = lower_edge.into_iter().chain(upper_edge.into_iter().rev());
        html! { polygon.band points=(coordinates(outline)) {} }
    }

    /// Renders the strokes that join the points. A stroke is solid between points on the scale, and
    /// dotted where it leads to a point that is off the scale.
    fn strokes(&self, points: &[Point]) -> Markup {
        let is_off_scale = |point: &Point| !self.y.contains(point.y);
        let path =
            |run: &[Point]| coordinates(run.iter().map(|point| self.position(point.x, point.y)));
        html! {
            @if points.iter().any(is_off_scale) {
                polyline.curve.off-scale points=(path(points)) {}
            }
            @for run in points.split(is_off_scale).filter(|run| run.len() > 1) {
                polyline.curve points=(path(run)) {}
            }
        }
    }
}

/// A tick whose label has been assigned to a row.
struct PlacedLabel<'a> {
    tick: &'a Tick,
    /// The row, which is 0 or 1.
    row: i32,
}

/// Puts each label in the first of two rows where it overlaps no earlier label. A label that fits
/// in neither row is left out.
fn stagger(ticks: &[Tick]) -> Vec<PlacedLabel<'_>> {
    let mut placed: Vec<PlacedLabel> = Vec::new();
    for tick in ticks {
        let has_room = |&row: &i32| {
            let mut neighbours = placed.iter().filter(|other| other.row == row);
            neighbours.all(|other| are_apart(tick, other.tick))
        };
        if let Some(row) = (0..2).find(has_room) {
            placed.push(PlacedLabel { tick, row });
        }
    }
    placed
}

/// Returns whether two centred labels in one row would have a gap between them.
fn are_apart(one: &Tick, other: &Tick) -> bool {
    let characters = one.label.chars().count() + other.label.chars().count() + 1;
    (one.position - other.position).abs() >= CHARACTER_WIDTH * characters as f64 / 2.0
}

/// Renders a small line chart without axes. Each point is `(x, y)`, and both run from 0 to 1. A
/// dashed line marks the height `reference`, and the area between the two lines is shaded.
pub(crate) fn sparkline(points: impl Iterator<Item = (f64, f64)>, reference: f64) -> Markup {
    let position = |x: f64, y: f64| Position {
        x: 100.0 * x,
        y: 100.0 * (1.0 - y.clamp(0.0, 1.0)),
    };
    let line: Vec<_> = points.map(|(x, y)| position(x, y)).collect();
    let reference_left = position(0.0, reference);
    let reference_right = position(1.0, reference);
    let area = line
        .iter()
        .copied()
        .chain([reference_right, reference_left]);
    let shapes = html! {
        polygon.band points=(coordinates(area)) {}
        polyline.curve points=(coordinates(line.iter().copied())) {}
    };
    let reference_y = percent(reference_left.y);
    html! {
        svg.chart height="34" style=(Series(0).style()) aria-hidden="true" {
            line.reference x2="100%" y1=(reference_y) y2=(reference_y) {}
            (stretched(shapes))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figures::Unit;

    #[test]
    fn close_labels_alternate_between_two_rows() {
        let ticks = [0.0, 5.0, 6.0, 10.0, 50.0].map(|position| Tick {
            position,
            label: "100".to_owned(),
        });
        let placed: Vec<_> = stagger(&ticks)
            .iter()
            .map(|label| (label.tick.position, label.row))
            .collect();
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
            lines: vec![Line {
                series: Series(0),
                points: points.collect(),
            }],
        };
        let svg = plot.render().into_string();
        assert!(svg.contains(r#"class="curve off-scale" points="0.0,100.0 50.0,40.0 100.0,0.0""#));
        assert!(svg.contains(r#"class="curve" points="50.0,40.0 100.0,0.0""#));
        assert!(svg.contains("↓−116.0%"), "{svg}");
    }
}
