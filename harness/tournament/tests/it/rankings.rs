//! Ranks and ties, the orders that no single scenario can dominate, and what a failure counts as.

use std::collections::BTreeMap;
use std::fs;

use isnork_parameters::Values;
use isnork_tournament::{
    Candidate, Description, FailedAs, Goal, Objective, Outcome, RankBy, RunOptions, SavedRun,
    Scenario, Tournament, Trial,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{covers, find, labels, position};

/// A game whose true values come from a table. Its four scenarios are the boards `p` and `q`, each
/// with n = 1 and n = 2. An entry called `crashy` fails on seed 1.
struct Table {
    /// Each entry's label, with its true value in each scenario.
    rows: Vec<(&'static str, [f64; 4])>,
    /// The largest amount by which a dive differs from its true value.
    noise: f64,
    goal: Goal,
}

impl Table {
    fn new(noise: f64, rows: &[(&'static str, [f64; 4])]) -> Self {
        Self {
            rows: rows.to_vec(),
            noise,
            goal: Goal::Raise,
        }
    }

    fn tournament(&self) -> Tournament<'_> {
        let entries = self
            .rows
            .iter()
            .map(|&(label, _)| Candidate::new(label, Values::default()));
        Tournament::new(self, entries)
            .seeds(20)
            .options(RunOptions::new().threads(1))
    }
}

impl Objective for Table {
    fn describe(&self) -> Description {
        let scenario = |(board, n)| {
            Scenario::new(format!("{board}{n}"))
                .setting("board", board)
                .setting("n", n)
        };
        Description::new(
            "Table",
            self.goal,
            [("p", 1), ("p", 2), ("q", 1), ("q", 2)].map(scenario),
        )
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let mut generator = ChaCha8Rng::seed_from_u64(4 * seed + scenario as u64);
        // Noise is drawn in the table's order, because the order of the candidates varies with the seed.
        let mut outcomes = BTreeMap::new();
        for &(label, values) in &self.rows {
            let outcome = if label == "crashy" && seed == 1 {
                Outcome::failed(format!("sank in minute {scenario}"))
            } else {
                let noise = self.noise * generator.random_range(-1.0..1.0);
                Outcome::new(self.goal.sign() * (values[scenario] + noise))
            };
            outcomes.insert(label, outcome);
        }
        let outcome_of = |candidate: &Candidate| outcomes[candidate.label.as_str()].clone();
        Trial::new(candidates.iter().map(outcome_of).collect())
    }
}

#[test]
fn one_scenario_dominates_the_mean_and_no_other_measure() {
    let mut game = Table::new(
        0.01,
        &[("bold", [9.0, 8.0, 7.0, -500.0]), ("idle", [0.0; 4])],
    );
    for goal in [Goal::Raise, Goal::Lower] {
        game.goal = goal;
        let standings = game.tournament().run().unwrap();
        assert_eq!(labels(&standings), ["idle", "bold"]);

        let decider = standings.decider.as_ref().unwrap();
        assert_eq!(standings.parts[decider.part].name, "q2");
        assert!((decider.lead_without - 8.0).abs() < 0.01);

        let bold = &standings.entries[1];
        assert_eq!(bold.mean_rank.unwrap().mean, 1.25);
        assert!((goal.sign() * bold.interquartile_mean.unwrap().mean - 7.5).abs() < 0.01);

        let dives = standings.dives_against(1, 0);
        assert_eq!((dives.won, dives.lost), (60, 20));
        let scenarios = standings.scenarios_against(1, 0);
        assert_eq!((scenarios.won, scenarios.lost), (3, 1));

        for figure in [RankBy::MeanRank, RankBy::InterquartileMean] {
            let standings = game.tournament().rank_by(figure).run().unwrap();
            assert_eq!(labels(&standings), ["bold", "idle"]);
            assert!(standings.decider.is_none() && !standings.entries[0].place.is_tied());
        }
    }
}

#[test]
fn a_board_can_decide_and_noise_does_not() {
    let decider = |values| {
        let standings = Table::new(1.0, &[("a", values), ("b", [0.0; 4])])
            .tournament()
            .run()
            .unwrap();
        Some(standings.parts[standings.decider?.part].name.clone())
    };
    assert_eq!(decider([5.0, 5.0, -90.0, -90.0]).unwrap(), "q");
    assert_eq!(decider([1.0, 1.0, 1.0, 90.0]), None);
    assert_eq!(decider([0.0; 4]), None);
}

#[test]
fn each_part_has_its_ranks_and_ties() {
    let game = Table::new(
        0.1,
        &[
            ("a", [9.0, 9.0, 1.0, 1.0]),
            ("b", [5.0; 4]),
            ("c", [2.0, 2.0, 5.0, 5.0]),
        ],
    );
    let folder = tempfile::tempdir().unwrap();
    game.tournament()
        .options(RunOptions::new().folder(folder.path()))
        .run()
        .unwrap();
    let text = fs::read_to_string(folder.path().join("rankings.csv")).unwrap();
    // After the header, three entries are ranked in the suite, 4 scenarios, 2 boards and 2 settings.
    assert_eq!(text.lines().count(), 1 + 3 * (1 + 4 + 2 + 2));
    for start in [
        "scope,name,board,n,rank,strategy,tied,best_rank,worst_rank,mean_value,",
        "overall,all,,,3,c,false,3,3,3.",
        "scenario,p2,p,2,1,a,false,1,1,",
        "board,q,q,,3,a,false,3,3,",
        "setting,n=1,,1,3,c,false,3,3,",
    ] {
        assert!(
            text.lines().any(|row| row.starts_with(start)),
            "{start}\n{text}"
        );
    }
    let tied = text
        .lines()
        .filter(|row| row.starts_with("board,q") && row.contains(",true,1,2,"));
    assert_eq!(tied.count(), 2, "{text}");
}

#[test]
fn equal_results_share_a_rank() {
    let standings = Table::new(0.0, &[("a", [1.0; 4]), ("b", [1.0; 4]), ("c", [0.0; 4])])
        .tournament()
        .run()
        .unwrap();
    let ranks: Vec<_> = standings
        .entries
        .iter()
        .map(|entry| (entry.place.rank, entry.mean_rank.unwrap().mean))
        .collect();
    assert_eq!(ranks, [(1, 1.5), (1, 1.5), (3, 3.0)]);
    assert_eq!(standings.dives_against(0, 1).rate(), Some(0.5));
}

#[test]
fn the_intervals_of_the_mean_rank_and_the_interquartile_mean_cover_the_truth() {
    let game = Table::new(
        1.0,
        &[
            ("a", [0.2, 0.0, 0.5, 1.0]),
            ("b", [0.1, 0.3, 0.4, -1.0]),
            ("c", [0.0, 0.6, 0.0, 0.0]),
        ],
    );
    let mut mean_rank_hits = 0;
    let mut interquartile_hits = 0;
    for run in 0..200 {
        let standings = game.tournament().first_seed(20 * run).run().unwrap();
        // The true ranks of `a` are 1, 3, 1 and 1. Its two middle values are 0.2 and 0.5.
        let entry = find(&standings, "a");
        mean_rank_hits += u32::from(covers(entry.mean_rank, 1.5));
        interquartile_hits += u32::from(covers(entry.interquartile_mean, 0.35));
    }
    assert!(mean_rank_hits >= 190, "{mean_rank_hits} of 200");
    assert!(interquartile_hits >= 190, "{interquartile_hits} of 200");
}

#[test]
fn what_a_failure_counts_as_is_changed_afterwards_and_remembered() {
    let game = Table::new(
        0.0,
        &[
            ("crashy", [10.0; 4]),
            ("sound", [9.0; 4]),
            ("poor", [4.0; 4]),
        ],
    );
    let folder = tempfile::tempdir().unwrap();
    let standings = game
        .tournament()
        .options(RunOptions::new().folder(folder.path()))
        .run()
        .unwrap();
    let groups = &standings.entries[2].failure_groups;
    assert_eq!(groups.len(), 1);
    assert_eq!(groups[0].count, 4);
    assert_eq!(groups[0].scenarios.len(), 4);

    let saved = SavedRun::open(folder.path()).unwrap();
    for (rule, place, share, dives_lost) in [
        (FailedAs::Ignored, 0, 10.0, 0),
        (FailedAs::Worst, 0, 9.7, 4),
        (FailedAs::Value(0.0), 0, 9.5, 4),
        (FailedAs::Value(-30.0), 1, 8.0, 4),
        (FailedAs::Last, 2, 10.0, 4),
    ] {
        Tournament::saved(&saved)
            .unwrap()
            .failed_as(rule)
            .run()
            .unwrap();
        // This second run names no rule, so it uses the rule that the first has stored.
        let standings = Tournament::saved(&saved).unwrap().run().unwrap();
        let crashy = &standings.entries[place];
        assert_eq!(crashy.candidate.label, "crashy");
        assert_eq!(crashy.failure_count, 4);
        assert!(
            (crashy.share.unwrap().mean - share).abs() < 1e-9,
            "{rule:?}"
        );
        let sound = position(&standings, "sound");
        assert_eq!(standings.dives_against(place, sound).lost, dives_lost);
    }
}
