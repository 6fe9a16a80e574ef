//! A program that adds two strategies to the `isnork` commands. `grid` is `pod` with a custom
//! convention, and `callers` is a small team that talks. `docs/conventions.md` explains both.

mod callers;
mod grid;

use std::process::ExitCode;

use isnork::prelude::*;

fn main() -> ExitCode {
    let spacing = Parameter::real("spacing", 0.1..=1.0, 0.4).unit("× r");
    let pod = Pod::speaking("grid", vec![spacing], grid::Squares::new).expect("the name is free");
    let cli = isnork::Cli::new().with_strategy(pod);
    cli.with_strategy(callers::Callers).run()
}
