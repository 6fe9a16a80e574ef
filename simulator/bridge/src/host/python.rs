//! Finds out where a Python player hangs.
//!
//! Every player's command is started with Python's module `faulthandler` turned on. When such a process gets
//! SIGABRT, it prints its stack to stderr and ends. That works in any Python program, even one that
//! catches every exception or is blocked in a library's native code.

use super::failure::{describe_stack, quote};
use super::process::Process;
use super::stderr::Stderr;
use std::time::{Duration, Instant};

/// The environment variables for every player's command, which other languages ignore.
pub(super) const ENVIRONMENT: &[(&str, &str)] = &[("PYTHONFAULTHANDLER", "1")];

/// How long the host waits for Python to print its stack and end.
const DUMP_TIME: Duration = Duration::from_secs(2);
/// The bytes of stderr that are kept for the dump, which has up to 100 frames for each thread.
const DUMP_BYTES: usize = 1 << 20;

/// Ends the Python interpreter that `process` is or has started, and describes its stack. Returns
/// `None` if there is no such interpreter. `program` is the first word of the player's command.
pub(super) fn stack(process: &mut Process, program: &str) -> Option<String> {
    // The dump is kept apart from what the player itself has printed.
    process.read_backlog(Duration::ZERO);
    if !abort_interpreter(process.id(), program) {
        return None;
    }
    let printed = std::mem::replace(process.stderr(), Stderr::keeping(DUMP_BYTES));
    process.await_exit(Instant::now() + DUMP_TIME);
    let dump = std::mem::replace(process.stderr(), printed).kept_text();

    let frames: Vec<String> = dump
        .lines()
        .skip_while(|line| !line.starts_with("Current thread") && !line.starts_with("Stack ("))
        .skip(1)
        .map_while(|line| line.strip_prefix("  File "))
        .map(|frame| {
            // A long path is not cut off, because the line number comes after it.
            let (path, place) = frame.rsplit_once(", line ").unwrap_or((frame, ""));
            let path = path.replace(char::is_control, " ");
            format!("File {path}, line {}", quote(place.as_bytes()))
        })
        .collect();
    let mut stack = describe_stack(&frames)?;
    if frames.iter().any(|frame| frame.contains("pdb.py\"")) {
        stack += "\nIt stopped at a breakpoint, but its stdin carries the protocol, so you cannot \
                  type there. docs/debugging.md shows a way that works.";
    }
    Some(stack)
}

/// Returns whether a path names a Python interpreter, such as `/usr/bin/python3.12`.
#[cfg(unix)]
fn is_interpreter(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program).to_lowercase();
    name.starts_with("python") || name.starts_with("pypy")
}

/// Sends SIGABRT to the first Python interpreter among the process `root` and its descendants, and
/// returns whether there was one. The command may be a script that starts the interpreter.
#[cfg(target_os = "linux")]
fn abort_interpreter(root: u32, _program: &str) -> bool {
    use super::descendants;
    use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};

    let runs_python =
        |&id: &u32| descendants::program_of(id).is_some_and(|name| is_interpreter(&name));
    let interpreter = descendants::family(root).into_iter().find(runs_python);
    let Some(pid) = interpreter.and_then(|id| Pid::from_raw(id.cast_signed())) else {
        return false;
    };

    // SIGABRT would leave a core dump. Linux takes a limit of 1 byte to mean no dump at all, whereas
    // under a limit of 0 it still pipes the dump to the system's crash reporter.
    let no_dump = Rlimit {
        current: Some(1),
        maximum: Some(1),
    };
    let _ = prlimit(Some(pid), Resource::Core, no_dump);
    kill_process(pid, Signal::ABORT).is_ok()
}

/// Sends SIGABRT to the process `root` if its `program` is Python, and returns whether it did.
#[cfg(all(unix, not(target_os = "linux")))]
fn abort_interpreter(root: u32, program: &str) -> bool {
    use rustix::process::{Pid, Signal, kill_process};

    is_interpreter(program)
        && Pid::from_raw(root.cast_signed())
            .is_some_and(|pid| kill_process(pid, Signal::ABORT).is_ok())
}

/// Returns false, because Windows cannot send a signal to another process.
#[cfg(not(unix))]
fn abort_interpreter(_root: u32, _program: &str) -> bool {
    false
}
