//! The curves and heat maps of a scan.

use isnork_tournament::Description;
use isnork_tournament::scan::{Axis, Point, Profile};
use maud::Markup;

use super::findings::{Findings, good_values, slice_through_best};
use crate::chart::{Cell, Curve, HeatMap, Mark, Reading, Scale, Side};
use crate::figures::{Unit, count, value};

/// Draws the charts of one profile, which holds a scan's results in one scenario or in the whole
/// suite.
pub(super) struct ProfileCharts<'a> {
    about: &'a Description,
    axes: &'a [Axis],
    profile: &'a Profile,
    pub(super) findings: Findings,
}

impl<'a> ProfileCharts<'a> {
    pub(super) fn new(about: &'a Description, axes: &'a [Axis], profile: &'a Profile) -> Self {
        let findings = Findings::new(&about.terms, axes, profile);
        Self {
            about,
            axes,
            profile,
            findings,
        }
    }

    /// Renders the whole profile: a heat map for two parameters, or a curve for one.
    pub(super) fn whole(&self, title: &str, note: &str) -> Markup {
        let [rows, columns] = self.axes else {
            return self.curve(0, title, note);
        };
        let side = |axis: &'a Axis| Side {
            parameter: &axis.parameter,
            values: &axis.values,
        };
        let cells = self.profile.points.iter().map(|point| Cell {
            estimate: point.share,
            is_highlighted: point.is_as_good_as_best && !self.findings.is_inconclusive,
            failures: self.failure_note(point),
        });
        let map = HeatMap {
            title: title.to_owned(),
            note: note.to_owned(),
            rows: side(rows),
            columns: side(columns),
            cells: cells.collect(),
            scale: self.scale(&self.profile.points),
            goal: self.about.goal,
        };
        map.render()
    }

    /// Renders the curve of the parameter with index `axis`. In a scan of two parameters, the other
    /// parameter is held at its best value, which the title gives.
    pub(super) fn slice(&self, axis: usize) -> Markup {
        let parameter = &self.axes[axis].parameter;
        let mut title = parameter.name.clone();
        if let Some(best) = self.profile.best()
            && self.axes.len() == 2
        {
            let other = 1 - axis;
            let other_name = &self.axes[other].parameter.name;
            title += &format!(", at {other_name} = {}", value(&best.values[other]));
        }
        self.curve(axis, &title, &parameter.meaning)
    }

    fn curve(&self, axis: usize, title: &str, note: &str) -> Markup {
        let points = slice_through_best(self.profile, axis);
        let is_inconclusive = good_values(self.profile, axis).is_inconclusive();
        let readings = points.iter().filter_map(|point| {
            Some(Reading {
                value: point.values[axis].clone(),
                estimate: point.share?,
                is_highlighted: point.is_as_good_as_best && !is_inconclusive,
                failures: self.failure_note(point),
            })
        });

        // If no point is clearly worse, the best is merely the luckiest, so it is not marked.
        let has_poor_point = points.iter().any(|point| !point.is_as_good_as_best);
        let mut marks = Vec::new();
        if let Some(best) = self.profile.best()
            && best.is_as_good_as_best
            && has_poor_point
        {
            marks.push(Mark {
                name: "best",
                value: best.values[axis].clone(),
            });
        }

        let curve = Curve {
            title: title.to_owned(),
            note: note.to_owned(),
            parameter: &self.axes[axis].parameter,
            readings: readings.collect(),
            marks,
            y: self.scale(points),
        };
        curve.render()
    }

    /// Returns a scale that covers the points' results and their intervals.
    fn scale(&self, points: impl IntoIterator<Item = &'a Point>) -> Scale {
        let figures: Vec<_> = points
            .into_iter()
            .filter_map(|point| point.share)
            .flat_map(|share| [share.low, share.mean, share.high])
            .collect();
        Scale::for_levels(Unit::of(&self.about.terms), figures.into_iter())
    }

    /// Returns a note such as `3 dives failed`, which is empty if no dive failed at the point.
    fn failure_note(&self, point: &Point) -> String {
        if point.failures == 0 {
            String::new()
        } else {
            format!("{} failed", count(point.failures, &self.about.terms.trial))
        }
    }
}
