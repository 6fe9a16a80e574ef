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
    /// The number of consecutive rounds without seeing another Friend after which the timer fires.
    spell: u32,
    /// The number of rounds without seeing another Friend since the timer last restarted.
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

    /// Counts one round, and returns whether the Friend has now seen nobody for `self.spell` rounds
    /// in a row. The count then restarts, as it does whenever the Friend sees anyone.
    fn tick(&mut self, sees_anyone: bool) -> bool {
        self.rounds = if sees_anyone { 0 } else { self.rounds + 1 };
        let over = self.rounds >= self.spell;
        if over {
            self.rounds = 0;
        }
        over
    }
}

/// A tactic in which the Friend either roams (a "bee") or stays still (a "flower") for the whole
/// game.
pub type FixedRole = Role<false>;

/// A tactic in which the Friend switches between roaming (a "bee") and staying still (a "flower")
/// each time that it has seen nobody for a set number of rounds.
pub type SwitchingRole = Role<true>;

/// A tactic that decides at random, when the game starts, whether the Friend roams (a "bee") or
/// stays still (a "flower"). [`FixedRole`] and [`SwitchingRole`] are the two variants.
#[derive(Clone)]
pub struct Role<const SWITCHES: bool> {
    flower_share: f64,
    is_flower: bool,
    /// The timer that switches the Friend between roaming and staying still when it has seen nobody
    /// for long enough, or `None` if the Friend never switches.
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

/// A tactic that makes a Friend wait ever longer between moves for as long as it sees nobody.
pub type Slowing = SlowDown<false, false>;

/// A tactic that makes a Friend wait ever longer between moves for as long as it sees nobody.
/// Unlike in `Slowing`, each increase in the wait takes longer to come than the previous increase.
pub type GrowingSlowing = SlowDown<true, false>;

/// A tactic that makes a Friend wait longer between moves, up to a limit, for as long as it sees
/// nobody. A random fraction of the Friends never wait.
pub type CappedSlowing = SlowDown<false, true>;

/// A tactic that makes a Friend who sees nobody wait between moves, so that others can find it.
///
/// The wait starts at 0, and grows by one round each time that the Friend has seen nobody for a set
/// number of rounds. It returns to 0 when the Friend sees anyone. [`Slowing`], [`GrowingSlowing`]
/// and [`CappedSlowing`] are the variants.
#[derive(Clone)]
pub struct SlowDown<const GROWS: bool, const CAPPED: bool> {
    loneliness: Loneliness,
    /// The number of rounds of seeing nobody after which the Friend first slows down.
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

/// A tactic that makes a Friend who sees nobody wait between moves, as [`CappedSlowing`] does, with
/// one exception: on a large board, a Friend who lacks only a few pieces never waits.
#[derive(Clone)]
pub struct SlowingUntilEndgame {
    slowing: CappedSlowing,
    /// A Friend who lacks at most this many pieces never waits between moves. This is `None` on
    /// small boards, where the Friend may wait however few pieces it lacks.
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
