//! Tests of what a tuning run's report shows and advises. Each test tunes a toy game, and then edits
//! the result to create the situation that it needs.

use isnork_parameters::{Origin, Parameter, Space};
use isnork_reports::tuning::Findings;
use isnork_reports::tuning_report;
use isnork_tournament::{Candidate, Description, Goal, Objective, Outcome, Scenario, Trial};
use tuner::{Tuner, Tuning};

use crate::text::{assert_section_says, section};

/// A game with two scenarios, which pays the product of `REACH` and `pace`, plus a little luck.
struct Pools;

impl Objective for Pools {
    fn describe(&self) -> Description {
        let scenarios = [
            Scenario::new("shallow").feature("depth", 1.0),
            Scenario::new("deep").feature("depth", 9.0),
        ];
        Description::new("Pools", Goal::Raise, scenarios)
            .feature_meanings(&[("depth", "The depth in metres.")])
    }

    fn evaluate(&self, candidates: &[Candidate], _scenario: usize, seed: u64) -> Trial {
        let play = |candidate: &Candidate| {
            let values = &candidate.values;
            Outcome::new(values.integer("REACH") as f64 * values.real("pace") + (seed % 3) as f64)
        };
        Trial::new(candidates.iter().map(play).collect())
    }
}

/// Returns the game's parameters. `REACH` is a constant in a player's source code.
fn space() -> Space {
    let mut reach = Parameter::integer("REACH", 1..=9, 3);
    reach.origin = Some(Origin {
        place: "Diver.java:4".to_owned(),
        text: "REACH = 3".to_owned(),
        form: "REACH = {}".to_owned(),
    });
    Space::new([reach, Parameter::real("pace", 1.0..=5.0, 2.0)]).unwrap()
}

fn tuned() -> Tuning {
    let start = Candidate::new("diver", space().defaults());
    Tuner::new(&Pools, start).budget(400).run().unwrap()
}

/// A parameter file that has a case for the scenario `deep`.
const WITH_A_CASE: &str = "REACH = 5\n[[case]]\nwhen = \"depth >= 4\"\nREACH = 8";

#[test]
fn values_with_cases_are_shown_for_each_scenario_with_their_features_defined() {
    let mut tuning = tuned();
    assert!(!tuning_report(&tuning).contains(r#"id="cases""#));

    tuning.best = space().parse(WITH_A_CASE).unwrap();
    let page = tuning_report(&tuning);
    for expected in [
        "Scenario REACH Case Start, for comparison 3 shallow 5 none deep 8 1",
        "Case 1 applies where depth &gt;= 4. It sets REACH = 8.",
        "Where no case sets them, the values are REACH = 5.",
        "depth The depth in metres.",
        "Scenario depth shallow 1 deep 9",
    ] {
        assert_section_says(&page, "cases", expected);
    }
    assert!(page.find(r#"id="cases""#) < page.find(r#"id="best""#));

    let notable = Findings::new(&tuning).notable;
    let reach = notable
        .iter()
        .find(|row| row.finding.parameter.name == "REACH");
    assert_eq!(reach.unwrap().tuned, "by case");
}

#[test]
fn a_scenario_whose_case_depends_on_the_seed_says_so() {
    let mut tuning = tuned();
    tuning.best = space().parse(WITH_A_CASE).unwrap();
    let deep_features = tuning.description.scenarios[1].features.clone();
    tuning.description.scenarios[0].extremes.push(deep_features);

    let page = tuning_report(&tuning);
    assert_section_says(
        &page,
        "cases",
        "shallow 5 none (differs on some seeds) deep 8 1",
    );
}

/// Returns a result in which `REACH` was tuned from 3 to 9, and loses 10.9 by that change, give or
/// take `margin`.
fn with_doubtful_reach(margin: f64) -> Tuning {
    let mut tuning = tuned();
    let loss = tuning.parameters[0].loss.as_mut().unwrap();
    loss.mean = -10.9;
    loss.low = loss.mean - margin;
    loss.high = loss.mean + margin;
    tuning
}

#[test]
fn an_edit_that_is_clearly_harmful_is_not_advised() {
    let tuning = with_doubtful_reach(5.0);
    assert!(Findings::new(&tuning).edits.is_empty());

    let page = tuning_report(&tuning);
    assert!(!page.contains("change `REACH"));
    assert_section_says(
        &page,
        "best",
        "The curves favour the start value of REACH: 3 does about 10.9 better than the tuned \
         value, 9, which is in best.toml. In Diver.java:4, leave `REACH = 3` as it is.",
    );
}

#[test]
fn an_edit_whose_harm_may_be_noise_is_still_advised() {
    let tuning = with_doubtful_reach(20.0);
    let edit = "In Diver.java:4, change `REACH = 3` to `REACH = 9`.";
    assert_eq!(Findings::new(&tuning).edits, [edit]);
    assert!(!tuning_report(&tuning).contains("favour the start"));
}

#[test]
fn a_curve_with_too_few_dives_has_no_green_range() {
    let has_green = |tuning: &Tuning| section(&tuning_report(tuning), "curves").contains("as-good");
    let mut tuning = tuned();
    assert!(has_green(&tuning));

    for curve in &mut tuning.explanation.curves {
        curve.is_flat = false;
        for point in &mut curve.points {
            point.is_as_good_as_best = true;
        }
    }
    assert!(!has_green(&tuning));
    assert_section_says(
        &tuning_report(&tuning),
        "curves",
        "Too few evaluations to tell",
    );

    // On a flat curve, every value is known to be good.
    tuning.explanation.curves[0].is_flat = true;
    assert!(has_green(&tuning));
}

#[test]
fn only_a_pair_that_clearly_interacts_has_a_map() {
    let mut tuning = tuned();
    assert_eq!(tuning.explanation.interactions.len(), 1);

    tuning.explanation.interactions[0].is_clear = true;
    assert_section_says(
        &tuning_report(&tuning),
        "interactions",
        "Parameters that interact",
    );

    tuning.explanation.interactions[0].is_clear = false;
    assert!(!tuning_report(&tuning).contains(r#"id="interactions""#));
}
