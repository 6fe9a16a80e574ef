//! A program that has all of the `isnork` commands, with `spokes` added to the strategies. For
//! example, run `spokes tune --strategy spokes`.

use std::process::ExitCode;

use spokes::Spokes;

fn main() -> ExitCode {
    isnork::Cli::new().with_strategy(Spokes).run()
}
