//! `isnork dive`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use isnork_commands::exit;
use isnork_commands::output::{self, NewFile};
use isnork_dive::{Dive, DiveError, Frame, Outcome, Recorder};
use isnork_files::{NamedBoard, Trace};
use isnork_lab::Registry;
use isnork_snorkeler::{Rules, Setting, Strategy, Team, Values};
use isnork_viewer::Replay;
use scoring::Points;
use serde_json::json;

use crate::players::PlayerArgs;
use crate::{board, defaults, strategy};

/// Play one dive and print its score
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  isnork dive --board kraken -n 12 --seed 3
  isnork dive --params best.toml --set return_margin=20 --json
  isnork dive --rules classic --trace dive.csv --replay dive.html --open"
)]
pub struct Args {
    /// A file, a built-in board's name, or generated:K
    #[arg(long, default_value = defaults::BOARD)]
    board: PathBuf,
    /// Cells from the boat to each wall
    #[arg(short, default_value_t = defaults::D)]
    d: u32,
    /// The radius of sight, in cells
    #[arg(short, default_value_t = defaults::R)]
    r: f64,
    /// The number of snorkelers
    #[arg(short, default_value_t = defaults::N)]
    n: usize,
    /// The rule set
    #[arg(long, default_value_t, value_parser = strategy::rules_parser(), ignore_case = true)]
    rules: Rules,
    /// What each snorkeler who ends away from the boat costs
    #[arg(long, value_name = "POINTS", default_value_t = Setting::DEFAULT_RESCUE_PENALTY)]
    rescue_penalty: u32,
    /// A strategy's name, "exec:COMMAND" for a player in any language, or "course:CLASS PATH" for
    /// a Java player written for the course's simulator
    #[arg(long, default_value = defaults::STRATEGY)]
    strategy: String,
    /// A parameter file, such as a tuning run's best.toml
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set one parameter, after --params; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// The same seed gives the same creatures, whatever the strategy, n or r
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// Drop all letters
    #[arg(long)]
    mute: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write every snorkeler's and creature's cell in every minute, as CSV
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a page that replays the dive
    #[arg(
        long,
        value_name = "FILE",
        default_value_if("open", "true", "dive.html")
    )]
    replay: Option<PathBuf>,
    /// Open the replay in a browser; without --replay, it goes to dive.html
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    players: PlayerArgs,
}

/// What the options of `isnork dive` come to.
#[derive(Clone)]
#[non_exhaustive]
pub struct DiveSetup {
    /// The board.
    pub board: NamedBoard,
    /// The dive, with its setting and seed.
    pub dive: Dive,
    /// Whether every letter is dropped.
    pub muted: bool,
    /// The strategy.
    pub strategy: Arc<dyn Strategy>,
    /// Its values, with their cases.
    pub values: Values,
}

/// Checks the options, and reads the files that they name.
pub fn set_up(args: &Args, registry: &Registry) -> anyhow::Result<DiveSetup> {
    let setting = Setting::new(args.d, args.r, args.n)?
        .with_rules(args.rules)
        .with_rescue_penalty(args.rescue_penalty);
    let board = board::open(&args.board)?;
    let strategy = strategy::find(&args.strategy, registry, &args.players)?;
    let dive = Dive::new(&board.board, setting, args.seed).muted(args.mute);
    let (mut values, features) = (
        strategy.parameters(args.rules).defaults(),
        dive.briefing().features(),
    );
    isnork_commands::adjust(&mut values, args.params.as_deref(), &args.set, &features)?;
    Ok(DiveSetup {
        board,
        dive,
        muted: args.mute,
        strategy,
        values,
    })
}

pub fn run(args: &Args, registry: &Registry) -> anyhow::Result<()> {
    let DiveSetup {
        board,
        dive,
        strategy,
        values,
        ..
    } = set_up(args, registry)?;
    let values = values.resolve(&dive.briefing().features());
    let outcome = play(
        args,
        &board.name,
        &dive,
        &strategy.team(dive.briefing(), &values),
        &values,
    )?;
    if args.json {
        output::print(as_json(args, &board.name, &values, &outcome))
    } else {
        output::print(breakdown(args, &board.name, &outcome))
    }
}

