//! `isnork check-player`, which plays test dives with a program and prints a line for each finding.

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
use self::log::{Log, PlayedCase};
use super::{PlayerArgs, exec};
use crate::help::python;

/// Test a player that is written in another language, and explain any problems
#[derive(clap::Args)]
#[command(after_help = concat!("Examples:
  isnork check-player \"", python!(), " my_player.py\"
  isnork check-player --turn-limit 0.1 \"java -cp classes MyPlayer\"
  isnork check-player \"course:isnork.g1.MyPlayer src\" --suite class.toml --sandbox

The exit code is 1 if a check fails. Without --sandbox, the player runs with your permissions."))]
pub struct Args {
    /// The command that runs the player, with or without "exec:" before it, or "course:CLASS PATH"
    #[arg(required_unless_present = "strategy")]
    command: Vec<String>,
    /// Another way to name the player, which matches the other commands
    #[arg(long, value_name = "exec:COMMAND", conflicts_with = "command")]
    strategy: Option<String>,
    /// Play each scenario of this suite once, instead of the built-in test dives
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// The rule set under which the suite is played [default: that of the suite]
    #[arg(long, requires = "suite", value_parser = crate::strategy::rules_parser(), ignore_case = true)]
    rules: Option<String>,
    /// A TOML file whose [[parameters]] tables say which fields of a "course:" player are parameters
    #[arg(long, value_name = "FILE")]
    space: Option<PathBuf>,
    #[command(flatten)]
    players: PlayerArgs,
}

impl Args {
    /// Returns the player's command as one string. Separate words are quoted and joined.
    fn command(&self) -> String {
        match (&self.strategy, self.command.as_slice()) {
            (Some(whole), _) | (None, [whole]) => whole.clone(),
            (None, words) => {
                let quoted: Vec<_> = words.iter().map(|word| shell_quote(word)).collect();
                quoted.join(" ")
            }
        }
    }
}

/// Checks the player and prints the findings. Returns an error if any check failed.
pub fn run(args: &Args, registry: &Registry, monitor: &Monitor) -> anyhow::Result<()> {
    let command = args.command();
    if let PlayerKind::Loaded {
        loader: "python",
        source,
    } = PlayerKind::of(&command)
    {
        registry.check_kind(&command)?;
        anyhow::bail!(
            "check-player tests a program, and `{command}` is a class; give the command that runs its file, as in \"{} {source}\"",
            python!()
        );
    }
    ensure!(
        registry.get(&command).is_err(),
        "`{command}` is built in; to check it over the protocol, give \"{} serve-player --strategy {command}\"",
        program()
    );

    let mut suite = args.suite.as_ref().map(Suite::open).transpose()?;
    if let Some(rules) = &args.rules {
        let rules = [rules.parse()?];
        suite = suite.map(|suite| suite.with_rules(&rules)).transpose()?;
    }
    let players = &args.players.with_space(args.space.as_deref())?;
    let prefix = if PlayerKind::of(&command).is_program() {
        ""
    } else {
        Player::PREFIX
    };
    let mut check = Check {
        entry: exec::sole_entry(&format!("{prefix}{command}"), players)?,
        players,
        monitor,
        failures: 0,
    };
    check.run_all(suite.as_ref())?;
    match check.failures {
        0 => output::print("\nThe player is ready for dives, tournaments and tuning."),
        1 => Err(failed(anyhow!("1 check failed"))),
        failures => Err(failed(anyhow!("{failures} checks failed"))),
    }
}

/// `check-player` stops playing test dives once this many of them have failed.
const MAX_FAILED_DIVES: usize = 3;

/// The messages of a check that plays the test dives again and expects the same actions.
struct RepeatCheck {
    /// The line to print if every action was the same.
    success: &'static str,
    /// The likely cause and its remedy, to print if an action differed.
    diagnosis: &'static str,
}

