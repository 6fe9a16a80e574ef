//! Parameters as the model sees them, and their values as people like to read them.

use isnork_parameters::{Kind, Parameter, Value};

use crate::cube;
use crate::model::Axis;

pub(crate) fn axis(kind: &Kind) -> Axis {
    match kind {
        Kind::Integer { low, high } => Axis::Steps(high.abs_diff(*low)),
        Kind::Choice { labels } if labels.len() > 2 => Axis::Labels(labels.len()),
        Kind::Choice { .. } | Kind::Boolean => Axis::Steps(1),
        _ => Axis::Real,
    }
}

pub(crate) fn place(parameter: &Parameter, value: &Value) -> f64 {
    match axis(&parameter.kind) {
        Axis::Labels(labels) => (parameter.position(value) * (labels - 1) as f64).round(),
        _ => parameter.position(value),
    }
}

pub(crate) fn value(kind: &Kind, place: f64) -> Value {
    match *kind {
        Kind::Integer { low, high } => {
            let steps = (place * high.abs_diff(low) as f64).round() as u64;
            Value::Integer(low.saturating_add_unsigned(steps).min(high))
        }
        Kind::Choice { ref labels } => Value::Choice(labels[place.round() as usize].clone()),
        _ => cube::decode(kind, &[place]),
    }
}

/// `real` to ever more decimal places, from about a tenth of `scale` to a millionth.
pub(crate) fn roundings(real: f64, scale: f64) -> impl Iterator<Item = f64> {
    let first = -libm::floor(libm::log10(scale / 3.0)).clamp(-290.0, 290.0) as i32;
    (first..first + 6).map(move |places| {
        let digits = (real * libm::exp10(places.into())).round();
        // Through text, which gives the shortest decimal on every processor.
        format!("{digits}e{}", -places)
            .parse()
            .map_or(real, |it: f64| it + 0.0)
    })
}

/// Values near `value` within the parameter's bounds, the roundest first, and last itself.
pub(crate) fn rounder(parameter: &Parameter, value: &Value) -> Vec<Value> {
    let near: Vec<Value> = match (&parameter.kind, value) {
        (Kind::Real { low, high }, &Value::Real(real)) => {
            roundings(real, high - low).map(Value::Real).collect()
        }
        (Kind::LogReal { low, high }, &Value::Real(real)) => {
            roundings(real, (3.0 * real).min(high - low))
                .map(Value::Real)
                .collect()
        }
        (&Kind::Integer { low, high }, &Value::Integer(whole)) => {
            let near = roundings(whole as f64, (high.abs_diff(low) as f64).max(3.0));
            near.map(|real| Value::Integer(real as i64)).collect()
        }
        _ => Vec::new(),
    };
    // A bound is as round as a value gets.
    let is_inside = ![0.0, 1.0].contains(&parameter.position(value));
    let near = near
        .into_iter()
        .filter(|it| is_inside && parameter.admits(it));
    near.chain([value.clone()]).collect()
}

/// At most `most` round values that rise from bound to bound, or all of a choice's labels.
pub(crate) fn grid(parameter: &Parameter, most: usize) -> Vec<Value> {
    isnork_tournament::scan::Axis::spanning(parameter, most).values
}
