//! The pairs of parameters whose effects do not simply add up.

use isnork_parameters::Value;

use super::{LEAST_MISFIT, Slice, View, change};
use crate::landscape::Landscape;
use crate::model::{Axis, Belief, Group, Model};
use crate::{Interaction, axes};

const MOST_PAIRS: usize = 3;
/// Pairs are sought among this many parameters: those with the deepest curves.
const MOST_PARAMETERS: usize = 12;
/// The most values along one side of a map.
const SIDE: usize = 7;
/// An interaction is clear at this many standard deviations, which allows for the many looks.
const CLEAR: f64 = 3.0;

/// One side of a map.
struct Side {
    axis: usize,
    values: Vec<Value>,
    places: Vec<f64>,
}

pub(super) fn strongest(
    landscape: &Landscape,
    model: &Model,
    groups: &[Group],
    slices: &[Slice],
) -> Vec<Interaction> {
    let depth = |slice: &Slice| {
        let gains = slice.samples.iter().map(|sample| sample.gain.mean);
        slice.top().gain.mean - gains.fold(f64::MAX, f64::min)
    };
    let mut deepest = Vec::from_iter(slices);
    deepest.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    let sides = Vec::from_iter(
        deepest
            .iter()
            .take(MOST_PARAMETERS)
            .map(|it| side(landscape, it)),
    );

    let rough = View::of(model, groups, Model::mean_surface);
    let mut pairs = Vec::new();
    for (index, a) in sides.iter().enumerate() {
        for b in &sides[index + 1..] {
            let excess = excess(&map(&rough, a, b));
            let strength =
                excess.iter().map(|it| it.mean * it.mean).sum::<f64>() / excess.len() as f64;
            pairs.extend((strength > 0.0).then_some((strength, a, b)));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

    let view = View::new(model, groups);
    let interaction = |&(_, a, b): &(f64, &Side, &Side)| {
        let gains = map(&view, a, b);
        let cell = |gain: &Belief| change(landscape, gain, (LEAST_MISFIT * gain.mean).powi(2));
        Interaction {
            parameters: [a, b].map(|side| landscape.parameters[side.axis].name.clone()),
            values: [a, b].map(|side| side.values.clone()),
            is_clear: excess(&gains)
                .iter()
                .any(|it| it.mean.abs() > CLEAR * it.deviation()),
            changes: gains
                .iter()
                .map(|row| row.iter().map(cell).collect())
                .collect(),
        }
    };
    pairs.iter().take(MOST_PAIRS).map(interaction).collect()
}

/// A number's whole range, or a choice's best labels.
fn side(landscape: &Landscape, slice: &Slice) -> Side {
    let parameter = &landscape.parameters[slice.axis];
    let values = if let Axis::Labels(_) = landscape.axes[slice.axis] {
        let mut best = Vec::from_iter(&slice.samples);
        best.sort_by(|a, b| b.gain.mean.total_cmp(&a.gain.mean));
        best.iter().take(SIDE).map(|it| it.value.clone()).collect()
    } else {
        axes::grid(parameter, SIDE)
    };
    Side {
        axis: slice.axis,
        places: values
            .iter()
            .map(|value| axes::place(parameter, value))
            .collect(),
        values,
    }
}

fn map(view: &View, down: &Side, across: &Side) -> Vec<Vec<Belief>> {
    let gain = |a: f64, b: f64| view.gain(&[(down.axis, a), (across.axis, b)]);
    let row = |&a: &f64| across.places.iter().map(|&b| gain(a, b)).collect();
    down.places.iter().map(row).collect()
}

/// What each cell has beyond its row's and its column's effects.
fn excess(map: &[Vec<Belief>]) -> Vec<Belief> {
    let (rows, columns) = (map.len() as f64, map[0].len() as f64);
    let of_rows = Vec::from_iter(map.iter().map(|row| row.iter().cloned().sum::<Belief>()));
    let column = |column: usize| map.iter().map(|row| row[column].clone()).sum::<Belief>();
    let of_columns = Vec::from_iter((0..map[0].len()).map(column));
    let all: Belief = of_rows.iter().cloned().sum();
    let mut excess = Vec::new();
    for (row, of_row) in map.iter().zip(&of_rows) {
        excess.extend(row.iter().zip(&of_columns).map(|(cell, of_column)| {
            let cell = cell.clone().plus(1.0 / (rows * columns), &all);
            cell.plus(-1.0 / columns, of_row)
                .plus(-1.0 / rows, of_column)
        }));
    }
    excess
}
