//! What each species is still worth to one diver, and what it can still cost her.
//!
//! [`Worth`] keeps an [`Account`] for each species. Sightings and reports change an account's
//! counts at once. The estimates that follow from the counts are recomputed later, by
//! [`Worth::update`], and are summed into [`Totals`] for planning.

use crate::pod::beliefs::pay::{chance_to_meet, marginal_share, total_share};
use crate::pod::context::{Context, SpeciesFacts};
use crate::pod::parameters::Parameters;
use scoring::PAYING_PLACES;

/// The minutes between recomputations of what every species is worth to a diver. The estimates
/// depend on the time left, so they go out of date even when nothing happens to a species.
const REFRESH_MINUTES: u32 = 48;
/// A teammate is assumed to need this many minutes, times the ocean's size d, to swim to a reported
/// creature, search for it and get home.
const MINUTES_TO_FOLLOW: f32 = 12.0;
/// To save time, a diver's totals over all species are summed again only when the number of changed
/// estimates reaches the number of species divided by this. A change to a prize species has them
/// summed at once.
const SPECIES_PER_CHANGE: usize = 4;

/// The points that a diver expects from creatures whose position she does not know. They are split
/// by where it makes sense for her to search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pool {
    /// The points from species that nobody reports. They can be wherever she herself has not
    /// looked.
    pub private: f32,
    /// The points from species that the squad reports, but that the diver must come across herself.
    /// Such creatures can only be where nobody in the squad has looked.
    pub shared: f32,
    /// The points from reported species that the squad will gather to see. One finder is enough, so
    /// the members divide the water that none of them has looked at.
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

/// A diver's estimates, summed over all species.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// The points expected from fixed creatures whose position is unknown.
    pub fixed: Pool,
    /// The points expected from moving creatures whose position is unknown.
    pub moving: Pool,
    /// The most points that the diver can still earn.
    pub remaining: f32,
    /// The sum of all fixed creatures' penalties, divided by the number of cells in the ocean.
    pub fixed_threat: f32,
    /// The sum of all moving creatures' penalties, divided by the number of cells in the ocean.
    pub moving_threat: f32,
    /// The number of moving creatures that can still cost her a penalty, per cell of the ocean.
    pub mover_density: f32,
}

impl Totals {
    /// Returns the sum of all creatures' penalties, divided by the number of cells in the ocean.
    pub fn threat(&self) -> f32 {
        self.moving_threat + self.fixed_threat
    }
}

/// One diver's counts and estimates for one species.
#[derive(Clone, Copy, Default)]
struct Account {
    /// The number of individuals for which the diver has earned points.
    paid: u32,
    /// The number of individuals whose sighting the game has counted for the diver, whether or not
    /// it earned her points.
    scored: u32,
    /// The number of individuals that the diver has roughly located but not yet scored.
    leads: i32,
    /// The number of individuals that she has seen or heard of.
    identified: u32,
    /// The fewest individuals that the species can have, given the briefing and the highest id that
    /// the diver has seen or heard of.
    fewest: u32,
    /// The points that being too close would cost her. A penalty that is charged only once drops to
    /// 0 when she has paid it.
    penalty: f32,

    // `Account::update` derives the remaining fields from the counts above.
    /// The estimated number of individuals in the ocean.
    count: f32,
    /// The points that seeing one more individual is expected to add to her final score.
    marginal_worth: f32,
    /// The most points that the species can still pay her.
    remaining: f32,
    pool: Pool,
}

/// What every species is worth to one diver.
pub struct Worth {
    accounts: Vec<Account>,
    /// The answer of [`Self::is_ignored`] for each species, which every sighting needs.
    ignored: Vec<bool>,
    pub totals: Totals,
    /// The number of teammates who hear her reports. It is 0 if the iSnork is muted.
    pub listeners: f32,
    /// The indices of the species whose counts, such as of individuals seen, have changed since the
    /// estimates were last recomputed.
    changed: Vec<usize>,
    /// The number of changes to the estimates of single species that `totals` does not include yet.
    unsummed: usize,
    /// The minute in which the estimates of all species are next recomputed.
    next_refresh: u32,
}

