//! Selects what a reader most needs to know about a tuning run, for the report and the terminal.

use tuner::{Curve, Finding, Tuning};

use super::lookup::{curve, good_values, is_set_by_a_case};
use super::sentences;
use crate::figures::{self, count};
use crate::remarks;

/// The table of a tuning run's results has a row for every parameter that changed. Unchanged
/// parameters that clearly matter are added until the table has this many rows.
const MOST_NOTABLE: usize = 8;

/// A remark names a group of parameters if it has at most this many, and otherwise counts them.
const MOST_NAMED: usize = 8;

/// A parameter that changed or that clearly matters, and so gets a row in the table of results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Notable<'a> {
    /// What the run found out about the parameter.
    pub finding: &'a Finding,
    /// The tuned value as text, or `by case` if the value depends on the scenario.
    pub tuned: String,
    /// The values that are as good as the best, such as `2 to 3.5`.
    pub as_good: String,
    /// Whether a case sets the parameter. [`Finding::tuned`] and [`Finding::at_bound`] then
    /// describe only the value that is used where no case applies.
    pub depends_on_scenario: bool,
}

impl<'a> Notable<'a> {
    fn new(tuning: &Tuning, finding: &'a Finding) -> Self {
        if is_set_by_a_case(tuning, finding) {
            return Self {
                finding,
                tuned: "by case".to_owned(),
                as_good: "by case".to_owned(),
                depends_on_scenario: true,
            };
        }
        let as_good = curve(tuning, finding).map(|curve| good_values(curve).describe());
        Self {
            finding,
            tuned: figures::value(&finding.tuned),
            as_good: as_good.unwrap_or_default(),
            depends_on_scenario: false,
        }
    }
}

/// The conclusions from a tuning run, as text for the report and the terminal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings<'a> {
    /// A few sentences that give the verdict and the reason for it.
    pub verdict: String,
    /// The parameters that changed, the largest gain first, and then others that clearly matter.
    pub notable: Vec<Notable<'a>>,
    /// A sentence for each constant in the player's source code that should be edited.
    pub edits: Vec<String>,
    /// Further sentences. They say where the gain came from, where the answer did worse, why the
    /// other parameters are not notable, and what else would change the best values.
    pub remarks: Vec<String>,
}

impl<'a> Findings<'a> {
    /// Draws the conclusions from a run's result.
    pub fn new(tuning: &'a Tuning) -> Self {
        let groups = ParameterGroups::new(tuning);

        let mut remarks = sentences::harmful_changes(tuning);
        if tuning.best != tuning.start {
            remarks.extend(remarks::loss_changes(&tuning.description, &tuning.losses));
            remarks.extend(sentences::worse_scenarios(tuning));
        }
        // Without any curves, every unchanged parameter would wrongly be called inactive.
        if !tuning.explanation.curves.is_empty() {
            remarks.extend(groups.remarks(&tuning.description.terms.trial));
        }
        remarks.extend(sentences::interactions(tuning));
        remarks.extend(sentences::better_values_by_setting(tuning));
        remarks.extend(sentences::gain_from_adapting(tuning));

        let notable = groups
            .notable
            .iter()
            .map(|finding| Notable::new(tuning, finding));
        Self {
            verdict: sentences::verdict(tuning),
            notable: notable.collect(),
            edits: sentences::edits(tuning),
            remarks,
        }
    }
}

/// The searched parameters, grouped by what there is to say about them. The parameters in every
/// group but `notable` kept their start values.
#[derive(Default)]
struct ParameterGroups<'a> {
    notable: Vec<&'a Finding>,
    /// The unchanged parameters that clearly matter, but did not fit in the table of results.
    less_important: Vec<&'a Finding>,
    /// The parameters whose effect is known to be small.
    flat: Vec<&'a Finding>,
    /// The parameters for which there were too few dives to tell whether they matter.
    inconclusive: Vec<&'a Finding>,
    /// The parameters that the values of other parameters switch off.
    inactive: Vec<&'a Finding>,
}

impl<'a> ParameterGroups<'a> {
    fn new(tuning: &'a Tuning) -> Self {
        let (changed, unchanged): (Vec<_>, Vec<_>) =
            by_importance(tuning).into_iter().partition(|finding| {
                finding.start != finding.tuned || is_set_by_a_case(tuning, finding)
            });

        let mut groups = Self {
            notable: changed,
            ..Self::default()
        };
        for finding in unchanged {
            let group = match curve(tuning, finding) {
                None => &mut groups.inactive,
                Some(curve) if curve.is_flat => &mut groups.flat,
                Some(curve) if curve.is_level() => &mut groups.inconclusive,
                Some(_) if groups.notable.len() < MOST_NOTABLE => &mut groups.notable,
                Some(_) => &mut groups.less_important,
            };
            group.push(finding);
        }
        groups
    }

    /// Returns a sentence for each group of parameters that are not notable.
    fn remarks(&self, trial: &str) -> Vec<String> {
        let too_few = format!("Unchanged, with too few {trial}s to tell whether they matter");
        let titled_groups = [
            ("Unchanged, and less important", &self.less_important),
            (
                "Unchanged, and known to have little effect (flat)",
                &self.flat,
            ),
            (too_few.as_str(), &self.inconclusive),
            (
                "Inactive, because the values of other parameters switch them off",
                &self.inactive,
            ),
        ];
        titled_groups
            .into_iter()
            .filter(|(_, group)| !group.is_empty())
            .map(|(title, group)| format!("{title}: {}.", names(group)))
            .collect()
    }
}

/// Returns the searched parameters, the most important first. They are ordered by the clear gain
/// that came from changing them, and then by how much their curves rise and fall.
fn by_importance(tuning: &Tuning) -> Vec<&Finding> {
    let clear_gain = |finding: &Finding| match finding.loss {
        Some(loss) if loss.low > 0.0 => loss.mean,
        _ => 0.0,
    };
    let depth = |finding: &Finding| curve(tuning, finding).map_or(0.0, Curve::depth);

    let mut searched: Vec<_> = tuning
        .parameters
        .iter()
        .filter(|finding| finding.searched)
        .collect();
    searched.sort_by(|left, right| {
        let by_gain = clear_gain(right).total_cmp(&clear_gain(left));
        by_gain.then(depth(right).total_cmp(&depth(left)))
    });
    searched
}

/// Lists the parameters' names, or counts the parameters if there are many.
fn names(findings: &[&Finding]) -> String {
    if findings.len() > MOST_NAMED {
        return count(findings.len() as u64, "parameter");
    }
    let names: Vec<_> = findings
        .iter()
        .map(|finding| finding.parameter.name.as_str())
        .collect();
    names.join(", ")
}
