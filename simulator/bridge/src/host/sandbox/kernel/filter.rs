//! Builds the seccomp filter, which says for each system call whether it fails, goes to the
//! supervisor, or is left to the kernel and Landlock.

use super::ruleset::Landlock;
use crate::Sandbox;
use libc::{BPF_ABS, BPF_JA, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_int, c_long};
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, Gt, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};
use std::collections::BTreeMap;

// The libc crate lacks these names on some processors. The numbers are the same on all of them.
pub(super) const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;
const F_SETOWN_EX: c_int = 15;

/// The lowest number of a system call in x86-64's x32 interface, which offers the same calls again.
const FIRST_X32_CALL: u32 = 0x4000_0000;

/// The system calls that are denied whatever their arguments are.
const ALWAYS_DENIED: &[c_long] = &[
    // Opening sockets, which io_uring can do too, and giving a name or a peer to one of a pair.
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_bind,
    libc::SYS_connect,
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
    // Watching folders. Landlock would not stop a watch on a rival's folder.
    #[cfg(target_arch = "x86_64")]
    libc::SYS_inotify_init,
    libc::SYS_inotify_init1,
    libc::SYS_fanotify_init,
    // Setting a file's times by the calls that C libraries have replaced with `utimensat`.
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
    // Slowing other processes down.
    libc::SYS_ioprio_set,
    // Leaving the process group, by which the host tells, measures and kills a player's processes.
    libc::SYS_setsid,
    libc::SYS_setpgid,
];

/// The system calls that fail as they do on a file system which lacks the feature. Programs expect
/// that error, and manage without the call.
const UNSUPPORTED: &[c_long] = &[
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SYS_SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
    // This call can fill a disk in an instant, and can pass the limit on a file's size.
    libc::SYS_fallocate,
];

/// The only `ioctl` requests that are allowed. Others can change a file that is open only for
/// reading, as `chattr` does, or control a device, or aim signals at another process.
const HARMLESS_IOCTLS: &[libc::Ioctl] = &[
    libc::FIOCLEX,
    libc::FIONCLEX,
    libc::FIONBIO,
    libc::FIONREAD,
    libc::FS_IOC_GETFLAGS,
    libc::TCGETS,
    libc::TCGETS2,
    libc::TIOCGPGRP,
    libc::TIOCGWINSZ,
];

/// The system calls that open a file, each with the position of its flags among its arguments.
const OPENS: &[(c_long, u8)] = &[
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
    (libc::SYS_openat, 2),
];

/// The system calls that change a file's mode, owner or times, which Landlock does not restrict.
const METADATA_CHANGES: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
];

/// The system calls that move or link a file.
const MOVES: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rename,
    #[cfg(not(target_arch = "riscv64"))]
    libc::SYS_renameat,
    libc::SYS_renameat2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_link,
    libc::SYS_linkat,
];

/// The system calls that signal the process or thread in their first argument.
pub(super) const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// The system calls that set the limits or the scheduling of the process in their first argument.
pub(super) const ADJUSTMENTS: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// Builds the filter that makes up for what this version of Landlock lacks.
pub(super) fn build(landlock: Landlock) -> Result<BpfProgram, BackendError> {
    let fail_with = |error: c_int| libc::SECCOMP_RET_ERRNO | error.cast_unsigned();

    // The filter first loads the call's number, and turns away the x32 interface.
    let mut program = vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, 0),
        sock_filter {
            jf: 1,
            ..instruction(BPF_JMP | BPF_JGE | BPF_K, FIRST_X32_CALL)
        },
        instruction(BPF_RET | BPF_K, fail_with(libc::ENOSYS)),
    ];
    for (calls, verdict) in [
        (denied(landlock)?, fail_with(libc::EACCES)),
        (unsupported()?, fail_with(libc::EOPNOTSUPP)),
        (missing(landlock), fail_with(libc::ENOSYS)),
        (supervised(landlock)?, libc::SECCOMP_RET_USER_NOTIF),
    ] {
        program.extend(calls.compile(verdict)?);
    }
    program.push(instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW));
    Ok(program)
}

/// Returns the calls that fail with "permission denied".
fn denied(landlock: Landlock) -> Result<Calls, BackendError> {
    let mut calls = Calls::default();
    calls.add_all(ALWAYS_DENIED);

    // The limit on a process's data counts neither shared memory nor a mapping that grows as a stack.
    let shared = libc::MAP_SHARED | libc::MAP_ANONYMOUS;
    let is_too_long = SeccompCondition::new(1, Qword, Gt, Sandbox::MEMORY_LIMIT)?;
    calls.add_if(libc::SYS_mmap, [has_flags(3, shared)?, is_too_long])?;
    calls.add_if(libc::SYS_mmap, [has_flags(3, libc::MAP_GROWSDOWN)?])?;

    // A datagram socket or a raw socket can send to any other socket, not just to its pair. The low
    // four bits of a socket's type say which kind it is, and the higher bits are flags.
    calls.add_if(libc::SYS_socketpair, [differs(0, libc::AF_UNIX)?])?;
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        calls.add_if(libc::SYS_socketpair, [masked(1, 0xf, kind)?])?;
    }

    for &(call, flags) in OPENS {
        // An older Landlock lets a process truncate a file by opening it for reading.
        let mask = libc::O_ACCMODE | libc::O_TRUNC;
        calls.add_if(call, [masked(flags, mask, libc::O_RDONLY | libc::O_TRUNC)?])?;
        // These two flags together ask for neither reading nor writing, so Landlock checks nothing.
        calls.add_if(call, [has_flags(flags, libc::O_WRONLY | libc::O_RDWR)?])?;
    }

    // This priority would apply to a whole group or user.
    let one_process = libc::PRIO_PROCESS as c_int;
    calls.add_if(libc::SYS_setpriority, [differs(0, one_process)?])?;
    // A lease makes other processes wait when they open the file.
    calls.add_if(libc::SYS_fcntl, [equals(1, libc::F_SETLEASE)?])?;
    // This watches a folder, as inotify does.
    calls.add_if(libc::SYS_fcntl, [equals(1, libc::F_NOTIFY)?])?;
    // The host could neither supervise nor measure a process that is not dumpable.
    let not_dumpable = [equals(0, libc::PR_SET_DUMPABLE)?, equals(1, 0)?];
    calls.add_if(libc::SYS_prctl, not_dumpable)?;

    if !landlock.restricts_signals() {
        // This names the target of a file's signals in memory, which could change after a check.
        calls.add_if(libc::SYS_fcntl, [equals(1, F_SETOWN_EX)?])?;
    }
    Ok(calls)
}

