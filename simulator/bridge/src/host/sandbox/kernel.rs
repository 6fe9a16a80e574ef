//! Confines a process with the Linux kernel's features.
//!
//! Landlock restricts files, signals and tracing. A seccomp filter denies the system calls that
//! Landlock leaves open. Resource limits cap memory and file sizes.

use super::Sandbox;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use libc::c_long;
use rlimit::Resource;
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

/// The version of Landlock that is required. It is the first that can block signals.
const LANDLOCK_VERSION: ABI = ABI::V6;

/// The bit that turns the number of an x86-64 system call into the number of its x32 counterpart.
const X32_SYSCALL_BIT: c_long = 0x4000_0000;

/// The system calls that are denied whatever their arguments are.
const ALWAYS_DENIED: &[c_long] = &[
    // Opening sockets, which io_uring can do too.
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    // Changing a file's mode, owner, attributes or times.
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // The libc crate lacks the names of these four on some processors.
    452, // fchmodat2
    463, // setxattrat
    466, // removexattrat
    469, // file_setattr
    // Using storage that outlives the process, or that its memory limit does not count.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_memfd_create,
    libc::SYS_mq_open,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    // Slowing other processes down.
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    // Leaving the process group that is killed at the end.
    libc::SYS_setsid,
    libc::SYS_setpgid,
];

/// The older system calls that change a file's mode, owner or times, which the sandbox also denies.
/// Newer processor architectures do not have them.
#[cfg(target_arch = "x86_64")]
const LEGACY_DENIED: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_DENIED: &[c_long] = &[];

/// Returns an error if this kernel or processor cannot confine a process.
pub fn check() -> io::Result<()> {
    landlock_ruleset(&[], &[]).map_err(io::Error::other)?;
    seccomp_filter().map_err(io::Error::other)?;
    Ok(())
}

/// Makes the process that `command` starts confine itself before it runs the program.
pub fn restrict(
    command: &mut Command,
    readable: &[PathBuf],
    writable: &[PathBuf],
) -> io::Result<()> {
    // Applying a ruleset consumes it, and the closure must be `FnMut`, hence the `Option`.
    let mut ruleset = Some(landlock_ruleset(readable, writable).map_err(io::Error::other)?);
    let filter = seccomp_filter().map_err(io::Error::other)?;

    let confine_self = move || {
        limit_resources()?;
        drop_capabilities()?;

        // These errors are replaced by the system's error code, since converting them would allocate.
        let has_landlock = ruleset
            .take()
            .is_some_and(|ruleset| ruleset.restrict_self().is_ok());
        if has_landlock && seccompiler::apply_filter(&filter).is_ok() {
            Ok(())
        } else {
            Err(io::Error::last_os_error())
        }
    };
    #[allow(unsafe_code, reason = "nothing else runs between fork and exec")]
    // SAFETY: `confine_self` makes only system calls. It takes no lock, and allocates nothing.
    unsafe {
        command.pre_exec(confine_self)
    };
    Ok(())
}

/// Limits the calling process's memory and file sizes, and turns off its core dumps.
fn limit_resources() -> io::Result<()> {
    for resource in [Resource::DATA, Resource::FSIZE] {
        let limit = Sandbox::MEMORY_LIMIT.min(resource.get_hard()?);
        resource.set(limit, limit)?;
    }
    Resource::CORE.set(0, 0)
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

/// Builds a Landlock ruleset that allows only reading under `readable`, and full access under
/// `writable`. Paths that cannot be opened are skipped.
fn landlock_ruleset(
    readable: &[PathBuf],
    writable: &[PathBuf],
) -> Result<RulesetCreated, RulesetError> {
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(LANDLOCK_VERSION))?
        .handle_access(AccessNet::from_all(LANDLOCK_VERSION))?
        .scope(Scope::from_all(LANDLOCK_VERSION))?
        .create()?;

    for (paths, folder_rights) in [
        (readable, AccessFs::from_read(LANDLOCK_VERSION)),
        (writable, AccessFs::from_all(LANDLOCK_VERSION)),
    ] {
        // Landlock refuses a rule that gives a plain file a right which only applies to folders.
        let file_rights = folder_rights & AccessFs::from_file(LANDLOCK_VERSION);
        for path in paths {
            let Ok(descriptor) = PathFd::new(path) else {
                continue;
            };
            let rights = if path.is_dir() {
                folder_rights
            } else {
                file_rights
            };
            ruleset = ruleset.add_rule(PathBeneath::new(descriptor, rights))?;
        }
    }
    Ok(ruleset)
}

/// Builds a filter that makes the denied system calls fail with "permission denied", and allows
/// all other calls.
fn seccomp_filter() -> Result<BpfProgram, BackendError> {
    use SeccompCmpOp::{MaskedEq, Ne};

    // A call is denied if any of its rules matches, or if its list of rules is empty.
    let mut rules: BTreeMap<c_long, Vec<SeccompRule>> = ALWAYS_DENIED
        .iter()
        .chain(LEGACY_DENIED)
        .map(|&call| (call, Vec::new()))
        .collect();

    let shared_memory = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u64;
    // The low four bits of a socket's type say which kind it is. The higher bits are flags.
    let socket_kind = || MaskedEq(0xf);
    // Each row denies a call if the argument at that position compares with the value as given.
    for (call, position, comparison, value) in [
        // Shared memory does not count towards the memory limit.
        (libc::SYS_mmap, 3, MaskedEq(shared_memory), shared_memory),
        // A datagram socket or a raw socket can send to any other socket, not just to its pair.
        (
            libc::SYS_socketpair,
            1,
            socket_kind(),
            libc::SOCK_DGRAM as u64,
        ),
        (
            libc::SYS_socketpair,
            1,
            socket_kind(),
            libc::SOCK_RAW as u64,
        ),
        (libc::SYS_socketpair, 0, Ne, libc::AF_UNIX as u64),
        // With a path, this call sets the times of a file that the process has not opened.
        (libc::SYS_utimensat, 1, Ne, 0),
        // With a process id other than 0, these calls affect another process.
        (libc::SYS_prlimit64, 0, Ne, 0),
        (libc::SYS_sched_setaffinity, 0, Ne, 0),
        (libc::SYS_sched_setscheduler, 0, Ne, 0),
        (libc::SYS_sched_setattr, 0, Ne, 0),
    ] {
        let condition =
            SeccompCondition::new(position, SeccompCmpArgLen::Qword, comparison, value)?;
        let rule = SeccompRule::new(vec![condition])?;
        rules.entry(call).or_default().push(rule);
    }

    if cfg!(target_arch = "x86_64") {
        // The x32 interface offers the same calls under other numbers.
        for (call, call_rules) in rules.clone() {
            rules.insert(call | X32_SYSCALL_BIT, call_rules);
        }
    }

    let deny = SeccompAction::Errno(libc::EACCES as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, SeccompAction::Allow, deny, architecture)?.try_into()
}
