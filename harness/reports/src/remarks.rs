//! Sentences that explain or qualify a run's results. The reports and the terminal both use them.

use isnork_text::spelling::with_text;
use isnork_tournament::{Description, Estimate, FailedAs, LossChange, RankBy, Standings};

use crate::figures::{Unit, count, heading, number};

/// A remark names at most this many entries, and counts the rest.
const MOST_ENTRIES_NAMED: usize = 5;

/// Returns the name of the statistic by which the entries are ranked, such as `mean rank`. Returns
/// `None` if they are ranked by the game's own measure.
pub fn order(standings: &Standings) -> Option<&'static str> {
    match standings.grading.rank_by {
        RankBy::MeanRank => Some("mean rank"),
        RankBy::InterquartileMean => Some("interquartile mean"),
        _ => None,
    }
}

/// Returns the name of the [share that the ranking uses](Standings::counted_share). That is
/// `floored share` where the floor makes a difference, and otherwise the game's measure.
pub fn counted_measure(standings: &Standings) -> String {
    let measure = &standings.description.terms.measure;
    if standings.floor().is_some() {
        format!("floored {measure}")
    } else {
        measure.clone()
    }
}

/// Returns the definition of the game's measure, if the game gives one.
pub fn on_measure(about: &Description) -> Option<String> {
    let measure = &about.terms.measure;
    let meaning = about.meanings.get(measure)?;
    Some(format!("{}: {meaning}", heading(measure)))
}

/// Names the entries that did not start, if there are any.
pub fn on_non_starters(standings: &Standings) -> Option<String> {
    let non_starters = standings.entries.iter().filter(|entry| !entry.has_started);
    let labels: Vec<_> = non_starters
        .map(|entry| entry.candidate.label.clone())
        .collect();
    let consequence = match labels.len() {
        0 => return None,
        1 => "it ranks last, whatever its figures",
        _ => "they rank last, whatever their figures",
    };
    let names = abridged(labels, MOST_ENTRIES_NAMED).join(", ");
    Some(format!("{names} did not start, so {consequence}."))
}

/// Says how the figures of a scan's points treat failed dives, if any dive failed.
pub fn on_failed_points(standings: &Standings) -> Option<String> {
    let dive = &standings.description.terms.trial;
    let points = || standings.entries.iter();
    let includes_some = points().any(|point| point.counted > point.dives - point.failure_count);
    let leaves_some_out = points().any(|point| point.counted < point.dives);
    let sentence = match (includes_some, leaves_some_out) {
        (false, false) => return None,
        (true, false) => format!(
            "A point's figure includes its failed {dive}s, each played out to the end with the \
             team \
             standing still."
        ),
        (false, true) => format!("A point's figure leaves its failed {dive}s out."),
        (true, true) => format!(
            "A point's figure includes the failed {dive}s that could be played out to the end with \
             the team standing still, and leaves the others out."
        ),
    };
    Some(sentence)
}

/// Says how the ranking counts a failed dive, if any dive failed.
pub fn on_failures(standings: &Standings) -> Option<String> {
    if standings
        .entries
        .iter()
        .all(|entry| entry.failure_count == 0)
    {
        return None;
    }
    let terms = &standings.description.terms;
    let (dive, value) = (&terms.trial, &terms.value);
    let sentence = match standings.grading.failed_as {
        FailedAs::Ignored => format!("A failed {dive} is ignored."),
        FailedAs::Worst => format!(
            "A failed {dive} counts as the worst result that a rival had on the same scenario and \
             seed."
        ),
        FailedAs::Value(figure) => format!("A failed {dive} counts as {value} {}.", number(figure)),
        FailedAs::SoFar => on_scored_failures(
            standings,
            &format!("keeps the {value} that it had when it failed"),
        ),
        _ => on_scored_failures(
            standings,
            "is played out to the end with the team standing still",
        ),
    };
    Some(sentence)
}

/// Returns the sentences that say how failed dives are counted, under a grading that scores them.
/// `scoring` completes the sentence "A failed dive …". A failed dive that the game cannot score
/// ranks its entry below those that failed less often, and the text says so if that happened.
fn on_scored_failures(standings: &Standings, scoring: &str) -> String {
    let dive = &standings.description.terms.trial;
    let entries = || standings.entries.iter();
    let some_are_scored = entries().any(|entry| entry.failure_count > entry.demoting_failures);
    let some_demote = entries().any(|entry| entry.demoting_failures > 0);
    let demotion =
        "is left out of the means, and puts its entry below all entries that failed less often";

    if !some_are_scored {
        format!("A failed {dive} {demotion}.")
    } else if some_demote {
        format!("A failed {dive} {scoring}. Where that is not possible, the {dive} {demotion}.")
    } else {
        format!("A failed {dive} {scoring}.")
    }
}

