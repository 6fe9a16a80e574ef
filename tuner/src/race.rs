//! Successive halving among the search's finalists, on raw scores and on seeds that it never saw.

use isnork_parameters::Values;
use isnork_tournament::Tally;

use crate::Error;
use crate::phase::Phase;
use crate::session::Session;

/// The favourite gives way only to a lead of this part of the 95% interval's half-width, which is
/// about one standard error.
const CLEAR_LEAD: f64 = 0.5;

/// Picks one of the `finalists`, which come favourite first. Each stage drops the worse half, and
/// any that fail where another does not.
pub(crate) fn run(
    session: &mut Session,
    finalists: Vec<Values>,
    limit: u64,
) -> Result<Option<Values>, Error> {
    let mut field: Vec<Values> = Vec::new();
    for finalist in finalists {
        if !field.contains(&finalist) {
            field.push(finalist);
        }
    }
    let (scenarios, sign) = (session.scenarios() as u64, session.sign());
    let mut tally = Tally::with_distinct_seeds(field.len(), session.scenarios());
    let mut running: Vec<usize> = (0..field.len()).collect();
    let mut has_failed = vec![false; field.len()];
    let mut played = 0;
    while running.len() > 1 {
        let stages = running.len().next_power_of_two().ilog2();
        let trials = session.room(limit) / u64::from(stages) / running.len() as u64;
        let candidates = running.iter().map(|&index| field[index].clone()).collect();
        let batch = session.round_robin(candidates, played..played + trials);
        session.play(Phase::Choose, batch, |asked, trial| {
            let (round, scenario) = (asked.seed_index / scenarios, asked.scenario);
            let is_playable = trial.outcomes.iter().any(|outcome| outcome.value.is_some());
            for (&index, outcome) in running.iter().zip(&trial.outcomes) {
                match outcome.value {
                    Some(value) => tally.add(round, scenario, index, value, trial.weight),
                    None => has_failed[index] |= is_playable,
                }
            }
        })?;
        played += trials;

        let places = running.len().div_ceil(2);
        running.retain(|&index| !has_failed[index]);
        let Some(&favourite) = running.iter().min() else {
            break;
        };
        let merit = |index: usize| match tally.student_lead(index, favourite, sign) {
            _ if index == favourite => 0.0,
            Some(lead) => lead.mean - CLEAR_LEAD * (lead.mean - lead.low),
            None => f64::NEG_INFINITY,
        };
        running.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)).then(a.cmp(&b)));
        running.truncate(places);
    }
    Ok(running.first().map(|&winner| field.swap_remove(winner)))
}
