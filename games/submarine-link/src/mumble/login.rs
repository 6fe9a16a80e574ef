//! The settings for connecting to a Mumble server and logging in.

use std::time::Duration;

use rustls::pki_types::ServerName;

use super::Fingerprint;
use crate::Error;

const DEFAULT_PORT: u16 = 64738;

/// The settings of a connection: the server's address, the user's name and password, and the way in
/// which the server's certificate is verified.
#[derive(Clone)]
pub struct Login {
    pub(super) host: ServerName<'static>,
    pub(super) port: u16,
    pub(super) name: String,
    pub(super) password: Option<String>,
    /// The fingerprint of the only server certificate to accept. If this is `None`, a trusted
    /// certificate authority must have signed the server's certificate.
    pub(super) pin: Option<Fingerprint>,
    pub(super) retry_for: Duration,
}

impl Login {
    /// Creates a login as the user `name` at `address`, which is `HOST` or `HOST:PORT`.
    ///
    /// The server's certificate must be for that host. It must be signed by an authority that the
    /// system trusts, or that the environment variable `SSL_CERT_FILE` names. Use
    /// [`Login::with_fingerprint`] for any other certificate.
    pub fn new(address: &str, name: impl Into<String>) -> Result<Self, Error> {
        let bad_address = || Error::Address(address.into());
        // An IPv6 host contains colons itself, so it is written in brackets.
        let (host, port) = match address.rsplit_once(':') {
            Some((host, port)) if !address.ends_with(']') => {
                (host, port.parse().map_err(|_| bad_address())?)
            }
            _ => (address, DEFAULT_PORT),
        };
        let host = match host.strip_prefix('[') {
            Some(bracketed) => bracketed.strip_suffix(']').ok_or_else(bad_address)?,
            None if host.contains(':') => return Err(bad_address()),
            None => host,
        };
        let host = ServerName::try_from(host.to_owned()).map_err(|_| bad_address())?;
        Ok(Self {
            host,
            port,
            name: name.into(),
            password: None,
            pin: None,
            retry_for: Duration::from_secs(120),
        })
    }

    /// Sets the password. It is sent only after the server's certificate has been verified.
    pub fn with_password(self, password: impl Into<String>) -> Self {
        Self {
            password: Some(password.into()),
            ..self
        }
    }

    /// Pins the server's certificate. The certificate with this fingerprint is then accepted
    /// whoever signed it, and every other certificate is refused.
    pub fn with_fingerprint(self, fingerprint: Fingerprint) -> Self {
        Self {
            pin: Some(fingerprint),
            ..self
        }
    }

    /// Sets how long the client tries to reconnect after the connection drops. The default is 120
    /// s.
    pub fn with_retries_for(self, retry_for: Duration) -> Self {
        Self { retry_for, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_take_a_default_port_and_bracketed_ipv6() {
        let parse = |address| {
            Login::new(address, "")
                .ok()
                .map(|login| format!("{} {}", login.host.to_str(), login.port))
        };
        assert_eq!(parse("localhost").unwrap(), "localhost 64738");
        assert_eq!(parse("127.0.0.1:9").unwrap(), "127.0.0.1 9");
        assert_eq!(parse("[::1]").unwrap(), "::1 64738");
        assert_eq!(parse("[::1]:9").unwrap(), "::1 9");
        for bad in [
            "",
            ":9",
            "localhost:",
            "localhost:65536",
            "::1",
            "[::1:9",
            "a b",
            "mumble://localhost",
        ] {
            assert_eq!(parse(bad), None, "{bad}");
        }
    }
}
