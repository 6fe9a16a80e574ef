//! `station`: one party to a live match, through Mumble or the speaker and microphone.

use crate::modem::SampleRate;
use crate::{Crew, Live, LiveEvent, Operator, Role, meaning};
use anyhow::{Context, anyhow};
use clap::ArgGroup;
use isnork_submarine_link::Link;

use super::options::{MatchArgs, ParameterArgs, parse_seat};
use super::person::Person;
use isnork_commands::failed;
use isnork_commands::terminal::output;

const TICK_MILLISECONDS: u32 = 20;

/// Join a live match as one station, or as its timekeeper
///
/// Give every party the same options under "The match". Start the timekeeper last: its first SYNC
/// begins the match. A server's password is read from the variable ISNORK_MUMBLE_PASSWORD.
#[derive(clap::Args)]
#[command(group = ArgGroup::new("party").required(true), group = ArgGroup::new("line").required(true))]
#[command(after_help = "Examples:
  isnork submarines station --mumble localhost:64738 -n 2 --seed 7 --seat 0:conn
  isnork submarines station --mumble localhost:64738 -n 2 --seed 7 --seat 1:sonar --crew hunter
  isnork submarines station --speaker -n 2 --timekeeper")]
pub struct Args {
    /// The station to take, such as 0:conn
    #[arg(long, value_name = "SUBMARINE:STATION", value_parser = parse_seat, group = "party")]
    seat: Option<(u8, Role)>,
    /// Send SYNC every turn; a match needs one timekeeper
    #[arg(long, group = "party", conflicts_with = "crew")]
    timekeeper: bool,
    /// Let a computer crew operate the station, in place of you: hunter or random
    #[arg(long)]
    crew: Option<Crew>,
    #[command(flatten)]
    parameters: ParameterArgs,
    /// Print every frame sent and heard; not for a person's station
    #[arg(long)]
    frames: bool,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    line: LineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The line", about = None, long_about = None)]
struct LineArgs {
    /// Play through this Mumble server (needs the cargo feature mumble)
    #[arg(long, value_name = "HOST:PORT", group = "line")]
    mumble: Option<String>,
    /// Play through the default speaker and microphone (needs the cargo feature devices)
    #[arg(long, group = "line", conflicts_with_all = ["fingerprint", "name"])]
    speaker: bool,
    /// Trust the server's certificate if it has this SHA-256, in place of asking an authority
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<String>,
    /// User name on the server [default: such as sub0-conn]
    #[arg(long)]
    name: Option<String>,
    /// How long to retry a dropped connection
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    retry_for: u64,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (rules, seed) = (args.game.rules()?, args.game.seed);
    let mut crew = args.crew.clone();
    args.parameters
        .apply(crew.as_mut_slice(), &rules.features(0.0))?;
    let is_person = args.seat.is_some() && crew.is_none();
    anyhow::ensure!(
        !(is_person && args.frames),
        "--frames would show you more than your station knows"
    );
    let last = rules.submarines() - 1;
    anyhow::ensure!(
        args.seat.is_none_or(|(submarine, _)| submarine <= last),
        "--seat must name a submarine from 0 to {last}"
    );

    let name = args.seat.map_or("timekeeper".into(), |(submarine, role)| {
        format!("sub{submarine}-{role}").to_lowercase()
    });
    let (mut link, line) = match &args.line.mumble {
        Some(address) => (
            open_mumble(
                address,
                args.line.name.as_ref().unwrap_or(&name),
                &args.line,
            )?,
            format!("Mumble at {address}"),
        ),
        None => (open_devices()?, "the sound devices".into()),
    };
    let rate = SampleRate::new(link.sample_rate())?;
    let person = if is_person {
        Some(Person::live()?)
    } else {
        None
    };
    let live = match args.seat {
        Some(seat @ (submarine, role)) => {
            output::note(format_args!(
                "on {line} as {name}; waiting for the timekeeper"
            ));
            let computer = crew.map(|crew| crew.operator(seed, submarine, role));
            let operator = person
                .clone()
                .map(|person| Box::new(person) as Box<dyn Operator>)
                .or(computer);
            Live::station(
                rules,
                rate,
                seed,
                seat,
                operator.context("the station has no operator")?,
            )?
        }
        None => {
            output::note(format_args!("on {line} as {name}; the match begins"));
            Live::timekeeper(rules, rate)
        }
    };
    play(live, link.as_mut(), rate, person.as_ref(), args.frames)
        .map_err(|error| failed(error.context(line)))
}

fn play(
    mut live: Live,
    link: &mut dyn Link,
    rate: SampleRate,
    person: Option<&Person>,
    frames: bool,
) -> anyhow::Result<()> {
    let mut heard = vec![0.0; rate.samples_in(TICK_MILLISECONDS)];
    let mut reply = heard.clone();
    loop {
        link.exchange(&reply, &mut heard)?
            .iter()
            .for_each(output::warn);
        for event in live.exchange(&heard, &mut reply) {
            match event {
                LiveEvent::Sent { turn, frame } if frames => {
                    output::print(format_args!("{turn:3}  sent   {frame}  {}", meaning(frame)))?
                }
                LiveEvent::Heard { turn, frame } if frames => {
                    output::print(format_args!("{turn:3}  heard  {frame}  {}", meaning(frame)))?
                }
                LiveEvent::MissedSync(turn) => output::warn(format_args!(
                    "no SYNC in turn {turn}; running on our own clock"
                )),
                _ => {}
            }
        }
        if let Some(outcome) = live.outcome() {
            return output::print(format_args!("Result: {outcome}"));
        }
        if person
            .inspect(|person| person.read_keyboard())
            .is_some_and(Person::has_quit)
        {
            return Ok(());
        }
    }
}

#[cfg(feature = "mumble")]
fn open_mumble(address: &str, name: &str, args: &LineArgs) -> anyhow::Result<Box<dyn Link>> {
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
fn open_mumble(_address: &str, _name: &str, _args: &LineArgs) -> anyhow::Result<Box<dyn Link>> {
    Err(anyhow!(
        "this isnork was built without Mumble; install cmake, then build it with `cargo build --release --features mumble`"
    ))
}

fn open_devices() -> anyhow::Result<Box<dyn Link>> {
    #[cfg(feature = "devices")]
    return Ok(Box::new(
        isnork_submarine_link::Devices::open().map_err(failed)?,
    ));
    #[cfg(not(feature = "devices"))]
    Err(anyhow!(
        "this isnork was built without sound devices; build it with `cargo build --release --features devices`, which on Linux needs libasound2-dev"
    ))
}
