//! Schedules one dive's messages: which process is asked when, and how long it has to answer.

use super::affinity::CoreSharing;
use super::clock::{DiveClock, Stopwatch};
use super::failure::Problem;
use super::pool::{Pool, into_fault};
use super::printing::PrintingRecord;
use super::process::Process;
use super::transcript::Transcript;
use crate::wire::{Answer, MessageType, OwnPart, TeamPart, TurnAddress};
use isnork_snorkeler::{Fault, Printout, Seat, Setting, View};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a team's remaining processes get to send their outstanding answers after a dive has
/// ended early. A process that needs longer is killed instead of being reused.
const WIND_DOWN_TIME: Duration = Duration::from_secs(1);
/// The shortest turn limit under which a player gets `turns` messages. A player may hold back its
/// answers to such a message for a moment, which must be a small part of the limit.
const MIN_TURN_LIMIT_FOR_BATCHES: Duration = Duration::from_millis(500);
const FAILED_EARLIER: &str = "the player has failed earlier in this dive";

/// What a team does about its members' printing if its dive is recorded for a replay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Printouts {
    /// Each line is kept with its snorkeler and minute. That takes new processes, which are asked
    /// one snorkeler at a time.
    Keep,
    /// The dive is played as fast as any other, and the team only notices whether anyone printed.
    Detect,
}

/// A `dive` message that has not been sent yet.
struct UnsentDive {
    /// The index of the snorkeler whom the message is for.
    index: usize,
    message: Vec<u8>,
}

/// A turn that has not been sent yet.
struct UnsentTurn {
    /// The position in [`RemoteTeam::processes`] of the process that the turn is for.
    slot: usize,
    own_part: OwnPart,
}

/// The snorkelers that one player controls in one dive, and the processes that play them.
///
/// These snorkelers are the team's members, and are numbered from 0 in the order in which they
/// joined. A member's number differs from her index if another strategy plays some of the seats.
///
/// Dropping the team returns its processes to the pool.
pub(super) struct RemoteTeam {
    pool: Arc<Pool>,
    setting: Setting,
    /// Each snorkeler's `dive` message, in the order in which the snorkelers joined. An item
    /// becomes `None` once its message has been sent.
    dives: Vec<Option<UnsentDive>>,
    /// One slot for each snorkeler's process. A team that shares a process uses only slot 0. A slot
    /// is `None` before its first `dive` message, and after its process has failed.
    processes: Vec<Option<Process>>,
    /// The current minute's turns that are still to be sent, in order.
    turns: VecDeque<UnsentTurn>,
    /// What the current minute's turns have in common. It is `None` before the first turn.
    team_part: Option<TeamPart>,
    /// The buffer in which each of the turns' messages is written.
    line: Vec<u8>,
    clock: DiveClock,
    /// Whether any answer in this dive has taken longer than the turn limit.
    is_slow: bool,
    core_sharing: CoreSharing,
    printouts: Printouts,
    /// What the members print. It is `None` unless the dive is recorded and keeps its printouts.
    transcript: Option<Transcript>,
    printing: Arc<PrintingRecord>,
}

impl RemoteTeam {
    pub(super) fn new(
        pool: Arc<Pool>,
        setting: Setting,
        printouts: Printouts,
        printing: Arc<PrintingRecord>,
    ) -> Self {
        Self {
            clock: DiveClock::new(pool.options),
            pool,
            setting,
            dives: Vec::new(),
            processes: Vec::new(),
            turns: VecDeque::new(),
            team_part: None,
            line: Vec::new(),
            is_slow: false,
            core_sharing: CoreSharing::Planned,
            printouts,
            transcript: None,
            printing,
        }
    }

    /// Returns whether the `dive` message of any of the team's snorkelers has been sent.
    pub(super) fn has_begun(&self) -> bool {
        self.dives.iter().any(Option::is_none)
    }

    /// Adds the snorkeler in `seat` to the team, and stores her `dive` message to be sent
    /// later. Returns her member number, which counts the snorkelers who joined before her.
    pub(super) fn join(&mut self, seat: &Seat, message: Vec<u8>) -> usize {
        if seat.is_watched() && self.printouts == Printouts::Keep && self.dives.is_empty() {
            self.transcript = Some(Transcript::default());
        }
        if let Some(transcript) = &mut self.transcript {
            transcript.add_member(self.setting.n());
        }

        let index = seat.index();
        self.dives.push(Some(UnsentDive { index, message }));
        self.processes.push(None);
        self.dives.len() - 1
    }

