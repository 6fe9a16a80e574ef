//! A small client for Mumble, the voice chat program.
//!
//! The client stays in the channel that the server assigns to it. It sends Opus audio through the
//! TLS connection, in the voice packet format of Mumble 1.3.
//!
//! ```no_run
//! use isnork_submarine_link::mumble::{Login, Mumble};
//!
//! let login = Login::new("127.0.0.1:64738", "listener")?.with_password("secret");
//! let link = Mumble::connect(login)?;
//! # Ok::<(), isnork_submarine_link::Error>(())
//! ```

mod control;
mod login;
mod packet;
mod session;
mod trust;
mod voice;
mod wire;

use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use login::Login;
pub use trust::Fingerprint;

use crate::{Error, Link, Notice};
use session::Session;
use voice::SAMPLE_RATE;

/// The pause before the first attempt to reconnect. It doubles after each failure.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// The longest pause between attempts to reconnect. The pauses must grow this long because, by
/// default, a server bans an address after 10 connections in 120 s.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);

/// A [`Link`] through a Mumble server. It reconnects by itself when the connection drops.
pub struct Mumble {
    login: Login,
    state: State,
    /// The time at which the link was opened.
    began: Instant,
    /// The number of samples exchanged since the link was opened. The link sleeps until this much
    /// sound would have played, and so keeps to real time.
    samples: u64,
}

enum State {
    Online(Box<Session>),
    /// The connection has dropped. Each attempt to reconnect runs on its own thread, so that the
    /// caller can go on exchanging sound in real time.
    Retrying {
        /// The time at which the connection dropped.
        dropped: Instant,
        /// How long the current attempt waits before it connects.
        pause: Duration,
        /// The thread of the current attempt to reconnect. The handle is moved out to be joined
        /// once the thread has finished.
        attempt: Option<JoinHandle<Result<Session, Error>>>,
    },
}

impl Mumble {
    /// Connects to the server and logs in. If this first connection fails, it is not retried.
    pub fn connect(login: Login) -> Result<Self, Error> {
        let state = State::Online(Box::new(Session::open(&login)?));
        Ok(Self {
            login,
            state,
            began: Instant::now(),
            samples: 0,
        })
    }

    /// Starts a thread that waits for `pause` and then tries to log in again. `dropped` is the time
    /// at which the connection was lost.
    fn retry(&mut self, dropped: Instant, pause: Duration) -> Result<(), Error> {
        let login = self.login.clone();
        let attempt = thread::Builder::new()
            .spawn(move || {
                thread::sleep(pause);
                Session::open(&login)
            })
            .map_err(Error::Thread)?;
        self.state = State::Retrying {
            dropped,
            pause,
            attempt: Some(attempt),
        };
        Ok(())
    }

    /// Exchanges sound if the link is online, or else checks on the attempt to reconnect. `due` is
    /// the time by which this exchange should end.
    fn step(
        &mut self,
        sound: &[f32],
        heard: &mut [f32],
        due: Instant,
    ) -> Result<Option<Notice>, Error> {
        match &mut self.state {
            State::Online(session) => match session.exchange(sound, heard, due) {
                Err(cause @ Error::Connection(_)) => {
                    self.retry(Instant::now(), FIRST_PAUSE)?;
                    Ok(Some(Notice::Dropped(cause)))
                }
                other => other,
            },
            State::Retrying {
                dropped,
                pause,
                attempt,
            } => {
                let (dropped, pause) = (*dropped, *pause);
                let Some(finished) = attempt.take_if(|attempt| attempt.is_finished()) else {
                    return Ok(None);
                };
                let result = finished
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                match result {
                    Ok(session) => {
                        self.state = State::Online(Box::new(session));
                        Ok(Some(Notice::Restored))
                    }
                    Err(error) => self.retry_or_give_up(error, dropped, pause).map(Some),
                }
            }
        }
    }

    /// Handles a failed attempt to reconnect. Starts another attempt after a longer pause, unless
    /// the error is permanent or the time for retries has run out.
    fn retry_or_give_up(
        &mut self,
        error: Error,
        dropped: Instant,
        pause: Duration,
    ) -> Result<Notice, Error> {
        // A server that is full, or that still counts this client as present, may accept it later.
        let is_temporary = matches!(
            error,
            Error::Connection(_)
                | Error::Refused {
                    password: false,
                    ..
                }
        );
        if !is_temporary {
            return Err(error);
        }

        let time_left = self.login.retry_for.saturating_sub(dropped.elapsed());
        if time_left.is_zero() {
            return Err(Error::GaveUp {
                seconds: self.login.retry_for.as_secs(),
                last: Box::new(error),
            });
        }

        let next_pause = (2 * pause).min(LONGEST_PAUSE).min(time_left);
        self.retry(dropped, next_pause)?;
        Ok(Notice::RetryFailed(error))
    }
}

impl Link for Mumble {
    fn sample_rate(&self) -> u32 {
        SAMPLE_RATE
    }

    fn exchange(&mut self, sound: &[f32], heard: &mut [f32]) -> Result<Vec<Notice>, Error> {
        // No device sets the pace here, so the link sleeps until the sound would have ended.
        self.samples += heard.len() as u64;
        let due = Duration::from_secs_f64(self.samples as f64 / f64::from(SAMPLE_RATE));
        thread::sleep(due.saturating_sub(self.began.elapsed()));

        heard.fill(0.0);
        let notice = self.step(sound, heard, self.began + due)?;
        Ok(notice.into_iter().collect())
    }
}
