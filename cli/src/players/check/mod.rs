//! `isnork check-player`.

mod advice;
mod cases;
mod log;

use std::fmt::Display;
use std::path::PathBuf;

use anstyle::AnsiColor;
use anyhow::{anyhow, ensure};
use isnork_bridge::{PROTOCOL_VERSION, Player, StartError};
use isnork_commands::terminal::output;
use isnork_commands::{Monitor, Purpose, failed, program};
use isnork_dive::DiveError;
use isnork_files::Suite;
use isnork_lab::{PlayerKind, Registry};
use isnork_snorkeler::{Rules, Strategy};
use isnork_tournament::{Candidate, shell_quote};

use self::cases::Case;
use self::log::Log;
use super::{PlayerArgs, exec};

/// Find out what is wrong with a player in another language
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork check-player \"python3 my_player.py\"
  isnork check-player --turn-limit 0.1 \"java -cp classes MyPlayer\"
  isnork check-player \"course:isnork.g1.MyPlayer src\" --suite class.toml --sandbox

Exits with 1 if a check fails. Without --sandbox, the player runs with your rights.")]
pub struct Args {
    /// The command that runs the player, with or without exec: before it; or "course:CLASS PATH"
    #[arg(required_unless_present = "strategy")]
    command: Vec<String>,
    /// The same, as other commands take it
    #[arg(long, value_name = "exec:COMMAND", conflicts_with = "command")]
    strategy: Option<String>,
    /// Play each scenario of this suite once, in place of the built-in dives
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// The rule set for the suite [default: its own]
    #[arg(long, requires = "suite", value_parser = crate::strategy::rules_parser(), ignore_case = true)]
    rules: Option<String>,
    /// The fields of a "course:" player that are its parameters
    #[arg(long, value_name = "FILE")]
    space: Option<PathBuf>,
    #[command(flatten)]
    players: PlayerArgs,
}

impl Args {
    fn command(&self) -> String {
        match (&self.strategy, self.command.as_slice()) {
            (Some(whole), _) | (None, [whole]) => whole.clone(),
            (None, words) => words
                .iter()
                .map(|word| shell_quote(word))
                .collect::<Vec<_>>()
                .join(" "),
        }
    }
}

pub fn run(args: &Args, registry: &Registry, monitor: &Monitor) -> anyhow::Result<()> {
    let command = args.command();
    ensure!(
        registry.get(&command).is_err(),
        "`{command}` is built in; to check it over the protocol, give \"{} serve-player --strategy {command}\"",
        program()
    );
    let mut suite = args.suite.as_ref().map(Suite::open).transpose()?;
    if let Some(rules) = &args.rules {
        let rules = [rules.parse()?];
        suite = suite.map(|it| it.with_rules(&rules)).transpose()?;
    }
    let players = &args.players.with_space(args.space.as_deref())?;
    let prefix = if PlayerKind::of(&command).is_program() {
        ""
    } else {
        Player::PREFIX
    };
    let mut check = Check {
        entry: exec::alone(&format!("{prefix}{command}"), players)?,
        players,
        monitor,
        failures: 0,
    };
    check.all(suite.as_ref())?;
    match check.failures {
        0 => output::print("\nThe player is ready for dives, tournaments and tuning."),
        1 => Err(failed(anyhow!("1 check failed"))),
        failures => Err(failed(anyhow!("{failures} checks failed"))),
    }
}

/// A player that fails so many dives is asked no more.
const MOST_FAILED_DIVES: usize = 3;

// What a replay shows if it is the same, and if it is not.
const UNREPEATABLE: [&str; 2] = [
    "acts the same in a second run",
    "The same dive gives different results in two runs. Take all randomness from the dive's \
    `key`, and don't depend on the clock, on threads or on the order of a hash set.",
];
const CARRIES_STATE: [&str; 2] = [
    "acts the same after other dives",
    "A dive depends on the dives before it. Processes are kept between dives, so start \
    afresh at each `dive` message, the random generator included.",
];
const SHARES_STATE: [&str; 2] = [
    "acts the same with a process for each snorkeler",
    "Teammates act differently in separate processes, so something passes between them behind \
    the iSnork's back. Keep all that changes in each snorkeler's own object.",
];

struct Check<'a> {
    entry: Candidate,
    players: &'a PlayerArgs,
    monitor: &'a Monitor,
    failures: usize,
}

