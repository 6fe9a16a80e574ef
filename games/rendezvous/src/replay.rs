use std::collections::HashMap;

use isnork_page::Page;
use serde::Serialize;

use crate::{Error, Game, Outcome, Setting};

/// A recorded game, which a page can draw without knowing the rules.
#[derive(Clone, Debug, Serialize)]
pub struct Replay {
    format_version: u32,
    setting: Setting,
    outcome: Outcome,
    /// The name of each Friend's strategy.
    seats: Vec<String>,
    /// The cell of each Friend, round after round. Cells are numbered in reading order.
    cells: Vec<u32>,
    /// For each Friend and piece, the round in which it was learnt, or -1.
    learnt: Vec<i32>,
    /// Cell, piece, the round in which a trace appears, and the one in which it is gone or 0.
    traces: Vec<[u32; 4]>,
    #[serde(skip)]
    latest_trace: HashMap<(u32, u32), usize>,
    #[serde(skip)]
    known_counts: Vec<usize>,
}

impl Replay {
    /// The most numbers that a recording may hold, which keeps a page within a browser's means.
    pub const MAX_FIGURES: usize = 10_000_000;

    /// Refuses a setting whose first round is too large already, before any game is set up.
    pub fn check(setting: &Setting) -> Result<(), Error> {
        // Each Friend has a figure for every piece, one for its cell and four for its trace.
        if setting.friends() * (setting.friends() + 5) > Self::MAX_FIGURES {
            return Err(Error::ReplayTooLarge { round: 0 });
        }
        Ok(())
    }

    /// Plays a game that has not yet begun to its end. `seats` names each Friend's strategy.
    /// After an error, the game can still be finished without a recording.
    pub fn record(game: &mut Game, seats: Vec<String>) -> Result<Self, Error> {
        let setting = *game.setting();
        Self::check(&setting)?;
        let pairs = setting.friends().pow(2);
        let mut replay = Self {
            format_version: 1,
            setting,
            outcome: game.outcome(),
            seats,
            cells: Vec::new(),
            learnt: vec![-1; pairs],
            traces: Vec::new(),
            latest_trace: HashMap::new(),
            known_counts: vec![0; setting.friends()],
        };
        for round in 0.. {
            for friend in 0..setting.friends() {
                replay.note(game, friend, round);
                if pairs + replay.cells.len() + 4 * replay.traces.len() > Self::MAX_FIGURES {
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

    fn note(&mut self, game: &Game, friend: usize, round: u32) {
        let cell = self.setting.index(game.positions()[friend]) as u32;
        self.cells.push(cell);
        let known = game.known(friend);
        if std::mem::replace(&mut self.known_counts[friend], known.count()) < known.count() {
            let learnt = &mut self.learnt[friend * self.setting.friends()..];
            for piece in known.iter() {
                if learnt[piece] < 0 {
                    learnt[piece] = round as i32;
                }
            }
        }
        if self.setting.carried_traces() {
            known
                .iter()
                .for_each(|piece| self.note_trace(cell, piece as u32, round));
        } else {
            self.note_trace(cell, friend as u32, round);
        }
    }

    fn note_trace(&mut self, cell: u32, piece: u32, round: u32) {
        let life = self.setting.trace_life();
        let gone = life.map_or(0, |life| round.saturating_add(life.get()));
        if let Some(&index) = self.latest_trace.get(&(cell, piece)) {
            let [.., until] = &mut self.traces[index];
            if *until == 0 || *until >= round {
                *until = gone;
                return;
            }
        }
        self.latest_trace.insert((cell, piece), self.traces.len());
        self.traces.push([cell, piece, round, gone]);
    }

    /// One self-contained HTML file, with these facts beside its heading.
    pub fn page(&self, facts: impl IntoIterator<Item = String>) -> String {
        let page = Page::new("Rendezvous").fact(self.setting.to_string());
        (facts.into_iter().fold(page, Page::fact))
            .playback()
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
