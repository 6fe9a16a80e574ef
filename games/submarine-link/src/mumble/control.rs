//! The few control messages of Mumble's protocol that the client needs. Their field numbers are
//! those of `Mumble.proto`.

use prost::Message;

// The numbers that give a message's type on the wire.
pub(super) const VERSION: u16 = 0;
/// The type of a message whose payload is a raw voice packet, and not a protobuf message.
pub(super) const TUNNEL: u16 = 1;
pub(super) const AUTHENTICATE: u16 = 2;
pub(super) const PING: u16 = 3;
pub(super) const REJECT: u16 = 4;
pub(super) const SERVER_SYNC: u16 = 5;
pub(super) const USER_REMOVE: u16 = 8;
pub(super) const USER_STATE: u16 = 9;
pub(super) const SERVER_CONFIG: u16 = 24;

/// The protocol version that the client announces, 1.3.0. Announcing it makes newer servers use the
/// voice packet format of 1.3, which is the only format that the client understands.
pub(super) const OUR_VERSION: u32 = 0x0001_0300;

/// The client's first message, which gives its protocol version and the name of its software.
#[derive(Message)]
pub(super) struct Version {
    #[prost(uint32, optional, tag = "1")]
    pub(super) version: Option<u32>,
    #[prost(string, optional, tag = "2")]
    pub(super) release: Option<String>,
}

/// The client's request to log in.
#[derive(Message)]
pub(super) struct Authenticate {
    #[prost(string, optional, tag = "1")]
    pub(super) username: Option<String>,
    #[prost(string, optional, tag = "2")]
    pub(super) password: Option<String>,
    /// Whether the client supports the Opus codec.
    #[prost(bool, optional, tag = "5")]
    pub(super) opus: Option<bool>,
}

/// The server's refusal of a login.
#[derive(Message)]
pub(super) struct Reject {
    #[prost(int32, optional, tag = "1")]
    pub(super) kind: Option<i32>,
    #[prost(string, optional, tag = "2")]
    pub(super) reason: Option<String>,
}

impl Reject {
    /// Returns whether the login was refused for its password. The protocol calls those two kinds
    /// of refusal `WrongUserPW` (3) and `WrongServerPW` (4).
    pub(super) fn is_for_password(&self) -> bool {
        matches!(self.kind, Some(3 | 4))
    }
}

/// The server's message that completes a login.
#[derive(Message)]
pub(super) struct ServerSync {
    /// The number by which the server identifies this client.
    #[prost(uint32, optional, tag = "1")]
    pub(super) session: Option<u32>,
    /// The most that the client may send, in bits a second.
    #[prost(uint32, optional, tag = "2")]
    pub(super) max_bandwidth: Option<u32>,
}

/// The server's settings, which it may send again when they change.
#[derive(Message)]
pub(super) struct ServerConfig {
    #[prost(uint32, optional, tag = "1")]
    pub(super) max_bandwidth: Option<u32>,
}

/// The server's news that a user has left or has been removed.
#[derive(Message)]
pub(super) struct UserRemove {
    #[prost(uint32, optional, tag = "1")]
    pub(super) session: Option<u32>,
    #[prost(string, optional, tag = "3")]
    pub(super) reason: Option<String>,
}

/// The server's news of a user's state.
#[derive(Message)]
pub(super) struct UserState {
    #[prost(uint32, optional, tag = "1")]
    pub(super) session: Option<u32>,
    /// Whether an administrator has muted the user.
    #[prost(bool, optional, tag = "6")]
    pub(super) mute: Option<bool>,
    /// Whether the user lacks the right to speak in the channel.
    #[prost(bool, optional, tag = "8")]
    pub(super) suppress: Option<bool>,
}

impl UserState {
    /// Returns whether the server discards what this user says.
    pub(super) fn is_silenced(&self) -> bool {
        self.mute() || self.suppress()
    }
}
