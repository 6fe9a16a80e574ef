//! Feeds the same bytes to both readers: as a host's lines to `serve`, and as a player's answers.

#![no_main]

// The host's reader is private, and a process for each input would be far too slow.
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

fn check_message(message: &str) {
    assert!(
        message.chars().count() < 400 && !message.contains(char::is_control),
        "{message:?}"
    );
}

/// Whatever a player may declare must survive a parameter file.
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

/// Whatever is read must mean the same when it is written again.
fn read_action(line: &[u8]) -> Result<(), Flaw> {
    let (setting, mut history) = (Setting::new(9, 3.0, 1).unwrap(), History::new(1));
    history.record_cells(&[Cell::BOAT]);
    let view = View::new(&setting, &history, 0, 0);
    let read = |line: &[u8]| Answer::read(line, &view, setting.grid());
    assert_eq!(read(&read(line)?.write(&view)), read(line));
    Ok(())
}
