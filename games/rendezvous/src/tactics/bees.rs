//! The report's "bees and flowers" tactics, which decide when a Friend waits.
//!
//! A bee roams the board. A flower stays in one place, where bees can find it and leave pieces
//! for each other. Each tactic here either proposes to stay, or passes so that a later tactic can
//! move the Friend.

use super::prelude::*;

/// A timer for lonely spells. A lonely spell is a set number of consecutive rounds in which no
/// other Friend is in view.
#[derive(Clone)]
struct Loneliness {
    /// The length of a spell, in rounds.
    spell: u32,
    /// The number of rounds of the current spell that have passed.
    rounds: u32,
}

impl Loneliness {
    fn parameter() -> Parameter {
        Parameter::log_real("lonely_spell", 0.01..=10.0, 1.0)
            .unit("× W·H")
            .meaning("Rounds of seeing nobody before a Friend changes its pace")
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let spell = scaled_value(values, "lonely_spell", setting.cells() as u32).max(1);
        Self { spell, rounds: 0 }
    }

    /// Counts one round, and returns whether that round completes a lonely spell. The timer
    /// restarts after a complete spell, and whenever the Friend sees anyone.
    fn tick(&mut self, sees_anyone: bool) -> bool {
        self.rounds = if sees_anyone { 0 } else { self.rounds + 1 };
        let over = self.rounds >= self.spell;
        if over {
            self.rounds = 0;
        }
        over
    }
}

/// The Friend is a bee or a flower for the whole game.
pub type FixedRole = Role<false>;

/// The Friend switches between bee and flower after each lonely spell.
pub type SwitchingRole = Role<true>;

/// Makes the Friend a bee or a flower at random when the game starts, and keeps a flower still.
/// [`FixedRole`] and [`SwitchingRole`] are the two variants.
#[derive(Clone)]
pub struct Role<const SWITCHES: bool> {
    flower_share: f64,
    is_flower: bool,
    /// The timer for switching roles, or `None` if the role is fixed.
    loneliness: Option<Loneliness>,
}

impl<const SWITCHES: bool> Tactic for Role<SWITCHES> {
    fn parameters() -> Vec<Parameter> {
        let mut all = vec![
            Parameter::real("flower_share", 0.0..=1.0, 0.5)
                .meaning("The chance that a Friend starts as a flower"),
        ];
        if SWITCHES {
            all.push(Loneliness::parameter());
        }
        all
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            flower_share: values.real("flower_share"),
            is_flower: false,
            loneliness: if SWITCHES {
                Some(Loneliness::new(values, setting))
            } else {
                None
            },
        }
    }

    fn begin(&mut self, _: &View, rng: &mut FriendRng) {
        self.is_flower = rng.random_bool(self.flower_share);
    }

    fn notice(&mut self, view: &View) {
        if let Some(loneliness) = &mut self.loneliness
            && loneliness.tick(view.sees_anyone())
        {
            self.is_flower = !self.is_flower;
        }
    }

    fn propose(&mut self, _: &View, _: &mut FriendRng) -> Option<Step> {
        if self.is_flower {
            Some(Step::Stay)
        } else {
            None
        }
    }
}

/// Slows a lonely Friend down without limit.
pub type Slowing = SlowDown<false, false>;

/// Slows a lonely Friend down without limit, but each lonely spell is longer than the last.
pub type GrowingSlowing = SlowDown<true, false>;

/// Slows a lonely Friend down up to a limit. A random fraction of the Friends never slow down.
pub type CappedSlowing = SlowDown<false, true>;

/// Turns a lonely bee gradually into a flower, by making it wait between moves.
///
/// The wait starts at 0 and grows by one round after each lonely spell. It returns to 0 when the
/// Friend sees anyone. [`Slowing`], [`GrowingSlowing`] and [`CappedSlowing`] are the variants.
#[derive(Clone)]
pub struct SlowDown<const GROWS: bool, const CAPPED: bool> {
    loneliness: Loneliness,
    /// The length of the first lonely spell, in rounds, before any growth.
    first_spell: u32,
    spell_growth: f64,
    never_slow_share: f64,
    longest_wait: u32,
    /// The number of rounds that the Friend currently waits between two moves.
    wait: u32,
    /// The number of rounds that the Friend has waited since this tactic last let it move.
    waited: u32,
}

