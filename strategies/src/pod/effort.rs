//! How often a diver plans and talks.
//!
//! Planning routes and reading reports take most of a dive's running time. A squad that will find
//! everything anyway does both less often, which saves time and costs few points.

/// A squad plans and reports less often, to save running time, if its sight covers the whole ocean
/// at least this many times in a dive.
const MANY_SWEEPS: f32 = 12.0;
/// In an ocean that is fewer blocks wide than this, a diver steers for the very next block of her
/// route. Steering for a distant waypoint would make her miss the ocean's corners.
const ROOM_FOR_LONG_LEGS: usize = 12;

/// How often a diver plans and reports, and what she ignores. These settings trade score for
/// running time.
pub struct Effort {
    /// How many blocks along a route its waypoint lies. The diver plans again when she gets there.
    pub waypoint_ahead: usize,
    /// How long a route stays valid, in minutes for each cell to its waypoint. Swimming one cell
    /// takes two minutes.
    pub route_minutes: f32,
    /// A route must be at least this many minutes old before news of a valuable creature makes the
    /// diver plan another. She can chase a reported creature in the meantime, since a chase needs
    /// no route.
    pub news_wait: u32,
    /// The extra minutes for which an expired route is kept while the diver pursues another goal.
    pub busy_grace: u32,
    /// A direction is not searched for a route if its cosine with the last route's bearing is below
    /// this value. The diver has just searched the water behind her, and she can still turn round
    /// in two routes. A value below -1 allows every direction.
    pub least_cosine: f32,
    /// The minutes between updates of the map of distances to the nearest teammate.
    pub teammate_map_minutes: u32,
    /// A located creature is left off the map for planning routes if its points, spread over the
    /// cells where it may be, are below this fraction of the map's average per cell.
    pub faintest_lead: f32,
    /// The least minutes between two reports of the same moving prize.
    pub prize_repeat: u32,
    /// When the points left to find are less than this fraction of the most that a diver can earn,
    /// her waypoints lie one block further ahead, so that she plans less often.
    pub low_stake: f32,
    /// A dangerous moving creature must put more than this fraction of a diver's highest possible
    /// score at risk before she runs the slower, full search for a way to dodge.
    pub negligible_risk: f32,
    /// How often the divers' past positions are sampled to mark water as seen, in minutes for each
    /// cell of a block's side.
    pub look_minutes: f32,
}

impl Effort {
    /// The settings for a squad that plans and reports often, because it cannot count on finding
    /// everything.
    const THOROUGH: Self = Self {
        waypoint_ahead: 3,
        route_minutes: 1.75,
        news_wait: 2,
        busy_grace: 0,
        least_cosine: -1.1,
        teammate_map_minutes: 12,
        faintest_lead: 0.03,
        prize_repeat: 4,
        low_stake: 0.0,
        negligible_risk: 0.0005,
        look_minutes: 3.6,
    };

    /// The settings for a squad that will find everything anyway, and so plans and reports less
    /// often.
    const WITH_SHORTCUTS: Self = Self {
        waypoint_ahead: 3,
        route_minutes: 1.9,
        news_wait: 10,
        busy_grace: 20,
        least_cosine: -0.45,
        teammate_map_minutes: 45,
        faintest_lead: 0.15,
        prize_repeat: 5,
        low_stake: 0.1,
        negligible_risk: 0.004,
        look_minutes: 9.0,
    };

    /// Returns the settings for a small radius of sight. A valuable creature is then soon lost
    /// again, so the divers plan and report often, however large the squad is.
    pub fn for_short_sight() -> Self {
        Self {
            waypoint_ahead: 2,
            route_minutes: 0.9,
            prize_repeat: 1,
            ..Self::THOROUGH
        }
    }

    /// Returns the settings for a radius of sight that shows every danger in time. `sweeps` is the
    /// number of times that the squad's sight covers the whole ocean in a dive.
    pub fn for_long_sight(sweeps: f32, blocks_per_side: usize) -> Self {
        if sweeps >= MANY_SWEEPS {
            Self::WITH_SHORTCUTS
        } else if blocks_per_side < ROOM_FOR_LONG_LEGS {
            Self {
                waypoint_ahead: 1,
                ..Self::THOROUGH
            }
        } else {
            Self::THOROUGH
        }
    }
}
