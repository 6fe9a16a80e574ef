//! Writes files atomically, so that a crash never leaves a half-written file.

use std::fs;
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// Replaces the file's contents with `bytes`. If that fails, the file keeps its old contents.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(Error::io(path))
}

/// Removes the drafts that a killed process has left in `folder`.
///
/// A draft is the temporary file of [`write_atomically`], and is called `.NAME.XXXXXX`, with six
/// random characters. It is removed only if `is_ours` returns true for its `NAME`.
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

/// Returns `NAME` if `file_name` has the form of an atomic write's temporary file, `.NAME.XXXXXX`.
fn target_of_draft(file_name: &str) -> Option<&str> {
    let (target, suffix) = file_name.strip_prefix('.')?.rsplit_once('.')?;
    let is_random = suffix.len() == 6 && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_random { Some(target) } else { None }
}
