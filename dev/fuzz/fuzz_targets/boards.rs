//! Fuzzes the board readers.
//!
//! No input may cause a panic. A board that is accepted must be unchanged after it has been
//! written and read again, in every format.

#![no_main]

use isnork_files::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = isnork_text::decode(bytes) else {
        return;
    };
    for (board, _) in Format::ALL
        .iter()
        .filter_map(|format| format.read(&text).ok())
    {
        // A header with nothing under it counts as cut off, so CSV cannot hold an empty board.
        for format in Format::ALL
            .iter()
            .filter(|&&format| format != Format::Csv || !board.species().is_empty())
        {
            assert_eq!(format.read(&format.write(&board)).unwrap().0, board);
        }
    }
});
