//! One session with a Mumble server, from the login until the connection ends.

use std::time::{Duration, Instant};

use prost::Message;

use super::control::{
    self, Authenticate, Reject, ServerConfig, ServerSync, UserRemove, UserState, Version,
};
use super::voice::{Mixer, Voice};
use super::{Login, packet::Packet, wire::Wire};
use crate::{Error, Notice};

const LOGIN_TIMEOUT: Duration = Duration::from_secs(15);
/// How often the client pings. The server drops a client after 30 s without a ping.
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// How long the server may send nothing before the connection counts as dead. The server answers
/// every ping, so a working connection is never silent for this long.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(25);
/// How far the client may fall behind real time while it waits for late voice packets. Waiting is
/// worthwhile because a gap in the sound ruins the game's message, whereas a delay does not.
const LONGEST_HOLD: Duration = Duration::from_millis(1500);

/// The most characters that are shown of the server's reason for refusing or removing the client.
const LONGEST_REASON: usize = 200;

/// A logged-in connection to a Mumble server, with the encoder for outgoing sound and the mixer for
/// incoming sound.
pub(super) struct Session {
    wire: Wire,
    /// The number by which the server identifies this client.
    id: u32,
    voice: Voice,
    mixer: Mixer,
    last_ping: Instant,
    last_message: Instant,
    /// Whether the server has muted this client, and the caller has not been told yet.
    newly_muted: bool,
}

impl Session {
    /// Connects and logs in. Blocks until the server accepts or refuses the login, or the wait
    /// times out.
    pub(super) fn open(login: &Login) -> Result<Self, Error> {
        let mut wire = Wire::open(login)?;
        let release = concat!("isnork ", env!("CARGO_PKG_VERSION"));
        let version = Version {
            version: Some(control::OUR_VERSION),
            release: Some(release.into()),
        };
        wire.send(control::VERSION, &version.encode_to_vec())?;
        let user = Authenticate {
            username: Some(login.name.clone()),
            password: login.password.clone(),
            opus: Some(true),
        };
        wire.send(control::AUTHENTICATE, &user.encode_to_vec())?;

        let began = Instant::now();
        // The server sends every user's state before it says which user we are, so all the muted
        // users are remembered until then.
        let mut muted = Vec::new();
        while began.elapsed() < LOGIN_TIMEOUT {
            match wire.receive()? {
                Some((control::SERVER_SYNC, payload)) => {
                    let sync: ServerSync = decode(&payload)?;
                    return Ok(Self {
                        wire,
                        id: sync.session(),
                        voice: Voice::new(sync.max_bandwidth)?,
                        mixer: Mixer::default(),
                        last_ping: Instant::now(),
                        last_message: Instant::now(),
                        newly_muted: muted.contains(&sync.session()),
                    });
                }
                Some((control::REJECT, payload)) => {
                    let reject: Reject = decode(&payload)?;
                    return Err(Error::Refused {
                        reason: printable(reject.reason()),
                        password: reject.is_for_password(),
                    });
                }
                Some((control::USER_STATE, payload)) => {
                    let state: UserState = decode(&payload)?;
                    if let Some(session) = state.session
                        && state.is_silenced()
                    {
                        muted.push(session);
                    }
                }
                Some(_) => {}
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        }
        Err(Error::Connection(format!(
            "no answer to the login within {} s",
            LOGIN_TIMEOUT.as_secs()
        )))
    }

    /// Sends `sound`, and fills `heard` with the other speakers' sound. `due` is the time by which
    /// the exchange should end. It ends up to [`LONGEST_HOLD`] later if packets are late.
    pub(super) fn exchange(
        &mut self,
        sound: &[f32],
        heard: &mut [f32],
        due: Instant,
    ) -> Result<Option<Notice>, Error> {
        self.read_messages()?;
        if self.last_message.elapsed() > SILENCE_TIMEOUT {
            return Err(Error::Connection(format!(
                "nothing came from the server for {} s",
                SILENCE_TIMEOUT.as_secs()
            )));
        }

        if self.last_ping.elapsed() >= PING_INTERVAL {
            self.last_ping = Instant::now();
            self.wire.send(control::PING, &[])?;
        }
        for packet in self.voice.encode(sound)? {
            self.wire.send(control::TUNNEL, &packet.to_outgoing())?;
        }

        while self.mixer.is_starved(heard.len()) && due.elapsed() < LONGEST_HOLD {
            std::thread::sleep(Duration::from_millis(5));
            self.read_messages()?;
        }
        self.mixer.play(heard);

        if self.newly_muted {
            self.newly_muted = false;
            return Ok(Some(Notice::Muted));
        }
        Ok(None)
    }

    /// Handles every message that has arrived, without waiting for more.
    fn read_messages(&mut self) -> Result<(), Error> {
        while let Some((kind, payload)) = self.wire.receive()? {
            self.last_message = Instant::now();
            self.handle(kind, &payload)?;
        }
        Ok(())
    }

    fn handle(&mut self, kind: u16, payload: &[u8]) -> Result<(), Error> {
        match kind {
            control::TUNNEL => {
                if let Some((speaker, packet)) = Packet::from_incoming(payload) {
                    self.mixer.add(speaker, &packet);
                }
            }
            control::USER_REMOVE => {
                let removal: UserRemove = decode(payload)?;
                if removal.session() == self.id {
                    return Err(Error::Removed(printable(removal.reason())));
                }
                self.mixer.forget(removal.session().into());
            }
            control::USER_STATE => {
                let state: UserState = decode(payload)?;
                if state.session() == self.id && state.is_silenced() {
                    self.newly_muted = true;
                }
            }
            control::SERVER_CONFIG => {
                if let Some(limit) = decode::<ServerConfig>(payload)?.max_bandwidth {
                    self.voice.limit_bandwidth(limit)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn decode<M: Message + Default>(payload: &[u8]) -> Result<M, Error> {
    M::decode(payload)
        .map_err(|error| Error::Connection(format!("the server sent a malformed message: {error}")))
}

/// Makes a server's explanation safe to print on a terminal, by removing control characters and
/// limiting its length.
fn printable(reason: &str) -> String {
    match reason.trim() {
        "" => "no reason given".into(),
        reason => reason
            .chars()
            .filter(|letter| !letter.is_control())
            .take(LONGEST_REASON)
            .collect(),
    }
}
