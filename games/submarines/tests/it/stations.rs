//! Tests each rule of the game with a short match whose orders are scripted.

use isnork_submarines::Order::{Directed, Fire, Idle, Left, Move, Omni, Right};
use isnork_submarines::Role::{Conn, Sonar, Torpedo};
use isnork_submarines::modem::Frame;
use isnork_submarines::{
    Cell, Channel, Event, Match, Message, Order, Outcome, Ping, Pose, Role, Rules, View,
};

/// A match in which submarines 0 and 1 start facing each other. A station gives no orders until it
/// is given a script.
struct Scene {
    game: Match,
    starts: Vec<Pose>,
    channel: FaultyChannel,
}

/// A channel that lets a test drop or replace frames.
struct FaultyChannel {
    turn: u32,
    /// Takes the turn and the frame that was sent, and returns the frame that arrives.
    fault: Box<dyn FnMut(u32, Frame) -> Option<Frame>>,
}

impl Channel for FaultyChannel {
    fn carry(&mut self, sent: Option<Frame>) -> Option<Frame> {
        (self.fault)(self.turn, sent?)
    }
}

/// Returns rules under which SONAR may stay idle, so that it pings only when a script says so.
fn quiet_rules(submarines: u8) -> Rules {
    Rules::new(submarines).unwrap().with_sonar_rest(true)
}

impl Scene {
    /// Searches for a seed with which submarines 0 and 1 face each other, `range` cells apart.
    fn new(rules: Rules, range: usize) -> Self {
        let fits = |starts: &[Pose]| {
            let facing = starts[1].ahead().any(|cell| cell == starts[0].cell);
            facing && starts[0].ahead().nth(range - 1) == Some(starts[1].cell)
        };
        let seed = (0..).find(|&seed| fits(&rules.starts(seed))).unwrap();
        Self {
            game: Match::new(rules, seed, &[]),
            starts: rules.starts(seed),
            channel: FaultyChannel {
                turn: 0,
                fault: Box::new(|_, frame| Some(frame)),
            },
        }
    }

    /// Scripts a station to give `orders[t]` in turn `t`, and no order once the list has run out.
    fn script(&mut self, submarine: u8, role: Role, orders: &[Order]) {
        let orders = orders.to_vec();
        let operator = move |view: &View| orders.get(view.turn() as usize).copied();
        self.game.seat(submarine, role, Box::new(operator)).unwrap();
    }

    /// Makes the channel lose every frame for whose turn and message `lost` returns true.
    fn lose(&mut self, mut lost: impl FnMut(u32, Message) -> bool + 'static) {
        self.channel.fault = Box::new(move |turn, frame| {
            let message = Message::from_frame(frame).unwrap();
            if lost(turn, message) {
                None
            } else {
                Some(frame)
            }
        });
    }

    /// Plays a turn, and returns each message after the SYNC with the number of its submarine.
    fn play_turn(&mut self) -> Vec<(u8, Message)> {
        self.channel.turn = self.game.turns_played();
        let mut messages = Vec::new();
        for sent in &self.game.play_turn(&mut self.channel)[1..] {
            let message = Message::from_frame(sent.frame).unwrap();
            messages.push((sent.frame.submarine(), message));
        }
        messages
    }

    /// Plays some turns, and returns the actions that a station of submarine 0 took.
    fn actions(&mut self, role: Role, turns: usize) -> Vec<Order> {
        let mut actions = Vec::new();
        for _ in 0..turns {
            self.play_turn();
            actions.push(self.game.view(0, role).last_order().unwrap());
        }
        actions
    }

    fn play_turns(&mut self, turns: usize) {
        self.actions(Conn, turns);
    }

    /// Returns the turn, submarine and cell of each report of this event on one station's display.
    fn shown(&self, submarine: u8, role: Role, event: Event) -> Vec<(u32, u8, Cell)> {
        let reports = self
            .game
            .view(submarine, role)
            .reports()
            .iter()
            .filter(|report| report.event == event);
        reports
            .map(|report| (report.turn, report.submarine, report.cell))
            .collect()
    }

    /// Returns a submarine's starting cell.
    fn cell(&self, submarine: usize) -> Cell {
        self.starts[submarine].cell
    }

    /// Returns the cell that lies this many cells ahead of submarine 0's start.
    fn ahead(&self, cells: usize) -> Cell {
        self.starts[0].ahead().nth(cells - 1).unwrap()
    }
}

