use rand::{Rng, SeedableRng};

use crate::{Error, FriendRng, Game, Setting, Strategy};

/// The ChaCha stream of a game's seed from which the seats are drawn. A [`Game`] uses streams 0
/// and 1.
const SEATS_STREAM: u64 = 2;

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
        self.draw(setting, seed)
            .into_iter()
            .map(|holder| match holder {
                SeatHolder::Tested => tested,
                SeatHolder::Pool(index) => &self.pool[index],
            })
            .collect()
    }

    /// The game that tests a strategy on a seed.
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

    /// Draws the holder of each seat.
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

/// The strategy that holds one seat of a game.
#[derive(Clone, Copy)]
enum SeatHolder {
    Tested,
    /// The strategy at this index in the line-up's pool.
    Pool(usize),
}
