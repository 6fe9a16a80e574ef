//! How often she thinks and talks. Routes and words take most of a dive's time.

/// The times that a squad's sight sweeps the ocean in a dive, from which shortcuts cost few points.
const MANY_SWEEPS: f32 = 12.0;
/// Blocks across the ocean, below which a long leg to a waypoint would cut its corners.
const ROOM_FOR_LONG_LEGS: usize = 12;

pub struct Effort {
    /// Blocks along a route to its waypoint, where she plans again.
    pub waypoint_ahead: usize,
    /// A route's life in minutes, for each cell to its waypoint. She swims a cell in two.
    pub route_minutes: f32,
    /// The least minutes from a route to one that news calls for. A chase needs no new route.
    pub news_wait: u32,
    /// Minutes for which a route outlives its time while she is busy with something else.
    pub busy_grace: u32,
    /// The cosine with her last bearing below which a route's direction is not tried. She has
    /// just searched there, and can still turn round in two routes.
    pub behind: f32,
    /// Minutes for which the teammates' places are trusted.
    pub rivals_minutes: u32,
    /// A lead is left off the map if it adds less than this share to the average block.
    pub faint: f32,
    /// Minutes before a prize is announced again.
    pub prize_repeat: u32,
    /// The share of the ceiling below which her hopes are low, and her waypoints a block further apart.
    pub low_stake: f32,
    /// The share of the ceiling that a duel must put at risk for a search among all creatures.
    pub trifle: f32,
    /// Minutes between the looks that she enters in her maps, per cell of a block's side.
    pub look_minutes: f32,
}

impl Effort {
    /// She takes shortcuts where the squad will find everything anyway, unless sight is so short
    /// that a prize is soon lost again.
    pub fn new(sweeps: f32, is_sight_short: bool, blocks_per_side: usize) -> Self {
        if sweeps >= MANY_SWEEPS && !is_sight_short {
            return Self {
                waypoint_ahead: 3,
                route_minutes: 1.9,
                news_wait: 10,
                busy_grace: 20,
                behind: -0.45,
                rivals_minutes: 45,
                faint: 0.15,
                prize_repeat: 5,
                low_stake: 0.1,
                trifle: 0.004,
                look_minutes: 9.0,
            };
        }
        Self {
            waypoint_ahead: if is_sight_short {
                2
            } else if blocks_per_side < ROOM_FOR_LONG_LEGS {
                1
            } else {
                3
            },
            route_minutes: if is_sight_short { 0.9 } else { 1.75 },
            news_wait: 2,
            busy_grace: 0,
            behind: -1.1,
            rivals_minutes: 12,
            faint: 0.03,
            prize_repeat: if is_sight_short { 1 } else { 4 },
            low_stake: 0.0,
            trifle: 0.0005,
            look_minutes: 3.6,
        }
    }
}
