//! Verifies a server's TLS certificate, against either a pinned fingerprint or the system's
//! certificate authorities.

use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, str::FromStr};

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};

use crate::Error;

/// The SHA-256 hash of a certificate, which identifies that certificate. It is parsed from 64
/// hexadecimal digits, with or without colons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    fn of(certificate: &[u8]) -> Self {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(ring::digest::digest(&ring::digest::SHA256, certificate).as_ref());
        Self(bytes)
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // OpenSSL prints "sha256 Fingerprint=" first.
        let text = text.rsplit('=').next().unwrap_or(text);
        let digits: Vec<u32> = text
            .chars()
            .filter(|&letter| letter != ':' && !letter.is_whitespace())
            .map(|digit| digit.to_digit(16).ok_or(Error::Fingerprint))
            .collect::<Result<_, _>>()?;
        if digits.len() != 64 {
            return Err(Error::Fingerprint);
        }
        let byte = |index: usize| (16 * digits[2 * index] + digits[2 * index + 1]) as u8;
        Ok(Self(std::array::from_fn(byte)))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for byte in self.0 {
            write!(f, "{byte:02x}")?;
        }
        Ok(())
    }
}

/// Decides during the TLS handshake whether to accept the server's certificate.
#[derive(Debug)]
pub(super) struct Verifier {
    /// The fingerprint of the only server certificate to accept. If this is `None`, one of the
    /// system's certificate authorities must have signed the server's certificate.
    pin: Option<Fingerprint>,
    provider: Arc<CryptoProvider>,
    /// The reason why the certificate was refused. It is kept here because a TLS error cannot carry
    /// so much detail.
    refusal: Mutex<Option<Error>>,
}

impl Verifier {
    pub(super) fn new(pin: Option<Fingerprint>, provider: Arc<CryptoProvider>) -> Self {
        Self {
            pin,
            provider,
            refusal: Mutex::new(None),
        }
    }

    /// Returns the reason why the certificate was refused, if it was, and clears the reason.
    pub(super) fn take_refusal(&self) -> Option<Error> {
        self.refusal
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
    }

    /// Builds a verifier that trusts the system's certificate authorities.
    fn authorities(&self) -> Result<Arc<WebPkiServerVerifier>, String> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        let builder =
            WebPkiServerVerifier::builder_with_provider(roots.into(), self.provider.clone());
        builder
            .build()
            .map_err(|_| "this system trusts no authority".into())
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let found = Fingerprint::of(certificate);
        let verdict = if ParsedCertificate::try_from(certificate).is_err() {
            // Even a pinned certificate must be parsed, because the handshake needs its key.
            Err(Error::UnreadableCertificate)
        } else if self.pin == Some(found) {
            Ok(ServerCertVerified::assertion())
        } else if self.pin.is_some() {
            Err(Error::WrongCertificate(found.to_string()))
        } else {
            let verified = self.authorities().and_then(|authorities| {
                authorities
                    .verify_server_cert(certificate, intermediates, name, ocsp, now)
                    .map_err(describe_fault)
            });
            verified.map_err(|cause| Error::Untrusted {
                cause,
                found: found.to_string(),
            })
        };

        verdict.map_err(|refusal| {
            *self.refusal.lock().unwrap_or_else(PoisonError::into_inner) = Some(refusal);
            CertificateError::ApplicationVerificationFailure.into()
        })
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider
            .signature_verification_algorithms
            .supported_schemes()
    }
}

/// Describes for the user why a certificate failed verification.
fn describe_fault(error: rustls::Error) -> String {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => {
            "no known authority signed it".into()
        }
        rustls::Error::InvalidCertificate(fault) => fault.to_string(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fingerprints_are_read_as_tools_print_them() {
        let plain = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        let pairs: Vec<String> = (0..32)
            .map(|byte| plain[2 * byte..2 * byte + 2].to_uppercase())
            .collect();
        for text in [
            plain.into(),
            pairs.join(":"),
            format!("sha256 Fingerprint={}\n", pairs.join(":")),
        ] {
            assert_eq!(
                text.parse::<Fingerprint>().unwrap(),
                Fingerprint::of(b"abc")
            );
        }
        assert_eq!(Fingerprint::of(b"abc").to_string(), plain);
        assert!(plain[..40].parse::<Fingerprint>().is_err());
        assert!(plain.replace('b', "é").parse::<Fingerprint>().is_err());
    }
}
