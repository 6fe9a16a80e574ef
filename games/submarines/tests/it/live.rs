//! Tests of live matches, in which the stations share only a delayed stream of sound.

use std::collections::VecDeque;

use isnork_submarines::modem::{Frame, Modulator, SampleRate};
use isnork_submarines::{Crew, Direct, Live, LiveEvent, Match, Message, Outcome, Role, Rules};

use crate::matches::transcript;

const SEED: u64 = 3;
/// The number of samples that are exchanged at a time: 20 ms at 8 kHz.
const TICK: usize = 160;
const TICKS_A_SECOND: f64 = 50.0;

/// What happened in a live match.
#[derive(Default)]
struct Session {
    /// Every frame that was sent, with its turn.
    sent: Vec<(u32, Frame)>,
    missed_syncs: usize,
    /// The result as the timekeeper and each station judged it.
    outcomes: Vec<Outcome>,
}

/// Plays a live two-submarine match over a connection with the given delay. Everyone hears only
/// silence at the times, in seconds, for which `is_cut_off` returns true.
fn session(
    rules: Rules,
    crews: &[Crew; 2],
    delay_seconds: f64,
    is_cut_off: impl Fn(f64) -> bool,
) -> Session {
    let rate = SampleRate::new(8_000).unwrap();
    let mut parties = vec![Live::timekeeper(rules, rate)];
    for (submarine, crew) in (0..).zip(crews) {
        for role in Role::ALL {
            let operator = crew.operator(SEED, submarine, role);
            parties.push(Live::station(rules, rate, SEED, (submarine, role), operator).unwrap());
        }
    }

    // The sound that is on its way, one tick to an element.
    let mut line = VecDeque::from(vec![[0.0; TICK]; (delay_seconds * TICKS_A_SECOND) as usize]);
    let mut session = Session::default();
    let match_seconds = f64::from((rules.turns() + 1) * rules.slots()) * rules.slot_seconds();
    for tick in 0..(match_seconds * TICKS_A_SECOND) as u32 {
        let heard = line
            .pop_front()
            .filter(|_| !is_cut_off(f64::from(tick) / TICKS_A_SECOND))
            .unwrap_or([0.0; TICK]);
        let mut mix = [0.0; TICK];
        for party in parties.iter_mut().filter(|party| party.outcome().is_none()) {
            let mut reply = [0.0; TICK];
            for event in party.exchange(&heard, &mut reply) {
                match event {
                    LiveEvent::Sent { turn, frame } => session.sent.push((turn, frame)),
                    LiveEvent::MissedSync(_) => session.missed_syncs += 1,
                    _ => {}
                }
            }
            for (sum, sample) in mix.iter_mut().zip(reply) {
                *sum += sample;
            }
        }
        line.push_back(mix);
    }
    session.outcomes = parties
        .iter()
        .map(|party| party.outcome().expect("every party ends"))
        .collect();
    session
}

/// Plays the same match in memory. Returns every frame with its turn, and the result.
fn in_memory(rules: Rules, crews: &[Crew]) -> (Vec<(u32, Frame)>, Outcome) {
    let mut game = Match::new(rules, SEED, crews);
    let mut frames = Vec::new();
    for (turn, transmissions) in (0..).zip(transcript(&mut game, &mut Direct)) {
        frames.extend(transmissions.iter().map(|sent| (turn, sent.frame)));
    }
    (frames, game.play())
}

#[test]
fn live_stations_play_the_same_match_as_stations_in_memory() {
    let rules = Rules::new(2).unwrap().with_turns(40).unwrap();
    let crews = [Crew::hunter(), Crew::random()];
    let (sent, outcome) = in_memory(rules, &crews);
    assert!(matches!(outcome, Outcome::Winner(_)));
    for delay in [0.04, 0.6] {
        let session = session(rules, &crews, delay, |_| false);
        // The last HIT reaches the timekeeper after twice the delay, once for the SYNC and once for
        // the HIT. By then the timekeeper may have begun another SYNC.
        let (played, after) = session.sent.split_at(sent.len());
        assert_eq!(played, sent);
        assert!(after.len() <= 1, "{after:?}");
        assert_eq!(
            (session.outcomes, session.missed_syncs),
            (vec![outcome; 7], 0)
        );
    }
}

#[test]
fn after_a_missed_sync_the_local_clock_keeps_the_schedule() {
    let rules = Rules::new(2).unwrap().with_turns(4).unwrap();
    let crews = [Crew::random(), Crew::random()];
    // A turn lasts 22 s, and the first begins at 1 s. This silences every SYNC but the first.
    let session = session(rules, &crews, 0.2, |seconds| {
        seconds > 20.0 && (1.0..3.0).contains(&(seconds % 22.0))
    });
    assert_eq!(session.sent, in_memory(rules, &crews).0);
    let last_turn = session.sent.last().unwrap().0 as usize;
    assert!(last_turn >= 2);
    assert_eq!(session.missed_syncs, 6 * last_turn);
}

#[test]
fn a_line_that_dies_hangs_nobody() {
    let rules = Rules::new(2).unwrap().with_turns(5).unwrap();
    let session = session(rules, &[Crew::hunter(), Crew::random()], 0.2, |seconds| {
        seconds > 10.0
    });
    assert_eq!(session.outcomes, [Outcome::OutOfTurns; 7]);
}

#[test]
fn sync_carries_the_turn_past_127_and_brings_in_a_late_station() {
    let rate = SampleRate::new(8_000).unwrap();
    let operator = Crew::hunter().operator(SEED, 0, Role::Conn);
    let mut conn = Live::station(
        Rules::new(2).unwrap(),
        rate,
        SEED,
        (0, Role::Conn),
        operator,
    )
    .unwrap();
    let modulator = Modulator::new(rate);
    let mut spoke_in = Vec::new();
    for turn in [100, 127, 128, 131] {
        let mut sound: Vec<f32> = modulator.sound(Message::sync_frame(turn)).collect();
        sound.resize(4 * 8_000, 0.0);
        for heard in sound.chunks(TICK) {
            for event in conn.exchange(heard, &mut [0.0; TICK]) {
                if let LiveEvent::Sent { turn, .. } = event {
                    spoke_in.push(turn);
                }
            }
        }
    }
    assert_eq!(spoke_in, [100, 127, 128, 131]);
}
