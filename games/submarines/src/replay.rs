//! Records a match, and builds the web page that replays it.
//!
//! The page's scripts only draw what was recorded here, so they do not need to know the rules.
//! `assets/scene.js` declares the same data types for the scripts.

use isnork_page::Page;
use isnork_submarine_modem::TONES_HZ;
use serde::Serialize;

use crate::{Cell, Event, Match, Message, Ping, Report, Role, Transmission, View};

/// Records a match turn by turn, and builds a web page from the recording. The page can show either
/// the true state of the match or any one station's display.
#[derive(Debug)]
pub struct Replay {
    data: Data,
    /// The short texts that are shown beside the page's heading.
    facts: Vec<String>,
    /// The distinct sonar pings recorded so far. The cells that `pings[i]` covers are in
    /// `data.areas[i]`.
    pings: Vec<Ping>,
    /// For each station, how many entries of its `View::reports` have been copied into the
    /// recording.
    reports_taken: Vec<usize>,
}

/// The recording, which is embedded in the page as JSON. Cells are given by their numbers.
#[derive(Debug, Serialize)]
struct Data {
    /// The frequency of each dibit in hertz, with which the page plays a frame's sound.
    tones: [u32; 4],
    /// The `(q, r)` coordinates of each cell.
    cells: Vec<(i8, i8)>,
    /// The name of each submarine's crew.
    crews: Vec<String>,
    /// The cells that each distinct ping covers.
    areas: Vec<Vec<u8>>,
    /// The state at the start of the match, followed by the state at the end of each turn.
    steps: Vec<Step>,
    /// The match's result in words.
    result: String,
}

/// The state of the match after one turn, and the frames that were sent in that turn.
#[derive(Debug, Serialize)]
struct Step {
    /// The state of every station, ordered by submarine and then by role.
    stations: Vec<StationState>,
    frames: Vec<SentFrame>,
}

/// What one station displays at the end of a turn.
#[derive(Debug, Serialize)]
struct StationState {
    cell: u8,
    heading: u8,
    afloat: bool,
    /// The target of the station's running torpedo.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u8>,
    /// The reports that the station added during this turn.
    reports: Vec<Mark>,
}

/// A frame that was sent.
#[derive(Debug, Serialize)]
struct SentFrame {
    digits: String,
    /// The number of stations that did not hear the frame.
    missed: u8,
    #[serde(flatten)]
    mark: Mark,
}

/// One event as the replay page shows it: a line of text, and what to draw on the board. The event
/// is either a report on a station's display or a frame that was sent.
#[derive(Debug, Serialize)]
struct Mark {
    text: String,
    /// The kind of event, by which the page's scripts choose what to draw.
    kind: &'static str,
    submarine: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u8>,
    /// For a ping, the index in `Data::areas` of the cells that it covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<usize>,
}

impl Replay {
    /// Starts a recording from the match's present state. `crews` gives the name of each
    /// submarine's crew.
    pub fn new(game: &Match, crews: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let data = Data {
            tones: TONES_HZ,
            cells: Cell::all().map(|cell| (cell.q(), cell.r())).collect(),
            crews: crews.into_iter().map(Into::into).collect(),
            areas: Vec::new(),
            steps: Vec::new(),
            result: String::new(),
        };
        let reports_taken = vec![0; usize::from(game.rules().submarines()) * Role::ALL.len()];
        let mut replay = Self {
            data,
            facts: Vec::new(),
            pings: Vec::new(),
            reports_taken,
        };
        replay.record(game, &[]);
        replay
    }

    /// Adds a few words beside the page's heading, such as `seed 7`.
    pub fn fact(&mut self, text: impl Into<String>) {
        self.facts.push(text.into());
    }

    /// Records the turn that was just played. `sent` is the list of frames that
    /// [`Match::play_turn`] returned.
    pub fn record(&mut self, game: &Match, sent: &[Transmission]) {
        let views = (0..game.rules().submarines())
            .flat_map(|submarine| Role::ALL.map(|role| game.view(submarine, role)));
        let stations = views
            .enumerate()
            .map(|(station, view)| self.station_state(station, view))
            .collect();
        let frames = sent
            .iter()
            .filter_map(|sent| self.sent_frame(sent))
            .collect();
        self.data.steps.push(Step { stations, frames });
        self.data.result = match game.outcome() {
            Some(outcome) => outcome.to_string(),
            None => "stopped early".into(),
        };
    }

    /// Returns the replay as one self-contained HTML page.
    pub fn page(&self) -> String {
        let mut page = Page::new("The Hunt for Red Mithuna");
        for fact in &self.facts {
            page = page.fact(fact);
        }
        page.playback()
            .style(include_str!("../assets/replay.css"))
            .body(include_str!("../assets/replay.html"))
            .data("replay", &self.data)
            .module("submarines/chart.js", include_str!("../assets/chart.js"))
            .module("submarines/scene.js", include_str!("../assets/scene.js"))
            .script(include_str!("../assets/replay.js"))
            .render()
    }

    /// Returns a station's state, with only the reports that have not been recorded yet.
    fn station_state(&mut self, station: usize, view: &View) -> StationState {
        let taken = std::mem::replace(&mut self.reports_taken[station], view.reports().len());
        StationState {
            cell: view.pose().cell.number(),
            heading: view.pose().heading.number(),
            afloat: view.afloat(),
            target: view.torpedo().map(|torpedo| torpedo.target.number()),
            reports: view.reports()[taken..]
                .iter()
                .map(|report| self.report_mark(report))
                .collect(),
        }
    }

    fn report_mark(&mut self, report: &Report) -> Mark {
        let (kind, area) = match report.event {
            Event::OwnPing(ping) => ("ping", Some(self.area_index(ping))),
            Event::Pinged | Event::Echo => ("contact", None),
            Event::Launched => ("launch", None),
            Event::Hit => ("hit", None),
        };
        Mark {
            text: report.to_string(),
            kind,
            submarine: report.submarine,
            cell: Some(report.cell.number()),
            area,
        }
    }

    fn sent_frame(&mut self, sent: &Transmission) -> Option<SentFrame> {
        let message = Message::from_frame(sent.frame)?;
        let (kind, cell, area) = match message {
            Message::Ping(ping) => ("ping", Some(ping.origin()), Some(self.area_index(ping))),
            Message::Echo(cell) => ("contact", Some(cell), None),
            Message::Launched(cell) => ("launch", Some(cell), None),
            Message::Detonation(cell) => ("blast", Some(cell), None),
            Message::Sync(_) => ("sync", None, None),
            Message::Position(_) | Message::Hit(_) | Message::Ack => ("routine", None, None),
        };
        let (text, submarine) = (message.to_string(), sent.frame.submarine());
        let mark = Mark {
            text,
            kind,
            submarine,
            cell: cell.map(Cell::number),
            area,
        };
        Some(SentFrame {
            digits: sent.frame.to_string(),
            missed: sent.missed_by,
            mark,
        })
    }

    /// Returns the index of a ping's area in the recording, and adds the area if it is new.
    fn area_index(&mut self, ping: Ping) -> usize {
        if let Some(index) = self.pings.iter().position(|&known| known == ping) {
            return index;
        }
        self.pings.push(ping);
        self.data
            .areas
            .push(ping.area().map(Cell::number).collect());
        self.pings.len() - 1
    }
}
