//! The strategy with the whole command line: `spokes tune --strategy spokes`.

use std::process::ExitCode;

use spokes::Spokes;

fn main() -> ExitCode {
    isnork::Cli::new().with_strategy(Spokes).run()
}
