//! What each species is still worth to one diver, and what it can still cost her.

use crate::pod::beliefs::pay::{chance_to_meet, marginal_share, total_share};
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

    fn add(&mut self, other: Self) {
        self.private += other.private;
        self.shared += other.shared;
        self.divided += other.divided;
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
    pub mover_density: f32,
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
    scored: u32,
    leads: i32,
    /// Individuals that she has seen or heard of, and the fewest that their ids imply.
    identified: u32,
    fewest: u32,
    penalty: f32,

    count: f32,
    marginal_worth: f32,
    remaining: f32,
    pool: Pool,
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
        let mut accounts = Vec::with_capacity(context.species.len());
        let mut ignored = Vec::with_capacity(context.species.len());
        for facts in &context.species {
            let is_worthless = facts.happiness == 0.0;
            accounts.push(Account {
                fewest: facts.min_count,
                penalty: facts.penalty,
                paid: if is_worthless { PAYING_PLACES } else { 0 },
                ..Account::default()
            });
            ignored.push(is_worthless);
        }

        Self {
            accounts,
            ignored,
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
        self.accounts[species].marginal_worth * weight
    }

    /// What `count` more of the species would pay now, whatever she meets later.
    pub fn pay_for(&self, context: &Context, species: usize, count: f32) -> f32 {
        let paid = self.accounts[species].paid as f32;
        context.species[species].happiness * (total_share(paid + count) - total_share(paid))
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

    fn edit(&mut self, species: usize) -> &mut Account {
        if self.changed.last() != Some(&species) {
            self.changed.push(species);
        }
        &mut self.accounts[species]
    }

    pub fn identify(&mut self, species: usize, id: u32) {
        let account = self.edit(species);
        account.identified += 1;
        account.fewest = account.fewest.max(id + 1);
    }

    pub fn add_lead(&mut self, species: usize) {
        self.edit(species).leads += 1;
    }

    pub fn remove_lead(&mut self, species: usize) {
        self.edit(species).leads -= 1;
    }

    /// Notes a penalty that is paid only once.
    pub fn count_paid(&mut self, species: usize) {
        let account = self.edit(species);
        account.scored += 1;
        account.paid += 1;
    }

    pub fn count_forfeited(&mut self, species: usize) {
        self.edit(species).scored += 1;
    }

    pub fn clear_penalty(&mut self, species: usize) {
        self.edit(species).penalty = 0.0;
    }

    pub fn lose_listeners(&mut self) {
        self.listeners = 0.0;
        self.next_refresh = 0;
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

        let outlook = Outlook::new(context, self.listeners, minutes_left);
        let species_count = context.species.len();
        for species in self.changed.drain(..) {
            let facts = &context.species[species];
            let account = &mut self.accounts[species];
            account.update(&context.parameters, facts, outlook);
            self.ignored[species] =
                account.paid >= PAYING_PLACES && account.penalty == 0.0 && facts.news_worth == 0.0;
            self.unsummed += if facts.is_prize() { species_count } else { 1 };
        }

        if self.unsummed * SPECIES_PER_CHANGE < species_count {
            return false;
        }
        self.unsummed = 0;
        self.totals = self.sum_accounts(context);
        true
    }

    fn sum_accounts(&self, context: &Context) -> Totals {
        let mut totals = Totals::default();
        for (account, facts) in self.accounts.iter().zip(&context.species) {
            let density = account.count / context.area;
            if facts.moves {
                totals.moving.add(account.pool);
                totals.moving_threat += account.penalty * density;
                if account.penalty > 0.0 {
                    totals.mover_density += density;
                }
            } else {
                totals.fixed.add(account.pool);
                totals.fixed_threat += account.penalty * density;
            }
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

impl Outlook {
    fn new(context: &Context, listeners: f32, minutes_left: u32) -> Self {
        let parameters = &context.parameters;
        let minutes_to_follow = MINUTES_TO_FOLLOW * context.setting.d() as f32;
        Self {
            chance_to_meet: chance_to_meet(parameters, context.swept_per_minute, minutes_left),
            followers: listeners * (minutes_left as f32 / minutes_to_follow).min(1.0),
        }
    }
}

impl Account {
    fn update(&mut self, parameters: &Parameters, facts: &SpeciesFacts, outlook: Outlook) {
        self.count = (self.fewest + facts.max_count) as f32 / 2.0;
        let unscored = self.count - self.scored as f32;
        let met_anyway = (unscored - 1.0).max(0.0) * outlook.chance_to_meet;
        self.marginal_worth = facts.happiness * marginal_share(self.paid, met_anyway);
        let paid = self.paid as f32;
        self.remaining = facts.happiness * (total_share(paid + unscored) - total_share(paid));

        let own_gain = self.marginal_worth * (unscored - self.leads as f32).max(0.0);
        if facts.news_worth == 0.0 || outlook.followers == 0.0 {
            self.pool = Pool {
                private: own_gain,
                ..Pool::default()
            };
            return;
        }

        let undiscovered = self.count - self.identified as f32;
        let team_gain = parameters.altruism * outlook.followers * facts.news_worth * undiscovered;
        self.pool = Pool {
            private: 0.0,
            shared: own_gain * (1.0 - facts.importance),
            divided: (own_gain + team_gain) * facts.importance,
        };
    }
}
