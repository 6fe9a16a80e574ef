//! Tests of recording a game, and of the replay page.

use std::collections::BTreeSet;

use isnork_rendezvous::{Cell, Replay, Step};
use proptest::prelude::*;
use serde::Deserialize;

use crate::properties::{config, mixed_game, settings};
use crate::{named, setting};

/// The fields of a serialized [`Replay`] from which the page draws the game.
#[derive(Deserialize)]
struct Recording {
    cells: Vec<u32>,
    learnt: Vec<i32>,
    traces: Vec<[u32; 4]>,
}

impl Recording {
    /// Returns the pieces whose traces lie on a cell in a round, according to the recording.
    fn traces_on(&self, wanted_cell: u32, round: u32) -> BTreeSet<usize> {
        let mut pieces = BTreeSet::new();
        for &[cell, piece, from, gone] in &self.traces {
            let has_expired = gone != 0 && gone <= round;
            if cell == wanted_cell && from <= round && !has_expired {
                pieces.insert(piece as usize);
            }
        }
        pieces
    }
}

proptest! {
    #![proptest_config(config(25))]

    /// The recorder computes a trace's expiry when the trace is laid, whereas the engine removes
    /// an expired trace when it comes into view. So this test checks each against the other.
    #[test]
    fn the_recording_matches_what_the_friends_saw(setting in settings(), seed: u64) {
        let replay = Replay::record(&mut mixed_game(setting, seed), Vec::new()).unwrap();
        let recording = Recording::deserialize(serde_json::to_value(replay).unwrap()).unwrap();
        let index = |cell: Cell| cell.y * setting.width() + cell.x;

        // Play the same game again, and compare what one Friend sees with the recording.
        let mut game = mixed_game(setting, seed);
        let friends = setting.friends();
        let friend = seed as usize % friends;
        for round in 0.. {
            let here = game.positions()[friend];
            prop_assert_eq!(recording.cells[round as usize * friends + friend], index(here));

            for piece in 0..friends {
                let learnt_in = recording.learnt[friend * friends + piece];
                let is_learnt = (0..=round as i32).contains(&learnt_in);
                prop_assert_eq!(is_learnt, game.known(friend).contains(piece));
            }

            for step in Step::ALL {
                let recorded = recording.traces_on(index(setting.neighbour(here, step)), round);
                prop_assert_eq!(recorded, game.view(friend).traces(step).iter().collect());
            }

            if !game.play_round() {
                break;
            }
        }
    }
}

#[test]
fn names_stay_text_in_the_page() {
    let hostile = "</script><b>".to_owned();
    let mut game = named("muster").game(setting(5, 5, 2), 1);
    let replay = Replay::record(&mut game, vec![hostile.clone(); 2]).unwrap();
    assert!(!replay.page([hostile]).contains("<b>"));
}

#[test]
fn a_crowd_too_large_to_record_is_an_error() {
    let mut game = named("random").game(setting(60, 60, 3_600), 1);
    let error = Replay::record(&mut game, Vec::new()).unwrap_err();
    assert!(error.to_string().contains("fewer Friends"));
}
