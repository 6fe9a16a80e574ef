//! What follows from the briefing alone. A team computes it once, and only reads it.

use crate::pod::beliefs::blocks::Blocks;
use crate::pod::beliefs::pay::{chance_to_meet, marginal_share, places};
use crate::pod::danger::blind_spots::BlindSpots;
use crate::pod::danger::tables::{DuelTables, ShortSight, UnseenRisk};
use crate::pod::effort::Effort;
use crate::pod::parameters::Parameters;
use fearless_simd::Level;
use isnork_protocol::{Codebook, Convention, Figures, Report};
use isnork_snorkeler::{Briefing, Cell, LAST_MINUTE, Setting};
use scoring::Stock;
use std::ops::Range;
use std::sync::Arc;

/// The most teammates that fit the bits of a `u32`.
pub const LARGEST_SQUAD: usize = 32;
/// A larger team splits into squads that ignore each other, so its cost grows only with n.
const USUAL_SQUAD: usize = 20;
/// Species of at least this importance are followed and remembered for long.
const PRIZE_IMPORTANCE: f32 = 0.08;

/// A species is not talked about if an individual adds less than this share of its happiness,
const MET_ANYWAY: f32 = 0.09;
/// or less than this share of the average species' ceiling.
const SMALL_TALK: f32 = 0.045;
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
    /// What hearing of an individual is worth to a teammate; 0 if it is not talked about.
    pub news_worth: f32,
    /// From 0 to 1: how likely a teammate is to come all the way for an individual.
    pub importance: f32,
}

impl SpeciesFacts {
    pub fn is_prize(&self) -> bool {
        self.importance >= PRIZE_IMPORTANCE
    }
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
    /// With no convention of its `own`, it spells words.
    pub fn new(
        briefing: &Briefing,
        parameters: Parameters,
        own: impl FnOnce(&[Figures]) -> Option<Arc<dyn Convention>>,
    ) -> Self {
        let setting = *briefing.setting();
        let r = (setting.r() as f32).min(DIAGONAL * setting.d() as f32);
        let area = setting.grid().area() as f32;
        // She sees a band 2r + 1 cells wide, and swims a cell in two minutes.
        let swept_per_minute = (r + 0.5) / area;
        let mean_count = |min: u32, max: u32| (min + max) as f32 / 2.0;
        let ceiling: f32 = briefing
            .species()
            .iter()
            .map(|species| {
                species.happiness as f32 * places(mean_count(species.min_count, species.max_count))
            })
            .sum();

        let mut individuals = 0;
        let mut figures = briefing.figures();
        let mut kinds = Vec::with_capacity(figures.len());
        for (species, figures) in briefing.species().iter().zip(&mut figures) {
            let happiness = species.happiness as f32;
            let others = (mean_count(species.min_count, species.max_count) - 1.0).max(0.0);
            let met_anyway = others * chance_to_meet(&parameters, swept_per_minute, LAST_MINUTE);
            let share = marginal_share(0, met_anyway);
            let is_small_talk =
                happiness * share < SMALL_TALK * ceiling / briefing.species().len() as f32;
            let is_news = share >= MET_ANYWAY && !is_small_talk && setting.n() > 1;
            if !is_news {
                *figures = Figures::new(0, 0);
            }
            let news_worth = happiness * share;
            kinds.push(SpeciesFacts {
                happiness,
                penalty: Stock::new(species.happiness, species.dangerous, 1)
                    .penalty()
                    .to_f64() as f32,
                moves: species.moves,
                min_count: species.min_count,
                max_count: species.max_count,
                first_individual: individuals,
                news_worth,
                importance: news_worth
                    / (news_worth + parameters.prize_share * ceiling + f32::EPSILON),
            });
            individuals += species.max_count as usize;
        }

        let mut codebook = None;
        let convention = own(&figures).unwrap_or_else(|| {
            let words = Codebook::new(&figures, setting.sight()).within(setting.grid());
            codebook.insert(Arc::new(words)).clone()
        });
        for (species, kind) in kinds.iter_mut().enumerate() {
            let word = convention.spell(&Report::of(species).id(0).offset(Cell::BOAT));
            if word.is_none() || figures[species] == Figures::new(0, 0) {
                (kind.news_worth, kind.importance) = (0.0, 0.0);
            }
        }
        let duel = DuelTables::under(setting.rules());
        let sweeps = setting.n().min(USUAL_SQUAD) as f32 * swept_per_minute * LAST_MINUTE as f32;
        let blocks = Blocks::new(&setting);
        let short_sight = duel.short_sight(setting.sight());
        Self {
            report_error: (convention.position_error() as f32).min(r),
            short_sight,
            effort: Effort::new(sweeps, short_sight.is_some(), blocks.per_side),
            blind_spots: BlindSpots::new(&setting, duel),
            unseen: duel.unseen_risk(setting.sight()),
            blocks,
            parameters,
            simd_level: Level::new(),
            setting,
            species: kinds,
            individuals,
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
            n.div_ceil(USUAL_SQUAD)
        };
        let squad = index * squads / n;
        (squad * n).div_ceil(squads)..((squad + 1) * n).div_ceil(squads)
    }
}
