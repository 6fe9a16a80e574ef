//! `isnork dive`, which plays one dive, prints its score, and can write a trace and a replay.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use isnork_commands::files::{NewFile, protect, write_failure, write_file};
use isnork_commands::terminal::output;
use isnork_commands::{Error, Event, Monitor, failed};
use isnork_dive::{Dive, DiveError, Ending, Frame, Outcome, Recorder};
use isnork_files::{NamedBoard, Trace};
use isnork_lab::{CAUSES, Registry, non_starting_team};
use isnork_snorkeler::{Printout, Rules, Setting, Strategy, Team, Values};
use isnork_text::spelling::switch;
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
    /// A board file, the name of a built-in board, or generated:K for the random board of seed K
    #[arg(long, default_value = defaults::BOARD)]
    board: PathBuf,
    /// The distance from the boat to each wall, in cells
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
    /// The penalty for each snorkeler who ends the dive away from the boat
    #[arg(long, value_name = "POINTS", default_value_t = Setting::DEFAULT_RESCUE_PENALTY)]
    rescue_penalty: u32,
    /// A strategy's name, "exec:COMMAND" for a player in any language, or "course:CLASS PATH" for
    /// a Java player written for the course's simulator
    #[arg(long, default_value = defaults::STRATEGY)]
    strategy: String,
    /// A parameter file, such as a tuning run's best.toml
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set one parameter, overriding --params; can be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// A TOML file whose [[parameters]] tables say which fields of a "course:" player are parameters
    #[arg(long, value_name = "FILE")]
    space: Option<PathBuf>,
    /// The dive's seed. A seed gives the same creatures for any strategy, n and r
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// Deliver no letters, so that the snorkelers cannot talk
    #[arg(long)]
    mute: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write a CSV file with the position of every snorkeler and creature in every minute
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a web page that replays the dive, even if the player fails
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Open the replay in a browser. Without --replay, the page is written to dive.html
    #[arg(long)]
    open: bool,
    /// Whether to return the replay in [`PlayedDive::replay`], even if no file is written.
    #[arg(skip)]
    record: bool,
    #[command(flatten)]
    players: PlayerArgs,
}

/// Everything that is needed to play the dive that a [`DiveRequest`] describes.
#[derive(Clone)]
#[non_exhaustive]
pub struct DiveSetup {
    /// The board, with its name and source.
    pub board: NamedBoard,
    /// The dive, with its setting and seed.
    pub dive: Dive,
    /// Whether every letter is dropped.
    pub muted: bool,
    /// The strategy that the team plays.
    pub strategy: Arc<dyn Strategy>,
    /// The values of the strategy's parameters, including any cases (values that apply only to some
    /// scenarios) from a parameter file.
    pub values: Values,
}

/// A dive that has been played.
#[non_exhaustive]
pub struct PlayedDive {
    /// The board, setting, strategy and values that were played.
    pub setup: DiveSetup,
    /// The dive's score and its breakdown.
    pub outcome: Outcome,
    /// The HTML page that replays the dive, if the request asked for a replay.
    pub replay: Option<String>,
}

impl DiveRequest {
    /// Checks the options, reads the files that they name, and finds or starts the strategy.
    pub fn set_up(&self, registry: &Registry, monitor: &Monitor) -> anyhow::Result<DiveSetup> {
        let (board, dive) = self.prepare(monitor)?;
        let strategy = self.find_strategy(registry, monitor)?;
        self.complete(board, dive, strategy)
    }

    /// Opens the board, and creates the dive from the setting and the seed.
    fn prepare(&self, monitor: &Monitor) -> anyhow::Result<(NamedBoard, Dive)> {
        let setting = Setting::new(self.d, self.r, self.n)?
            .with_rules(self.rules.parse()?)
            .with_rescue_penalty(self.rescue_penalty);
        let board = NamedBoard::open(&self.board)?;
        for warning in &board.warnings {
            monitor.warn(warning);
        }
        let dive = Dive::new(&board.board, setting, self.seed).muted(self.mute);
        Ok((board, dive))
    }

