//! Tests of packing frames into dibits, and of the checksum.

use isnork_submarine_modem::{Frame, FrameError};

#[test]
fn the_published_vectors_hold() {
    for (frame, digits) in [
        (Frame::new(1, 2, 0, 3, 63), "311003133202"),
        (Frame::new(2, 6, 2, 1, 0), "323101000022"),
        (Frame::new(0, 0, 3, 0, 0), "300120000012"),
    ] {
        assert_eq!(frame.clone().unwrap().to_string(), digits);
        assert_eq!(digits.parse(), frame);
    }
}

#[test]
fn every_frame_survives_its_dibits() {
    for bits in 0..1u32 << 17 {
        let field = |shift: u32, width: u32| (bits >> shift & ((1 << width) - 1)) as u8;
        let fields = [
            field(15, 2),
            field(12, 3),
            field(10, 2),
            field(7, 3),
            field(0, 7),
        ];
        let [turn, submarine, station, activity, data] = fields;
        let sent = Frame::new(turn.into(), submarine, station, activity, data).unwrap();
        let got = Frame::from_dibits(sent.dibits()).unwrap();
        let got_fields = [
            got.turn(),
            got.submarine(),
            got.station(),
            got.activity(),
            got.data(),
        ];
        assert_eq!(got_fields, fields);
    }
}

#[test]
fn the_checksum_catches_all_single_and_489_of_495_double_errors() {
    let sent = Frame::new(1, 2, 0, 3, 63).unwrap().dibits();
    // An error is the position of a dibit after the start dibit, and the bits to flip in it.
    let errors: Vec<(usize, u8)> = (1..12)
        .flat_map(|position| (1..4).map(move |flip| (position, flip)))
        .collect();
    let caught = |errors: &[(usize, u8)]| {
        let mut dibits = sent;
        for &(position, flip) in errors {
            dibits[position] ^= flip;
        }
        Frame::from_dibits(dibits).is_err()
    };
    assert_eq!(errors.iter().filter(|&&error| caught(&[error])).count(), 33);

    let mut pairs = Vec::new();
    for &(first_position, first_flip) in &errors {
        for &(second_position, second_flip) in &errors {
            if first_position < second_position {
                pairs.push([(first_position, first_flip), (second_position, second_flip)]);
            }
        }
    }
    assert_eq!(pairs.len(), 495);
    assert_eq!(pairs.iter().filter(|&pair| caught(pair)).count(), 489);
}

#[test]
fn bad_frames_name_their_fault() {
    assert_eq!("31100313320".parse::<Frame>(), Err(FrameError::NotDibits));
    assert_eq!("311003133204".parse::<Frame>(), Err(FrameError::NotDibits));
    assert_eq!("211003133202".parse::<Frame>(), Err(FrameError::Start));
    assert!(matches!(
        "311003133203".parse::<Frame>(),
        Err(FrameError::Checksum { .. })
    ));
    let error = Frame::new(0, 8, 0, 0, 0).unwrap_err();
    assert_eq!(error.to_string(), "submarine is 8, but must be from 0 to 7");
}
