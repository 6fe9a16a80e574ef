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
        let fields = (
            field(15, 2),
            field(12, 3),
            field(10, 2),
            field(7, 3),
            field(0, 7),
        );
        let sent = Frame::new(fields.0.into(), fields.1, fields.2, fields.3, fields.4).unwrap();
        let got = Frame::from_dibits(sent.dibits()).unwrap();
        assert_eq!(
            (
                got.turn(),
                got.submarine(),
                got.station(),
                got.activity(),
                got.data()
            ),
            fields
        );
    }
}

#[test]
fn the_checksum_catches_all_single_and_489_of_495_double_errors() {
    let sent = Frame::new(1, 2, 0, 3, 63).unwrap().dibits();
    let errors: Vec<(usize, u8)> = (1..12)
        .flat_map(|at| (1..4).map(move |flip| (at, flip)))
        .collect();
    let caught = |errors: &[(usize, u8)]| {
        let mut dibits = sent;
        errors.iter().for_each(|&(at, flip)| dibits[at] ^= flip);
        Frame::from_dibits(dibits).is_err()
    };
    assert_eq!(errors.iter().filter(|&&error| caught(&[error])).count(), 33);
    let pairs = errors.iter().flat_map(|&a| {
        errors
            .iter()
            .filter(move |b| a.0 < b.0)
            .map(move |&b| [a, b])
    });
    assert_eq!(pairs.clone().count(), 495);
    assert_eq!(pairs.filter(|pair| caught(pair)).count(), 489);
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
