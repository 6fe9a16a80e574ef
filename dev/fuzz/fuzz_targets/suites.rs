//! Fuzzes the suite reader.
//!
//! No input may cause a panic. A suite that is accepted must have a valid number of scenarios.

#![no_main]

use isnork_files::Suite;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = isnork_text::decode(bytes) else {
        return;
    };
    // A suite names board files, and the fuzzer must not open real files. Without a slash or a
    // backslash, a path cannot lead out of the folder below, which does not exist.
    if text.contains(['/', '\\']) {
        return;
    }
    if let Ok(suite) = Suite::parse(&text, "no-such-folder".as_ref()) {
        assert!((1..=Suite::MAX_SCENARIOS).contains(&suite.scenarios().count()));
    }
});
