//! A chart of the game's measure against the value of one parameter.

use isnork_parameters::{Kind, Parameter, Value};
use isnork_tournament::Estimate;
use maud::{Markup, html};

use super::bars::{interval_bar, narrow_axis};
use super::plot::{Line, Plot, Point};
use super::scale::{Scale, Tick};
use super::series::Series;
use super::svg::percent;
use crate::figures::{Unit, has_interval, value};

/// The least distance between two ticks, in percent of the width. Closer labels would overlap.
const LEAST_TICK_GAP: f64 = 13.0;

/// The result at one value of a parameter.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) value: Value,
    pub(crate) estimate: Estimate,
    /// Whether to shade this value green, to show that it is as good as the best.
    pub(crate) is_highlighted: bool,
    /// A note such as `3 dives failed`. It is empty if no dive failed.
    pub(crate) failures: String,
}

/// A value of the parameter that the chart marks with a labelled vertical line.
pub(crate) struct Mark {
    /// The word that labels the value, such as `start` or `tuned`.
    pub(crate) name: &'static str,
    pub(crate) value: Value,
}

/// A chart of the results at several values of one parameter. A numeric parameter is drawn as a
/// line with a confidence band. A boolean or a choice is drawn as a table with a bar for each value.
pub(crate) struct Curve<'a> {
    pub(crate) title: String,
    /// A line of text under the title, which may say where the best value is.
    pub(crate) note: String,
    pub(crate) parameter: &'a Parameter,
    /// The results. For a numeric parameter they are in ascending order of its value.
    pub(crate) readings: Vec<Reading>,
    pub(crate) marks: Vec<Mark>,
    /// The scale of the results.
    pub(crate) y: Scale,
}

impl Curve<'_> {
    pub(crate) fn render(&self) -> Markup {
        html! {
            figure.plot {
                h3 { (self.title) }
                p.note { (self.note) }
                @if self.is_numeric() {
                    (self.plot().chart())
                    details {
                        summary.note { "Show as a table" }
                        (self.table())
                    }
                } @else {
                    (self.table())
                }
            }
        }
    }

    fn is_numeric(&self) -> bool {
        self.parameter.kind.bounds().is_some()
    }

    /// Renders the readings as a table. It has a column of bars unless there is a line chart too.
    fn table(&self) -> Markup {
        html! {
            div.scroll {
                table.dense.pinned {
                    thead {
                        tr {
                            th { (self.parameter.name) }
                            th.number { "Result and 95% interval" }
                            @if !self.is_numeric() {
                                th.bars { (narrow_axis(self.y)) }
                            }
                        }
                    }
                    tbody { @for reading in &self.readings { (self.table_row(reading)) } }
                }
            }
        }
    }

    fn table_row(&self, reading: &Reading) -> Markup {
        html! {
            tr.as-good[reading.is_highlighted] {
                th {
                    (value(&reading.value))
                    @for mark in self.marks.iter().filter(|mark| mark.value == reading.value) {
                        " " span.tag { (mark.name) }
                    }
                    @if !reading.failures.is_empty() {
                        small.bad { (reading.failures) }
                    }
                }
                td.number {
                    (self.y.figure(reading.estimate.mean))
                    small { (self.y.interval(reading.estimate)) }
                }
                @if !self.is_numeric() {
                    td.bars { (interval_bar(self.y, reading.estimate, Series(0))) }
                }
            }
        }
    }

    fn plot(&self) -> Plot {
        let Parameter { name, unit, .. } = self.parameter;
        let x_name = if unit.is_empty() {
            name.clone()
        } else {
            format!("{name} ({unit})")
        };
        let axis = self.axis();
        let points: Vec<_> = self
            .readings
            .iter()
            .map(|reading| self.point(&axis, reading))
            .collect();
        let backdrop = html! {
            (self.highlights(&points))
            (self.mark_lines(&axis))
            (self.failure_crosses(&points))
        };
        Plot {
            title: self.title.clone(),
            x_name,
            x: Scale::of_positions(),
            x_ticks: axis.ticks(),
            y: self.y,
            backdrop,
            lines: vec![Line {
                series: Series(0),
                points,
            }],
        }
    }

    fn point(&self, axis: &Axis, reading: &Reading) -> Point {
        let estimate = reading.estimate;
        let tip = format!(
            "{} = {}\n{} ({})\n{}",
            self.parameter.name,
            value(&reading.value),
            self.y.figure(estimate.mean),
            self.y.interval(estimate),
            reading.failures
        );
        Point {
            x: axis.position(as_number(&reading.value)),
            y: estimate.mean,
            interval: if has_interval(estimate) {
                Some([estimate.low, estimate.high])
            } else {
                None
            },
            tip: tip.trim_end().to_owned(),
        }
    }

    /// Returns a horizontal axis that spans all the readings and marks.
    fn axis(&self) -> Axis<'_> {
        let measured = self.readings.iter().map(|reading| &reading.value);
        let marked = self.marks.iter().map(|mark| &mark.value);
        let numbers = measured.chain(marked).map(as_number);
        Axis {
            kind: &self.parameter.kind,
            low: numbers.clone().fold(f64::INFINITY, f64::min),
            high: numbers.fold(f64::NEG_INFINITY, f64::max),
        }
    }

    /// Renders a green rectangle behind each run of highlighted readings. The rectangle reaches
    /// halfway to the next reading on each side.
    fn highlights(&self, points: &[Point]) -> Markup {
        // The boundary between a point and the point before it, or else the end of the curve.
        let edge_before = |index: usize| {
            let previous = &points[index.saturating_sub(1)];
            let next = &points[index.min(points.len() - 1)];
            f64::midpoint(previous.x, next.x)
        };

        let mut rectangles = Vec::new();
        let mut start = 0;
        for run in self
            .readings
            .chunk_by(|left, right| left.is_highlighted == right.is_highlighted)
        {
            let end = start + run.len();
            if run[0].is_highlighted {
                let (from, to) = (edge_before(start), edge_before(end));
                rectangles.push(html! {
                    rect.as-good x=(percent(from)) width=(percent(to - from)) height="100%" {}
                });
            }
            start = end;
        }
        html! { @for rectangle in rectangles { (rectangle) } }
    }

    /// Renders a cross under each point at which some dives failed.
    fn failure_crosses(&self, points: &[Point]) -> Markup {
        html! {
            @for (point, reading) in points.iter().zip(&self.readings) {
                @if !reading.failures.is_empty() {
                    text.failed x=(percent(point.x)) y="100%" dy="-3" text-anchor="middle" { "✕" }
                }
            }
        }
    }

    /// Renders a labelled vertical line for each mark. Each label has its own row above the chart,
    /// so that the labels of close marks do not overlap.
    fn mark_lines(&self, axis: &Axis) -> Markup {
        html! {
            @for (row, mark) in self.marks.iter().enumerate() {
                @let x = axis.position(as_number(&mark.value));
                // Near the right edge, the label goes on the left of its line.
                @let (anchor, gap) = if x > 60.0 { ("end", -4) } else { ("start", 4) };
                @let baseline = 12 * row as i64 - 14;
                line.mark x1=(percent(x)) x2=(percent(x)) y1=(baseline - 8) y2="100%" {}
                text.mark x=(percent(x)) dx=(gap) y=(baseline) text-anchor=(anchor) {
                    (mark.name) " " (value(&mark.value))
                }
            }
        }
    }
}

