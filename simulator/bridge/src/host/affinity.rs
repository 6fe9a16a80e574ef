//! Keeps a host thread and a quick player on one core for the length of a dive.
//!
//! The host and the player take turns, hundreds of times in a dive. Linux runs each of them on a
//! core of its own if one is idle, and waking that core can take longer than the player takes to
//! answer. Giving both the same CPU affinity avoids those wake-ups. Other systems are left alone.

use super::process::Process;
use std::time::Duration;

/// A player that takes this long over one answer gains nothing from sharing a core, and may want
/// several cores for itself.
const SLOW_ANSWER: Duration = Duration::from_millis(5);
/// A player shares the host's core from this minute on. By then, a player that is slow in every
/// turn has shown it, and most players have started whatever threads they need.
const FIRST_MINUTE: u32 = 5;

/// Whether a host thread shares its core with a player's process in one dive. Dropping this value
/// gives both their cores back.
pub(super) enum CoreSharing {
    /// The two will share a core if the player stays quick.
    Planned,
    /// The two share a core.
    Active { _pinned: system::Pinned },
    /// The two will not share a core in the rest of this dive.
    Off,
}

impl CoreSharing {
    /// Starts or ends the sharing. Call this function before reading the answer that `process`
    /// owes in `minute`. It waits briefly for that answer, but never for longer than `limit`.
    pub(super) fn update(&mut self, process: &mut Process, minute: u32, limit: Duration) {
        if matches!(self, Self::Off) {
            return;
        }
        if process.is_busy_after(SLOW_ANSWER.min(limit)) {
            *self = Self::Off;
        } else if matches!(self, Self::Planned) && minute >= FIRST_MINUTE {
            *self = match system::Pinned::to_current_core(process.id()) {
                Some(pinned) => Self::Active { _pinned: pinned },
                None => Self::Off,
            };
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use crate::host::{descendants, procfs};
    use rustix::process::Pid;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    use std::marker::PhantomData;
    use std::sync::atomic::{AtomicBool, Ordering};

    /// For each core, whether a thread of this host is pinned to it.
    static IS_TAKEN: [AtomicBool; CpuSet::MAX_CPU] =
        [const { AtomicBool::new(false) }; CpuSet::MAX_CPU];

    /// The calling thread and the main thread of a player, both pinned to one core.
    pub(in crate::host) struct Pinned {
        core: usize,
        player: u32,
        /// The cores that both threads were allowed before.
        allowed: CpuSet,
        /// Only the thread that is pinned can undo it, so this value must not be `Send`.
        _thread: PhantomData<*const ()>,
    }

    impl Pinned {
        /// Pins both threads to the core on which the calling thread is running, since the kernel has
        /// just found that core to be the best one. Returns `None` if another pair has the core, if
        /// there is no other core, or if the player has chosen its own cores.
        pub(super) fn to_current_core(player: u32) -> Option<Self> {
            let player_id = Pid::from_raw(player.cast_signed())?;
            let allowed = sched_getaffinity(None).ok()?;
            if allowed.count() < 2 || sched_getaffinity(Some(player_id)).ok()? != allowed {
                return None;
            }
            let core = sched_getcpu();
            if IS_TAKEN.get(core)?.swap(true, Ordering::Relaxed) {
                return None;
            }

            let pinned = Self {
                core,
                player,
                allowed,
                _thread: PhantomData,
            };
            // If the system refuses, the dive only stays as slow as it was.
            let _ = sched_setaffinity(Some(player_id), &pinned.only_core())
                .and_then(|()| sched_setaffinity(None, &pinned.only_core()));
            Some(pinned)
        }

        fn only_core(&self) -> CpuSet {
            let mut cores = CpuSet::new();
            cores.set(self.core);
            cores
        }
    }

    impl Drop for Pinned {
        fn drop(&mut self) {
            // A thread or a child that the player has started meanwhile has inherited the one core.
            let processes = descendants::family(self.player).into_iter();
            let threads = processes.flat_map(|process| procfs::threads(process.cast_signed()));
            for thread in threads.filter_map(Pid::from_raw) {
                if sched_getaffinity(Some(thread)) == Ok(self.only_core()) {
                    let _ = sched_setaffinity(Some(thread), &self.allowed);
                }
            }
            let _ = sched_setaffinity(None, &self.allowed);
            IS_TAKEN[self.core].store(false, Ordering::Relaxed);
        }
    }

    #[test]
    fn the_host_and_the_player_and_its_new_child_all_get_their_cores_back() {
        use std::io::{BufRead, BufReader, Write};
        use std::process::{Command, Stdio};

        // After a line of input, the player starts a child and prints the child's id. Both end when
        // their input does.
        let mut player = Command::new("sh")
            .args(["-c", "read line; sh -c 'echo $$; read line'; exit"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let cores_of = |id: Option<Pid>| sched_getaffinity(id).unwrap().count();
        let all_cores = cores_of(None);

        let pinned = Pinned::to_current_core(player.id());
        assert_eq!(pinned.is_some(), all_cores > 1);
        writeln!(player.stdin.as_mut().unwrap()).unwrap();
        let mut output = BufReader::new(player.stdout.take().unwrap()).lines();
        let child = Pid::from_raw(output.next().unwrap().unwrap().parse().unwrap());
        let everyone = [None, Some(Pid::from_child(&player)), child];
        assert_eq!(everyone.map(cores_of), [1; 3]);

        drop(pinned);
        assert_eq!(everyone.map(cores_of), [all_cores; 3]);
        player.wait().unwrap();
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    /// A pair of pinned threads, which cannot exist on this system.
    pub(in crate::host) enum Pinned {}

    impl Pinned {
        pub(super) fn to_current_core(_player: u32) -> Option<Self> {
            None
        }
    }
}
