//! The report of a scan.

mod findings;

pub use findings::Findings;

use crate::chart::{Cell, Curve, HeatMap, Reading, Scale, Side};
use crate::figures::{Unit, count, heading, value};
use crate::{remarks, report, tournament};
use isnork_tournament::scan::{Axis, Point, Profile, Surface};
use isnork_tournament::{Description, Standings};
use maud::{Markup, html};

/// The most points times scenarios that get a chart for each scenario.
const MOST_DRAWN: usize = 20_000;

/// The HTML file that reports a [scan](isnork_tournament::scan): each entry's curve or map,
/// overall and in each scenario.
pub fn scan_report(standings: &Standings, surfaces: &[Surface]) -> String {
    let about = &standings.description;
    let axes = surfaces.iter().take(1).flat_map(|surface| &surface.axes);
    let names = Vec::from_iter(axes.map(|axis| axis.parameter.name.as_str())).join(" and ");
    let dives = standings.entries.iter().map(|entry| entry.dives).sum();
    report::frame(format!("{}: scan of {names}", about.title), about)
        .fact(format!("{} from {}", count(standings.seeds, "seed"), standings.first_seed))
        .fact(count(dives, &about.terms.trial))
        .markup(html! {
            @if !standings.finished { section.card { p.bad { "The run stopped early. These are its results so far." } } }
            @if let Some(cut_offs) = remarks::on_cut_offs(standings) { section.card { p.bad { (cut_offs) } } }
            @for surface in surfaces { (sections(standings, surface)) }
            (tournament::failures(standings))
            (report::conditions(about))
        })
        .render()
}

fn sections(standings: &Standings, surface: &Surface) -> Markup {
    let about = &standings.description;
    let Surface {
        label,
        axes,
        overall,
        ..
    } = surface;
    let measure = heading(&about.terms.measure);
    let view = |profile| View {
        about,
        axes,
        profile,
        findings: Findings::new(&about.terms, axes, profile),
    };
    let (overall, is_map) = (view(overall), axes.len() > 1);
    html! {
        section.card.verdict {
            p { (label) ". " (overall.findings.headline) }
            @if let Some(detail) = &overall.findings.detail { p { (detail) } }
        }
        section.card.overall {
            h2 { (measure) " of " (label) }
            p {
                (report::which_is_better(about))
                @if is_map {
                    @if Unit::of(&about.terms) == Unit::Percent { " The map is in percent." }
                    " A stronger blue is better, and framed cells are as good as the best. The curves pass through the best cell."
                }
                " A band is the 95% interval, and green marks the values that are as good as the best."
                " That comparison is made on the same seeds, so it can tell apart points whose bands overlap."
                @if surface.overall.points.iter().any(|it| it.failures > 0) {
                    " ✕ marks a point with failures. " (remarks::on_failed_points(standings).unwrap_or_default())
                }
            }
            @if is_map { (overall.chart("All scenarios", String::new())) }
            div.multiples { @for (index, axis) in axes.iter().enumerate() {
                (overall.curve(index, overall.slice_title(index), axis.parameter.meaning.clone()))
            } }
        }
        @if about.scenarios.len() * surface.overall.points.len() > MOST_DRAWN {
            p.note { "There are too many figures to draw each scenario. scan.csv has them." }
        } @else if about.scenarios.len() > 1 {
            section.card.by-scenario {
                h2 { (measure) " of " (label) " by scenario" }
                p { "Each has a scale of its own." }
                div.multiples style={ "--least:" (if is_map { 460 } else { 300 }) "px" } {
                    @for (scenario, profile) in about.scenarios.iter().zip(&surface.by_scenario) {
                        @let view = view(profile);
                        (view.chart(&scenario.label, view.findings.headline.clone()))
                    }
                }
            }
        }
    }
}

/// The charts of one profile.
struct View<'a> {
    about: &'a Description,
    axes: &'a [Axis],
    profile: &'a Profile,
    findings: Findings,
}

impl View<'_> {
    fn slice_title(&self, index: usize) -> String {
        let name = |index: usize| &self.axes[index].parameter.name;
        match (self.profile.best(), self.axes.len()) {
            (Some(best), 2) => format!(
                "{}, at {} = {}",
                name(index),
                name(1 - index),
                value(&best.values[1 - index])
            ),
            _ => name(index).clone(),
        }
    }

    fn scale<'p>(&self, points: impl IntoIterator<Item = &'p Point>) -> Scale {
        let shares = points.into_iter().filter_map(|point| point.share);
        let figures = Vec::from_iter(shares.flat_map(|it| [it.low, it.mean, it.high]));
        Scale::for_levels(Unit::of(&self.about.terms), figures.into_iter())
    }

    fn failures(&self, point: &Point) -> String {
        match point.failures {
            0 => String::new(),
            failures => count(failures, &self.about.terms.trial) + " failed",
        }
    }

    /// The map, or else the one curve.
    fn chart(&self, title: &str, note: String) -> Markup {
        let [down, across] = self.axes else {
            return self.curve(0, title.to_owned(), note);
        };
        let [down, across] = [down, across].map(|axis| Side {
            parameter: &axis.parameter,
            values: &axis.values,
        });
        let cell = |point: &Point| Cell {
            estimate: point.share,
            is_as_good_as_best: point.is_as_good_as_best,
            failures: self.failures(point),
        };
        HeatMap {
            title: title.to_owned(),
            note,
            down,
            across,
            cells: self.profile.points.iter().map(cell).collect(),
            scale: self.scale(&self.profile.points),
            goal: self.about.goal,
        }
        .render()
    }

    fn curve(&self, axis: usize, title: String, note: String) -> Markup {
        let (parameter, points) = (
            &self.axes[axis].parameter,
            findings::line(self.profile, axis),
        );
        let reading = |point: &&Point| {
            Some(Reading {
                value: point.values[axis].clone(),
                estimate: point.share?,
                is_as_good_as_best: point.is_as_good_as_best,
                failures: self.failures(point),
            })
        };
        // Where all are as good, the best is only the luckiest.
        let is_level = points.iter().all(|point| point.is_as_good_as_best);
        let best = self
            .profile
            .best()
            .filter(|it| it.is_as_good_as_best && !is_level);
        Curve {
            title,
            note,
            parameter,
            readings: points.iter().filter_map(reading).collect(),
            marks: Vec::from_iter(best.map(|best| ("best", best.values[axis].clone()))),
            y: self.scale(points),
        }
        .render()
    }
}
