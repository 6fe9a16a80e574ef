//! The command `play`, which simulates a whole match in one process.

use std::path::PathBuf;

use crate::modem::SampleRate;
use crate::{Audio, Crew, Direct, Match, Outcome, Replay, Role, Rules, Transmission};
use anyhow::{Context, ensure};

use super::files::{WriteSound, frame_line, write_wav};
use super::options::{MatchArgs, ParameterArgs, Seat, parse_rate, parse_seat};
use super::person::Person;
use isnork_commands::files::{NewFile, protect, write_file};
use isnork_commands::terminal::output;

/// Play a seeded match of computer crews, or take a station yourself
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork submarines play --seed 5 --replay hunt.html --open
  isnork submarines play --submarines 2 --person 0:torpedo
  isnork submarines play --submarines 3 --noise -18 --copies 2 --turns 10 --audio hunt.wav")]
pub struct Args {
    /// The submarines' crews in order, repeated as needed: hunter or random
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "hunter,random"
    )]
    crew: Vec<Crew>,
    #[command(flatten)]
    parameters: ParameterArgs,
    /// Apply --params and --set to this submarine alone
    #[arg(long, value_name = "SUBMARINE")]
    set_for: Option<u8>,
    /// Operate a station yourself, such as 0:conn; repeat for more stations of that submarine
    #[arg(long, value_name = "SUBMARINE:STATION", value_parser = parse_seat)]
    person: Vec<Seat>,
    #[command(flatten)]
    game: MatchArgs,
    /// The chance that a station misses a frame, from 0 to 1
    #[arg(
        long,
        value_name = "P",
        default_value_t = 0.0,
        help_heading = "The channel"
    )]
    loss: f64,
    /// Send the frames as tones, with white noise at this signal-to-noise ratio; lower is noisier
    #[arg(
        long,
        value_name = "DB",
        allow_negative_numbers = true,
        help_heading = "The channel"
    )]
    noise: Option<f64>,
    /// The sample rate for --noise and --audio, from 8000 to 96000
    #[arg(long, value_name = "HZ", default_value = "48000", value_parser = parse_rate, help_heading = "The channel")]
    sample_rate: SampleRate,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
struct OutputArgs {
    /// Send the frames as tones, and save the sound; an hour at 48 kHz takes 346 MB
    #[arg(long, value_name = "F.wav")]
    audio: Option<PathBuf>,
    /// Write a page that replays the match
    #[arg(long, value_name = "F.html")]
    replay: Option<PathBuf>,
    /// Show the replay in a browser
    #[arg(long, requires = "replay")]
    open: bool,
    /// Print every frame, as decode does
    #[arg(long, conflicts_with_all = ["person", "json"])]
    frames: bool,
    /// Print the result as one JSON object
    #[arg(long, conflicts_with = "person")]
    json: bool,
}

/// A match in progress, with its recorders and the statistics for its summary.
struct Session<'a> {
    args: &'a Args,
    game: Match,
    crews: Vec<Crew>,
    /// The audio channel, or `None` if frames pass directly between the stations.
    audio: Option<Audio>,
    replay: Option<Replay>,
    people: Vec<Person>,
    /// The turn in which each submarine sank, if it has sunk.
    sunk_in: Vec<Option<u32>>,
    /// The number of frames sent so far.
    frames: usize,
    /// The number of frames that at least one station missed.
    frames_missed: usize,
}

