//! The results that a tournament had before its entries changed.
//!
//! Nothing in the journal is rewritten. A change of entries ends a *stretch* of it, and the next
//! stretch starts again at the first trial. Its records take what they can from earlier stretches,
//! so only the rest is played, and a run may stop anywhere in between.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::journal::{Journal, Mark};
use crate::{Candidate, Error, Job, Outcome, Run, Trial};

/// The first trials of the tournament, as one list of entries played them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stretch {
    start: Mark,
    end: Mark,
    trials: u64,
    /// The entry of each outcome, unless it has since been dropped or replaced.
    labels: Vec<Option<String>>,
}

/// The stretches that have ended, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stretches(Vec<Stretch>);

impl Stretches {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where the present stretch starts.
    pub fn end(&self) -> Mark {
        self.0.last().map_or(Mark::START, |last| last.end)
    }

    /// Ends the present stretch, and disowns all results of the `renewed` entries.
    pub fn close(&mut self, end: Mark, trials: u64, entries: &[Candidate], renewed: &[String]) {
        let start = self.end();
        self.0.retain(|older| older.trials > trials);
        self.0.push(Stretch {
            start,
            end,
            trials,
            labels: entries.iter().map(|it| Some(it.label.clone())).collect(),
        });
        for label in self.0.iter_mut().flat_map(|it| &mut it.labels) {
            label.take_if(|label| renewed.contains(label));
        }
    }
}

/// Reads the stretches that have ended, trial by trial.
pub(crate) struct Earlier {
    entries: Arc<[Candidate]>,
    /// For each entry, the number of trials that they hold.
    held: Vec<u64>,
    /// The number of trials in the whole run.
    trials: u64,
    readers: Vec<Reader>,
}

struct Reader {
    journal: Journal,
    /// For each entry, the place of its outcome.
    places: Vec<Option<usize>>,
    read: u64,
    latest: Option<Trial>,
}

/// Who has to play, from which trial on.
pub(crate) struct Lacking(Vec<(u64, Arc<[Candidate]>)>);

impl Lacking {
    pub fn at(&self, trial: u64) -> &Arc<[Candidate]> {
        &self.0[self.0.partition_point(|(from, _)| *from <= trial) - 1].1
    }
}

impl Earlier {
    pub fn open(stretches: &Stretches, journal: &Journal, run: &Run) -> Self {
        let (mut held, mut readers) = (vec![0; run.candidates.len()], Vec::new());
        for Stretch {
            start,
            end,
            trials,
            labels,
        } in &stretches.0
        {
            let place = |it: &Candidate| {
                labels
                    .iter()
                    .position(|label| label.as_ref() == Some(&it.label))
            };
            let places = Vec::from_iter(run.candidates.iter().map(place));
            for (held, _) in held.iter_mut().zip(&places).filter(|it| it.1.is_some()) {
                *held = (*trials).max(*held);
            }
            readers.push(Reader {
                journal: journal.part(*start, *end),
                places,
                read: 0,
                latest: None,
            });
        }
        Self {
            entries: run.candidates.clone().into(),
            held,
            trials: run
                .size
                .saturating_mul(run.description.scenarios.len() as u64),
            readers,
        }
    }

    pub fn lacking(&self) -> Lacking {
        let stage = |from: u64| {
            let entries = self.entries.iter().zip(&self.held);
            let lacking = entries.filter(|&(_, &held)| held <= from);
            (from, lacking.map(|(entry, _)| entry.clone()).collect())
        };
        let starts = BTreeSet::from_iter(self.held.iter().copied().chain([0]));
        Lacking(starts.into_iter().map(stage).collect())
    }

    /// Whether this entry's results are all there, so that it plays no more.
    pub fn is_done(&self, entry: usize) -> bool {
        self.held[entry] >= self.trials
    }

    /// The trial with this number for all entries, given the one that the [`Lacking`] `played`.
    /// Numbers must not fall from call to call.
    pub fn complete(
        &mut self,
        number: u64,
        job: &Job,
        played: Trial,
    ) -> Result<(Job, Trial), Error> {
        let (mut outcomes, mut weight) = (vec![None; self.entries.len()], played.weight);
        for reader in &mut self.readers {
            while reader.read <= number {
                reader.latest = reader.journal.replay(|_, _| true)?;
                reader.read += 1;
            }
            let Some(trial) = &reader.latest else {
                continue;
            };
            // A trial in which every entry panicked has no weight.
            weight = weight.max(trial.weight);
            for (outcome, place) in outcomes.iter_mut().zip(&reader.places) {
                if let Some(held) = place.and_then(|place| trial.outcomes.get(place)) {
                    *outcome = Some(held.clone());
                }
            }
        }
        let mut played = played.outcomes.into_iter();
        let fill = |held: Option<Outcome>| held.or_else(|| played.next()).unwrap_or_default();
        Ok((
            Job::new(self.entries.clone(), job.scenario, job.seed),
            Trial::new(outcomes.into_iter().map(fill).collect()).weight(weight),
        ))
    }
}
