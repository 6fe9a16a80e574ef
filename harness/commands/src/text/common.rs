//! Phrases and warnings that the results of several commands use.

use isnork_reports::figures::{Unit, count};
use isnork_reports::remarks;
use isnork_text::spelling;
use isnork_tournament::{Description, Estimate, Failure, Goal, Standings};

/// Formats a difference with its confidence interval, such as `+1.30 (−0.12 to +2.72)`.
pub(crate) fn change(unit: Unit, estimate: Estimate) -> String {
    format!(
        "{} ({})",
        unit.difference(estimate.mean),
        unit.difference_interval(estimate)
    )
}

/// Formats a share without its interval, or returns `none` if there is no share.
pub(super) fn share_or_none(unit: Unit, share: Option<Estimate>) -> String {
    match share {
        Some(share) => unit.level(share.mean),
        None => "none".to_owned(),
    }
}

/// Describes a suite by its number of scenarios and the settings that are the same in all of them,
/// such as `8 scenarios (rules standard, r 5)`.
pub(super) fn describe_suite(about: &Description) -> String {
    let scenarios = count(about.scenarios.len() as u64, "scenario");
    let common: Vec<_> = about
        .common_settings()
        .map(|(name, value)| format!("{name} {value}"))
        .collect();
    if common.is_empty() {
        scenarios
    } else {
        format!("{scenarios} ({})", common.join(", "))
    }
}

/// Returns the first line of the results of a tournament, a comparison or a scan. It says what was
/// played, and how the results are ordered if that is unusual.
pub(super) fn describe_run(standings: &Standings) -> String {
    let about = &standings.description;
    let status = if standings.finished {
        ""
    } else {
        "Unfinished: "
    };
    let seeds = count(standings.seeds, "seed");
    let mut line = format!("{status}{seeds} on {}", describe_suite(about));
    if about.goal == Goal::Lower {
        line += "; lower is better";
    }
    if let Some(order) = remarks::order(standings) {
        line += &format!("; in order of {order}");
    }
    line
}

/// Returns a warning for each of the `scenarios`, which have no result because their weight (in
/// iSnork, their ceiling) is 0.
pub(super) fn left_out_warnings(about: &Description, scenarios: &[usize]) -> Vec<String> {
    let weight = about.terms.weight.as_deref().unwrap_or("weight");
    let measure = &about.terms.measure;
    scenarios
        .iter()
        .map(|&index| {
            let label = &about.scenarios[index].label;
            format!("{label} is left out: its {weight} is 0, so it has no {measure}")
        })
        .collect()
}

/// Returns a warning that the player named `label` failed in `total` dives, with a way to reproduce
/// the first of the `kept` failures. Returns `None` if there were no failures.
pub(super) fn failure_warning(
    about: &Description,
    label: &str,
    total: u64,
    kept: &[Failure],
) -> Option<String> {
    let first = kept.first()?;
    let dives = count(total, &about.terms.trial);
    let place = match &about.directory {
        Some(directory) => format!(", in {directory}"),
        None => String::new(),
    };
    Some(format!(
        "`{label}` failed in {dives}. The first: {}\nTo reproduce{place}:\n  {}",
        first.message,
        spelling::command(&first.command)
    ))
}

/// Returns what an audit found, with the command on its last line spelled for the user.
pub(crate) fn spell_audit(finding: String) -> String {
    match finding.rsplit_once("\n  ") {
        Some((sentences, command)) => format!("{sentences}\n  {}", spelling::command(command)),
        None => finding,
    }
}
