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
    pub least_cosine: f32,
    pub teammate_map_minutes: u32,
    pub faintest_lead: f32,
    /// Minutes before a prize is announced again.
    pub prize_repeat: u32,
    /// The share of the ceiling below which her hopes are low, and her waypoints a block further apart.
    pub low_stake: f32,
    pub negligible_risk: f32,
    /// Minutes between the looks that she enters in her maps, per cell of a block's side.
    pub look_minutes: f32,
}

impl Effort {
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

    pub fn for_short_sight() -> Self {
        Self {
            waypoint_ahead: 2,
            route_minutes: 0.9,
            prize_repeat: 1,
            ..Self::THOROUGH
        }
    }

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