/// The messages of the check that plays the test dives again in their original order.
const SAME_ORDER: RepeatCheck = RepeatCheck {
    success: "acts the same in a second run",
    diagnosis: "The same dive gives different results in two runs. Take all randomness from the \
        dive's `key`, and don't depend on the clock, on threads or on the order of a hash set.",
};

/// The messages of the check that plays the test dives again in reverse order, to find state that
/// survives from one dive to the next.
const REVERSE_ORDER: RepeatCheck = RepeatCheck {
    success: "acts the same after other dives",
    diagnosis: "A dive depends on the dives before it. Processes are kept between dives, so start \
        afresh at each `dive` message, the random generator included.",
};

/// The messages of the check that plays the test dives again with a process for each snorkeler, to
/// find state that teammates share.
const SEPARATE_PROCESSES: RepeatCheck = RepeatCheck {
    success: "acts the same with a process for each snorkeler",
    diagnosis: "Teammates act differently in separate processes, so something passes between \
        them behind the iSnork's back. Keep all changing state in each snorkeler's own object.",
};

/// Why a course player may not repeat a dive. The course did not ask for that, so it is only a warning.
const COURSE_DIAGNOSIS: &str = "A replay may differ from the dive that was graded. isnork seeds \
    Java's random generators, so look for code that depends on the time, on threads, on a file \
    that it wrote, or on the order of a `Set.of` or `Map.of`.";

/// The player under test, and the number of checks that it has failed so far.
struct Check<'a> {
    entry: Candidate,
    players: &'a PlayerArgs,
    monitor: &'a Monitor,
    failures: usize,
}

