//! Adapts a search that calls its objective, as argmin's solvers do, to the [`AskAndTell`] trait.
//!
//! The search runs as a coroutine on a thread of its own. Whenever it needs results, it sends a
//! request to the tuner's thread and waits for the reply. Only one of the two threads runs at a
//! time, so the run stays deterministic.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use isnork_parameters::Values;
use isnork_tournament::Trial;

use crate::Error;
use crate::ask_and_tell::{AskAndTell, Context, Proposal};
use crate::cube::Point;

/// A search that is written as an ordinary function. It plays its trials through the [`Asker`].
pub(super) type SearchFn = fn(&mut Asker) -> Finalists;

/// What a [`SearchFn`] returns: its best points, with its favourite first.
pub(super) type Finalists = Result<Vec<Point>, argmin::core::Error>;

/// A message from the search to the tuner. The search waits for a [`Reply`] to each.
enum Request {
    /// Asks the tuner to play a batch.
    Play(Vec<Proposal>),
    /// Reports the search's current answer.
    Answer(Values),
}

/// A message from the tuner that lets the search continue.
struct Reply {
    /// The results of the batch that the search asked for. The list is empty if the search only
    /// reported its current answer.
    trials: Vec<Trial>,
    /// The number of dives that the run has played.
    dives: u64,
    /// The number of dives that the search may still play.
    dives_left: u64,
}

/// The search's end of the connection to the tuner.
pub(super) struct Asker {
    /// A copy of the context as it was when the search began. Only its counts of dives are updated.
    pub context: Context,
    requests: Sender<Request>,
    replies: Receiver<Reply>,
}

impl Asker {
    /// Plays a batch, and returns its results in order. Returns `None` if the run has stopped.
    pub fn play(&mut self, batch: Vec<Proposal>) -> Option<Vec<Trial>> {
        self.exchange(Request::Play(batch))
    }

    /// Tells the tuner the search's current best point. The tuner may spend some dives on a
    /// progress check of that point against the start.
    pub fn report(&mut self, answer: &[f64]) {
        self.exchange(Request::Answer(self.context.values_at(answer)));
    }

    /// Sends a request, and waits for the trials in the reply. Returns `None` if the run has
    /// stopped.
    fn exchange(&mut self, request: Request) -> Option<Vec<Trial>> {
        // If no reply comes, the search finds that it has no dives left, and ends.
        self.context.dives_left = 0;
        self.requests.send(request).ok()?;

        let reply = self.replies.recv().ok()?;
        self.context.dives = reply.dives;
        self.context.dives_left = reply.dives_left;
        Some(reply.trials)
    }
}

/// The tuner's end of the connection. It presents a [`SearchFn`] as an [`AskAndTell`] solver.
pub(super) struct Coroutine {
    name: &'static str,
    search: SearchFn,
    /// The search's thread, from the first call of `ask` until the search returns.
    thread: Option<SearchThread>,
    /// A request that has been received from the search, but has not been handled.
    pending: Option<Request>,
    /// The points that the search returned. The list is empty until then.
    finalists: Vec<Point>,
}

/// The thread of a running search. Dropping it closes the channels, which makes the search end.
struct SearchThread {
    requests: Receiver<Request>,
    replies: Sender<Reply>,
    handle: JoinHandle<Finalists>,
}

impl Coroutine {
    /// Creates a solver with this name. The search does not start until the first batch is asked
    /// for.
    pub fn new(name: &'static str, search: SearchFn) -> Self {
        Self {
            name,
            search,
            thread: None,
            pending: None,
            finalists: Vec::new(),
        }
    }

    /// Replies to the search with `trials`, and waits for its next request. Returns `None` if the
    /// search has ended.
    fn resume(&mut self, context: &Context, trials: Vec<Trial>) -> Option<Request> {
        let thread = self.thread.as_ref()?;
        let reply = Reply {
            trials,
            dives: context.dives,
            dives_left: context.dives_left,
        };
        thread.replies.send(reply).ok()?;
        thread.requests.recv().ok()
    }

    /// Returns the pending request, or else lets the search run until it makes another. Returns
    /// `None` if the search has ended.
    fn next_request(&mut self, context: &Context) -> Option<Request> {
        match self.pending.take() {
            Some(request) => Some(request),
            None => self.resume(context, Vec::new()),
        }
    }
}

impl SearchThread {
    fn start(search: SearchFn, context: Context) -> Result<Self, Error> {
        let (request_sender, request_receiver) = channel();
        let (reply_sender, reply_receiver) = channel();
        let mut asker = Asker {
            context,
            requests: request_sender,
            replies: reply_receiver,
        };
        let handle = std::thread::Builder::new()
            .spawn(move || search(&mut asker))
            .map_err(|error| {
                isnork_runs::Error::Backend(format!(
                    "the machine cannot start a thread for the solver: {error}"
                ))
            })?;
        Ok(Self {
            requests: request_receiver,
            replies: reply_sender,
            handle,
        })
    }

    /// Waits for the search to return its finalists. If the search panicked, so does this thread.
    fn join(self) -> Result<Vec<Point>, Error> {
        match self.handle.join() {
            Ok(Ok(finalists)) => Ok(finalists),
            Ok(Err(error)) => Err(Error::Settings(format!("the solver failed: {error}"))),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

impl AskAndTell for Coroutine {
    fn name(&self) -> &str {
        self.name
    }

    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        if self.thread.is_none() {
            let thread = SearchThread::start(self.search, context.clone())?;
            self.pending = thread.requests.recv().ok();
            self.thread = Some(thread);
        }

        // The tuner takes an answer only straight after a batch, so any other answer is skipped.
        while let Some(request) = self.next_request(context) {
            if let Request::Play(batch) = request {
                return Ok(batch);
            }
        }

        if let Some(thread) = self.thread.take() {
            self.finalists = thread.join()?;
        }
        Ok(Vec::new())
    }

    fn tell(&mut self, context: &Context, trials: Vec<Trial>) {
        self.pending = self.resume(context, trials);
    }

    fn answer(&mut self, _: &Context) -> Option<Values> {
        match self.pending.take() {
            Some(Request::Answer(values)) => Some(values),
            other => {
                self.pending = other;
                None
            }
        }
    }

    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        self.finalists
            .iter()
            .map(|point| context.values_at(point))
            .collect()
    }
}
