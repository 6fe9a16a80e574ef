//! The built-in strategies. In each tuple of tactics, the first that applies wins.

use isnork_text as text;

use crate::muster::Muster;
use crate::tactics::bees::{CappedSlowing, Flower, GrowingSlowing, Slowing, SlowingUntilEndgame};
use crate::tactics::meeting::{Convention, Meeting};
use crate::tactics::patterns::{
    Diagonal, FocusedWandering, Random, RandomInCrowds, Spiral, ZigZag,
};
use crate::tactics::pinkeye::{
    BacktrackingTrack, Interact, OpeningShuffle, ReturnToTrace, Search, Track,
};
use crate::tactics::specialists::{HorizontalVertical, Sweeper};
use crate::tactics::strategy;
use crate::tactics::trails::{Chase, Greedy, MostVisited, Weighted};
use crate::{Error, Strategy};

type Follower<F> = (Meeting, Chase<F>, Random);
type Bees<Pace> = (Meeting, Pace, Chase<Greedy>, Random);
type Combined = (
    RandomInCrowds,
    Convention,
    SlowingUntilEndgame,
    Chase<Weighted<true>>,
    FocusedWandering,
);
type Pinkeye<Tracking> = (OpeningShuffle, Interact, Tracking, Search);

type Builtin = (&'static str, fn(&str) -> Strategy, &'static str);

#[rustfmt::skip]
const BUILTINS: &[Builtin] = &[
    ("muster", strategy::<Muster>, "Gathers on one line, or relays at full speed; hunts among strangers"),
    ("combined", strategy::<Combined>, "The report's blend of convention, slowing, trails and wandering"),
    ("combined-tuned", combined_tuned, "combined, with tuned thresholds"),
    ("pinkeye", strategy::<Pinkeye<Track>>, "Tracks one trace toward the ground seen longest ago"),
    ("pinkeye-tuned", pinkeye_tuned, "pinkeye, with tuned thresholds"),
    ("pinkeye-late", strategy::<Pinkeye<BacktrackingTrack>>, "pinkeye that backtracks and notices circling"),
    ("memory-chase", strategy::<Pinkeye<(Track, ReturnToTrace)>>, "pinkeye that returns to traces it has passed"),
    ("random", strategy::<Random>, "Any of the nine moves, whatever is in view"),
    ("diagonal", strategy::<(Meeting, Diagonal)>, "One diagonal, shifted after each lap"),
    ("spiral", strategy::<(Meeting, Spiral<false>)>, "Spirals outward"),
    ("local-spiral", strategy::<(Meeting, Spiral<true>)>, "Small spirals, moving on from empty ones"),
    ("zigzag", strategy::<(Meeting, ZigZag)>, "Zig-zags east or west, creeping south"),
    ("focused", strategy::<(Meeting, FocusedWandering)>, "Wanders with a drift up or down"),
    ("horizontal-vertical", strategy::<HorizontalVertical>, "Friend 0 circles east; the others wait on its row"),
    ("sweeper", strategy::<Sweeper>, "Friend 0 sweeps the board; the others stay"),
    ("greedy", strategy::<Follower<Greedy>>, "Steps to the cell with most needed traces"),
    ("most-visited", strategy::<Follower<MostVisited>>, "Steps to the cell with most traces"),
    ("weighted", strategy::<Follower<Weighted<false>>>, "Needed traces, less a weight for trodden ground"),
    ("bees-fixed", strategy::<Bees<Flower<false>>>, "Bees roam and flowers wait, for the whole game"),
    ("bees-switching", strategy::<Bees<Flower<true>>>, "Bees and flowers swap roles when lonely"),
    ("bees-slowing", strategy::<Bees<Slowing>>, "Lonely bees slow down without limit"),
    ("bees-growing", strategy::<Bees<GrowingSlowing>>, "Slowing, with ever longer lonely spells"),
    ("bees-capped", strategy::<Bees<CappedSlowing>>, "Slowing with a cap; some never slow"),
];

fn combined_tuned(name: &str) -> Strategy {
    strategy::<Combined>(name).with_defaults(include_str!("../tuned/combined.toml"))
}

fn pinkeye_tuned(name: &str) -> Strategy {
    strategy::<Pinkeye<Track>>(name).with_defaults(include_str!("../tuned/pinkeye.toml"))
}

fn build(&(name, make, summary): &Builtin) -> Strategy {
    make(name).with_summary(summary)
}

impl Strategy {
    /// Every built-in strategy, at its defaults.
    pub fn builtins() -> Vec<Strategy> {
        BUILTINS.iter().map(build).collect()
    }

    /// The built-in strategy of this name, in any case. The error suggests the nearest name.
    pub fn builtin(name: &str) -> Result<Strategy, Error> {
        let found = BUILTINS
            .iter()
            .find(|known| known.0.eq_ignore_ascii_case(name.trim()));
        found.map(build).ok_or_else(|| Error::UnknownStrategy {
            name: text::excerpt(name),
            hint: text::hint(name, "strategies", BUILTINS.iter().map(|known| known.0)),
        })
    }
}
