//! Sentences about a tournament's order, for pages and the terminal.

use isnork_tournament::{FailedAs, RankBy, Standings};

use crate::figures::{Unit, count, number};

/// What orders the entries, unless it is the game's own measure.
pub fn order(standings: &Standings) -> Option<&'static str> {
    match standings.grading.rank_by {
        RankBy::MeanRank => Some("mean rank"),
        RankBy::InterquartileMean => Some("interquartile mean"),
        _ => None,
    }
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
        _ => format!(
            "A failed {dive} counts towards no mean, and ranks its entry below all that failed less often."
        ),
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
    if let more @ 1.. = named.len().saturating_sub(MOST_NAMED) {
        named.splice(MOST_NAMED.., [format!("and {more} more")]);
    }
    (!named.is_empty()).then(|| {
        format!(
            "Cut off before the end, and counted at that length: {}.",
            named.join(", ")
        )
    })
}

/// That one part of the suite decides the order, if it does.
pub fn on_decider(standings: &Standings) -> Option<String> {
    let (decider, about) = (standings.decider.as_ref()?, &standings.description);
    let (part, unit) = (&standings.parts[decider.part], Unit::of(&about.terms));
    let [above, below] =
        [decider.above, decider.below].map(|place| &standings.entries[place].candidate.label);
    Some(format!(
        "One {} decides the order: without {}, {below} would lead {above} by {}{}.",
        part.scope.name(about),
        part.name,
        unit.distance(decider.lead_without),
        unit.difference_suffix(),
    ))
}
