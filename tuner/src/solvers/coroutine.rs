//! Puts a search that calls its objective, as argmin's do, behind [`AskAndTell`]. It runs on a
//! thread of its own, which takes turns with the tuner's.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use isnork_parameters::Values;
use isnork_tournament::Trial;

use crate::Error;
use crate::ask_and_tell::{AskAndTell, Context, Proposal};
use crate::cube::Point;

/// A search, which returns its best answers, favourite first.
pub(super) type Body = fn(&mut Asker) -> Finalists;
pub(super) type Finalists = Result<Vec<Point>, argmin::core::Error>;

enum Yielded {
    Play(Vec<Proposal>),
    Answer(Values),
}

/// The trials that were asked for, the dives used and the dives left.
type Resumed = (Vec<Trial>, u64, u64);

/// The search's side.
pub(super) struct Asker {
    pub context: Context,
    requests: Sender<Yielded>,
    replies: Receiver<Resumed>,
}

impl Asker {
    /// The batch's trials, in order; or nothing if the run has to stop.
    pub fn play(&mut self, batch: Vec<Proposal>) -> Option<Vec<Trial>> {
        self.context.dives_left = 0;
        self.requests.send(Yielded::Play(batch)).ok()?;
        self.wait()
    }

    /// Gives the present answer. Its validation may use up some dives.
    pub fn report(&mut self, answer: &[f64]) {
        self.context.dives_left = 0;
        if self
            .requests
            .send(Yielded::Answer(self.context.values_at(answer)))
            .is_ok()
        {
            self.wait();
        }
    }

    fn wait(&mut self) -> Option<Vec<Trial>> {
        let trials;
        (trials, self.context.dives, self.context.dives_left) = self.replies.recv().ok()?;
        Some(trials)
    }
}

/// The tuner's side.
pub(super) struct Coroutine {
    name: &'static str,
    body: Body,
    thread: Option<Thread>,
    /// What the search waits for, where that is yet to be done.
    pending: Option<Yielded>,
    finalists: Vec<Point>,
}

/// If this is dropped, the search finds that it has no dives left, and ends.
struct Thread {
    requests: Receiver<Yielded>,
    replies: Sender<Resumed>,
    handle: JoinHandle<Finalists>,
}

impl Coroutine {
    pub fn new(name: &'static str, body: Body) -> Self {
        Self {
            name,
            body,
            thread: None,
            pending: None,
            finalists: Vec::new(),
        }
    }

    /// Lets the search run until its next request, if it makes another.
    fn resume(&mut self, context: &Context, trials: Vec<Trial>) -> Option<Yielded> {
        let thread = self.thread.as_ref()?;
        let reply = (trials, context.dives, context.dives_left);
        thread.replies.send(reply).ok()?;
        thread.requests.recv().ok()
    }
}

impl Thread {
    fn start(body: Body, context: Context) -> Result<Self, Error> {
        let (requests, replies) = (channel(), channel());
        let mut search = Asker {
            context,
            requests: requests.0,
            replies: replies.1,
        };
        let handle = std::thread::Builder::new()
            .spawn(move || body(&mut search))
            .map_err(|error| {
                isnork_runs::Error::Backend(format!(
                    "the machine cannot start a thread for the solver: {error}"
                ))
            })?;
        Ok(Self {
            requests: requests.1,
            replies: replies.0,
            handle,
        })
    }
}

impl AskAndTell for Coroutine {
    fn name(&self) -> &str {
        self.name
    }

    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        if self.thread.is_none() {
            let thread = Thread::start(self.body, context.clone())?;
            self.pending = thread.requests.recv().ok();
            self.thread = Some(thread);
        }
        while let Some(request) = (self.pending.take()).or_else(|| self.resume(context, Vec::new()))
        {
            if let Yielded::Play(batch) = request {
                return Ok(batch);
            }
        }
        if let Some(Thread { handle, .. }) = self.thread.take() {
            self.finalists = (handle.join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map_err(|error| Error::Settings(format!("the solver failed: {error}")))?;
        }
        Ok(Vec::new())
    }

    fn tell(&mut self, context: &Context, trials: Vec<Trial>) {
        self.pending = self.resume(context, trials);
    }

    fn answer(&mut self, _: &Context) -> Option<Values> {
        match self
            .pending
            .take_if(|next| matches!(next, Yielded::Answer(_)))
        {
            Some(Yielded::Answer(values)) => Some(values),
            _ => None,
        }
    }

    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        let values = |point: &Point| context.values_at(point);
        self.finalists.iter().map(values).collect()
    }
}
