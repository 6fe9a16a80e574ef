//! Adapts the help texts to iSnork and to the operating system.
//!
//! All games share the options of `isnork-commands`. That crate knows no game, so its help can mention
//! neither iSnork's switch `muted` nor the floor under iSnork's shares.

use clap::{Arg, Command};

const ROSTER: &str = "A TOML file that lists the entries. Each [[entry]] table can have the keys \
    label, strategy, folder, params, set, muted and allow. `isnork roster FOLDER` drafts one";

const RANK_BY: &str = "The figure by which entries are ranked: floored-mean (the floored share, in \
    which no iSnork scenario counts below -100%), mean (the share), mean-rank, or iqm (the \
    interquartile mean). An entry that does not start always ranks last [default: floored-mean]";

/// Expands to the command that starts Python, for the examples in the help. It is a macro so that
/// `concat!` accepts it.
#[cfg(not(windows))]
macro_rules! python {
    () => {
        "python3"
    };
}

/// Expands to the command that starts Python on Windows, which has no `python3`.
#[cfg(windows)]
macro_rules! python {
    () => {
        "python"
    };
}

pub(crate) use python;

/// Replaces the generic help of `--roster` and `--rank-by` with texts specific to iSnork, in
/// `command` and in all its subcommands.
pub fn reword(command: Command) -> Command {
    command.mut_args(reword_option).mut_subcommands(reword)
}

fn reword_option(option: Arg) -> Arg {
    match option.get_long() {
        Some("roster") => option.help(ROSTER),
        Some("rank-by") => option.help(RANK_BY),
        _ => option,
    }
}
