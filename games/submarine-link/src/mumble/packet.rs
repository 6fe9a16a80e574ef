//! Encodes and decodes Mumble's voice packets.
//!
//! A packet holds a type byte, the speaker's id (only in incoming packets), a sequence number, a
//! length, and then the Opus data. The integers use Mumble's own variable-length encoding (varint),
//! in which the leading 1 bits of the first byte tell how many bytes follow.

/// The type byte of an Opus packet. The top three bits give the codec. The low five bits give the
/// audience, where 0 means normal talk in the channel.
const OPUS: u8 = 4 << 5;
const CODEC_MASK: u8 = 0b1110_0000;
/// The bit of a voice packet's length field that marks the last packet before its speaker falls
/// silent. The lower bits hold the length.
const LAST_FLAG: u64 = 0x2000;

/// One piece of a speaker's sound, compressed with Opus.
#[derive(Debug, PartialEq)]
pub(super) struct Packet {
    /// The time at which the packet begins within its speaker's audio stream, in units of 10 ms.
    pub(super) sequence: u64,
    /// Whether the speaker falls silent after this packet.
    pub(super) last: bool,
    pub(super) opus: Vec<u8>,
}

impl Packet {
    /// Returns the bytes in which the client sends this packet.
    pub(super) fn to_outgoing(&self) -> Vec<u8> {
        let mut length = self.opus.len() as u64;
        if self.last {
            length |= LAST_FLAG;
        }
        [
            &[OPUS][..],
            &varint(self.sequence),
            &varint(length),
            &self.opus,
        ]
        .concat()
    }

    /// Parses a packet from the server, and returns the speaker's id with the packet. Returns
    /// `None` if the packet is damaged or is not Opus.
    pub(super) fn from_incoming(mut bytes: &[u8]) -> Option<(u64, Self)> {
        let kind = *bytes.split_off_first()?;
        if kind & CODEC_MASK != OPUS {
            return None;
        }

        let speaker = take_varint(&mut bytes)?;
        let sequence = take_varint(&mut bytes)?;
        let length = take_varint(&mut bytes)?;
        let packet = Self {
            sequence,
            last: length & LAST_FLAG != 0,
            opus: bytes.get(..(length % LAST_FLAG) as usize)?.to_vec(),
        };
        Some((speaker, packet))
    }
}

/// Encodes a number as a Mumble varint.
fn varint(value: u64) -> Vec<u8> {
    let (prefix, length) = match value {
        0..0x80 => (0, 1),
        0x80..0x4000 => (0x80, 2),
        0x4000..0x20_0000 => (0xc0, 3),
        0x20_0000..0x1000_0000 => (0xe0, 4),
        0x1000_0000..0x1_0000_0000 => (0xf0, 5),
        _ => (0xf4, 9),
    };
    let mut bytes = u128::from(value).to_be_bytes()[16 - length..].to_vec();
    bytes[0] |= prefix;
    bytes
}

/// Removes a varint from the front of `bytes`, and returns its value.
///
/// Returns `None` if the bytes run out or the number is negative. Negative numbers have encodings
/// of their own, but no field that the client reads can be negative.
fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let first = *bytes.split_off_first()?;
    let (high_bits, following) = match first {
        0x00..0x80 => (first, 0),
        0x80..0xc0 => (first & 0x3f, 1),
        0xc0..0xe0 => (first & 0x1f, 2),
        0xe0..0xf0 => (first & 0x0f, 3),
        0xf0..0xf4 => (0, 4),
        0xf4..0xf8 => (0, 8),
        _ => return None,
    };

    let mut value = u64::from(high_bits);
    for &byte in bytes.split_off(..following)? {
        value = value << 8 | u64::from(byte);
    }
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_take_the_documented_forms() {
        for (value, bytes) in [
            (0x7f, &[0x7f][..]),
            (0x80, &[0x80, 0x80]),
            (0x3fff, &[0xbf, 0xff]),
            (0x4000, &[0xc0, 0x40, 0]),
            (0x20_0000, &[0xe0, 0x20, 0, 0]),
            (0x1000_0000, &[0xf0, 0x10, 0, 0, 0]),
            (1 << 32, &[0xf4, 0, 0, 0, 1, 0, 0, 0, 0]),
        ] {
            assert_eq!(varint(value), bytes);
            assert_eq!(take_varint(&mut &*bytes), Some(value));
        }
    }

    #[test]
    fn incoming_packets_name_their_speaker_and_may_end_in_a_position() {
        let packet = Packet {
            sequence: 300,
            last: true,
            opus: vec![7, 8],
        };
        assert_eq!(packet.to_outgoing(), [0x80, 0x81, 0x2c, 0xa0, 2, 7, 8]);
        let incoming = [0x80, 5, 0x81, 0x2c, 0xa0, 2, 7, 8];
        assert_eq!(
            Packet::from_incoming(&[&incoming[..], &[0; 12]].concat()),
            Some((5, packet))
        );
        assert!((0..incoming.len()).all(|cut| Packet::from_incoming(&incoming[..cut]).is_none()));
        assert_eq!(Packet::from_incoming(&[0x20, 5, 1, 0]), None);
    }
}
