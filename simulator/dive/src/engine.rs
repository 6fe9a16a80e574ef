//! The main loop, which plays a dive one minute at a time.
//!
//! A minute has two halves. In [`Engine::move_and_score`], steps arrive and sightings are scored.
//! In [`Engine::decide`], the snorkelers get their views and act.
//!
//! All buffers are allocated before the first minute, so the loop itself does not allocate.

use crate::positions::Positions;
use crate::scorer::Scorer;
use crate::views::Views;
use crate::{Dive, DiveError, Ending, Frame, Outcome, Recorder, SnorkelerOutcome, TeamFailure};
use fearless_simd::dispatch;
use isnork_snorkeler::{
    Action, Cell, Fault, History, LAST_MINUTE, Letter, Note, Seat, Senses, Setting, Snorkeler,
    Team, View,
};
use scoring::Points;
use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The latest step that a snorkeler has started.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The cell to which the step leads.
    to: Cell,
    /// The minute in which the snorkeler arrives. Until then she is in the middle of the step.
    end_minute: u32,
}

/// How far a dive has got. It is kept outside `Engine::play_from`, so that the dive can continue
/// after a snorkeler panics.
#[derive(Default)]
struct Progress {
    /// The current minute, whose sightings have already been scored.
    minute: u32,
    /// The number of payments and penalties that have been recorded so far.
    events: usize,
}

/// Returns a function that wraps a snorkeler's fault with her index and the minute.
fn snorkeler_error(snorkeler: usize, minute: u32) -> impl FnOnce(Fault) -> DiveError {
    move |fault| DiveError::Snorkeler {
        snorkeler,
        minute,
        fault,
    }
}

/// Returns the message from a caught panic's payload.
fn panic_message(payload: &(dyn Any + Send)) -> &str {
    if let Some(message) = payload.downcast_ref::<String>() {
        message
    } else if let Some(message) = payload.downcast_ref::<&str>() {
        message
    } else {
        "no message"
    }
}

/// A snorkeler who always waits. When any snorkeler fails, every member of the team is replaced by
/// a stand-in, so that the dive can be played to its end.
struct StandIn;

impl Snorkeler for StandIn {
    fn act(&mut self, _: &View) -> Result<Action, Fault> {
        Ok(Action::WAIT)
    }

    fn note(&self) -> Option<Note> {
        Some(Note::new("standing still after a failure"))
    }
}

/// The state of one team's dive in progress.
pub(crate) struct Engine<'a> {
    dive: &'a Dive,
    pub(crate) setting: &'a Setting,
    pub(crate) positions: Positions<'a>,
    pub(crate) scorer: Scorer<'a>,
    pub(crate) snorkelers: Vec<Box<dyn Snorkeler>>,
    /// Each snorkeler's current cell.
    pub(crate) cells: Vec<Cell>,
    /// The letter that each snorkeler has pressed in the current minute.
    pub(crate) letters: Vec<Option<Letter>>,
    /// Each snorkeler's latest step.
    steps: Vec<Step>,
    history: History,
    senses: Senses,
    views: Views,
}

impl<'a> Engine<'a> {
    /// Plays a whole dive. This is the implementation of [`Dive::play_out`].
    pub(crate) fn play(
        dive: &'a Dive,
        team: &Team,
        mut recorder: Option<&mut dyn Recorder>,
    ) -> Result<Ending, DiveError> {
        let is_watched = recorder
            .as_ref()
            .is_some_and(|recorder| recorder.reads_thoughts());
        let seats = Seat::all(dive.seed).map(|seat| seat.watched(is_watched));
        let mut engine = Self::new(dive, team, seats)?;
        if recorder.is_some() {
            engine.scorer.keep_events();
        }
        let mut progress = Progress::default();
        let mut failure = None;

        engine.move_and_score(0);
        // The loop runs once for the team, and a second time for the stand-ins if the team fails.
        loop {
            let play_to_end = || engine.play_from(&mut progress, &mut recorder);
            let played = catch_unwind(AssertUnwindSafe(play_to_end));
            if is_watched && let Some(recorder) = &mut recorder {
                engine.hand_over_printouts(*recorder);
            }
            let error = match played {
                Ok(Ok(())) => break,
                Ok(Err(error)) => error,
                Err(payload) => DiveError::Panic(panic_message(payload.as_ref()).to_owned()),
            };
            // Stand-ins never fail, so a second error comes from the recorder.
            if failure.is_some() || matches!(error, DiveError::TooLarge(_)) {
                return Err(error);
            }
            failure = Some(TeamFailure {
                error,
                minute: progress.minute,
                outcome_so_far: engine.outcome_with_rescue_penalty(Points::ZERO),
            });
            engine.snorkelers.fill_with(|| Box::new(StandIn));
            engine.senses = Senses::Blind;
        }

        let outcome = engine.outcome();
        Ok(Ending { outcome, failure })
    }