impl Check<'_> {
    /// Starts the player and runs the checks. The later checks are skipped if a test dive fails.
    fn run_all(&mut self, suite: Option<&Suite>) -> anyhow::Result<()> {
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

        let played = self.play_cases(&player, suite)?;
        if self.failures > 0 {
            return Ok(());
        }
        self.advise(&player, &played)?;

        if parameters > 0 {
            self.check_bounds(&player)?;
        }
        self.check_repeatability(player, &played)
    }

    fn is_course_player(&self) -> bool {
        PlayerKind::of(&self.entry.strategy).is_course()
    }

    /// Plays one dive of each of the suite's scenarios, or else the default test dives. Returns the
    /// dives that the player finished.
    fn play_cases(
        &mut self,
        player: &Player,
        suite: Option<&Suite>,
    ) -> anyhow::Result<Vec<PlayedCase>> {
        let cases = match suite {
            Some(suite) => cases::of_suite(suite, player),
            None => cases::dives(player),
        };

        let mut played = Vec::new();
        for case in cases {
            match Log::record(&case, player) {
                Ok(log) => {
                    pass(format_args!(
                        "{}: scores {} of {}",
                        case.label, log.outcome.score, log.outcome.ceiling
                    ))?;
                    played.push(PlayedCase { case, log });
                }
                Err(error) => self.fail_dive(&case, &error)?,
            }
            if self.failures == MAX_FAILED_DIVES {
                break;
            }
        }
        Ok(played)
    }

    /// Prints the player's speed, and any warnings about how it played.
    fn advise(&self, player: &Player, played: &[PlayedCase]) -> anyhow::Result<()> {
        pass(advice::speed(played))?;

        let mut warnings = vec![advice::stranded(played), advice::off_the_grid(played)];
        // The author of a course player has no control over its process.
        if !self.is_course_player() {
            warnings.push(advice::restarts(played, player));
        }
        warnings.push(
            player
                .take_warning()
                .map(|warning| format!("the player {warning}")),
        );
        warnings.push(advice::near_the_limit(played, self.players.turn_limit()));

        for warning in warnings.into_iter().flatten() {
            report(AnsiColor::Yellow, "warn", warning)?;
        }
        Ok(())
    }

    /// Ends the player's processes, and checks that new processes choose the same actions in the
    /// `played` dives. The dives are repeated in order, then in reverse, and then, if the team
    /// shared a process, with a process for each snorkeler. The first difference ends the check.
    fn check_repeatability(&mut self, player: Player, played: &[PlayedCase]) -> anyhow::Result<()> {
        // A course player's teammates may share static fields, so they are never separated.
        let can_separate = player.shares_a_process() && !self.is_course_player();
        drop(player);

        let repeats = self.repeat(played.iter(), self.players, &SAME_ORDER)?
            && self.repeat(played.iter().rev(), self.players, &REVERSE_ORDER)?;
        if repeats && can_separate {
            let separate = self.players.with_separate_processes();
            self.repeat(played.iter(), &separate, &SEPARATE_PROCESSES)?;
        }
        Ok(())
    }

    /// Checks that the player finishes a dive with each parameter at each of its bounds.
    fn check_bounds(&mut self, player: &Player) -> anyhow::Result<()> {
        for case in cases::bounds(player) {
            if let Err(error) = Log::record(&case, player) {
                return self.fail_dive(&case, &error);
            }
        }
        pass("plays with each parameter at its bounds")
    }

    /// Plays the dives again in new processes, and returns whether every action was the same.
    fn repeat<'a>(
        &mut self,
        played: impl Iterator<Item = &'a PlayedCase>,
        players: &PlayerArgs,
        check: &RepeatCheck,
    ) -> anyhow::Result<bool> {
        let player = exec::start_alone(&self.entry, players, self.monitor)?;
        for PlayedCase { case, log } in played {
            let difference = match Log::record(case, &player) {
                Ok(second) => describe_difference(log, &second),
                Err(error) => Some(format!("it played at first, but now {error}")),
            };
            if let Some(difference) = difference {
                let finding = format!("{}: {difference}", case.label);
                if self.is_course_player() {
                    let warning = format_args!("{finding}\n{COURSE_DIAGNOSIS}");
                    report(AnsiColor::Yellow, "warn", warning)?;
                } else {
                    self.fail(format_args!("{finding}\n{}", check.diagnosis))?;
                }
                return Ok(false);
            }
        }
        pass(check.success)?;
        Ok(true)
    }

    /// Prints and counts a failed test dive. The dive is first tried again in new processes. If it
    /// fails there too, the message includes an `isnork dive` command that reproduces it, where one
    /// exists.
    fn fail_dive(&mut self, case: &Case, error: &DiveError) -> anyhow::Result<()> {
        let fresh = exec::start_alone(&self.entry, self.players, self.monitor)?;
        let hint = if Log::record(case, &fresh).is_ok() {
            "\nThis dive succeeds in new processes, so the cause is chance or something left from \
             an earlier dive."
                .to_owned()
        } else if let Some(command) = case.command(&self.entry, self.players) {
            format!("\nto repeat it: {command}")
        } else {
            String::new()
        };
        self.fail(format_args!("{}: {error}{hint}", case.label))
    }

    /// Prints and counts a failed check.
    fn fail(&mut self, finding: impl Display) -> anyhow::Result<()> {
        self.failures += 1;
        report(AnsiColor::Red, "FAIL", finding)
    }
}

/// Describes the first action that differs between two logs of the same dive, if any does.
fn describe_difference(first: &Log, second: &Log) -> Option<String> {
    let (before, now) = first.first_difference(second)?;
    Some(format!(
        "in minute {}, snorkeler {} chose {} at first, but now {} (scores {} and {})",
        now.minute,
        now.snorkeler,
        before.describe_action(),
        now.describe_action(),
        first.outcome.score,
        second.outcome.score
    ))
}

/// Prints a check that the player has passed.
fn pass(finding: impl Display) -> anyhow::Result<()> {
    report(AnsiColor::Green, "ok", finding)
}

/// Prints one result of `check-player`: the `verdict` (`ok`, `warn` or `FAIL`) in colour, and then
/// the text `finding`, whose later lines are indented to align with its first.
fn report(colour: AnsiColor, verdict: &str, finding: impl Display) -> anyhow::Result<()> {
    let style = colour.on_default().bold();
    let finding = finding.to_string().replace('\n', "\n      ");
    output::print(format_args!("{style}{verdict:4}{style:#}  {finding}"))
}
