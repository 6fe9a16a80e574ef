//! Fuzzes the board readers.
//!
//! No input may cause a panic. A board that is accepted must be unchanged after it has been
//! written and read again, in every format.

#![no_main]

use creatures::Board;
use isnork_files::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = isnork_text::decode(bytes) else {
        return;
    };
    for format in Format::ALL {
        if let Ok((board, _warnings)) = format.read(&text) {
            check_round_trips(&board);
        }
    }
});

/// Asserts that each format reads `board` back as it was written.
fn check_round_trips(board: &Board) {
    for &format in Format::ALL {
        // CSV cannot hold an empty board, because a header with no rows is taken to be cut off.
        if format == Format::Csv && board.species().is_empty() {
            continue;
        }
        let (read_back, _warnings) = format.read(&format.write(board)).unwrap();
        assert_eq!(&read_back, board);
    }
}
