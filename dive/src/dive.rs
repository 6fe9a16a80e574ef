use crate::engine::Engine;
use crate::{Outcome, Recorder};
use creatures::{Board, Ocean};
use fearless_simd::Level;
use isnork_snorkeler::{Briefing, Fault, Setting, Team};
use scoring::{Points, Stock, Tariff};

/// One board, setting and seed, ready for any number of teams.
#[derive(Clone, Debug)]
pub struct Dive {
    pub(crate) ocean: Ocean,
    pub(crate) briefing: Briefing,
    pub(crate) tariff: Tariff,
    pub(crate) seed: u64,
    pub(crate) muted: bool,
    pub(crate) simd_level: Level,
}

/// Why a dive has no outcome.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiveError {
    /// A snorkeler could not go on.
    #[error("snorkeler {snorkeler} failed in minute {minute}: {fault}")]
    Snorkeler {
        /// Her index.
        snorkeler: usize,
        /// When she failed.
        minute: u32,
        /// What she said.
        fault: Fault,
    },
    /// A ready-made ocean lies on another grid than the setting's.
    #[error("the ocean has d = {ocean}, but the setting has d = {setting}")]
    GridMismatch {
        /// The ocean's d.
        ocean: u32,
        /// The setting's d.
        setting: u32,
    },
}

impl Dive {
    /// Computes the ocean for this seed.
    pub fn new(board: &Board, setting: Setting, seed: u64) -> Self {
        Self::prepare(Ocean::generate(board, setting.grid(), seed), setting, seed)
    }

    /// A dive in a ready-made ocean, such as a scripted one. `seed` is for the snorkelers.
    pub fn in_ocean(ocean: Ocean, setting: Setting, seed: u64) -> Result<Self, DiveError> {
        if ocean.grid() != setting.grid() {
            return Err(DiveError::GridMismatch {
                ocean: ocean.grid().d(),
                setting: setting.d(),
            });
        }
        Ok(Self::prepare(ocean, setting, seed))
    }

    fn prepare(ocean: Ocean, setting: Setting, seed: u64) -> Self {
        let counted = || ocean.board().species().iter().zip(ocean.counts());
        let stocks = counted()
            .map(|(species, &count)| Stock::new(species.happiness, species.dangerous, count));
        let tariff = Tariff::new(setting.rules(), stocks);
        let briefed = if setting.rules().briefs_exact_counts() {
            Board::new(counted().map(|(species, &count)| species.clone().count(count, count)))
                .expect("an ocean's counts are at most its board's")
        } else {
            ocean.board().clone()
        };
        let briefing = Briefing::new(setting, briefed);
        Self {
            ocean,
            briefing,
            tariff,
            seed,
            muted: false,
            simd_level: Level::new(),
        }
    }

    /// Sets whether every letter is dropped.
    #[must_use]
    pub fn muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// What the snorkelers are told. A strategy makes its team from this.
    pub fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    /// What the creatures do.
    pub fn ocean(&self) -> &Ocean {
        &self.ocean
    }

    /// What the creatures are worth.
    pub fn tariff(&self) -> &Tariff {
        &self.tariff
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The score that no team can beat.
    pub fn ceiling(&self) -> Points {
        self.tariff.ceiling(self.briefing.setting().n())
    }

    /// Plays the dive.
    pub fn play(&self, team: &Team) -> Result<Outcome, DiveError> {
        Engine::play(self, team, None)
    }

    /// Plays the dive to the same outcome, and shows `recorder` every minute of it.
    pub fn play_recorded(
        &self,
        team: &Team,
        recorder: &mut dyn Recorder,
    ) -> Result<Outcome, DiveError> {
        Engine::play(self, team, Some(recorder))
    }
}
