//! A lab as text, from which a cluster's worker rebuilds it without any of the user's files.

use isnork_files::{Format, NamedBoard, Suite};
use isnork_lab::Lab;
use isnork_snorkeler::{Rules, Setting};
use isnork_tournament::Candidate;
use serde::{Deserialize, Serialize};

use crate::players::PlayerArgs;
use crate::strategy;

#[derive(Serialize, Deserialize)]
pub struct Recipe {
    /// Each board's name and TOML.
    boards: Vec<(String, String)>,
    settings: Vec<PlainSetting>,
    mute: bool,
    strategies: Vec<String>,
    players: PlayerArgs,
    stand_ins: Vec<StandIn>,
}

#[derive(Serialize, Deserialize)]
struct PlainSetting {
    d: u32,
    r: f64,
    n: usize,
    rules: String,
    rescue_penalty: u32,
}

/// An entry's parameter file under one rule set.
#[derive(Serialize, Deserialize)]
struct StandIn {
    rules: String,
    label: String,
    strategy: String,
    values: String,
}

impl Recipe {
    pub fn new(suite: &Suite, mute: bool, players: &PlayerArgs) -> Self {
        let plain = |it: &Setting| PlainSetting {
            d: it.d(),
            r: it.r(),
            n: it.n(),
            rules: it.rules().to_string(),
            rescue_penalty: it.rescue_penalty(),
        };
        Self {
            boards: suite
                .boards()
                .iter()
                .map(|it| (it.name.clone(), Format::Toml.write(&it.board)))
                .collect(),
            settings: suite.settings().iter().map(plain).collect(),
            mute,
            strategies: Vec::new(),
            players: players.clone(),
            stand_ins: Vec::new(),
        }
    }

    pub fn add_strategy(&mut self, name: &str) {
        self.strategies.push(name.to_owned());
    }

    pub fn add_values_under(&mut self, rules: Rules, entry: &Candidate) {
        self.stand_ins.push(StandIn {
            rules: rules.to_string(),
            label: entry.label.clone(),
            strategy: entry.strategy.clone(),
            values: entry.values.to_toml(),
        });
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("a recipe is plain data")
    }

    /// The lab that the text of a recipe describes.
    pub fn rebuild(text: &str) -> anyhow::Result<Lab> {
        let recipe: Self = serde_json::from_str(text)?;
        let (mut boards, mut settings) = (Vec::new(), Vec::new());
        for (name, toml) in recipe.boards {
            boards.push(NamedBoard::new(name, Format::Toml.read(&toml)?.0));
        }
        for PlainSetting {
            d,
            r,
            n,
            rules,
            rescue_penalty,
        } in recipe.settings
        {
            settings.push(
                Setting::new(d, r, n)?
                    .with_rules(rules.parse()?)
                    .with_rescue_penalty(rescue_penalty),
            );
        }
        let mut lab = Lab::new(Suite::new(boards, settings)?).muted(recipe.mute);
        for name in &recipe.strategies {
            lab = lab.with_shared_strategy(strategy::find_entrant(name, &recipe.players)?);
        }
        for StandIn {
            rules,
            label,
            strategy,
            values,
        } in recipe.stand_ins
        {
            let values = lab.candidate(&strategy)?.values.space().parse(&values)?;
            lab = lab.with_values_under(rules.parse()?, &label, values);
        }
        Ok(lab)
    }
}

#[cfg(test)]
mod tests {
    use isnork_tournament::Objective;

    use super::*;

    #[test]
    fn a_rebuilt_lab_plays_the_same_dives() {
        let text = "boards = ['kraken', 'generated:2']\nrules = ['standard', 'classic']\nrescue_penalty = 7\nd = 12\nr = 2.7\nn = 2";
        let suite = Suite::parse(text, "".as_ref()).unwrap();
        let mut recipe = Recipe::new(&suite, true, &PlayerArgs::default());
        let lab = Lab::new(suite).muted(true);
        let entries = ["sweep", "random"].map(|name| lab.candidate(name).unwrap());
        let mut timid = entries[0].clone();
        timid.values.assign("danger_radius=8").unwrap();
        recipe.add_values_under(Rules::Classic, &timid);
        let lab = lab.with_values_under(Rules::Classic, &timid.label, timid.values);

        let rebuilt = Recipe::rebuild(&recipe.to_text()).unwrap();

        assert_eq!(rebuilt.describe(), lab.describe());
        for scenario in 0..4 {
            let scores = |lab: &Lab| {
                Vec::from_iter(
                    lab.evaluate(&entries, scenario, 5)
                        .outcomes
                        .iter()
                        .map(|it| it.value),
                )
            };
            assert_eq!(scores(&rebuilt), scores(&lab));
        }
    }
}
