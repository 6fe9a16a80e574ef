//! Ties a process, and all that it starts, to the life of the host.
//!
//! No handler in the host could do that, since none runs after `kill -9`.

#[cfg(unix)]
pub(super) use unix::Tether;
#[cfg(windows)]
pub(super) use windows::Tether;

#[cfg(unix)]
mod unix {
    use crate::host::failure::is_shortage;
    use rustix::process::{Pid, Signal, kill_process_group};
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::Once;

    /// Waits for the end of its stdin, which comes when the host ends in any way, and then kills
    /// its own process group. Some programs, such as `timeout`, move to a group of their own.
    const WATCH: &str = "trap '' HUP INT QUIT TERM TSTP TTIN TTOU
        read player; read end; kill -s KILL -- -$player; kill -s KILL 0";

    /// A watcher that leads the process group which the player joins.
    ///
    /// Being in another group than the host, the player does not get the terminal's Ctrl-C, which
    /// would look like a crash.
    #[derive(Debug)]
    pub(in crate::host) struct Tether {
        watcher: Child,
        player: Option<Pid>,
    }

    impl Tether {
        pub(in crate::host) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            // Each process takes four descriptors, and the usual soft limits are 256 and 1,024.
            static RAISE_LIMIT: Once = Once::new();
            RAISE_LIMIT.call_once(|| drop(rlimit::increase_nofile_limit(65_536)));

            let watcher = Command::new("/bin/sh")
                .args(["-c", WATCH, "isnork-watcher"])
                .env_clear()
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()
                .map_err(|error| match is_shortage(&error) {
                    true => error,
                    false => {
                        io::Error::other(format!("its watcher, /bin/sh, did not start: {error}"))
                    }
                })?;
            let mut tether = Self {
                watcher,
                player: None,
            };
            let child = command
                .process_group(tether.watcher.id().cast_signed())
                .spawn()?;
            tether.player = Some(Pid::from_child(&child));
            if let Some(lifeline) = &mut tether.watcher.stdin {
                // If the player has killed its own group already, there is nothing to watch.
                let _ = lifeline.write_all(format!("{}\n", child.id()).as_bytes());
            }
            Ok((child, tether))
        }
    }

    impl Drop for Tether {
        fn drop(&mut self) {
            for group in self
                .player
                .into_iter()
                .chain([Pid::from_child(&self.watcher)])
            {
                let _ = kill_process_group(group, Signal::KILL);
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
    use win32job::{ExtendedLimitInfo, Job};

    /// Keeps the console's Ctrl-C from the player, where it would look like a crash.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// A job object, whose processes the system kills when its last handle closes.
    #[derive(Debug)]
    pub(in crate::host) struct Tether {
        _job: Job,
    }

    impl Tether {
        pub(in crate::host) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            // A process that has ended cannot be assigned, and is reported as a crash instead.
            if let Err(error) = job.assign_process(child.as_raw_handle() as isize)
                && !matches!(child.try_wait(), Ok(Some(_)))
            {
                let _ = child.kill();
                return Err(error.into());
            }
            Ok((child, Self { _job: job }))
        }
    }
}