#[test]
fn conn_repeats_no_action_but_idle() {
    let mut scene = Scene::new(quiet_rules(2), 4);
    scene.script(0, Conn, &[Move, Move, Move, Left, Right, Idle, Right, Omni]);
    assert_eq!(
        scene.actions(Conn, 9),
        [Move, Idle, Move, Left, Idle, Idle, Right, Idle, Idle]
    );
    for role in Role::ALL {
        assert_eq!(
            scene.game.view(0, role).pose(),
            Pose {
                cell: scene.ahead(2),
                ..scene.starts[0]
            }
        );
    }
}

#[test]
fn conn_stops_at_the_edge_and_may_pass_through_others() {
    let mut scene = Scene::new(quiet_rules(2), 4);
    scene.script(0, Conn, &[Move; 30]);
    scene.play_turns(30);
    assert_eq!(
        Some(scene.game.view(0, Conn).pose().cell),
        scene.starts[0].ahead().last()
    );
    assert_eq!(scene.game.outcome(), None);
}

#[test]
fn sonar_repeats_nothing_unless_it_may_rest() {
    let orders = [Omni, Omni, Idle, Directed, Directed, Move];
    let mut scene = Scene::new(Rules::new(2).unwrap(), 4);
    scene.script(0, Sonar, &orders);
    assert_eq!(
        scene.actions(Sonar, 8),
        [Omni, Idle, Omni, Directed, Idle, Omni, Idle, Omni]
    );
    let mut scene = Scene::new(quiet_rules(2), 4);
    scene.script(0, Sonar, &orders);
    assert_eq!(
        scene.actions(Sonar, 6),
        [Omni, Idle, Idle, Directed, Idle, Idle]
    );
}

#[test]
fn a_ping_in_range_shows_each_to_the_other_and_is_acknowledged() {
    let mut scene = Scene::new(quiet_rules(2), 6);
    scene.script(0, Sonar, &[Omni, Directed]);
    assert_eq!(
        scene.play_turn().len(),
        3,
        "two positions and a ping that is out of range"
    );
    assert_eq!(
        scene.play_turn()[3..],
        [(1, Message::Echo(scene.cell(1))), (0, Message::Ack)]
    );
    for role in Role::ALL {
        assert_eq!(scene.shown(0, role, Event::Echo), [(1, 1, scene.cell(1))]);
        assert_eq!(scene.shown(1, role, Event::Pinged), [(1, 0, scene.cell(0))]);
    }

    let mut scene = Scene::new(quiet_rules(2), 7);
    scene.script(0, Sonar, &[Directed]);
    scene.play_turns(1);
    assert_eq!(scene.shown(0, Sonar, Event::Echo), []);
}

#[test]
fn a_bystander_is_shown_launches_and_nothing_else() {
    let mut scene = Scene::new(quiet_rules(3), 4);
    scene.script(0, Sonar, &[Directed]);
    scene.script(0, Torpedo, &[Fire(scene.cell(1))]);
    scene.script(2, Sonar, &[Omni]);
    assert!(!Ping::Directed(scene.starts[0]).covers(scene.cell(2)));
    scene.play_turns(4);
    for role in Role::ALL {
        let of_others = scene
            .game
            .view(2, role)
            .reports()
            .iter()
            .filter(|report| report.submarine != 2);
        assert_eq!(
            of_others
                .map(|report| (report.event, report.cell))
                .collect::<Vec<_>>(),
            [(Event::Launched, scene.cell(0))]
        );
    }
}

#[test]
fn a_torpedo_lands_two_turns_later_and_only_its_firer_is_shown_the_hit() {
    let mut scene = Scene::new(quiet_rules(2), 5);
    let target = scene.cell(1);
    scene.script(0, Torpedo, &[Fire(target)]);
    assert_eq!(
        scene.play_turn()[2..],
        [(0, Message::Launched(scene.cell(0)))]
    );
    assert_eq!(scene.game.view(0, Conn).torpedo(), None);
    assert_eq!(scene.play_turn()[2..], []);
    assert_eq!(
        scene.play_turn()[2..],
        [(0, Message::Detonation(target)), (1, Message::Hit(target))]
    );
    assert_eq!(scene.game.outcome(), Some(Outcome::Winner(0)));
    assert_eq!(
        Role::ALL.map(|role| scene.shown(0, role, Event::Hit)),
        [vec![], vec![], vec![(2, 1, target)]]
    );
}

#[test]
fn torpedoes_go_straight_ahead_every_third_turn_at_most() {
    let mut scene = Scene::new(quiet_rules(2), 5);
    let near = Fire(scene.ahead(2));
    scene.script(
        0,
        Torpedo,
        &[Fire(scene.cell(0)), near, near, near, near, near],
    );
    scene.play_turns(6);
    assert_eq!(
        scene.shown(1, Conn, Event::Launched),
        [(1, 0, scene.cell(0)), (4, 0, scene.cell(0))]
    );
}

