//! Any bytes are refused, or are a suite within the limits.

#![no_main]

use isnork_files::Suite;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = isnork_text::decode(bytes) else {
        return;
    };
    // Without separators or escapes, a board's path cannot lead out of the folder.
    if text.contains(['/', '\\']) {
        return;
    }
    if let Ok(suite) = Suite::parse(&text, "no-such-folder".as_ref()) {
        assert!((1..=Suite::MAX_SCENARIOS).contains(&suite.scenarios().count()));
    }
});
