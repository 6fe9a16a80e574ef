//! Files that users name, which are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use isnork_runs::resolve_path;

use crate::failed;

/// Writes a file, which takes the place of any old one only once it is complete.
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

/// What a failure in the middle of writing `path` means for the command.
pub fn write_failure(path: &Path, error: io::Error) -> anyhow::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return Ok(());
    }
    Err(error)
        .with_context(|| format!("cannot write {}", path.display()))
        .map_err(failed)
}

/// A file that is being written. Dropping it leaves any old file as it was.
pub enum NewFile {
    /// A file on disk.
    Regular(AtomicWriteFile),
    /// A pipe or a device, which a rename would replace.
    Stream(File),
}

impl NewFile {
    /// Starts the file, and makes its folder if need be.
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

    /// Puts it in the place of any old file.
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

/// Refuses to write `output` over a file that the command also uses.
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
