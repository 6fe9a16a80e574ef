//! The protocol's `sleep` feature, which lets a snorkeler skip turns.

use isnork_snorkeler::View;
use scoring::PAYING_PLACES;

/// Decides which turns one snorkeler skips in one dive, after her action has had a `sleep_until`.
///
/// She sleeps until that minute has come and she can step. Two events wake her sooner. One is a
/// teammate's letter. The other is the sight of a creature that is new to her, if it is one of the
/// first three that she has seen of its species.
#[derive(Clone, Debug, Default)]
pub struct Sleep {
    /// The minute until which the snorkeler asked to sleep in her latest action, if she did.
    until: Option<u32>,
    /// For each species, the ids of the first three creatures that the snorkeler has seen.
    seen_ids: Vec<Vec<u32>>,
}

impl Sleep {
    /// Returns whether the snorkeler sleeps through the minute of `view`.
    ///
    /// Call this in every minute, even while she is awake, because it records the creatures that she
    /// has seen.
    pub fn skips(&mut self, view: &View) -> bool {
        let sees_new_creature = self.record_creatures(view);
        let wants_to_sleep = self
            .until
            .is_some_and(|until| view.minute() < until || !view.can_step());
        wants_to_sleep && !sees_new_creature && !hears_teammate(view)
    }

    /// Records the `sleep_until` of the snorkeler's latest action. `None` means that she stays awake.
    pub fn until(&mut self, minute: Option<u32>) {
        self.until = minute;
    }

    /// Records the creatures in `view`, and returns whether the snorkeler sees one for the first
    /// time that is among the first three she has seen of its species.
    fn record_creatures(&mut self, view: &View) -> bool {
        let mut has_added = false;
        for creature in view.creatures() {
            if self.seen_ids.len() <= creature.species {
                self.seen_ids.resize(creature.species + 1, Vec::new());
            }
            let ids = &mut self.seen_ids[creature.species];
            if ids.len() < PAYING_PLACES as usize && !ids.contains(&creature.id) {
                ids.push(creature.id);
                has_added = true;
            }
        }
        has_added
    }
}

/// Returns whether another snorkeler pressed a letter in the previous minute.
fn hears_teammate(view: &View) -> bool {
    let Some(previous_minute) = view.minute().checked_sub(1) else {
        return false;
    };
    view.history()
        .letters_at(previous_minute)
        .iter()
        .enumerate()
        .any(|(index, letter)| letter.is_some() && index != view.index())
}

#[cfg(test)]
mod tests {
    use super::*;
    use isnork_snorkeler::{Cell, History, Letter, Setting, Sighting};

    /// What happens to snorkeler 0 in one minute, and whether she should sleep through it.
    struct Minute {
        /// The id of the one creature in sight.
        sees: Option<u32>,
        /// The index of the snorkeler who presses a letter.
        presser: Option<usize>,
        under_way: bool,
        sleeps: bool,
    }

    const ASLEEP: Minute = Minute {
        sees: None,
        presser: None,
        under_way: false,
        sleeps: true,
    };
    const AWAKE: Minute = Minute {
        sleeps: false,
        ..ASLEEP
    };

    #[test]
    fn she_wakes_for_letters_and_new_creatures_and_when_her_sleep_is_over() {
        let minutes = [
            // A new creature wakes her, even under way, but the same creature does not do so twice.
            Minute {
                sees: Some(7),
                under_way: true,
                ..AWAKE
            },
            Minute {
                sees: Some(7),
                presser: Some(0),
                ..ASLEEP
            },
            // Her own letter does not wake her. A teammate's letter does, a minute later.
            Minute {
                presser: Some(1),
                ..ASLEEP
            },
            Minute {
                under_way: true,
                ..AWAKE
            },
            // The second and third creatures of the species wake her, and the fourth does not.
            Minute {
                sees: Some(2),
                ..AWAKE
            },
            Minute {
                sees: Some(3),
                ..AWAKE
            },
            Minute {
                sees: Some(4),
                ..ASLEEP
            },
            ASLEEP,
            // Minute 8 has come, but she sleeps on until she can step.
            Minute {
                under_way: true,
                ..ASLEEP
            },
            AWAKE,
        ];
        let setting = Setting::new(5, 3.0, 2).unwrap();
        let mut history = History::new(2);
        let mut sleep = Sleep::default();
        sleep.until(Some(8));

        for (number, minute) in (0..).zip(minutes) {
            history.record_cells(&[Cell::BOAT; 2]);
            let sighting = minute.sees.map(|id| Sighting::new(1, id, Cell::BOAT));
            let view = View::new(&setting, &history, number, 0)
                .under_way(minute.under_way)
                .seeing(sighting.as_slice());
            assert_eq!(sleep.skips(&view), minute.sleeps, "minute {number}");

            let mut letters = [None; 2];
            if let Some(presser) = minute.presser {
                letters[presser] = Letter::from_char('A');
            }
            history.record_letters(&letters);
        }
    }
}
