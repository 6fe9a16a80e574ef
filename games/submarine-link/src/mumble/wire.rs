//! Sends and receives Mumble's messages over TLS, without blocking.
//!
//! A message consists of a 16-bit type, a 32-bit length and the payload. Both integers are
//! big-endian.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use rustls::{ClientConfig, ClientConnection};

use super::{Login, trust::Verifier};
use crate::Error;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const HEADER_BYTES: usize = 6;
/// The longest payload that is accepted, 8 MiB. A greater length means that the server speaks
/// another protocol.
const MOST_PAYLOAD_BYTES: usize = 8 << 20;

/// A TLS connection that carries whole messages.
pub(super) struct Wire {
    socket: TcpStream,
    tls: ClientConnection,
    verifier: Arc<Verifier>,
    /// The decrypted bytes that have not been returned as a message yet.
    inbox: Vec<u8>,
}

fn connection_error(error: impl ToString) -> Error {
    Error::Connection(error.to_string())
}

impl Wire {
    /// Opens the TCP connection. The TLS handshake takes place during later calls to [`Wire::send`]
    /// and [`Wire::receive`].
    pub(super) fn open(login: &Login) -> Result<Self, Error> {
        let socket =
            connect(login).map_err(|error| connection_error(format!("cannot connect: {error}")))?;
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is far quicker to build than aws-lc"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = Arc::new(Verifier::new(login.pin, provider.clone()));
        let config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(connection_error)?
            .dangerous()
            .with_custom_certificate_verifier(verifier.clone())
            .with_no_client_auth();
        let tls =
            ClientConnection::new(config.into(), login.host.clone()).map_err(connection_error)?;
        Ok(Self {
            socket,
            tls,
            verifier,
            inbox: Vec::new(),
        })
    }

    /// Queues a message, and sends as much as the socket accepts. TLS holds the message back until
    /// the server's certificate has been verified.
    pub(super) fn send(&mut self, kind: u16, payload: &[u8]) -> Result<(), Error> {
        let message = [
            &kind.to_be_bytes()[..],
            &(payload.len() as u32).to_be_bytes(),
            payload,
        ]
        .concat();
        self.tls
            .writer()
            .write_all(&message)
            .map_err(|_| connection_error("the server has stopped reading"))?;
        self.flush().map_err(connection_error)
    }

    /// Returns the type and payload of the next message, or `None` if no whole message has arrived.
    /// If the server has closed the connection, its last messages are returned before the error.
    pub(super) fn receive(&mut self) -> Result<Option<(u16, Vec<u8>)>, Error> {
        loop {
            if let Some(message) = self.take_message()? {
                return Ok(Some(message));
            }
            match self.tls.read_tls(&mut self.socket) {
                Ok(0) => return Err(connection_error("the server closed the connection")),
                Ok(_) => self.decrypt()?,
                Err(error) if is_transient(&error) => {
                    self.flush().map_err(connection_error)?;
                    return Ok(None);
                }
                Err(error) => return Err(connection_error(error)),
            }
        }
    }

    /// Processes the TLS records that have been read, and appends their plain text to the inbox.
    fn decrypt(&mut self) -> Result<(), Error> {
        let state = self.tls.process_new_packets().map_err(|error| {
            self.verifier
                .take_refusal()
                .unwrap_or_else(|| connection_error(format!("TLS failed: {error}")))
        })?;
        let ready = state.plaintext_bytes_to_read() as u64;
        self.tls
            .reader()
            .take(ready)
            .read_to_end(&mut self.inbox)
            .map_err(connection_error)?;
        Ok(())
    }

    /// Writes pending TLS data until none is left or the socket would block.
    fn flush(&mut self) -> io::Result<()> {
        while self.tls.wants_write() {
            match self.tls.write_tls(&mut self.socket) {
                Err(error) if is_transient(&error) => break,
                Err(error) => return Err(error),
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Removes the first message from the inbox and returns it, if the whole message is there.
    fn take_message(&mut self) -> Result<Option<(u16, Vec<u8>)>, Error> {
        let Some(&[high, low, ref length @ ..]) = self.inbox.first_chunk::<HEADER_BYTES>() else {
            return Ok(None);
        };
        let length = u32::from_be_bytes(*length) as usize;
        if length > MOST_PAYLOAD_BYTES {
            return Err(connection_error(
                "the server does not speak Mumble's protocol",
            ));
        }
        if self.inbox.len() < HEADER_BYTES + length {
            return Ok(None);
        }
        let payload = self
            .inbox
            .drain(..HEADER_BYTES + length)
            .skip(HEADER_BYTES)
            .collect();
        Ok(Some((u16::from_be_bytes([high, low]), payload)))
    }
}

/// Returns whether an error only means that the socket should be tried again later.
fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Connects to the first of the host's addresses that answers, and makes the socket non-blocking.
fn connect(login: &Login) -> io::Result<TcpStream> {
    let mut attempt = Err(io::Error::other("the host has no address"));
    for address in (login.host.to_str().as_ref(), login.port).to_socket_addrs()? {
        attempt = TcpStream::connect_timeout(&address, CONNECT_TIMEOUT);
        if attempt.is_ok() {
            break;
        }
    }
    let socket = attempt?;
    socket.set_nodelay(true)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}