/// Returns the calls that fail with "operation not supported".
fn unsupported() -> Result<Calls, BackendError> {
    let mut calls = Calls::default();
    calls.add_all(UNSUPPORTED);

    let mut is_none_of_them = Vec::new();
    for &request in HARMLESS_IOCTLS {
        is_none_of_them.push(differs(1, request as c_int)?);
    }
    calls.add_if(libc::SYS_ioctl, is_none_of_them)?;
    Ok(calls)
}

/// Returns the calls that fail as if the kernel were too old to have them. Programs then use the
/// older calls, whose arguments a filter can check.
fn missing(landlock: Landlock) -> Calls {
    let mut calls = Calls::default();
    calls.add_all(&[libc::SYS_openat2]);
    if !landlock.restricts_signals() {
        calls.add_all(&[libc::SYS_pidfd_send_signal]);
    }
    calls
}

/// Returns the calls that wait for the supervisor's answer.
fn supervised(landlock: Landlock) -> Result<Calls, BackendError> {
    let mut calls = Calls::default();
    calls.add_all(METADATA_CHANGES);

    // Any file that is opened for reading could be one in which `/proc` describes the process.
    for &(call, flags) in OPENS {
        let mask = libc::O_ACCMODE | libc::O_PATH;
        calls.add_if(call, [masked(flags, mask, libc::O_RDONLY)?])?;
    }

    // The process id 0 means the caller, and needs no check.
    for &call in ADJUSTMENTS {
        calls.add_if(call, [differs(0, 0)?])?;
    }
    calls.add_if(libc::SYS_setpriority, [differs(1, 0)?])?;

    if !landlock.can_allow_moves() {
        calls.add_all(MOVES);
    }
    if !landlock.restricts_truncation() {
        calls.add_all(&[libc::SYS_truncate]);
    }
    if !landlock.restricts_signals() {
        calls.add_all(SIGNALS);
        // This chooses the process that gets a signal when a file becomes ready.
        calls.add_if(libc::SYS_fcntl, [equals(1, libc::F_SETOWN)?])?;
    }
    Ok(calls)
}

/// A set of system calls. A call is in the set if any of its rules matches, or if it has no rules.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<SeccompRule>>);

impl Calls {
    /// Adds `calls`, whatever their arguments are.
    fn add_all(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    /// Adds the uses of `call` that meet all of the `conditions`.
    fn add_if(
        &mut self,
        call: c_long,
        conditions: impl Into<Vec<SeccompCondition>>,
    ) -> Result<(), BackendError> {
        let rule = SeccompRule::new(conditions.into())?;
        self.0.entry(call).or_default().push(rule);
        Ok(())
    }

    /// Returns instructions that end the filter with `verdict` for a call in this set. For any other
    /// call, the filter goes on with whatever follows these instructions.
    ///
    /// seccompiler makes only whole filters with two verdicts, and has no verdict for notifying a
    /// supervisor. So this compiles two placeholders, and then replaces them.
    fn compile(self, verdict: u32) -> Result<BpfProgram, BackendError> {
        let (if_absent, if_present) = (SeccompAction::Allow, SeccompAction::Trap);
        let ends_if_absent = instruction(BPF_RET | BPF_K, if_absent.clone().into());
        let ends_if_present = instruction(BPF_RET | BPF_K, if_present.clone().into());

        let architecture = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(self.0, if_absent, if_present, architecture)?;
        let mut program = BpfProgram::try_from(filter)?;

        for (instructions_after, step) in (0..).zip(program.iter_mut().rev()) {
            if *step == ends_if_present {
                step.k = verdict;
            } else if *step == ends_if_absent {
                *step = instruction(BPF_JMP | BPF_JA, instructions_after);
            }
        }
        Ok(program)
    }
}

fn instruction(code: u32, operand: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: operand,
    }
}

// These conditions are on the argument at `position`. They compare only its low 32 bits, because the
// kernel ignores the other bits of an `int`.

fn equals(position: u8, value: c_int) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(position, Dword, Eq, value.cast_unsigned().into())
}

fn differs(position: u8, value: c_int) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(position, Dword, Ne, value.cast_unsigned().into())
}

fn masked(position: u8, mask: c_int, value: c_int) -> Result<SeccompCondition, BackendError> {
    let comparison = MaskedEq(mask.cast_unsigned().into());
    SeccompCondition::new(position, Dword, comparison, value.cast_unsigned().into())
}

fn has_flags(position: u8, flags: c_int) -> Result<SeccompCondition, BackendError> {
    masked(position, flags, flags)
}
