//! The errors that end a link, and the notices of trouble that a link survives.

use std::fmt;

/// The reason why a link could not be opened, or has ended.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server's address is not of the form `HOST` or `HOST:PORT`.
    #[error(
        "{0:?} is not a server's address; write HOST or HOST:PORT, with an IPv6 host in brackets"
    )]
    Address(String),
    /// The text of a certificate's fingerprint is not 64 hexadecimal digits.
    #[error(
        "a fingerprint is a certificate's SHA-256: 64 hexadecimal digits, with or without colons"
    )]
    Fingerprint,
    /// The connection to the server could not be made, or it broke. The text gives the cause.
    #[error("{0}")]
    Connection(String),
    /// No trusted authority vouches for the server's certificate.
    #[error(
        "the server's certificate is not trusted ({cause}); its SHA-256 fingerprint is {found}"
    )]
    Untrusted {
        /// The reason why the certificate failed verification.
        cause: String,
        /// The certificate's SHA-256 fingerprint, in hexadecimal.
        found: String,
    },
    /// The server's certificate does not have the fingerprint that the user pinned. The text is the
    /// fingerprint that it does have.
    #[error("the server's certificate is not the pinned one; its SHA-256 fingerprint is {0}")]
    WrongCertificate(String),
    /// The server's certificate cannot be parsed, so it cannot be used even if it is pinned.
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
    /// The server removed this client, for the reason that the text gives.
    #[error("the server removed us: {0}")]
    Removed(String),
    /// The connection dropped and could not be restored in time.
    #[error("the connection was lost, and {seconds} s of retries did not restore it: {last}")]
    GaveUp {
        /// The number of seconds for which the link tried to reconnect.
        seconds: u64,
        /// The error of the last attempt to reconnect.
        last: Box<Error>,
    },
    /// The Opus codec or a sound device failed. The text gives the cause.
    #[error("{0}")]
    Sound(String),
    /// The operating system refused to start the thread that reconnects.
    #[error("the connection dropped, and a thread to reconnect cannot be started: {0}")]
    Thread(std::io::Error),
}

/// An event that the user should be told of, but that does not end the link.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The connection dropped. The link sends and receives only silence until it has reconnected.
    Dropped(Error),
    /// An attempt to reconnect failed, and another attempt will follow.
    RetryFailed(Error),
    /// The link has reconnected.
    Restored,
    /// The server has muted this client, so nobody else hears the sound that it sends.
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
