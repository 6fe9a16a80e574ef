//! Tests of the game as an objective for tournaments and the tuner.

use isnork_submarines::{Contest, Crew, Rules};
use isnork_tournament::{Candidate, Objective};

/// Returns a contest of two-submarine matches against the random crew.
fn duels() -> Contest {
    Contest::new()
        .against(Crew::random(), Rules::new(2).unwrap(), 0.0)
        .unwrap()
}

#[test]
fn a_candidate_plays_with_its_own_values_and_each_hunt_is_won_drawn_or_lost() {
    let mut shy = Crew::hunter().values().clone();
    shy.set("fire_threshold", "0.8").unwrap();
    let candidates = [
        Candidate::new("hunter", Crew::hunter().values().clone()),
        Candidate::new("hunter", shy),
    ];
    let mut turns = [0.0; 2];
    for seed in 0..10 {
        let trial = duels().evaluate(&candidates, 0, seed);
        for (total, outcome) in turns.iter_mut().zip(trial.outcomes) {
            let won = outcome.value.unwrap();
            let [drawn, lost, turns_played] = outcome.columns[..] else {
                panic!("expected three columns: {:?}", outcome.columns);
            };
            assert_eq!(won + drawn + lost, 1.0);
            *total += turns_played;
        }
    }
    assert!(turns[0] < turns[1], "{turns:?}");
}

#[test]
fn an_unknown_crew_fails_by_name() {
    let pirate = Candidate::new("pirate", Crew::random().values().clone());
    let trial = duels().evaluate(&[pirate], 0, 1);
    let failure = trial.outcomes[0].failure.as_ref().unwrap();
    assert!(failure.contains("pirate"));
}
