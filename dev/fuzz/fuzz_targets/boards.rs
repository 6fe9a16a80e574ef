//! Any bytes are refused, or are a board that survives being written in every format.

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
