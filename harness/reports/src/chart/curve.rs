//! The measure against one parameter, with its band.

use super::bars::narrow_axis;
use super::{Plot, Point, Scale, Series, interval_bar, percent};
use crate::figures::{Unit, has_interval, value};
use isnork_parameters::{Kind, Parameter, Value};
use isnork_tournament::Estimate;
use maud::{Markup, html};

/// In percent of the width. Closer labels would overlap.
const LEAST_TICK_GAP: f64 = 13.0;

/// The figure at one value of a parameter.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) value: Value,
    pub(crate) estimate: Estimate,
    pub(crate) is_as_good_as_best: bool,
    /// Such as `3 dives failed`, or else empty.
    pub(crate) failures: String,
}

/// A line with a band for a number, and a row of bars for each value of a switch or a choice.
pub(crate) struct Curve<'a> {
    pub(crate) title: String,
    /// One line under the title, such as where the best value is.
    pub(crate) note: String,
    pub(crate) parameter: &'a Parameter,
    /// In rising order, if they are numbers.
    pub(crate) readings: Vec<Reading>,
    /// Values to point out, such as `("start", …)` and `("tuned", …)`.
    pub(crate) marks: Vec<(&'a str, Value)>,
    pub(crate) y: Scale,
}

impl Curve<'_> {
    pub(crate) fn render(&self) -> Markup {
        let is_numeric = self.parameter.kind.bounds().is_some();
        html! {
            figure.plot {
                h3 { (self.title) }
                p.note { (self.note) }
                @if is_numeric {
                    (self.plot().chart())
                    details { summary.note { "The figures" } (self.table(false)) }
                } @else {
                    (self.table(true))
                }
            }
        }
    }

    fn table(&self, has_bars: bool) -> Markup {
        html! {
            div.scroll { table.dense {
                thead { tr {
                    th { (self.parameter.name) } th.number { "With its 95% interval" }
                    @if has_bars { th.bars { (narrow_axis(self.y)) } }
                } }
                tbody { @for reading in &self.readings { tr.as-good[reading.is_as_good_as_best] {
                    th {
                        (value(&reading.value))
                        @for (name, _) in self.marks.iter().filter(|mark| mark.1 == reading.value) { " " span.tag { (name) } }
                        @if !reading.failures.is_empty() { small.bad { (reading.failures) } }
                    }
                    td.number { (self.y.figure(reading.estimate.mean)) small { (self.y.interval(reading.estimate)) } }
                    @if has_bars { td.bars { (interval_bar(self.y, reading.estimate, Series(0))) } }
                } } }
            } }
        }
    }

    fn plot(&self) -> Plot {
        let Parameter { name, unit, .. } = self.parameter;
        let x = self.axis();
        let point = |reading: &Reading| {
            let estimate = reading.estimate;
            let (figure, interval) = (self.y.figure(estimate.mean), self.y.interval(estimate));
            Point {
                x: x.position(real(&reading.value)),
                y: estimate.mean,
                interval: has_interval(estimate).then_some((estimate.low, estimate.high)),
                tip: format!(
                    "{name} = {}\n{figure} ({interval})\n{}",
                    value(&reading.value),
                    reading.failures
                )
                .trim_end()
                .to_owned(),
            }
        };
        let points: Vec<_> = self.readings.iter().map(point).collect();
        Plot {
            title: self.title.clone(),
            x_name: match unit.as_str() {
                "" => name.clone(),
                _ => format!("{name} ({unit})"),
            },
            x: Scale::covering(Unit::Plain, [0.0, 100.0]),
            x_ticks: x.ticks(),
            y: self.y,
            backdrop: html! { (self.shading(&points)) (self.mark_lines(&x)) (self.crosses(&points)) },
            lines: vec![(Series(0), points)],
        }
    }

    fn axis(&self) -> Axis<'_> {
        let values = self.readings.iter().map(|reading| &reading.value);
        let numbers = values
            .chain(self.marks.iter().map(|mark| &mark.1))
            .map(real);
        Axis {
            kind: &self.parameter.kind,
            low: numbers.clone().fold(f64::INFINITY, f64::min),
            high: numbers.fold(f64::NEG_INFINITY, f64::max),
        }
    }

    /// Each run of values that are as good as the best, to half way to its neighbours.
    fn shading(&self, points: &[Point]) -> Markup {
        let edge = |index: usize| {
            let neighbours = [index.saturating_sub(1), index.min(points.len() - 1)];
            f64::midpoint(points[neighbours[0]].x, points[neighbours[1]].x)
        };
        let places: Vec<_> = (0..points.len()).collect();
        let is_good = |index: usize| self.readings[index].is_as_good_as_best;
        html! {
            @for run in places.chunk_by(|&a, &b| is_good(a) == is_good(b)).filter(|run| is_good(run[0])) {
                @let (from, to) = (edge(run[0]), edge(run[0] + run.len()));
                rect.as-good x=(percent(from)) width=(percent(to - from)) height="100%" {}
            }
        }
    }

    /// A cross under each point that had failures.
    fn crosses(&self, points: &[Point]) -> Markup {
        let failing = points
            .iter()
            .zip(&self.readings)
            .filter(|it| !it.1.failures.is_empty());
        html! { @for (point, _) in failing { text.failed x=(percent(point.x)) y="100%" dy="-3" text-anchor="middle" { "✕" } } }
    }

    /// Each mark has its own line of text, so that close ones do not collide.
    fn mark_lines(&self, axis: &Axis) -> Markup {
        html! {
            @for (line, (name, marked)) in self.marks.iter().enumerate() {
                @let x = axis.position(real(marked));
                @let (anchor, gap) = if x > 60.0 { ("end", -4) } else { ("start", 4) };
                @let y = 12 * line as i64 - 14;
                line.mark x1=(percent(x)) x2=(percent(x)) y1=(y - 8) y2="100%" {}
                text.mark x=(percent(x)) dx=(gap) y=(y) text-anchor=(anchor) { (name) " " (value(marked)) }
            }
        }
    }
}