    /// Looks the strategy up, or starts it if it is a player in another process.
    fn find_strategy(
        &self,
        registry: &Registry,
        monitor: &Monitor,
    ) -> anyhow::Result<Arc<dyn Strategy>> {
        let players = self.players.with_space(self.space.as_deref())?;
        let strategy = strategy::find(&self.strategy, registry, &players, monitor)?;
        let limited = strategy.with_time_limits(players.time_limits());
        Ok(limited.unwrap_or(strategy))
    }

    /// Applies `--params` and `--set` to the strategy's default values, and bundles the resulting
    /// values with the board, the dive and the strategy.
    fn complete(
        &self,
        board: NamedBoard,
        dive: Dive,
        strategy: Arc<dyn Strategy>,
    ) -> anyhow::Result<DiveSetup> {
        let mut values = strategy
            .parameters(dive.briefing().setting().rules())
            .defaults();
        let features = dive.briefing().features();
        isnork_commands::adjust(&mut values, self.params.as_deref(), &self.set, &features)?;
        Ok(DiveSetup {
            board,
            dive,
            muted: self.mute,
            strategy,
            values,
        })
    }

    /// Returns an error if the trace file or the replay file would overwrite one of the dive's
    /// input files, or if both have the same path. `strategy` is `None` if the player did not
    /// start.
    fn protect_inputs(&self, strategy: Option<&dyn Strategy>) -> anyhow::Result<()> {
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

    /// Returns an empty replay, ready to record `team` playing `dive`. The replay lists `values` as
    /// the team's parameter values.
    fn recorder(&self, board: &NamedBoard, dive: &Dive, team: &Team, values: &Values) -> Replay {
        let mut replay =
            Replay::new(dive, team).title(format!("{} on {}", self.strategy, board.name));
        for assignment in values.assignments() {
            replay = replay.fact(assignment);
        }
        if self.mute {
            replay = replay.fact("muted");
        }
        replay
    }

    /// Renders the replay as an HTML page, and returns the HTML. The page is also written to a file
    /// if `--replay` or `--open` was given.
    fn save_replay(
        &self,
        mut replay: Replay,
        ending: &Ending,
        monitor: &Monitor,
    ) -> anyhow::Result<String> {
        if let Some(failure) = &ending.failure {
            replay = replay.failed(failure.minute, failure.error.to_string());
        }
        let page = replay.page(&ending.outcome);
        if let Some(path) = self.page() {
            write_file(path, &page)?;
            monitor.send(Event::Note(format!("Wrote {}", path.display())));
        }
        Ok(page)
    }

    /// Returns the path to which the replay is written, if the request asks for a file.
    pub fn page(&self) -> Option<&Path> {
        match &self.replay {
            Some(file) => Some(file),
            None if self.open => Some(Path::new("dive.html")),
            None => None,
        }
    }

    /// Returns the path of the replay if `--open` asks to show it in a browser.
    pub fn page_to_open(&self) -> Option<&Path> {
        if self.open { self.page() } else { None }
    }
}

/// The recorders that a request asks for, which watch the same dive.
struct Recorders<W: Write> {
    trace: Option<Trace<W>>,
    replay: Option<Replay>,
}

impl<W: Write> Recorder for Recorders<W> {
    fn minute(&mut self, frame: &Frame) {
        if let Some(trace) = &mut self.trace {
            trace.minute(frame);
        }
        if let Some(replay) = &mut self.replay {
            replay.minute(frame);
        }
    }

    fn reads_thoughts(&self) -> bool {
        self.replay.is_some()
    }

