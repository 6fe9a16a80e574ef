//! Tests of the WAV reader, on files that are built byte by byte.

use isnork_submarine_modem::wav::{Error, Reader};

// The format tags.
const PCM: u16 = 1;
const FLOAT: u16 = 3;
const MU_LAW: u16 = 7;
const EXTENSIBLE: u16 = 0xfffe;

/// Returns a RIFF chunk, padded to an even length.
fn chunk(name: &[u8], body: &[u8]) -> Vec<u8> {
    let mut chunk = [name, &(body.len() as u32).to_le_bytes(), body].concat();
    if body.len() % 2 == 1 {
        chunk.push(0);
    }
    chunk
}

/// Returns the body of a format chunk.
fn format(tag: u16, channels: u16, hz: u32, bits: u16) -> Vec<u8> {
    let block = channels * bits / 8;
    let rates = [hz, hz * u32::from(block)].map(u32::to_le_bytes).concat();
    [
        &tag.to_le_bytes()[..],
        &channels.to_le_bytes(),
        &rates,
        &block.to_le_bytes(),
        &bits.to_le_bytes(),
    ]
    .concat()
}

/// Returns a WAV file. It begins with a chunk of odd length, which the reader must skip.
fn file(format: &[u8], data: &[u8]) -> Vec<u8> {
    let body = [
        b"WAVE".to_vec(),
        chunk(b"LIST", b"odd"),
        chunk(b"fmt ", format),
        chunk(b"data", data),
    ];
    chunk(b"RIFF", &body.concat())
}

/// Reads a whole file. Returns its samples, and whether the reader found it cut short.
fn samples(file: &[u8]) -> Result<(Vec<f32>, bool), Error> {
    let mut reader = Reader::new(file)?;
    let mut samples = Vec::new();
    loop {
        match reader.read()? {
            [] => return Ok((samples, reader.was_cut_short())),
            piece => samples.extend(piece),
        }
    }
}

#[test]
fn every_ordinary_encoding_gives_the_same_samples() {
    let extensible = [
        format(EXTENSIBLE, 1, 8_000, 24),
        vec![22, 0, 24, 0, 4, 0, 0, 0, 1, 0],
        vec![0; 14],
    ]
    .concat();
    for (format, data) in [
        (format(PCM, 1, 8_000, 8), vec![192, 96]),
        (format(PCM, 1, 44_100, 16), vec![0, 0x40, 0, 0xe0]),
        (format(PCM, 1, 96_000, 24), vec![0, 0, 0x40, 0, 0, 0xe0]),
        (extensible, vec![0, 0, 0x40, 0, 0, 0xe0]),
        (
            format(PCM, 1, 8_000, 32),
            vec![0, 0, 0, 0x40, 0, 0, 0, 0xe0],
        ),
        (
            format(FLOAT, 1, 8_000, 32),
            [0.5, -0.25].map(f32::to_le_bytes).concat(),
        ),
        (
            format(FLOAT, 1, 8_000, 64),
            [0.5, -0.25].map(f64::to_le_bytes).concat(),
        ),
        (
            format(FLOAT, 2, 8_000, 32),
            [1.0, 0.0, -0.5, 0.0].map(f32::to_le_bytes).concat(),
        ),
        (
            format(FLOAT, 2, 8_000, 32),
            [0.5, -0.5, -0.25, 0.25].map(f32::to_le_bytes).concat(),
        ),
    ] {
        let with_trailer = [file(&format, &data), chunk(b"id3 ", b"not sound")].concat();
        assert_eq!(
            samples(&with_trailer).unwrap(),
            (vec![0.5, -0.25], false),
            "{format:?}"
        );
    }
}

#[test]
fn a_piped_file_is_read_to_its_end_and_a_cut_one_is_noticed() {
    let whole = file(&format(PCM, 1, 8_000, 8), &[192; 4]);
    assert_eq!(
        samples(&whole[..whole.len() - 2]).unwrap(),
        (vec![0.5; 2], true)
    );
    for length in [0, 0x7fff_f000, u32::MAX] {
        let (mut piped, end) = (whole.clone(), whole.len());
        piped[end - 8..end - 4].copy_from_slice(&length.to_le_bytes());
        assert_eq!(samples(&piped).unwrap(), (vec![0.5; 4], false));
    }
}

#[test]
fn anything_else_names_the_cause() {
    for (file, cause) in [
        (vec![], "empty"),
        (b"ID3\x04 and so on".to_vec(), "MP3"),
        (b"fLaC and so on".to_vec(), "FLAC"),
        (b"plain text, of some length".to_vec(), "RIFF/WAVE header"),
        (file(&format(MU_LAW, 1, 8_000, 8), &[]), "mu-law"),
        (file(&format(PCM, 6, 8_000, 16), &[]), "6 channels"),
        (file(&format(PCM, 0, 8_000, 16), &[]), "0 channels"),
        (file(&format(PCM, 1, 192_000, 16), &[]), "192000 Hz"),
        (file(&format(PCM, 1, 8_000, 64), &[]), "64-bit integers"),
        (file(&[1, 0], &[]), "too short"),
        (chunk(b"RIFF", b"WAVE"), "ends before"),
    ] {
        let message = samples(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn no_damage_to_a_header_causes_a_panic() {
    let whole = file(&format(PCM, 2, 8_000, 16), &[1; 16]);
    let mut refused = 0;
    for position in 0..whole.len() {
        refused += usize::from(samples(&whole[..position]).is_err());
        for value in [0, 1, 3, 0x7f, 0xff] {
            let mut damaged = whole.clone();
            damaged[position] = value;
            refused += usize::from(samples(&damaged).is_err());
        }
    }
    assert!(refused > 100);
}
