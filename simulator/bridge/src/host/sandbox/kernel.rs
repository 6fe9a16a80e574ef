//! Landlock for files, signals and tracing, and a seccomp filter for what Landlock leaves open.

use super::Sandbox;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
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

/// The first version that can stop signals.
const VERSION: ABI = ABI::V6;

pub fn check() -> io::Result<()> {
    ruleset(&[], &[]).map_err(io::Error::other)?;
    filter().map(drop).map_err(io::Error::other)
}

pub fn restrict(
    command: &mut Command,
    readable: &[PathBuf],
    writable: &[PathBuf],
) -> io::Result<()> {
    let mut ruleset = Some(ruleset(readable, writable).map_err(io::Error::other)?);
    let filter = filter().map_err(io::Error::other)?;
    let enter = move || {
        for resource in [Resource::DATA, Resource::FSIZE] {
            let limit = Sandbox::MEMORY_LIMIT.min(resource.get_hard()?);
            resource.set(limit, limit)?;
        }
        Resource::CORE.set(0, 0)?;
        // Root keeps only its way past files' modes, which Landlock narrows like any other.
        let mut sets = capabilities(None)?;
        for set in [
            &mut sets.effective,
            &mut sets.permitted,
            &mut sets.inheritable,
        ] {
            *set &= CapabilitySet::DAC_OVERRIDE;
        }
        set_capabilities(None, sets)?;
        let is_confined = ruleset.take().is_some_and(|it| it.restrict_self().is_ok())
            && seccompiler::apply_filter(&filter).is_ok();
        is_confined
            .then_some(())
            .ok_or_else(io::Error::last_os_error)
    };
    #[allow(unsafe_code, reason = "nothing else runs between fork and exec")]
    // SAFETY: `enter` makes only system calls. It takes no lock, and allocates nothing.
    unsafe {
        command.pre_exec(enter)
    };
    Ok(())
}

fn ruleset(readable: &[PathBuf], writable: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?;
    for (paths, rights) in [
        (readable, AccessFs::from_read(VERSION)),
        (writable, AccessFs::from_all(VERSION)),
    ] {
        for (path, file) in paths
            .iter()
            .filter_map(|it| Some((it, PathFd::new(it).ok()?)))
        {
            let rights = match path.is_dir() {
                true => rights,
                false => rights & AccessFs::from_file(VERSION),
            };
            ruleset = ruleset.add_rule(PathBeneath::new(file, rights))?;
        }
    }
    Ok(ruleset)
}

fn filter() -> Result<BpfProgram, BackendError> {
    use SeccompCmpOp::{MaskedEq, Ne};
    use libc::*;
    // fchmodat2, setxattrat, removexattrat and file_setattr, which libc lacks on some processors.
    const RECENT: [c_long; 4] = [452, 463, 466, 469];
    let always: &[&[c_long]] = &[
        &[SYS_socket, SYS_io_uring_setup],
        // Files' modes, owners and attributes.
        &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat],
        &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr],
        &[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr],
        &RECENT,
        #[cfg(target_arch = "x86_64")]
        &[
            SYS_chmod,
            SYS_chown,
            SYS_lchown,
            SYS_utime,
            SYS_utimes,
            SYS_futimesat,
        ],
        // Stores that outlive a process, or that its memory limit does not count.
        &[
            SYS_shmget,
            SYS_shmat,
            SYS_shmctl,
            SYS_memfd_create,
            SYS_mq_open,
        ],
        &[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl],
        &[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl],
        &[SYS_add_key, SYS_request_key, SYS_keyctl],
        // Slowing others, and leaving the group that is killed at the end.
        &[SYS_setpriority, SYS_ioprio_set, SYS_setsid, SYS_setpgid],
    ];
    let mut rules = BTreeMap::from_iter(always.concat().into_iter().map(|it| (it, Vec::new())));
    let shared = (MAP_SHARED | MAP_ANONYMOUS) as u64;
    for (call, argument, test, value) in [
        (SYS_mmap, 3, MaskedEq(shared), shared),
        // A datagram socket, or a raw one, can send to any other.
        (SYS_socketpair, 1, MaskedEq(0xf), SOCK_DGRAM as u64),
        (SYS_socketpair, 1, MaskedEq(0xf), SOCK_RAW as u64),
        (SYS_socketpair, 0, Ne, AF_UNIX as u64),
        // The times of a file that is not open.
        (SYS_utimensat, 1, Ne, 0),
        // Another process's limits and scheduling.
        (SYS_prlimit64, 0, Ne, 0),
        (SYS_sched_setaffinity, 0, Ne, 0),
        (SYS_sched_setscheduler, 0, Ne, 0),
        (SYS_sched_setattr, 0, Ne, 0),
    ] {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Qword, test, value)?;
        (rules.entry(call).or_default()).push(SeccompRule::new(vec![condition])?);
    }
    if cfg!(target_arch = "x86_64") {
        // The x32 interface has the same calls under other numbers.
        let twins = rules.clone().into_iter();
        rules.extend(twins.map(|(call, when)| (call | 0x4000_0000, when)));
    }
    let (denied, processor) = (SeccompAction::Errno(EACCES as u32), std::env::consts::ARCH);
    SeccompFilter::new(rules, SeccompAction::Allow, denied, processor.try_into()?)?.try_into()
}
