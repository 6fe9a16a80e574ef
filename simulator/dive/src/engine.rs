//! The minute loop. Everything is sized before it starts, so it allocates nothing.

use crate::scorer::Scorer;
use crate::shoal::Shoal;
use crate::views::Views;
use crate::{Dive, DiveError, Ending, Frame, Outcome, Recorder, SnorkelerOutcome};
use fearless_simd::dispatch;
use isnork_snorkeler::{
    Action, Cell, Fault, History, LAST_MINUTE, Letter, Note, Seat, Senses, Setting, Snorkeler,
    Team, View,
};
use scoring::Points;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A snorkeler's latest step: where it leads, and the minute in which it ends.
#[derive(Clone, Copy, Default)]
struct Stride {
    to: Cell,
    ends: u32,
}

fn failure(snorkeler: usize, minute: u32) -> impl FnOnce(Fault) -> DiveError {
    move |fault| DiveError::Snorkeler {
        snorkeler,
        minute,
        fault,
    }
}

/// Takes the place of each snorkeler in a team that has failed.
struct Still;

impl Snorkeler for Still {
    fn act(&mut self, _: &View) -> Result<Action, Fault> {
        Ok(Action::WAIT)
    }

    fn note(&self) -> Option<Note> {
        Some(Note::new("standing still after a failure"))
    }
}

pub(crate) struct Engine<'a> {
    dive: &'a Dive,
    pub(crate) setting: &'a Setting,
    pub(crate) shoal: Shoal<'a>,
    pub(crate) scorer: Scorer<'a>,
    pub(crate) snorkelers: Vec<Box<dyn Snorkeler>>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) letters: Vec<Option<Letter>>,
    strides: Vec<Stride>,
    history: History,
    senses: Senses,
    views: Views,
}

impl<'a> Engine<'a> {
    pub(crate) fn play(
        dive: &'a Dive,
        team: &Team,
        mut recorder: Option<&mut dyn Recorder>,
    ) -> Result<Ending, DiveError> {
        let (mut engine, mut failure) = (Self::new(dive, team, recorder.is_some())?, None);
        let (mut minute, mut events) = (0, 0);
        let mut failure_minute = None;
        engine.move_and_score(0);
        loop {
            let go_on = || engine.play_from(&mut minute, &mut events, &mut recorder);
            let error = match catch_unwind(AssertUnwindSafe(go_on)) {
                Ok(Ok(())) => break,
                Ok(Err(error)) => error,
                Err(panic) => {
                    let owned = panic.downcast_ref::<String>().map(String::as_str);
                    let message = owned.or_else(|| panic.downcast_ref::<&str>().copied());
                    DiveError::Panic(message.unwrap_or("no message").to_owned())
                }
            };
            if failure.is_some() || matches!(error, DiveError::TooLarge(_)) {
                return Err(error);
            }
            failure = Some((error, engine.outcome_with(Points::ZERO)));
            failure_minute = Some(minute);
            engine.snorkelers.fill_with(|| Box::new(Still));
            engine.senses = Senses::Blind;
        }
        let outcome = engine.outcome();
        Ok(Ending {
            outcome,
            failure,
            failure_minute,
        })
    }

    /// Plays to the end, from a minute that has been scored.
    fn play_from(
        &mut self,
        minute: &mut u32,
        events: &mut usize,
        recorder: &mut Option<&mut dyn Recorder>,
    ) -> Result<(), DiveError> {
        loop {
            self.decide(*minute)?;
            if let Some(recorder) = recorder {
                *events += self.scorer.events().len();
                if *events > Dive::MAX_EVENTS {
                    return Err(DiveError::TooLarge(format!(
                        "a recorded dive has at most {} payments and penalties, and this one \
                         passes that in minute {minute}; use fewer snorkelers or creatures",
                        Dive::MAX_EVENTS
                    )));
                }
                recorder.minute(&Frame {
                    engine: self,
                    minute: *minute,
                });
            }
            if *minute == LAST_MINUTE {
                return Ok(());
            }
            *minute += 1;
            self.move_and_score(*minute);
        }
    }

    pub(crate) fn new(dive: &'a Dive, team: &Team, recording: bool) -> Result<Self, DiveError> {
        if let Some(reason) = team.refusal() {
            return Err(DiveError::TooLarge(reason.to_owned()));
        }
        let setting = dive.briefing.setting();
        let (n, mut views) = (setting.n(), Views::new(setting));
        let shoal = Shoal::new(&dive.ocean, setting.rules().shows_headings());
        if team.senses() != Senses::Blind {
            views.reserve(&shoal);
        }
        Ok(Self {
            dive,
            setting,
            shoal,
            scorer: Scorer::new(dive, recording),
            snorkelers: Seat::all(dive.seed)
                .take(n)
                .map(|seat| team.snorkeler(seat))
                .collect(),
            cells: vec![Cell::BOAT; n],
            letters: vec![None; n],
            strides: vec![Stride::default(); n],
            history: History::new(n),
            senses: team.senses(),
            views,
        })
    }

