//! iSnork's side of the commands that all games share.

use std::path::PathBuf;

use isnork_commands::{About, Game, Purpose, output};
use isnork_lab::{Lab, Registry};
use isnork_snorkeler::Values;
use isnork_tournament::{Candidate, Objective, SavedRun};

use crate::scenarios::Scenarios;
use crate::script::ScriptArgs;
use crate::{defaults, players};

pub struct Isnork {
    /// Players in other processes join it when they are first named, so each starts once.
    registry: Registry,
    starts_players: bool,
}

impl Isnork {
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            starts_players: true,
        }
    }

    /// The game for a report. Its labs lack the strategies that are not registered.
    pub fn without_players(registry: Registry) -> Self {
        Self {
            registry,
            starts_players: false,
        }
    }

    /// A lab that has these strategies.
    fn lab<'a>(
        &mut self,
        scenarios: &Scenarios,
        strategies: impl IntoIterator<Item = &'a str>,
        purpose: Purpose,
    ) -> anyhow::Result<Lab> {
        for name in strategies.into_iter().filter(|_| self.starts_players) {
            if players::is_exec(name) && self.registry.get(name).is_err() {
                self.registry.add(match purpose {
                    Purpose::Compare => players::entrant(name, &scenarios.players)?,
                    Purpose::Tune => players::strategy(name, &scenarios.players)?,
                });
            }
            self.registry.load(name)?;
        }
        Ok(Lab::new(scenarios.suite()?.clone())
            .muted(scenarios.mute)
            .with_registry(self.registry.clone())
            .with_dive_options(scenarios.players.to_words())
            .with_program(isnork_commands::program()))
    }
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
            isnork tournament --entry shipped=pod --entry tuned=pod@best.toml --out comparison",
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
            self.lab(scenarios, [], purpose)?.check_tunable()?;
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

    fn files(&self, scenarios: &Scenarios, strategy: &str) -> Vec<PathBuf> {
        match players::is_exec(strategy) {
            true => players::files(strategy, &scenarios.players),
            false => scenarios.script.files(),
        }
    }

    fn defaults(
        &mut self,
        scenarios: &Scenarios,
        strategy: &str,
        purpose: Purpose,
    ) -> anyhow::Result<Values> {
        if scenarios.script.is_given() {
            return scenarios.script.defaults(strategy);
        }
        let lab = self.lab(scenarios, [strategy], purpose)?;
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
        let strategies = candidates.iter().map(|it| it.strategy.as_str());
        Ok(Box::new(self.lab(scenarios, strategies, purpose)?))
    }

    fn outline(&self, typed: Option<Scenarios>, saved: &SavedRun) -> Option<Scenarios> {
        Scenarios::outline(typed, &saved.likely_scenarios(), &saved.run.description)
    }
}
