//! Options that several of the commands share.

use std::path::PathBuf;

use crate::modem::SampleRate;
use crate::{Crew, Role, Rules};
use anyhow::{Context, bail};
use isnork_parameters::Features;
use serde::{Deserialize, Serialize};

/// The options for the rules that do not depend on the number of submarines.
#[derive(clap::Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
pub struct Variations {
    /// Send each frame this many times, 1 to 3, so that a lost frame has another chance
    #[arg(long, value_name = "C", default_value_t = 1)]
    copies: u8,
    /// Declare a draw after this many turns
    #[arg(long, value_name = "COUNT", default_value_t = 200)]
    turns: u32,
    /// Let SONAR stay idle in two consecutive turns
    #[arg(long)]
    sonar_may_rest: bool,
}

isnork_commands::impl_merge!(Variations {
    values: [copies, turns, sonar_may_rest]
});

impl Variations {
    /// Returns the rules for a match of this many submarines. An error names the option at fault.
    pub fn rules(&self, submarines: u8) -> anyhow::Result<Rules> {
        let rules = Rules::new(submarines).context("--submarines")?;
        let rules = rules.with_copies(self.copies).context("--copies")?;
        let rules = rules.with_turns(self.turns).context("--turns")?;
        Ok(rules.with_sonar_rest(self.sonar_may_rest))
    }
}

/// The options on which all the stations of one match must agree.
#[derive(clap::Args)]
#[command(next_help_heading = "The match", about = None, long_about = None)]
pub struct MatchArgs {
    /// Number of submarines, 2 to 8
    #[arg(long, short = 'n', value_name = "N", default_value_t = 7)]
    submarines: u8,
    /// The seed that decides the starting cells and the computer crews' choices
    #[arg(long, value_name = "K", default_value_t = 1)]
    pub seed: u64,
    /// Length of a time slot; a frame takes 1.3 s, and the rest allows for latency
    #[arg(long, value_name = "SECONDS", default_value_t = 2.0)]
    slot: f64,
    #[command(flatten)]
    variations: Variations,
}

impl MatchArgs {
    /// Returns the match's rules. An error names the option at fault.
    pub fn rules(&self) -> anyhow::Result<Rules> {
        self.variations
            .rules(self.submarines)?
            .with_slot_seconds(self.slot)
            .context("--slot")
    }
}

/// The options that set the hunter's parameters.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ParameterArgs {
    /// The hunter's parameter file, such as a tuning run's best.toml
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
    /// Set one of the hunter's parameters; repeat for more
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

impl ParameterArgs {
    /// Applies `--params` and `--set` to each of the `crews` that has parameters. `features` decide
    /// which cases of a parameter file apply. Returns an error if the options affect no crew.
    pub fn apply(&self, crews: &mut [Crew], features: &Features) -> anyhow::Result<()> {
        let mut applied = false;
        for crew in crews {
            if crew.values().space().is_empty() {
                continue;
            }
            let mut values = crew.values().clone();
            isnork_commands::adjust(&mut values, self.params.as_deref(), &self.set, features)?;
            *crew = crew.clone().with_values(&values.resolve(features))?;
            applied = true;
        }

        let given = self.params.is_some() || !self.set.is_empty();
        if given && !applied {
            bail!("--params and --set apply to nothing, since only the hunter has parameters");
        }
        Ok(())
    }
}

/// Parses the value of `--sample-rate`.
pub fn parse_rate(text: &str) -> anyhow::Result<SampleRate> {
    let hz = text
        .parse()
        .context("write a whole number of hertz, such as 48000")?;
    Ok(SampleRate::new(hz)?)
}

/// One station of one submarine, as `--person` and `--seat` name it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seat {
    pub submarine: u8,
    pub role: Role,
}

/// Parses a seat from the form `SUBMARINE:STATION`, such as `0:conn`.
pub fn parse_seat(text: &str) -> anyhow::Result<Seat> {
    const FORM: &str = "write a submarine's number and a station, such as 0:conn";
    let (submarine, role) = text.split_once(':').context(FORM)?;
    Ok(Seat {
        submarine: submarine.trim().parse().context(FORM)?,
        role: role.parse()?,
    })
}
