//! The command `station`, which joins a live match as one station or as the timekeeper. The sound
//! travels through a Mumble server, or through the speaker and microphone.

use crate::modem::{Frame, SampleRate};
use crate::{Crew, Live, LiveEvent, Operator, meaning};
use anyhow::{anyhow, bail};
use clap::ArgGroup;
use isnork_submarine_link::Link;

use super::options::{MatchArgs, ParameterArgs, Seat, parse_seat};
use super::person::Person;
use isnork_commands::failed;
use isnork_commands::terminal::output;

/// The duration of the sound that is sent and received in each pass of a live match's main loop.
const TICK_MILLISECONDS: u32 = 20;

/// Join a live match as one station, or as its timekeeper
///
/// Give every station and the timekeeper the same options under "The match". Start the timekeeper
/// last, because its first SYNC frame begins the match. A Mumble server's password is read from the
/// environment variable ISNORK_MUMBLE_PASSWORD.
#[derive(clap::Args)]
#[command(group = ArgGroup::new("party").required(true), group = ArgGroup::new("line").required(true))]
#[command(after_help = "Examples:
  isnork submarines station --mumble localhost:64738 -n 2 --seed 7 --seat 0:conn
  isnork submarines station --mumble localhost:64738 -n 2 --seed 7 --seat 1:sonar --crew hunter
  isnork submarines station --speaker -n 2 --timekeeper")]
pub struct Args {
    /// The station to take, such as 0:conn
    #[arg(long, value_name = "SUBMARINE:STATION", value_parser = parse_seat, group = "party")]
    seat: Option<Seat>,
    /// Be the timekeeper, whose SYNC frame starts each turn; a match needs exactly one
    #[arg(long, group = "party", conflicts_with = "crew")]
    timekeeper: bool,
    /// Let a computer crew operate the station, in place of you: hunter or random
    #[arg(long)]
    crew: Option<Crew>,
    #[command(flatten)]
    parameters: ParameterArgs,
    /// Print every frame sent and heard; allowed only with --crew or --timekeeper
    #[arg(long)]
    frames: bool,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    connection: ConnectionArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The connection", about = None, long_about = None)]
struct ConnectionArgs {
    /// Play through this Mumble server (needs the cargo feature mumble)
    #[arg(long, value_name = "HOST:PORT", group = "line")]
    mumble: Option<String>,
    /// Play through the default speaker and microphone (needs the cargo feature devices)
    #[arg(long, group = "line", conflicts_with_all = ["fingerprint", "name"])]
    speaker: bool,
    /// Trust only the server certificate with this SHA-256 fingerprint, whoever signed it
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<String>,
    /// User name on the server [default: made from the seat, such as sub0-conn]
    #[arg(long)]
    name: Option<String>,
    /// How long to keep trying to reconnect after the connection drops
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    retry_for: u64,
}

/// Runs `station`.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let rules = args.game.rules()?;
    let seed = args.game.seed;
    let mut crew = args.crew.clone();
    args.parameters
        .apply(crew.as_mut_slice(), &rules.features(0.0))?;
    args.check_seat(rules.submarines())?;

    let name = match args.seat {
        Some(Seat { submarine, role }) => format!("sub{submarine}-{role}").to_lowercase(),
        None => "timekeeper".into(),
    };
    let mut link = args.connection.open(&name)?;
    let link_name = args.connection.describe();
    let rate = SampleRate::new(link.sample_rate())?;

    let mut person = None;
    let live = match args.seat {
        Some(Seat { submarine, role }) => {
            let operator: Box<dyn Operator> = match crew {
                Some(crew) => crew.operator(seed, submarine, role),
                None => {
                    let operator = Person::live()?;
                    person = Some(operator.clone());
                    Box::new(operator)
                }
            };
            output::note(format_args!(
                "on {link_name} as {name}; waiting for the timekeeper"
            ));
            Live::station(rules, rate, seed, (submarine, role), operator)?
        }
        None => {
            output::note(format_args!("on {link_name} as {name}; the match begins"));
            Live::timekeeper(rules, rate)
        }
    };
    args.play(live, link.as_mut(), rate, person.as_ref())
        .map_err(|error| failed(error.context(link_name)))
}

impl Args {
    /// Returns an error if `--seat` names a submarine that the match does not have, or if a person
    /// asks for `--frames`, which would reveal more than the station may know.
    fn check_seat(&self, submarines: u8) -> anyhow::Result<()> {
        let Some(seat) = self.seat else {
            return Ok(());
        };
        if self.crew.is_none() && self.frames {
            bail!("--frames would show you more than your station knows");
        }
        let last = submarines - 1;
        if seat.submarine > last {
            bail!("--seat must name a submarine from 0 to {last}");
        }
        Ok(())
    }

