//! Everything that follows from the briefing and the parameters alone.
//!
//! The context is computed once for a team, and is only read after that. Sharing it therefore
//! passes no information between the divers.

use crate::pod::beliefs::blocks::Blocks;
use crate::pod::beliefs::pay::{chance_to_meet, marginal_share, total_share};
use crate::pod::danger::blind_spots::BlindSpots;
use crate::pod::danger::tables::{DuelTables, ShortSight, UnseenRisk};
use crate::pod::effort::Effort;
use crate::pod::parameters::Parameters;
use fearless_simd::Level;
use isnork_protocol::{Codebook, Convention, Figures, Report, SpeciesLetters};
use isnork_snorkeler::{Briefing, Cell, LAST_MINUTE, Setting};
use scoring::Stock;
use std::ops::Range;
use std::sync::Arc;

/// The most divers in a squad, which is a group of teammates who listen to each other. A set of
/// squad members is stored in the bits of a `u32`.
pub const LARGEST_SQUAD: usize = 32;
/// The most divers in each squad of a team that is too large for one squad. Squads ignore each
/// other, so the running time grows with n and not with n².
const SPLIT_SQUAD: usize = 20;
/// A species is a *prize*, which teammates are likely to swim over and see, if its
/// [`SpeciesFacts::importance`] is at least this.
const PRIZE_IMPORTANCE: f32 = 0.08;
/// A species is reported only if one more individual adds at least this share of the species'
/// happiness to a diver's score. Below that, her teammates will meet enough of it by chance.
const LEAST_NEWS_SHARE: f32 = 0.09;
/// A species is reported only if one more individual is worth at least this fraction of the most
/// points that an average species can pay. Below that, the report is not worth the time to send it.
const LEAST_NEWS_WORTH: f32 = 0.045;
/// The length of the ocean's diagonal in units of d, rounded up. The radius of sight is capped at
/// this length, since a larger radius shows nothing more.
const DIAGONAL: f32 = 3.0;

/// What a diver needs to know about one species.
pub struct SpeciesFacts {
    /// The points that the first individual pays.
    pub happiness: f32,
    /// The points that being too close to an individual costs, or 0 for a harmless species.
    pub penalty: f32,
    pub moves: bool,
    /// The fewest individuals that the ocean can hold.
    pub min_count: u32,
    /// The most individuals that the ocean can hold.
    pub max_count: u32,
    /// Where this species starts in a numbering of all possible individuals of all species.
    pub first_individual: usize,
    /// Whether the species is rare and valuable enough for the convention to give it words.
    deserves_words: bool,
    /// The points that a report of an individual is worth to a teammate, or 0 if the species is
    /// never reported.
    pub news_worth: f32,
    /// The estimated chance, from 0 to 1, that a teammate will swim over to see an individual.
    pub importance: f32,
}

impl SpeciesFacts {
    /// Returns whether the species is a *prize*: so valuable that teammates are likely to swim over
    /// and see it. Divers follow a moving prize, report it often and remember it for longer.
    pub fn is_prize(&self) -> bool {
        self.importance >= PRIZE_IMPORTANCE
    }

    /// Returns whether being too close to the species costs anything.
    pub fn is_dangerous(&self) -> bool {
        self.penalty > 0.0
    }
}

/// The convention by which a team turns its reports into letters.
pub enum ConventionChoice {
    /// Each report is a word of several letters, which names an individual and its position.
    Words,
    /// Each report is a single letter, which names a species.
    SpeciesLetters,
    /// A convention that the user supplied.
    Custom(Arc<dyn Convention>),
}

/// The constants and tables that all divers of one team use during a dive.
pub struct Context {
    pub parameters: Parameters,
    pub effort: Effort,
    /// The set of SIMD instructions that the kernels use.
    pub simd_level: Level,
    pub setting: Setting,
    /// The facts about each species, in the briefing's order.
    pub species: Vec<SpeciesFacts>,
    /// The most creatures that the ocean can hold, over all species.
    pub individuals: usize,
    pub blocks: Blocks,
    pub convention: Arc<dyn Convention>,
    /// The same object as `convention`, if that is `pod`'s own codebook of words. Knowing the
    /// concrete type saves a virtual call for every letter that a diver reads.
    pub codebook: Option<Arc<Codebook>>,
    pub duel: &'static DuelTables,
    pub unseen: UnseenRisk,
    pub blind_spots: BlindSpots,
    /// The extra tables of risk for a small radius of sight, or `None` if a diver sees far enough
    /// to dodge every danger in time.
    pub short_sight: Option<&'static ShortSight>,
    /// The radius of sight in cells, capped at the length of the ocean's diagonal.
    pub r: f32,
    /// How far a reported creature can be from the cell that the report names, in cells.
    pub report_error: f32,
    /// The number of cells in the ocean.
    pub area: f32,
    /// The share of the ocean that comes into one swimming diver's sight in a minute.
    pub swept_per_minute: f32,
    /// The most points that one diver can earn, if each species has its mean count.
    pub ceiling: f32,
}

