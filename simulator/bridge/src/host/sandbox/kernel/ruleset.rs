//! Finds the version of Landlock that works on this kernel, and builds rulesets for that version.
//!
//! | Version | Linux | What it adds | What stands in for that before |
//! |---|---|---|---|
//! | 1 | 5.13 | Rights on files, and limits on tracing | |
//! | 2 | 5.19 | Moving and linking files between folders | The supervisor does that for the process. |
//! | 3 | 6.2 | A right to truncate | The supervisor truncates for the process. |
//! | 4 | 6.7 | Rights on TCP ports | The filter denies sockets at every version. |
//! | 5 | 6.10 | A right to control devices | The filter allows only a few `ioctl`s at every version. |
//! | 6 | 6.12 | Limits on signals and abstract sockets | The supervisor checks each signal's target. |

use crate::host::failure::is_shortage;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The versions of Landlock that the sandbox can use, newest first.
const VERSIONS: [ABI; 6] = [ABI::V6, ABI::V5, ABI::V4, ABI::V3, ABI::V2, ABI::V1];

/// A version of Landlock that works on the running kernel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landlock(ABI);

impl Landlock {
    /// Returns the newest version with which the kernel creates a ruleset. The version that a kernel
    /// reports is not enough: Rocky Linux 9.7 reports 6, and then refuses that version's features.
    pub(super) fn detect() -> io::Result<Self> {
        let mut versions = VERSIONS.into_iter().map(Self);
        let working = versions.find(|version| version.empty_ruleset().is_ok());
        working.ok_or_else(|| {
            io::Error::other("that takes Linux 5.13 or later, with Landlock switched on")
        })
    }

    /// Returns whether Landlock can allow moving and linking files from one folder to another. If
    /// it cannot, it denies that everywhere.
    pub(super) fn can_allow_moves(self) -> bool {
        self.0 >= ABI::V2
    }

    /// Returns whether Landlock denies truncating a file that may not be written.
    pub(super) fn restricts_truncation(self) -> bool {
        self.0 >= ABI::V3
    }

    /// Returns whether Landlock denies signals to processes outside the sandbox.
    pub(super) fn restricts_signals(self) -> bool {
        self.0 >= ABI::V6
    }

    /// Builds a ruleset that allows only reading under `readable`, and full access to `own_folders`
    /// and `/dev/null`. Paths that do not exist, or that the host cannot reach, are skipped.
    pub(super) fn ruleset(
        self,
        readable: &[PathBuf],
        own_folders: &[PathBuf],
    ) -> io::Result<RulesetCreated> {
        static PINNED: OnceLock<Vec<OwnedFd>> = OnceLock::new();
        PINNED.get_or_init(|| pin_proc_files(readable));

        let mut ruleset = self.empty_ruleset().map_err(io::Error::other)?;
        let writable = [own_folders, &["/dev/null".into()]].concat();
        for (paths, folder_rights) in [
            (readable, AccessFs::from_read(self.0)),
            (&writable, AccessFs::from_all(self.0)),
        ] {
            for path in paths {
                let file = match open_path(path) {
                    Ok(file) => file,
                    // Skipping the path would make the player fail for the host's lack of files.
                    Err(error) if is_shortage(&error) => return Err(error),
                    Err(_) => continue,
                };
                // Landlock refuses a rule that gives a plain file a right which only applies to folders.
                let mode = rustix::fs::fstat(&file)?.st_mode;
                let rights = if FileType::from_raw_mode(mode).is_dir() {
                    folder_rights
                } else {
                    folder_rights & AccessFs::from_file(self.0)
                };
                ruleset = ruleset
                    .add_rule(PathBeneath::new(file, rights))
                    .map_err(io::Error::other)?;
            }
        }
        Ok(ruleset)
    }

    /// Creates a ruleset without rules, which denies every access to files that this version knows.
    fn empty_ruleset(self) -> Result<RulesetCreated, RulesetError> {
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(self.0))?;
        if self.restricts_signals() {
            ruleset = ruleset.scope(Scope::from_all(self.0))?;
        }
        ruleset.create()
    }
}

/// Opens those of `paths` that are in `/proc`. A rule belongs to an inode, and when memory is tight,
/// `/proc` replaces the inodes of files that nobody has open. Their rules would then stop working.
fn pin_proc_files(paths: &[PathBuf]) -> Vec<OwnedFd> {
    let in_proc = paths.iter().filter(|path| path.starts_with("/proc"));
    in_proc.filter_map(|path| open_path(path).ok()).collect()
}

fn open_path(path: &Path) -> io::Result<OwnedFd> {
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?)
}
