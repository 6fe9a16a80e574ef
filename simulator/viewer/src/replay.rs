use crate::ocean_page;
use crate::recording::Recording;
use isnork_dive::{Dive, Frame, Outcome, Recorder};
use isnork_protocol::{Convention, History, Listener};
use isnork_snorkeler::Team;
use serde::Serialize;
use std::sync::Arc;

/// A [`Recorder`] that turns one dive into a page to watch it on.
#[must_use]
pub struct Replay {
    title: String,
    facts: Vec<String>,
    recording: Recording,
    convention: Option<Arc<dyn Convention>>,
    history: History,
    listener: Listener,
    failure: Option<Failure>,
}

/// When and why the team failed. `assets/replay/failure.js` reads it.
#[derive(Serialize)]
struct Failure {
    minute: u32,
    message: String,
}

impl Replay {
    /// A recorder for one play of `dive` by `team`.
    pub fn new(dive: &Dive, team: &Team) -> Self {
        let setting = dive.briefing().setting();
        Self {
            title: "iSnork dive".into(),
            facts: vec![
                format!("{} rules", setting.rules()),
                format!("d = {}", setting.d()),
                format!("r = {}", setting.r()),
                format!("n = {}", setting.n()),
                format!("seed {}", dive.seed()),
            ],
            recording: Recording::new(dive),
            convention: team.convention().cloned(),
            history: History::new(setting.n()),
            listener: Listener::new(0..setting.n()),
            failure: None,
        }
    }

    /// Sets the heading, such as `pod on reef`.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Adds a few words after the rule set, the setting and the seed.
    pub fn fact(mut self, text: impl Into<String>) -> Self {
        self.facts.push(text.into());
        self
    }

    /// Makes the page say that the team failed in this minute, and show `message` as the reason. Use it
    /// for a dive that was recorded with [`Dive::play_out`].
    pub fn failed(self, minute: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            failure: Some(Failure { minute, message }),
            ..self
        }
    }

    /// The HTML file, given the outcome of the dive that was recorded.
    pub fn page(&self, outcome: &Outcome) -> String {
        let rescues = outcome
            .snorkelers
            .iter()
            .map(|one| one.is_stranded().then(|| one.rescue.to_f64()));
        let first_minute = self.convention.as_ref().map_or(0, |it| it.first_minute());
        let page = self
            .facts
            .iter()
            .fold(ocean_page(self.title.clone()), |page, fact| page.fact(fact));
        let page = with_modules!(
            page,
            "replay/camera.js",
            "replay/coverage.js",
            "replay/failure.js",
            "replay/legend.js",
            "replay/letters.js",
            "replay/map.js",
            "replay/messages.js",
            "replay/painter.js",
            "replay/recording.js",
            "replay/seen.js",
            "replay/sightings.js",
            "replay/species.js",
            "replay/state.js",
            "replay/tally.js",
            "replay/team.js",
            "replay/timeline.js"
        );
        page.playback()
            .style(include_str!("../assets/replay/replay.css"))
            .body(include_str!("../assets/replay/replay.html"))
            .data("recording", &self.recording)
            .data("rescues", &rescues.collect::<Vec<_>>())
            .data("failure", &self.failure)
            .data("first-minute", &first_minute)
            .script(include_str!("../assets/replay/main.js"))
            .render()
    }
}

impl Recorder for Replay {
    fn minute(&mut self, frame: &Frame) {
        self.recording.add_minute(frame);
        if let Some(convention) = &self.convention {
            self.history.record_cells(frame.snorkelers());
            self.history.record_letters(frame.letters());
            self.listener
                .catch_up(&**convention, &self.history, |heard| {
                    self.recording.add_word(heard)
                });
        }
    }
}