    /// Gives `recorder` what each snorkeler has printed.
    fn hand_over_printouts(&mut self, recorder: &mut dyn Recorder) {
        for (index, snorkeler) in self.snorkelers.iter_mut().enumerate() {
            if let Some(printout) = snorkeler.take_printout() {
                recorder.printout(index, printout);
            }
        }
    }

    /// Plays from `progress` to the end of the dive, or to the first error.
    fn play_from(
        &mut self,
        progress: &mut Progress,
        recorder: &mut Option<&mut dyn Recorder>,
    ) -> Result<(), DiveError> {
        loop {
            let minute = progress.minute;
            self.decide(minute)?;

            if let Some(recorder) = recorder {
                progress.events += self.scorer.events().len();
                if progress.events > Dive::MAX_EVENTS {
                    return Err(DiveError::TooLarge(format!(
                        "a recorded dive has at most {} payments and penalties, and this one \
                         passes that in minute {}; use fewer snorkelers or creatures",
                        Dive::MAX_EVENTS,
                        progress.minute
                    )));
                }
                recorder.minute(&Frame {
                    engine: self,
                    minute,
                });
            }

            if minute == LAST_MINUTE {
                return Ok(());
            }
            progress.minute += 1;
            self.move_and_score(progress.minute);
        }
    }

    /// Creates the team's snorkelers for the first n of `seats`, and puts them on the boat. Minute 0
    /// is not scored yet.
    pub(crate) fn new(
        dive: &'a Dive,
        team: &Team,
        seats: impl Iterator<Item = Seat>,
    ) -> Result<Self, DiveError> {
        if let Some(reason) = team.refusal() {
            return Err(DiveError::TooLarge(reason.to_owned()));
        }

        let setting = dive.briefing.setting();
        let n = setting.n();
        let positions = Positions::new(&dive.ocean, setting.rules());
        let mut views = Views::new(setting);
        if team.senses() != Senses::Blind {
            views.reserve(&positions);
        }

        Ok(Self {
            dive,
            setting,
            positions,
            scorer: Scorer::new(dive),
            snorkelers: seats.take(n).map(|seat| team.snorkeler(seat)).collect(),
            cells: vec![Cell::BOAT; n],
            letters: vec![None; n],
            steps: vec![Step::default(); n],
            history: History::new(n),
            senses: team.senses(),
            views,
        })
    }

    /// Plays the first half of `minute`: completes the steps that end in it, for snorkelers and
    /// creatures, and then scores what each snorkeler sees.
    #[inline(always)]
    pub(crate) fn move_and_score(&mut self, minute: u32) {
        for (cell, step) in self.cells.iter_mut().zip(&self.steps) {
            // Assigning in both cases lets the compiler avoid an unpredictable branch.
            *cell = if step.end_minute == minute {
                step.to
            } else {
                *cell
            };
        }
        self.history.record_cells(&self.cells);

        let level = self.dive.simd_level;
        dispatch!(level, simd => self.positions.advance(simd, minute));
        dispatch!(level, simd => self.scorer.score(simd, &self.positions, &self.cells, minute));
    }