#[test]
fn a_submarine_can_sink_itself() {
    let mut scene = Scene::new(quiet_rules(2), 4);
    scene.script(0, Torpedo, &[Fire(scene.ahead(1))]);
    scene.script(0, Conn, &[Idle, Move]);
    assert_eq!(scene.game.play(), Outcome::Winner(1));
}

#[test]
fn a_wreck_sends_only_hits_and_its_last_detonation() {
    let mut scene = Scene::new(quiet_rules(2), 4);
    let (first, second) = (scene.cell(0), scene.cell(1));
    scene.script(0, Torpedo, &[Fire(second)]);
    scene.script(1, Torpedo, &[Idle, Fire(first), Idle, Idle, Fire(first)]);
    scene.script(1, Sonar, &[Idle, Idle, Idle, Omni]);
    scene.script(0, Sonar, &[Idle, Idle, Idle, Directed]);
    scene.play_turns(3);
    assert_eq!(scene.game.outcome(), None, "a torpedo still runs");
    let from_wreck: Vec<_> = scene
        .play_turn()
        .into_iter()
        .filter(|&(submarine, _)| submarine == 1)
        .map(|(_, message)| message)
        .collect();
    assert_eq!(
        from_wreck,
        [
            Message::Hit(second),
            Message::Detonation(first),
            Message::Hit(second)
        ]
    );
    assert_eq!(scene.game.outcome(), Some(Outcome::NoSurvivor));
    assert!(
        scene
            .play_turn()
            .iter()
            .all(|(_, message)| matches!(message, Message::Hit(_)))
    );
}

#[test]
fn an_unheard_detonation_sinks_nobody_unless_a_copy_gets_through() {
    for (copies, outcome) in [(1, None), (2, Some(Outcome::Winner(0)))] {
        let mut scene = Scene::new(quiet_rules(2).with_copies(copies).unwrap(), 4);
        scene.script(0, Torpedo, &[Fire(scene.cell(1))]);
        let mut first = true;
        scene.lose(move |_, message| {
            matches!(message, Message::Detonation(_)) && std::mem::take(&mut first)
        });
        scene.play_turns(3);
        assert_eq!(scene.game.outcome(), outcome);
        assert_eq!(
            scene.shown(1, Conn, Event::Launched).len(),
            1,
            "copies are shown once"
        );
    }
}

#[test]
fn after_a_missed_position_the_last_known_one_is_used() {
    let mut scene = Scene::new(quiet_rules(2), 4);
    scene.script(0, Conn, &[Move]);
    scene.script(0, Sonar, &[Omni]);
    scene.lose(|turn, message| {
        turn == 0 && matches!(message, Message::Position(_) | Message::Sync(_))
    });
    assert_eq!(
        scene.play_turn()[2..],
        [(0, Message::Ping(Ping::Omni(scene.cell(0))))]
    );
    scene.play_turns(1);
    assert_eq!(scene.game.view(0, Sonar).pose().cell, scene.ahead(1));
}

#[test]
fn a_hit_heard_a_turn_late_is_still_shown_once() {
    let mut scene = Scene::new(quiet_rules(2), 4);
    scene.script(0, Torpedo, &[Fire(scene.cell(1)); 9]);
    scene.lose(|turn, message| turn == 2 && matches!(message, Message::Hit(_)));
    scene.play_turns(9);
    assert_eq!(scene.shown(0, Torpedo, Event::Hit), [(3, 1, scene.cell(1))]);
}

#[test]
fn frames_that_do_not_belong_in_their_slot_are_discarded() {
    // Each case gives the fields of a frame that replaces submarine 0's first POSITION, and
    // whether that submarine's SONAR should believe the frame.
    for (fields, believed) in [
        ((0, 0, 0, 2, 63), true),
        ((1, 0, 0, 2, 63), false),
        ((0, 1, 0, 2, 63), false),
        ((0, 0, 0, 2, 127), false),
        ((0, 0, 2, 0, 63), false),
    ] {
        let mut scene = Scene::new(quiet_rules(2), 4);
        let (turn, submarine, station, activity, data) = fields;
        let forged = Frame::new(turn, submarine, station, activity, data).unwrap();
        scene.channel.fault = Box::new(move |_, frame| {
            Some(if (frame.submarine(), frame.station()) == (0, 0) {
                forged
            } else {
                frame
            })
        });
        scene.play_turns(1);
        assert_eq!(
            scene.game.view(0, Sonar).pose() != scene.starts[0],
            believed,
            "{fields:?}"
        );
        assert_eq!(scene.game.view(1, Sonar).pose(), scene.starts[1]);
        assert_eq!(scene.game.view(1, Sonar).reports(), []);
    }
}