impl<const GROWS: bool, const CAPPED: bool> Tactic for SlowDown<GROWS, CAPPED> {
    fn parameters() -> Vec<Parameter> {
        let mut all = vec![Loneliness::parameter()];
        if GROWS {
            all.push(Parameter::real("spell_growth", 1.0..=3.0, 1.5).meaning(
                "The factor by which the time until the next slowdown grows after each slowdown",
            ));
        }
        if CAPPED {
            all.extend([
                Parameter::integer("longest_wait", 0..=30, 10)
                    .unit("rounds")
                    .meaning("The longest wait between moves"),
                Parameter::real("never_slow_share", 0.0..=1.0, 0.2)
                    .meaning("The chance that a Friend never slows"),
            ]);
        }
        all
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let loneliness = Loneliness::new(values, setting);
        Self {
            first_spell: loneliness.spell,
            loneliness,
            spell_growth: if GROWS {
                values.real("spell_growth")
            } else {
                1.0
            },
            never_slow_share: if CAPPED {
                values.real("never_slow_share")
            } else {
                0.0
            },
            longest_wait: if CAPPED {
                count_value(values, "longest_wait")
            } else {
                u32::MAX
            },
            wait: 0,
            waited: 0,
        }
    }

    fn begin(&mut self, _: &View, rng: &mut FriendRng) {
        if rng.random_bool(self.never_slow_share) {
            self.longest_wait = 0;
        }
    }

    fn notice(&mut self, view: &View) {
        let sees_anyone = view.sees_anyone();
        if self.loneliness.tick(sees_anyone) {
            self.wait = (self.wait + 1).min(self.longest_wait);
            let next_spell = f64::from(self.loneliness.spell) * self.spell_growth;
            self.loneliness.spell = next_spell.ceil() as u32;
        }
        if sees_anyone {
            self.wait = 0;
            self.loneliness.spell = self.first_spell;
        }
    }

    fn propose(&mut self, _: &View, _: &mut FriendRng) -> Option<Step> {
        if self.waited < self.wait {
            self.waited += 1;
            Some(Step::Stay)
        } else {
            self.waited = 0;
            None
        }
    }
}

/// [`CappedSlowing`] with an exception for the endgame: on a large board, a Friend who lacks only
/// a few pieces never waits.
#[derive(Clone)]
pub struct SlowingUntilEndgame {
    slowing: CappedSlowing,
    /// A Friend who lacks at most this many pieces is in the endgame. This is `None` if the board
    /// is too small for the exception to apply.
    endgame_missing: Option<f64>,
}

impl Tactic for SlowingUntilEndgame {
    fn parameters() -> Vec<Parameter> {
        let own = vec![
            Parameter::integer("large_board", 1..=100, 45)
                .unit("cells")
                .meaning(
                    "A board counts as large if it has more cells than a square with this side",
                ),
            Parameter::real("endgame_missing", 0.0..=1.0, 0.2)
                .meaning("On a large board, never slow when lacking at most this share of pieces"),
        ];
        [CappedSlowing::parameters(), own].concat()
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let large = setting.cells() > count_value(values, "large_board").pow(2) as usize;
        let missing = values.real("endgame_missing") * setting.friends() as f64;
        Self {
            slowing: CappedSlowing::new(values, setting),
            endgame_missing: if large { Some(missing) } else { None },
        }
    }

    fn begin(&mut self, view: &View, rng: &mut FriendRng) {
        self.slowing.begin(view, rng);
    }

    fn notice(&mut self, view: &View) {
        self.slowing.notice(view);
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        let missing = (view.setting().friends() - view.known_count()) as f64;
        if self.endgame_missing.is_some_and(|most| missing <= most) {
            return None;
        }
        self.slowing.propose(view, rng)
    }
}
