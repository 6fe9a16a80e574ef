//! Confines a process with the Linux kernel's features.
//!
//! Landlock restricts files and tracing (`ruleset`). A seccomp filter denies the system calls that
//! Landlock leaves open (`filter`). Some calls are harmless or harmful depending on what they are
//! aimed at, which a filter cannot see. The filter passes those calls to a thread of the host
//! (`supervisor`). Resource limits cap each process's memory, open files and file sizes.

mod filter;
mod listener;
mod ruleset;
mod supervisor;

use super::Sandbox;
use listener::Listener;
use rlimit::Resource;
use ruleset::Landlock;
use rustix::process::Pid;
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};
use seccompiler::BpfProgram;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::OnceLock;
use std::{fs, io};

/// The size of the stack with which a process starts. It is Linux's usual default. The host's own
/// limit is not passed on, because glibc gives every thread a stack of this size.
const STACK_BYTES: u64 = 8 << 20;

/// The most files that one process may have open.
const OPEN_FILES: u64 = 4096;

/// A player's `oom_score_adj`. If memory runs out, the kernel then kills the largest player, and not
/// the host or the user's other programs.
const OOM_SCORE: &str = "1000";

/// The means of confinement that suit the running kernel.
struct Kernel {
    landlock: Landlock,
    filter: BpfProgram,
}

impl Kernel {
    /// Finds out what the running kernel offers. Only a success is remembered, since a failure may
    /// come from a passing lack of open files.
    fn get() -> io::Result<&'static Self> {
        static KERNEL: OnceLock<Kernel> = OnceLock::new();
        if let Some(kernel) = KERNEL.get() {
            return Ok(kernel);
        }

        let landlock = Landlock::detect()?;
        let filter = filter::build(landlock).map_err(io::Error::other)?;
        listener::check()?;
        Ok(KERNEL.get_or_init(|| Self { landlock, filter }))
    }
}

/// Returns an error if this kernel or processor cannot confine a process.
pub fn check() -> io::Result<()> {
    Kernel::get().map(|_| ())
}

/// What the host needs in order to supervise a confined process, once that process has started.
#[derive(Debug)]
pub struct Supervision {
    /// The socket on which the process sends its [`Listener`] before it runs the program.
    socket: UnixDatagram,
    /// The folders in which the process may change files, with symbolic links resolved.
    own_folders: Vec<PathBuf>,
}

impl Supervision {
    /// Starts to answer the system calls of `child`, which must lead its own process group. Until
    /// then, the child cannot open a file.
    pub fn start(self, child: &Child) -> io::Result<()> {
        // Without this adjustment the process is still confined, so an error does not matter.
        let _ = fs::write(format!("/proc/{}/oom_score_adj", child.id()), OOM_SCORE);

        let listener = Listener::receive_from(&self.socket)?;
        supervisor::start(listener, Pid::from_child(child), self.own_folders)
    }
}

/// Makes the process that `command` starts confine itself before it runs the program. The process
/// can read the paths in `readable`, and can change what is in `own_folders`.
pub fn restrict(
    command: &mut Command,
    readable: &[PathBuf],
    own_folders: &[PathBuf],
) -> io::Result<Supervision> {
    let kernel = Kernel::get()?;
    let own_folders = own_folders.iter().map(fs::canonicalize);
    let own_folders = own_folders.collect::<io::Result<Vec<_>>>()?;
    // Applying a ruleset consumes it, and the closure must be `FnMut`, hence the `Option`.
    let mut ruleset = Some(kernel.landlock.ruleset(readable, &own_folders)?);
    let (socket, childs_socket) = UnixDatagram::pair()?;

    let confine_self = move || {
        close_inherited_files_on_exec()?;
        drop_capabilities()?;

        // Landlock's error is replaced by the system's error code, since converting it would allocate.
        let has_landlock = ruleset
            .take()
            .is_some_and(|ruleset| ruleset.restrict_self().is_ok());
        if !has_landlock {
            return Err(io::Error::last_os_error());
        }
        Listener::install(&kernel.filter)?.send_to(&childs_socket)?;

        // The limits come last, because the process holds all of the host's files until the `exec`.
        limit_resources()
    };
    #[allow(unsafe_code, reason = "nothing else runs between fork and exec")]
    // SAFETY: `confine_self` makes only system calls. It takes no lock, and allocates nothing.
    unsafe {
        command.pre_exec(confine_self)
    };
    Ok(Supervision {
        socket,
        own_folders,
    })
}

/// Makes the next `exec` close every file except stdin, stdout and stderr. Landlock does not restrict
/// a file that is already open, such as one that the host inherited from the user's shell.
fn close_inherited_files_on_exec() -> io::Result<()> {
    #[allow(unsafe_code, reason = "no safe wrapper has this call")]
    // SAFETY: The call takes no pointers. It only sets a flag, so every descriptor stays valid.
    let result = unsafe {
        libc::syscall(
            libc::SYS_close_range,
            libc::STDERR_FILENO + 1,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Limits the calling process's memory, files and stack, and turns off its core dumps.
fn limit_resources() -> io::Result<()> {
    for (resource, soft, hard) in [
        (Resource::DATA, Sandbox::MEMORY_LIMIT, Sandbox::MEMORY_LIMIT),
        (Resource::STACK, STACK_BYTES, Sandbox::MEMORY_LIMIT),
        (Resource::FSIZE, Sandbox::DISK_LIMIT, Sandbox::DISK_LIMIT),
        (Resource::NOFILE, OPEN_FILES, OPEN_FILES),
        (Resource::CORE, 0, 0),
    ] {
        let inherited = resource.get_hard()?;
        resource.set(soft.min(inherited), hard.min(inherited))?;
    }
    Ok(())
}

/// Drops all of root's capabilities except the one that overrides file modes. Keeping that one is
/// safe, because Landlock still decides which files the process can reach.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = capabilities(None)?;
    sets.effective &= CapabilitySet::DAC_OVERRIDE;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE;
    sets.inheritable &= CapabilitySet::DAC_OVERRIDE;
    set_capabilities(None, sets)?;
    Ok(())
}
