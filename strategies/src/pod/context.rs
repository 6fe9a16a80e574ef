//! What follows from the briefing alone. A team computes it once, and only reads it.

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

/// The most teammates that fit the bits of a `u32`.
pub const LARGEST_SQUAD: usize = 32;
/// A larger team splits into squads that ignore each other, so its cost grows only with n.
const SPLIT_SQUAD: usize = 20;
/// Species of at least this importance are followed and remembered for long.
const PRIZE_IMPORTANCE: f32 = 0.08;
const LEAST_NEWS_SHARE: f32 = 0.09;
const LEAST_NEWS_WORTH: f32 = 0.045;
/// The ocean's diagonal in units of d, rounded up. Longer sight shows no more.
const DIAGONAL: f32 = 3.0;

/// One species, in the terms that the diver reasons in.
pub struct SpeciesFacts {
    pub happiness: f32,
    /// What being too close costs; 0 if harmless.
    pub penalty: f32,
    pub moves: bool,
    pub min_count: u32,
    pub max_count: u32,
    /// How many individuals the species before it can have.
    pub first_individual: usize,
    deserves_words: bool,
    /// What hearing of an individual is worth to a teammate; 0 if it is not talked about.
    pub news_worth: f32,
    /// From 0 to 1: how likely a teammate is to come all the way for an individual.
    pub importance: f32,
}

impl SpeciesFacts {
    pub fn is_prize(&self) -> bool {
        self.importance >= PRIZE_IMPORTANCE
    }

    pub fn is_dangerous(&self) -> bool {
        self.penalty > 0.0
    }
}

pub enum ConventionChoice {
    Words,
    SpeciesLetters,
    Custom(Arc<dyn Convention>),
}

pub struct Context {
    pub parameters: Parameters,
    pub effort: Effort,
    pub simd_level: Level,
    pub setting: Setting,
    pub species: Vec<SpeciesFacts>,
    pub individuals: usize,
    pub blocks: Blocks,
    pub convention: Arc<dyn Convention>,
    /// The convention again if it spells words, so that listening needs no virtual calls.
    pub codebook: Option<Arc<Codebook>>,
    pub duel: &'static DuelTables,
    pub unseen: UnseenRisk,
    pub blind_spots: BlindSpots,
    pub short_sight: Option<&'static ShortSight>,
    /// The radius of sight, in cells, and at most the ocean's diagonal.
    pub r: f32,
    /// How far a reported creature can be from the cell that the report names.
    pub report_error: f32,
    pub area: f32,
    /// The share of the ocean that one swimming diver sees anew in a minute.
    pub swept_per_minute: f32,
    /// One diver's expected ceiling.
    pub ceiling: f32,
}

impl Context {
    pub fn new(briefing: &Briefing, parameters: Parameters, choice: ConventionChoice) -> Self {
        let setting = *briefing.setting();
        let r = (setting.r() as f32).min(DIAGONAL * setting.d() as f32);
        let area = setting.grid().area() as f32;
        // She sees a band 2r + 1 cells wide, and swims a cell in two minutes.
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

    /// Whether nothing is scored in this cell, for good or ill.
    #[inline]
    pub fn is_sheltered(&self, cell: Cell) -> bool {
        cell == Cell::BOAT && self.setting.rules().boat_shelters()
    }

    /// The teammates whom this diver works with, herself included.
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

fn expected_ceiling(briefing: &Briefing) -> f32 {
    let ceilings = briefing.species().iter().map(|species| {
        let count = mean_count(species.min_count, species.max_count);
        species.happiness as f32 * total_share(count)
    });
    ceilings.sum()
}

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
        let happiness = species.happiness as f32;
        let others = (mean_count(species.min_count, species.max_count) - 1.0).max(0.0);
        let share = marginal_share(0, others * meeting_chance);
        let worth = happiness * share;
        let deserves_words = has_teammates && share >= LEAST_NEWS_SHARE && worth >= least_worth;
        let news_worth = if deserves_words { worth } else { 0.0 };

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

fn reported_figures(briefing: &Briefing, species: &[SpeciesFacts]) -> Vec<Figures> {
    let mut all_figures = briefing.figures();
    for (figures, facts) in all_figures.iter_mut().zip(species) {
        if !facts.deserves_words {
            *figures = Figures::new(0, 0);
        }
    }
    all_figures
}
