use rand::{Rng, SeedableRng};

use crate::{Error, FriendRng, Game, Setting, Strategy};

/// Who plays beside the strategy under test.
///
/// In a mixed line-up the tested strategy holds some seats, and every other seat is drawn
/// uniformly from a pool. The draw depends on the seed alone, so two strategies tested on one
/// seed meet the same company on the same cells.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    pool: Vec<Strategy>,
    own_share: f64,
}

impl Lineup {
    /// The tested strategy plays every Friend.
    pub fn single() -> Self {
        Self::default()
    }

    /// The tested strategy holds one seat, and the rest are drawn from `pool`.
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

    /// Gives the tested strategy this share of the seats: rounded, and one seat at least.
    #[must_use]
    pub fn with_own_share(mut self, share: f64) -> Self {
        self.own_share = share;
        self
    }

    /// The strategies that the other seats are drawn from; none in a single line-up.
    pub fn pool(&self) -> &[Strategy] {
        &self.pool
    }

    /// See [`Self::with_own_share`].
    pub fn own_share(&self) -> f64 {
        self.own_share
    }

    /// The strategy in each seat.
    pub fn seats<'a>(
        &'a self,
        tested: &'a Strategy,
        setting: &Setting,
        seed: u64,
    ) -> Vec<&'a Strategy> {
        let draws = self.draw(setting, seed).into_iter();
        draws
            .map(|draw| draw.map_or(tested, |index| &self.pool[index]))
            .collect()
    }

    /// The game that tests a strategy on a seed.
    pub fn game(&self, tested: &Strategy, setting: Setting, seed: u64) -> Game {
        let own = tested.players(&setting);
        let others: Vec<_> = self.pool.iter().map(|s| s.players(&setting)).collect();
        let draws = self.draw(&setting, seed);
        Game::new(setting, seed, |friend| {
            draws[friend].map_or(&own, |index| &others[index])()
        })
    }

    /// For each seat, its place in the pool, or `None` for the tested strategy.
    fn draw(&self, setting: &Setting, seed: u64) -> Vec<Option<usize>> {
        let friends = setting.friends();
        if self.pool.is_empty() {
            return vec![None; friends];
        }
        let mut rng = FriendRng::seed_from_u64(seed);
        rng.set_stream(2);
        let mut draws: Vec<_> = (0..friends)
            .map(|_| Some(rng.random_range(0..self.pool.len())))
            .collect();
        let own = ((self.own_share * friends as f64).round() as usize).clamp(1, friends);
        for seat in rand::seq::index::sample(&mut rng, friends, own) {
            draws[seat] = None;
        }
        draws
    }
}
