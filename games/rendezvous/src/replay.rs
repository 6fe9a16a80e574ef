//! Records a game, and renders the recording as an HTML page. The page's scripts are in `assets/`.

use std::collections::HashMap;

use isnork_page::Page;
use serde::Serialize;

use crate::{Error, Game, Outcome, Setting};

/// The entry in [`Replay::learnt`] for a piece that a Friend has not learnt.
const NOT_LEARNT: i32 = -1;

/// The value of [`Trace::gone`] for a trace that never expires.
const NEVER_GONE: u32 = 0;

/// How many numbers one [`Trace`] is serialized as. They count toward the recording's size limit.
const FIGURES_PER_TRACE: usize = 4;

/// The recording of a game. It holds enough for a page to draw every round without knowing the
/// rules.
#[derive(Clone, Debug, Serialize)]
pub struct Replay {
    format_version: u32,
    setting: Setting,
    outcome: Outcome,
    /// The name of each Friend's strategy.
    seats: Vec<String>,
    /// Each Friend's cell after each round, indexed by `round * friends + friend`. Round 0 holds
    /// the starting cells. Cells are numbered row by row.
    cells: Vec<u32>,
    /// The round in which each Friend learnt each piece, or [`NOT_LEARNT`], indexed by
    /// `friend * friends + piece`.
    learnt: Vec<i32>,
    /// All the traces of the game, in the order in which they appeared.
    traces: Vec<Trace>,
    /// Maps a cell and a piece to the index of their latest entry in `traces`.
    #[serde(skip)]
    latest_trace: HashMap<(u32, u32), usize>,
    /// How many pieces each Friend knew in the latest recorded round.
    #[serde(skip)]
    known_counts: Vec<usize>,
}

/// An unbroken span of rounds in which one piece's trace lies on one cell. It is serialized as an
/// array of its four fields, to keep the page small.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "[u32; FIGURES_PER_TRACE]")]
struct Trace {
    cell: u32,
    piece: u32,
    /// The round in which the trace appears.
    from: u32,
    /// The first round in which the trace has expired, or [`NEVER_GONE`].
    gone: u32,
}

impl From<Trace> for [u32; FIGURES_PER_TRACE] {
    fn from(trace: Trace) -> Self {
        [trace.cell, trace.piece, trace.from, trace.gone]
    }
}

impl Replay {
    /// The most numbers that a recording may hold. The limit keeps the page small enough for a
    /// browser to open.
    pub const MAX_FIGURES: usize = 10_000_000;

    /// Checks that the start of a game in this setting fits in a recording. This lets a caller
    /// refuse a huge setting without setting a game up.
    ///
    /// # Errors
    /// Returns [`Error::ReplayTooLarge`] if the start alone exceeds [`Self::MAX_FIGURES`].
    pub fn check(setting: &Setting) -> Result<(), Error> {
        // Each Friend needs a number for every piece, a number for its cell, and its first trace.
        let figures_per_friend = setting.friends() + 1 + FIGURES_PER_TRACE;
        if setting.friends() * figures_per_friend > Self::MAX_FIGURES {
            return Err(Error::ReplayTooLarge { round: 0 });
        }
        Ok(())
    }

    /// Plays `game` to its end and records it. No round of the game may have been played yet.
    /// `seats` holds the name of each Friend's strategy.
    ///
    /// # Errors
    /// Returns [`Error::ReplayTooLarge`] as soon as the recording exceeds [`Self::MAX_FIGURES`].
    /// The game can then still be finished without a recording.
    pub fn record(game: &mut Game, seats: Vec<String>) -> Result<Self, Error> {
        let setting = *game.setting();
        Self::check(&setting)?;

        let mut replay = Self {
            format_version: 1,
            setting,
            outcome: game.outcome(),
            seats,
            cells: Vec::new(),
            learnt: vec![NOT_LEARNT; setting.friends().pow(2)],
            traces: Vec::new(),
            latest_trace: HashMap::new(),
            known_counts: vec![0; setting.friends()],
        };
        for round in 0.. {
            for friend in 0..setting.friends() {
                replay.record_friend(game, friend, round);
                if replay.figures() > Self::MAX_FIGURES {
                    return Err(Error::ReplayTooLarge { round });
                }
            }
            if !game.play_round() {
                break;
            }
        }

        replay.outcome = game.outcome();
        Ok(replay)
    }

    /// Returns how many numbers the recording holds.
    fn figures(&self) -> usize {
        self.learnt.len() + self.cells.len() + FIGURES_PER_TRACE * self.traces.len()
    }

    /// Records a Friend's cell, its new pieces and the traces that it lays, at the end of `round`.
    fn record_friend(&mut self, game: &Game, friend: usize, round: u32) {
        let cell = self.setting.index(game.positions()[friend]) as u32;
        self.cells.push(cell);

        let known = game.known(friend);
        let known_count = known.count();
        if known_count > self.known_counts[friend] {
            self.known_counts[friend] = known_count;
            let learnt = &mut self.learnt[friend * self.setting.friends()..];
            for piece in known.iter() {
                if learnt[piece] == NOT_LEARNT {
                    learnt[piece] = round as i32;
                }
            }
        }

        if self.setting.carried_traces() {
            for piece in known.iter() {
                self.record_trace(cell, piece as u32, round);
            }
        } else {
            self.record_trace(cell, friend as u32, round);
        }
    }

    /// Records that a trace of `piece` is laid on `cell` in `round`. If that piece's trace is still
    /// on the cell, the existing entry's expiry is updated and no entry is added.
    fn record_trace(&mut self, cell: u32, piece: u32, round: u32) {
        let gone = match self.setting.trace_life() {
            Some(life) => round.saturating_add(life.get()),
            None => NEVER_GONE,
        };

        if let Some(&index) = self.latest_trace.get(&(cell, piece)) {
            let latest = &mut self.traces[index];
            if latest.gone == NEVER_GONE || latest.gone >= round {
                latest.gone = gone;
                return;
            }
        }

        self.latest_trace.insert((cell, piece), self.traces.len());
        self.traces.push(Trace {
            cell,
            piece,
            from: round,
            gone,
        });
    }

    /// Renders the replay as one self-contained HTML page. Each of `facts`, such as `seed 3`, is
    /// shown beside the page's heading.
    pub fn page(&self, facts: impl IntoIterator<Item = String>) -> String {
        let mut page = Page::new("Rendezvous").fact(self.setting.to_string());
        for fact in facts {
            page = page.fact(fact);
        }

        page.playback()
            .style(include_str!("../assets/replay.css"))
            .body(include_str!("../assets/replay.html"))
            .data("replay", self)
            .module("rendezvous/record.js", include_str!("../assets/record.js"))
            .module("rendezvous/board.js", include_str!("../assets/board.js"))
            .module(
                "rendezvous/knowledge.js",
                include_str!("../assets/knowledge.js"),
            )
            .script(include_str!("../assets/replay.js"))
            .render()
    }
}
