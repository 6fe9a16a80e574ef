//! What follows from the briefing alone. A team computes it once, and only reads it.

use super::blocks::Blocks;
use super::evasion::{Evasion, Trails, UnseenRisk};
use super::knobs::Knobs;
use fearless_simd::Level;
use isnork_protocol::{Codebook, Convention, Figures, Report, SpeciesLetters};
use isnork_snorkeler::{Briefing, Cell, LAST_MINUTE, Setting};
use std::ops::Range;
use std::sync::Arc;

/// The most teammates that fit the bits of a `u32`.
pub(super) const LARGEST_SQUAD: usize = 32;
/// A larger team splits into squads that ignore each other, so its cost grows only with n.
const USUAL_SQUAD: usize = 20;
/// Species of at least this importance are followed and remembered for long.
const PRIZE_IMPORTANCE: f32 = 0.12;

/// A species is not talked about if an individual adds less than this share of its happiness,
const MET_ANYWAY: f32 = 0.07;
/// or less than this share of the average species' ceiling.
const SMALL_TALK: f32 = 0.08;

/// One species, in the terms that the diver reasons in.
pub(super) struct Kind {
    pub(super) happiness: f32,
    /// What being too close costs; 0 if harmless.
    pub(super) penalty: f32,
    pub(super) moves: bool,
    pub(super) min_count: u32,
    pub(super) max_count: u32,
    /// How many individuals the species before it can have.
    pub(super) first_individual: usize,
    /// What hearing of an individual is worth to a teammate; 0 if it is not talked about.
    pub(super) news_worth: f32,
    /// From 0 to 1: how likely a teammate is to come all the way for an individual.
    pub(super) importance: f32,
}

impl Kind {
    pub(super) fn is_prize(&self) -> bool {
        self.importance >= PRIZE_IMPORTANCE
    }
}

pub(super) struct Lore {
    pub(super) knobs: Knobs,
    pub(super) simd_level: Level,
    pub(super) setting: Setting,
    pub(super) kinds: Vec<Kind>,
    pub(super) individuals: usize,
    pub(super) blocks: Blocks,
    pub(super) convention: Arc<dyn Convention>,
    pub(super) evasion: &'static Evasion,
    pub(super) unseen: UnseenRisk,
    pub(super) trails: Option<&'static Trails>,
    /// The radius of sight, in cells, and at most the ocean's diagonal.
    pub(super) r: f32,
    /// How far a reported creature can be from the cell that the report names.
    pub(super) report_error: f32,
    pub(super) area: f32,
    /// The share of the ocean that one swimming diver sees anew in a minute.
    pub(super) swept_per_minute: f32,
    /// One diver's expected ceiling.
    pub(super) ceiling: f32,
}

impl Lore {
    pub(super) fn new(briefing: &Briefing, knobs: Knobs) -> Self {
        let setting = *briefing.setting();
        let r = (setting.r() as f32).min(3.0 * setting.d() as f32);
        let area = setting.grid().area() as f32;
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
            let met_anyway =
                others * (knobs.optimism * swept_per_minute * LAST_MINUTE as f32).min(1.0);
            let share = marginal_share(0, met_anyway);
            let is_small_talk =
                happiness * share < SMALL_TALK * ceiling / briefing.species().len() as f32;
            let is_news = share >= MET_ANYWAY && !is_small_talk && setting.n() > 1;
            if !is_news {
                *figures = Figures::new(0, 0);
            }
            let news_worth = happiness * share;
            kinds.push(Kind {
                happiness,
                penalty: if species.dangerous {
                    2.0 * happiness
                } else {
                    0.0
                },
                moves: species.moves,
                min_count: species.min_count,
                max_count: species.max_count,
                first_individual: individuals,
                news_worth,
                importance: news_worth / (news_worth + knobs.prize_share * ceiling + f32::EPSILON),
            });
            individuals += species.max_count as usize;
        }

        let convention: Arc<dyn Convention> = if knobs.spells_words {
            Arc::new(Codebook::new(&figures, setting.sight()))
        } else {
            Arc::new(SpeciesLetters::new(&figures, setting.sight()))
        };
        for (species, kind) in kinds.iter_mut().enumerate() {
            if convention
                .spell(&Report::of(species).id(0).offset(Cell::BOAT))
                .is_none()
            {
                (kind.news_worth, kind.importance) = (0.0, 0.0);
            }
        }
        let evasion = Evasion::under(setting.rules());
        Self {
            blocks: Blocks::new(&setting),
            report_error: (convention.position_error() as f32).min(r),
            trails: evasion.trails(setting.sight()),
            unseen: evasion.unseen_risk(setting.sight()),
            knobs,
            simd_level: Level::new(),
            setting,
            kinds,
            individuals,
            convention,
            evasion,
            r,
            area,
            swept_per_minute,
            ceiling,
        }
    }

    /// Whether nothing is scored in this cell, for good or ill.
    #[inline]
    pub(super) fn is_sheltered(&self, cell: Cell) -> bool {
        cell == Cell::BOAT && self.setting.rules().boat_shelters()
    }

    /// The teammates whom this diver works with, herself included.
    pub(super) fn squad_of(&self, index: usize) -> Range<usize> {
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

/// The share of its happiness that one more individual adds, to a diver who has been paid for
/// `paid` and will meet `met_anyway` more on average.
pub(super) fn marginal_share(paid: u32, met_anyway: f32) -> f32 {
    // Poisson chances of none, one and two. The power stands in for an exponential.
    let root = 1.0 / (1.0 + met_anyway / 16.0);
    let none = (0..4).fold(root, |power, _| power * power);
    let (one, two) = (none * met_anyway, none * met_anyway * met_anyway / 2.0);
    match paid {
        0 => none + one / 2.0 + two / 4.0,
        1 => none / 2.0 + one / 4.0,
        2 => none / 4.0,
        _ => 0.0,
    }
}

/// What `count` individuals pay, as a multiple of the happiness.
pub(super) fn places(count: f32) -> f32 {
    count.min(1.0) + (count - 1.0).clamp(0.0, 1.0) / 2.0 + (count - 2.0).clamp(0.0, 1.0) / 4.0
}
