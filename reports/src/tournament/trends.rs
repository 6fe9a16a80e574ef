//! The measure against each feature that varies.

use super::{label, varying_settings};
use crate::chart::{Plot, Point, Scale, Series};
use crate::figures::{MISSING, Unit, count, heading, number};
use isnork_tournament::{Description, Standing, Standings};
use maud::{Markup, html};

/// In percent of the width. Closer labels would overlap.
const LEAST_TICK_GAP: f64 = 8.0;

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
            p { "Each point is the mean of the scenarios with that value, whatever their other settings. A hollow marker is off the scale." }
            div.legend { @for (place, entry) in standings.entries.iter().enumerate() { (label(place, entry)) } }
            div.multiples { @for plot in &plots { div { (plot.render()) (figures(standings, plot)) } } }
        }
    } }
}

/// The plot's points as a table.
fn figures(standings: &Standings, plot: &Plot) -> Markup {
    let unit = Unit::of(&standings.description.terms);
    let mut xs = Vec::from_iter(
        plot.lines
            .iter()
            .flat_map(|line| &line.1)
            .map(|point| point.x),
    );
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    html! { details {
        summary { "The figures" }
        div.scroll { table.dense {
            thead { tr { th { (plot.x_name) } @for &x in &xs { th.number { (number(x)) } } } }
            tbody { @for (entry, (series, points)) in standings.entries.iter().zip(&plot.lines) { tr {
                th { (series.label(&entry.candidate.label)) }
                @for &x in &xs { td.number { (points.iter().find(|it| it.x == x).map_or(MISSING.into(), |it| unit.level(it.y))) } }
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

    let point = |entry: &Standing, x: f64| {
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
            x,
            y,
            interval: None,
            tip,
        })
    };
    let line = |entry| {
        distinct
            .iter()
            .filter_map(|&x| point(entry, x))
            .collect::<Vec<_>>()
    };
    let lines: Vec<_> = (0..)
        .map(Series)
        .zip(standings.entries.iter().map(line))
        .collect();
    let x = Scale::covering(Unit::Plain, distinct.iter().copied());
    let mut x_ticks: Vec<_> = distinct
        .iter()
        .map(|&value| (x.position(value), number(value)))
        .collect();
    x_ticks.dedup_by(|next, kept| next.0 - kept.0 < LEAST_TICK_GAP);
    Some(Plot {
        title: format!("{} against {name}", heading(&about.terms.measure)),
        x_name: name.into(),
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
