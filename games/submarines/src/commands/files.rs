//! The commands `encode`, which writes frames to a WAV file, and `decode`, which reads them back.

use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use crate::modem::{Demodulator, Frame, Heard, SampleRate, wav};
use crate::{Audio, Channel, Role, Rules, meaning};
use anyhow::{Context, bail, ensure};

use super::options::parse_rate;
use isnork_commands::failed;
use isnork_commands::files::NewFile;
use isnork_commands::terminal::output;

/// Write frames as tones in a WAV file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork submarines encode 300120000012 311003133202 --out frames.wav
  isnork submarines encode 1,2,conn,3,63 --noise 0 --out noisy.wav")]
pub struct EncodeArgs {
    /// The frames, each as 12 base-4 digits or as TURN,SUBMARINE,STATION,ACTIVITY,DATA
    #[arg(required = true, value_name = "FRAME", value_parser = parse_frame)]
    frames: Vec<Frame>,
    /// The file to write, as 16-bit mono
    #[arg(long, short, value_name = "F.wav", default_value = "frames.wav")]
    out: PathBuf,
    /// The file's sample rate, from 8000 to 96000
    #[arg(long, value_name = "HZ", default_value = "48000", value_parser = parse_rate)]
    sample_rate: SampleRate,
    /// Time from one frame's start to the next
    #[arg(long, value_name = "SECONDS", default_value_t = 1.3)]
    slot: f64,
    /// Add white noise at this signal-to-noise ratio; lower is noisier
    #[arg(long, value_name = "DB", allow_negative_numbers = true)]
    noise: Option<f64>,
    /// The seed of the random noise
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
}

/// Print the frames in a WAV file: each one's start time in seconds, its digits and its meaning
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork submarines decode frames.wav
  arecord -f cd | isnork submarines decode -")]
pub struct DecodeArgs {
    /// The WAV file, or - for standard input: 8 to 96 kHz, mono or stereo, integer or float
    #[arg(value_name = "F.wav")]
    file: PathBuf,
}

/// Parses a frame from either its 12 base-4 digits or its five fields with commas between them.
fn parse_frame(text: &str) -> anyhow::Result<Frame> {
    let number = |field: &str| {
        field
            .parse::<u8>()
            .with_context(|| format!("{field:?} is not a number from 0 to 127"))
    };
    let fields: Vec<&str> = text.split(',').map(str::trim).collect();
    match fields[..] {
        [path] if path.to_lowercase().ends_with(".wav") => bail!("name the file with --out {path}"),
        [digits] => Ok(digits.parse()?),
        [turn, submarine, station, activity, data] => {
            let turn = turn
                .parse()
                .with_context(|| format!("{turn:?} is not a turn's number"))?;
            // A station is given by its number or by its name.
            let station = station
                .parse()
                .or_else(|_| station.parse::<Role>().map(|role| role as u8))?;
            Ok(Frame::new(
                turn,
                number(submarine)?,
                station,
                number(activity)?,
                number(data)?,
            )?)
        }
        _ => bail!("write 12 digits from 0 to 3, or TURN,SUBMARINE,STATION,ACTIVITY,DATA"),
    }
}

/// Formats a frame for printing: its start time in seconds, its digits and its meaning.
pub fn frame_line(seconds: f64, frame: Frame) -> String {
    format!("{seconds:8.2}  {frame}  {}", meaning(frame))
}

/// Runs `encode`.
pub fn encode(args: &EncodeArgs) -> anyhow::Result<()> {
    // Only the slot's length matters here, so any number of submarines will do.
    let rules = Rules::new(2)?
        .with_slot_seconds(args.slot)
        .context("--slot")?;
    let samples = args.frames.len() * args.sample_rate.samples_in(rules.slot_milliseconds());
    ensure!(samples as u64 <= wav::MOST_SAMPLES, wav::Error::TooLong);

    let mut audio = Audio::new(rules, args.sample_rate).recorded();
    if let Some(snr_db) = args.noise {
        audio = audio.with_noise(snr_db, args.seed).context("--noise")?;
    }

    write_wav(&args.out, args.sample_rate, |write| {
        for (slot, &frame) in (0..).zip(&args.frames) {
            audio.carry(Some(frame));
            write(&audio.take_sound())?;
            output::print(frame_line(f64::from(slot) * rules.slot_seconds(), frame))?;
        }
        Ok(())
    })?;
    output::note(format_args!("wrote {}", args.out.display()));
    Ok(())
}

/// A function that appends samples to a WAV file.
pub type WriteSound<'a> = &'a mut dyn FnMut(&[f32]) -> anyhow::Result<()>;

/// Writes a WAV file. `compose` is called once, with a function that appends samples to the file.
/// An existing file is replaced only when the new file is complete.
///
/// A match's length is not known in advance. If the sound outgrows the WAV format, this function
/// prints a warning and discards the rest of the sound, so that the match can finish.
pub fn write_wav(
    path: &Path,
    rate: SampleRate,
    compose: impl FnOnce(WriteSound) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let cannot_write =
        |error: wav::Error| failed(anyhow::anyhow!("cannot write {}: {error}", path.display()));
    let NewFile::Regular(mut file) = NewFile::create(path)? else {
        bail!(
            "cannot write {}: a WAV file's header is filled in last, so it must be an ordinary file",
            path.display()
        );
    };
    let mut writer = wav::Writer::new(BufWriter::new(&mut file), rate).map_err(cannot_write)?;
    let mut is_full = false;

    compose(&mut |sound| {
        if is_full {
            return Ok(());
        }
        match writer.write(sound) {
            Err(full @ wav::Error::TooLong) => {
                output::warn(format_args!(
                    "{} ends before the match does: {full}",
                    path.display()
                ));
                is_full = true;
                Ok(())
            }
            written => written.map_err(cannot_write),
        }
    })?;

    writer.finish().map_err(cannot_write)?;
    file.commit().map_err(|error| cannot_write(error.into()))
}

/// Runs `decode`.
pub fn decode(args: &DecodeArgs) -> anyhow::Result<()> {
    let name = args.file.display();
    let unreadable = || format!("cannot read {name}");
    let input: Box<dyn Read> = if args.file == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(&args.file).with_context(unreadable)?)
    };
    let mut reader = wav::Reader::new(input).with_context(unreadable)?;
    let mut demodulator = Demodulator::new(reader.rate());

    let mut count = 0;
    let mut show = |frames: Vec<Heard>| -> anyhow::Result<()> {
        count += frames.len();
        for heard in frames {
            output::print(frame_line(heard.seconds, heard.frame))?;
        }
        Ok(())
    };
    loop {
        let samples = reader.read().with_context(unreadable)?;
        if samples.is_empty() {
            break;
        }
        show(demodulator.push(samples))?;
    }
    show(demodulator.finish())?;

    if reader.was_cut_short() {
        output::warn(format_args!(
            "{name} is cut short: it ends sooner than its header says"
        ));
    }
    if count == 0 {
        output::note(format_args!("no frames in {name}"));
    }
    Ok(())
}