    /// Returns what the snorkeler `member` has printed, if the dive is recorded for a replay.
    pub(super) fn printout(&self, member: usize) -> Option<Printout> {
        Some(self.transcript.as_ref()?.printout(member))
    }

    /// Returns the position in `processes` of the process that controls the snorkeler `member`.
    fn slot_of(&self, member: usize) -> usize {
        if self.pool.shares_a_process() {
            0
        } else {
            member
        }
    }

    /// Sends a member's `dive` message and waits for `ready`, unless that has been done already.
    ///
    /// Members start one at a time, so that none spends her start-up limit competing with the others
    /// for the processor.
    fn send_dive(&mut self, member: usize) -> Result<(), Fault> {
        if let Some(UnsentDive { index, message }) = self.dives[member].take() {
            let slot = self.slot_of(member);
            let mut chosen = self.processes[slot].take();
            if let Some(transcript) = &mut self.transcript {
                // What a process prints may depend on the dives that it has played before, as with a
                // warning that comes only once. A replay must not depend on those dives.
                let mut process = match chosen {
                    Some(process) => process,
                    None => self.pool.take_unused()?,
                };
                transcript.end_turn(&mut process);
                transcript.begin_turn(&mut process, member, 0);
                chosen = Some(process);
            }

            let mut process = self
                .pool
                .send_dive(chosen, index, &message, &mut self.clock)?;
            if let Some(transcript) = &mut self.transcript {
                transcript.end_turn(&mut process);
            }
            self.processes[slot] = Some(process);
        }
        Ok(())
    }

    /// Queues a member's `turn` message. [`Self::answer`] must then be called for the members in
    /// the order in which their turns were queued.
    pub(super) fn queue_turn(&mut self, member: usize, view: &View) -> Result<(), Fault> {
        self.send_dive(member)?;

        if self.team_part.as_ref().map(TeamPart::minute) != Some(view.minute()) {
            self.team_part = Some(TeamPart::of(view));
        }
        self.turns.push_back(UnsentTurn {
            slot: self.slot_of(member),
            own_part: OwnPart::of(view),
        });
        Ok(())
    }

    /// Waits for and returns the answer of the snorkeler `member` to her queued `turn` message.
    /// That message is sent first if necessary, usually together with her teammates' queued turns.
    pub(super) fn answer(&mut self, member: usize, view: &View) -> Result<Answer, Fault> {
        let (index, minute) = (view.index(), view.minute());
        if minute == 0 && self.pool.shares_a_process() {
            // The protocol promises a shared process every `dive` before the first `turn`.
            for teammate in 0..self.dives.len() {
                self.send_dive(teammate)?;
            }
        }

        let count = if self.asks_everyone_at_once(minute) {
            self.turns.len()
        } else {
            1
        };
        if count > 1 && self.sends_batches() {
            self.send_batch();
        } else {
            self.send_turns(count);
        }

        let slot = self.slot_of(member);
        let mut process = self.processes[slot].take().ok_or(FAILED_EARLIER)?;
        process.label_stderr(format_args!("snorkeler {index}, minute {minute}"));
        if let Some(transcript) = &self.transcript {
            transcript.begin_turn(&mut process, member, minute);
        }
        match self.await_answer(&mut process, view) {
            Ok(answer) => {
                if let Some(transcript) = &mut self.transcript {
                    transcript.end_turn(&mut process);
                }
                self.processes[slot] = Some(process);
                Ok(answer)
            }
            Err(problem) => {
                // The sharing must end while the process still holds its id.
                self.core_sharing = CoreSharing::Off;
                Err(into_fault(process, MessageType::Turn, problem))
            }
        }
    }

    /// Returns whether all of this minute's turns are sent before the first answer is read.
    fn asks_everyone_at_once(&self, minute: u32) -> bool {
        // A line of stderr can be assigned to its snorkeler only if one turn is open at a time.
        if self.pool.options.show_stderr || self.transcript.is_some() {
            return false;
        }
        // Many players warm up in minute 0, and separate processes would compete for cores then.
        self.pool.shares_a_process() || (minute > 0 && !self.is_slow)
    }

    /// Returns whether several turns may go to the team's process in one `turns` message.
    fn sends_batches(&self) -> bool {
        let turn_limit = self.pool.options.turn_limit.unwrap_or(Duration::MAX);
        self.pool.greeting.takes_batches
            && self.pool.shares_a_process()
            && turn_limit >= MIN_TURN_LIMIT_FOR_BATCHES
    }

