//! What a tuning run found, in words for the page and the terminal alike.

use isnork_parameters::{Case, Origin, Value};
use tuner::{Curve, Estimate, Finding, Level, Rejected, Tuning, Verdict};

use crate::figures::{self, Unit, count, number};
use crate::remarks;

/// The parameters that lead a result are those that changed, and then others up to this many in all.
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
    /// What the verdict is, and why.
    pub verdict: String,
    /// The parameters that changed or clearly matter, the one that gave most first.
    pub notable: Vec<Notable<'a>>,
    /// A sentence for each case of the answer.
    pub cases: Vec<String>,
    /// A sentence for each constant in a program's source that is to be changed.
    pub edits: Vec<String>,
    /// Sentences on what the gain came from and cost, on the other parameters, on what moves the best values, and on adapting.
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
        let has_changed =
            |it: &Finding| it.start != it.tuned || in_cases(tuning, it).next().is_some();
        let depth = |it: &Finding| curve(tuning, it).map_or(0.0, Curve::depth);
        let mut ranked = Vec::from_iter(searched);
        ranked.sort_by(|a, b| {
            gave(b)
                .total_cmp(&gave(a))
                .then(depth(b).total_cmp(&depth(a)))
        });
        let (mut others, unchanged): (Vec<_>, Vec<_>) =
            ranked.into_iter().partition(|it| has_changed(it));
        let mut rest = [const { Vec::new() }; 4];
        for finding in unchanged {
            match curve(tuning, finding) {
                None => rest[3].push(finding),
                Some(curve) if curve.is_flat => rest[1].push(finding),
                Some(curve) if curve.is_level() => rest[2].push(finding),
                Some(_) if others.len() < MOST_NOTABLE => others.push(finding),
                Some(_) => rest[0].push(finding),
            }
        }
        let too_few = format!(
            "Unchanged, with too few {}s to tell whether they matter",
            tuning.description.terms.trial
        );
        let titles = [
            "Unchanged, and less important",
            "Flat, with any effect known to be small",
            &too_few,
            "Inactive",
        ];
        let listed = titles
            .iter()
            .zip(&rest)
            .filter(|it| !it.1.is_empty() && !tuning.explanation.curves.is_empty());
        let mut remarks = Vec::new();
        if tuning.best != tuning.start {
            remarks.extend(remarks::loss_changes(&tuning.description, &tuning.losses));
            remarks.extend(where_worse(tuning));
        }
        remarks.extend(listed.map(|(title, findings)| format!("{title}: {}.", names(findings))));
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
            verdict: verdict(tuning),
            notable: others.into_iter().map(notable).collect(),
            cases: tuning.best.cases().iter().map(case).collect(),
            edits: edits(tuning),
            remarks,
        }
    }
}

fn edits(tuning: &Tuning) -> Vec<String> {
    let changed = tuning
        .best
        .iter()
        .filter(|(it, value)| it.default != **value);
    let edits = changed.filter_map(|(parameter, value)| {
        let Origin { place, text, form } = parameter.origin.as_ref()?;
        Some(format!(
            "In {place}, change `{text}` to `{}`.",
            form.replace("{}", &value.to_string())
        ))
    });
    edits.collect()
}

/// The scenarios in which the answer did worse than the start: clearly, or by more than a little.
fn where_worse(tuning: &Tuning) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let (about, unit) = (&tuning.description, Unit::of(&tuning.description.terms));
    let small = if unit == Unit::Percent {
        0.02
    } else {
        tuning.test?.gain.mean.abs()
    };
    let gains = about.scenarios.iter().zip(&tuning.by_scenario);
    let gains = gains.filter_map(|(scenario, test)| Some((scenario, test.as_ref()?.gain)));
    let mut worse = Vec::from_iter(gains.filter(|(_, it)| it.high < 0.0 || it.mean < -small));
    worse.sort_by(|a, b| {
        (b.1.high < 0.0)
            .cmp(&(a.1.high < 0.0))
            .then(a.1.mean.total_cmp(&b.1.mean))
    });
    let mut named = Vec::from_iter(worse.iter().map(|(scenario, gain)| {
        let doubt = remarks::doubt(*gain);
        format!(
            "{} by {}{}{doubt}",
            scenario.label,
            unit.distance(-gain.mean),
            unit.difference_suffix()
        )
    }));
    remarks::cut_short(&mut named, MOST_NAMED);
    (!named.is_empty() && about.scenarios.len() > 1).then(|| {
        format!(
            "The answer did worse than the start on {}.",
            named.join("; ")
        )
    })
}

