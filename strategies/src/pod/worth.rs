//! What each species is still worth to one diver, and what it can still cost her.

use super::knobs::Knobs;
use super::lore::{Kind, Lore, marginal_share, places};

/// Minutes between reckonings of the species that nothing has happened to.
const REFRESH_MINUTES: u32 = 24;

/// Happiness in the creatures whose place she does not know, by where they can be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pool {
    /// Wherever she has not looked.
    pub(super) private: f32,
    /// Wherever the squad has not looked.
    pub(super) shared: f32,
    /// Likewise, and it is enough that one of the squad finds them.
    pub(super) divided: f32,
}

impl Pool {
    pub(super) fn sum(&self) -> f32 {
        self.private + self.shared + self.divided
    }
}

/// Sums over all species.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub(super) fixed: Pool,
    pub(super) moving: Pool,
    /// What she can still earn.
    pub(super) remaining: f32,
    /// The penalties of fixed and of moving creatures, per cell.
    pub(super) fixed_threat: f32,
    pub(super) moving_threat: f32,
    /// Moving creatures that can cost her anything, per cell.
    pub(super) swarm_density: f32,
}

#[derive(Clone, Copy, Default)]
struct Account {
    paid: u32,
    spent: u32,
    leads: i32,
    /// Individuals that she has seen or heard of, and the fewest that their ids imply.
    identified: u32,
    fewest: u32,

    penalty: f32,
    next_pays: f32,
    pool: Pool,
    remaining: f32,
    count: f32,
}

pub(super) struct Worth {
    accounts: Vec<Account>,
    pub(super) totals: Totals,
    /// The teammates who hear her.
    pub(super) listeners: f32,
    /// The species to reckon again, and how many have been since the totals were added up.
    changed: Vec<usize>,
    unsummed: usize,
    next_refresh: u32,
}

impl Worth {
    pub(super) fn new(lore: &Lore, listeners: usize) -> Self {
        let accounts = lore.kinds.iter().map(|kind| Account {
            fewest: kind.min_count,
            penalty: kind.penalty,
            paid: if kind.happiness > 0.0 { 0 } else { 3 },
            ..Account::default()
        });
        Self {
            accounts: accounts.collect(),
            totals: Totals::default(),
            listeners: listeners as f32,
            changed: Vec::new(),
            unsummed: 0,
            next_refresh: 0,
        }
    }

    /// What seeing one more of the species adds to her final score.
    pub(super) fn next_pays(&self, species: usize) -> f32 {
        self.accounts[species].next_pays
    }

    /// What one more of the species would pay now, whatever she meets later.
    pub(super) fn face_value(&self, lore: &Lore, species: usize) -> f32 {
        lore.kinds[species].happiness * marginal_share(self.accounts[species].paid, 0.0)
    }

    /// What being too close to the species would cost her now.
    pub(super) fn penalty(&self, species: usize) -> f32 {
        self.accounts[species].penalty
    }

    /// Whether the species can neither pay her nor cost her anything more.
    pub(super) fn is_settled(&self, species: usize) -> bool {
        let account = &self.accounts[species];
        account.paid >= 3 && account.penalty == 0.0
    }

    fn change(&mut self, species: usize) -> &mut Account {
        if self.changed.last() != Some(&species) {
            self.changed.push(species);
        }
        &mut self.accounts[species]
    }

    pub(super) fn identify(&mut self, species: usize, id: u32) {
        let account = self.change(species);
        account.identified += 1;
        account.fewest = account.fewest.max(id + 1);
    }

    pub(super) fn count_lead(&mut self, species: usize, change: i32) {
        self.change(species).leads += change;
    }

    pub(super) fn count_seen(&mut self, species: usize, pays: bool) {
        let account = self.change(species);
        account.spent += 1;
        account.paid += u32::from(pays);
    }

    /// Notes a penalty that is paid only once.
    pub(super) fn count_penalty(&mut self, species: usize) {
        self.change(species).penalty = 0.0;
    }

    pub(super) fn lose_listeners(&mut self) {
        (self.listeners, self.next_refresh) = (0.0, 0);
    }

    /// Brings the figures up to date.
    pub(super) fn reckon(&mut self, lore: &Lore, minute: u32, minutes_left: u32) {
        if minute >= self.next_refresh {
            self.next_refresh = minute + REFRESH_MINUTES;
            self.changed.clear();
            self.changed.extend(0..self.accounts.len());
        }
        if self.changed.is_empty() {
            return;
        }
        let outlook = Outlook {
            chance_to_meet: (lore.knobs.optimism * lore.swept_per_minute * minutes_left as f32)
                .min(1.0),
            followers: self.listeners
                * (minutes_left as f32 / (6.0 * lore.setting.d() as f32)).min(1.0),
        };
        for species in self.changed.drain(..) {
            let kind = &lore.kinds[species];
            self.accounts[species].reckon(&lore.knobs, kind, outlook);
            self.unsummed += if kind.is_prize() { lore.kinds.len() } else { 1 };
        }
        // Among hundreds of species, a few small changes are not worth adding all up again.
        if self.unsummed * 16 >= lore.kinds.len() {
            self.unsummed = 0;
            self.totals = self.add_up(lore);
        }
    }

    fn add_up(&self, lore: &Lore) -> Totals {
        let mut totals = Totals::default();
        for (account, kind) in self.accounts.iter().zip(&lore.kinds) {
            let density = account.count / lore.area;
            let (pool, threat) = if kind.moves {
                totals.swarm_density += if account.penalty > 0.0 { density } else { 0.0 };
                (&mut totals.moving, &mut totals.moving_threat)
            } else {
                (&mut totals.fixed, &mut totals.fixed_threat)
            };
            pool.private += account.pool.private;
            pool.shared += account.pool.shared;
            pool.divided += account.pool.divided;
            *threat += account.penalty * density;
            totals.remaining += account.remaining;
        }
        totals
    }
}

/// What the time left allows.
#[derive(Clone, Copy)]
struct Outlook {
    /// That she meets any one creature without trying.
    chance_to_meet: f32,
    /// The teammates who could still come to what she finds.
    followers: f32,
}

impl Account {
    fn reckon(&mut self, knobs: &Knobs, kind: &Kind, outlook: Outlook) {
        self.count = (self.fewest + kind.max_count) as f32 / 2.0;
        let unspent = self.count - self.spent as f32;
        let met_anyway = (unspent - 1.0).max(0.0) * outlook.chance_to_meet;
        self.next_pays = kind.happiness * marginal_share(self.paid, met_anyway);
        let paid = self.paid as f32;
        self.remaining = kind.happiness * (places(paid + unspent) - places(paid));

        let unknown = self.next_pays * (unspent - self.leads as f32).max(0.0);
        if kind.news_worth == 0.0 || outlook.followers == 0.0 {
            self.pool = Pool {
                private: unknown,
                ..Pool::default()
            };
            return;
        }
        let undiscovered = self.count - self.identified as f32;
        let for_others = knobs.altruism * outlook.followers * kind.news_worth * undiscovered;
        self.pool = Pool {
            private: 0.0,
            shared: unknown * (1.0 - kind.importance),
            divided: (unknown + for_others) * kind.importance,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_species_that_will_be_met_anyway_is_worth_little() {
        assert_eq!(
            [0, 1, 2, 3].map(|paid| marginal_share(paid, 0.0)),
            [1.0, 0.5, 0.25, 0.0]
        );
        assert!((marginal_share(0, 1.0) - 1.625 / std::f32::consts::E).abs() < 0.03);
        assert!(marginal_share(0, 10.0) < 0.01);
    }
}
