//! Line-ups, which decide the strategy that plays each Friend in a game.

use rand::{Rng, SeedableRng};

use crate::{Error, FriendRng, Game, Setting, Strategy};

/// The number of the ChaCha random stream that draws each Friend's strategy from a game's seed. A
/// [`Game`] uses streams 0 and 1 of the same seed.
const SEATS_STREAM: u64 = 2;

/// The rule that decides which strategies play alongside the strategy being tested.
///
/// A game has one seat for each Friend. In a single line-up, the tested strategy holds every
/// seat. In a mixed line-up it holds some seats, and the strategy for each other seat is drawn
/// uniformly from a pool. The draw does not depend on the tested strategy, so two strategies that
/// are tested on the same seed get the same teammates on the same starting cells.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    pool: Vec<Strategy>,
    own_share: f64,
}

impl Lineup {
    /// Creates a line-up in which the tested strategy plays every Friend.
    pub fn single() -> Self {
        Self::default()
    }

    /// Creates a line-up in which the tested strategy plays one Friend, and the strategies of the
    /// other Friends are drawn from `pool`.
    ///
    /// # Errors
    /// Returns [`Error::EmptyLineup`] if `pool` is empty.
    pub fn mixed(pool: impl IntoIterator<Item = Strategy>) -> Result<Self, Error> {
        let pool: Vec<_> = pool.into_iter().collect();
        if pool.is_empty() {
            return Err(Error::EmptyLineup);
        }
        Ok(Self {
            pool,
            own_share: 0.0,
        })
    }

    /// Sets the fraction of the Friends that play the tested strategy in a mixed line-up. The
    /// number of those Friends is rounded, and is at least one.
    #[must_use]
    pub fn with_own_share(mut self, share: f64) -> Self {
        self.own_share = share;
        self
    }

    /// Returns the strategies from which the tested strategy's teammates are drawn. The slice is
    /// empty if the tested strategy plays every Friend.
    pub fn pool(&self) -> &[Strategy] {
        &self.pool
    }

    /// Returns the fraction of the Friends that play the tested strategy in a mixed line-up. The
    /// default is 0, which stands for exactly one Friend.
    pub fn own_share(&self) -> f64 {
        self.own_share
    }

    /// Returns the strategy of each Friend in the game that [`Self::game`] would start with the
    /// same arguments.
    pub fn seats<'a>(
        &'a self,
        tested: &'a Strategy,
        setting: &Setting,
        seed: u64,
    ) -> Vec<&'a Strategy> {
        self.draw(setting, seed)
            .into_iter()
            .map(|holder| match holder {
                SeatHolder::Tested => tested,
                SeatHolder::Pool(index) => &self.pool[index],
            })
            .collect()
    }

    /// Starts a game in which `tested` plays under this line-up.
    pub fn game(&self, tested: &Strategy, setting: Setting, seed: u64) -> Game {
        let make_tested = tested.player_maker(&setting);
        let make_other: Vec<_> = self
            .pool
            .iter()
            .map(|other| other.player_maker(&setting))
            .collect();
        let holders = self.draw(&setting, seed);
        Game::new(setting, seed, |friend| match holders[friend] {
            SeatHolder::Tested => make_tested(),
            SeatHolder::Pool(index) => make_other[index](),
        })
    }

    /// Decides at random, for each Friend, whether the tested strategy or a strategy from the pool
    /// plays that Friend. If the pool is empty, the tested strategy plays them all.
    fn draw(&self, setting: &Setting, seed: u64) -> Vec<SeatHolder> {
        let friends = setting.friends();
        if self.pool.is_empty() {
            return vec![SeatHolder::Tested; friends];
        }

        let mut rng = FriendRng::seed_from_u64(seed);
        rng.set_stream(SEATS_STREAM);
        let mut holders: Vec<_> = (0..friends)
            .map(|_| SeatHolder::Pool(rng.random_range(0..self.pool.len())))
            .collect();

        let own_seats = (self.own_share * friends as f64).round() as usize;
        for seat in rand::seq::index::sample(&mut rng, friends, own_seats.clamp(1, friends)) {
            holders[seat] = SeatHolder::Tested;
        }
        holders
    }
}

/// The strategy that plays one Friend: the strategy being tested, or one from the line-up's pool.
#[derive(Clone, Copy)]
enum SeatHolder {
    Tested,
    /// The strategy at this index in the line-up's pool.
    Pool(usize),
}
