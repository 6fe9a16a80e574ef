//! A link through the system's default speaker and microphone.
//!
//! Each exchange waits until the microphone has recorded enough samples, so the microphone's clock
//! sets the pace.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
    SupportedBufferSize, SupportedStreamConfigRange,
};

use crate::{Error, Link, Notice};

/// The sample rates to try, in order of preference.
const RATES: [u32; 6] = [48_000, 44_100, 32_000, 16_000, 96_000, 8_000];
/// The sample formats to try, in order of preference.
const FORMATS: [SampleFormat; 3] = [SampleFormat::F32, SampleFormat::I16, SampleFormat::I32];
/// The length of the silence that is queued ahead of each sound, so that the speaker's queue does
/// not run empty in the middle of the sound.
const LEAD_MILLISECONDS: usize = 200;
/// The length of the speaker's and the microphone's buffers. The buffers are long because the game
/// tolerates latency, whereas a gap in the sound ruins the message that the sound carries.
const BUFFER_MILLISECONDS: u32 = 100;
/// The capacity of the queues to the speaker and from the microphone, counted in buffers of
/// samples.
const QUEUED_PIECES: usize = 1024;
/// How long the microphone may deliver nothing before it counts as broken.
const MICROPHONE_TIMEOUT: Duration = Duration::from_secs(5);

/// A message from the devices' callbacks: a piece of recorded sound, or either device's failure.
type Capture = Result<Vec<f32>, Error>;

/// A [`Link`] that plays through the system's default speaker and records from its default
/// microphone.
pub struct Devices {
    rate: u32,
    to_speaker: SyncSender<Vec<f32>>,
    from_microphone: Receiver<Capture>,
    /// Recorded samples that have not been handed to the caller yet.
    unread: VecDeque<f32>,
    /// Whether the previous call to `exchange` sent any sample other than 0.
    talking: bool,
    /// The speaker's and the microphone's streams. They are kept because dropping a stream stops
    /// it.
    _streams: [Stream; 2],
}

/// The format in which a device will be opened.
struct Setup {
    format: SampleFormat,
    config: StreamConfig,
}

/// Returns a function that converts an error of `cpal` into ours, naming the device.
fn failure(device: &'static str) -> impl Fn(cpal::Error) -> Error {
    move |error| Error::Sound(format!("the {device} cannot be used: {error}"))
}

impl Devices {
    /// Opens the default speaker and microphone, at a sample rate that both support.
    pub fn open() -> Result<Self, Error> {
        let host = cpal::default_host();
        let missing = |device| Error::Sound(format!("this machine has no default {device}"));
        let speaker = host
            .default_output_device()
            .ok_or_else(|| missing("speaker"))?;
        let microphone = host
            .default_input_device()
            .ok_or_else(|| missing("microphone"))?;

        let outputs: Vec<_> = speaker
            .supported_output_configs()
            .map_err(failure("speaker"))?
            .collect();
        let inputs: Vec<_> = microphone
            .supported_input_configs()
            .map_err(failure("microphone"))?
            .collect();
        let (rate, output, input) = RATES
            .into_iter()
            .find_map(|rate| {
                Some((
                    rate,
                    choose_setup(&outputs, rate)?,
                    choose_setup(&inputs, rate)?,
                ))
            })
            .ok_or_else(|| {
                Error::Sound("the speaker and the microphone share no usual sample rate".into())
            })?;

        let (to_speaker, queued) = mpsc::sync_channel(QUEUED_PIECES);
        let (captures, from_microphone) = mpsc::sync_channel(QUEUED_PIECES);
        let play = match output.format {
            SampleFormat::I16 => play::<i16>,
            SampleFormat::I32 => play::<i32>,
            _ => play::<f32>,
        };
        let record = match input.format {
            SampleFormat::I16 => record::<i16>,
            SampleFormat::I32 => record::<i32>,
            _ => record::<f32>,
        };
        let streams = [
            play(&speaker, output.config, queued, captures.clone()).map_err(failure("speaker"))?,
            record(&microphone, input.config, captures).map_err(failure("microphone"))?,
        ];
        Ok(Self {
            rate,
            to_speaker,
            from_microphone,
            unread: VecDeque::new(),
            talking: false,
            _streams: streams,
        })
    }
}

