//! Which dives a tournament offers to watch, if some losses are unavoidable.

use isnork_parameters::Values;
use isnork_tournament::{
    Candidate, Cause, Description, Goal, Loss, Objective, Outcome, Scenario, Standing, Terms,
    Tournament, Trial,
};

const CEILING: f64 = 100.0;

/// A game with one cause of loss. The largest loss is on seed 1, and comes at the very start.
struct Ambush {
    unavoidable_at_start: Vec<u8>,
}

impl Objective for Ambush {
    fn describe(&self) -> Description {
        let mut about = Description::new("Ambush", Goal::Raise, [Scenario::new("reef")])
            .terms(Terms::new("dive", "score", "share").weight("ceiling"));
        about.causes = vec![Cause {
            name: "bite".into(),
            phrase: "bites".into(),
        }];
        about.unavoidable_at_start = self.unavoidable_at_start.clone();
        about
    }

    fn evaluate(&self, _: &[Candidate], _: usize, seed: u64) -> Trial {
        let (moment, amount) = match seed {
            1 => (0, 90.0),
            2 => (70, 30.0),
            _ => (5, 10.0),
        };
        let mut outcome = Outcome::new(CEILING - amount);
        outcome.losses = vec![Loss {
            cause: 0,
            item: None,
            moment,
            amount,
        }];
        Trial::new(vec![outcome]).weight(CEILING)
    }
}

fn standing(unavoidable_at_start: Vec<u8>) -> Standing {
    let game = Ambush {
        unavoidable_at_start,
    };
    let entry = Candidate::new("diver", Values::default());
    let standings = Tournament::new(&game, [entry]).seeds(3).run().unwrap();
    standings.entries.into_iter().next().unwrap()
}

#[test]
fn an_unavoidable_loss_counts_but_chooses_no_dive() {
    // A run that declares no unavoidable causes keeps the dives whose replays it has stored.
    for (unavoidable_at_start, seed, anchor) in [(vec![0], 2, "#t=70"), (vec![], 1, "#t=0")] {
        let entry = standing(unavoidable_at_start);
        let loss = &entry.losses.by_item[0];
        assert!((loss.share - 130.0 / 300.0).abs() < 1e-12);
        assert_eq!(loss.dive.as_ref().unwrap().seed, seed);
        assert_eq!(loss.anchor, anchor);
        assert_eq!(entry.worst.unwrap().seed, seed);
    }
}
