//! Commands as calls from another program.

use std::ffi::OsString;
use std::sync::Arc;

use isnork::Cli;
use isnork::lab::{Registry, strategies};
use isnork_commands::{CallError, Caller, Event};

use crate::Folder;

fn words(line: &str) -> Vec<OsString> {
    line.split_whitespace().map(Into::into).collect()
}

#[test]
fn a_stopped_call_resumes_to_what_the_command_prints() {
    const LINE: &str = "tournament --strategy random,idle --seeds 5";
    let folder = Folder::new();
    let out = folder.0.path().join("called");
    let call = |caller: &Caller| {
        let line = [words(LINE), words("--resume --out"), vec![(&out).into()]];
        caller.run(|| Cli::new().call(&line.concat()))
    };
    let (stopped, _) = Caller::new();
    stopped.stop();
    assert_eq!(call(&stopped), Err(CallError::Interrupted));

    let (caller, events) = Caller::new();
    assert_eq!(call(&caller), Ok(()));
    let (events, printed) = (Vec::from_iter(events.try_iter()), folder.run(LINE).out);
    let (ranking, _) = printed.split_once("\n\nResults").unwrap();
    let (done, total, unit) = (10, Some(10), "dives".to_owned());
    assert_eq!(events[0], Event::Folder(out));
    assert!(events.contains(&Event::Progress { done, total, unit }));
    assert!(events.contains(&Event::Printed(ranking.to_owned())));
}

#[test]
fn a_refused_call_has_the_commands_message() {
    for line in ["dive --boord reef", "dive -n x", "dive --strategy pid"] {
        let ended = Caller::new().0.run(|| Cli::new().call(&words(line)));
        let Err(CallError::BadInput(message)) = ended else {
            panic!("{line}: {ended:?}");
        };
        let printed = Folder::new().exits(2, line).err.replace("\n\n", "\n");
        assert!(printed.starts_with(&format!("error: {message}\n")));
        assert!(!message.contains("Usage") && !message.contains("--help"));
    }
}

#[test]
fn a_loader_supplies_only_the_strategies_that_are_missing() {
    let registry = Registry::default().with_loader(|name| match name {
        "idle" | "broken" => Some(Err("it has sunk".into())),
        "misnamed" => Some(Ok(Arc::new(strategies::Idle))),
        _ => None,
    });
    let cli = Cli::new().with_registry(registry);
    let find = |name| {
        let setup = cli.set_up_dive(&words(&format!("--strategy {name}")));
        setup.map_or_else(|error| error.to_string(), |it| it.strategy.name().into())
    };
    assert_eq!(find("idle"), "idle");
    assert_eq!(find("broken"), "broken: it has sunk");
    assert!(find("misnamed").starts_with("there is no strategy"));
    assert!(find("other").starts_with("there is no strategy"));
}
