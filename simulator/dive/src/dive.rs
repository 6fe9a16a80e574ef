//! The [`Dive`] type, which is the entry point to the engine, and its errors.

use crate::engine::Engine;
use crate::{Ending, Outcome, Recorder};
use creatures::{Board, Ocean};
use fearless_simd::Level;
use isnork_snorkeler::{Briefing, Fault, Setting, Team};
use scoring::{Points, Stock, Tariff};

/// A dive that is ready to be played. It holds the creatures and their moves, the briefing, and
/// what each species pays, for one board, setting and seed.
///
/// Playing does not change a dive, so any number of teams can play the same dive and meet the same
/// creatures.
#[derive(Clone, Debug)]
pub struct Dive {
    pub(crate) ocean: Ocean,
    pub(crate) briefing: Briefing,
    pub(crate) tariff: Tariff,
    pub(crate) seed: u64,
    pub(crate) muted: bool,
    /// The best SIMD instruction set that this processor supports. Every level gives the same
    /// outcome.
    pub(crate) simd_level: Level,
}

/// The reason why a dive could not be set up or played to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiveError {
    /// A snorkeler returned an error.
    #[error("snorkeler {snorkeler} failed in minute {minute}: {fault}")]
    Snorkeler {
        /// The index of the snorkeler who failed.
        snorkeler: usize,
        /// The minute in which she failed.
        minute: u32,
        /// The error that she returned.
        fault: Fault,
    },
    /// A snorkeler panicked. The text is the panic's message.
    #[error("panicked: {0}")]
    Panic(String),
    /// The ocean that was given to [`Dive::in_ocean`] has a different grid size from the setting.
    #[error("the ocean has d = {ocean}, but the setting has d = {setting}")]
    GridMismatch {
        /// The ocean's grid size.
        ocean: u32,
        /// The setting's grid size.
        setting: u32,
    },
    /// The team refused the dive as too large, or a recording exceeded [`Dive::MAX_EVENTS`]. The
    /// text names the limit.
    #[error("{0}")]
    TooLarge(String),
}

impl Dive {
    /// The maximum number of [events](crate::Event) in a recorded dive. A dive without a recorder
    /// has no such limit.
    pub const MAX_EVENTS: usize = 5_000_000;

    /// Generates the ocean for `board` and `seed`, and returns a dive in it. The seed also
    /// determines the snorkelers' random number generators.
    pub fn new(board: &Board, setting: Setting, seed: u64) -> Self {
        Self::prepare(Ocean::generate(board, setting.grid(), seed), setting, seed)
    }

    /// Returns a dive in an existing ocean, such as a [scripted](Ocean::scripted) ocean. `seed`
    /// determines only the snorkelers' random number generators.
    ///
    /// # Errors
    ///
    /// Returns [`DiveError::GridMismatch`] if the ocean and the setting have different grids.
    pub fn in_ocean(ocean: Ocean, setting: Setting, seed: u64) -> Result<Self, DiveError> {
        if ocean.grid() != setting.grid() {
            return Err(DiveError::GridMismatch {
                ocean: ocean.grid().d(),
                setting: setting.d(),
            });
        }
        Ok(Self::prepare(ocean, setting, seed))
    }

    /// Returns the dive in `ocean`, after working out its briefing and what each species pays. The
    /// caller must ensure that `ocean` and `setting` have the same grid.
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

    /// Sets whether the iSnork is muted. A muted iSnork discards every letter, but still shows
    /// everyone's cell.
    #[must_use]
    pub fn muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// Returns what the snorkelers are told before the dive. A strategy creates its team from the
    /// briefing.
    pub fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    /// Returns the dive's creatures, with all of their moves.
    pub fn ocean(&self) -> &Ocean {
        &self.ocean
    }

    /// Returns what each species pays and costs in this dive.
    pub fn tariff(&self) -> &Tariff {
        &self.tariff
    }

    /// Returns the seed with which this dive was created.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the dive's ceiling: the team's score if every snorkeler earned the most from every
    /// species and paid no penalty.
    pub fn ceiling(&self) -> Points {
        self.tariff.ceiling(self.briefing.setting().n())
    }

    /// Plays the dive with `team`, and returns the outcome.
    ///
    /// # Errors
    ///
    /// Returns an error if the team refuses the dive, or if a snorkeler fails or panics.
    pub fn play(&self, team: &Team) -> Result<Outcome, DiveError> {
        self.play_out(team, None)?.into_result()
    }

    /// Plays the dive like [`Self::play`], and shows every minute to `recorder`. Recording does not
    /// change the outcome.
    ///
    /// # Errors
    ///
    /// Besides the errors of [`Self::play`], returns [`DiveError::TooLarge`] if the dive has more
    /// than [`Self::MAX_EVENTS`] events.
    pub fn play_recorded(
        &self,
        team: &Team,
        recorder: &mut dyn Recorder,
    ) -> Result<Outcome, DiveError> {
        self.play_out(team, Some(recorder))?.into_result()
    }

    /// Plays the dive to its last minute, even if a snorkeler fails or panics.
    ///
    /// After a failure, the whole team stands still and is still scored. The failure is reported in
    /// [`Ending::failure`].
    ///
    /// # Errors
    ///
    /// Returns an error if the team refuses the dive, or if a recording exceeds
    /// [`Self::MAX_EVENTS`].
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

    /// A snorkeler who steers by what she sees, so that a wrong view changes the outcome.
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
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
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
