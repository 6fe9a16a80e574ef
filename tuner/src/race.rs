//! The `choose` phase, in which the search's finalists race by successive halving.
//!
//! The race compares raw scores on seeds that the search never saw, so it is free of any bias in
//! the solver's own estimates.

use isnork_parameters::Values;
use isnork_tournament::Tally;

use crate::Error;
use crate::phase::Phase;
use crate::session::Session;

/// To overtake the solver's favourite, a finalist's mean lead over it must exceed this fraction of
/// the half-width of the lead's 95% confidence interval. That is about one standard error.
const CLEAR_LEAD: f64 = 0.5;

/// Returns the winner among `finalists`, which the solver has ranked with its favourite first.
///
/// Each stage drops the worse half, and any finalist that fails in a trial which another finishes.
/// The race ends before the run's total passes `limit` dives. Returns `None` if there are no
/// finalists, or if all of them are dropped for failing.
pub(crate) fn run(
    session: &mut Session,
    finalists: Vec<Values>,
    limit: u64,
) -> Result<Option<Values>, Error> {
    let mut finalists = without_duplicates(finalists);
    let scenarios = session.scenarios() as u64;
    let mut tally = Tally::with_distinct_seeds(finalists.len(), session.scenarios());
    let mut has_failed = vec![false; finalists.len()];
    // The indices of the finalists that are still in the race.
    let mut running: Vec<usize> = (0..finalists.len()).collect();
    let mut trials_played = 0;

    while running.len() > 1 {
        // Each of the remaining stages gets an equal part of the remaining dives.
        let stages_left = running.len().next_power_of_two().ilog2();
        let trials = session.room(limit) / u64::from(stages_left) / running.len() as u64;
        let candidates = running
            .iter()
            .map(|&index| finalists[index].clone())
            .collect();
        let batch = session.round_robin(candidates, trials_played..trials_played + trials);
        session.play(Phase::Choose, batch, |asked, trial| {
            let round = asked.seed_index / scenarios;
            let anyone_finished = trial.outcomes.iter().any(|outcome| outcome.value.is_some());
            for (&index, outcome) in running.iter().zip(&trial.outcomes) {
                match outcome.value {
                    Some(value) => tally.add(round, asked.scenario, index, value, trial.weight),
                    None => has_failed[index] |= anyone_finished,
                }
            }
        })?;
        trials_played += trials;

        let places = running.len().div_ceil(2);
        running.retain(|&index| !has_failed[index]);
        sort_best_first(&mut running, &tally, session.sign());
        running.truncate(places);
    }
    Ok(running.first().map(|&winner| finalists.swap_remove(winner)))
}

/// Removes repeated finalists, and keeps the order of the others.
fn without_duplicates(finalists: Vec<Values>) -> Vec<Values> {
    let mut distinct = Vec::new();
    for finalist in finalists {
        if !distinct.contains(&finalist) {
            distinct.push(finalist);
        }
    }
    distinct
}

/// Sorts the indices of the `running` finalists by their lead over the favourite, which is the one
/// that the solver ranked highest. Ties keep the solver's order. `sign` makes higher scores better.
fn sort_best_first(running: &mut [usize], tally: &Tally, sign: f64) {
    let Some(&favourite) = running.iter().min() else {
        return;
    };
    let cautious_lead = |index: usize| {
        if index == favourite {
            return 0.0;
        }
        match tally.student_lead(index, favourite, sign) {
            Some(lead) => lead.mean - CLEAR_LEAD * (lead.mean - lead.low),
            None => f64::NEG_INFINITY,
        }
    };
    running.sort_by(|&a, &b| {
        let by_lead = cautious_lead(b).total_cmp(&cautious_lead(a));
        by_lead.then(a.cmp(&b))
    });
}