/// From the least value to the greatest, on the parameter's own scale.
struct Axis<'a> {
    kind: &'a Kind,
    low: f64,
    high: f64,
}

impl Axis<'_> {
    fn position(&self, x: f64) -> f64 {
        let is_log = self.kind.is_logarithmic();
        let [low, x, high] = [self.low, x, self.high].map(|x| if is_log { x.ln() } else { x });
        if high > low {
            100.0 * (x - low) / (high - low)
        } else {
            50.0
        }
    }

    /// The roundest figures that fit, and then the ends if there is room.
    fn ticks(&self) -> Vec<(f64, String)> {
        let round: Vec<f64> = if self.kind.is_logarithmic() {
            let decades = self.low.log10().floor() as i32..=self.high.log10().floor() as i32;
            let multiples = |digit: f64| decades.clone().map(move |k| digit * 10_f64.powi(k));
            [1.0, 3.0].into_iter().flat_map(multiples).collect()
        } else {
            let scale = Scale::covering(Unit::Plain, [self.low, self.high]);
            scale.round_figures().collect()
        };
        let mut ticks: Vec<(f64, String)> = Vec::new();
        for x in round.into_iter().chain([self.low, self.high]) {
            let at = self.position(x);
            let is_value = x.fract() == 0.0 || !self.kind.is_whole();
            let has_room = (ticks.iter()).all(|tick| (tick.0 - at).abs() >= LEAST_TICK_GAP);
            if is_value && has_room && (self.low..=self.high).contains(&x) {
                ticks.push((at, value(&Value::Real(x))));
            }
        }
        ticks
    }
}

fn real(value: &Value) -> f64 {
    value.number().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_suit_the_kind() {
        let labels = |kind, low, high| {
            let mut ticks = Axis { kind, low, high }.ticks();
            ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
            Vec::from_iter(ticks.into_iter().map(|tick| tick.1)).join(" ")
        };
        let (low, high) = (0.1, 100.0);
        let (real, log_real) = (Kind::Real { low, high }, Kind::LogReal { low, high });
        let integer = Kind::Integer { low: 0, high: 9 };
        assert_eq!(labels(&log_real, 0.1, 100.0), "0.1 0.3 1 3 10 30 100");
        assert_eq!(labels(&real, 0.5, 4.0), "0.5 1 2 3 4");
        assert_eq!(labels(&integer, 1.0, 3.0), "1 2 3");
        assert_eq!(labels(&real, 2.0, 2.0), "2");
    }
}
