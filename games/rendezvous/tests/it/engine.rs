//! Tests of the rules, on small scripted games.

use std::num::NonZeroU32;

use isnork_rendezvous::Step::*;
use isnork_rendezvous::{Cell, Game, Setting, Step};

use crate::{known, named, scripted, seat, setting, walker};

/// Returns the pieces whose traces a Friend sees on the cell `at`.
fn traces(game: &Game, friend: usize, at: Step) -> Vec<usize> {
    game.view(friend).traces(at).iter().collect()
}

#[test]
fn friends_meet_across_the_corner() {
    let seats = vec![seat(0, 0, walker(&[NorthWest])), seat(6, 4, walker(&[]))];
    let outcome = scripted(setting(7, 5, 2), 1, seats).finish();
    assert!(outcome.finished);
    assert_eq!(outcome.rounds, 1);
    assert_eq!(outcome.complete, 2);
}

#[test]
fn a_trace_teaches_nothing_and_marks_the_start() {
    let seats = vec![
        seat(1, 1, walker(&[South, South])),
        seat(3, 1, walker(&[West, West])),
    ];
    let mut game = scripted(setting(9, 9, 2).with_cutoff(50), 1, seats);
    game.finish();
    assert_eq!(traces(&game, 1, Stay), [0, 1]);
    assert_eq!(traces(&game, 1, South), [0]);
    assert_eq!(known(&game, 1), [1]);
}

#[test]
fn a_view_shows_the_occupants_and_their_pieces() {
    let seats = vec![
        seat(1, 1, walker(&[])),
        seat(3, 0, walker(&[West])),
        seat(2, 0, walker(&[])),
    ];
    let mut game = scripted(setting(9, 9, 3), 1, seats);
    game.play_round();

    let view = game.view(0);
    assert_eq!(view.occupants(NorthEast).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(view.neighbour_pieces(NorthEast), Some(game.known(2)));
    assert_eq!(view.needed_traces(NorthEast), 2);
    assert_eq!(view.round(), 2);
    assert!(view.has_partner(NorthEast));
    assert!(!view.has_partner(East));
    assert_eq!(game.view(1).occupants(Stay).collect::<Vec<_>>(), [2]);
}

#[test]
fn carried_traces_hold_every_piece() {
    for (carried, expected) in [(false, vec![0]), (true, vec![0, 1])] {
        let seats = vec![
            seat(0, 0, walker(&[East, South])),
            seat(1, 0, walker(&[])),
            seat(5, 5, walker(&[])),
        ];
        let setting = setting(9, 9, 3).with_carried_traces(carried).with_cutoff(2);
        let mut game = scripted(setting, 1, seats);
        game.finish();
        assert_eq!(traces(&game, 0, Stay), expected);
    }
}

#[test]
fn a_trace_expires_counting_from_the_last_visit() {
    let seats = vec![
        seat(0, 0, walker(&[East, West, East])),
        seat(5, 5, walker(&[])),
    ];
    let setting = setting(9, 9, 2).with_trace_life(NonZeroU32::new(3));
    let mut game = scripted(setting, 1, seats);

    // Friend 0 is back on its starting cell in round 2, so the trace there expires in round 5.
    for _ in 0..4 {
        assert!(game.play_round());
    }
    assert_eq!(traces(&game, 0, West), [0]);
    game.play_round();
    assert!(traces(&game, 0, West).is_empty());
}

#[test]
fn a_game_that_cannot_end_is_cut_off_and_flagged() {
    let seats = vec![seat(0, 0, walker(&[])), seat(2, 2, walker(&[]))];
    let outcome = scripted(setting(4, 5, 2), 1, seats).finish();
    assert!(!outcome.finished);
    assert_eq!(outcome.rounds, 2_000);
}

#[test]
fn a_lone_friend_has_already_finished() {
    let outcome = named("random").game(setting(1, 1, 1), 1).finish();
    assert!(outcome.finished);
    assert_eq!(outcome.rounds, 0);
}

#[test]
fn bad_settings_name_their_cause() {
    for (result, cause) in [
        (Setting::new(0, 5, 1), "width of 0"),
        (Setting::new(5, u32::MAX, 1), "from 1 to 1000"),
        (Setting::new(5, 5, 0), "at least 1 Friend"),
        (Setting::new(5, 5, 26), "at most 25"),
        (Setting::new(1000, 1000, 101), "at most 100 Friends"),
        (Setting::at_density(5, 5, f64::NAN), "density of NaN"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_stored_setting_is_checked_when_it_is_read() {
    let stored = serde_json::to_string(&setting(5, 5, 2)).unwrap();
    assert_eq!(
        serde_json::from_str::<Setting>(&stored).unwrap(),
        setting(5, 5, 2)
    );

    let overcrowded = stored.replace("\"friends\":2", "\"friends\":99");
    assert!(serde_json::from_str::<Setting>(&overcrowded).is_err());
}

#[test]
fn scripted_starts_must_be_distinct_cells_of_the_board() {
    let corner = Cell { x: 0, y: 0 };
    let outside = Cell { x: 3, y: 0 };
    for starts in [vec![corner], vec![corner, corner], vec![corner, outside]] {
        assert!(Game::with_starts(setting(3, 3, 2), &starts, 1, |_| walker(&[])).is_err());
    }
}