impl Check<'_> {
    fn all(&mut self, suite: Option<&Suite>) -> anyhow::Result<()> {
        let player = match exec::start(&self.entry, self.players, Purpose::Tune, self.monitor) {
            Ok(player) => player,
            Err(StartError::Failed(failure)) => {
                return self.fail(format_args!("start-up: {failure}"));
            }
            Err(error) => return Err(exec::explain(&self.entry, Purpose::Tune, error)),
        };
        let parameters = player.parameters(Rules::default()).len();
        pass(format_args!(
            "speaks protocol {PROTOCOL_VERSION}; parameters to tune: {parameters}"
        ))?;

        let mut played = Vec::new();
        let is_from_course = PlayerKind::of(&self.entry.strategy).is_course();
        let all = suite.map_or_else(|| cases::dives(&player), |it| cases::of_suite(it, &player));
        for case in all {
            match Log::of(&case, &player) {
                Ok(log) => {
                    pass(format_args!(
                        "{}: scores {} of {}",
                        case.label, log.outcome.score, log.outcome.ceiling
                    ))?;
                    played.push((case, log));
                }
                Err(error) if self.failures + 1 == MOST_FAILED_DIVES => {
                    return self.fail_dive(&case, &error);
                }
                Err(error) => self.fail_dive(&case, &error)?,
            }
        }
        if self.failures > 0 {
            return Ok(());
        }
        pass(advice::speed(&played))?;
        let warnings = [
            advice::stranded(&played),
            advice::off_the_grid(&played),
            advice::restarts(&played, &player).filter(|_| !is_from_course),
            advice::near_the_limit(&played, self.players.turn_limit()),
        ];
        for warning in warnings.into_iter().flatten() {
            report(AnsiColor::Yellow, "warn", warning)?;
        }

        if parameters > 0 {
            self.bounds(&player)?;
        }
        if !player.is_repeatable() {
            return Ok(());
        }
        let (usual, is_shared) = (self.players, player.shares_a_process());
        drop(player);
        let repeats = self.replay(played.iter(), usual, UNREPEATABLE)?
            && self.replay(played.iter().rev(), usual, CARRIES_STATE)?;
        if repeats && is_shared {
            self.replay(
                played.iter(),
                &usual.with_separate_processes(),
                SHARES_STATE,
            )?;
        }
        Ok(())
    }

    fn bounds(&mut self, player: &Player) -> anyhow::Result<()> {
        for case in cases::bounds(player) {
            if let Err(error) = Log::of(&case, player) {
                return self.fail_dive(&case, &error);
            }
        }
        pass("plays with each parameter at its bounds")
    }

    /// Plays the dives again in new processes, and tells whether every action was the same.
    fn replay<'a>(
        &mut self,
        played: impl Iterator<Item = &'a (Case, Log)>,
        players: &PlayerArgs,
        [claim, diagnosis]: [&str; 2],
    ) -> anyhow::Result<bool> {
        let player = exec::start_alone(&self.entry, players, self.monitor)?;
        for (case, first) in played {
            let difference = match Log::of(case, &player) {
                Err(error) => Some(format!("it played at first, but now {error}")),
                Ok(second) => first.first_difference(&second).map(|(before, now)| {
                    let (deeds, scores) = ([before.deed(), now.deed()], [first.outcome.score, second.outcome.score]);
                    format!(
                        "in minute {}, snorkeler {} chose {} at first, but now {} (scores {} and {})",
                        now.minute, now.snorkeler, deeds[0], deeds[1], scores[0], scores[1]
                    )
                }),
            };
            if let Some(difference) = difference {
                self.fail(format_args!("{}: {difference}\n{diagnosis}", case.label))?;
                return Ok(false);
            }
        }
        pass(claim).map(|()| true)
    }

    fn fail_dive(&mut self, case: &Case, error: &DiveError) -> anyhow::Result<()> {
        let fresh = exec::start_alone(&self.entry, self.players, self.monitor)?;
        let hint = if Log::of(case, &fresh).is_ok() {
            "\nNew processes play this dive, so the cause is chance or something left from an earlier dive.".to_owned()
        } else {
            case.command(&self.entry, self.players)
                .map_or_else(String::new, |command| format!("\nto repeat it: {command}"))
        };
        self.fail(format_args!("{}: {error}{hint}", case.label))
    }

    fn fail(&mut self, finding: impl Display) -> anyhow::Result<()> {
        self.failures += 1;
        report(AnsiColor::Red, "FAIL", finding)
    }
}

fn pass(finding: impl Display) -> anyhow::Result<()> {
    report(AnsiColor::Green, "ok", finding)
}

fn report(colour: AnsiColor, verdict: &str, finding: impl Display) -> anyhow::Result<()> {
    let style = colour.on_default().bold();
    let finding = finding.to_string().replace('\n', "\n      ");
    output::print(format_args!("{style}{verdict:4}{style:#}  {finding}"))
}