    fn printout(&mut self, snorkeler: usize, printout: Printout) {
        if let Some(replay) = &mut self.replay {
            replay.printout(snorkeler, printout);
        }
    }
}

/// Says whether a dive was played to its end or the player failed. In both cases, any replay that
/// was asked for has been written.
enum Attempt {
    Finished(Box<PlayedDive>),
    /// The player failed, at start-up or during the dive.
    Failed(anyhow::Error),
}

/// Plays one dive, and writes the files that were asked for.
///
/// A player's failure is an error. The replay is written all the same, and says when and why the
/// player failed.
pub fn dive(
    request: &DiveRequest,
    registry: &Registry,
    monitor: &Monitor,
) -> anyhow::Result<PlayedDive> {
    match attempt(request, registry, monitor)? {
        Attempt::Finished(played) => Ok(*played),
        Attempt::Failed(error) => Err(error),
    }
}

/// Runs `isnork dive`: plays the dive, opens its replay if that was asked for, and prints its score.
pub(crate) fn run(
    request: &DiveRequest,
    registry: &Registry,
    monitor: &Monitor,
) -> anyhow::Result<()> {
    let attempt = attempt(request, registry, monitor)?;
    if let Some(page) = request.page_to_open() {
        output::open_page(page);
    }
    match attempt {
        Attempt::Failed(error) => Err(error),
        Attempt::Finished(played) if request.json => output::print(played.to_json()),
        Attempt::Finished(played) => {
            output::print(breakdown(request, &played.setup.board, &played.outcome))
        }
    }
}

/// Plays the requested dive, and writes its trace and replay files if the request asks for them.
///
/// A player's failure is an [`Attempt::Failed`]. An `Err` means bad input or a fault of the machine,
/// and then no replay is written.
fn attempt(
    request: &DiveRequest,
    registry: &Registry,
    monitor: &Monitor,
) -> anyhow::Result<Attempt> {
    let (board, dive) = request.prepare(monitor)?;

    let strategy = match request.find_strategy(registry, monitor) {
        Ok(strategy) => strategy,
        Err(error)
            if request.page().is_some()
                && matches!(error.downcast_ref(), Some(Error::Failed(_))) =>
        {
            // The player did not start. Its replay shows the team on the boat, and the reason.
            request.protect_inputs(None)?;
            let team = non_starting_team(error.to_string());
            let mut replay = request.recorder(&board, &dive, &team, &Values::default());
            let ending = dive.play_out(&team, Some(&mut replay))?;
            request.save_replay(replay, &ending, monitor)?;
            return Ok(Attempt::Failed(error));
        }
        Err(error) => return Err(error),
    };

    let mut setup = request.complete(board, dive, strategy)?;
    request.protect_inputs(Some(&*setup.strategy))?;
    let dive = &setup.dive;
    setup.values = setup.values.resolve(&dive.briefing().features());
    let team = setup.strategy.team(dive.briefing(), &setup.values);

    let trace_file = request.trace.as_deref().map(NewFile::create).transpose()?;
    let mut recorders = Recorders {
        trace: trace_file.map(|file| Trace::new(dive, file)),
        replay: None,
    };
    if request.record || request.page().is_some() {
        recorders.replay = Some(request.recorder(&setup.board, dive, &team, &setup.values));
    }
    let played = if recorders.trace.is_none() && recorders.replay.is_none() {
        dive.play_out(&team, None)
    } else {
        dive.play_out(&team, Some(&mut recorders))
    };
    let Recorders { trace, replay } = recorders;
    let ending = played.map_err(|error| match error {
        DiveError::TooLarge(_) => error.into(),
        _ => failed(error),
    })?;

    if let Some(warning) = setup.strategy.take_warning() {
        monitor.warn(format_args!("the player {warning}"));
    }
    // The message of a failure already quotes what the player printed.
    if ending.failure.is_none() && setup.strategy.has_unshown_output() {
        monitor.send(Event::Note(format!(
            "The player printed something that is not shown. To see it, add {}, or add {} and \
             select a snorkeler in the replay.",
            switch("--show-stderr"),
            switch("--open")
        )));
    }

    // A trace cannot show a failure. After one, the team stands still, and a reader would take that
    // for the player's own choice. So the trace of a failed dive is not kept.
    if ending.failure.is_none()
        && let (Some(trace), Some(path)) = (trace, &request.trace)
    {
        let written = trace.finish().and_then(NewFile::commit);
        written.or_else(|error| write_failure(path, error))?;
    }
    let replay = match replay {
        Some(replay) => Some(request.save_replay(replay, &ending, monitor)?),
        None => None,
    };

    Ok(match ending.failure {
        Some(failure) => Attempt::Failed(failed(failure.error)),
        None => Attempt::Finished(Box::new(PlayedDive {
            setup,
            outcome: ending.outcome,
            replay,
        })),
    })
}

/// Returns the score as a fraction of the ceiling, or `None` if the ceiling is zero.
fn share(outcome: &Outcome) -> Option<f64> {
    if outcome.ceiling > Points::ZERO {
        Some(outcome.score.to_f64() / outcome.ceiling.to_f64())
    } else {
        None
    }
}

/// Returns the text that `isnork dive` prints: a heading, the score's parts and the largest losses.
fn breakdown(request: &DiveRequest, board: &NamedBoard, outcome: &Outcome) -> String {
    let DiveRequest {
        strategy,
        rules,
        d,
        r,
        n,
        seed,
        ..
    } = request;
    let muted = if request.mute { ", muted" } else { "" };
    let heading = format!(
        "{strategy} on {}, {rules} rules, d = {d}, r = {r}, n = {n}, seed {seed}{muted}",
        board.name
    );

    let table = score_table(outcome, *n);
    let losses = largest_losses(board, outcome);
    let text = format!("{heading}\n\n{table}\n{losses}");
    text.trim_end().to_owned()
}

/// Returns a table of the score and the ceiling, each with its parts.
fn score_table(outcome: &Outcome, team_size: usize) -> String {
    let not_reached = outcome.ceiling - outcome.earned - outcome.never_found;
    let share = match share(outcome) {
        Some(share) => format!("share {share:.3}"),
        None => "no share: nothing on this board pays".to_owned(),
    };
    let rows = [
        ("score", outcome.score, share),
        ("  earned", outcome.earned, String::new()),
        ("  danger", -outcome.danger, String::new()),
        (
            "  rescues",
            -outcome.rescue,
            format!("{} of {team_size} stranded", outcome.stranded),
        ),
        ("ceiling", outcome.ceiling, String::new()),
        ("  never found", outcome.never_found, String::new()),
        ("  found, but not by all", not_reached, String::new()),
    ];
    let rows = rows.map(|(label, points, remark)| {
        vec![label.to_owned(), format!("{:.2}", points.to_f64()), remark]
    });
    isnork_commands::table("<><", &rows)
}

/// Returns a sentence for each of the largest losses of points in the dive, with its size and
/// cause. Each sentence starts with a line break.
fn largest_losses(board: &NamedBoard, outcome: &Outcome) -> String {
    let mut losses = outcome.losses.clone();
    losses.sort_by_key(|loss| std::cmp::Reverse(loss.points));

    let mut sentences = String::new();
    for loss in losses.iter().take(Losses::SHOWN) {
        let species = match loss.species {
            Some(index) => board.board.species()[index]
                .name
                .replace(char::is_control, " "),
            None => String::new(),
        };
        let (_, template) = CAUSES[loss.cause as usize];
        let phrase = template.replace("{}", &species);
        sentences += &format!("\nIt lost {} by {phrase}.", loss.points);
    }
    sentences
}

impl PlayedDive {
    /// Returns the JSON object that `isnork dive --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let Self { setup, outcome, .. } = self;
        let setting = setup.dive.briefing().setting();
        let mut snorkelers = Vec::new();
        for snorkeler in &outcome.snorkelers {
            snorkelers.push(json!({
                "score": snorkeler.score().to_f64(),
                "earned": snorkeler.earned.to_f64(),
                "danger": snorkeler.danger.to_f64(),
                "rescue": snorkeler.rescue.to_f64(),
                "x": snorkeler.end.x,
                "y": snorkeler.end.y,
            }));
        }

        json!({
            "strategy": setup.strategy.name(),
            "parameters": setup.values,
            "board": setup.board.name,
            "rules": setting.rules().name(),
            "rules_version": isnork_dive::RULES_VERSION,
            "d": setting.d(),
            "r": setting.r(),
            "n": setting.n(),
            "rescue_penalty": setting.rescue_penalty(),
            "seed": setup.dive.seed(),
            "mute": setup.muted,
            "score": outcome.score.to_f64(),
            "ceiling": outcome.ceiling.to_f64(),
            "share": share(outcome),
            "stranded": outcome.stranded,
            "earned": outcome.earned.to_f64(),
            "danger": outcome.danger.to_f64(),
            "rescue": outcome.rescue.to_f64(),
            "never_found": outcome.never_found.to_f64(),
            "snorkelers": snorkelers,
        })
    }
}
