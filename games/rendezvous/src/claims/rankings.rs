//! The class's other players are lost, so these claims are tested as trends, in a field of the
//! report's own strategies.

use std::cell::OnceCell;

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::Lineup;

pub const CLAIMS: &[Claim] = &[
    Claim::ranked(
        "combined-single",
        "Combined is in the top half of 46% of single games",
        combined_single,
    ),
    Claim::ranked(
        "combined-specialists",
        "Combined is behind the specialists in single games",
        combined_specialists,
    ),
    Claim::ranked(
        "combined-mixed",
        "Combined is weak in mixed games with large boards and many Friends",
        combined_mixed,
    ),
    Claim::ranked(
        "combined-near-average",
        "In 75% of its poor mixed placings, combined is within a standard deviation of average",
        combined_near_average,
    ),
    Claim::ranked(
        "pinkeye-mixed",
        "Pinkeye is in the top three of 40% of mixed games",
        pinkeye_mixed,
    ),
    Claim::ranked(
        "pinkeye-single",
        "Pinkeye is in the top three of 52% of single games, and the top four of 81%",
        pinkeye_single,
    ),
    Claim::ranked(
        "pinkeye-more-friends",
        "Pinkeye places better with more Friends",
        pinkeye_more_friends,
    ),
];

const FIELD: [&str; 12] = [
    "combined",
    "pinkeye",
    "horizontal-vertical",
    "sweeper",
    "diagonal",
    "local-spiral",
    "zigzag",
    "focused",
    "greedy",
    "weighted",
    "bees-switching",
    "bees-capped",
];
const COMBINED: usize = 0;
const PINKEYE: usize = 1;
const SPECIALISTS: [usize; 2] = [2, 3];
const SIDES: [u32; 3] = [10, 20, 40];
const CROWDS: [usize; 3] = [3, 9, 30];
/// A measured share follows the reported trend if it is this near.
const TREND: f64 = 0.2;

/// One board and crowd, with the mean rounds of each strategy in the field.
#[derive(Debug)]
struct Configuration {
    side: u32,
    friends: usize,
    means: [f64; FIELD.len()],
}

impl Configuration {
    fn place(&self, strategy: usize) -> usize {
        1 + self
            .means
            .iter()
            .filter(|&&mean| mean < self.means[strategy])
            .count()
    }
}

/// The single and the mixed tournament, each played when first needed.
#[derive(Debug)]
pub struct Rankings {
    seeds: u64,
    single: OnceCell<Vec<Configuration>>,
    mixed: OnceCell<Vec<Configuration>>,
}

impl Rankings {
    pub fn new(seeds: u64) -> Self {
        Self {
            seeds,
            single: OnceCell::new(),
            mixed: OnceCell::new(),
        }
    }

    fn single(&self) -> &[Configuration] {
        self.single.get_or_init(|| self.play(&Lineup::single()))
    }

    fn mixed(&self) -> &[Configuration] {
        self.mixed
            .get_or_init(|| self.play(&Lineup::mixed(FIELD.map(named)).expect("a pool")))
    }

    fn play(&self, lineup: &Lineup) -> Vec<Configuration> {
        let configuration = |side, friends| {
            let setting = short_square(side, friends);
            let means = FIELD.map(named).map(|tested| {
                let rounds = |seed| lineup.game(&tested, setting, seed).finish().rounds.into();
                mean(&sample(self.seeds, rounds))
            });
            Configuration {
                side,
                friends,
                means,
            }
        };
        SIDES
            .into_iter()
            .flat_map(|side| CROWDS.map(|n| configuration(side, n)))
            .collect()
    }
}

/// Whether a strategy reaches some place about as often as reported.
fn reaches(table: &[Configuration], strategy: usize, place: usize, reported: f64) -> Finding {
    let count = table
        .iter()
        .filter(|at| at.place(strategy) <= place)
        .count();
    let share = count as f64 / table.len() as f64;
    Verdict::exactly((share - reported).abs() <= TREND).because(format!(
        "Top {place} of {} in {count} of {} configurations",
        FIELD.len(),
        table.len()
    ))
}

fn combined_single(rankings: &Rankings) -> Finding {
    reaches(rankings.single(), COMBINED, FIELD.len() / 2, 0.46)
}

fn combined_specialists(rankings: &Rankings) -> Finding {
    let table = rankings.single();
    let [circler, sweeper] = SPECIALISTS.map(|specialist| {
        table
            .iter()
            .filter(|at| at.means[specialist] < at.means[COMBINED])
            .count()
    });
    Verdict::exactly(2 * circler.max(sweeper) > table.len()).because(format!(
        "Of {} configurations, horizontal-vertical is ahead of it in {circler} and sweeper in {sweeper}",
        table.len()
    ))
}

fn combined_mixed(rankings: &Rankings) -> Finding {
    let table = rankings.mixed();
    let large = table
        .iter()
        .filter(|at| at.side > SIDES[0] && at.friends > CROWDS[0]);
    let places: Vec<_> = large.map(|at| at.place(COMBINED) as f64).collect();
    Verdict::exactly(mean(&places) > (FIELD.len() + 1) as f64 / 2.0).because(format!(
        "Mean place {:.1} of {} on 20x20 and 40x40 with 9 and 30 Friends",
        mean(&places),
        FIELD.len()
    ))
}

fn combined_near_average(rankings: &Rankings) -> Finding {
    let table = rankings.mixed();
    let poor: Vec<_> = (table
        .iter()
        .filter(|at| at.place(COMBINED) > FIELD.len() / 2))
    .map(|at| f64::from((at.means[COMBINED] - mean(&at.means)).abs() <= variance(&at.means).sqrt()))
    .collect();
    if poor.is_empty() {
        return Verdict::Unclear.because("It never places in the bottom half".to_owned());
    }
    Verdict::exactly(mean(&poor) >= 0.75 - TREND).because(format!(
        "So in {} of its {} placings in the bottom half",
        poor.iter().sum::<f64>(),
        poor.len()
    ))
}

fn pinkeye_mixed(rankings: &Rankings) -> Finding {
    reaches(rankings.mixed(), PINKEYE, 3, 0.4)
}

fn pinkeye_single(rankings: &Rankings) -> Finding {
    let table = rankings.single();
    let (three, four) = (
        reaches(table, PINKEYE, 3, 0.52),
        reaches(table, PINKEYE, 4, 0.81),
    );
    (three.verdict.and(four.verdict)).because(format!("{}. {}", three.evidence, four.evidence))
}

fn pinkeye_more_friends(rankings: &Rankings) -> Finding {
    let tables = [rankings.single(), rankings.mixed()];
    let [few, some, many] = CROWDS.map(|friends| {
        let crowd = tables
            .iter()
            .flat_map(|table| table.iter())
            .filter(|at| at.friends == friends);
        mean(&crowd.map(|at| at.place(PINKEYE) as f64).collect::<Vec<_>>())
    });
    Verdict::exactly(many < few).because(format!(
        "Mean place, single and mixed: {few:.1} with 3 Friends, {some:.1} with 9, {many:.1} with 30"
    ))
}
