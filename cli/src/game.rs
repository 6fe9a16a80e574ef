//! Implements [`Game`] for iSnork, so that the commands that all games share can play it.

use std::path::PathBuf;
use std::sync::Arc;

use isnork_commands::migration::Migration;
use isnork_commands::{About, Applicant, Game, Monitor, Options, Purpose, terminal};
use isnork_lab::{Lab, PlayerKind, Registry};
use isnork_runs::{Trust, with_imports};
use isnork_snorkeler::{Strategy, Values};
use isnork_tournament::{Candidate, Objective};

use crate::help::python;
use crate::players::PlayerArgs;
use crate::scenarios::Scenarios;
use crate::{defaults, players, script};

/// iSnork as a [`Game`], which tournaments, tuning, scans, comparisons and reports work with.
///
/// If the options include `--objective`, the user's script is evaluated instead of dives.
pub struct Isnork {
    pub(crate) scenarios: Scenarios,
    monitor: Monitor,
    registry: Registry,
    /// The programs that have been started. Entries that name the same program share one player.
    players: Vec<StartedPlayer>,
    /// Whether programs may be started. A report never starts any.
    starts_players: bool,
    /// Whether `--show-stderr` was given on the current command line. It is kept apart from the
    /// other options so that resuming a run does not replace it with the run's stored value.
    shows_stderr: bool,
}

/// A player that runs in another process.
struct StartedPlayer {
    /// The first entry that named the player's program.
    entry: Candidate,
    player: Arc<dyn Strategy>,
}

impl Isnork {
    /// Creates the game for these scenarios, with the strategies in `registry`.
    pub fn new(scenarios: Scenarios, registry: Registry, monitor: &Monitor) -> Self {
        Self {
            shows_stderr: scenarios.players.show_stderr,
            scenarios,
            monitor: monitor.clone(),
            registry,
            players: Vec::new(),
            starts_players: true,
        }
    }

    /// Creates the game for a report. It starts no program and loads no player, so it can play only
    /// the strategies that are already in `registry`.
    pub fn without_players(registry: Registry, monitor: &Monitor) -> Self {
        Self {
            starts_players: false,
            ..Self::new(isnork_commands::defaults(), registry, monitor)
        }
    }

    /// Returns the options for running players, with the current `--show-stderr` and with the Java
    /// fields that `--space` declares as a course player's parameters.
    fn player_args(&self) -> PlayerArgs {
        let mut args = self.scenarios.players.clone();
        args.show_stderr = self.shows_stderr;
        args.fields = self.scenarios.script.course_fields();
        args
    }

    /// Returns the player for an entry that names a program, and starts the program if necessary.
    /// Returns `None` if this game starts no players, or if the entry is known to be unplayable.
    fn player(
        &mut self,
        entry: &Candidate,
        purpose: Purpose,
    ) -> anyhow::Result<Option<Arc<dyn Strategy>>> {
        if !self.starts_players || entry.problem.is_some() {
            return Ok(None);
        }
        for started in &self.players {
            if started.entry.is_same_program(entry) {
                return Ok(Some(started.player.clone()));
            }
        }

        let player = players::start(entry, &self.player_args(), purpose, &self.monitor)
            .map_err(|error| players::explain(entry, purpose, error))?;
        let player: Arc<dyn Strategy> = Arc::new(player);
        self.players.push(StartedPlayer {
            entry: entry.clone(),
            player: player.clone(),
        });
        Ok(Some(player))
    }

    /// Returns a `Lab`, the objective that plays iSnork dives, set up to play these entries on the
    /// loaded suite. Any programs that the entries name are started, unless the game is for a
    /// report.
    fn lab(&mut self, entries: &[Candidate], purpose: Purpose) -> anyhow::Result<Lab> {
        let mut lab = Lab::new(self.scenarios.suite()?.clone());
        let args = self.player_args();
        for entry in entries {
            if PlayerKind::of(&entry.strategy).is_program() {
                let player = self.player(entry, purpose)?;
                lab = lab.with_player(entry, player, players::local_options(entry, &args));
            } else if self.starts_players && entry.problem.is_none() {
                let strategy = self.registry.load(&entry.strategy)?;
                if let Some(limited) = strategy.with_time_limits(args.time_limits()) {
                    self.registry.add(limited);
                }
            }
        }

        let monitor = self.monitor.clone();
        Ok(lab
            .with_warning_listener(move |warning| monitor.warn(warning))
            .muted(self.scenarios.mute)
            .with_registry(self.registry.clone())
            .with_dive_options(args.to_words())
            .with_program(isnork_commands::program()))
    }
}

