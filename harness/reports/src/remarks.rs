//! Sentences about a tournament's order, for pages and the terminal.

use isnork_tournament::{Description, Estimate, FailedAs, LossChange, RankBy, Standing, Standings};

use crate::figures::{Unit, count, number};

/// What orders the entries, unless it is the game's own measure.
pub fn order(standings: &Standings) -> Option<&'static str> {
    match standings.grading.rank_by {
        RankBy::MeanRank => Some("mean rank"),
        RankBy::InterquartileMean => Some("interquartile mean"),
        _ => None,
    }
}

/// Returns the name of the [figure that the order counts](Standings::counted_share). That is
/// `floored share` where the floor makes a difference, and otherwise the game's measure.
pub fn counted_measure(standings: &Standings) -> String {
    let measure = &standings.description.terms.measure;
    if standings.floor().is_some() {
        format!("floored {measure}")
    } else {
        measure.clone()
    }
}

/// Names the entries that did not start, if there are any.
pub fn on_non_starters(standings: &Standings) -> Option<String> {
    const MOST_NAMED: usize = 5;

    let non_starters = standings.entries.iter().filter(|entry| !entry.has_started);
    let mut labels: Vec<_> = non_starters
        .map(|entry| entry.candidate.label.clone())
        .collect();
    let consequence = match labels.len() {
        0 => return None,
        1 => "it ranks last, whatever its figures",
        _ => "they rank last, whatever their figures",
    };
    cut_short(&mut labels, MOST_NAMED);
    Some(format!(
        "{} did not start, so {consequence}.",
        labels.join(", ")
    ))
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
            "A point's figure includes its failed {dive}s, each played out with the team standing still."
        ),
        (false, true) => format!("A point's figure leaves its failed {dive}s out."),
        (true, true) => format!(
            "A point's figure includes the failed {dive}s that could be played out with the team standing still, and leaves the others out."
        ),
    };
    Some(sentence)
}

/// What a failure counts as, if there are any.
pub fn on_failures(standings: &Standings) -> Option<String> {
    let terms = &standings.description.terms;
    let (dive, value) = (&terms.trial, &terms.value);
    standings
        .entries
        .iter()
        .find(|entry| entry.failure_count > 0)?;
    Some(match standings.grading.failed_as {
        FailedAs::Ignored => format!("A failed {dive} is ignored."),
        FailedAs::Worst => format!(
            "A failed {dive} counts as the worst that a rival did on the same scenario and seed."
        ),
        FailedAs::Value(figure) => format!("A failed {dive} counts as {value} {}.", number(figure)),
        rule => {
            let has = |kind: fn(&Standing) -> u64| standings.entries.iter().any(|it| kind(it) > 0);
            let last =
                "counts towards no mean, and ranks its entry below all that failed less often";
            let own = match rule {
                FailedAs::SoFar => format!("keeps the {value} that it had until then"),
                _ => "is played out with the team standing still".to_owned(),
            };
            match (
                has(|it| it.failure_count - it.demoting_failures),
                has(|it| it.demoting_failures),
            ) {
                (true, true) => {
                    format!("A failed {dive} {own}. One that has no such result {last}.")
                }
                (true, false) => format!("A failed {dive} {own}."),
                _ => format!("A failed {dive} {last}."),
            }
        }
    })
}

/// That the order has a floor, if that makes a difference.
pub fn on_floor(standings: &Standings) -> Option<String> {
    let terms = &standings.description.terms;
    let floor = Unit::of(terms).level(standings.floor()?);
    let measure = &terms.measure;
    Some(format!(
        "Ranks and leads go by the floored {measure}, in which no scenario counts below {floor}. The {measure} has no such floor."
    ))
}

/// How to repeat secret seeds. It is not for the entries' authors.
pub fn on_secret(standings: &Standings) -> Option<String> {
    let secret = standings.secret?;
    Some(format!(
        "The seeds are secret, and the run's folder has them. To play the same ones in another run, give --secret {secret}"
    ))
}

/// What is wrong with each entry that failed its audit.
pub fn on_audits(standings: &Standings) -> impl Iterator<Item = String> {
    let entries = standings.entries.iter();
    entries.filter_map(|it| Some(format!("`{}` {}", it.candidate.label, it.audit.as_ref()?)))
}

/// Which causes of loss have changed, the largest first, as in `danger +18.2, never found −4.10`.
pub fn loss_changes(about: &Description, changes: &[LossChange]) -> Option<String> {
    let mut changes = Vec::from_iter(
        about
            .causes
            .iter()
            .zip(changes)
            .filter(|it| it.1.gain.mean != 0.0),
    );
    changes.sort_by(|a, b| b.1.gain.mean.abs().total_cmp(&a.1.gain.mean.abs()));
    let unit = Unit::of(&about.terms);
    let parts = Vec::from_iter(changes.iter().map(|(cause, LossChange { gain, .. })| {
        let doubt = doubt(*gain);
        format!(
            "{} {}{doubt}",
            cause.name.replace('_', " "),
            unit.difference(gain.mean)
        )
    }));
    (!parts.is_empty()).then(|| {
        format!(
            "The gain by cause of loss, in{}: {}.",
            unit.difference_suffix(),
            parts.join(", ")
        )
    })
}

/// Whose dives were cut off, if any were.
pub fn on_cut_offs(standings: &Standings) -> Option<String> {
    const MOST_NAMED: usize = 5;
    let dive = &standings.description.terms.trial;
    let cut = standings.entries.iter().filter(|it| it.cut_off > 0);
    let mut named = Vec::from_iter(cut.map(|it| {
        let (label, dives) = (&it.candidate.label, count(it.dives, dive));
        format!("{label} in {} of {dives}", it.cut_off)
    }));
    cut_short(&mut named, MOST_NAMED);
    (!named.is_empty()).then(|| {
        format!(
            "Cut off before the end, and counted at that length: {}.",
            named.join(", ")
        )
    })
}

/// Says that one part of the suite decides the order of two entries, if it does. Where the lead
/// between the two may be only noise, the remark says that first.
pub fn on_decider(standings: &Standings) -> Option<String> {
    let (decider, about) = (standings.decider.as_ref()?, &standings.description);
    let (part, unit) = (&standings.parts[decider.part], Unit::of(&about.terms));
    let [above, below] =
        [decider.above, decider.below].map(|place| &standings.entries[place].candidate.label);
    let lead = standings.lead(decider.above, decider.below);
    let doubt = if lead.is_some_and(|lead| lead.low > 0.0) {
        String::new()
    } else {
        format!("The lead of {above} over {below} is not clear, and may be only noise. ")
    };
    Some(format!(
        "{doubt}One {} decides the order: without {}, {below} would lead {above} by {}{}.",
        part.scope.name(about),
        part.name,
        unit.distance(decider.lead_without),
        unit.difference_suffix(),
    ))
}

/// Counts the names that come after the first `most`, in place of listing them.
pub(crate) fn cut_short(named: &mut Vec<String>, most: usize) {
    if let more @ 1.. = named.len().saturating_sub(most) {
        named.splice(most.., [format!("and {more} more")]);
    }
}

/// What follows a gain whose interval includes 0.
pub(crate) fn doubt(gain: Estimate) -> &'static str {
    match gain.excludes_zero() {
        true => "",
        false => " (may be noise)",
    }
}
