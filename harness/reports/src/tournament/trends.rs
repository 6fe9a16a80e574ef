//! The measure against each feature that varies.

use super::{label, varying_settings};
use crate::chart::{Plot, Point, Scale, Series};
use crate::figures::{MISSING, Unit, count, heading, number};
use isnork_tournament::{Description, Standing, Standings};
use maud::{Markup, html};

/// In percent of the width. If two values are closer, all are spaced evenly, so that each has a label.
const LEAST_GAP: f64 = 6.0;

pub(super) fn plots(standings: &Standings) -> Markup {
    let about = &standings.description;
    let mut plots: Vec<_> = varying_features(about)
        .into_iter()
        .filter_map(|name| plot(standings, name))
        .collect();
    // One scale for all, so that slopes can be compared.
    let points = plots
        .iter()
        .flat_map(|plot| &plot.lines)
        .flat_map(|line| &line.1);
    let y = Scale::for_levels(Unit::of(&about.terms), points.map(|point| point.y));
    plots.iter_mut().for_each(|plot| plot.y = y);
    html! { @if !plots.is_empty() {
        section.card #trends {
            h2 { (heading(&about.terms.measure)) " against each setting" }
            p { "Each point is the mean of the scenarios with that value, whatever their other settings. A hollow marker on a dotted line is off the scale, and has its figure beside it." }
            div.legend { @for (place, entry) in super::leading(standings) { (label(place, entry)) } }
            div.multiples { @for plot in &plots { div { (plot.render()) (figures(standings, plot)) } } }
        }
    } }
}

/// The plot's points as a table.
fn figures(standings: &Standings, plot: &Plot) -> Markup {
    let unit = Unit::of(&standings.description.terms);
    html! { details {
        summary { "The figures" }
        div.scroll { table.dense {
            thead { tr { th {} @for (_, label) in &plot.x_ticks { th.number { (label) } } } }
            tbody { @for (entry, (series, points)) in standings.entries.iter().zip(&plot.lines) { tr {
                th { (series.label(&entry.candidate.label)) }
                @for (x, _) in &plot.x_ticks { td.number { (points.iter().find(|it| plot.x.position(it.x) == *x).map_or(MISSING.into(), |it| unit.level(it.y))) } }
            } } }
        } }
    } }
}

/// The features that vary. Where some of them are settings, the others mostly follow from those.
fn varying_features(about: &Description) -> Vec<&str> {
    let first = about
        .scenarios
        .iter()
        .take(1)
        .flat_map(|it| it.features.iter());
    let varying = first.filter(|&(name, value)| {
        about
            .scenarios
            .iter()
            .any(|it| it.features.get(name) != Some(value))
    });
    let settings = varying_settings(about);
    let (set, derived): (Vec<_>, Vec<_>) = varying
        .map(|(name, _)| name)
        .partition(|name| settings.contains(name));
    if set.is_empty() { derived } else { set }
}

/// There is none for a feature that some scenario lacks.
fn plot(standings: &Standings, name: &str) -> Option<Plot> {
    let about = &standings.description;
    let unit = Unit::of(&about.terms);
    let values: Vec<f64> = about
        .scenarios
        .iter()
        .map(|scenario| scenario.features.get(name))
        .collect::<Option<_>>()?;
    let mut distinct = values.clone();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();

    let true_scale = Scale::covering(Unit::Plain, distinct.iter().copied());
    let is_crowded = (distinct.windows(2))
        .any(|pair| true_scale.position(pair[1]) - true_scale.position(pair[0]) < LEAST_GAP);
    let along = |place: usize| {
        if is_crowded {
            100.0 * place as f64 / (distinct.len() - 1) as f64
        } else {
            true_scale.position(distinct[place])
        }
    };

    let point = |entry: &Standing, place: usize| {
        let x = distinct[place];
        let matching = values
            .iter()
            .zip(&entry.by_scenario)
            .filter(|(value, _)| **value == x);
        let shares: Vec<f64> = matching
            .filter_map(|(_, share)| Some((*share)?.mean))
            .collect();
        let y = shares.iter().sum::<f64>() / shares.len() as f64;
        let scenarios = count(shares.len() as u64, "scenario");
        let tip = format!(
            "{}, {name} = {x}\n{} over {scenarios}",
            entry.candidate.label,
            unit.level(y)
        );
        (!shares.is_empty()).then_some(Point {
            x: along(place),
            y,
            interval: None,
            tip,
        })
    };
    let line = |entry| {
        (0..distinct.len())
            .filter_map(|place| point(entry, place))
            .collect::<Vec<_>>()
    };
    let lines: Vec<_> = (0..)
        .map(Series)
        .zip(super::leading(standings).map(|(_, entry)| line(entry)))
        .collect();
    let x = Scale::covering(Unit::Plain, [0.0, 100.0]);
    let x_ticks = (distinct.iter().enumerate())
        .map(|(place, &value)| (x.position(along(place)), number(value)))
        .collect();
    Some(Plot {
        title: format!("{} against {name}", heading(&about.terms.measure)),
        x_name: if is_crowded {
            format!("{name} (not to scale)")
        } else {
            name.into()
        },
        x,
        x_ticks,
        backdrop: Markup::default(),
        y: Scale::for_levels(
            unit,
            lines.iter().flat_map(|line| &line.1).map(|point| point.y),
        ),
        lines,
    })
}
