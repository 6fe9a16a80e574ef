//! Checks episodes against ordinary dives, and observations against their documentation.

use std::collections::HashMap;
use std::sync::Arc;

use creatures::{Board, Species};
use isnork_dive::Dive;
use isnork_environment::{ACTIONS, Batch, Environment, Error, Observations, Observer, action};
use isnork_snorkeler::{
    Action, Briefing, Cell, Direction, Fault, History, Letter, Rules, Senses, Setting, Sighting,
    Snorkeler, Strategy, Team, View,
};

/// Chooses an action from a hash of the observation, so that any wrong feature changes the dive.
fn policy(features: &[f32]) -> i64 {
    let mut hash = 0_u32;
    for feature in features {
        hash = hash.rotate_left(5).wrapping_add(feature.to_bits());
    }
    (hash % ACTIONS as u32).into()
}

/// A snorkeler for an ordinary dive, who follows either [`policy`] or a built-in strategy.
enum Member {
    Agent(Observer),
    Teammate(Box<dyn Snorkeler>, Senses),
}

impl Snorkeler for Member {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        match self {
            Self::Agent(observer) => {
                let mut seen = Observations::default();
                observer.observe(view, &mut seen);
                Ok(action(policy(&seen.features))?)
            }
            Self::Teammate(_, Senses::Blind) if !view.can_step() => Ok(Action::WAIT),
            Self::Teammate(snorkeler, _) => snorkeler.act(view),
        }
    }
}

fn built_in(name: &str) -> Arc<dyn Strategy> {
    strategies::all()
        .into_iter()
        .find(|strategy| strategy.name() == name)
        .unwrap()
}

#[test]
fn an_episode_is_the_dive_and_its_rewards_sum_to_the_score() {
    check_against_dives("idle", &[], Rules::Standard);
    check_against_dives("pod", &[0, 2], Rules::Standard);
    check_against_dives("pod", &[1, 2, 3], Rules::Classic);
    check_against_dives("random", &[3], Rules::Classic);
}

/// Plays two episodes in which the strategy `name` has `seats` and [`policy`] has the other seats.
/// Checks that ordinary dives with the same players give the same outcomes.
fn check_against_dives(name: &str, seats: &'static [usize], rules: Rules) {
    const FIRST_SEED: u64 = 7;
    let board = Board::generate(3);
    let strategy = built_in(name);
    let setting = Setting::new(9, 4.0, 4).unwrap().with_rules(rules);
    let values = strategy.parameters(rules).defaults();
    let environment = Environment::new(board.clone(), setting)
        .with_teammates(strategy.clone(), values.clone(), seats)
        .unwrap();
    let width = environment.feature_names().unwrap().len();
    let agents = setting.n() - seats.len();

    let mut batch = Batch::new(&environment, FIRST_SEED, 2).unwrap();
    let mut total_rewards = [0.0; 2];
    for _ in 0..480 {
        let features = batch.observe().features;
        assert!(features.iter().all(|feature| feature.abs() <= 1.0));
        let actions: Vec<i64> = features.chunks(width).map(policy).collect();
        for (index, reward) in batch.step(&actions).unwrap().iter().enumerate() {
            total_rewards[index / agents] += reward;
        }
    }
    assert!(matches!(batch.step(&[0]), Err(Error::Over)));

    for (ocean, outcome) in batch.outcomes().unwrap().iter().enumerate() {
        let dive = Dive::new(&board, setting, FIRST_SEED + ocean as u64);
        let briefing = dive.briefing();
        let teammates = strategy.team(briefing, &values.resolve(&briefing.features()));
        let observer = Observer::new(briefing, Observer::DEFAULT_CREATURES).unwrap();
        let team = Team::new(move |seat| {
            if seats.contains(&seat.index()) {
                Member::Teammate(teammates.snorkeler(seat), teammates.senses())
            } else {
                Member::Agent(observer.clone())
            }
        });
        assert_eq!(*outcome, dive.play(&team).unwrap(), "{name}");
        assert_eq!(total_rewards[ocean], outcome.score.to_f64(), "{name}");
    }
}

#[test]
fn an_observation_has_the_documented_numbers() {
    let eel = Species::new("Eel", 10).dangerous(true).count(4, 4);
    let board = Board::new([Species::new("Ray", 40).moves(true), eel]).unwrap();
    let setting = Setting::new(10, 5.0, 2).unwrap();
    let mut history = History::new(2);
    for _ in 0..=456 {
        history.record_cells(&[Cell::new(6, 0), Cell::new(10, -2)]);
        history.record_letters(&[Letter::from_char('M'), None]);
    }
    let creatures = [
        Sighting::new(0, 0, Cell::new(7, -2)).heading(Some(Direction::North)),
        Sighting::new(1, 0, Cell::new(6, -2)),
        Sighting::new(1, 3, Cell::new(10, -1)),
    ];
    let view = View::new(&setting, &history, 456, 1).seeing(&creatures);
    let mut observer = Observer::new(&Briefing::new(setting, board), 2).unwrap();
    let mut seen = Observations::default();
    observer.observe(&view, &mut seen);

    assert_eq!(observer.names().len(), seen.features.len());
    let names = observer.names();
    let nonzero: HashMap<&str, f32> = names
        .iter()
        .map(String::as_str)
        .zip(seen.features)
        .filter(|&(_, value)| value != 0.0)
        .collect();
    let expected = HashMap::from([
        ("time_left", 0.05),
        ("time_to_boat", 0.045833334),
        ("can_step", 1.0),
        ("x", 1.0),
        ("y", -0.2),
        ("index", 0.5),
        ("returns.wait", 1.0),
        ("returns.N", 1.0),
        ("returns.W", 1.0),
        ("returns.NW", 1.0),
        ("returns.SW", 1.0),
        ("team.1.x", -0.2),
        ("team.1.y", 0.1),
        ("team.1.letter", 0.5),
        ("creature.0.present", 1.0),
        ("creature.0.y", 0.2),
        ("creature.0.happiness", 0.25),
        ("creature.0.dangerous", 1.0),
        ("creature.0.rarity", 0.25),
        ("creature.0.species", 0.5),
        ("creature.0.id", 0.75),
        ("creature.1.present", 1.0),
        ("creature.1.x", -0.6),
        ("creature.1.happiness", 1.0),
        ("creature.1.moves", 1.0),
        ("creature.1.rarity", 1.0),
        ("creature.1.heading_y", 1.0),
    ]);
    assert_eq!(nonzero, expected);
    // She is at the eastern edge, so the three eastward steps are masked for every letter.
    assert_eq!(seen.masks, [1, 1, 0, 0, 0, 1, 1, 1, 1].repeat(27));
}

#[test]
fn a_refused_step_changes_nothing() {
    let environment = Environment::new(Board::generate(1), Setting::new(5, 3.0, 2).unwrap());
    let mut batch = Batch::new(&environment, 1, 1).unwrap();
    let before = batch.observe();
    assert!(matches!(batch.step(&[1, 243]), Err(Error::Action(243))));
    assert!(matches!(batch.step(&[1]), Err(Error::ActionCount { .. })));
    assert!(matches!(batch.replay(0, ""), Err(Error::Unfinished)));
    assert_eq!(batch.observe(), before);
    for oceans in [0, usize::MAX] {
        let refused = Batch::new(&environment, 1, oceans);
        assert!(matches!(refused, Err(Error::Oceans { .. })));
    }
}
