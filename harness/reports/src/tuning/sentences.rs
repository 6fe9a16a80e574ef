//! The sentences that state a tuning run's verdict and its advice.

use isnork_parameters::{Origin, Value, Values};
use isnork_text::spelling::switch;
use tuner::{Estimate, Finding, Rejected, Tuning, Verdict};

use super::lookup::level_gain;
use crate::figures::{self, Unit, count, number};
use crate::remarks;

/// A sentence names at most this many scenarios in which the answer did worse than the start.
const MOST_WORSE_SCENARIOS: usize = 3;

/// A scenario whose share fell by more than this is named even if the fall may be only noise.
const NOTABLE_SHARE_LOSS: f64 = 0.02;

/// The most sentences that recommend another value of a parameter for the scenarios with one value
/// of a setting, such as `n = 5`.
const MOST_BETTER_VALUES: usize = 3;

/// A progress line names at most this many of the best values so far.
const MOST_VALUES_IN_PROGRESS: usize = 6;

/// Says what the verdict is and what to do about it.
pub(super) fn verdict(tuning: &Tuning) -> String {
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
        _ => {
            "The run is unfinished, so its answer is untested and no gain is confirmed.".to_owned()
        }
    };
    match tuning.test_failures {
        [0, 0] => sentence,
        [start, answer] => format!(
            "{sentence} The test had {} on which only the start failed, and {answer} on which only \
             the answer failed.",
            count(start, "seed")
        ),
    }
}

/// Says that the caller ended the search before its budget was spent, if it did.
pub fn early_end(tuning: &Tuning) -> Option<String> {
    let dives = count(tuning.search_ended_at?, &tuning.description.terms.trial);
    Some(format!(
        "The callback ended the search after {dives}. To search on, resume the run with a larger \
         budget."
    ))
}

/// Gives the solver's latest answer, if the run is unfinished.
pub fn latest_answer(tuning: &Tuning) -> Option<String> {
    if tuning.verdict != Verdict::Unfinished {
        return None;
    }
    let Some(latest) = &tuning.latest else {
        return Some(
            "The search's answer is untested, and the run has not stored it yet.".to_owned(),
        );
    };
    Some(format!(
        "The search's untested answer after {}: {}.",
        count(latest.dives, &tuning.description.terms.trial),
        changed_values(&tuning.start, &latest.values, figures::value, usize::MAX),
    ))
}

/// Describes the values of a search that is under way in a few words, for a progress line.
pub fn best_so_far(start: &Values, best: &Values) -> String {
    let rounded = |value: &Value| match value {
        Value::Real(real) => {
            figures::value(&Value::Real(format!("{real:.3e}").parse().unwrap_or(*real)))
        }
        other => other.to_string(),
    };
    format!(
        "best so far: {}",
        changed_values(start, best, rounded, MOST_VALUES_IN_PROGRESS)
    )
}

/// Lists at most `most` of the `values` that differ from the `start`, such as `caution 2, lanes 3`.
fn changed_values(
    start: &Values,
    values: &Values,
    format: impl Fn(&Value) -> String,
    most: usize,
) -> String {
    let mut changes = Vec::new();
    for ((parameter, value), (_, start_value)) in values.iter().zip(start.iter()) {
        if value != start_value {
            changes.push(format!("{} {}", parameter.name, format(value)));
        }
    }
    let mut changes = remarks::abridged(changes, most);
    if changes.is_empty() {
        changes.push("the start".to_owned());
    }
    if !values.cases().is_empty() {
        changes.push(format!(
            "with {}",
            count(values.cases().len() as u64, "case")
        ));
    }
    changes.join(", ")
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
    let reason = if rejected.failed {
        "fails more often than the start".to_owned()
    } else if let Some(cost) = rejected.missed_disasters {
        format!(
            "led in the final test only because the test missed rare disasters. The search met \
             them with similar values, and they cost about {} on average",
            Unit::of(&tuning.description.terms).distance_with_unit(cost)
        )
    } else if rejected.test.gain.mean > 0.0 {
        "is not likely enough to be better".to_owned()
    } else {
        "did not beat the start in the final test".to_owned()
    };
    format!("No gain: the search's answer {reason}, so the start is kept.")
}

/// Returns an instruction for each constant in the player's source code whose tuned value differs
/// from the value in the source. A [harmful change](harmful_changes) gets no instruction.
pub(super) fn edits(tuning: &Tuning) -> Vec<String> {
    let mut edits = Vec::new();
    for (parameter, value) in tuning.best.iter() {
        let is_harmful = tuning
            .parameters
            .iter()
            .any(|finding| finding.parameter.name == parameter.name && harm(finding).is_some());
        if let Some(Origin { place, text, form }) = &parameter.origin
            && parameter.default != *value
            && !is_harmful
        {
            let edited = form.replace("{}", &value.to_string());
            edits.push(format!("In {place}, change `{text}` to `{edited}`."));
        }
    }
    edits
}

