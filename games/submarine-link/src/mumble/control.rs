//! The few control messages that we need, with the field numbers of `Mumble.proto`.

use prost::Message;

pub(super) const VERSION: u16 = 0;
/// Its payload is a raw voice packet, not a protobuf message.
pub(super) const TUNNEL: u16 = 1;
pub(super) const AUTHENTICATE: u16 = 2;
pub(super) const PING: u16 = 3;
pub(super) const REJECT: u16 = 4;
pub(super) const SERVER_SYNC: u16 = 5;
pub(super) const USER_REMOVE: u16 = 8;
pub(super) const USER_STATE: u16 = 9;
pub(super) const SERVER_CONFIG: u16 = 24;

/// Announcing 1.3.0 makes newer servers use the old voice format too.
pub(super) const OUR_VERSION: u32 = 0x0001_0300;

#[derive(Message)]
pub(super) struct Version {
    #[prost(uint32, optional, tag = "1")]
    pub(super) version: Option<u32>,
    #[prost(string, optional, tag = "2")]
    pub(super) release: Option<String>,
}

#[derive(Message)]
pub(super) struct Authenticate {
    #[prost(string, optional, tag = "1")]
    pub(super) username: Option<String>,
    #[prost(string, optional, tag = "2")]
    pub(super) password: Option<String>,
    #[prost(bool, optional, tag = "5")]
    pub(super) opus: Option<bool>,
}

#[derive(Message)]
pub(super) struct Reject {
    #[prost(int32, optional, tag = "1")]
    pub(super) kind: Option<i32>,
    #[prost(string, optional, tag = "2")]
    pub(super) reason: Option<String>,
}

impl Reject {
    /// Whether the kind is `WrongUserPW` or `WrongServerPW`.
    pub(super) fn is_for_password(&self) -> bool {
        matches!(self.kind, Some(3 | 4))
    }
}

#[derive(Message)]
pub(super) struct ServerSync {
    #[prost(uint32, optional, tag = "1")]
    pub(super) session: Option<u32>,
    #[prost(uint32, optional, tag = "2")]
    pub(super) max_bandwidth: Option<u32>,
}

#[derive(Message)]
pub(super) struct ServerConfig {
    #[prost(uint32, optional, tag = "1")]
    pub(super) max_bandwidth: Option<u32>,
}

#[derive(Message)]
pub(super) struct UserRemove {
    #[prost(uint32, optional, tag = "1")]
    pub(super) session: Option<u32>,
    #[prost(string, optional, tag = "3")]
    pub(super) reason: Option<String>,
}

#[derive(Message)]
pub(super) struct UserState {
    #[prost(uint32, optional, tag = "1")]
    pub(super) session: Option<u32>,
    #[prost(bool, optional, tag = "6")]
    pub(super) mute: Option<bool>,
    #[prost(bool, optional, tag = "8")]
    pub(super) suppress: Option<bool>,
}

impl UserState {
    pub(super) fn is_silenced(&self) -> bool {
        self.mute() || self.suppress()
    }
}
