//! What each species is still worth to one diver, and what it can still cost her.

use crate::pod::beliefs::pay::{chance_to_meet, marginal_share, places};
use crate::pod::context::{Context, SpeciesFacts};
use crate::pod::parameters::Parameters;
use scoring::PAYING_PLACES;

/// Minutes between updates of the species that nothing has happened to.
const REFRESH_MINUTES: u32 = 48;
/// Minutes, for each cell of d, that a teammate needs to come to a find, search for it and get home.
const MINUTES_TO_FOLLOW: f32 = 12.0;
/// The totals are added up again once one species in this many has changed, or any prize.
const SPECIES_PER_CHANGE: usize = 4;

/// Happiness in the creatures whose place she does not know, by where they can be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pool {
    /// Wherever she has not looked.
    pub private: f32,
    /// Wherever the squad has not looked.
    pub shared: f32,
    /// Likewise, and it is enough that one of the squad finds them.
    pub divided: f32,
}

impl Pool {
    pub fn sum(&self) -> f32 {
        self.private + self.shared + self.divided
    }
}

/// Sums over all species.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub fixed: Pool,
    pub moving: Pool,
    /// What she can still earn.
    pub remaining: f32,
    /// The penalties of fixed and of moving creatures, per cell.
    pub fixed_threat: f32,
    pub moving_threat: f32,
    /// Moving creatures that can cost her anything, per cell.
    pub swarm_density: f32,
}

impl Totals {
    /// The penalties of all creatures, per cell.
    pub fn threat(&self) -> f32 {
        self.moving_threat + self.fixed_threat
    }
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

pub struct Worth {
    accounts: Vec<Account>,
    ignored: Vec<bool>,
    pub totals: Totals,
    /// The teammates who hear her.
    pub listeners: f32,
    /// The species to update again, and how many have been since the totals were added up.
    changed: Vec<usize>,
    unsummed: usize,
    next_refresh: u32,
}

impl Worth {
    pub fn new(context: &Context, listeners: usize) -> Self {
        let accounts = context.species.iter().map(|kind| Account {
            fewest: kind.min_count,
            penalty: kind.penalty,
            paid: if kind.happiness > 0.0 {
                0
            } else {
                PAYING_PLACES
            },
            ..Account::default()
        });
        Self {
            accounts: accounts.collect(),
            ignored: context
                .species
                .iter()
                .map(|kind| kind.happiness == 0.0)
                .collect(),
            totals: Totals::default(),
            listeners: listeners as f32,
            changed: Vec::new(),
            unsummed: 0,
            next_refresh: 0,
        }
    }

    /// What seeing one more of the species adds to her final score, as she weighs it.
    #[inline]
    pub fn of_lead(&self, context: &Context, species: usize) -> f32 {
        let weight = if context.species[species].moves {
            1.0
        } else {
            context.parameters.fixed_weight
        };
        self.accounts[species].next_pays * weight
    }

    /// What `count` more of the species would pay now, whatever she meets later.
    pub fn pay_for(&self, context: &Context, species: usize, count: f32) -> f32 {
        let paid = self.accounts[species].paid as f32;
        context.species[species].happiness * (places(paid + count) - places(paid))
    }

    /// What being too close to the species would cost her now.
    pub fn penalty(&self, species: usize) -> f32 {
        self.accounts[species].penalty
    }

    /// Whether the species is not talked about, and can neither pay her nor cost her anything more.
    #[inline]
    pub fn is_ignored(&self, species: usize) -> bool {
        self.ignored[species]
    }

    fn change(&mut self, species: usize) -> &mut Account {
        if self.changed.last() != Some(&species) {
            self.changed.push(species);
        }
        &mut self.accounts[species]
    }

    pub fn identify(&mut self, species: usize, id: u32) {
        let account = self.change(species);
        account.identified += 1;
        account.fewest = account.fewest.max(id + 1);
    }

    pub fn count_lead(&mut self, species: usize, change: i32) {
        self.change(species).leads += change;
    }

    pub fn count_seen(&mut self, species: usize, pays: bool) {
        let account = self.change(species);
        account.spent += 1;
        account.paid += u32::from(pays);
    }

    /// Notes a penalty that is paid only once.
    pub fn count_penalty(&mut self, species: usize) {
        self.change(species).penalty = 0.0;
    }

    pub fn lose_listeners(&mut self) {
        (self.listeners, self.next_refresh) = (0.0, 0);
    }

    /// Brings the figures up to date, and returns whether the totals have changed.
    #[inline]
    pub fn update(&mut self, context: &Context, minute: u32, minutes_left: u32) -> bool {
        if minute >= self.next_refresh {
            self.next_refresh = minute + REFRESH_MINUTES;
            self.changed.clear();
            self.changed.extend(0..self.accounts.len());
        }
        if self.changed.is_empty() {
            return false;
        }
        let outlook = Outlook {
            chance_to_meet: chance_to_meet(
                &context.parameters,
                context.swept_per_minute,
                minutes_left,
            ),
            followers: self.listeners
                * (minutes_left as f32 / (MINUTES_TO_FOLLOW * context.setting.d() as f32)).min(1.0),
        };
        for species in self.changed.drain(..) {
            let kind = &context.species[species];
            self.accounts[species].update(&context.parameters, kind, outlook);
            let Account { paid, penalty, .. } = self.accounts[species];
            self.ignored[species] =
                paid >= PAYING_PLACES && penalty == 0.0 && kind.news_worth == 0.0;
            self.unsummed += if kind.is_prize() {
                context.species.len()
            } else {
                1
            };
        }

        if self.unsummed * SPECIES_PER_CHANGE >= context.species.len() {
            self.unsummed = 0;
            self.totals = self.add_up(context);
        }
        self.unsummed == 0
    }

    fn add_up(&self, context: &Context) -> Totals {
        let mut totals = Totals::default();
        for (account, kind) in self.accounts.iter().zip(&context.species) {
            let density = account.count / context.area;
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
    fn update(&mut self, parameters: &Parameters, kind: &SpeciesFacts, outlook: Outlook) {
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
        let for_others = parameters.altruism * outlook.followers * kind.news_worth * undiscovered;
        self.pool = Pool {
            private: 0.0,
            shared: unknown * (1.0 - kind.importance),
            divided: (unknown + for_others) * kind.importance,
        };
    }
}
