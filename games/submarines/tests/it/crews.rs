//! Tests that the built-in crews play legally, and that the hunter plays well.

use isnork_submarines::{Crew, Match, Order, Outcome, Role, Rules, View};

/// Plays `duels` two-submarine matches, and returns how many `crew` won and how many it lost. The
/// crews swap submarines from one match to the next.
fn record(crew: &Crew, opponent: &Crew, duels: u64) -> (u64, u64) {
    let (mut won, mut lost) = (0, 0);
    for seed in 0..duels {
        let mut crews = [crew.clone(), opponent.clone()];
        crews.rotate_left(seed as usize % 2);
        match Match::new(Rules::new(2).unwrap(), seed, &crews).play() {
            Outcome::Winner(winner) if u64::from(winner) == seed % 2 => won += 1,
            Outcome::Winner(_) => lost += 1,
            _ => {}
        }
    }
    (won, lost)
}

#[test]
fn the_hunter_wins_four_duels_in_five_against_the_random_crew() {
    let (won, _) = record(&Crew::hunter(), &Crew::random(), 300);
    assert!(won >= 240, "{won} of 300");
}

#[test]
fn dodging_pays_against_another_hunter() {
    let mut values = Crew::hunter().values().clone();
    values.set("caution", "0").unwrap();
    let (won, lost) = record(
        &Crew::hunter(),
        &Crew::hunter().with_values(&values).unwrap(),
        60,
    );
    assert!(won > 2 * lost, "{won} to {lost}");
}

#[test]
fn crews_give_only_legal_orders() {
    for crew in [Crew::hunter(), Crew::random()] {
        for seed in 0..4 {
            let mut game = Match::new(Rules::new(3).unwrap(), seed, &[Crew::random()])
                .with_loss(0.1)
                .unwrap();
            for role in Role::ALL {
                let mut operator = crew.operator(seed, 0, role);
                let checked = move |view: &View| -> Option<Order> {
                    let order = operator.order(view).unwrap();
                    assert_eq!(view.check(order), Ok(()));
                    Some(order)
                };
                game.seat(0, role, Box::new(checked)).unwrap();
            }
            game.play();
        }
    }
}
