//! Copies a run's folder, even while the run is playing.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::checkpoint::CHECKPOINT;
use crate::folder::JOURNAL;
use crate::lock::copy_journal;
use crate::{Error, replays};

/// How often the files are copied before a copy is accepted although the run has moved on.
const ATTEMPTS: usize = 3;

/// Copies the run in `folder`, with its replays but no other subfolder, into the existing folder
/// `copy`. Nothing in `folder` is changed or locked.
///
/// A run that is playing is copied as of its latest save. On Windows its lock forbids that, and the
/// copy fails.
pub fn copy_run(folder: &Path, copy: &Path) -> Result<(), Error> {
    let checkpoint_path = folder.join(CHECKPOINT);
    let read_checkpoint = || fs::read(&checkpoint_path).map_err(Error::io(&checkpoint_path));

    // A run saves its journal, then its checkpoint, and then the result files that follow from
    // them. Copying in the opposite order gives each file everything that it refers to.
    let mut checkpoint = read_checkpoint()?;
    for _ in 0..ATTEMPTS {
        copy_result_files(folder, copy)?;
        copy_result_files(&folder.join(replays::FOLDER), &copy.join(replays::FOLDER))?;
        let before = std::mem::replace(&mut checkpoint, read_checkpoint()?);
        // A run that has just finished may have replaced some of the files.
        if checkpoint == before {
            break;
        }
    }
    fs::write(copy.join(CHECKPOINT), checkpoint).map_err(Error::io(copy))?;
    unless_missing(copy_journal(folder, &copy.join(JOURNAL)))
        .map_err(Error::io(&folder.join(JOURNAL)))
}

/// Copies the files that lie directly in `folder`, apart from the checkpoint and the journal.
fn copy_result_files(folder: &Path, copy: &Path) -> Result<(), Error> {
    if !folder.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(copy).map_err(Error::io(copy))?;
    for entry in fs::read_dir(folder).map_err(Error::io(folder))?.flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        if name != CHECKPOINT && name != JOURNAL && path.is_file() {
            unless_missing(copy_contents(&path, &copy.join(name))).map_err(Error::io(&path))?;
        }
    }
    Ok(())
}

/// Copies a file without its permissions, so that the copy of a read-only run can be rebuilt.
fn copy_contents(file: &Path, copy: &Path) -> io::Result<()> {
    io::copy(&mut File::open(file)?, &mut File::create(copy)?)?;
    Ok(())
}

/// Ignores a missing file. The run may have just removed it, and whoever opens the copy reports
/// any file that it needs.
fn unless_missing(copied: io::Result<()>) -> io::Result<()> {
    match copied {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
