
use std::path::PathBuf;

use pyo3::prelude::*;

#[derive(FromPyObject)]
pub struct Source {
    file: PathBuf,
    is_main: bool,
}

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