/// The horizontal axis of a curve. It is logarithmic if the parameter is.
struct Axis<'a> {
    kind: &'a Kind,
    /// The parameter's value at the left end.
    low: f64,
    /// The parameter's value at the right end.
    high: f64,
}

impl Axis<'_> {
    /// Returns how far along the axis the value `x` lies, from 0 to 100.
    fn position(&self, x: f64) -> f64 {
        let (low, x, high) = if self.kind.is_logarithmic() {
            (self.low.ln(), x.ln(), self.high.ln())
        } else {
            (self.low, x, self.high)
        };
        if high > low {
            100.0 * (x - low) / (high - low)
        } else {
            50.0
        }
    }

    /// Returns ticks at as many round numbers as fit, and then at the ends if there is room.
    fn ticks(&self) -> Vec<Tick> {
        let mut ticks: Vec<Tick> = Vec::new();
        for x in self
            .round_numbers()
            .into_iter()
            .chain([self.low, self.high])
        {
            let position = self.position(x);
            let is_possible_value = x.fract() == 0.0 || !self.kind.is_whole();
            let has_room = ticks
                .iter()
                .all(|tick| (tick.position - position).abs() >= LEAST_TICK_GAP);
            if is_possible_value && has_room && (self.low..=self.high).contains(&x) {
                let label = value(&Value::Real(x));
                ticks.push(Tick { position, label });
            }
        }
        ticks
    }

    /// Returns the numbers that would make good ticks. On a logarithmic axis, the powers of ten
    /// come first, so that they have priority over 3, 30, 300 and so on.
    fn round_numbers(&self) -> Vec<f64> {
        if !self.kind.is_logarithmic() {
            let scale = Scale::covering(Unit::Plain, [self.low, self.high]);
            return scale.tick_values().collect();
        }
        let exponents = self.low.log10().floor() as i32..=self.high.log10().floor() as i32;
        let mut numbers = Vec::new();
        for digit in [1.0, 3.0] {
            for exponent in exponents.clone() {
                numbers.push(digit * 10_f64.powi(exponent));
            }
        }
        numbers
    }
}

/// Returns the value as a number, or NaN if it is not numeric.
fn as_number(value: &Value) -> f64 {
    value.number().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_suit_the_kind() {
        let labels = |kind, low, high| {
            let mut ticks = Axis { kind, low, high }.ticks();
            ticks.sort_by(|left, right| left.position.total_cmp(&right.position));
            let labels: Vec<_> = ticks.into_iter().map(|tick| tick.label).collect();
            labels.join(" ")
        };
        let (low, high) = (0.1, 100.0);
        let real = Kind::Real { low, high };
        let log_real = Kind::LogReal { low, high };
        let integer = Kind::Integer { low: 0, high: 9 };

        assert_eq!(labels(&log_real, 0.1, 100.0), "0.1 0.3 1 3 10 30 100");
        assert_eq!(labels(&real, 0.5, 4.0), "0.5 1 2 3 4");
        assert_eq!(labels(&integer, 1.0, 3.0), "1 2 3");
        assert_eq!(labels(&real, 2.0, 2.0), "2");
    }
}
