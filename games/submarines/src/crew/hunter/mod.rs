//! The crew `hunter`, which estimates where the enemies are and acts on the estimate.
//!
//! Each of the three stations keeps its own estimate, which it builds from its own display.

mod belief;
mod helm;
mod settings;
mod tracker;

use isnork_parameters::Values;
use rand_chacha::ChaCha8Rng;

use crate::{Operator, Order, Ping, Role, View, rules::TORPEDO_TURNS};
use settings::Settings;
pub(super) use settings::space;
use tracker::Tracker;

/// The computer player that operates one station for the crew `hunter`. It learns whether it
/// steers, pings or fires from the `View` that it is given.
pub(super) struct Hunter {
    settings: Settings,
    /// The estimate of the enemies' positions. It is `None` until the first call to `order`,
    /// because creating it needs a `View`.
    tracker: Option<Tracker>,
    random: ChaCha8Rng,
}

impl Hunter {
    pub(super) fn new(values: &Values, random: ChaCha8Rng) -> Self {
        Self {
            settings: Settings::read(values),
            tracker: None,
            random,
        }
    }
}

impl Operator for Hunter {
    fn order(&mut self, view: &View) -> Option<Order> {
        let tracker = self
            .tracker
            .get_or_insert_with(|| Tracker::new(view, self.settings.habits));
        tracker.catch_up(view);
        match view.role() {
            Role::Conn => helm::steer(view, tracker, &self.settings, &mut self.random),
            Role::Sonar => choose_ping(view, tracker, &self.settings),
            Role::Torpedo => choose_shot(view, tracker, &self.settings),
        }
    }
}

/// Chooses SONAR's order: the legal ping that is expected to find the most enemies. SONAR idles, if
/// it may, when no ping reaches `ping_threshold`, because a ping also reveals our submarine to any
/// enemy that it finds.
fn choose_ping(view: &View, tracker: &Tracker, settings: &Settings) -> Option<Order> {
    let enemies = tracker.forecast(0);
    let found_by = |ping: Ping| ping.area().map(|cell| enemies[cell.index()]).sum();
    let choices = [
        (Order::Idle, settings.ping_threshold),
        (Order::Omni, found_by(Ping::Omni(view.pose().cell))),
        (Order::Directed, found_by(Ping::Directed(view.pose()))),
    ];
    let legal = choices
        .into_iter()
        .filter(|&(order, _)| view.check(order).is_ok());
    best(legal)
}

/// Chooses TORPEDO's order: a shot at the cell ahead that most likely holds an enemy when the
/// torpedo arrives. TORPEDO idles if no cell exceeds `fire_threshold`.
fn choose_shot(view: &View, tracker: &Tracker, settings: &Settings) -> Option<Order> {
    let enemies = tracker.forecast(TORPEDO_TURNS);
    // The nearest cell is skipped. CONN is not told the target, and could move there in time to be
    // sunk by our own torpedo.
    let shots = view
        .pose()
        .ahead()
        .skip(1)
        .map(|cell| (Order::Fire(cell), enemies[cell.index()]));
    best(shots.chain([(Order::Idle, settings.fire_threshold)]))
}

/// Returns the order with the highest score. Of equal scores, the last wins.
fn best(choices: impl Iterator<Item = (Order, f32)>) -> Option<Order> {
    choices
        .max_by(|(_, left), (_, right)| left.total_cmp(right))
        .map(|(order, _)| order)
}
