//! Tests of whole matches in memory, over perfect, lossy and noisy channels.

use isnork_submarines::modem::SampleRate;
use isnork_submarines::{Audio, Channel, Crew, Direct, Match, Outcome, Role, Rules, Transmission};

fn crews() -> [Crew; 2] {
    [Crew::hunter(), Crew::random()]
}

/// Plays the match to its end, and returns the frames that were sent in each turn.
pub fn transcript(game: &mut Match, channel: &mut dyn Channel) -> Vec<Vec<Transmission>> {
    let mut turns = Vec::new();
    while game.outcome().is_none() {
        turns.push(game.play_turn(channel));
    }
    turns
}

#[test]
fn the_direct_channel_plays_the_same_match_as_clean_audio() {
    for (submarines, copies, slot, hz, loss) in [
        (2, 1, 2.0, 48_000, 0.0),
        (7, 1, 1.3, 8_000, 0.0),
        (3, 2, 1.3, 11_025, 0.2),
    ] {
        let rules = Rules::new(submarines).unwrap().with_copies(copies).unwrap();
        let rules = rules
            .with_slot_seconds(slot)
            .unwrap()
            .with_turns(40)
            .unwrap();
        let new_match = || Match::new(rules, 3, &crews()).with_loss(loss).unwrap();
        let mut direct = new_match();
        let mut through_audio = new_match();
        let mut audio = Audio::new(rules, SampleRate::new(hz).unwrap());
        assert_eq!(
            transcript(&mut direct, &mut Direct),
            transcript(&mut through_audio, &mut audio)
        );
        assert!(direct.turns_played() > 5);
        assert_eq!(direct.outcome(), through_audio.outcome());
        for submarine in 0..submarines {
            for role in Role::ALL {
                assert_eq!(
                    direct.view(submarine, role),
                    through_audio.view(submarine, role)
                );
            }
        }
    }
}

#[test]
fn matches_of_every_size_end_whatever_is_lost() {
    for submarines in 2..=8 {
        for loss in [0.0, 0.3, 0.9] {
            let mut game = Match::new(Rules::new(submarines).unwrap(), 5, &crews())
                .with_loss(loss)
                .unwrap();
            let outcome = game.play();
            let afloat: Vec<u8> = (0..submarines)
                .filter(|&submarine| game.view(submarine, Role::Conn).afloat())
                .collect();
            match outcome {
                Outcome::Winner(winner) => assert_eq!(afloat, [winner]),
                Outcome::NoSurvivor => assert!(afloat.is_empty()),
                _ => assert_eq!(game.turns_played(), 200),
            }
        }
    }
}

#[test]
fn a_station_that_hears_nothing_learns_nothing() {
    let rules = Rules::new(4).unwrap();
    let mut game = Match::new(rules, 1, &crews()).with_loss(1.0).unwrap();
    assert_eq!(
        (game.play(), game.turns_played()),
        (Outcome::OutOfTurns, 200)
    );
    for (submarine, start) in (0..).zip(rules.starts(1)) {
        assert_eq!(game.view(submarine, Role::Conn).reports(), []);
        let sonar = game.view(submarine, Role::Sonar);
        assert_eq!(sonar.pose(), start);
        assert!(
            sonar
                .reports()
                .iter()
                .all(|report| report.submarine == submarine)
        );
    }
}

#[test]
fn heavy_noise_loses_some_frames_and_the_match_goes_on() {
    let rules = Rules::new(2).unwrap().with_turns(30).unwrap();
    let mut audio = Audio::new(rules, SampleRate::new(8_000).unwrap())
        .with_noise(-13.0, 1)
        .unwrap()
        .recorded();
    let turns = transcript(&mut Match::new(rules, 1, &[]), &mut audio);
    let sent = turns.concat();
    let lost = sent.iter().filter(|sent| sent.missed_by > 0).count();
    assert!(0 < lost && lost < sent.len(), "{lost} of {}", sent.len());
    // There are 30 turns of 11 slots, and a slot is 2 s at 8 kHz.
    assert_eq!(audio.take_sound().len(), 30 * 11 * 16_000);
}
