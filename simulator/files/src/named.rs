use std::path::Path;

use creatures::Board;
use isnork_text::{self as text, excerpt};

use crate::{Error, Format, Warning, built_in};

const GENERATED: &str = "generated:";

/// A board with the name that results give it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBoard {
    /// A built-in name, `generated:K`, or a file's stem.
    pub name: String,
    /// What [`Self::open`] takes to find it again.
    pub source: String,
    /// The species.
    pub board: Board,
    /// What its reader had doubts about.
    pub warnings: Vec<Warning>,
}

impl NamedBoard {
    /// Names a board that was made in code.
    pub fn new(name: impl Into<String>, board: Board) -> Self {
        let name = name.into();
        Self {
            source: name.clone(),
            name,
            board,
            warnings: Vec::new(),
        }
    }

    /// Opens a built-in board by name, `generated:K` for the random board of seed K, or a file.
    ///
    /// A built-in name wins over a file of the same name, which is `./reef`.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_in(Path::new(""), source.as_ref())
    }

    /// Each built-in board, with a line that describes it.
    pub fn built_in() -> impl Iterator<Item = (Self, &'static str)> {
        built_in::BOARDS
            .iter()
            .map(|entry| (Self::new(entry.name, entry.board()), entry.about))
    }

    pub(crate) fn open_in(folder: &Path, source: &Path) -> Result<Self, Error> {
        let name = source.to_string_lossy().to_ascii_lowercase();
        if let Some(entry) = built_in::BOARDS.iter().find(|entry| entry.name == name) {
            return Ok(Self::new(entry.name, entry.board()));
        }
        if let Some(seed) = name.strip_prefix(GENERATED) {
            let fix = "write a whole number after the colon, as in generated:7";
            let seed: u64 = seed.parse().map_err(|_| {
                Error::new(format!("there is no board `{}`; {fix}", excerpt(&name)))
            })?;
            return Ok(Self::new(
                format!("{GENERATED}{seed}"),
                Board::generate(seed),
            ));
        }
        let path = folder.join(source);
        if matches!(path.try_exists(), Ok(false)) {
            let names = built_in::BOARDS.iter().map(|entry| entry.name);
            let hint = text::hint(&name, "built-in boards", names);
            return Err(Error::new(format!(
                "there is no board `{}`; {hint}",
                path.display()
            )));
        }
        Self::read(&path)
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let text = text::read(path)?;
        let format = Format::of_path(path).unwrap_or_else(|| Format::of_text(&text));
        let (board, warnings) = format.read(&text).map_err(|error| error.in_file(path))?;
        Ok(Self {
            name: path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            source: path.to_string_lossy().into_owned(),
            board,
            warnings: warnings
                .into_iter()
                .map(|warning| warning.in_file(path))
                .collect(),
        })
    }
}
