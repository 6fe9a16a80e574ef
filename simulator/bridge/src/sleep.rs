use isnork_snorkeler::View;
use scoring::PAYING_PLACES;

/// The rule behind an action's `sleep_until`, for one snorkeler in one dive.
///
/// She sleeps until that minute has come and she can step. News wakes her sooner: a teammate's
/// letter, or the first sight of one of her first three individuals of a species.
#[derive(Clone, Debug, Default)]
pub struct Sleep {
    until: Option<u32>,
    /// The first ids that she was shown, by species.
    met: Vec<Vec<u32>>,
}

impl Sleep {
    /// Whether she sleeps through this minute. It must be shown every minute, awake or not.
    pub fn skips(&mut self, view: &View) -> bool {
        let is_early = |until| view.minute() < until || !view.can_step();
        !self.meets_anything(view) && self.until.is_some_and(is_early) && !is_called(view)
    }

    /// Takes the `sleep_until` of her latest action.
    pub fn until(&mut self, minute: Option<u32>) {
        self.until = minute;
    }

    fn meets_anything(&mut self, view: &View) -> bool {
        let mut has_met = false;
        for seen in view.creatures() {
            if self.met.len() <= seen.species {
                self.met.resize(seen.species + 1, Vec::new());
            }
            let ids = &mut self.met[seen.species];
            if ids.len() < PAYING_PLACES as usize && !ids.contains(&seen.id) {
                ids.push(seen.id);
                has_met = true;
            }
        }
        has_met
    }
}

fn is_called(view: &View) -> bool {
    view.minute().checked_sub(1).is_some_and(|last| {
        let mut letters = view.history().letters_at(last).iter().enumerate();
        letters.any(|(index, letter)| letter.is_some() && index != view.index())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use isnork_snorkeler::{Cell, History, Letter, Setting, Sighting};

    #[test]
    fn she_wakes_for_news_and_once_she_can_step_in_her_minute() {
        let (setting, mut history) = (Setting::new(5, 3.0, 2).unwrap(), History::new(2));
        let mut sleep = Sleep::default();
        sleep.until(Some(8));
        // The id in sight, who presses a letter, whether she is under way, and whether she sleeps.
        let minutes = [
            (Some(7), None, true, false),
            (Some(7), Some(0), false, true),
            (None, Some(1), false, true),
            (None, None, true, false),
            (Some(2), None, false, false),
            (Some(3), None, false, false),
            (Some(4), None, false, true),
            (None, None, false, true),
            (None, None, true, true),
            (None, None, false, false),
        ];
        for (minute, (id, presser, under_way, sleeps)) in (0..).zip(minutes) {
            history.record_cells(&[Cell::BOAT; 2]);
            let seen = Vec::from_iter(id.map(|id| Sighting::new(1, id, Cell::BOAT)));
            let view = View::new(&setting, &history, minute, 0).under_way(under_way);
            assert_eq!(sleep.skips(&view.seeing(&seen)), sleeps, "minute {minute}");
            history.record_letters(
                &[0, 1].map(|it| Letter::from_char('A').filter(|_| presser == Some(it))),
            );
        }
    }
}