impl Worth {
    pub fn new(context: &Context, listeners: usize) -> Self {
        let mut accounts = Vec::with_capacity(context.species.len());
        let mut ignored = Vec::with_capacity(context.species.len());
        for facts in &context.species {
            // A species that pays nothing is treated as though it had paid in full.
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

    /// Returns the points that going to see a located individual of `species` is worth: what one
    /// more individual adds to the diver's final score, times the parameter `fixed_weight` if the
    /// species does not move.
    #[inline]
    pub fn of_lead(&self, context: &Context, species: usize) -> f32 {
        let weight = if context.species[species].moves {
            1.0
        } else {
            context.parameters.fixed_weight
        };
        self.accounts[species].marginal_worth * weight
    }

    /// Returns the points that `count` more individuals of `species` would pay right now. Unlike
    /// [`Self::of_lead`], this ignores the individuals that the diver may meet later.
    pub fn pay_for(&self, context: &Context, species: usize, count: f32) -> f32 {
        let paid = self.accounts[species].paid as f32;
        context.species[species].happiness * (total_share(paid + count) - total_share(paid))
    }

    /// Returns the points that being too close to `species` would cost the diver now.
    pub fn penalty(&self, species: usize) -> f32 {
        self.accounts[species].penalty
    }

    /// Returns whether the diver can ignore `species`: it is never reported, and it can neither pay
    /// her nor cost her anything more.
    #[inline]
    pub fn is_ignored(&self, species: usize) -> bool {
        self.ignored[species]
    }

    /// Returns the diver's counts and estimates for `species` for editing, and marks the estimates
    /// as needing to be recomputed.
    fn edit(&mut self, species: usize) -> &mut Account {
        if self.changed.last() != Some(&species) {
            self.changed.push(species);
        }
        &mut self.accounts[species]
    }

    /// Records that the diver has seen or heard of the individual `id` for the first time.
    pub fn identify(&mut self, species: usize, id: u32) {
        let account = self.edit(species);
        account.identified += 1;
        // Ids count from 0 within each species.
        account.fewest = account.fewest.max(id + 1);
    }

    /// Records that an individual of `species` has become a lead, which is a creature that the
    /// diver has roughly located but not yet scored.
    pub fn add_lead(&mut self, species: usize) {
        self.edit(species).leads += 1;
    }

    /// Records that an individual of `species` is no longer a lead, which is a creature that the
    /// diver has roughly located but not yet scored.
    pub fn remove_lead(&mut self, species: usize) {
        self.edit(species).leads -= 1;
    }

    /// Records that an individual of `species` has been scored for the diver, and has paid her.
    pub fn count_paid(&mut self, species: usize) {
        let account = self.edit(species);
        account.scored += 1;
        account.paid += 1;
    }

    /// Records that an individual of `species` will never pay, because the diver first saw it from
    /// too close.
    pub fn count_forfeited(&mut self, species: usize) {
        self.edit(species).scored += 1;
    }

    /// Records that the diver has paid the penalty of `species`, under rules that charge it once.
    pub fn clear_penalty(&mut self, species: usize) {
        self.edit(species).penalty = 0.0;
    }

    /// Records that no teammate hears the diver's reports, and marks the estimates of all species
    /// as needing to be recomputed.
    pub fn lose_listeners(&mut self) {
        self.listeners = 0.0;
        self.next_refresh = 0;
    }

    /// Recomputes the estimates that are out of date. Returns whether the totals were summed again.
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

/// What a diver can expect from the rest of the dive, for any species.
#[derive(Clone, Copy)]
struct Outlook {
    /// The chance that she meets a given creature without seeking it.
    chance_to_meet: f32,
    /// The expected number of teammates who still have time to swim to a creature that the diver
    /// reports.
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
    /// Recomputes what this species is worth to the diver, from her counts of its individuals.
    fn update(&mut self, parameters: &Parameters, facts: &SpeciesFacts, outlook: Outlook) {
        self.count = (self.fewest + facts.max_count) as f32 / 2.0;
        let unscored = self.count - self.scored as f32;
        let met_anyway = (unscored - 1.0).max(0.0) * outlook.chance_to_meet;
        self.marginal_worth = facts.happiness * marginal_share(self.paid, met_anyway);
        let paid = self.paid as f32;
        self.remaining = facts.happiness * (total_share(paid + unscored) - total_share(paid));

        // Leads are drawn on the map one by one, so the pool holds only the other individuals.
        let own_gain = self.marginal_worth * (unscored - self.leads as f32).max(0.0);
        if facts.news_worth == 0.0 || outlook.followers == 0.0 {
            self.pool = Pool {
                private: own_gain,
                ..Pool::default()
            };
            return;
        }

        // Finding an individual that nobody has reported also pays the teammates who come to it.
        let undiscovered = self.count - self.identified as f32;
        let team_gain = parameters.altruism * outlook.followers * facts.news_worth * undiscovered;
        self.pool = Pool {
            private: 0.0,
            shared: own_gain * (1.0 - facts.importance),
            divided: (own_gain + team_gain) * facts.importance,
        };
    }
}
