//! Sends and receives mono sound in real time.
//!
//! A [`Link`] carries the sound. The feature `mumble` adds a link through a Mumble server, and the
//! feature `devices` adds a link through the speaker and microphone.
//!
//! ```
//! use isnork_submarine_link::{Error, Link, Notice};
//!
//! /// Listens for 20 ms, and returns the loudest sample.
//! fn peak(link: &mut dyn Link) -> Result<f32, Error> {
//!     let silence = vec![0.0; link.sample_rate() as usize / 50];
//!     let mut heard = silence.clone();
//!     link.exchange(&silence, &mut heard)?;
//!     Ok(heard.into_iter().fold(0.0, f32::max))
//! }
//!
//! struct Hum;
//! impl Link for Hum {
//!     fn sample_rate(&self) -> u32 {
//!         8_000
//!     }
//!     fn exchange(&mut self, _: &[f32], heard: &mut [f32]) -> Result<Vec<Notice>, Error> {
//!         heard.fill(0.25);
//!         Ok(Vec::new())
//!     }
//! }
//! assert_eq!(peak(&mut Hum)?, 0.25);
//! # Ok::<(), Error>(())
//! ```

#[cfg(feature = "devices")]
mod devices;
mod error;
#[cfg(feature = "mumble")]
pub mod mumble;

#[cfg(feature = "devices")]
pub use devices::Devices;
pub use error::{Error, Notice};

/// A two-way audio connection that runs in real time.
pub trait Link {
    /// Returns the number of samples a second, which is the same for sending and receiving.
    fn sample_rate(&self) -> u32;

    /// Sends `sound`, and fills `heard` with the sound that has arrived. The two slices must have
    /// the same length. Returns any events that the user should be told of.
    ///
    /// The call blocks for as long as the sound lasts, so pass about 20 ms at a time. Sound whose
    /// samples are all exactly 0 is not transmitted.
    fn exchange(&mut self, sound: &[f32], heard: &mut [f32]) -> Result<Vec<Notice>, Error>;
}
