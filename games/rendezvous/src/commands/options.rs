//! Options that several of the game's commands share.

use std::num::NonZeroU32;

use crate::Setting;

// The options that change the rules. This is no doc comment, because clap would show it as help.
#[derive(clap::Args, serde::Serialize, serde::Deserialize)]
#[group(id = "rendezvous_rules")]
pub struct Rules {
    /// Make each Friend leave a trace of every piece that it knows, not only of its own piece
    #[arg(long)]
    carried_traces: bool,
    /// Make each trace expire this many rounds after it was last laid [default: never]
    #[arg(long, value_name = "ROUNDS")]
    trace_life: Option<NonZeroU32>,
    /// Stop a game after this many rounds, and flag it as cut off [default: 100·W·H; tune uses
    /// 200·W·H/N + 20·max(W,H) if that is smaller]
    #[arg(long, value_name = "ROUNDS")]
    cutoff: Option<NonZeroU32>,
}

isnork_commands::impl_merge!(Rules {
    values: [carried_traces, trace_life, cutoff]
});

impl Rules {
    /// Returns `setting` with these rule options applied. The setting keeps its round limit unless
    /// `--cutoff` was given.
    pub fn apply(&self, setting: Setting) -> Setting {
        setting
            .with_carried_traces(self.carried_traces)
            .with_trace_life(self.trace_life)
            .with_cutoff(self.cutoff.map_or(setting.cutoff(), NonZeroU32::get))
    }
}

/// Lowers a setting's round limit for tuning, to 200·W·H/N + 20·max(W,H) if that is smaller. W and
/// H are the board's width and height, and N is the number of Friends.
///
/// The tuner tries some values with which the Friends deadlock, and on a full board such a game
/// would take minutes to reach the usual cutoff. The lower cutoff is still many times the number
/// of rounds that random players need.
pub fn with_tuning_cutoff(setting: Setting) -> Setting {
    let cells_per_friend = (setting.cells() / setting.friends()) as u32;
    let tuning_cutoff = 200 * cells_per_friend + 20 * setting.long_side();
    setting.with_cutoff(tuning_cutoff.min(setting.cutoff()))
}

/// Parses a fraction above 0 and at most 1, written like `0.25` or `25%`.
pub fn share(text: &str) -> Result<f64, &'static str> {
    let (number, divisor) = match text.trim().strip_suffix('%') {
        Some(number) => (number, 100.0),
        None => (text, 1.0),
    };
    let parsed = number.trim().parse::<f64>().map(|number| number / divisor);
    match parsed {
        Ok(share) if share > 0.0 && share <= 1.0 => Ok(share),
        _ => Err("write a share above 0 and up to 1, such as 0.25 or 25%"),
    }
}

/// Parses a board's size, written like `60x20`, into its width and height.
pub fn board(text: &str) -> Result<(u32, u32), &'static str> {
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Ok(width) = width.trim().parse()
        && let Ok(height) = height.trim().parse()
    {
        return Ok((width, height));
    }
    Err("write the width and height, such as 60x20")
}
