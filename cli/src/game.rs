//! iSnork's side of the commands that all games share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use isnork_commands::{About, Game, Monitor, Options, Purpose, terminal};
use isnork_lab::{Lab, Registry};
use isnork_runs::with_imports;
use isnork_snorkeler::Values;
use isnork_tournament::{Candidate, Description, Objective};

use crate::players::PlayerArgs;
use crate::scenarios::Scenarios;
use crate::{defaults, players, script};

/// iSnork, or a script in its place.
pub struct Isnork {
    scenarios: Scenarios,
    monitor: Monitor,
    /// Players in other processes join it when they are first named, so each starts once.
    registry: Registry,
    /// The same, for the players that have a working folder of their own.
    folders: BTreeMap<PathBuf, Registry>,
    starts_players: bool,
    /// As it was asked for now, whatever a stored run had.
    shows_stderr: bool,
}

impl Isnork {
    /// The game in these scenarios, with these strategies.
    pub fn new(scenarios: Scenarios, registry: Registry, monitor: &Monitor) -> Self {
        Self {
            shows_stderr: scenarios.players.show_stderr,
            scenarios,
            monitor: monitor.clone(),
            registry,
            folders: BTreeMap::new(),
            starts_players: true,
        }
    }

    /// The game for a report. Its labs lack the strategies that are not registered.
    pub fn without_players(registry: Registry, monitor: &Monitor) -> Self {
        Self {
            starts_players: false,
            ..Self::new(isnork_commands::defaults(), registry, monitor)
        }
    }

    fn player_args(&self, entry: &Candidate) -> PlayerArgs {
        let common = &self.scenarios.players;
        let mut args = own_folder(entry).map_or_else(|| common.clone(), |it| common.in_folder(it));
        args.show_stderr = self.shows_stderr;
        args
    }

    /// A lab that has these entries' strategies.
    fn lab(&mut self, entries: &[Candidate], purpose: Purpose) -> anyhow::Result<Lab> {
        for entry in entries {
            let (name, args) = (entry.strategy.as_str(), self.player_args(entry));
            let registry = match own_folder(entry) {
                Some(folder) => self.folders.entry(folder.to_owned()).or_default(),
                None => &mut self.registry,
            };
            if !self.starts_players {
                continue;
            }
            if players::is_exec(name) && registry.get(name).is_err() {
                registry.add(match purpose {
                    Purpose::Compare => players::entrant(name, &args, &self.monitor)?,
                    Purpose::Tune => players::strategy(name, &args, &self.monitor)?,
                });
            }
            registry.load(name)?;
        }
        let scenarios = &self.scenarios;
        let mut lab = Lab::new(scenarios.suite()?.clone());
        for (folder, players) in &self.folders {
            let options = scenarios.players.in_folder(folder).to_words();
            lab = lab.with_folder(folder, players.clone(), options);
        }
        Ok(lab
            .muted(scenarios.mute)
            .with_registry(self.registry.clone())
            .with_dive_options(scenarios.players.to_words())
            .with_program(isnork_commands::program()))
    }
}

/// Only a player in another process has a use for one.
fn own_folder(entry: &Candidate) -> Option<&Path> {
    entry
        .folder
        .as_deref()
        .filter(|_| players::is_exec(&entry.strategy))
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
        takes_parameter_files: true,
    };

    const EXAMPLES: [&str; 2] = [
        "isnork tournament --suite builtin --strategy pod,sweep,random
            isnork tournament --board reef,whale -n 2,7,20 --rules standard,classic --seeds 200
            isnork tournament --entry shipped=pod --entry tuned=pod@best.toml --out comparison
            isnork tournament --roster roster.toml --suite builtin --dive-limit 60 --out class
            isnork tournament --out class --resume --add late=sweep --handouts",
        "isnork tune
            isnork tune --board my-reef.csv -d 40 -n 12 --rules classic --out my-reef
            isnork tune --suite builtin --strategy sweep --budget 100000
            isnork tune --out my-reef --resume
            isnork tune --objective \"python3 train.py\" --space space.toml --minimise",
    ];
}

impl Game for Isnork {
    fn about(&self) -> About {
        match self.scenarios.script.is_given() {
            true => About::of_one("", &[script::STRATEGY]),
            false => <Scenarios as terminal::Scenarios>::ABOUT,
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
            if settings.iter().any(|it| it.rules() != first) {
                self.monitor.warn(format_args!(
                    "all the rule sets are tuned together, from the defaults for {first}"
                ));
            }
        }
        Ok(())
    }

    fn files(&self, entry: &Candidate) -> Vec<PathBuf> {
        if players::is_exec(&entry.strategy) {
            return players::files(&entry.strategy, &self.player_args(entry));
        }
        // A loader's strategy is named as in `python:FILE:CLASS`, and is not loaded yet.
        let named = entry.strategy.split(':').skip(1).map(PathBuf::from);
        let own = self
            .registry
            .get(&entry.strategy)
            .map_or(Vec::new(), |it| it.files());
        [with_imports(named), own, self.scenarios.script.files()].concat()
    }

    fn defaults(&mut self, entry: &Candidate, purpose: Purpose) -> anyhow::Result<Values> {
        let strategy = &entry.strategy;
        if self.scenarios.script.is_given() {
            return self.scenarios.script.defaults(strategy);
        }
        let mut lab = self.lab(std::slice::from_ref(entry), purpose)?;
        if let Some(folder) = own_folder(entry) {
            lab = lab.with_registry(self.folders[folder].clone());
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
            let players = self.player_args(&candidates[0]);
            return self.scenarios.script.objective(&players);
        }
        Ok(Box::new(self.lab(candidates, purpose)?))
    }

    fn imitate(&mut self, about: &Description) -> Option<()> {
        self.scenarios.imitate(about)
    }
}
