//! Keeps a tournament's results when entries are added, replaced or dropped.
//!
//! The journal's records are never rewritten. Instead, a change of entries closes the journal's
//! current *segment*, and a new segment starts again at the first trial. Each record of the new
//! segment copies the outcomes that the closed segments already hold, so only the missing outcomes
//! are played. The run can be stopped and resumed at any point of this process.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::journal::{Journal, Position};
use crate::{Candidate, Error, Job, Outcome, Run, Trial};

/// A part of a tournament's journal that was closed when the entries changed. It holds trials from
/// the first one onwards, as the entries of that time played them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Segment {
    start: Position,
    end: Position,
    /// The number of trials in the segment.
    trials: u64,
    /// For each outcome of a trial, the label of its entry. The label is `None` if that entry has
    /// since been dropped or replaced.
    labels: Vec<Option<String>>,
}

/// The parts of a tournament's journal that were each closed by a change of entries, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Segments(Vec<Segment>);

impl Segments {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the end of the last closed segment, which is where the current segment starts.
    pub fn end(&self) -> Position {
        self.0.last().map_or(Position::START, |last| last.end)
    }

    /// Closes the journal's current segment because the entries are changing. The segment ends at
    /// `end`, and holds this many `trials` of these `entries`. `renewed` are the labels of the
    /// added, replaced or dropped entries, whose results are marked as invalid in all segments.
    pub fn close(&mut self, end: Position, trials: u64, entries: &[Candidate], renewed: &[String]) {
        let start = self.end();
        // The new segment has copies of all results in the segments that are no longer than itself.
        self.0.retain(|older| older.trials > trials);
        self.0.push(Segment {
            start,
            end,
            trials,
            labels: entries
                .iter()
                .map(|entry| Some(entry.label.clone()))
                .collect(),
        });

        for label in self.0.iter_mut().flat_map(|segment| &mut segment.labels) {
            label.take_if(|label| renewed.contains(label));
        }
    }
}

/// Reads the results that the journal stored before a tournament's entries changed, trial by trial,
/// so that those dives need not be played again.
pub(crate) struct Earlier {
    /// The run's current entries.
    entries: Arc<[Candidate]>,
    /// For each entry, the number of trials for which the journal holds its result from before the
    /// entries changed.
    stored_trials: Vec<u64>,
    /// The number of trials in the whole run.
    total_trials: u64,
    readers: Vec<Reader>,
}

/// Reads the trials of one journal segment that was closed by a change of entries.
struct Reader {
    journal: Journal,
    /// For each current entry, the index of its outcome in this segment's trials, if it has one.
    outcome_indices: Vec<Option<usize>>,
    /// The number of trials that have been asked for so far.
    trials_read: u64,
    /// The trial that was read last, or `None` once the segment has run out.
    latest: Option<Trial>,
}

/// Says which entries have to play each trial after a change of entries, because the journal holds
/// no earlier result for them.
pub(crate) struct Schedule {
    /// The stages, sorted by their first trial. The first stage starts at trial 0.
    stages: Vec<Stage>,
}

/// A range of trials that the same entries have to play. It ends where the next stage starts.
struct Stage {
    first_trial: u64,
    players: Arc<[Candidate]>,
}

impl Schedule {
    /// Returns the entries that have to play the trial with this number.
    pub fn players_of(&self, trial: u64) -> &Arc<[Candidate]> {
        let started_stages = self
            .stages
            .partition_point(|stage| stage.first_trial <= trial);
        &self.stages[started_stages - 1].players
    }
}

impl Earlier {
    /// Prepares to read the closed `segments` of `journal` for the entries of `run`.
    pub fn open(segments: &Segments, journal: &Journal, run: &Run) -> Self {
        let mut stored_trials = vec![0; run.candidates.len()];
        let mut readers = Vec::new();
        for segment in &segments.0 {
            let index_of = |entry: &Candidate| {
                segment
                    .labels
                    .iter()
                    .position(|label| label.as_ref() == Some(&entry.label))
            };
            let outcome_indices: Vec<_> = run.candidates.iter().map(index_of).collect();
            for (stored, index) in stored_trials.iter_mut().zip(&outcome_indices) {
                if index.is_some() {
                    *stored = segment.trials.max(*stored);
                }
            }
            readers.push(Reader {
                journal: journal.part(segment.start, segment.end),
                outcome_indices,
                trials_read: 0,
                latest: None,
            });
        }

        let scenario_count = run.description.scenarios.len() as u64;
        Self {
            entries: run.candidates.clone().into(),
            stored_trials,
            total_trials: run.size.saturating_mul(scenario_count),
            readers,
        }
    }

    /// Works out which entries have to play each trial.
    pub fn schedule(&self) -> Schedule {
        let stage_from = |first_trial: u64| Stage {
            first_trial,
            players: self
                .entries
                .iter()
                .zip(&self.stored_trials)
                .filter(|&(_, &stored)| stored <= first_trial)
                .map(|(entry, _)| entry.clone())
                .collect(),
        };

        // A stage starts wherever an entry's stored results end.
        let first_trials: BTreeSet<u64> = self.stored_trials.iter().copied().chain([0]).collect();
        Schedule {
            stages: first_trials.into_iter().map(stage_from).collect(),
        }
    }

    /// Returns whether the journal holds all of an entry's results from before the entries changed,
    /// so that the entry has nothing left to play. `entry` is an index into the current entries.
    pub fn is_done(&self, entry: usize) -> bool {
        self.stored_trials[entry] >= self.total_trials
    }

    /// Merges new and stored outcomes into the trial with this `number`, and returns it with its
    /// job for all current entries. `played` has the outcomes of the entries that the [`Schedule`]
    /// names. The journal's segments from before the entries changed supply the rest.
    ///
    /// The segments are read only forwards, so `number` must not decrease from one call to the
    /// next.
    pub fn complete(
        &mut self,
        number: u64,
        job: &Job,
        played: Trial,
    ) -> Result<(Job, Trial), Error> {
        let mut stored_outcomes = vec![None; self.entries.len()];
        let mut weight = played.weight;
        for reader in &mut self.readers {
            while reader.trials_read <= number {
                reader.latest = reader.journal.next_trial()?;
                reader.trials_read += 1;
            }
            let Some(trial) = &reader.latest else {
                continue;
            };

            // A trial in which every entry panicked has a weight of 0, so the largest weight is right.
            weight = weight.max(trial.weight);
            for (stored, index) in stored_outcomes.iter_mut().zip(&reader.outcome_indices) {
                if let Some(outcome) = index.and_then(|index| trial.outcomes.get(index)) {
                    *stored = Some(outcome.clone());
                }
            }
        }

        // The new outcomes fill the gaps between the stored ones, in the order of the entries.
        let mut new_outcomes = played.outcomes.into_iter();
        let outcomes = stored_outcomes
            .into_iter()
            .map(|stored| {
                stored
                    .or_else(|| new_outcomes.next())
                    .unwrap_or_else(Outcome::absent)
            })
            .collect();
        let job = Job::new(self.entries.clone(), job.scenario, job.seed);
        Ok((job, Trial::new(outcomes).weight(weight)))
    }
}
