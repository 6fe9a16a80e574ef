//! Makes sure that a player's process and its descendants do not outlive the host.
//!
//! The host cannot do this from a signal handler, because no handler runs after `kill -9`. So a
//! [`Guard`] leaves the killing to something outside the host: a watcher process on Unix, and a job
//! object on Windows. Dropping the guard kills the processes as well.
//!
//! The guard of a confined player also deletes the player's temporary folder in both cases.

#[cfg(unix)]
pub(super) use unix::Guard;
#[cfg(windows)]
pub(super) use windows::Guard;

#[cfg(unix)]
mod unix {
    use crate::host::failure::is_shortage;
    use rustix::process::{Pid, Signal, kill_process_group};
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::Once;
    use tempfile::TempDir;

    /// The shell script of the watcher, a helper process that kills the player when the host ends.
    ///
    /// The script reads the player's process id, and then waits for the end of its stdin, which
    /// comes when the host ends for any reason. It then kills two process groups. The first is the
    /// group with the player's id, which a confined player leads, and to which programs such as
    /// `timeout` move. The second is the watcher's own group.
    ///
    /// In between, the script deletes the folder in its argument, if it has one. If that fails, the
    /// folder has read-only subfolders, or the dying processes were still writing to it.
    const WATCHER_SCRIPT: &str = "trap '' HUP INT QUIT TERM TSTP TTIN TTOU
        read player; read end; kill -s KILL -- -$player
        if [ $# = 1 ]; then
            command -p rm -rf -- \"$1\" ||
                { command -p chmod -R u+rwx -- \"$1\"; command -p rm -rf -- \"$1\"; }
        fi
        kill -s KILL 0";

    /// The soft limit on open files that the host asks for. Each player process takes up to five
    /// descriptors, and the usual limits are only 256 or 1,024.
    const OPEN_FILE_LIMIT: u64 = 65_536;

    /// A watcher process that leads a new process group, which the player joins. A confined player
    /// leads a group of its own instead, so that it can signal its group but not its watcher.
    ///
    /// Since the player's group is not the host's, the terminal's Ctrl-C does not reach the player.
    /// Otherwise an interruption by the user would look like a crash of the player.
    #[derive(Debug)]
    pub(in crate::host) struct Guard {
        watcher: Child,
        /// The player's process id, or `None` if the player could not be started.
        player: Option<Pid>,
        /// The id of the process group in which the player starts.
        group: u32,
        temp_folder: Option<TempDir>,
    }

    impl Guard {
        /// Starts a watcher process, which kills the player if the host ends, and then starts the
        /// player's `command`. A player is confined if it has a `temp_folder`.
        pub(in crate::host) fn spawn(
            command: &mut Command,
            temp_folder: Option<TempDir>,
        ) -> io::Result<(Child, Self)> {
            static RAISE_LIMIT: Once = Once::new();
            RAISE_LIMIT.call_once(|| {
                let _ = rlimit::increase_nofile_limit(OPEN_FILE_LIMIT);
            });

            // The guard exists first, so that it ends the watcher if the player cannot start.
            let watcher = spawn_watcher(temp_folder.as_ref())?;
            let mut guard = Self {
                group: watcher.id(),
                watcher,
                player: None,
                temp_folder,
            };
            let child = if guard.temp_folder.is_some() {
                let child = command.process_group(0).spawn()?;
                guard.group = child.id();
                child
            } else {
                command.process_group(guard.group.cast_signed()).spawn()?
            };
            guard.player = Some(Pid::from_child(&child));

            if let Some(stdin) = &mut guard.watcher.stdin {
                // This fails only if the player has already killed its group, watcher included.
                let _ = stdin.write_all(format!("{}\n", child.id()).as_bytes());
            }
            Ok((child, guard))
        }

        /// Returns the id of the process group in which the player started.
        pub(in crate::host) fn group(&self) -> u32 {
            self.group
        }
    }

    fn spawn_watcher(temp_folder: Option<&TempDir>) -> io::Result<Child> {
        let spawned = Command::new("/bin/sh")
            .args(["-c", WATCHER_SCRIPT, "isnork-watcher"])
            .args(temp_folder.map(TempDir::path))
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        match spawned {
            // A bare "not found" would be mistaken for an error about the player's own program.
            Err(error) if !is_shortage(&error) => Err(io::Error::other(format!(
                "its watcher, /bin/sh, did not start: {error}"
            ))),
            other => other,
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            if let Some(player) = self.player {
                let _ = kill_process_group(player, Signal::KILL);
            }

            // If the folder resists, the watcher is left alive. Waiting for the watcher closes its
            // stdin, so it then deletes the folder by its more thorough method.
            let deleted = self.temp_folder.take().map_or(Ok(()), TempDir::close);
            if deleted.is_ok() {
                let _ = kill_process_group(Pid::from_child(&self.watcher), Signal::KILL);
            }
            let _ = self.watcher.wait();
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use tempfile::TempDir;
    use win32job::{ExtendedLimitInfo, Job};

    /// The flag that keeps the console's Ctrl-C from reaching the player. Otherwise an interruption
    /// by the user would look like a crash of the player.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// A job object that contains the player. Windows kills the processes of the job when this
    /// handle is closed, which also happens when the host ends.
    #[derive(Debug)]
    pub(in crate::host) struct Guard {
        _job: Job,
    }

    impl Guard {
        /// Starts `command`, and puts its process in a new Windows job object, so that it ends with
        /// the host. No player has a temporary folder here, since none is confined.
        pub(in crate::host) fn spawn(
            command: &mut Command,
            _temp_folder: Option<TempDir>,
        ) -> io::Result<(Child, Self)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;

            // A process that has already ended cannot join the job. That is no error here, since the
            // caller will report the exit.
            if let Err(error) = job.assign_process(child.as_raw_handle() as isize)
                && !matches!(child.try_wait(), Ok(Some(_)))
            {
                let _ = child.kill();
                return Err(error.into());
            }
            Ok((child, Self { _job: job }))
        }

        /// Returns 0, since Windows has no process groups of the Unix kind.
        pub(in crate::host) fn group(&self) -> u32 {
            0
        }
    }
}
