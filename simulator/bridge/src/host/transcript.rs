//! Assigns what a team's processes print to the right snorkeler and minute, for a replay.
//!
//! A process has one stderr, even if it plays a whole team. So in a watched dive the host asks one
//! snorkeler at a time, and reads all of her output before it asks the next.

use super::descendants::PlayerThreads;
use super::process::Process;
use super::stderr::SharedPrintout;
use isnork_snorkeler::Printout;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// How long the host waits for a process to go idle after an answer.
const SETTLING_TIME: Duration = Duration::from_millis(500);
/// How often the host checks whether the process has gone idle.
const SETTLING_INTERVAL: Duration = Duration::from_micros(50);

/// What the members of one team print in one dive.
#[derive(Default)]
pub(super) struct Transcript {
    /// Each member's printout, by her member number.
    printouts: Vec<SharedPrintout>,
    /// The threads of each process, by the process's id.
    threads: BTreeMap<u32, PlayerThreads>,
}

impl Transcript {
    /// Adds the next member of a team of this size.
    pub(super) fn add_member(&mut self, team_size: usize) {
        let printout = SharedPrintout::new(Printout::new(team_size));
        self.printouts.push(printout);
    }

    /// Assigns what `process` prints from now on to `member` and `minute`.
    pub(super) fn begin_turn(&self, process: &mut Process, member: usize, minute: u32) {
        let printout = &self.printouts[member];
        printout.lock().begin_minute(minute);
        process.stderr().copy_to(printout);
    }

    /// Reads the rest of what `process` prints for the message that it has just answered.
    ///
    /// A player may print after it has answered. So that such a line does not land by chance in this
    /// turn or in the next, the host waits until the process is idle.
    pub(super) fn end_turn(&mut self, process: &mut Process) {
        let threads = self
            .threads
            .entry(process.id())
            .or_insert_with(|| PlayerThreads::of(process.id()));

        let deadline = Instant::now() + SETTLING_TIME;
        while threads.are_working() {
            if Instant::now() > deadline {
                // This player works in the background, so waiting for it in every turn is futile.
                *threads = PlayerThreads::default();
            }
            process.read_backlog(SETTLING_INTERVAL);
        }
        process.read_backlog(Duration::ZERO);
    }

    /// Returns what `member` has printed.
    pub(super) fn printout(&self, member: usize) -> Printout {
        self.printouts[member].lock().clone()
    }
}
