use crate::{PAYING_PLACES, Points, Tariff};

/// What one sighting did to a snorkeler's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// Happiness gained.
    pub earned: Points,
    /// Happiness lost to danger, as a positive amount.
    pub penalty: Points,
}

/// When a creature can still change a snorkeler's score. An engine may skip it otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interest {
    /// Never again.
    None,
    /// Only when too close.
    TooClose,
    /// As soon as it is in sight.
    InSight,
}

#[derive(Clone, Copy, Debug, Default)]
struct SpeciesAccount {
    places_used: u8,
    penalised: bool,
}

/// One snorkeler's score so far.
///
/// Species and ids must exist in the tariff; the methods panic otherwise.
#[derive(Clone, Debug)]
pub struct Ledger<'a> {
    tariff: &'a Tariff,
    accounts: Vec<SpeciesAccount>,
    /// One bit for each individual.
    seen: Vec<u64>,
    earned: Points,
    penalties: Points,
}

impl<'a> Ledger<'a> {
    /// The ledger of a snorkeler who has seen nothing.
    pub fn new(tariff: &'a Tariff) -> Self {
        Self {
            tariff,
            accounts: vec![SpeciesAccount::default(); tariff.stocks.len()],
            seen: vec![0; tariff.individuals.div_ceil(64)],
            earned: Points::ZERO,
            penalties: Points::ZERO,
        }
    }

    /// Scores one creature in sight for one minute. `too_close` matters only if it is dangerous.
    ///
    /// Where [the boat shelters](crate::Rules::boat_shelters), do not call this on the boat.
    #[inline]
    pub fn see(&mut self, species: usize, id: u32, too_close: bool) -> Effect {
        let rules = self.tariff.rules;
        let stock = self.tariff.stocks[species];
        let (word, bit) = self.seen_bit(species, id);
        let account = &mut self.accounts[species];
        let endangered = too_close && stock.dangerous;
        let mut effect = Effect::default();

        let is_new = self.seen[word] & bit == 0;
        self.seen[word] |= bit;

        let has_place = u32::from(account.places_used) < PAYING_PLACES;
        if is_new && has_place && (!endangered || rules.pays_when_too_close()) {
            effect.earned = stock.pay(account.places_used.into());
            account.places_used += 1;
        }
        if endangered && (rules.penalises_every_minute() || !account.penalised) {
            effect.penalty = stock.penalty();
            account.penalised = true;
        }

        self.earned += effect.earned;
        self.penalties += effect.penalty;
        effect
    }

    /// When this individual can still change the score.
    #[inline]
    pub fn interest(&self, species: usize, id: u32) -> Interest {
        let (word, bit) = self.seen_bit(species, id);
        if self.seen[word] & bit == 0 && self.can_pay(species) {
            Interest::InSight
        } else if self.can_penalise(species) {
            Interest::TooClose
        } else {
            Interest::None
        }
    }

    /// How many individuals of the species have paid, up to [`PAYING_PLACES`].
    #[inline]
    pub fn places_used(&self, species: usize) -> u32 {
        self.accounts[species].places_used.into()
    }

    /// Whether a new individual of the species would pay anything.
    #[inline]
    pub fn can_pay(&self, species: usize) -> bool {
        self.tariff.stocks[species].pay(self.places_used(species)) > Points::ZERO
    }

    /// Whether being too close to the species would cost anything.
    #[inline]
    pub fn can_penalise(&self, species: usize) -> bool {
        self.tariff.stocks[species].penalty() > Points::ZERO
            && (self.tariff.rules.penalises_every_minute() || !self.accounts[species].penalised)
    }

    /// Happiness gained from sightings.
    pub fn earned(&self) -> Points {
        self.earned
    }

    /// Happiness lost to danger, as a positive amount.
    pub fn penalties(&self) -> Points {
        self.penalties
    }

    /// Happiness gained, less happiness lost.
    pub fn total(&self) -> Points {
        self.earned - self.penalties
    }

    #[inline]
    fn seen_bit(&self, species: usize, id: u32) -> (usize, u64) {
        assert!(
            id < self.tariff.stocks[species].count,
            "the tariff has no such individual"
        );
        let individual = self.tariff.first_individual[species] + id as usize;
        (individual / 64, 1 << (individual % 64))
    }
}
