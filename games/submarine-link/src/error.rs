//! What can go wrong on a link.

use std::fmt;

/// Why a link could not be opened, or has ended.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address cannot be understood.
    #[error(
        "{0:?} is not a server's address; write HOST or HOST:PORT, with an IPv6 host in brackets"
    )]
    Address(String),
    /// The fingerprint cannot be understood.
    #[error(
        "a fingerprint is a certificate's SHA-256: 64 hexadecimal digits, with or without colons"
    )]
    Fingerprint,
    /// No connection could be made, or it broke.
    #[error("{0}")]
    Connection(String),
    /// No trusted authority vouches for the server's certificate.
    #[error(
        "the server's certificate is not trusted ({cause}); its SHA-256 fingerprint is {found}"
    )]
    Untrusted {
        /// What is wrong with it.
        cause: String,
        /// Its fingerprint.
        found: String,
    },
    /// The server's certificate is not the pinned one.
    #[error("the server's certificate is not the pinned one; its SHA-256 fingerprint is {0}")]
    WrongCertificate(String),
    /// The server's certificate cannot be used, pinned or not.
    #[error(
        "the server's certificate is X.509 version 1, or damaged; its owner can remove `sslCert` \
         and `sslKey` from its settings, or make a version 3 one with \
         `openssl req -x509 -addext subjectAltName=DNS:HOST`"
    )]
    UnreadableCertificate,
    /// The server refused the login.
    #[error("the server refused the login: {reason}")]
    Refused {
        /// The server's reason.
        reason: String,
        /// Whether the password was wrong or missing.
        password: bool,
    },
    /// The server threw us out.
    #[error("the server removed us: {0}")]
    Removed(String),
    /// The connection dropped and could not be restored in time.
    #[error("the connection was lost, and {seconds} s of retries did not restore it: {last}")]
    GaveUp {
        /// How long it was retried.
        seconds: u64,
        /// Why the last try failed.
        last: Box<Error>,
    },
    /// The codec or a sound device failed.
    #[error("{0}")]
    Sound(String),
    /// The operating system refused to start the thread that reconnects.
    #[error("the connection dropped, and a thread to reconnect cannot be started: {0}")]
    Thread(std::io::Error),
}

/// News of a link that carries on.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The connection dropped. The link is silent while it retries.
    Dropped(Error),
    /// A try to connect again failed.
    RetryFailed(Error),
    /// The connection is back.
    Restored,
    /// The server passes on nothing that we say.
    Muted,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dropped(cause) => write!(f, "the connection dropped ({cause}); retrying"),
            Self::RetryFailed(cause) => write!(f, "still not connected ({cause}); retrying"),
            Self::Restored => f.write_str("connected again"),
            Self::Muted => {
                f.write_str("the server has muted us; ask its owner for the right to speak")
            }
        }
    }
}
