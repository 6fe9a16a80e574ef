//! Tells whether two spellings of a path lead to the same file.

use std::path::{Component, Path, PathBuf};

/// Returns the absolute form of `path`, without symbolic links, `.` or `..`.
///
/// Unlike [`Path::canonicalize`], this also works for a path that does not exist yet. The result is
/// where the path will lead once its missing folders have been created, so `new/../board.toml`
/// resolves to the same file as `board.toml`.
pub fn resolve_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved.pop();
            }
            Component::Prefix(_) => resolved.push(component),
            Component::RootDir | Component::Normal(_) => {
                resolved.push(component);
                if let Ok(existing) = resolved.canonicalize() {
                    resolved = existing;
                }
            }
        }
    }
    resolved
}
