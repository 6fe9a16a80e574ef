//! The files that a team needs, in addition to its own, to repeat a tournament's dive in its own
//! folder.

use std::collections::HashSet;
use std::path::Path;

use isnork_files::{Format, NamedBoard};
use isnork_tournament::{Candidate, HomeFile};

/// The name of the file that declares the tuned fields of a Java player.
const SPACE_FILE: &str = "space.toml";

/// Returns the file of each board, or `None` for a board that `isnork dive` knows by its name.
///
/// The text is the board as it was played, in TOML, whatever file it was read from. So the file needs
/// nothing but the run's folder, and holds none of the instructor's comments.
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

/// Returns a plain file name that resembles `source`, and adds it to `taken_names`. Names are compared
/// in lower case, as some file systems do.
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

/// Returns the file for `--space`, if the candidate's parameters are fields in its source code. Without
/// that file, the player would have no parameters for `--set` to change.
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
