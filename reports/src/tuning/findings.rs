//! What a tuning run found, in words for the page and the terminal alike.

use isnork_parameters::{Case, Value};
use tuner::{Curve, Finding, Tuning};

use crate::figures::{self, Unit, count, number};

/// The most parameters that lead a result. The rest are in the report's tables.
const MOST_NOTABLE: usize = 8;

/// A parameter that a reader should know about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Notable<'a> {
    /// What became of it.
    pub finding: &'a Finding,
    /// Its tuned value, and after it those of the cases.
    pub tuned: String,
    /// The values that are as good as the best, such as `2 to 3.5`.
    pub as_good: String,
}

/// What a tuning run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings<'a> {
    /// The few parameters that mattered, the one that gave most first.
    pub notable: Vec<Notable<'a>>,
    /// A sentence for each case of the answer.
    pub cases: Vec<String>,
    /// Sentences on the other parameters, on what moves the best values, and on adapting.
    pub remarks: Vec<String>,
}

impl<'a> Findings<'a> {
    /// Reads a run's results.
    pub fn new(tuning: &'a Tuning) -> Self {
        let searched = tuning.parameters.iter().filter(|it| it.searched);
        let gave = |it: &Finding| {
            it.loss
                .filter(|loss| loss.low > 0.0)
                .map_or(0.0, |loss| loss.mean)
        };
        let is_flat = |it: &&Finding| {
            let is_idle = gave(it) == 0.0 && in_cases(tuning, it).next().is_none();
            is_idle && curve(tuning, it).is_some_and(Curve::is_flat)
        };
        let (flat, mut others): (Vec<_>, Vec<_>) = searched.partition(is_flat);
        let depth = |it: &Finding| curve(tuning, it).map_or(0.0, Curve::depth);
        others.sort_by(|a, b| {
            gave(b)
                .total_cmp(&gave(a))
                .then(depth(b).total_cmp(&depth(a)))
        });
        let lesser = others.split_off(others.len().min(MOST_NOTABLE));

        let mut remarks = Vec::new();
        if !lesser.is_empty() {
            remarks.push(format!("Less important: {}.", names(&lesser)));
        }
        if !flat.is_empty() {
            remarks.push(format!(
                "Flat, with no value clearly better than another: {}.",
                names(&flat)
            ));
        }
        remarks.extend(clear_effects(tuning));
        let notable = |finding: &'a Finding| {
            let in_cases = Vec::from_iter(in_cases(tuning, finding));
            let values = [&finding.tuned].into_iter().chain(in_cases.iter().copied());
            Notable {
                finding,
                tuned: Vec::from_iter(values.map(figures::value)).join(" / "),
                as_good: match in_cases.is_empty() {
                    true => curve(tuning, finding).map(as_good).unwrap_or_default(),
                    false => "depends on the case".to_owned(),
                },
            }
        };
        Self {
            notable: others.into_iter().map(notable).collect(),
            cases: tuning.best.cases().iter().map(case).collect(),
            remarks,
        }
    }
}

pub(super) fn curve<'a>(tuning: &'a Tuning, finding: &Finding) -> Option<&'a Curve> {
    let mut curves = tuning.explanation.curves.iter();
    curves.find(|curve| curve.parameter == finding.parameter.name)
}

/// The values that the answer's cases give a parameter.
pub(super) fn in_cases<'a>(
    tuning: &'a Tuning,
    finding: &'a Finding,
) -> impl Iterator<Item = &'a Value> {
    let values = tuning.best.cases().iter().flat_map(Case::values);
    values.filter_map(|(name, value)| (name == finding.parameter.name).then_some(value))
}

pub(super) fn as_good(curve: &Curve) -> String {
    figures::as_good(
        curve
            .points
            .iter()
            .map(|it| (&it.value, it.is_as_good_as_best)),
        true,
    )
}

fn names(findings: &[&Finding]) -> String {
    match findings.len() {
        ..=MOST_NOTABLE => {
            Vec::from_iter(findings.iter().map(|it| it.parameter.name.as_str())).join(", ")
        }
        many => count(many as u64, "parameter"),
    }
}

fn case(case: &Case) -> String {
    let set = |(name, value): (&str, &Value)| format!("{name} = {}", figures::value(value));
    format!(
        "Where {}: {}",
        case.when(),
        Vec::from_iter(case.values().map(set)).join(", ")
    )
}

fn clear_effects(tuning: &Tuning) -> impl Iterator<Item = String> {
    let (found, unit) = (&tuning.explanation, Unit::of(&tuning.description.terms));
    let pairs = found.interactions.iter().filter(|it| it.is_clear);
    let pairs = Vec::from_iter(pairs.map(|it| it.parameters.join(" and ")));
    let pairs = (!pairs.is_empty()).then(|| format!("These interact: {}.", pairs.join("; ")));
    let trends = found
        .trends
        .iter()
        .filter(|it| it.is_clear)
        .take(3)
        .map(|trend| {
            let at = |it: &tuner::Level| {
                format!(
                    "{} at {} = {}",
                    figures::value(&it.best),
                    trend.setting,
                    number(it.setting)
                )
            };
            let levels = Vec::from_iter(trend.levels.iter().map(at)).join(", ");
            format!("The best {} is {levels}.", trend.levels[0].curve.parameter)
        });
    let adapting = found.adapting_gain.map(|gain| {
        format!(
            "The scenarios want different values: --adapt would gain about {}{} more.",
            unit.distance(gain.mean),
            unit.difference_suffix()
        )
    });
    pairs.into_iter().chain(trends).chain(adapting)
}
