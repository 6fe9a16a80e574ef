use crate::engine::Engine;
use crate::{Ending, Outcome, Recorder};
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
    /// A snorkeler panicked, with this message.
    #[error("panicked: {0}")]
    Panic(String),
    /// A ready-made ocean lies on another grid than the setting's.
    #[error("the ocean has d = {ocean}, but the setting has d = {setting}")]
    GridMismatch {
        /// The ocean's d.
        ocean: u32,
        /// The setting's d.
        setting: u32,
    },
    /// The dive is beyond a limit of its team, or of a recording. The text names the limit.
    #[error("{0}")]
    TooLarge(String),
}

impl Dive {
    /// The most payments and penalties that a recorded dive may have.
    pub const MAX_EVENTS: usize = 5_000_000;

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
        let species_counts = || ocean.board().species().iter().zip(ocean.counts());
        let stocks = species_counts()
            .map(|(species, &count)| Stock::new(species.happiness, species.dangerous, count));
        let tariff = Tariff::new(setting.rules(), stocks);

        let briefed_board = if setting.rules().briefs_exact_counts() {
            let exact_species =
                species_counts().map(|(species, &count)| species.clone().count(count, count));
            Board::new(exact_species).expect("an ocean's counts are at most its board's")
        } else {
            ocean.board().clone()
        };
        let briefing = Briefing::new(setting, briefed_board);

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
        self.play_out(team, None)?.into_result()
    }

    /// Plays the dive to the same outcome, and shows `recorder` every minute of it.
    pub fn play_recorded(
        &self,
        team: &Team,
        recorder: &mut dyn Recorder,
    ) -> Result<Outcome, DiveError> {
        self.play_out(team, Some(recorder))?.into_result()
    }

    /// Plays the dive to its end, also if a snorkeler fails.
    pub fn play_out(
        &self,
        team: &Team,
        recorder: Option<&mut dyn Recorder>,
    ) -> Result<Ending, DiveError> {
        Engine::play(self, team, recorder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use isnork_snorkeler::{Action, Direction, Rules, Snorkeler, View};

    /// Steers by what she sees, so that a wrong view changes the outcome.
    struct Follower {
        /// A running total of everything that she has seen.
        checksum: usize,
    }

    impl Snorkeler for Follower {
        fn act(&mut self, view: &View) -> Result<Action, Fault> {
            for creature in view.creatures() {
                self.checksum +=
                    creature.id as usize + creature.heading.map_or(0, Direction::index);
            }
            Ok(Action::new(Some(
                Direction::North.turned(self.checksum / 64),
            )))
        }
    }

    #[test]
    fn a_recording_stops_at_its_limit() {
        let eels = creatures::Species::new("Eel", 1)
            .dangerous(true)
            .count(200, 200);
        let setting = Setting::new(1, 3.0, 200)
            .unwrap()
            .with_rules(Rules::Classic);
        let dive = Dive::new(&Board::new([eels]).unwrap(), setting, 1);
        let team = Team::new(|_| Follower { checksum: 0 });
        let mut events = 0;
        let played = dive.play_recorded(&team, &mut |frame: &crate::Frame| {
            events += frame.events().len()
        });
        assert!(matches!(played, Err(DiveError::TooLarge(_))), "{played:?}");
        assert!((4_900_000..=Dive::MAX_EVENTS).contains(&events));
    }

    #[test]
    fn every_simd_level_gives_the_same_outcome() {
        let mut levels = vec![Level::fallback(), Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        {
            levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
            levels.extend(Level::new().as_avx2().map(Level::Avx2));
        }

        let sizes = [(8, 3.0), (30, 5.0), (300, 140.0)];
        for (seed, (d, r)) in (0..12).zip(sizes.into_iter().cycle()) {
            let setting = Setting::new(d, r, 5).unwrap().with_rules(Rules::Classic);
            let dive = Dive::new(&Board::generate(seed), setting, seed);
            let team = Team::new(|seat| Follower {
                checksum: 64 * seat.index(),
            });

            let expected = dive.play(&team).unwrap();
            for &simd_level in &levels {
                let at_level = Dive {
                    simd_level,
                    ..dive.clone()
                };
                assert_eq!(at_level.play(&team).unwrap(), expected);
            }
        }
    }
}
