//! Starts `relay.py` and talks to it. The script's docstring describes the messages that they
//! exchange.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use isnork_text::spelling::option;
use serde::{Deserialize, Serialize};

use super::wire::{Preamble, Reply};
use crate::{Error, Trial};

/// A callback that gets a message when the run has to wait for the cluster.
pub(crate) type Warn = Box<dyn Fn(&str) + Send>;

/// How long to wait for `relay.py` to connect to the Dask scheduler. The script has a shorter
/// timeout of its own, but that does not cover a scheduler which accepts the connection and then
/// stalls.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// The interpreter to use unless `ISNORK_PYTHON` names one. Windows has no `python3` command.
const DEFAULT_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Python code that runs its first argument as a script. It first removes the working folder from
/// the module search path. Otherwise a user's `random.py`, for example, would hide Python's own
/// module.
const BOOTSTRAP: &str = "import sys; sys.path = [p for p in sys.path if p]; exec(sys.argv.pop(1))";
#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// One line of the output of `relay.py`, the Dask client.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    Slots(usize),
    Done {
        batch: usize,
        worker: String,
        reply: String,
    },
    Error(String),
}

/// The results of one batch. Batches are numbered from 0, in the order in which they were sent.
pub struct FinishedBatch {
    pub number: usize,
    pub trials: Vec<Trial>,
}

/// A running `relay.py`. Dropping this value ends the script.
pub struct Relay {
    child: Child,
    /// Passes lines to the thread that writes them to `relay.py`. With a separate thread, a stalled
    /// script cannot hold up Ctrl-C.
    input: Option<Sender<String>>,
    messages: Receiver<Message>,
    /// The number of batches that the cluster can run at once, or `None` until `relay.py` has
    /// reported it.
    slots: Option<usize>,
    warn: Warn,
}

impl Relay {
    /// Starts `relay.py`, and waits until it has reached the Dask scheduler at `address`. The
    /// script is sent the `preamble`, from which workers rebuild the run's objective.
    pub fn start(address: &str, preamble: &Preamble, warn: Warn) -> Result<Self, Error> {
        if !is_scheduler_address(address) {
            return Err(Error::Settings(format!(
                "{} `{address}` is not of the form tcp://HOST:PORT",
                option("--cluster")
            )));
        }
        let child = spawn_script(address, preamble)?;

        let (input, lines) = mpsc::channel();
        let (message_sender, messages) = mpsc::channel();
        // From here on, an error drops the relay, which ends the child.
        let mut relay = Self {
            child,
            input: Some(input),
            messages,
            slots: None,
            warn,
        };
        relay
            .start_pipe_threads(lines, message_sender)
            .map_err(|error| {
                Error::Backend(format!(
                    "the machine cannot start a thread for the Dask client: {error}"
                ))
            })?;

        relay
            .send(preamble)
            .and_then(|()| relay.receive(CONNECT_TIMEOUT))
            .map_err(|error| Error::Settings(error.to_string()))?;
        if relay.slots.is_none() {
            return Err(Error::Settings(format!(
                "the Dask scheduler at {address} does not answer"
            )));
        }
        Ok(relay)
    }

    /// Starts a thread that writes `lines` to `relay.py`, and a thread that parses the script's
    /// output into `messages`.
    fn start_pipe_threads(
        &mut self,
        lines: Receiver<String>,
        messages: Sender<Message>,
    ) -> io::Result<()> {
        if let Some(mut stdin) = self.child.stdin.take() {
            thread::Builder::new().spawn(move || {
                lines
                    .iter()
                    .try_for_each(|line| stdin.write_all(line.as_bytes()))
            })?;
        }
        if let Some(stdout) = self.child.stdout.take() {
            thread::Builder::new().spawn(move || {
                BufReader::new(stdout)
                    .lines()
                    .map_while(Result::ok)
                    .filter_map(|line| serde_json::from_str(&line).ok())
                    .try_for_each(|message| messages.send(message))
            })?;
        }
        Ok(())
    }

    /// Returns the number of batches that the cluster can run at once.
    pub fn slots(&self) -> usize {
        self.slots.unwrap_or(0)
    }

    /// Queues a message for `relay.py`, as one line of JSON.
    pub fn send(&mut self, message: &impl Serialize) -> Result<(), Error> {
        let line =
            serde_json::to_string(message).map_err(|error| Error::Backend(error.to_string()))?;
        if let Some(input) = &self.input {
            // If the script has exited, the next call of `receive` reports the reason.
            let _ = input.send(line + "\n");
        }
        Ok(())
    }

    /// Waits up to `timeout` for one message from `relay.py`. Returns `None` unless the message
    /// holds the results of a batch.
    pub fn receive(&mut self, timeout: Duration) -> Result<Option<FinishedBatch>, Error> {
        let message = match self.messages.recv_timeout(timeout) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::Backend(
                    "the Dask client ended unexpectedly".to_owned(),
                ));
            }
        };

        match message {
            Message::Slots(slots) => {
                if slots == 0 && self.slots != Some(0) {
                    (self.warn)("the cluster has no workers; waiting for one");
                }
                self.slots = Some(slots);
                Ok(None)
            }
            Message::Done {
                batch,
                worker,
                reply,
            } => {
                let trials = parse_reply(&worker, &reply)?;
                Ok(Some(FinishedBatch {
                    number: batch,
                    trials,
                }))
            }
            Message::Error(problem) => Err(Error::Backend(problem)),
        }
    }
}

impl Drop for Relay {
    /// Ends `relay.py`. The Dask scheduler then cancels the tasks that the script had submitted.
    fn drop(&mut self) {
        self.input = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Returns whether `address` has the form `tcp://HOST:PORT` or `tls://HOST:PORT`.
fn is_scheduler_address(address: &str) -> bool {
    let without_scheme = address
        .strip_prefix("tcp://")
        .or_else(|| address.strip_prefix("tls://"));
    match without_scheme.and_then(|rest| rest.rsplit_once(':')) {
        Some((host, port)) => !host.is_empty() && port.parse::<u16>().is_ok(),
        None => false,
    }
}

/// Starts Python on `relay.py`, with pipes for its standard input and output.
fn spawn_script(address: &str, preamble: &Preamble) -> Result<Child, Error> {
    let python = std::env::var_os("ISNORK_PYTHON").unwrap_or_else(|| DEFAULT_PYTHON.into());
    let mut command = Command::new(&python);
    command
        .args(["-c", BOOTSTRAP, include_str!("relay.py")])
        .args([address, &preamble.version, &preamble.setup.program])
        .arg(std::env::current_exe().unwrap_or_default())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());

    // The script gets a process group of its own, so that Ctrl-C does not reach it. It exits when
    // its input is closed.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);

    command.spawn().map_err(|error| {
        let python = python.display();
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::OutOfMemory => Error::Backend(format!(
                "the machine cannot start {python} for the Dask client: {error}"
            )),
            _ => Error::Settings(format!(
                "{} needs Python with Dask, and {python} cannot start: {error}; set ISNORK_PYTHON to one that can",
                option("--cluster")
            )),
        }
    })
}

/// Returns the trials in a worker's reply, or an error that says why the worker cannot be used.
fn parse_reply(worker: &str, reply: &str) -> Result<Vec<Trial>, Error> {
    let reason = match serde_json::from_str(reply) {
        Ok(Reply::Trials(trials)) => return Ok(trials),
        Ok(Reply::Refused(reason)) => reason,
        Err(error) => format!("its reply is not of this version of isnork ({error})"),
    };
    Err(Error::Backend(format!(
        "the worker {worker} is refused: {reason}"
    )))
}
