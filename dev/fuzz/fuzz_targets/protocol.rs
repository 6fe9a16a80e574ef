//! Fuzzes both ends of the protocol between the simulator (the host) and an external player.
//!
//! Each input is first given to `serve`, as if a host had sent it. Each of its lines is then given
//! to the host's parsers, as if a player had sent it. No input may cause a panic.

#![no_main]

// The host's parsers are private, so their source is included here. Reaching them through the
// public API would start a process for each input, which is far too slow.
#[allow(dead_code, unused_imports)]
#[path = "../../../simulator/bridge/src/wire/mod.rs"]
mod wire;

use isnork_snorkeler::{Cell, History, Rules, Setting, View};
use wire::{Answer, Flaw, Greeting};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let strategies = strategies::all();
    let strategy = strategies[bytes.len() % strategies.len()].as_ref();
    if let Err(error) = isnork_bridge::serve(strategy, bytes, Vec::new()) {
        check_message(&error.to_string());
    }
    for line in bytes.split(|&byte| byte == b'\n') {
        for result in [read_hello(line), wire::read_ready(line), read_action(line)] {
            if let Err(flaw) = result {
                check_message(&flaw.to_string());
            }
        }
    }
});

/// Asserts that an error message is short and has no control characters, whatever input it quotes.
fn check_message(message: &str) {
    assert!(
        message.chars().count() < 400 && !message.contains(char::is_control),
        "{message:?}"
    );
}

/// Parses a line as a player's `hello`. If the line is accepted, the defaults of the parameters
/// that it declares must be unchanged after a round trip through a parameter file.
fn read_hello(line: &[u8]) -> Result<(), Flaw> {
    let greeting = Greeting::read(line)?;
    for &rules in Rules::ALL {
        let space = greeting.parameters(rules);
        assert_eq!(
            space.parse(&space.defaults().to_toml()).unwrap(),
            space.defaults()
        );
    }
    Ok(())
}

/// Parses a line as a player's action. If the line is accepted, the action must be unchanged after
/// it has been written and parsed again.
fn read_action(line: &[u8]) -> Result<(), Flaw> {
    let (setting, mut history) = (Setting::new(9, 3.0, 1).unwrap(), History::new(1));
    history.record_cells(&[Cell::BOAT]);
    let view = View::new(&setting, &history, 0, 0);
    let read = |line: &[u8]| Answer::read(line, &view, setting.grid());
    let mut answer = read(line)?;
    // A malformed field is left out, so it is not written again.
    answer.thoughts.omissions.clear();
    assert_eq!(read(&read(line)?.write(&view)), Ok(answer));
    Ok(())
}
