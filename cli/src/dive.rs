//! `isnork dive`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use isnork_commands::files::{NewFile, protect, write_failure, write_file};
use isnork_commands::terminal::output;
use isnork_commands::{Event, Monitor, failed};
use isnork_dive::{Dive, DiveError, Frame, Outcome, Recorder};
use isnork_files::{NamedBoard, Trace};
use isnork_lab::{CAUSES, Registry};
use isnork_snorkeler::{Rules, Setting, Strategy, Values};
use isnork_tournament::Losses;
use isnork_viewer::Replay;
use scoring::Points;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::players::PlayerArgs;
use crate::{defaults, strategy};

/// Play one dive and print its score
#[derive(clap::Args, Serialize, Deserialize)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  isnork dive --board kraken -n 12 --seed 3
  isnork dive --params best.toml --set return_margin=20 --json
  isnork dive --rules classic --trace dive.csv --replay dive.html --open"
)]
pub struct DiveRequest {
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
    #[arg(long, default_value_t = Rules::default().to_string(), value_parser = strategy::rules_parser(), ignore_case = true)]
    rules: String,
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
    /// The fields of a "course:" player that are its parameters, as [[parameters]] tables in TOML
    #[arg(long, value_name = "FILE")]
    space: Option<PathBuf>,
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
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Open the replay in a browser; without --replay, it goes to dive.html
    #[arg(long)]
    open: bool,
    /// Whether the result has the page of its replay.
    #[arg(skip)]
    record: bool,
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

/// A dive that has been played.
#[non_exhaustive]
pub struct PlayedDive {
    /// Who played it, and where.
    pub setup: DiveSetup,
    /// Its score, and what that came from.
    pub outcome: Outcome,
    /// The page that replays it, if one was asked for.
    pub replay: Option<String>,
}

impl DiveRequest {
    /// Checks the options, and reads the files that they name.
    pub fn set_up(&self, registry: &Registry, monitor: &Monitor) -> anyhow::Result<DiveSetup> {
        let rules = self.rules.parse()?;
        let setting = Setting::new(self.d, self.r, self.n)?
            .with_rules(rules)
            .with_rescue_penalty(self.rescue_penalty);
        let board = NamedBoard::open(&self.board)?;
        board.warnings.iter().for_each(|it| monitor.warn(it));
        let players = self.players.with_space(self.space.as_deref())?;
        let strategy = strategy::find(&self.strategy, registry, &players, monitor)?;
        let dive = Dive::new(&board.board, setting, self.seed).muted(self.mute);
        let (mut values, features) = (
            strategy.parameters(rules).defaults(),
            dive.briefing().features(),
        );
        isnork_commands::adjust(&mut values, self.params.as_deref(), &self.set, &features)?;
        Ok(DiveSetup {
            board,
            dive,
            muted: self.mute,
            strategy,
            values,
        })
    }

    /// Refuses a trace or a replay that would overwrite an input of the dive, or the other output.
    fn protect_inputs(&self, strategy: &dyn Strategy) -> anyhow::Result<()> {
        let outputs: Vec<&Path> = self
            .trace
            .as_deref()
            .into_iter()
            .chain(self.page())
            .collect();
        if outputs.is_empty() {
            return Ok(());
        }
        let mut in_use = strategy::input_files(&self.strategy, strategy, &self.players)?;
        in_use.push(self.board.clone());
        in_use.extend(self.params.clone());
        in_use.extend(self.space.clone());
        for output in outputs {
            protect(output, in_use.iter().map(PathBuf::as_path))?;
            in_use.push(output.to_owned());
        }
        Ok(())
    }

    /// The file for the replay.
    pub fn page(&self) -> Option<&Path> {
        self.replay
            .as_deref()
            .or(self.open.then_some("dive.html".as_ref()))
    }

