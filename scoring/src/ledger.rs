//! The running score of one snorkeler.

use crate::{PAYING_PLACES, Points, Tariff};

/// The change that one sighting made to a snorkeler's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// The happiness that the sighting earned.
    pub earned: Points,
    /// The danger penalty that the sighting cost, as a positive amount.
    pub penalty: Points,
}

/// The distance at which a creature can still change a snorkeler's score.
///
/// An engine can save time by not calling [`Ledger::see`] for creatures beyond that distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interest {
    /// The creature can never change the snorkeler's score again.
    None,
    /// The creature has nothing more to pay the snorkeler, but costs her a penalty if it is too
    /// close.
    TooClose,
    /// The creature can still pay the snorkeler, so it matters as soon as it is in sight.
    InSight,
}

/// What one species has done to one snorkeler's score so far.
#[derive(Clone, Copy, Debug, Default)]
struct SpeciesAccount {
    /// How many individuals of the species have paid the snorkeler, up to [`PAYING_PLACES`].
    places_used: u8,
    /// Whether the species has cost the snorkeler a danger penalty.
    penalised: bool,
}

/// One snorkeler's score so far, with the record of which creatures she has seen.
///
/// A creature is identified by the index of its species in the [`Tariff`], and by its id within the
/// species. The methods panic if the tariff has no such species or id.
#[derive(Clone, Debug)]
pub struct Ledger<'a> {
    tariff: &'a Tariff,
    /// What each species has done to the snorkeler's score so far, in the tariff's order of
    /// species.
    accounts: Vec<SpeciesAccount>,
    /// A bit set of the creatures that the snorkeler has seen. [`Self::seen_bit`] locates a
    /// creature's bit.
    seen: Vec<u64>,
    earned: Points,
    penalties: Points,
}

impl<'a> Ledger<'a> {
    /// Returns the ledger of a snorkeler who has seen nothing yet.
    pub fn new(tariff: &'a Tariff) -> Self {
        Self {
            tariff,
            accounts: vec![SpeciesAccount::default(); tariff.stocks.len()],
            seen: vec![0; tariff.individuals.div_ceil(64)],
            earned: Points::ZERO,
            penalties: Points::ZERO,
        }
    }

    /// Records that the snorkeler sees one creature in one minute, and returns the change to her
    /// score.
    ///
    /// `too_close` says whether the creature is in her cell or an adjacent cell. It is ignored for
    /// a harmless species.
    ///
    /// Under rules where [the boat shelters](crate::Rules::boat_shelters), the caller must not call
    /// this method while she is on the boat's cell.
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

    /// Returns the distance at which the given creature can still change this snorkeler's score.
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

    /// Returns how many individuals of `species` have paid this snorkeler, up to [`PAYING_PLACES`].
    #[inline]
    pub fn places_used(&self, species: usize) -> u32 {
        self.accounts[species].places_used.into()
    }

    /// Returns whether this snorkeler would earn anything by seeing a new individual of `species`.
    #[inline]
    pub fn can_pay(&self, species: usize) -> bool {
        self.tariff.stocks[species].pay(self.places_used(species)) > Points::ZERO
    }

    /// Returns whether this snorkeler would lose anything by being too close to an individual of
    /// `species`.
    #[inline]
    pub fn can_penalise(&self, species: usize) -> bool {
        self.tariff.stocks[species].penalty() > Points::ZERO
            && (self.tariff.rules.penalises_every_minute() || !self.accounts[species].penalised)
    }

    /// Returns the total happiness that this snorkeler has earned from sightings.
    pub fn earned(&self) -> Points {
        self.earned
    }

    /// Returns the total of this snorkeler's danger penalties, as a positive amount.
    pub fn penalties(&self) -> Points {
        self.penalties
    }

    /// Returns this snorkeler's earnings minus her danger penalties. A ledger does not include the
    /// rescue penalty.
    pub fn total(&self) -> Points {
        self.earned - self.penalties
    }

    /// Locates a creature in the bit set `seen`. Returns the index of its word, and the mask of its
    /// bit.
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
