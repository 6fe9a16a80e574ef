//! Records a dive, and builds its replay page. The page's behaviour is in `assets/replay/`.

use crate::ocean_page;
use crate::recording::Recording;
use crate::thoughts::Thoughts;
use isnork_dive::{Dive, Frame, Outcome, Recorder};
use isnork_protocol::{Convention, History, Listener};
use isnork_snorkeler::{Printout, Team};
use serde::Serialize;
use std::sync::Arc;

/// A [`Recorder`] that turns one dive into a web page that plays the dive back.
///
/// Pass the recorder to [`Dive::play_recorded`], and then call [`Replay::page`] with the outcome.
#[must_use]
pub struct Replay {
    title: String,
    /// The short labels that follow the title, such as `seed 3`.
    facts: Vec<String>,
    recording: Recording,
    thoughts: Thoughts,
    /// The convention that gives the team's letters their meaning, if the team has declared one.
    convention: Option<Arc<dyn Convention>>,
    /// The snorkelers' cells and letters so far, from which `listener` decodes the words.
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
    /// Creates a recorder for `dive` as `team` plays it. Create a new recorder each time that the
    /// dive is played.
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
            thoughts: Thoughts::new(setting.n()),
            convention: team.convention().cloned(),
            history: History::new(setting.n()),
            listener: Listener::new(0..setting.n()),
            failure: None,
        }
    }

    /// Sets the page's title, such as `pod on reef`.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Adds a short label to the page's header, after the labels for the rule set, d, r, n and the
    /// seed.
    pub fn fact(mut self, text: impl Into<String>) -> Self {
        self.facts.push(text.into());
        self
    }

    /// Makes the page say that the team failed in `minute`, and show `message` as the reason. Use
    /// this method for a dive that was recorded with [`Dive::play_out`].
    pub fn failed(self, minute: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            failure: Some(Failure { minute, message }),
            ..self
        }
    }

    /// Returns the HTML of the replay page. `outcome` must be the outcome of the recorded dive.
    pub fn page(&self, outcome: &Outcome) -> String {
        self.filtered_page(outcome, &str::to_owned)
    }

    /// Returns the page like [`Self::page`], but first passes each of the team's notes, meanings,
    /// marks and printed lines through `filter`. A page for someone else can so leave out this
    /// machine's folders.
    pub fn filtered_page(&self, outcome: &Outcome, filter: &dyn Fn(&str) -> String) -> String {
        let first_word_minute = match &self.convention {
            Some(convention) => convention.first_minute(),
            None => 0,
        };

        let mut page = ocean_page(self.title.clone());
        for fact in &self.facts {
            page = page.fact(fact);
        }
        let page = with_modules!(
            page,
            "replay/camera.js",
            "replay/coverage.js",
            "replay/failure.js",
            "replay/legend.js",
            "replay/letters.js",
            "replay/log.js",
            "replay/map-tooltip.js",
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
            "replay/thoughts.js",
            "replay/timeline.js"
        );
        page.playback()
            .style(include_str!("../assets/replay/replay.css"))
            .body(include_str!("../assets/replay/replay.html"))
            .data("recording", &self.recording)
            .data("thoughts", &self.thoughts.pack(filter))
            .data("rescues", &rescue_penalties(outcome))
            .data("failure", &self.failure)
            .data("first-minute", &first_word_minute)
            .script(include_str!("../assets/replay/main.js"))
            .render()
    }
}

/// Returns each snorkeler's rescue penalty in points, or `None` if she got back to the boat.
fn rescue_penalties(outcome: &Outcome) -> Vec<Option<f64>> {
    let mut penalties = Vec::new();
    for snorkeler in &outcome.snorkelers {
        if snorkeler.is_stranded() {
            penalties.push(Some(snorkeler.rescue.to_f64()));
        } else {
            penalties.push(None);
        }
    }
    penalties
}

impl Recorder for Replay {
    fn minute(&mut self, frame: &Frame) {
        self.recording.add_minute(frame);
        self.thoughts.add_minute(frame);
        if let Some(convention) = &self.convention {
            self.history.record_cells(frame.snorkelers());
            self.history.record_letters(frame.letters());
            self.listener
                .catch_up(convention.as_ref(), &self.history, |heard| {
                    self.recording.add_word(heard)
                });
        }
    }

    fn printout(&mut self, snorkeler: usize, printout: Printout) {
        self.thoughts.add_printout(snorkeler, printout);
    }
}