/// Explains the floor that the ranking puts under each scenario's share, if the floor changed any
/// entry's figure.
pub fn on_floor(standings: &Standings) -> Option<String> {
    let terms = &standings.description.terms;
    let floor = Unit::of(terms).level(standings.floor()?);
    let measure = &terms.measure;
    Some(format!(
        "Ranks and leads use the floored {measure}, in which no scenario counts below {floor}. \
         The ordinary {measure} has no such floor."
    ))
}

/// Says how to play a run's secret seeds again, if it has any. The sentence reveals the secret, so
/// it must not be shown to the entries' authors.
pub fn on_secret(standings: &Standings) -> Option<String> {
    let secret = standings.secret?;
    Some(format!(
        "The seeds are secret, and are stored in the run's folder. To play the same seeds in another \
         run, give {}",
        with_text("--secret", secret)
    ))
}

/// Returns a sentence for each entry that failed the game's check for cheating (its audit). The
/// sentence says what the check found.
pub fn on_audits(standings: &Standings) -> impl Iterator<Item = String> {
    standings.entries.iter().filter_map(|entry| {
        let problem = entry.audit.as_ref()?;
        Some(format!("`{}` {problem}", entry.candidate.label))
    })
}

/// Splits a gain by cause of loss, the largest change first, as in `danger +18.2, never found
/// −4.10`. Returns `None` if no cause changed.
pub fn loss_changes(about: &Description, changes: &[LossChange]) -> Option<String> {
    let mut gains: Vec<_> = about
        .causes
        .iter()
        .zip(changes)
        .map(|(cause, change)| (cause, change.gain))
        .filter(|(_, gain)| gain.mean != 0.0)
        .collect();
    if gains.is_empty() {
        return None;
    }
    gains.sort_by(|(_, left), (_, right)| right.mean.abs().total_cmp(&left.mean.abs()));

    let unit = Unit::of(&about.terms);
    let parts: Vec<_> = gains
        .iter()
        .map(|(cause, gain)| {
            let name = cause.name.replace('_', " ");
            format!(
                "{name} {}{}",
                unit.difference(gain.mean),
                noise_caveat(*gain)
            )
        })
        .collect();
    Some(format!(
        "The gain by cause of loss{}: {}.",
        unit.difference_clause(),
        parts.join(", ")
    ))
}

/// Names the entries that had dives stopped by the game's limit on length, if there are any.
pub fn on_cut_offs(standings: &Standings) -> Option<String> {
    let dive = &standings.description.terms.trial;
    let affected: Vec<_> = standings
        .entries
        .iter()
        .filter(|entry| entry.cut_off > 0)
        .map(|entry| {
            let dives = count(entry.dives, dive);
            format!("{} in {} of {dives}", entry.candidate.label, entry.cut_off)
        })
        .collect();
    if affected.is_empty() {
        return None;
    }
    Some(format!(
        "Some {dive}s were cut off before the end, and count as if they had ended there: {}.",
        abridged(affected, MOST_ENTRIES_NAMED).join(", ")
    ))
}

/// Returns a warning if two entries would change places without one part of the suite, such as one
/// board. Where the lead between the two may be only noise, the warning says that first.
pub fn on_decider(standings: &Standings) -> Option<String> {
    let decider = standings.decider.as_ref()?;
    let about = &standings.description;
    let part = &standings.parts[decider.part];
    let above = &standings.entries[decider.above].candidate.label;
    let below = &standings.entries[decider.below].candidate.label;

    let lead = standings.lead(decider.above, decider.below);
    let doubt = if lead.is_some_and(|lead| lead.low > 0.0) {
        String::new()
    } else {
        format!("The lead of {above} over {below} is not clear, and may be only noise. ")
    };
    Some(format!(
        "{doubt}One {} decides the order: without {}, {below} would lead {above} by {}.",
        part.scope.name(about),
        part.name,
        Unit::of(&about.terms).distance_with_unit(decider.lead_without),
    ))
}

/// Keeps the first `most` items of a list, and replaces the others by a count such as `and 3 more`.
pub(crate) fn abridged(mut items: Vec<String>, most: usize) -> Vec<String> {
    if items.len() > most {
        let unlisted = items.len() - most;
        items.truncate(most);
        items.push(format!("and {unlisted} more"));
    }
    items
}

/// Returns a caveat to put after a gain whose interval includes 0. It is empty for a clear gain or
/// a clear loss.
pub(crate) fn noise_caveat(gain: Estimate) -> &'static str {
    if gain.excludes_zero() {
        ""
    } else {
        " (may be noise)"
    }
}