    /// The page that is to be opened in a browser.
    pub fn page_to_open(&self) -> Option<&Path> {
        self.page().filter(|_| self.open)
    }
}

/// Plays one dive, and writes the files that were asked for.
pub fn dive(
    request: &DiveRequest,
    registry: &Registry,
    monitor: &Monitor,
) -> anyhow::Result<PlayedDive> {
    let mut setup = request.set_up(registry, monitor)?;
    request.protect_inputs(&*setup.strategy)?;
    let dive = &setup.dive;
    setup.values = setup.values.resolve(&dive.briefing().features());
    let team = setup.strategy.team(dive.briefing(), &setup.values);
    let trace_file = request.trace.as_deref().map(NewFile::create).transpose()?;
    let mut trace = trace_file.map(|file| Trace::new(dive, file));
    let mut replay = (request.record || request.page().is_some()).then(|| {
        let replay =
            Replay::new(dive, &team).title(format!("{} on {}", request.strategy, setup.board.name));
        let facts = setup.values.assignments().into_iter();
        facts
            .chain(request.mute.then(|| "muted".to_owned()))
            .fold(replay, Replay::fact)
    });
    let played = match (&trace, &replay) {
        (None, None) => dive.play(&team),
        _ => dive.play_recorded(&team, &mut |frame: &Frame| {
            trace.iter_mut().for_each(|trace| trace.minute(frame));
            replay.iter_mut().for_each(|replay| replay.minute(frame));
        }),
    };
    let outcome = played.map_err(|error| match error {
        DiveError::TooLarge(_) => error.into(),
        _ => failed(error),
    })?;
    if let (Some(trace), Some(path)) = (trace, &request.trace) {
        (trace.finish().and_then(NewFile::commit)).or_else(|error| write_failure(path, error))?;
    }
    let replay = replay.map(|it| it.page(&outcome));
    if let (Some(page), Some(path)) = (&replay, request.page()) {
        write_file(path, page)?;
        monitor.send(Event::Note(format!("Wrote {}", path.display())));
    }
    Ok(PlayedDive {
        setup,
        outcome,
        replay,
    })
}

pub(crate) fn print(request: &DiveRequest, played: &PlayedDive) -> anyhow::Result<()> {
    request
        .page_to_open()
        .into_iter()
        .for_each(output::open_page);
    match request.json {
        true => output::print(played.to_json()),
        false => output::print(breakdown(request, &played.setup.board, &played.outcome)),
    }
}

fn share(outcome: &Outcome) -> Option<f64> {
    (outcome.ceiling > Points::ZERO).then(|| outcome.score.to_f64() / outcome.ceiling.to_f64())
}

fn breakdown(args: &DiveRequest, board: &NamedBoard, outcome: &Outcome) -> String {
    let DiveRequest {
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
    let mut losses = outcome.losses.clone();
    losses.sort_by_key(|it| std::cmp::Reverse(it.points));
    let losses = String::from_iter(losses.iter().take(Losses::SHOWN).map(|loss| {
        let species = loss
            .species
            .map_or("", |it| &board.board.species()[it].name);
        let phrase = CAUSES[loss.cause as usize]
            .1
            .replace("{}", &species.replace(char::is_control, " "));
        format!("\nIt lost {} by {phrase}.", loss.points)
    }));
    let text = format!(
        "{strategy} on {}, {rules} rules, d = {d}, r = {r}, n = {n}, seed {seed}{muted}\n\n{}\n{losses}",
        board.name,
        isnork_commands::table("<><", &rows)
    );
    text.trim_end().to_owned()
}

impl PlayedDive {
    /// What `isnork dive --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let Self { setup, outcome, .. } = self;
        let setting = setup.dive.briefing().setting();
        let snorkelers = outcome.snorkelers.iter().map(|one| {
        json!({
            "score": one.score().to_f64(), "earned": one.earned.to_f64(), "danger": one.danger.to_f64(),
            "rescue": one.rescue.to_f64(), "x": one.end.x, "y": one.end.y,
        })
    });
        json!({
            "strategy": setup.strategy.name(), "parameters": setup.values, "board": setup.board.name, "rules": setting.rules().name(),
            "rules_version": isnork_dive::RULES_VERSION, "d": setting.d(), "r": setting.r(), "n": setting.n(),
            "rescue_penalty": setting.rescue_penalty(), "seed": setup.dive.seed(), "mute": setup.muted,
            "score": outcome.score.to_f64(), "ceiling": outcome.ceiling.to_f64(), "share": share(outcome),
            "stranded": outcome.stranded, "earned": outcome.earned.to_f64(), "danger": outcome.danger.to_f64(),
            "rescue": outcome.rescue.to_f64(), "never_found": outcome.never_found.to_f64(),
            "snorkelers": snorkelers.collect::<Vec<_>>(),
        })
    }
}
