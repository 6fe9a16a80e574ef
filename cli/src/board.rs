//! `isnork board`, whose subcommands show, convert, edit, list and generate boards.

use std::path::{Path, PathBuf};

use anyhow::Context;
use creatures::{Board, Species};
use isnork_commands::files::{protect, write_file};
use isnork_commands::terminal::output;
use isnork_files::{Format, NamedBoard};
use scoring::{Points, Rules, Stock, Tariff};
use serde_json::json;

use crate::defaults;

/// Show, convert, edit, list and generate boards
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork board list
  isnork board show kraken
  isnork board convert reef my-reef.csv
  isnork board generate --seed 7 > seven.toml")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a board's species
    #[command(after_help = "Example:\n  isnork board show my-reef.csv --json")]
    Show {
        /// A board file, the name of a built-in board, or generated:K for the random board of seed K
        #[arg(default_value = defaults::BOARD)]
        board: PathBuf,
        /// Print the species as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a board as TOML, CSV or the course simulator's XML
    #[command(after_help = "Example:\n  isnork board convert my-reef.csv my-reef.xml")]
    Convert {
        /// A board file, the name of a built-in board, or generated:K for the random board of seed K
        board: PathBuf,
        /// The file to write; its extension picks the format
        file: PathBuf,
    },
    /// Edit a board in a browser, and save it as TOML
    #[command(after_help = "Example:\n  isnork board edit reef")]
    Edit {
        /// The board to start from [default: an empty board]
        board: Option<PathBuf>,
        /// The file to which the editor's page is written
        #[arg(long, value_name = "FILE", default_value = "board-editor.html")]
        out: PathBuf,
        /// Open the page in a browser; this is the default
        #[arg(long, overrides_with = "no_open")]
        open: bool,
        /// Write the page without opening it
        #[arg(long)]
        no_open: bool,
    },
    /// List the built-in boards
    List,
    /// Print a random board as TOML. Other commands can play it as generated:K, where K is the seed
    #[command(after_help = "Example:\n  isnork board generate --seed 7 --out seven.csv")]
    Generate {
        /// The board's seed. The same seed always gives the same board
        #[arg(
            long,
            value_name = "K",
            default_value_t = 1,
            allow_negative_numbers = true
        )]
        seed: u64,
        /// Write the board to this file instead of printing it; the extension picks the format
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

/// Runs the subcommand of `isnork board` that `args` name.
pub fn run(args: &Args) -> anyhow::Result<()> {
    match &args.command {
        Command::Show { board, json: false } => show(&open(board)?),
        Command::Show { board, json: true } => show_json(&open(board)?.board),
        Command::Convert { board, file } => {
            protect(file, [board.as_path()])?;
            save(&open(board)?.board, file)
        }
        Command::Edit {
            board,
            out,
            no_open,
            ..
        } => {
            protect(out, board.as_deref())?;
            let start = match board {
                Some(source) => open(source)?,
                None => NamedBoard::new("board", Board::new([])?),
            };
            let page = isnork_viewer::editor_page(&start.name, &start.board);
            output::write_page(out, &page, !no_open)
        }
        Command::List => list(),
        Command::Generate {
            seed,
            out: Some(file),
        } => save(&Board::generate(*seed), file),
        Command::Generate { seed, out: None } => {
            output::print(Format::Toml.write(&Board::generate(*seed)).trim_end())
        }
    }
}

/// Opens a board and prints its warnings.
pub fn open(source: &Path) -> anyhow::Result<NamedBoard> {
    let board = NamedBoard::open(source)?;
    for warning in &board.warnings {
        output::warn(warning);
    }
    Ok(board)
}

/// Writes a board in the format that the file's extension names, replacing any existing file.
fn save(board: &Board, file: &Path) -> anyhow::Result<()> {
    let format = Format::of_path(file).with_context(|| {
        format!(
            "cannot tell the format of {}; end its name with .toml, .csv or .xml",
            file.display()
        )
    })?;
    let verb = if file.exists() { "Replaced" } else { "Wrote" };
    write_file(file, format.write(board))?;
    output::note(format_args!("{verb} {}", file.display()));
    Ok(())
}

/// Prints a table of the board's species, and a line of totals.
fn show(NamedBoard { name, board, .. }: &NamedBoard) -> anyhow::Result<()> {
    let yes_or_no = |flag| if flag { "yes" } else { "no" };
    let columns = ["name", "happiness", "dangerous", "moves", "count"];
    let mut rows = vec![columns.map(String::from).to_vec()];
    for species in board.species() {
        rows.push(vec![
            species.name.to_string(),
            species.happiness.to_string(),
            yes_or_no(species.dangerous).to_owned(),
            yes_or_no(species.moves).to_owned(),
            range(species.min_count, species.max_count),
        ]);
    }

    let lowest_ceiling = ceiling(board, |species| species.min_count);
    let highest_ceiling = ceiling(board, |species| species.max_count);
    output::print(format_args!(
        "{}\n\n{name}: {} species, {} creatures, and a ceiling of {} for each snorkeler",
        isnork_commands::table("<>", &rows),
        board.species().len(),
        creature_range(board),
        range(lowest_ceiling, highest_ceiling),
    ))
}

fn show_json(board: &Board) -> anyhow::Result<()> {
    let to_json = |species: &Species| {
        json!({
            "name": *species.name,
            "happiness": species.happiness,
            "dangerous": species.dangerous,
            "moves": species.moves,
            "min_count": species.min_count,
            "max_count": species.max_count,
        })
    };
    let species: Vec<_> = board.species().iter().map(to_json).collect();
    output::print(json!({"species": species}))
}

/// Prints a table of the built-in boards.
fn list() -> anyhow::Result<()> {
    let columns = ["board", "species", "creatures", "about"];
    let mut rows = vec![columns.map(String::from).to_vec()];
    for (NamedBoard { name, board, .. }, about) in NamedBoard::built_in() {
        rows.push(vec![
            name,
            board.species().len().to_string(),
            creature_range(&board),
            about.to_owned(),
        ]);
    }

    output::print(isnork_commands::table("<>><", &rows))?;
    output::note(
        "\nAlso: generated:K is the random board of seed K, and --suite builtin plays all of the above.",
    );
    Ok(())
}

/// Returns the range of the total number of creatures on the board, as text.
fn creature_range(board: &Board) -> String {
    let total = |count: fn(&Species) -> u32| board.species().iter().map(count).sum::<u32>();
    range(
        total(|species| species.min_count),
        total(|species| species.max_count),
    )
}

/// Returns the ceiling (the upper bound on the score) for a single snorkeler under the default
/// rules, assuming that each species has `count(species)` creatures.
fn ceiling(board: &Board, count: fn(&Species) -> u32) -> Points {
    let stocks = board
        .species()
        .iter()
        .map(|species| Stock::new(species.happiness, species.dangerous, count(species)));
    Tariff::new(Rules::default(), stocks).ceiling(1)
}

/// Formats a range as "LOW to HIGH", or as a single number if its ends are equal.
fn range<T: PartialEq + std::fmt::Display>(low: T, high: T) -> String {
    if low == high {
        low.to_string()
    } else {
        format!("{low} to {high}")
    }
}
