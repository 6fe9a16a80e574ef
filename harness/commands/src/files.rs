//! Writes the output files that users name. A file is either written completely or left unchanged.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use isnork_runs::resolve_path;

use crate::failed;

/// Writes a file atomically. An existing file is replaced only once the new contents are complete.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut file = NewFile::create(path)?;
    match file
        .write_all(contents.as_ref())
        .and_then(|()| file.commit())
    {
        Ok(()) => Ok(()),
        Err(error) => write_failure(path, error),
    }
}

/// Converts an error from writing `path` into the command's result. A broken pipe counts as
/// success, because it only means that the reader has stopped.
pub fn write_failure(path: &Path, error: io::Error) -> anyhow::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return Ok(());
    }
    Err(error)
        .with_context(|| format!("cannot write {}", path.display()))
        .map_err(failed)
}

/// An output file that is being written. If it is dropped without a [`commit`](Self::commit), an
/// existing file on disk stays unchanged.
pub enum NewFile {
    /// A regular file, whose contents go to a temporary file until they are committed.
    Regular(AtomicWriteFile),
    /// A pipe or a device. It is written directly, because renaming a temporary file would replace
    /// the pipe or device itself.
    Stream(File),
}

impl NewFile {
    /// Opens `path` for writing, and creates its folder if necessary.
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let is_stream =
            path == "/dev/stdout" || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file());
        let file = if is_stream {
            File::options().append(true).open(path).map(Self::Stream)
        } else {
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            let folder = target.parent().unwrap_or(&target);
            fs::create_dir_all(folder)
                .and_then(|()| AtomicWriteFile::open(&target))
                .map(Self::Regular)
        };
        file.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Completes the file, which replaces any existing file at its path.
    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Regular(file) => file.commit(),
            Self::Stream(_) => Ok(()),
        }
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Regular(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Fails if `output` is the same file as one of the `others`, which the command also reads or
/// writes.
pub fn protect<'a>(
    output: &Path,
    others: impl IntoIterator<Item = &'a Path>,
) -> anyhow::Result<()> {
    let target = resolve_path(output);
    let is_same = |other: &Path| resolve_path(other) == target;
    anyhow::ensure!(
        !others.into_iter().any(is_same),
        "{} is already in use by this command; write to another file",
        output.display()
    );
    Ok(())
}
