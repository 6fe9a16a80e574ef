//! Line charts of the entries' results against each numeric setting that varies in the suite.

use isnork_tournament::{Description, Standing, Standings};
use maud::{Markup, html};

use super::cells::{label, leading};
use super::settings::varying_settings;
use crate::chart::{Line, Plot, Point, Scale, Series, Tick};
use crate::figures::{MISSING, Unit, count, heading, number};

/// The least distance between two values on the horizontal axis, in percent of its width. If two
/// are closer, all the values are spaced evenly, so that each has room for a label.
const LEAST_GAP: f64 = 6.0;

/// Renders a chart for each feature that varies, or nothing if none does.
pub(super) fn section(standings: &Standings) -> Markup {
    let about = &standings.description;
    let mut plots: Vec<_> = varying_features(about)
        .into_iter()
        .filter_map(|feature| plot(standings, feature))
        .collect();
    if plots.is_empty() {
        return Markup::default();
    }

    // All the charts get the same vertical scale, so that their slopes can be compared.
    let lines = plots.iter().flat_map(|plot| &plot.lines);
    let common_scale = vertical_scale(about, lines);
    for plot in &mut plots {
        plot.y = common_scale;
    }

    html! {
        section.card #trends {
            h2 { (heading(&about.terms.measure)) " against each setting" }
            p {
                "Each point is the mean of the scenarios with that value, whatever their other "
                "settings. A hollow marker on a dotted line is off the scale, and has its figure "
                "beside it."
            }
            div.legend {
                @for (place, entry) in leading(standings) { (label(place, entry)) }
            }
            div.multiples {
                @for plot in &plots {
                    div { (plot.render()) (table(standings, plot)) }
                }
            }
        }
    }
}

/// Renders a plot's points as a collapsed table.
fn table(standings: &Standings, plot: &Plot) -> Markup {
    let unit = Unit::of(&standings.description.terms);
    let figure_at = |line: &Line, tick: &Tick| {
        let point = line
            .points
            .iter()
            .find(|point| plot.x.position(point.x) == tick.position);
        point.map_or(MISSING.into(), |point| unit.level(point.y))
    };
    let rows = standings
        .entries
        .iter()
        .zip(&plot.lines)
        .map(|(entry, line)| {
            html! {
                tr {
                    th { (line.series.label(&entry.candidate.label)) }
                    @for tick in &plot.x_ticks { td.number { (figure_at(line, tick)) } }
                }
            }
        });
    html! {
        details {
            summary { "Show as a table" }
            div.scroll {
                table.dense.pinned {
                    thead {
                        tr {
                            th {}
                            @for tick in &plot.x_ticks { th.number { (tick.label) } }
                        }
                    }
                    tbody { @for row in rows { (row) } }
                }
            }
        }
    }
}

/// Returns the names of the features to plot, which are those that vary between scenarios. If some
/// of them are settings, only those are returned, because the others mostly follow from them.
fn varying_features(about: &Description) -> Vec<&str> {
    let Some(first) = about.scenarios.first() else {
        return Vec::new();
    };
    let varies = |name: &str, value: f64| {
        let mut scenarios = about.scenarios.iter();
        scenarios.any(|scenario| scenario.features.get(name) != Some(value))
    };
    let setting_names = varying_settings(about);
    let (settings, derived): (Vec<_>, Vec<_>) = first
        .features
        .iter()
        .filter(|&(name, value)| varies(name, value))
        .map(|(name, _)| name)
        .partition(|name| setting_names.contains(name));
    if settings.is_empty() {
        derived
    } else {
        settings
    }
}

/// Returns the plot for one feature, or `None` if some scenario lacks the feature.
fn plot(standings: &Standings, feature: &str) -> Option<Plot> {
    let about = &standings.description;
    let axis = FeatureAxis::new(about, feature)?;
    let lines: Vec<_> = leading(standings)
        .map(|(place, entry)| Line {
            series: Series(place),
            points: axis.points(about, entry),
        })
        .collect();

    let x = Scale::of_positions();
    let x_ticks = axis
        .distinct
        .iter()
        .enumerate()
        .map(|(index, &value)| Tick {
            position: x.position(axis.position(index)),
            label: number(value),
        })
        .collect();
    let x_name = if axis.is_crowded {
        format!("{feature} (not to scale)")
    } else {
        feature.into()
    };
    Some(Plot {
        title: format!("{} against {feature}", heading(&about.terms.measure)),
        x_name,
        x,
        x_ticks,
        backdrop: Markup::default(),
        y: vertical_scale(about, lines.iter()),
        lines,
    })
}

/// Returns a scale that covers the points of all the lines.
fn vertical_scale<'a>(about: &Description, lines: impl Iterator<Item = &'a Line> + Clone) -> Scale {
    let heights = lines.flat_map(|line| &line.points).map(|point| point.y);
    Scale::for_levels(Unit::of(&about.terms), heights)
}

/// The horizontal axis of a plot, which has a position for each value that a feature takes.
struct FeatureAxis<'a> {
    feature: &'a str,
    /// The feature's value in each scenario.
    by_scenario: Vec<f64>,
    /// The feature's different values, in ascending order.
    distinct: Vec<f64>,
    /// A linear scale for the feature's values, which is used unless it would crowd their labels.
    true_scale: Scale,
    /// Whether two values are too close on `true_scale`, so that all are spaced evenly.
    is_crowded: bool,
}

impl<'a> FeatureAxis<'a> {
    /// Returns the axis for a feature, or `None` if some scenario lacks the feature.
    fn new(about: &Description, feature: &'a str) -> Option<Self> {
        let by_scenario: Vec<f64> = about
            .scenarios
            .iter()
            .map(|scenario| scenario.features.get(feature))
            .collect::<Option<_>>()?;
        let mut distinct = by_scenario.clone();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();

        let true_scale = Scale::covering(Unit::Plain, distinct.iter().copied());
        let is_crowded = distinct
            .windows(2)
            .any(|pair| true_scale.position(pair[1]) - true_scale.position(pair[0]) < LEAST_GAP);
        Some(Self {
            feature,
            by_scenario,
            distinct,
            true_scale,
            is_crowded,
        })
    }

    /// Returns the position, from 0 to 100, of the value that has this index in `distinct`.
    fn position(&self, index: usize) -> f64 {
        if self.is_crowded {
            100.0 * index as f64 / (self.distinct.len() - 1) as f64
        } else {
            self.true_scale.position(self.distinct[index])
        }
    }

    /// Returns a point for each value of the feature at which the entry has results. The point's
    /// height is the entry's mean share over the scenarios with that value.
    fn points(&self, about: &Description, entry: &Standing) -> Vec<Point> {
        let mut points = Vec::new();
        for (index, &value) in self.distinct.iter().enumerate() {
            let shares: Vec<f64> = self
                .by_scenario
                .iter()
                .zip(&entry.by_scenario)
                .filter(|&(&own_value, _)| own_value == value)
                .filter_map(|(_, share)| share.map(|share| share.mean))
                .collect();
            if shares.is_empty() {
                continue;
            }

            let mean = shares.iter().sum::<f64>() / shares.len() as f64;
            let tip = format!(
                "{}, {} = {value}\n{} over {}",
                entry.candidate.label,
                self.feature,
                Unit::of(&about.terms).level(mean),
                count(shares.len() as u64, "scenario")
            );
            points.push(Point {
                x: self.position(index),
                y: mean,
                interval: None,
                tip,
            });
        }
        points
    }
}
