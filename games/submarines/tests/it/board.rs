//! Tests of the board's geometry, the rules' settings and the encoding of messages.

use isnork_submarines::modem::Frame;
use isnork_submarines::{Cell, Heading, Message, Ping, Pose, Rules, meaning};

fn cell(q: i8, r: i8) -> Cell {
    Cell::at(q, r).unwrap()
}

#[test]
fn cells_are_numbered_by_r_then_q() {
    assert_eq!(Cell::all().count(), 127);
    assert_eq!(
        [cell(0, -6), cell(0, 0), cell(0, 6)].map(Cell::number),
        [0, 63, 126]
    );
    for (q, r) in [(1, 6), (-7, 1), (127, 127)] {
        assert_eq!(Cell::at(q, r), None);
    }
    assert_eq!(Cell::numbered(127), None);
    assert_eq!(cell(-6, 0).distance(cell(0, 6)), 12);
}

#[test]
fn headings_run_clockwise_from_east() {
    let next = Heading::ALL.map(|heading| {
        let pose = Pose {
            cell: cell(0, 0),
            heading,
        };
        pose.ahead().next().unwrap()
    });
    assert_eq!(
        next,
        [
            cell(1, 0),
            cell(0, 1),
            cell(-1, 1),
            cell(-1, 0),
            cell(0, -1),
            cell(1, -1)
        ]
    );
    assert_eq!(
        [Heading::ALL[0].left(), Heading::ALL[0].right()].map(Heading::number),
        [5, 1]
    );
}

#[test]
fn pings_cover_their_sender_and_their_range() {
    assert_eq!(Ping::Omni(cell(0, 0)).area().count(), 37);
    let east = Ping::Directed(Pose {
        cell: cell(-6, 0),
        heading: Heading::ALL[0],
    });
    assert_eq!(
        east.area().collect::<Vec<_>>(),
        (-6..=0).map(|q| cell(q, 0)).collect::<Vec<_>>()
    );
}

#[test]
fn submarines_start_four_cells_apart_and_a_seed_keeps_its_meaning() {
    for seed in 0..200 {
        let starts = Rules::new(8).unwrap().starts(seed);
        assert_eq!(starts.len(), 8);
        for (index, start) in starts.iter().enumerate() {
            for other in &starts[..index] {
                assert!(start.cell.distance(other.cell) >= 4);
            }
        }
    }
    let starts = Rules::new(2).unwrap().starts(1);
    assert_eq!(
        starts
            .iter()
            .map(|pose| (pose.cell.number(), pose.heading.number()))
            .collect::<Vec<_>>(),
        [(69, 2), (125, 0)]
    );
}

#[test]
fn a_turn_takes_the_published_time() {
    let seconds = |rules: Rules| f64::from(rules.slots()) * rules.slot_seconds();
    assert_eq!(
        [7, 3].map(|submarines| seconds(Rules::new(submarines).unwrap())),
        [72.0, 32.0]
    );
    assert_eq!(Rules::new(2).unwrap().with_copies(3).unwrap().slots(), 31);
    assert_eq!(
        Rules::new(9).unwrap_err().to_string(),
        "the number of submarines must be from 2 to 8, not 9"
    );
    assert!(Rules::new(2).unwrap().with_slot_seconds(f64::NAN).is_err());
}

#[test]
fn the_published_vectors_have_their_meanings() {
    for (digits, words) in [
        (
            "311003133202",
            "turn 1, submarine 2 CONN: POSITION, heading 3 (west), cell 63 (0,0)",
        ),
        (
            "323101000022",
            "turn 2, submarine 6 TORPEDO: DETONATION, cell 0 (0,-6)",
        ),
        ("300120000012", "timekeeper: SYNC, turn 0"),
    ] {
        assert_eq!(meaning(digits.parse().unwrap()), words);
    }
}

#[test]
fn every_message_has_one_frame_and_no_other_frame_has_a_message() {
    let mut messages = 0;
    for bits in 0..1u16 << 12 {
        let station = (bits >> 10) as u8;
        let activity = (bits >> 7 & 7) as u8;
        let data = (bits & 127) as u8;
        let frame = Frame::new(1, 0, station, activity, data).unwrap();
        if let Some(message) = Message::from_frame(frame) {
            assert_eq!(message.to_frame(1, 0), Ok(frame));
            messages += 1;
        }
    }
    // CONN has 7 activities that carry one of the 127 cells, SONAR has 8 and TORPEDO has 2. There
    // is also one ACK, and a SYNC for each of 128 turns.
    assert_eq!(messages, 17 * 127 + 1 + 128);
}