    /// Returns the view of snorkeler `index`. The view lists the creatures in sight even if her
    /// team is `Senses::Blind`. Call this method between [`Self::move_and_score`] and
    /// [`Self::decide`].
    pub(crate) fn view(&mut self, minute: u32, index: usize) -> View<'_> {
        self.views.reserve(&self.positions);
        self.compute_views(index..index + 1);
        View::new(self.setting, &self.history, minute, index)
            .under_way(self.steps[index].end_minute > minute)
            .seeing(self.views.sightings_of(0))
    }

    /// Lists the creatures in sight for as many of the snorkelers in `wanted` as fit in the buffers
    /// of `self.views`. Returns the indices of those snorkelers, which are a prefix of `wanted`.
    #[inline(always)]
    fn compute_views(&mut self, wanted: Range<usize>) -> Range<usize> {
        let first = wanted.start;
        let cells = &self.cells[wanted];
        let level = self.dive.simd_level;
        let count = dispatch!(level, simd => self.views.compute(simd, &self.positions, cells));
        first..first + count
    }

    /// Plays the second half of `minute`: asks the snorkelers to act, starts their steps, and adds
    /// their letters to the history.
    #[inline(always)]
    pub(crate) fn decide(&mut self, minute: u32) -> Result<(), DiveError> {
        let n = self.cells.len();
        self.letters.fill(None);

        if self.senses == Senses::Preview {
            self.preview_all(minute)?;
        }
        if self.senses == Senses::Blind {
            self.ask_batch::<false>(0..n, minute)?;
        } else {
            let mut next = 0;
            while next < n {
                let batch = self.compute_views(next..n);
                next = batch.end;
                self.ask_batch::<true>(batch, minute)?;
            }
        }

        if self.dive.muted {
            self.letters.fill(None);
        }
        self.history.record_letters(&self.letters);
        Ok(())
    }

    /// Calls [`Snorkeler::preview`] on every snorkeler.
    fn preview_all(&mut self, minute: u32) -> Result<(), DiveError> {
        let n = self.cells.len();
        let mut next = 0;
        while next < n {
            let batch = self.compute_views(next..n);
            next = batch.end;
            for (index_in_batch, index) in batch.enumerate() {
                let view = View::new(self.setting, &self.history, minute, index)
                    .under_way(self.steps[index].end_minute > minute)
                    .seeing(self.views.sightings_of(index_in_batch));
                self.snorkelers[index]
                    .preview(&view)
                    .map_err(snorkeler_error(index, minute))?;
            }
        }
        Ok(())
    }

    /// Asks each snorkeler whose index is in `batch` to act. If `SIGHTED` is true, `batch` must be
    /// the range that `compute_views` has just returned. If it is false, the snorkelers are treated
    /// as [`Senses::Blind`].
    #[inline(always)]
    fn ask_batch<const SIGHTED: bool>(
        &mut self,
        batch: Range<usize>,
        minute: u32,
    ) -> Result<(), DiveError> {
        let turn = Turn {
            minute,
            first_index: batch.start,
        };
        turn.ask::<SIGHTED>(
            self.setting,
            &self.history,
            &self.views,
            &mut self.snorkelers[batch.clone()],
            &mut self.steps[batch.clone()],
            &mut self.letters[batch],
        )
    }

    /// Returns the outcome of the dive if it ended now.
    pub(crate) fn outcome(&self) -> Outcome {
        self.outcome_with_rescue_penalty(Points::whole(self.setting.rescue_penalty().into()))
    }

    /// Returns the outcome so far, charging `penalty` for each snorkeler who is away from the boat.
    fn outcome_with_rescue_penalty(&self, penalty: Points) -> Outcome {
        let mut snorkelers = Vec::with_capacity(self.cells.len());
        for (index, &end) in self.cells.iter().enumerate() {
            let ledger = self.scorer.ledger(index);
            snorkelers.push(SnorkelerOutcome {
                earned: ledger.earned(),
                danger: ledger.penalties(),
                rescue: if end == Cell::BOAT {
                    Points::ZERO
                } else {
                    penalty
                },
                end,
            });
        }
        Outcome::new(snorkelers, self.dive.ceiling(), self.scorer.losses())
    }
}

/// The minute in which a range of snorkelers is asked to act, and the index at which that range
/// starts.
#[derive(Clone, Copy)]
struct Turn {
    minute: u32,
    /// The index, within the whole team, of the first snorkeler who is asked to act.
    first_index: usize,
}

impl Turn {
    /// Asks each of `snorkelers` to act, and stores her choices in `steps` and `letters`.
    ///
    /// This function takes the engine's fields as separate arguments, and is not inlined, for the
    /// sake of speed. The compiler then knows that a call to a snorkeler cannot change those
    /// fields, and does not reload them after each call.
    #[inline(never)]
    fn ask<const SIGHTED: bool>(
        self,
        setting: &Setting,
        history: &History,
        views: &Views,
        snorkelers: &mut [Box<dyn Snorkeler>],
        steps: &mut [Step],
        letters: &mut [Option<Letter>],
    ) -> Result<(), DiveError> {
        let minute = self.minute;
        let batch = snorkelers.iter_mut().zip(steps).zip(letters);
        for (index_in_batch, ((snorkeler, step), letter)) in batch.enumerate() {
            let index = self.first_index + index_in_batch;
            let under_way = step.end_minute > minute;
            if under_way && !SIGHTED {
                continue;
            }

            let view = View::new(setting, history, minute, index)
                .under_way(under_way)
                .seeing(if SIGHTED {
                    views.sightings_of(index_in_batch)
                } else {
                    &[]
                });
            let action = snorkeler
                .act(&view)
                .map_err(snorkeler_error(index, minute))?;

            *letter = action.letter;
            if !under_way
                && let Some(direction) = action.step
                && let Some(to) = setting.grid().step(view.cell(), direction)
            {
                *step = Step {
                    to,
                    end_minute: minute + direction.minutes(),
                };
            }
        }
        Ok(())
    }
}
