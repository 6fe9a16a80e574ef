//! Tests that call the commands as Rust functions, as the Python package does.

use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};

use isnork::commands::{self, Event, Monitor, Options};
use isnork::lab::{Registry, strategies};
use isnork::{DiveRequest, Isnork};
use serde_json::{Value, json};

use crate::support::Folder;

/// Builds a request from a JSON object, whose keys are the names of the request's options.
fn keywords<T: clap::Args + serde::Serialize + serde::de::DeserializeOwned>(
    given: Value,
) -> anyhow::Result<T> {
    commands::from_keywords(given.as_object().unwrap())
}

#[test]
fn a_stopped_call_resumes_to_what_the_command_prints() {
    let folder = Folder::new();
    let out = folder.join("called");
    let call = |monitor: &Monitor| {
        let request =
            json!({"strategy": ["random", "idle"], "seeds": 5, "resume": true, "out": out});
        let mut game = Isnork::new(commands::defaults(), Registry::default(), monitor);
        commands::tournament(&mut game, keywords(request).unwrap(), monitor).unwrap()
    };

    let stopped = Monitor::new(drop);
    stopped.stop.store(true, Ordering::SeqCst);
    assert!(!call(&stopped).is_finished());

    let (sender, events) = mpsc::channel();
    let completed = call(&Monitor::new(move |event| sender.send(event).unwrap()));
    let printed = folder
        .run("tournament --strategy random,idle --seeds 5")
        .stdout;
    // The returned text has escape codes for bold, which the command omits when it prints to a pipe.
    let text = completed
        .text()
        .replace("\x1b[1m", "")
        .replace("\x1b[0m", "");
    assert!(
        text.starts_with(printed.split_once("Results are in").unwrap().0),
        "{text}"
    );

    let events: Vec<Event> = events.try_iter().collect();
    assert_eq!(events[0], Event::Started(out));
    assert!(matches!(
        events.last(),
        Some(Event::Progress {
            done: 10,
            total: Some(10),
            ..
        })
    ));
}

#[test]
fn keywords_are_checked_as_options_are() {
    let refusal = |given| format!("{:#}", keywords::<isnork::Scenarios>(given).err().unwrap());
    assert!(refusal(json!({"n": [-1]})).starts_with("n=[-1]: invalid value"));
    assert!(refusal(json!({"turn_limit": 0})).contains("above 0"));
    assert_eq!(refusal(json!({"budget": 9})), "budget= does not apply here");
    assert_eq!(
        refusal(json!({"suite": "builtin", "n": [2]})),
        "suite= cannot be used with n="
    );
    let scenarios: isnork::Scenarios = keywords(json!({"minimise": true})).unwrap();
    assert_eq!(scenarios.to_json().unwrap()["script"]["minimise"], true);
}

#[test]
fn a_loader_supplies_only_the_strategies_that_are_missing() {
    let registry = Registry::default().with_loader(|name| match name {
        "idle" | "broken" => Some(Err("it has sunk".into())),
        "misnamed" => Some(Ok(Arc::new(strategies::Idle))),
        _ => None,
    });
    let find = |name| {
        let request: DiveRequest = keywords(json!({"strategy": name})).unwrap();
        match request.set_up(&registry, &Monitor::new(drop)) {
            Ok(setup) => setup.strategy.name().to_owned(),
            Err(error) => error.to_string(),
        }
    };
    assert_eq!(find("idle"), "idle");
    assert_eq!(find("broken"), "broken: it has sunk");
    assert!(find("misnamed").starts_with("there is no strategy"));
    assert!(find("other").starts_with("there is no strategy"));
}
