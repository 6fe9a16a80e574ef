//! Puts iSnork's own words into the help of the options that all games share.
//!
//! `isnork-commands` knows no game, so its help can mention neither iSnork's switch `muted` nor the
//! floor under iSnork's shares.

use clap::{Arg, Command};

const ROSTER: &str = "A TOML file with an [[entry]] for each: its label, strategy, folder, params, \
    set, muted and allow";

const RANK_BY: &str = "What orders the entries: floored-mean (the floored share, in which no iSnork \
    scenario counts below -100%), mean (the share), mean-rank, or iqm for the interquartile mean. An \
    entry that does not start always ranks last [default: floored-mean]";

/// Rewords the help of `command` and of all its subcommands.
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