impl Link for Devices {
    fn sample_rate(&self) -> u32 {
        self.rate
    }

    fn exchange(&mut self, sound: &[f32], heard: &mut [f32]) -> Result<Vec<Notice>, Error> {
        // Silence is never queued. The speaker's queue therefore empties between sounds, and a
        // difference between the two devices' clocks cannot build up into a delay.
        let talking = sound.iter().any(|&sample| sample != 0.0);
        if talking {
            let lead = if self.talking {
                0
            } else {
                self.rate as usize * LEAD_MILLISECONDS / 1000
            };
            let piece = [&vec![0.0; lead], sound].concat();
            self.to_speaker
                .try_send(piece)
                .map_err(|_| Error::Sound("the speaker has stopped playing".into()))?;
        }
        self.talking = talking;

        while self.unread.len() < heard.len() {
            let capture = self.from_microphone.recv_timeout(MICROPHONE_TIMEOUT);
            let Ok(capture) = capture else {
                return Err(Error::Sound("the microphone has stopped recording".into()));
            };
            self.unread.extend(capture?);
        }
        heard.fill_with(|| self.unread.pop_front().unwrap_or(0.0));
        Ok(Vec::new())
    }
}

/// Chooses the most preferred sample format that a device supports at `rate`, with as few channels
/// as possible. Returns `None` if the device supports none of the [`FORMATS`] at that rate.
fn choose_setup(ranges: &[SupportedStreamConfigRange], rate: u32) -> Option<Setup> {
    FORMATS.into_iter().find_map(|format| {
        let supported = ranges
            .iter()
            .filter(|range| range.sample_format() == format)
            .filter_map(|range| range.try_with_sample_rate(rate))
            .min_by_key(|config| config.channels())?;
        let buffer_size = match *supported.buffer_size() {
            SupportedBufferSize::Range { min, max } => {
                let wanted = rate * BUFFER_MILLISECONDS / 1000;
                BufferSize::Fixed(wanted.max(min).min(max))
            }
            SupportedBufferSize::Unknown => BufferSize::Default,
        };
        let config = StreamConfig {
            buffer_size,
            ..supported.into()
        };
        Some(Setup { format, config })
    })
}

/// Starts a stream that plays the `queued` pieces of sound on every channel of the speaker. The
/// stream plays silence while the queue is empty.
fn play<T: SizedSample + FromSample<f32>>(
    speaker: &Device,
    config: StreamConfig,
    queued: Receiver<Vec<f32>>,
    failures: SyncSender<Capture>,
) -> Result<Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let mut piece = Vec::new().into_iter();
    let fill = move |output: &mut [T], _: &_| {
        for frame in output.chunks_mut(channels) {
            if piece.len() == 0 {
                piece = queued.try_recv().unwrap_or_default().into_iter();
            }
            frame.fill(T::from_sample(piece.next().unwrap_or(0.0)));
        }
    };
    let stream =
        speaker.build_output_stream(config, fill, failure_reporter("speaker", failures), None)?;
    stream.play()?;
    Ok(stream)
}

/// Starts a stream that records the microphone's first channel, and sends it to `captures`.
fn record<T: SizedSample>(
    microphone: &Device,
    config: StreamConfig,
    captures: SyncSender<Capture>,
) -> Result<Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let channels = usize::from(config.channels);
    let on_failure = failure_reporter("microphone", captures.clone());
    let take = move |input: &[T], _: &_| {
        let first_channel = input.iter().step_by(channels);
        let piece = first_channel.map(|sample| sample.to_sample()).collect();
        // An audio callback must not block. If the queue is full, the sound is lost, as it would
        // be on a bad connection.
        let _ = captures.try_send(Ok(piece));
    };
    let stream = microphone.build_input_stream(config, take, on_failure, None)?;
    stream.play()?;
    Ok(stream)
}

/// Returns the callback that passes a device's fatal errors on to `failures`.
fn failure_reporter(
    device: &'static str,
    failures: SyncSender<Capture>,
) -> impl FnMut(cpal::Error) + Send + 'static {
    move |error| {
        // Other errors are ignored, because ALSA's PulseAudio plug-in reports one at every start. A
        // device that does not recover is noticed when its queue stalls.
        if matches!(
            error.kind(),
            ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated
        ) {
            let _ = failures.try_send(Err(failure(device)(error)));
        }
    }
}
