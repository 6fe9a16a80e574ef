//! The replay page. It draws recorded facts, and knows no rules.

use isnork_page::Page;
use isnork_submarine_modem::TONES_HZ;
use serde::Serialize;

use crate::{Cell, Event, Match, Message, Ping, Report, Role, Transmission, View};

/// Records a match turn by turn, for a page that shows the truth or any one station's display.
#[derive(Debug)]
pub struct Replay {
    data: Data,
    facts: Vec<String>,
    pings: Vec<Ping>,
    /// For each station, how many of its reports have been recorded.
    reports_taken: Vec<usize>,
}

#[derive(Debug, Serialize)]
struct Data {
    tones: [u32; 4],
    cells: Vec<(i8, i8)>,
    crews: Vec<String>,
    /// The cells that each distinct ping covers.
    areas: Vec<Vec<u8>>,
    /// The start, then the end of each turn.
    steps: Vec<Step>,
    result: String,
}

#[derive(Debug, Serialize)]
struct Step {
    /// The state of every station, ordered by submarine and then by role.
    stations: Vec<StationState>,
    frames: Vec<SentFrame>,
}

#[derive(Debug, Serialize)]
struct StationState {
    cell: u8,
    heading: u8,
    afloat: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u8>,
    reports: Vec<Mark>,
}

#[derive(Debug, Serialize)]
struct SentFrame {
    digits: String,
    missed: u8,
    #[serde(flatten)]
    mark: Mark,
}

/// A line of text, and what to draw for it.
#[derive(Debug, Serialize)]
struct Mark {
    text: String,
    kind: &'static str,
    submarine: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<usize>,
}

impl Replay {
    /// Begins with the match as it stands. `crews` names who mans each submarine.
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

    /// Records the turn just played, with the frames that [`Match::play_turn`] returned.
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

    /// The page: one HTML file that needs nothing else.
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
