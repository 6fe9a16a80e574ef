//! Plays a problem's dives for the other tuners, which `peers.py` drives.
//!
//! The first line of output is JSON, with the searched parameters, their start values and the number
//! of scenarios. Each line of input then gets one number in reply:
//!
//! - `play SEED NAME=VALUE ...` plays one dive in every scenario, and gives the share.
//! - `score RUN NAME=VALUE ...` gives the part of the known gain that the values have.

use anyhow::{Result, bail};
use serde_json::json;

use crate::problems::{Problem, Start};

/// The number of fresh dives that score an answer.
const SCORING_DIVES: u64 = 1000;

/// Answers requests until the input ends.
pub fn serve(problem: &Problem, start: Start) -> Result<()> {
    let game = problem.game(start)?;
    let parameters: Vec<_> = game
        .start
        .values
        .iter()
        .filter(|(parameter, _)| !parameter.is_minor)
        .map(|(parameter, value)| json!({ "declaration": parameter, "start": value }))
        .collect();
    let introduction = json!({
        "group": problem.group,
        "parameters": parameters,
        "scenarios": game.scenarios(),
    });
    println!("{introduction}");

    for line in std::io::stdin().lines() {
        let line = line?;
        let words: Vec<&str> = line.split_whitespace().collect();
        let [request, number, assignments @ ..] = &words[..] else {
            bail!("`{line}` is no request");
        };
        let mut values = game.start.values.clone();
        for assignment in assignments {
            values.assign(assignment)?;
        }
        let reply = match *request {
            "play" => game.share(&values, number.parse()?, 1),
            "score" => problem.figure(&game, start, &values, number.parse()?, SCORING_DIVES),
            _ => bail!("`{request}` is no request"),
        };
        println!("{reply}");
    }
    Ok(())
}
