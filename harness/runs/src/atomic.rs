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
    let Ok(files) = fs::read_dir(folder) else {
        return;
    };
    for file in files.flatten() {
        let name = file.file_name();
        if name
            .to_str()
            .and_then(target_of_draft)
            .is_some_and(&is_ours)
        {
            let _harmless_if_it_stays = fs::remove_file(file.path());
        }
    }
}

/// Returns `NAME` if `file_name` has a draft's form, `.NAME.XXXXXX`.
fn target_of_draft(file_name: &str) -> Option<&str> {
    let (target, suffix) = file_name.strip_prefix('.')?.rsplit_once('.')?;
    let is_random = suffix.len() == 6 && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_random { Some(target) } else { None }
}
