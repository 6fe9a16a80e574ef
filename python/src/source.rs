//! The files that a Python class or function depends on.

use std::path::PathBuf;

/// The file that defines it, if any, and whether that is the main program.
pub type Source = Option<(PathBuf, bool)>;

pub fn files(source: &Source) -> Vec<PathBuf> {
    let Some((source, is_main)) = source else {
        return Vec::new();
    };
    let mut files = isnork_runs::with_imports([source.clone()]);
    // The main program is edited in order to resume, and writes files of its own.
    files.retain(|it| !is_main || it != source && it.extension() == source.extension());
    files
}