impl Context {
    pub fn new(briefing: &Briefing, parameters: Parameters, choice: ConventionChoice) -> Self {
        let setting = *briefing.setting();
        let r = (setting.r() as f32).min(DIAGONAL * setting.d() as f32);
        let area = setting.grid().area() as f32;
        // A diver sees a band that is 2r + 1 cells wide, and swims one cell in two minutes.
        let swept_per_minute = (r + 0.5) / area;
        let ceiling = expected_ceiling(briefing);
        let mut species = species_facts(briefing, &parameters, swept_per_minute, ceiling);

        let figures = reported_figures(briefing, &species);
        let mut codebook = None;
        let convention: Arc<dyn Convention> = match choice {
            ConventionChoice::Words => {
                let words = Codebook::new(&figures, setting.sight()).within(setting.grid());
                let words = Arc::new(words);
                codebook = Some(words.clone());
                words
            }
            ConventionChoice::SpeciesLetters => {
                Arc::new(SpeciesLetters::new(&figures, setting.sight()))
            }
            ConventionChoice::Custom(convention) => convention,
        };

        // A species that is never reported cannot attract teammates, whatever it is worth.
        for (index, facts) in species.iter_mut().enumerate() {
            let word = convention.spell(&Report::of(index).id(0).offset(Cell::BOAT));
            if word.is_none() || figures[index] == Figures::new(0, 0) {
                facts.news_worth = 0.0;
                facts.importance = 0.0;
            }
        }

        let duel = DuelTables::under(setting.rules());
        let short_sight = duel.short_sight(setting.sight());
        let blocks = Blocks::new(&setting);
        // The number of times that one squad's sight covers the whole ocean in a dive.
        let sweeps = setting.n().min(SPLIT_SQUAD) as f32 * swept_per_minute * LAST_MINUTE as f32;
        let effort = if short_sight.is_some() {
            Effort::for_short_sight()
        } else {
            Effort::for_long_sight(sweeps, blocks.per_side)
        };

        Self {
            report_error: (convention.position_error() as f32).min(r),
            individuals: species.iter().map(|facts| facts.max_count as usize).sum(),
            blind_spots: BlindSpots::new(&setting, duel),
            unseen: duel.unseen_risk(setting.sight()),
            simd_level: Level::new(),
            short_sight,
            effort,
            blocks,
            parameters,
            setting,
            species,
            convention,
            codebook,
            duel,
            r,
            area,
            swept_per_minute,
            ceiling,
        }
    }

    /// Returns whether `cell` is the boat and the rules make the boat a shelter. A diver in shelter
    /// earns nothing and pays no penalty.
    #[inline]
    pub fn is_sheltered(&self, cell: Cell) -> bool {
        cell == Cell::BOAT && self.setting.rules().boat_shelters()
    }

    /// Returns the indices of the squad that the diver `index` belongs to, including her own. A
    /// large team is cut into squads of nearly equal size.
    pub fn squad_of(&self, index: usize) -> Range<usize> {
        let n = self.setting.n();
        let squads = if n <= LARGEST_SQUAD {
            1
        } else {
            n.div_ceil(SPLIT_SQUAD)
        };
        let squad = index * squads / n;
        let first_member = |squad: usize| (squad * n).div_ceil(squads);
        first_member(squad)..first_member(squad + 1)
    }
}

fn mean_count(min_count: u32, max_count: u32) -> f32 {
    (min_count + max_count) as f32 / 2.0
}

/// Returns the most points that one diver can earn, if each species has its mean count.
fn expected_ceiling(briefing: &Briefing) -> f32 {
    let ceilings = briefing.species().iter().map(|species| {
        let count = mean_count(species.min_count, species.max_count);
        species.happiness as f32 * total_share(count)
    });
    ceilings.sum()
}

/// Returns the facts about each species, assuming that the convention can report all of them.
fn species_facts(
    briefing: &Briefing,
    parameters: &Parameters,
    swept_per_minute: f32,
    ceiling: f32,
) -> Vec<SpeciesFacts> {
    let species_count = briefing.species().len();
    let least_worth = LEAST_NEWS_WORTH * ceiling / species_count as f32;
    let meeting_chance = chance_to_meet(parameters, swept_per_minute, LAST_MINUTE);
    let has_teammates = briefing.setting().n() > 1;

    let mut facts = Vec::with_capacity(species_count);
    let mut first_individual = 0;
    for species in briefing.species() {
        // A report is worth what one more individual adds to those that a teammate meets anyway.
        let happiness = species.happiness as f32;
        let others = (mean_count(species.min_count, species.max_count) - 1.0).max(0.0);
        let share = marginal_share(0, others * meeting_chance);
        let worth = happiness * share;
        let deserves_words = has_teammates && share >= LEAST_NEWS_SHARE && worth >= least_worth;
        let news_worth = if deserves_words { worth } else { 0.0 };

        // The importance rises from 0 towards 1, and is a half at `prize_share` of the ceiling.
        let importance =
            news_worth / (news_worth + parameters.prize_share * ceiling + f32::EPSILON);
        let penalty = Stock::new(species.happiness, species.dangerous, 1).penalty();
        facts.push(SpeciesFacts {
            happiness,
            penalty: penalty.to_f64() as f32,
            moves: species.moves,
            min_count: species.min_count,
            max_count: species.max_count,
            first_individual,
            deserves_words,
            news_worth,
            importance,
        });
        first_individual += species.max_count as usize;
    }
    facts
}

/// Returns the figures about each species from which the team's convention for reports is built. A
/// species that is not worth reporting is given no individuals, so that the convention spends no
/// words on it.
fn reported_figures(briefing: &Briefing, species: &[SpeciesFacts]) -> Vec<Figures> {
    let mut all_figures = briefing.figures();
    for (figures, facts) in all_figures.iter_mut().zip(species) {
        if !facts.deserves_words {
            *figures = Figures::new(0, 0);
        }
    }
    all_figures
}
