//! Files that are replaced whole, or not at all.

use std::fs;
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// Replaces a file whole, or leaves it as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(Error::io(path))
}

/// Removes what a kill has left of writing the files in `folder` whose name `is_ours`. Such a draft
/// is called `.NAME.XXXXXX`.
pub fn remove_drafts(folder: &Path, is_ours: impl Fn(&str) -> bool) {
    let is_draft = |name: &str| {
        let (name, random) = name.strip_prefix('.')?.rsplit_once('.')?;
        let is_random = random.len() == 6 && random.chars().all(|c| c.is_ascii_alphanumeric());
        Some(is_random && is_ours(name))
    };
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        if file.file_name().to_str().and_then(is_draft) == Some(true) {
            let _harmless_if_it_stays = fs::remove_file(file.path());
        }
    }
}