/// Says what the verdict is and what to do about it.
fn verdict(tuning: &Tuning) -> String {
    let sentence = match (tuning.verdict, &tuning.rejected) {
        (Verdict::Improved, _) => {
            "The tuned values beat the start in the final test, on seeds that the search never saw."
                .to_owned()
        }
        (Verdict::Probable, _) => probable_gain(tuning),
        (Verdict::NoGain, None) => {
            "No gain: the search found nothing better, so the start is kept.".to_owned()
        }
        (Verdict::NoGain, Some(rejected)) => rejection(tuning, rejected),
        _ => "The run stopped before its final test, so no gain is confirmed.".to_owned(),
    };
    match tuning.test_failures {
        [0, 0] => sentence,
        [start, answer] => format!(
            "{sentence} In the test, only the start failed on {}, and only the answer on {answer}.",
            count(start, "seed")
        ),
    }
}

/// Explains why the answer is kept although its gain is not proven.
fn probable_gain(tuning: &Tuning) -> String {
    let won_the_test = tuning.test.is_some_and(|test| test.gain.mean > 0.0);
    let [start_failures, answer_failures] = tuning.test_failures;
    let reason = if won_the_test {
        "The tuned values won the final test, but it was too short to prove a gain."
    } else if start_failures > answer_failures {
        "The tuned values are kept because they fail less often than the start."
    } else {
        // Only a stored run can have this verdict, which its search's model gave it.
        "The tuned values did not win the final test, and were kept because the search favoured them."
    };
    let cost = match tuning.dives_to_settle {
        Some(dives) => format!(
            " That would take about {}.",
            count(dives, &tuning.description.terms.trial)
        ),
        None => String::new(),
    };
    format!("{reason} Use them, or play both on more seeds to be sure.{cost}")
}

/// Explains why the search's answer was turned down.
fn rejection(tuning: &Tuning, rejected: &Rejected) -> String {
    let unit = Unit::of(&tuning.description.terms);
    let reason = match rejected.missed_disasters {
        _ if rejected.failed => "fails more often than the start".to_owned(),
        Some(cost) => format!(
            "led in the final test only because the test missed rare disasters. The search met them with similar values, and they cost about {}{} on average",
            unit.distance(cost),
            unit.difference_suffix()
        ),
        None if rejected.test.gain.mean > 0.0 => "is not likely enough to be better".to_owned(),
        None => "did not beat the start in the final test".to_owned(),
    };
    format!("No gain: the search's answer {reason}, so the start is kept.")
}

/// What a level's best value gains there over the one to use, unless they are the same.
pub(super) fn level_gain(tuning: &Tuning, level: &Level) -> Option<Estimate> {
    let mut gain = level
        .curve
        .points
        .iter()
        .find(|it| it.value == level.best)?
        .change;
    let [mean, a, b] =
        [gain.mean, gain.low, gain.high].map(|it| tuning.description.goal.sign() * it);
    (gain.mean, gain.low, gain.high) = (mean, a.min(b), a.max(b));
    (gain.low > 0.0).then_some(gain)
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
        curve.is_flat,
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
        .filter(|it| it.is_clear && !tuning.adapts);
    let levels = trends.flat_map(|trend| {
        trend
            .levels
            .iter()
            .map(move |level| (&trend.setting, level))
    });
    let trends = levels.filter_map(move |(setting, level)| {
        Some(format!(
            "At {setting} = {}, {} = {} would gain about {}{} over best.toml.",
            number(level.setting),
            level.curve.parameter,
            figures::value(&level.best),
            unit.distance(level_gain(tuning, level)?.mean),
            unit.difference_suffix()
        ))
    });
    let trends = trends.take(3);
    let adapting = found.adapting_gain.map(|gain| {
        format!(
            "The scenarios want different values: --adapt would gain about {}{} more.",
            unit.distance(gain.mean),
            unit.difference_suffix()
        )
    });
    pairs.into_iter().chain(trends).chain(adapting)
}
