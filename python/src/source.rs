//! Finds the files that a Python class or function depends on. A run refuses to resume if one of
//! these files has changed.

use std::path::PathBuf;

use pyo3::prelude::*;

/// The file that defines a class or a function. The fields are read from an
/// `isnork._strategies.Source`.
#[derive(FromPyObject)]
pub struct Source {
    file: PathBuf,
    /// Whether the file is the main program, which Python calls `__main__`.
    is_main: bool,
}

/// Returns the source file, the modules that it imports and the files that it names. Code without
/// a source file, such as a class in a notebook, depends on no files.
///
/// For a main program, only the other Python files are returned. The user edits the main program in
/// order to resume, and the other files that it names may be its own output.
pub fn dependencies(source: Option<&Source>) -> Vec<PathBuf> {
    let Some(source) = source else {
        return Vec::new();
    };
    let mut files = isnork_runs::with_imports([source.file.clone()]);
    if source.is_main {
        files.retain(|file| *file != source.file && file.extension() == source.file.extension());
    }
    files
}
