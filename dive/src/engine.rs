//! The minute loop. Everything is sized before it starts, so it allocates nothing.

use crate::scorer::Scorer;
use crate::shoal::{LANES, Reaches, Shoal, reach};
use crate::{Dive, DiveError, Frame, Outcome, Recorder, SnorkelerOutcome};
use fearless_simd::{Simd, dispatch};
use isnork_snorkeler::{
    Cell, Fault, History, LAST_MINUTE, Letter, Seat, Senses, Setting, Sighting, Snorkeler, Team,
    View,
};
use scoring::Points;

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
    sight_reaches: Reaches,
    sightings: Vec<Sighting>,
}

impl<'a> Engine<'a> {
    pub(crate) fn play(
        dive: &'a Dive,
        team: &Team,
        mut recorder: Option<&mut dyn Recorder>,
    ) -> Result<Outcome, DiveError> {
        let (mut engine, mut events) = (Self::new(dive, team, recorder.is_some())?, 0);
        for minute in 0..=LAST_MINUTE {
            engine.move_and_score(minute);
            engine.decide(minute)?;
            if let Some(recorder) = &mut recorder {
                events += engine.scorer.events().len();
                if events > Dive::MAX_EVENTS {
                    return Err(DiveError::TooLarge(format!(
                        "a recorded dive has at most {} payments and penalties, and this one \
                         passes that in minute {minute}; use fewer snorkelers or creatures",
                        Dive::MAX_EVENTS
                    )));
                }
                recorder.minute(&Frame {
                    engine: &engine,
                    minute,
                });
            }
        }
        Ok(engine.outcome())
    }

    pub(crate) fn new(dive: &'a Dive, team: &Team, recording: bool) -> Result<Self, DiveError> {
        if let Some(reason) = team.refusal() {
            return Err(DiveError::TooLarge(reason.to_owned()));
        }
        let setting = dive.briefing.setting();
        let (n, creatures) = (setting.n(), dive.ocean.creatures().len());
        Ok(Self {
            dive,
            setting,
            shoal: Shoal::new(&dive.ocean, setting.rules().shows_headings()),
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
            sight_reaches: [reach(setting.sight().whole_cells()); LANES],
            sightings: Vec::with_capacity(creatures),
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
        dispatch!(level, simd => self.scorer.score(simd, &self.shoal, &self.cells));
    }

    /// What a snorkeler is shown between [`Self::move_and_score`] and [`Self::decide`].
    pub(crate) fn view(&mut self, minute: u32, index: usize) -> View<'_> {
        let (cell, sight) = (self.cells[index], self.setting.sight());
        self.sightings.clear();
        dispatch!(self.dive.simd_level, simd => {
            self.shoal.look(simd, cell, sight, &self.sight_reaches, &mut self.sightings);
        });
        View::new(self.setting, &self.history, minute, index)
            .under_way(self.strides[index].ends > minute)
            .seeing(&self.sightings)
    }

    #[inline(always)]
    pub(crate) fn decide(&mut self, minute: u32) -> Result<(), DiveError> {
        let level = self.dive.simd_level;
        self.letters.fill(None);
        if self.senses == Senses::Preview {
            dispatch!(level, simd => self.show_everyone(simd, minute))?;
        }
        if self.senses == Senses::Blind {
            dispatch!(level, simd => self.ask_everyone::<_, false>(simd, minute))?;
        } else {
            dispatch!(level, simd => self.ask_everyone::<_, true>(simd, minute))?;
        }
        if self.dive.muted {
            self.letters.fill(None);
        }
        self.history.record_letters(&self.letters);
        Ok(())
    }

    #[inline(always)]
    fn show_everyone<S: Simd>(&mut self, simd: S, minute: u32) -> Result<(), DiveError> {
        let sight = self.setting.sight();
        for (index, snorkeler) in self.snorkelers.iter_mut().enumerate() {
            let view = View::new(self.setting, &self.history, minute, index)
                .under_way(self.strides[index].ends > minute);
            self.sightings.clear();
            self.shoal.look(
                simd,
                view.cell(),
                sight,
                &self.sight_reaches,
                &mut self.sightings,
            );
            (snorkeler.preview(&view.seeing(&self.sightings))).map_err(failure(index, minute))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn ask_everyone<S: Simd, const SIGHTED: bool>(
        &mut self,
        simd: S,
        minute: u32,
    ) -> Result<(), DiveError> {
        let (grid, sight) = (self.setting.grid(), self.setting.sight());
        for (index, stride) in self.strides.iter_mut().enumerate() {
            let under_way = stride.ends > minute;
            if under_way && !SIGHTED {
                continue;
            }
            let mut view =
                View::new(self.setting, &self.history, minute, index).under_way(under_way);
            let cell = view.cell();
            if SIGHTED {
                self.sightings.clear();
                self.shoal
                    .look(simd, cell, sight, &self.sight_reaches, &mut self.sightings);
                view = view.seeing(&self.sightings);
            }
            let action = self.snorkelers[index]
                .act(&view)
                .map_err(failure(index, minute))?;
            self.letters[index] = action.letter;
            if let Some(step) = action.step.filter(|_| !under_way)
                && let Some(to) = grid.step(cell, step)
            {
                *stride = Stride {
                    to,
                    ends: minute + step.minutes(),
                };
            }
        }
        Ok(())
    }

    pub(crate) fn outcome(&self) -> Outcome {
        let rescue = Points::whole(self.setting.rescue_penalty().into());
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
            self.scorer.never_found(),
        )
    }
}