impl terminal::Scenarios for Scenarios {
    const ABOUT: About = About {
        name: "",
        entries: &["pod", "sweep"],
        seeds: 100,
        tuned: defaults::STRATEGY,
        // With the default board and setting, this takes about a minute on 2 cores.
        budget: 30_000,
        switches: &["muted"],
        is_program: |name| PlayerKind::of(name).is_program(),
        takes_parameter_files: true,
    };

    const EXAMPLES: [&str; 2] = [
        "isnork tournament --suite builtin --strategy pod,sweep,random
            isnork tournament --board reef,whale -n 2,7,20 --rules standard,classic --seeds 200
            isnork tournament --entry shipped=pod --entry tuned=pod@best.toml --out comparison
            isnork tournament --roster roster.toml --suite builtin --dive-limit 60 --out class
            isnork tournament --out class --resume --add late=sweep --handouts",
        concat!(
            "isnork tune
            isnork tune --board my-reef.csv -d 40 -n 12 --rules classic --out my-reef
            isnork tune --suite builtin --strategy sweep --budget 100000
            isnork tune --out my-reef --resume
            isnork tune --objective \"",
            python!(),
            " train.py\" --space space.toml --minimise"
        ),
    ];
}

impl Game for Isnork {
    fn about(&self) -> About {
        if self.scenarios.script.is_given() {
            About::of_one("", &[script::STRATEGY])
        } else {
            <Scenarios as terminal::Scenarios>::ABOUT
        }
    }

    fn options(&mut self) -> &mut dyn Options {
        &mut self.scenarios
    }

    fn load(&mut self, purpose: Purpose) -> anyhow::Result<()> {
        self.scenarios.script.load()?;
        if self.scenarios.script.is_given() {
            return Ok(());
        }

        self.scenarios.load(&self.monitor)?;
        if purpose == Purpose::Tune {
            self.lab(&[], purpose)?.check_tunable()?;
            let settings = self.scenarios.suite()?.settings();
            let first = settings[0].rules();
            if settings.iter().any(|setting| setting.rules() != first) {
                self.monitor.warn(format_args!(
                    "all the rule sets are tuned together, from the defaults for {first}"
                ));
            }
        }
        Ok(())
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.scenarios.inputs()
    }

    fn trust(&self, applicants: &[Applicant], private: &[PathBuf]) -> anyhow::Result<Vec<Trust>> {
        let verdicts = players::trust(applicants, &self.player_args(), private);
        // Advice on how to trust a Python class is of no use in a program that cannot load one.
        if verdicts.is_err() {
            for applicant in applicants {
                self.registry.check_kind(&applicant.candidate.strategy)?;
            }
        }
        verdicts
    }

    fn chosen_file(&self, entry: &Candidate) -> Option<PathBuf> {
        players::chosen_file(entry, &self.player_args())
    }

    fn files(&self, entry: &Candidate) -> Vec<PathBuf> {
        let mut files = match PlayerKind::of(&entry.strategy) {
            PlayerKind::Exec { .. } | PlayerKind::Course { .. } => {
                return players::files(entry, &self.player_args());
            }
            // The player is not loaded yet, so only its name, such as `python:FILE:CLASS`, tells its file.
            PlayerKind::Loaded { source, .. } => with_imports(source.split(':').map(PathBuf::from)),
            PlayerKind::Registered => Vec::new(),
        };
        if let Ok(strategy) = self.registry.get(&entry.strategy) {
            files.extend(strategy.files());
        }
        files.extend(self.scenarios.script.files());
        files
    }

    fn defaults(&mut self, entry: &Candidate, purpose: Purpose) -> anyhow::Result<Values> {
        let strategy = &entry.strategy;
        if self.scenarios.script.is_given() {
            return self.scenarios.script.defaults(strategy);
        }

        let mut lab = self.lab(std::slice::from_ref(entry), purpose)?;
        if PlayerKind::of(strategy).is_program() {
            // The lab looks up defaults by name in its registry, which does not hold programs.
            let mut registry = Registry::default();
            if let Some(player) = self.player(entry, purpose)? {
                registry.add(player);
            }
            lab = lab.with_registry(registry);
        }
        Ok(match purpose {
            Purpose::Compare => lab.candidate_for_all_rules(strategy)?.values,
            Purpose::Tune => lab.candidate(strategy)?.values,
        })
    }

    fn objective(
        &mut self,
        candidates: &[Candidate],
        purpose: Purpose,
    ) -> anyhow::Result<Box<dyn Objective>> {
        if self.scenarios.script.is_given() {
            return self.scenarios.script.objective(&self.player_args());
        }
        Ok(Box::new(self.lab(candidates, purpose)?))
    }

    fn migration(&mut self) -> Option<&mut dyn Migration> {
        Some(self)
    }
}
