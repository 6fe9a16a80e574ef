//! Options that several of the game's commands share.

use std::num::NonZeroU32;

use crate::Setting;

#[derive(clap::Args, serde::Serialize, serde::Deserialize)]
#[group(id = "rendezvous_rules")]
pub struct Rules {
    /// A Friend leaves a trace of every piece that it carries, not only its own
    #[arg(long)]
    carried_traces: bool,
    /// Traces vanish this long after the last visit [default: never]
    #[arg(long, value_name = "ROUNDS")]
    trace_life: Option<NonZeroU32>,
    /// Stop and flag a game that is still unfinished [default: 100·W·H; tune stops crowded
    /// games sooner, at 200·W·H/N + 20·max(W,H)]
    #[arg(long, value_name = "ROUNDS")]
    cutoff: Option<NonZeroU32>,
}

impl Rules {
    pub fn apply(&self, setting: Setting) -> Setting {
        setting
            .with_carried_traces(self.carried_traces)
            .with_trace_life(self.trace_life)
            .with_cutoff(self.cutoff.map_or(setting.cutoff(), NonZeroU32::get))
    }
}

/// A search tries values that deadlock, and on a full board the usual cutoff is minutes away.
/// This one is still many times what random players need.
pub fn with_tuning_cutoff(setting: Setting) -> Setting {
    let cells_per_friend = (setting.cells() / setting.friends()) as u32;
    let tuning_cutoff = 200 * cells_per_friend + 20 * setting.long_side();
    setting.with_cutoff(tuning_cutoff.min(setting.cutoff()))
}

/// Reads `0.25` or `25%`.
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

/// Reads `60x20`.
pub fn board(text: &str) -> Result<(u32, u32), &'static str> {
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Ok(width) = width.trim().parse()
        && let Ok(height) = height.trim().parse()
    {
        return Ok((width, height));
    }
    Err("write the width and height, such as 60x20")
}
