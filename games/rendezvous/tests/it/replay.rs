use std::collections::BTreeSet;

use isnork_rendezvous::{Replay, Step};
use proptest::prelude::*;
use serde::Deserialize;

use crate::properties::{config, mixed_game, settings};
use crate::{named, setting};

#[derive(Deserialize)]
struct Facts {
    cells: Vec<u32>,
    learnt: Vec<i32>,
    traces: Vec<[u32; 4]>,
}

proptest! {
    #![proptest_config(config(25))]

    /// The recorder notes traces as they are laid and the engine fades them on sight, so each
    /// checks the other.
    #[test]
    fn the_recording_matches_what_the_friends_saw(setting in settings(), seed: u64) {
        let replay = Replay::record(&mut mixed_game(setting, seed), Vec::new()).unwrap();
        let facts = Facts::deserialize(serde_json::to_value(replay).unwrap()).unwrap();
        let (mut game, friends) = (mixed_game(setting, seed), setting.friends());
        let friend = seed as usize % friends;
        for round in 0.. {
            let here = game.positions()[friend];
            prop_assert_eq!(facts.cells[round as usize * friends + friend], here.y * setting.width() + here.x);
            for piece in 0..friends {
                let learnt = (0..=round as i32).contains(&facts.learnt[friend * friends + piece]);
                prop_assert_eq!(learnt, game.known(friend).contains(piece));
            }
            for step in Step::ALL {
                let at = setting.neighbour(here, step);
                let recorded: BTreeSet<_> = (facts.traces.iter())
                    .filter(|&&[cell, _, from, gone]| {
                        cell == at.y * setting.width() + at.x && from <= round && (gone == 0 || round < gone)
                    })
                    .map(|trace| trace[1] as usize)
                    .collect();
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
    let replay = Replay::record(
        &mut named("muster").game(setting(5, 5, 2), 1),
        vec![hostile.clone(); 2],
    );
    assert!(!replay.unwrap().page([hostile]).contains("<b>"));
}

#[test]
fn a_crowd_too_large_to_record_is_an_error() {
    let mut game = named("random").game(setting(60, 60, 3_600), 1);
    let error = Replay::record(&mut game, Vec::new()).unwrap_err();
    assert!(error.to_string().contains("fewer Friends"));
}
