//! The files that a team needs, in addition to its own, to repeat a tournament's dive in its own
//! folder.

use std::collections::HashSet;
use std::path::Path;

use isnork_files::{Format, NamedBoard};
use isnork_tournament::{Candidate, HomeFile};

/// The name of the file in a handout that declares which fields of a Java player are parameters.
const SPACE_FILE: &str = "space.toml";

/// Returns, for each board, the file that a handout includes so that its team can repeat a dive.
/// The entry is `None` for a board that `isnork dive` knows by its name, or that has no species.
///
/// The file is written in TOML from the board as it was played, and is not a copy of the original.
/// So the original file is not needed, and the instructor's comments in it are not passed on.
pub(crate) fn board_files(boards: &[NamedBoard]) -> Vec<Option<HomeFile>> {
    let built_in: Vec<String> = NamedBoard::built_in()
        .map(|(board, _)| board.name)
        .collect();
    let mut taken_names = HashSet::from([SPACE_FILE.to_owned()]);

    let mut files = Vec::new();
    for named in boards {
        let is_known = built_in.contains(&named.source) || named.source.starts_with("generated:");
        // A report on a run that did not store its boards has empty ones in their place.
        if is_known || named.board.species().is_empty() {
            files.push(None);
        } else {
            files.push(Some(HomeFile {
                name: free_name(&named.source, &mut taken_names),
                text: Format::Toml.write(&named.board).into(),
            }));
        }
    }
    files
}

/// Returns an unused `.toml` file name that is based on the stem of the path `source`, and adds it
/// to `taken_names`. Names are compared in lower case, as some file systems do.
fn free_name(source: &str, taken_names: &mut HashSet<String>) -> String {
    let stem = Path::new(source)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let is_unsafe = |character: char| !character.is_alphanumeric() && character != '_';
    let stem = stem.replace(is_unsafe, "-");
    let stem = match stem.trim_start_matches(['-', '_']) {
        "" => "board",
        stem => stem,
    };

    let mut name = format!("{stem}.toml");
    let mut number = 1;
    while !taken_names.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{stem}-{number}.toml");
    }
    name
}

/// Returns the file that declares the candidate's parameters to `isnork dive --space`, for a
/// handout. Returns `None` unless some of the parameters are fields in the player's source code.
/// Such a player needs the file, or it would have no parameters for `--set` to change.
pub(crate) fn space_file(candidate: &Candidate) -> Option<HomeFile> {
    let space = candidate.values.space();
    if space
        .parameters()
        .iter()
        .all(|parameter| parameter.origin.is_none())
    {
        return None;
    }
    Some(HomeFile {
        name: SPACE_FILE.to_owned(),
        text: space.to_toml().into(),
    })
}