    #[inline(always)]
    pub(crate) fn move_and_score(&mut self, minute: u32) {
        for (cell, stride) in self.cells.iter_mut().zip(&self.strides) {
            *cell = if stride.ends == minute {
                stride.to
            } else {
                *cell
            };
        }
        self.history.record_cells(&self.cells);
        let level = self.dive.simd_level;
        dispatch!(level, simd => self.shoal.advance(simd, minute));
        dispatch!(level, simd => self.scorer.score(simd, &self.shoal, &self.cells, minute));
    }

    /// What a snorkeler is shown between [`Self::move_and_score`] and [`Self::decide`].
    pub(crate) fn view(&mut self, minute: u32, index: usize) -> View<'_> {
        self.views.reserve(&self.shoal);
        self.list_views(index..index + 1);
        View::new(self.setting, &self.history, minute, index)
            .under_way(self.strides[index].ends > minute)
            .seeing(self.views.of(0))
    }

    /// Lists the views of the first of these snorkelers, and returns whose they are.
    #[inline(always)]
    fn list_views(&mut self, wanted: Range<usize>) -> Range<usize> {
        let (first, cells) = (wanted.start, &self.cells[wanted]);
        first
            ..first
                + dispatch!(self.dive.simd_level, simd => self.views.list(simd, &self.shoal, cells))
    }

    #[inline(always)]
    pub(crate) fn decide(&mut self, minute: u32) -> Result<(), DiveError> {
        let (n, mut shown, mut asked) = (self.cells.len(), 0..0, 0..0);
        self.letters.fill(None);
        while self.senses == Senses::Preview && shown.end < n {
            shown = self.list_views(shown.end..n);
            self.show(shown.clone(), minute)?;
        }
        if self.senses == Senses::Blind {
            self.ask::<false>(0..n, minute)?;
        }
        while self.senses != Senses::Blind && asked.end < n {
            asked = self.list_views(asked.end..n);
            self.ask::<true>(asked.clone(), minute)?;
        }
        if self.dive.muted {
            self.letters.fill(None);
        }
        self.history.record_letters(&self.letters);
        Ok(())
    }

    fn show(&mut self, batch: Range<usize>, minute: u32) -> Result<(), DiveError> {
        for (place, index) in batch.enumerate() {
            let view = View::new(self.setting, &self.history, minute, index)
                .under_way(self.strides[index].ends > minute)
                .seeing(self.views.of(place));
            (self.snorkelers[index].preview(&view)).map_err(failure(index, minute))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn ask<const SIGHTED: bool>(
        &mut self,
        batch: Range<usize>,
        minute: u32,
    ) -> Result<(), DiveError> {
        let turn = Turn {
            minute,
            first: batch.start,
        };
        let (snorkelers, strides) = (
            &mut self.snorkelers[batch.clone()],
            &mut self.strides[batch.clone()],
        );
        turn.ask::<SIGHTED>(
            self.setting,
            &self.history,
            &self.views,
            snorkelers,
            strides,
            &mut self.letters[batch],
        )
    }

    pub(crate) fn outcome(&self) -> Outcome {
        self.outcome_with(Points::whole(self.setting.rescue_penalty().into()))
    }

    fn outcome_with(&self, rescue: Points) -> Outcome {
        let snorkelers = self
            .cells
            .iter()
            .enumerate()
            .map(|(index, &end)| SnorkelerOutcome {
                earned: self.scorer.ledger(index).earned(),
                danger: self.scorer.ledger(index).penalties(),
                rescue: if end == Cell::BOAT {
                    Points::ZERO
                } else {
                    rescue
                },
                end,
            });
        Outcome::new(
            snorkelers.collect(),
            self.dive.ceiling(),
            self.scorer.losses(),
        )
    }
}

/// One batch's turn to act.
#[derive(Clone, Copy)]
struct Turn {
    minute: u32,
    first: usize,
}

impl Turn {
    /// As arguments, the compiler knows that a snorkeler's call leaves these as they are.
    #[inline(never)]
    fn ask<const SIGHTED: bool>(
        self,
        setting: &Setting,
        history: &History,
        views: &Views,
        snorkelers: &mut [Box<dyn Snorkeler>],
        strides: &mut [Stride],
        letters: &mut [Option<Letter>],
    ) -> Result<(), DiveError> {
        let Self { minute, first } = self;
        let seats = snorkelers.iter_mut().zip(strides).zip(letters);
        for (place, ((snorkeler, stride), letter)) in seats.enumerate() {
            let (index, under_way) = (first + place, stride.ends > minute);
            if under_way && !SIGHTED {
                continue;
            }
            let view = View::new(setting, history, minute, index)
                .under_way(under_way)
                .seeing(if SIGHTED { views.of(place) } else { &[] });
            let action = snorkeler.act(&view).map_err(failure(index, minute))?;
            *letter = action.letter;
            if let Some(step) = action.step.filter(|_| !under_way)
                && let Some(to) = setting.grid().step(view.cell(), step)
            {
                *stride = Stride {
                    to,
                    ends: minute + step.minutes(),
                };
            }
        }
        Ok(())
    }
}
