//! One dive's snorkelers and their processes: who is asked when, and how long they get.

use super::clock::{Clock, Stopwatch};
use super::failure::Problem;
use super::pool::{Pool, fault};
use super::process::Process;
use crate::wire::{self, Answer, Type};
use isnork_snorkeler::{Fault, Grid, View};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a failed dive's other processes get for the answers that they still owe.
const WIND_DOWN: Duration = Duration::from_secs(1);
const FAILED_EARLIER: &str = "the player has failed earlier in this dive";

pub(super) struct Crew {
    pool: Arc<Pool>,
    grid: Grid,
    /// Each member's index and `dive` message, until it is sent.
    briefings: Vec<Option<(usize, Vec<u8>)>>,
    /// By member. If the team shares a process, that is the first.
    processes: Vec<Option<Process>>,
    /// This minute's unsent turns, each with the place of its process.
    turns: VecDeque<(usize, Vec<u8>)>,
    clock: Clock,
    /// Whether an answer has taken longer than one turn's limit.
    is_slow: bool,
}

impl Crew {
    pub(super) fn new(pool: Arc<Pool>, grid: Grid) -> Self {
        Self {
            clock: Clock::new(pool.options),
            pool,
            grid,
            briefings: Vec::new(),
            processes: Vec::new(),
            turns: VecDeque::new(),
            is_slow: false,
        }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.briefings.iter().any(Option::is_none)
    }

    /// Adds a member, and gives her number.
    pub(super) fn join(&mut self, index: usize, dive: Vec<u8>) -> usize {
        self.briefings.push(Some((index, dive)));
        self.processes.push(None);
        self.briefings.len() - 1
    }

    fn place_of(&self, member: usize) -> usize {
        if self.pool.is_shared() { 0 } else { member }
    }

    /// Sends her `dive` if that is still due. Teammates start one at a time, so that none spends
    /// its start-up limit waiting for the others.
    fn brief(&mut self, member: usize) -> Result<(), Fault> {
        if let Some((index, dive)) = self.briefings[member].take() {
            let place = self.place_of(member);
            let teams = self.processes[place].take();
            self.processes[place] = Some(self.pool.brief(teams, index, &dive, &mut self.clock)?);
        }
        Ok(())
    }

    /// Notes her turn. Members must then take their answers in the same order.
    pub(super) fn show(&mut self, member: usize, view: &View) -> Result<(), Fault> {
        self.brief(member)?;
        let turn = wire::write_turn(view, self.pool.greeting.plays_team);
        self.turns.push_back((self.place_of(member), turn));
        Ok(())
    }

    pub(super) fn answer(&mut self, member: usize, view: &View) -> Result<Answer, Fault> {
        let (index, minute) = (view.index(), view.minute());
        if minute == 0 && self.pool.is_shared() {
            (0..self.briefings.len()).try_for_each(|member| self.brief(member))?;
        }
        // Only a process that works on one known turn can have its stderr labelled. And in minute
        // 0 many players warm up, which they would all do on the same few cores.
        let together = !self.pool.options.show_stderr
            && (self.pool.is_shared() || (minute > 0 && !self.is_slow));
        self.send(if together { usize::MAX } else { 1 });

        let place = self.place_of(member);
        let mut process = self.processes[place].take().ok_or(FAILED_EARLIER)?;
        process.label_stderr(format_args!("snorkeler {index}, minute {minute}"));
        match self.await_answer(&mut process, view) {
            Ok(answer) => {
                self.processes[place] = Some(process);
                Ok(answer)
            }
            Err(problem) => Err(fault(process, Type::Turn, problem)),
        }
    }

    /// Sends up to `count` turns, in one write for each process.
    fn send(&mut self, count: usize) {
        let count = count.min(self.turns.len());
        let mut turns = self.turns.drain(..count).peekable();
        while let Some((place, turn)) = turns.next() {
            if let Some(process) = &mut self.processes[place] {
                process.queue(&turn);
                if turns.peek().is_none_or(|(next, _)| *next != place) {
                    process.flush();
                }
            }
        }
    }

    /// Teammates that think at the same time compete for cores, so each one that is still busy
    /// adds a turn limit to hers. A team that needs this is asked one by one from then on.
    fn await_answer(&mut self, process: &mut Process, view: &View) -> Result<Answer, Problem> {
        let limit = self.pool.options.turn_limit.unwrap_or(Duration::MAX);
        let (started, grid) = (Stopwatch::start(), self.grid);
        let answer = self.clock.time(Duration::MAX, |left| {
            let mut limits = 1;
            if process.is_busy_after(left.min(limit / 10)) {
                let others = self.processes.iter_mut().flatten();
                limits += others
                    .map(|it| u32::from(it.is_busy_after(Duration::ZERO)))
                    .sum::<u32>();
            }
            let allowed = left.min(limit.saturating_mul(limits));
            process.receive(allowed.saturating_sub(started.elapsed()), |line| {
                Answer::read(line, view, grid)
            })
        });
        self.is_slow |= started.elapsed() > limit;
        answer.map_err(|problem| match problem {
            Problem::Late { unfinished, .. } => Problem::Late { limit, unfinished },
            problem => problem,
        })
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        let deadline = Instant::now() + WIND_DOWN;
        for mut process in self.processes.drain(..).flatten() {
            if process.catches_up(deadline) {
                self.pool.keep(process);
            }
        }
    }
}