/// Plays the dive, and writes the files that were asked for.
fn play(
    args: &Args,
    board: &str,
    dive: &Dive,
    team: &Team,
    values: &Values,
) -> anyhow::Result<Outcome> {
    let mut in_use: Vec<&Path> = [args.board.as_path()]
        .into_iter()
        .chain(args.params.as_deref())
        .collect();
    for path in [&args.trace, &args.replay].into_iter().flatten() {
        output::protect(path, in_use.iter().copied())?;
        in_use.push(path);
    }
    let trace_file = args.trace.as_deref().map(NewFile::create).transpose()?;
    let mut trace = trace_file.map(|file| Trace::new(dive, file));
    let mut replay = args.replay.as_ref().map(|_| {
        let facts = values
            .assignments()
            .into_iter()
            .chain(args.mute.then(|| "muted".to_owned()));
        facts.fold(
            Replay::new(dive, team).title(format!("{} on {board}", args.strategy)),
            Replay::fact,
        )
    });
    let mut record = |frame: &Frame| {
        trace.iter_mut().for_each(|trace| trace.minute(frame));
        replay.iter_mut().for_each(|replay| replay.minute(frame));
    };
    let played = match (&args.trace, &args.replay) {
        (None, None) => dive.play(team),
        _ => dive.play_recorded(team, &mut record),
    };
    let outcome = played.map_err(|error| match error {
        DiveError::TooLarge(_) => error.into(),
        _ => exit::failed(error),
    })?;
    if let (Some(trace), Some(path)) = (trace, &args.trace) {
        trace
            .finish()
            .and_then(NewFile::commit)
            .or_else(|error| output::write_failure(path, error))?;
    }
    if let (Some(replay), Some(path)) = (replay, &args.replay) {
        output::write_page(path, &replay.page(&outcome), args.open)?;
    }
    Ok(outcome)
}

fn share(outcome: &Outcome) -> Option<f64> {
    (outcome.ceiling > Points::ZERO).then(|| outcome.score.to_f64() / outcome.ceiling.to_f64())
}

fn breakdown(args: &Args, board: &str, outcome: &Outcome) -> String {
    let Args {
        strategy,
        rules,
        d,
        r,
        n,
        seed,
        ..
    } = args;
    let muted = if args.mute { ", muted" } else { "" };
    let not_reached = outcome.ceiling - outcome.earned - outcome.never_found;
    let share = share(outcome).map_or("no share: nothing on this board pays".to_owned(), |share| {
        format!("share {share:.3}")
    });
    let rows = [
        ("score", outcome.score, share),
        ("  earned", outcome.earned, String::new()),
        ("  danger", -outcome.danger, String::new()),
        (
            "  rescues",
            -outcome.rescue,
            format!("{} of {n} stranded", outcome.stranded),
        ),
        ("ceiling", outcome.ceiling, String::new()),
        ("  never found", outcome.never_found, String::new()),
        ("  found, but not by all", not_reached, String::new()),
    ];
    let rows = rows.map(|(label, points, remark)| {
        vec![label.to_owned(), format!("{:.2}", points.to_f64()), remark]
    });
    format!(
        "{strategy} on {board}, {rules} rules, d = {d}, r = {r}, n = {n}, seed {seed}{muted}\n\n{}",
        output::table(&rows, |column| column == 1)
    )
}

fn as_json(args: &Args, board: &str, values: &Values, outcome: &Outcome) -> serde_json::Value {
    let snorkelers = outcome.snorkelers.iter().map(|one| {
        json!({
            "score": one.score().to_f64(), "earned": one.earned.to_f64(), "danger": one.danger.to_f64(),
            "rescue": one.rescue.to_f64(), "x": one.end.x, "y": one.end.y,
        })
    });
    json!({
        "strategy": args.strategy, "parameters": values, "board": board, "rules": args.rules.name(),
        "rules_version": isnork_dive::RULES_VERSION, "d": args.d, "r": args.r, "n": args.n,
        "rescue_penalty": args.rescue_penalty, "seed": args.seed, "mute": args.mute,
        "score": outcome.score.to_f64(), "ceiling": outcome.ceiling.to_f64(), "share": share(outcome),
        "stranded": outcome.stranded, "earned": outcome.earned.to_f64(), "danger": outcome.danger.to_f64(),
        "rescue": outcome.rescue.to_f64(), "never_found": outcome.never_found.to_f64(),
        "snorkelers": snorkelers.collect::<Vec<_>>(),
    })
}
