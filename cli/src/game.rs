//! iSnork's side of the commands that all games share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use isnork_commands::{About, Game, Purpose, output};
use isnork_lab::{Lab, Registry};
use isnork_runs::with_imports;
use isnork_snorkeler::Values;
use isnork_tournament::{Candidate, Objective, SavedRun};

use crate::players::PlayerArgs;
use crate::scenarios::Scenarios;
use crate::script::ScriptArgs;
use crate::{defaults, players};

pub struct Isnork {
    /// Players in other processes join it when they are first named, so each starts once.
    registry: Registry,
    /// The same, for the players that have a working folder of their own.
    folders: BTreeMap<PathBuf, Registry>,
    starts_players: bool,
}

impl Isnork {
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            folders: BTreeMap::new(),
            starts_players: true,
        }
    }

    /// The game for a report. Its labs lack the strategies that are not registered.
    pub fn without_players(registry: Registry) -> Self {
        Self {
            starts_players: false,
            ..Self::new(registry)
        }
    }

    /// A lab that has these entries' strategies.
    fn lab(
        &mut self,
        scenarios: &Scenarios,
        entries: &[Candidate],
        purpose: Purpose,
    ) -> anyhow::Result<Lab> {
        for entry in entries {
            let (name, args) = (entry.strategy.as_str(), player_args(scenarios, entry));
            let registry = match own_folder(entry) {
                Some(folder) => self.folders.entry(folder.to_owned()).or_default(),
                None => &mut self.registry,
            };
            if !self.starts_players {
                continue;
            }
            if players::is_exec(name) && registry.get(name).is_err() {
                registry.add(match purpose {
                    Purpose::Compare => players::entrant(name, &args)?,
                    Purpose::Tune => players::strategy(name, &args)?,
                });
            }
            registry.load(name)?;
        }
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

fn player_args(scenarios: &Scenarios, entry: &Candidate) -> PlayerArgs {
    let common = &scenarios.players;
    own_folder(entry).map_or_else(|| common.clone(), |folder| common.in_folder(folder))
}

impl Game for Isnork {
    type Scenarios = Scenarios;

    const ABOUT: About = About {
        name: "",
        entries: &["pod", "sweep"],
        seeds: 100,
        tuned: defaults::STRATEGY,
        // With the default board and setting, this takes about a minute on 2 cores.
        budget: 30_000,
        tournament_examples: "isnork tournament --suite builtin --strategy pod,sweep,random
            isnork tournament --board reef,whale -n 2,7,20 --rules standard,classic --seeds 200
            isnork tournament --entry shipped=pod --entry tuned=pod@best.toml --out comparison
            isnork tournament --roster roster.toml --suite builtin --dive-limit 60 --out class
            isnork tournament --out class --resume --add late=sweep --handouts",
        tune_examples: "isnork tune
            isnork tune --board my-reef.csv -d 40 -n 12 --rules classic --out my-reef
            isnork tune --suite builtin --strategy sweep --budget 100000
            isnork tune --out my-reef --resume
            isnork tune --objective \"python3 train.py\" --space space.toml --minimise",
    };

    fn about(scenarios: &Scenarios) -> About {
        match scenarios.script.is_given() {
            true => ScriptArgs::about(Self::ABOUT),
            false => Self::ABOUT,
        }
    }

    fn takes_parameter_files(scenarios: &Scenarios) -> bool {
        !scenarios.script.is_given()
    }

    fn load(&mut self, scenarios: &mut Scenarios, purpose: Purpose) -> anyhow::Result<()> {
        scenarios.script.load()?;
        if scenarios.script.is_given() {
            return Ok(());
        }
        scenarios.load()?;
        if purpose == Purpose::Tune {
            self.lab(scenarios, &[], purpose)?.check_tunable()?;
            let settings = scenarios.suite()?.settings();
            let first = settings[0].rules();
            if settings.iter().any(|it| it.rules() != first) {
                output::warn(format_args!(
                    "all the rule sets are tuned together, from the defaults for {first}"
                ));
            }
        }
        Ok(())
    }

    fn files(&self, scenarios: &Scenarios, entry: &Candidate) -> Vec<PathBuf> {
        match players::is_exec(&entry.strategy) {
            true => players::files(&entry.strategy, &player_args(scenarios, entry)),
            // A loader's strategy is named as in `python:FILE:CLASS`.
            false => {
                let named = entry.strategy.split(':').skip(1).map(PathBuf::from);
                let own = self.registry.iter().find(|it| it.name() == entry.strategy);
                let own = own.map_or(Vec::new(), |it| it.files());
                [with_imports(named), own, scenarios.script.files()].concat()
            }
        }
    }

    fn defaults(
        &mut self,
        scenarios: &Scenarios,
        strategy: &str,
        purpose: Purpose,
    ) -> anyhow::Result<Values> {
        self.declare(
            scenarios,
            &Candidate::new(strategy, Values::default()),
            purpose,
        )
    }

    fn declare(
        &mut self,
        scenarios: &Scenarios,
        entry: &Candidate,
        purpose: Purpose,
    ) -> anyhow::Result<Values> {
        let strategy = &entry.strategy;
        if scenarios.script.is_given() {
            return scenarios.script.defaults(strategy);
        }
        let mut lab = self.lab(scenarios, std::slice::from_ref(entry), purpose)?;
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
        scenarios: &Scenarios,
        candidates: &[Candidate],
        purpose: Purpose,
    ) -> anyhow::Result<Box<dyn Objective>> {
        if scenarios.script.is_given() {
            return scenarios.script.objective(&scenarios.players);
        }
        Ok(Box::new(self.lab(scenarios, candidates, purpose)?))
    }

    fn outline(&self, typed: Option<Scenarios>, saved: &SavedRun) -> Option<Scenarios> {
        Scenarios::outline(typed, &saved.likely_scenarios(), &saved.run.description)
    }
}
