//! The list of built-in strategies.
//!
//! Most strategies are a tuple of [tactics](crate::tactics). In each round, the first tactic in
//! the tuple that proposes a move decides the Friend's move.

use isnork_text as text;

use crate::muster::Muster;
use crate::tactics::bees::{
    CappedSlowing, FixedRole, GrowingSlowing, Slowing, SlowingUntilEndgame, SwitchingRole,
};
use crate::tactics::meeting::{Convention, Meeting};
use crate::tactics::patterns::{
    Diagonal, FocusedWandering, LocalSpiral, Random, RandomInCrowds, WideSpiral, ZigZag,
};
use crate::tactics::pinkeye::{
    BacktrackingTrack, Interact, OpeningShuffle, ReturnToTrace, Search, Track,
};
use crate::tactics::specialists::{HorizontalVertical, Sweeper};
use crate::tactics::strategy;
use crate::tactics::trails::{Chase, Greedy, MostVisited, WeightedSum, WeightedTieBreak};
use crate::{Error, Strategy};

/// A strategy that meets adjacent Friends, otherwise follows other Friends' traces, and otherwise
/// moves at random. The tactic `F` chooses which cell with traces to step to.
type Follower<F> = (Meeting, Chase<F>, Random);

/// A strategy in which a Friend either roams (a "bee") or waits to be found (a "flower"). The
/// tactic `Pace` decides when the Friend waits.
type Bees<Pace> = (Meeting, Pace, Chase<Greedy>, Random);

/// The strategy `combined`, from the student report on which this game is based. It mixes meeting
/// neighbours, waiting to be found, following traces and wandering.
type Combined = (
    RandomInCrowds,
    Convention,
    SlowingUntilEndgame,
    Chase<WeightedTieBreak>,
    FocusedWandering,
);

/// The strategy `pinkeye`, from the student report on which this game is based. It follows one
/// other Friend's trace at a time, and its variants differ in the tactic `Tracking` that does so.
type Pinkeye<Tracking> = (OpeningShuffle, Interact, Tracking, Search);

/// One entry in the list of built-in strategies.
struct Builtin {
    name: &'static str,
    /// Creates the strategy, given its name.
    make: fn(&str) -> Strategy,
    /// The one-line description that `isnork rendezvous strategies` prints.
    summary: &'static str,
}

impl Builtin {
    fn build(&self) -> Strategy {
        (self.make)(self.name).with_summary(self.summary)
    }
}

const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "muster",
        make: strategy::<Muster>,
        summary: "Gathers on a line or relays pieces, and otherwise pursues neighbours",
    },
    Builtin {
        name: "combined",
        make: strategy::<Combined>,
        summary: "The student report's mix of meeting, slowing, trails and wandering",
    },
    Builtin {
        name: "combined-tuned",
        make: combined_tuned,
        summary: "combined, with tuned thresholds",
    },
    Builtin {
        name: "pinkeye",
        make: strategy::<Pinkeye<Track>>,
        summary: "Follows one trace at a time, toward the cells seen longest ago",
    },
    Builtin {
        name: "pinkeye-tuned",
        make: pinkeye_tuned,
        summary: "pinkeye, with tuned thresholds",
    },
    Builtin {
        name: "pinkeye-late",
        make: strategy::<Pinkeye<BacktrackingTrack>>,
        summary: "pinkeye that leaves dead ends and gives up on circular trails",
    },
    Builtin {
        name: "memory-chase",
        make: strategy::<Pinkeye<(Track, ReturnToTrace)>>,
        summary: "pinkeye that returns to traces it has passed",
    },
    Builtin {
        name: "random",
        make: strategy::<Random>,
        summary: "Picks one of the nine moves at random, whatever is in view",
    },
    Builtin {
        name: "diagonal",
        make: strategy::<(Meeting, Diagonal)>,
        summary: "Walks along a diagonal, and steps east after each lap",
    },
    Builtin {
        name: "spiral",
        make: strategy::<(Meeting, WideSpiral)>,
        summary: "Spirals outward",
    },
    Builtin {
        name: "local-spiral",
        make: strategy::<(Meeting, LocalSpiral)>,
        summary: "Walks small spirals, and moves elsewhere if it sees nobody",
    },
    Builtin {
        name: "zigzag",
        make: strategy::<(Meeting, ZigZag)>,
        summary: "Zig-zags east or west, drifting slowly south",
    },
    Builtin {
        name: "focused",
        make: strategy::<(Meeting, FocusedWandering)>,
        summary: "Wanders with a drift up or down",
    },
    Builtin {
        name: "horizontal-vertical",
        make: strategy::<HorizontalVertical>,
        summary: "Friend 0 circles east; the others wait on its row",
    },
    Builtin {
        name: "sweeper",
        make: strategy::<Sweeper>,
        summary: "Friend 0 sweeps the board; the others stay",
    },
    Builtin {
        name: "greedy",
        make: strategy::<Follower<Greedy>>,
        summary: "Steps to the cell with the most traces of pieces that it lacks",
    },
    Builtin {
        name: "most-visited",
        make: strategy::<Follower<MostVisited>>,
        summary: "Steps to the cell with the most traces of any piece",
    },
    Builtin {
        name: "weighted",
        make: strategy::<Follower<WeightedSum>>,
        summary: "greedy, with a penalty for cells that many Friends have visited",
    },
    Builtin {
        name: "bees-fixed",
        make: strategy::<Bees<FixedRole>>,
        summary: "Each Friend roams (a bee) or waits (a flower) for the whole game",
    },
    Builtin {
        name: "bees-switching",
        make: strategy::<Bees<SwitchingRole>>,
        summary: "Switches between bee and flower after seeing nobody for a while",
    },
    Builtin {
        name: "bees-slowing",
        make: strategy::<Bees<Slowing>>,
        summary: "Slows down, without limit, for as long as it sees nobody",
    },
    Builtin {
        name: "bees-growing",
        make: strategy::<Bees<GrowingSlowing>>,
        summary: "bees-slowing, but each slowdown takes longer to come than the last",
    },
    Builtin {
        name: "bees-capped",
        make: strategy::<Bees<CappedSlowing>>,
        summary: "bees-slowing with a limit, and with some Friends who never slow",
    },
];

fn combined_tuned(name: &str) -> Strategy {
    strategy::<Combined>(name).with_defaults(include_str!("../tuned/combined.toml"))
}

fn pinkeye_tuned(name: &str) -> Strategy {
    strategy::<Pinkeye<Track>>(name).with_defaults(include_str!("../tuned/pinkeye.toml"))
}

impl Strategy {
    /// Returns every built-in strategy, with its parameters at their defaults.
    pub fn builtins() -> Vec<Strategy> {
        BUILTINS.iter().map(Builtin::build).collect()
    }

    /// Returns the built-in strategy with this name. Upper and lower case are treated alike.
    ///
    /// # Errors
    /// Returns [`Error::UnknownStrategy`], which suggests the closest name, if there is no match.
    pub fn builtin(name: &str) -> Result<Strategy, Error> {
        let found = BUILTINS
            .iter()
            .find(|builtin| builtin.name.eq_ignore_ascii_case(name.trim()));
        if let Some(builtin) = found {
            return Ok(builtin.build());
        }

        let known_names = BUILTINS.iter().map(|builtin| builtin.name);
        Err(Error::UnknownStrategy {
            name: text::excerpt(name),
            hint: text::hint(name, "strategies", known_names),
        })
    }
}
