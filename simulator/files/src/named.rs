//! Opens a board by the name or the path that the user gave.

use std::path::Path;

use creatures::Board;
use isnork_text::{self as text, excerpt};

use crate::{Error, Format, Warning, built_in};

/// The start of the name of a random board, such as `generated:7`. The seed follows it.
const GENERATED_PREFIX: &str = "generated:";

/// A board, together with its name and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBoard {
    /// The name under which results list the board. It is the name of a built-in board,
    /// `generated:K`, or the name of the board's file without the extension.
    pub name: String,
    /// The argument with which [`Self::open`] finds this board again. For a file, this is the path.
    pub source: String,
    /// The board itself, which is the list of species.
    pub board: Board,
    /// The warnings from reading the board, which the caller should show to the user.
    pub warnings: Vec<Warning>,
}

impl NamedBoard {
    /// Gives a name to a board that was built in code and not read from a file.
    pub fn new(name: impl Into<String>, board: Board) -> Self {
        let name = name.into();
        Self {
            source: name.clone(),
            name,
            board,
            warnings: Vec::new(),
        }
    }

    /// Opens a board. `source` is the name of a built-in board, `generated:K` for the random board
    /// with seed K, or the path of a file.
    ///
    /// A built-in name takes precedence over a file name. To open a file called `reef`, pass
    /// `./reef`.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_in(Path::new(""), source.as_ref())
    }

    /// Returns each built-in board, with one line of text that describes it.
    pub fn built_in() -> impl Iterator<Item = (Self, &'static str)> {
        built_in::BOARDS
            .iter()
            .map(|board| (Self::new(board.name, board.parse()), board.description))
    }

    /// Opens a board as [`Self::open`] does, except that a relative path starts from `folder`.
    pub(crate) fn open_in(folder: &Path, source: &Path) -> Result<Self, Error> {
        let name = source.to_string_lossy().to_ascii_lowercase();
        if let Some(board) = built_in::BOARDS.iter().find(|board| board.name == name) {
            return Ok(Self::new(board.name, board.parse()));
        }

        if let Some(seed) = name.strip_prefix(GENERATED_PREFIX) {
            let Ok(seed) = seed.parse::<u64>() else {
                let fix = "write a whole number after the colon, as in generated:7";
                let message = format!("there is no board `{}`; {fix}", excerpt(&name));
                return Err(Error::new(message));
            };
            let name = format!("{GENERATED_PREFIX}{seed}");
            return Ok(Self::new(name, Board::generate(seed)));
        }

        let path = folder.join(source);
        // If the file does not exist, the user may have misspelt the name of a built-in board.
        if matches!(path.try_exists(), Ok(false)) {
            let names = built_in::BOARDS.iter().map(|board| board.name);
            let hint = text::hint(&name, "built-in boards", names);
            let message = format!("there is no board `{}`; {hint}", path.display());
            return Err(Error::new(message));
        }
        Self::read_file(&path)
    }

    /// Reads a board file. Its extension decides the format, or else its contents do.
    fn read_file(path: &Path) -> Result<Self, Error> {
        let text = text::read(path)?;
        let format = Format::of_path(path).unwrap_or_else(|| Format::of_text(&text));
        let (board, warnings) = format.read(&text).map_err(|error| error.in_file(path))?;

        let stem = path.file_stem().unwrap_or_default();
        let warnings = warnings
            .into_iter()
            .map(|warning| warning.in_file(path))
            .collect();
        Ok(Self {
            name: stem.to_string_lossy().into_owned(),
            source: path.to_string_lossy().into_owned(),
            board,
            warnings,
        })
    }
}