/// Runs `play`.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let OutputArgs {
        audio,
        replay,
        open,
        json,
        ..
    } = &args.output;
    args.check_outputs_are_distinct()?;
    let mut session = Session::new(args)?;
    // Test the replay's path now, so that nobody plays a whole match before learning that it is bad.
    if let Some(path) = replay {
        NewFile::create(path)?;
    }

    match audio {
        Some(path) => write_wav(path, args.sample_rate, |write| session.play(write))?,
        None => session.play(&mut |_| Ok(()))?,
    }
    if *json {
        output::print(session.json())?;
    } else {
        output::print(session.summary())?;
    }

    if let (Some(path), Some(recording)) = (replay, &session.replay) {
        write_file(path, recording.page())?;
        if *open {
            output::open_page(path);
        }
    }
    for path in [audio, replay].into_iter().flatten() {
        output::note(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

impl Args {
    /// Returns an error if `--audio` and `--replay` name the same file, or if either names the
    /// `--params` file.
    fn check_outputs_are_distinct(&self) -> anyhow::Result<()> {
        let audio = self.output.audio.as_deref();
        let replay = self.output.replay.as_deref();
        let params = self.parameters.params.as_deref();
        if let Some(audio) = audio {
            protect(audio, [replay, params].into_iter().flatten())?;
        }
        if let Some(replay) = replay {
            protect(replay, [audio, params].into_iter().flatten())?;
        }
        Ok(())
    }

    /// Returns the crew of each submarine, with `--params` and `--set` applied.
    fn crews(&self, rules: Rules) -> anyhow::Result<Vec<Crew>> {
        let count = usize::from(rules.submarines());
        ensure!(
            self.crew.len() <= count,
            "--crew names {} crews for {count} submarines",
            self.crew.len()
        );
        let mut crews: Vec<Crew> = self.crew.iter().cycle().take(count).cloned().collect();

        let adjusted = match self.set_for.map(usize::from) {
            Some(submarine) => {
                let last = count - 1;
                ensure!(
                    submarine <= last,
                    "--set-for must be a submarine's number, from 0 to {last}"
                );
                &mut crews[submarine..=submarine]
            }
            None => &mut crews[..],
        };
        self.parameters
            .apply(adjusted, &rules.features(self.loss))?;
        Ok(crews)
    }

    /// Returns the audio channel, or `None` if no option needs the frames to be sent as sound.
    fn audio(&self, rules: Rules) -> anyhow::Result<Option<Audio>> {
        if self.noise.is_none() && self.output.audio.is_none() {
            return Ok(None);
        }
        let mut audio = Audio::new(rules, self.sample_rate);
        if let Some(snr_db) = self.noise {
            audio = audio
                .with_noise(snr_db, self.game.seed)
                .context("--noise")?;
        }
        if self.output.audio.is_some() {
            audio = audio.recorded();
        }
        Ok(Some(audio))
    }

    /// Starts recording a replay. The replay's page will show the seed, the number of submarines
    /// and any frame loss or noise beside its heading.
    fn replay(&self, game: &Match, crews: &[Crew]) -> Replay {
        let labels = (0..)
            .zip(crews)
            .map(|(submarine, crew)| self.crew_label(submarine, crew));
        let mut replay = Replay::new(game, labels);
        replay.fact(format!("seed {}", self.game.seed));
        replay.fact(format!("{} submarines", crews.len()));
        if self.loss > 0.0 {
            replay.fact(format!("loss {}", self.loss));
        }
        if let Some(snr_db) = self.noise {
            replay.fact(format!("signal to noise {snr_db} dB"));
        }
        replay
    }

    /// Describes who operates a submarine: its computer crew, a person, or both.
    fn crew_label(&self, submarine: u8, crew: &Crew) -> String {
        let stations_taken = Role::ALL
            .into_iter()
            .filter(|&role| self.person.contains(&Seat { submarine, role }))
            .count();
        match stations_taken {
            0 => crew.name().into(),
            3 => "person".into(),
            _ => format!("person and {}", crew.name()),
        }
    }
}

impl<'a> Session<'a> {
    /// Sets up the match, and gives the keyboard control of the stations that `--person` names.
    fn new(args: &'a Args) -> anyhow::Result<Self> {
        let rules = args.game.rules()?;
        let crews = args.crews(rules)?;
        let mut game = Match::new(rules, args.game.seed, &crews)
            .with_loss(args.loss)
            .context("--loss")?;

        let one_submarine = args
            .person
            .windows(2)
            .all(|pair| pair[0].submarine == pair[1].submarine);
        ensure!(
            one_submarine,
            "--person must name stations of one submarine, since they share this screen"
        );
        let people = Person::sharing_a_keyboard(args.person.len())?;
        for (seat, person) in args.person.iter().zip(&people) {
            game.seat(seat.submarine, seat.role, Box::new(person.clone()))
                .context("--person")?;
        }

        let replay = if args.output.replay.is_some() {
            Some(args.replay(&game, &crews))
        } else {
            None
        };
        Ok(Self {
            args,
            audio: args.audio(rules)?,
            replay,
            sunk_in: vec![None; crews.len()],
            game,
            crews,
            people,
            frames: 0,
            frames_missed: 0,
        })
    }

    /// Plays until the match is over or the person quits. Passes each turn's sound to `write`.
    fn play(&mut self, write: WriteSound) -> anyhow::Result<()> {
        while self.game.outcome().is_none() && !self.people.iter().any(Person::has_quit) {
            let turn = self.game.turns_played();
            let sent = match &mut self.audio {
                Some(audio) => {
                    let sent = self.game.play_turn(audio);
                    write(&audio.take_sound())?;
                    sent
                }
                None => self.game.play_turn(&mut Direct),
            };
            self.record(turn, &sent)?;
        }
        Ok(())
    }

    /// Adds a turn to the replay and the statistics, and prints its frames if `--frames` was given.
    fn record(&mut self, turn: u32, sent: &[Transmission]) -> anyhow::Result<()> {
        if let Some(replay) = &mut self.replay {
            replay.record(&self.game, sent);
        }
        for (submarine, sunk_in) in (0..).zip(&mut self.sunk_in) {
            if !self.game.view(submarine, Role::Conn).afloat() {
                sunk_in.get_or_insert(turn);
            }
        }
        self.frames += sent.len();
        self.frames_missed += sent.iter().filter(|sent| sent.missed_by > 0).count();

        if self.args.output.frames {
            self.print_frames(turn, sent)?;
        }
        Ok(())
    }

    fn print_frames(&self, turn: u32, sent: &[Transmission]) -> anyhow::Result<()> {
        let rules = self.game.rules();
        for sent in sent {
            let seconds = f64::from(turn * rules.slots() + sent.slot) * rules.slot_seconds();
            let line = frame_line(seconds, sent.frame);
            match sent.missed_by {
                0 => output::print(line)?,
                stations => output::print(format_args!("{line} [missed by {stations}]"))?,
            }
        }
        Ok(())
    }

    /// Returns the result as text: a table of the submarines' fates, followed by the totals.
    fn summary(&self) -> String {
        let mut rows = vec![["submarine", "crew", "fate"].map(String::from).to_vec()];
        for ((submarine, crew), sunk_in) in (0..).zip(&self.crews).zip(&self.sunk_in) {
            let cell = self.game.view(submarine, Role::Conn).pose().cell;
            let fate = match sunk_in {
                Some(turn) => format!("sunk in turn {turn} at {cell}"),
                None => format!("afloat at {cell}"),
            };
            rows.push(vec![
                submarine.to_string(),
                self.args.crew_label(submarine, crew),
                fate,
            ]);
        }

        let result = match self.game.outcome() {
            Some(outcome) => outcome.to_string(),
            None => "stopped early".into(),
        };
        format!(
            "{}\n\nFrames: {} sent, {} missed by some station\nTurns:  {}\nResult: {result}",
            isnork_commands::table("<", &rows),
            self.frames,
            self.frames_missed,
            self.game.turns_played(),
        )
    }

    /// Returns the result as the object that `--json` prints.
    fn json(&self) -> serde_json::Value {
        let winner = if let Some(Outcome::Winner(winner)) = self.game.outcome() {
            Some(winner)
        } else {
            None
        };
        serde_json::json!({
            "seed": self.args.game.seed,
            "crews": self.crews.iter().map(Crew::name).collect::<Vec<_>>(),
            "winner": winner,
            "turns": self.game.turns_played(),
            "sunk_in_turn": self.sunk_in,
            "frames": self.frames,
            "frames_missed": self.frames_missed,
        })
    }
}
