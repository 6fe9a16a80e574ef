//! How the best values move with the scenarios' numeric settings.

use isnork_tournament::Description;

use super::View;
use crate::landscape::Landscape;
use crate::model::{Group, Model, Point};
use crate::{Level, Trend, axes};

/// A setting with more values than this is shown in this many groups of neighbours.
const MOST_LEVELS: usize = 5;
/// The most parameters that are shown for one setting.
const MOST_PARAMETERS: usize = 6;
/// The most values at which a number is tried.
const POINTS: usize = 17;

pub(super) fn all(
    landscape: &Landscape,
    model: &Model,
    about: &Description,
    origins: &[Point],
) -> Vec<Trend> {
    let settings = about.scenarios[0].settings.iter();
    let mut trends =
        Vec::from_iter(settings.flat_map(|(name, _)| of_setting(landscape, model, name, origins)));
    trends.sort_by_key(|trend| !trend.is_clear);
    trends
}

fn of_setting(
    landscape: &Landscape,
    model: &Model,
    setting: &str,
    origins: &[Point],
) -> Vec<Trend> {
    let Some(feature) = landscape.features[0]
        .iter()
        .position(|(name, _)| name == setting)
    else {
        return Vec::new();
    };
    let value = |&stratum: &usize| {
        let (least, most) = landscape.spans[stratum][feature];
        least.midpoint(most)
    };
    let mut strata = Vec::from_iter((0..model.parts.len()).filter(|&s| model.parts[s] > 0.0));
    strata.sort_by(|a, b| value(a).total_cmp(&value(b)));
    let distinct = Vec::from_iter(strata.chunk_by(|a, b| value(a) == value(b)));
    if distinct.len() < 2 {
        return Vec::new();
    }
    let levels = distinct
        .chunks(distinct.len().div_ceil(MOST_LEVELS))
        .map(|neighbours| {
            let mean = neighbours.iter().map(|same| value(&same[0])).sum::<f64>()
                / neighbours.len() as f64;
            let strata = neighbours.concat();
            let point = model.mean_surface(&strata).top(origins);
            let cuts = Vec::new();
            (
                mean,
                View::new(
                    model,
                    &[Group {
                        cuts,
                        strata,
                        point,
                    }],
                ),
            )
        });
    let levels = Vec::from_iter(levels);

    let trend = |axis: usize| {
        let grid = axes::grid(&landscape.parameters[axis], POINTS);
        let levels = Vec::from_iter(levels.iter().map(|(setting, view)| {
            let slice = view.slice(landscape, axis, grid.clone());
            Level {
                setting: *setting,
                best: slice.top().value.clone(),
                curve: slice.curve(landscape),
            }
        }));
        let disagree = |a: &Level, b: &Level| {
            let mut points = a.curve.points.iter().zip(&b.curve.points);
            !points.any(|(a, b)| a.is_as_good_as_best && b.is_as_good_as_best)
        };
        Trend {
            setting: setting.to_owned(),
            is_clear: levels.iter().any(|a| levels.iter().any(|b| disagree(a, b))),
            levels,
        }
    };
    let mut trends = Vec::from_iter((0..landscape.axes.len()).map(trend));
    trends.retain(|trend| trend.levels.iter().any(|level| !level.curve.is_flat()));
    let depth = |trend: &Trend| trend.levels.iter().map(|it| it.curve.depth()).sum::<f64>();
    trends.sort_by(|a, b| {
        b.is_clear
            .cmp(&a.is_clear)
            .then(depth(b).total_cmp(&depth(a)))
    });
    trends.truncate(MOST_PARAMETERS);
    trends
}