    /// Sends all queued turns to the team's shared process, in one `turns` message.
    fn send_batch(&mut self) {
        let turns = self.turns.drain(..).map(|turn| turn.own_part);
        if let (Some(team_part), Some(process)) = (&self.team_part, &mut self.processes[0]) {
            let count = turns.len();
            self.line.clear();
            team_part.write_turns(turns, &mut self.line);
            process.queue_batch(&self.line, count);
            process.flush();
        }
    }

    /// Sends up to `count` queued turns as `turn` messages, with one write for each process.
    fn send_turns(&mut self, count: usize) {
        let Some(team_part) = &self.team_part else {
            return;
        };
        let address = if self.pool.greeting.plays_team {
            TurnAddress::WithIndex
        } else {
            TurnAddress::WithoutIndex
        };

        let count = count.min(self.turns.len());
        let mut turns = self.turns.drain(..count).peekable();
        while let Some(turn) = turns.next() {
            if let Some(process) = &mut self.processes[turn.slot] {
                self.line.clear();
                team_part.write_turn(&turn.own_part, address, &mut self.line);
                process.queue(&self.line);
                let is_last_for_process = turns.peek().is_none_or(|next| next.slot != turn.slot);
                if is_last_for_process {
                    process.flush();
                }
            }
        }
    }

    /// Returns whether this thread and `process` may be pinned to one core.
    fn may_share_core(&self, process: &Process) -> bool {
        // Another strategy in the dive would run on this thread, and might start threads of its own.
        let plays_every_seat = self.dives.len() == self.setting.n();
        // A JVM does not run the player on its first thread, which is the one that would be pinned.
        self.pool.options.share_cores
            && self.pool.shares_a_process()
            && plays_every_seat
            && !process.is_java()
    }

    /// Waits for `process` to answer a `turn` message, and parses the answer. The caller must have
    /// removed `process` from `self.processes`, which then holds only the teammates' processes.
    ///
    /// Teammates that think at the same time compete for cores. So the time allowed is the turn
    /// limit multiplied by one plus the number of teammates that are still busy. Once an answer
    /// exceeds the plain turn limit, separate processes are asked one at a time for the rest of the
    /// dive.
    fn await_answer(&mut self, process: &mut Process, view: &View) -> Result<Answer, Problem> {
        let limit = self.pool.options.turn_limit.unwrap_or(Duration::MAX);
        let grid = self.setting.grid();
        let has_own_process = !self.pool.shares_a_process();
        let may_share_core = self.may_share_core(process);
        let stopwatch = Stopwatch::start();

        let answer = self.clock.charge(Duration::MAX, |dive_time_left| {
            if may_share_core {
                let limit = dive_time_left.min(limit);
                self.core_sharing.update(process, view.minute(), limit);
            }

            // Most answers come quickly, so teammates are checked only after a tenth of the limit.
            let mut busy_teammates = 0;
            if has_own_process && process.is_busy_after(dive_time_left.min(limit / 10)) {
                for teammate in self.processes.iter_mut().flatten() {
                    if teammate.is_busy_after(Duration::ZERO) {
                        busy_teammates += 1;
                    }
                }
            }

            let allowed = dive_time_left.min(limit.saturating_mul(1 + busy_teammates));
            let timeout = allowed.saturating_sub(stopwatch.elapsed());
            process.receive(timeout, |line| Answer::read(line, view, grid))
        });
        self.is_slow |= stopwatch.elapsed() > limit;

        // The message names the limit that the user set, and not the timeout computed above.
        answer.map_err(|problem| match problem {
            Problem::Late { unfinished, .. } => Problem::Late { limit, unfinished },
            problem => problem,
        })
    }
}

impl Drop for RemoteTeam {
    fn drop(&mut self) {
        // The process must have its cores back before another thread can take it from the pool.
        self.core_sharing = CoreSharing::Off;

        let has_lost_process = (0..self.dives.len()).any(|member| {
            self.dives[member].is_none() && self.processes[self.slot_of(member)].is_none()
        });
        if has_lost_process {
            self.printing.add_failure();
        }

        let deadline = Instant::now() + WIND_DOWN_TIME;
        for mut process in self.processes.drain(..).flatten() {
            if self.printouts == Printouts::Detect {
                // A player may print after its last answer.
                Transcript::default().end_turn(&mut process);
            }
            self.printing.add(process.stderr());
            if process.discard_outstanding_answers(deadline).is_ok() {
                self.pool.take_back(process);
            }
        }
    }
}
