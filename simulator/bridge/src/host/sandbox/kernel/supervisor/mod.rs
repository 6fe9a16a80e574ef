//! Answers the system calls that the seccomp filter cannot judge, on one thread for each sandbox.
//!
//! Such a call is allowed if it is aimed at the sandbox's own files (`files`) or its own processes
//! (`processes`). A path is read from the caller's memory (`caller`), and another of the caller's
//! threads could change it after the check. So the supervisor never tells the kernel to go ahead
//! because of a path. It opens the file, checks what it has opened, and does the work itself.

mod caller;
mod files;
mod processes;

use super::filter::{ADJUSTMENTS, SIGNALS, SYS_FCHMODAT2};
use super::listener::{Call, Listener, Reply};
use crate::host::failure::is_shortage;
use crate::host::resources;
use caller::{Caller, Location};
use files::OwnFolders;
use libc::AT_FDCWD;
use processes::Group;
use rustix::io::Errno;
use rustix::process::Pid;
use std::path::PathBuf;
use std::{io, thread};

/// The stack size of a supervisor's thread. A run can have thousands of these threads.
const STACK_BYTES: usize = 256 << 10;

/// What belongs to one sandbox.
struct Supervisor {
    group: Group,
    folders: OwnFolders,
}

/// Starts a thread that answers the calls on `listener`, until the sandbox's processes have ended.
pub(super) fn start(listener: Listener, group: Pid, own_folders: Vec<PathBuf>) -> io::Result<()> {
    let supervisor = Supervisor {
        group: Group(group),
        folders: OwnFolders(own_folders),
    };
    let serve = move || {
        if let Err(error) = supervisor.serve(&listener) {
            report(&error);
        }
    };
    let builder = thread::Builder::new().name("supervisor".to_owned());
    builder.stack_size(STACK_BYTES).spawn(serve)?;
    Ok(())
}

/// Stops the dives that are under way, so that no player is blamed for its supervisor's `error`.
fn report(error: &io::Error) {
    resources::report_shortage(format!("the sandbox cannot serve a player: {error}"));
}

impl Supervisor {
    fn serve(&self, listener: &Listener) -> io::Result<()> {
        while let Some(call) = listener.next_call()? {
            let reply = self.decide(&call);
            if let Err(error) = reply
                && is_shortage(&error.into())
            {
                report(&error.into());
            }
            listener.answer(&call, reply);
        }
        Ok(())
    }

    /// Decodes the arguments of `call`, and passes them to the method that handles the call.
    fn decide(&self, call: &Call) -> Result<Reply, Errno> {
        let Self { group, folders } = self;
        let caller = &Caller(call.thread);
        let word = |position: usize| call.arguments[position];
        let int = |position: usize| call.arguments[position] as i32;

        // A call names a file by a path, by a folder's descriptor and a path, or by a descriptor.
        let path = |position| Location::Path {
            start: AT_FDCWD,
            address: word(position),
        };
        let path_at = |position| Location::Path {
            start: int(position),
            address: word(position + 1),
        };
        let descriptor = Location::Descriptor(int(0));
        let file = |location, flags| folders.open(caller, location, flags);

        match call.number {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => group.open(caller, word(0), int(1)),
            libc::SYS_openat => group.open(caller, word(1), int(2)),

            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => file(path(0), 0)?.set_mode(int(1)),
            libc::SYS_fchmod => file(descriptor, 0)?.set_mode(int(1)),
            libc::SYS_fchmodat => file(path_at(0), 0)?.set_mode(int(2)),
            SYS_FCHMODAT2 => file(path_at(0), int(3))?.set_mode(int(2)),

            #[cfg(target_arch = "x86_64")]
            libc::SYS_chown => file(path(0), 0)?.set_owner(int(1), int(2)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_lchown => file(path(0), libc::AT_SYMLINK_NOFOLLOW)?.set_owner(int(1), int(2)),
            libc::SYS_fchown => file(descriptor, 0)?.set_owner(int(1), int(2)),
            libc::SYS_fchownat => file(path_at(0), int(4))?.set_owner(int(2), int(3)),

            libc::SYS_utimensat => {
                let location = if word(1) == 0 { descriptor } else { path_at(0) };
                file(location, int(3))?.set_times(&caller.read_times(word(2))?)
            }
            libc::SYS_truncate => file(path(0), 0)?.truncate(word(1)),

            #[cfg(target_arch = "x86_64")]
            libc::SYS_rename => folders.rename(caller, path(0), path(1), 0),
            #[cfg(not(target_arch = "riscv64"))]
            libc::SYS_renameat => folders.rename(caller, path_at(0), path_at(2), 0),
            libc::SYS_renameat2 => folders.rename(caller, path_at(0), path_at(2), int(4)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => folders.link(caller, path(0), path(1), 0),
            libc::SYS_linkat => folders.link(caller, path_at(0), path_at(2), int(4)),

            libc::SYS_fcntl => group.allow_target(int(2)),
            libc::SYS_setpriority => group.allow_target(int(1)),
            number if SIGNALS.contains(&number) || ADJUSTMENTS.contains(&number) => {
                group.allow_target(int(0))
            }
            _ => Err(Errno::ACCESS),
        }
    }
}