/// Returns how much would be lost by putting this parameter alone back to its start value, if that
/// loss has a confidence interval wholly below 0. The start value is then better than the tuned
/// one.
fn harm(finding: &Finding) -> Option<Estimate> {
    finding
        .loss
        .filter(|loss| loss.high < 0.0 && finding.start != finding.tuned)
}

/// Returns a warning for each parameter whose curve says that its start value is clearly better
/// than its tuned value. This can happen because the final test judges all the values together.
pub(super) fn harmful_changes(tuning: &Tuning) -> Vec<String> {
    let unit = Unit::of(&tuning.description.terms);
    let mut warnings = Vec::new();
    for finding in &tuning.parameters {
        let Some(loss) = harm(finding) else {
            continue;
        };
        let parameter = &finding.parameter;
        let mut warning = format!(
            "The curves favour the start value of {}: {} does about {} better than the tuned \
             value, {}, which is in best.toml.",
            parameter.name,
            figures::value(&finding.start),
            unit.distance_with_unit(-loss.mean),
            figures::value(&finding.tuned),
        );
        // The source holds the start value unless the run was started from other values.
        if let Some(Origin { place, text, .. }) = &parameter.origin
            && parameter.default == finding.start
        {
            warning += &format!(" In {place}, leave `{text}` as it is.");
        }
        warnings.push(warning);
    }
    warnings
}

/// Names the scenarios in which the answer did worse than the start, either clearly or by a notable
/// amount. Returns `None` if there are none, or if the suite has only one scenario.
pub(super) fn worse_scenarios(tuning: &Tuning) -> Option<String> {
    let about = &tuning.description;
    let unit = Unit::of(&about.terms);
    let notable_loss = match unit {
        Unit::Percent => NOTABLE_SHARE_LOSS,
        // A plain number has no natural scale, so the overall gain serves as one.
        Unit::Plain => tuning.test?.gain.mean.abs(),
    };

    let mut worse = Vec::new();
    for (scenario, test) in about.scenarios.iter().zip(&tuning.by_scenario) {
        if let Some(test) = test
            && (test.gain.high < 0.0 || test.gain.mean < -notable_loss)
        {
            worse.push((&scenario.label, test.gain));
        }
    }
    if worse.is_empty() || about.scenarios.len() <= 1 {
        return None;
    }

    // Clear losses come first, and then larger losses.
    worse.sort_by(|(_, left), (_, right)| {
        let by_clarity = (right.high < 0.0).cmp(&(left.high < 0.0));
        by_clarity.then(left.mean.total_cmp(&right.mean))
    });
    let phrases = worse
        .iter()
        .map(|(label, gain)| {
            let loss = unit.distance_with_unit(-gain.mean);
            format!("{label} by {loss}{}", remarks::noise_caveat(*gain))
        })
        .collect();
    Some(format!(
        "The answer did worse than the start on {}.",
        remarks::abridged(phrases, MOST_WORSE_SCENARIOS).join("; ")
    ))
}

/// Names the pairs of parameters that clearly interact, if there are any.
pub(super) fn interactions(tuning: &Tuning) -> Option<String> {
    let pairs: Vec<_> = tuning
        .explanation
        .interactions
        .iter()
        .filter(|interaction| interaction.is_clear)
        .map(|interaction| interaction.parameters.join(" and "))
        .collect();
    if pairs.is_empty() {
        return None;
    }
    Some(format!(
        "These parameters interact, so the effect of each depends on the other: {}.",
        pairs.join("; ")
    ))
}

/// Returns a sentence for each parameter value that would clearly beat the tuned value in the
/// scenarios with one value of a setting, such as `n = 5`. A run that adapts its values to the
/// scenario needs no such advice.
pub(super) fn better_values_by_setting(tuning: &Tuning) -> Vec<String> {
    if tuning.adapts {
        return Vec::new();
    }
    let unit = Unit::of(&tuning.description.terms);
    let mut sentences = Vec::new();
    for trend in tuning
        .explanation
        .trends
        .iter()
        .filter(|trend| trend.is_clear)
    {
        for level in &trend.levels {
            if let Some(gain) = level_gain(tuning, level) {
                sentences.push(format!(
                    "In the scenarios with {} = {}, setting {} = {} would gain about {} over \
                     best.toml.",
                    trend.setting,
                    number(level.setting),
                    level.curve.parameter,
                    figures::value(&level.best),
                    unit.distance_with_unit(gain.mean),
                ));
            }
        }
    }
    sentences.truncate(MOST_BETTER_VALUES);
    sentences
}

/// Recommends `--adapt`, if values that depend on the scenario would clearly gain more.
pub(super) fn gain_from_adapting(tuning: &Tuning) -> Option<String> {
    let gain = tuning.explanation.adapting_gain?;
    Some(format!(
        "The best values differ between the scenarios. Tuning with {} would gain about {} \
         more.",
        switch("--adapt"),
        Unit::of(&tuning.description.terms).distance_with_unit(gain.mean)
    ))
}
