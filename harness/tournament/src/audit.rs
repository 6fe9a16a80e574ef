//! Has the game check that submitted entries kept its rules. `audits.json` holds what it found, since
//! a report plays nothing.

use std::collections::BTreeMap;

use isnork_runs::{Played, Runner};

use crate::{Error, Objective, Standing};

const FILE: &str = "audits.json";

/// By label: the number of dives and a sum of values, which tell whether it still holds, and the finding.
type Audits = BTreeMap<String, ((u64, f64), Option<String>)>;

pub(crate) fn settle(
    runner: &Runner,
    objective: &dyn Objective,
    entries: &mut [Standing],
) -> Result<(), Error> {
    let stored = runner
        .folder()
        .and_then(|it| std::fs::read(it.join(FILE)).ok());
    let stored = stored.and_then(|it| serde_json::from_slice::<Audits>(&it).ok());
    let (mut stored, mut audits) = (stored.unwrap_or_default(), Audits::new());
    for entry in entries.iter_mut().filter(|it| it.candidate.is_submitted) {
        // Its best dives are those in which a broken rule paid.
        let mut dives = Vec::from_iter(entry.best.iter().chain(&entry.latest));
        dives.sort_by(|a, b| (b.value / b.weight).total_cmp(&(a.value / a.weight)));
        let mark = (entry.dives, dives.iter().map(|it| it.value).sum());
        let dives: Vec<Played> = dives.iter().map(|it| it.played(&entry.candidate)).collect();
        let finding = match stored.remove(&entry.candidate.label) {
            Some((then, finding)) if then == mark => finding,
            _ if runner.can_play() => objective.audit(&dives),
            _ => continue,
        };
        audits.insert(entry.candidate.label.clone(), (mark, finding.clone()));
        entry.audit = finding;
    }
    match audits.is_empty() {
        true => runner.remove_file(FILE),
        false => runner.write_file(FILE, format!("{}\n", serde_json::json!(audits)).as_bytes()),
    }
}
