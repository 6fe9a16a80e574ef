//! `play`: a whole match on this machine.

use std::path::PathBuf;

use crate::modem::SampleRate;
use crate::{Audio, Channel, Crew, Direct, Match, Outcome, Replay, Role, Rules, Transmission};
use anyhow::{Context, ensure};

use super::files::{WriteSound, frame_line, write_wav};
use super::options::{MatchArgs, ParameterArgs, parse_rate, parse_seat};
use super::person::Person;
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
    /// Take a station in the terminal, such as 0:conn; repeat for its crewmates
    #[arg(long, value_name = "SUBMARINE:STATION", value_parser = parse_seat)]
    person: Vec<(u8, Role)>,
    #[command(flatten)]
    game: MatchArgs,
    /// The chance that a station misses a frame, from 0 to 1
    #[arg(
        long,
        value_name = "P",
        default_value_t = 0.0,
        help_heading = "The line"
    )]
    loss: f64,
    /// Play through tones with white noise, at this ratio of signal to noise
    #[arg(
        long,
        value_name = "DB",
        allow_negative_numbers = true,
        help_heading = "The line"
    )]
    noise: Option<f64>,
    /// Of the tones, from 8000 to 96000
    #[arg(long, value_name = "HZ", default_value = "48000", value_parser = parse_rate, help_heading = "The line")]
    sample_rate: SampleRate,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
struct OutputArgs {
    /// Play through tones, and write them; an hour at 48 kHz takes 346 MB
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

/// A match in progress, with all that records it.
struct Table<'a> {
    args: &'a Args,
    game: Match,
    crews: Vec<Crew>,
    audio: Option<Audio>,
    replay: Option<Replay>,
    people: Vec<Person>,
    sunk_in: Vec<Option<u32>>,
    frames: usize,
    frames_missed: usize,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let OutputArgs {
        audio,
        replay,
        open,
        json,
        ..
    } = &args.output;
    for (file, other) in [(audio, replay), (replay, audio)] {
        let others = other
            .iter()
            .chain(&args.parameters.params)
            .map(PathBuf::as_path);
        file.as_ref()
            .map(|file| isnork_commands::files::protect(file, others))
            .transpose()?;
    }
    let mut table = Table::new(args)?;
    // A bad path is better found before a person has played the match.
    replay
        .as_deref()
        .map(isnork_commands::files::NewFile::create)
        .transpose()?;
    match audio {
        Some(path) => write_wav(path, args.sample_rate, |write| table.play(write))?,
        None => table.play(&mut |_| Ok(()))?,
    }
    output::print(if *json {
        table.json().to_string()
    } else {
        table.summary()
    })?;

    if let Some((path, replay)) = replay.as_ref().zip(table.replay) {
        isnork_commands::files::write_file(path, replay.page())?;
        if *open {
            output::open_page(path);
        }
    }
    audio
        .iter()
        .chain(replay)
        .for_each(|path| output::note(format_args!("wrote {}", path.display())));
    Ok(())
}

impl Args {
    fn crews(&self, rules: Rules) -> anyhow::Result<Vec<Crew>> {
        let count = usize::from(rules.submarines());
        ensure!(
            self.crew.len() <= count,
            "--crew names {} crews for {count} submarines",
            self.crew.len()
        );
        let mut crews: Vec<Crew> = self.crew.iter().cycle().take(count).cloned().collect();
        let chosen = self.set_for.map_or(0..=count - 1, |submarine| {
            submarine.into()..=submarine.into()
        });
        let missing = || {
            format!(
                "--set-for must be a submarine's number, from 0 to {}",
                count - 1
            )
        };
        self.parameters.apply(
            crews.get_mut(chosen).with_context(missing)?,
            &rules.features(self.loss),
        )?;
        Ok(crews)
    }