    /// Runs the main loop of a live match, until the match is over or the person quits. It passes
    /// sound between the audio connection `link` and `live`, the local station or timekeeper.
    fn play(
        &self,
        mut live: Live,
        link: &mut dyn Link,
        rate: SampleRate,
        person: Option<&Person>,
    ) -> anyhow::Result<()> {
        let mut heard = vec![0.0; rate.samples_in(TICK_MILLISECONDS)];
        let mut reply = heard.clone();
        loop {
            for notice in link.exchange(&reply, &mut heard)? {
                output::warn(notice);
            }
            for event in live.exchange(&heard, &mut reply) {
                self.print_event(event)?;
            }

            if let Some(outcome) = live.outcome() {
                return output::print(format_args!("Result: {outcome}"));
            }
            if let Some(person) = person {
                person.read_keyboard();
                if person.has_quit() {
                    return Ok(());
                }
            }
        }
    }

    /// Prints a warning if the timekeeper's start-of-turn (SYNC) frame was missed. Prints a sent or
    /// heard frame only if `--frames` was given.
    fn print_event(&self, event: LiveEvent) -> anyhow::Result<()> {
        let print_frame = |turn: u32, verb: &str, frame: Frame| {
            output::print(format_args!(
                "{turn:3}  {verb:5}  {frame}  {}",
                meaning(frame)
            ))
        };
        match event {
            LiveEvent::Sent { turn, frame } if self.frames => print_frame(turn, "sent", frame)?,
            LiveEvent::Heard { turn, frame } if self.frames => print_frame(turn, "heard", frame)?,
            LiveEvent::MissedSync(turn) => output::warn(format_args!(
                "no SYNC in turn {turn}; running on our own clock"
            )),
            _ => {}
        }
        Ok(())
    }
}

impl ConnectionArgs {
    /// Opens the audio connection: to a Mumble server if `--mumble` was given, and otherwise to the
    /// speaker and microphone. `default_name` is the Mumble user name if `--name` was not given.
    fn open(&self, default_name: &str) -> anyhow::Result<Box<dyn Link>> {
        match &self.mumble {
            Some(address) => {
                open_mumble(address, self.name.as_deref().unwrap_or(default_name), self)
            }
            None => open_devices(),
        }
    }

    /// Returns a name for the audio connection to use in messages, such as `Mumble at HOST:PORT`.
    fn describe(&self) -> String {
        match &self.mumble {
            Some(address) => format!("Mumble at {address}"),
            None => "the sound devices".into(),
        }
    }
}

/// Logs in to a Mumble server. If the login fails in a way that the user can fix, the error says
/// how.
#[cfg(feature = "mumble")]
fn open_mumble(address: &str, name: &str, args: &ConnectionArgs) -> anyhow::Result<Box<dyn Link>> {
    use anyhow::Context;
    use isnork_submarine_link::Error;
    use isnork_submarine_link::mumble::{Login, Mumble};

    const PASSWORD: &str = "ISNORK_MUMBLE_PASSWORD";
    let mut login = Login::new(address, name)
        .context("--mumble")?
        .with_retries_for(std::time::Duration::from_secs(args.retry_for));
    if let Some(fingerprint) = &args.fingerprint {
        login = login.with_fingerprint(fingerprint.parse().context("--fingerprint")?);
    }
    if let Ok(password) = std::env::var(PASSWORD) {
        login = login.with_password(password);
    }

    let link = Mumble::connect(login).map_err(|error| {
        let fix = match &error {
            Error::Untrusted { .. } => {
                "\nIf the server's owner confirms that, pass it with --fingerprint.".into()
            }
            Error::Refused { password: true, .. } => {
                format!("\nPut the password in the variable {PASSWORD}.")
            }
            _ => String::new(),
        };
        failed(anyhow!("Mumble at {address}: {error}{fix}"))
    })?;
    Ok(Box::new(link))
}

#[cfg(not(feature = "mumble"))]
fn open_mumble(
    _address: &str,
    _name: &str,
    _args: &ConnectionArgs,
) -> anyhow::Result<Box<dyn Link>> {
    Err(anyhow!(
        "this isnork was built without Mumble; install cmake, then build it with `cargo build --release --features mumble`"
    ))
}

#[cfg(feature = "devices")]
fn open_devices() -> anyhow::Result<Box<dyn Link>> {
    let devices = isnork_submarine_link::Devices::open().map_err(failed)?;
    Ok(Box::new(devices))
}

#[cfg(not(feature = "devices"))]
fn open_devices() -> anyhow::Result<Box<dyn Link>> {
    Err(anyhow!(
        "this isnork was built without sound devices; build it with `cargo build --release --features devices`, which on Linux needs libasound2-dev"
    ))
}
