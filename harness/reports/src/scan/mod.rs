//! The report of a scan, which measures a strategy at a grid of values of one or two parameters.

mod charts;
mod findings;

pub use findings::Findings;

use isnork_tournament::scan::Surface;
use isnork_tournament::{Description, Standings};
use maud::{Markup, html};

use crate::figures::{Unit, count, heading};
use crate::glossary::{self, Definition};
use crate::{dives, remarks, report};
use charts::ProfileCharts;

/// The report has a chart for each scenario only if those charts have at most this many points in
/// total. More would make the page too large.
const MOST_POINTS_DRAWN: usize = 20_000;

/// Returns the HTML page that reports a [scan](isnork_tournament::scan). It has a curve or a heat
/// map for each entry, both for the whole suite and for each scenario.
pub fn scan_report(standings: &Standings, surfaces: &[Surface]) -> String {
    let about = &standings.description;
    // All surfaces have the same axes.
    let axes = surfaces.iter().take(1).flat_map(|surface| &surface.axes);
    let names: Vec<_> = axes.map(|axis| axis.parameter.name.as_str()).collect();
    let title = format!("{}: scan of {}", about.title, names.join(" and "));
    let seeds = count(standings.seeds, "seed");
    let dive_count = standings.entries.iter().map(|entry| entry.dives).sum();

    let body = html! {
        @if !standings.finished {
            section.card { p.bad { "The run stopped early. These are its results so far." } }
        }
        @if let Some(cut_offs) = remarks::on_cut_offs(standings) {
            section.card { p.bad { (cut_offs) } }
        }
        @for surface in surfaces {
            @let overall = ProfileCharts::new(about, &surface.axes, &surface.overall);
            (verdict(about, surface, &overall.findings))
            (overall_section(standings, surface, &overall))
            (scenarios_section(about, surface))
        }
        (dives::failures(standings))
        (report::footer(about))
    };
    report::frame(title, about)
        .fact(format!("{seeds}, starting at {}", standings.first_seed))
        .fact(count(dive_count, &about.terms.trial))
        .markup(body)
        .render()
}

fn verdict(about: &Description, surface: &Surface, findings: &Findings) -> Markup {
    let terms = vec![
        Definition::new(
            "Point",
            "One value of the scanned parameter, or one pair of values if two are scanned.",
        ),
        Definition::new(
            "As good as the best",
            "No other point did clearly better on the same seeds, and none failed less often.",
        ),
        Definition::new("Flat", "All the points are known to be close to the best."),
    ];
    html! {
        section.card.verdict {
            p { (surface.label) ": " (findings.headline) }
            @if let Some(detail) = &findings.detail {
                p { (detail) }
            }
            (glossary::for_report(about, terms))
        }
    }
}

/// Renders the charts of one entry's results over the whole suite.
fn overall_section(standings: &Standings, surface: &Surface, charts: &ProfileCharts) -> Markup {
    let about = &standings.description;
    let is_map = surface.axes.len() > 1;
    let has_failures = surface
        .overall
        .points
        .iter()
        .any(|point| point.failures > 0);
    html! {
        section.card.overall {
            h2 { (heading(&about.terms.measure)) " of " (surface.label) }
            p {
                (report::which_is_better(about))
                @if is_map {
                    @if Unit::of(&about.terms) == Unit::Percent { " The map is in percent." }
                    " A stronger blue is better. Each curve below the map follows the row or the "
                    "column of the best cell."
                }
                " The band around a curve shows its 95% intervals."
                @if !charts.findings.is_inconclusive {
                    " Green " @if is_map { "ranges and framed cells" } @else { "ranges" }
                    " are as good as the best. Points are compared on the same seeds, so one can "
                    "be clearly worse than another even where their intervals overlap."
                }
                @if has_failures {
                    " ✕ marks a point with failures. "
                    (remarks::on_failed_points(standings).unwrap_or_default())
                }
            }
            @if is_map { (charts.whole("All scenarios", "")) }
            div.multiples {
                @for axis in 0..surface.axes.len() { (charts.slice(axis)) }
            }
        }
    }
}

/// Renders a chart of one entry's results in each scenario, if there are several scenarios.
fn scenarios_section(about: &Description, surface: &Surface) -> Markup {
    if about.scenarios.len() * surface.overall.points.len() > MOST_POINTS_DRAWN {
        return html! {
            p.note { "There are too many points to draw each scenario. scan.csv has them." }
        };
    }
    if about.scenarios.len() <= 1 {
        return Markup::default();
    }

    let least_chart_width = if surface.axes.len() > 1 { 460 } else { 300 };
    html! {
        section.card.by-scenario {
            h2 { (heading(&about.terms.measure)) " of " (surface.label) " by scenario" }
            p { "Each chart has its own scale, so compare the figures and not the heights or colours." }
            div.multiples style={ "--least:" (least_chart_width) "px" } {
                @for (scenario, profile) in about.scenarios.iter().zip(&surface.by_scenario) {
                    @let charts = ProfileCharts::new(about, &surface.axes, profile);
                    (charts.whole(&scenario.label, &charts.findings.headline))
                }
            }
        }
    }
}