    /// The line of sound, unless the fast path will do.
    fn audio(&self, rules: Rules) -> anyhow::Result<Option<Audio>> {
        let mut audio = Audio::new(rules, self.sample_rate);
        if let Some(snr_db) = self.noise {
            audio = audio
                .with_noise(snr_db, self.game.seed)
                .context("--noise")?;
        }
        Ok(if self.output.audio.is_some() {
            Some(audio.recorded())
        } else {
            self.noise.map(|_| audio)
        })
    }

    fn replay(&self, game: &Match, crews: &[Crew]) -> Replay {
        let mut replay = Replay::new(
            game,
            (0..)
                .zip(crews)
                .map(|(submarine, crew)| self.manning(submarine, crew)),
        );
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

    fn manning(&self, submarine: u8, crew: &Crew) -> String {
        match Role::ALL
            .iter()
            .filter(|&&role| self.person.contains(&(submarine, role)))
            .count()
        {
            0 => crew.name().into(),
            3 => "person".into(),
            _ => format!("person and {}", crew.name()),
        }
    }
}

impl<'a> Table<'a> {
    fn new(args: &'a Args) -> anyhow::Result<Self> {
        let rules = args.game.rules()?;
        let crews = args.crews(rules)?;
        let mut game = Match::new(rules, args.game.seed, &crews)
            .with_loss(args.loss)
            .context("--loss")?;
        let one_crew = args.person.windows(2).all(|pair| pair[0].0 == pair[1].0);
        ensure!(
            one_crew,
            "--person must name stations of one submarine, since they share this screen"
        );
        let people = Person::sharing_a_keyboard(args.person.len())?;
        for (&(submarine, role), person) in args.person.iter().zip(&people) {
            game.seat(submarine, role, Box::new(person.clone()))
                .context("--person")?;
        }
        Ok(Self {
            args,
            audio: args.audio(rules)?,
            replay: args
                .output
                .replay
                .as_ref()
                .map(|_| args.replay(&game, &crews)),
            sunk_in: vec![None; crews.len()],
            game,
            crews,
            people,
            frames: 0,
            frames_missed: 0,
        })
    }

    fn play(&mut self, write: WriteSound) -> anyhow::Result<()> {
        while self.game.outcome().is_none() && !self.people.iter().any(Person::has_quit) {
            let turn = self.game.turns_played();
            let channel: &mut dyn Channel = match &mut self.audio {
                Some(audio) => audio,
                None => &mut Direct,
            };
            let sent = self.game.play_turn(channel);
            self.audio
                .as_mut()
                .map(|audio| write(&audio.take_sound()))
                .transpose()?;
            self.record(turn, &sent)?;
        }
        Ok(())
    }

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

        let rules = self.game.rules();
        for sent in sent.iter().filter(|_| self.args.output.frames) {
            let line = frame_line(
                f64::from(turn * rules.slots() + sent.slot) * rules.slot_seconds(),
                sent.frame,
            );
            match sent.missed_by {
                0 => output::print(line)?,
                stations => output::print(format_args!("{line} [missed by {stations}]"))?,
            }
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let mut rows = vec![["submarine", "crew", "fate"].map(String::from).to_vec()];
        for ((submarine, crew), sunk_in) in (0..).zip(&self.crews).zip(&self.sunk_in) {
            let cell = self.game.view(submarine, Role::Conn).pose().cell;
            let fate = sunk_in.map_or(format!("afloat at {cell}"), |turn| {
                format!("sunk in turn {turn} at {cell}")
            });
            rows.push(vec![
                submarine.to_string(),
                self.args.manning(submarine, crew),
                fate,
            ]);
        }
        let result = self
            .game
            .outcome()
            .map_or("stopped early".into(), |outcome| outcome.to_string());
        format!(
            "{}\n\nFrames: {} sent, {} missed by some station\nTurns:  {}\nResult: {result}",
            isnork_commands::table("<", &rows),
            self.frames,
            self.frames_missed,
            self.game.turns_played(),
        )
    }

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
