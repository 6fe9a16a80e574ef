//! Checks the properties that must hold for any sequence of sightings.

use proptest::prelude::*;
use scoring::{Interest, Ledger, Points, Rules, Stock, Tariff};

/// The arguments of one call to `Ledger::see`.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    species: usize,
    id: u32,
    too_close: bool,
}

/// The number of species in a generated tariff.
const SPECIES: usize = 4;
/// The number of individuals in each of those species.
const COUNT: u32 = 6;

fn tariff() -> impl Strategy<Value = Tariff> {
    let rules = prop::sample::select(Rules::ALL);
    let stock = (0..2000_u32, any::<bool>())
        .prop_map(|(happiness, dangerous)| Stock::new(happiness, dangerous, COUNT));
    let stocks = prop::collection::vec(stock, SPECIES);
    (rules, stocks).prop_map(|(rules, stocks)| Tariff::new(rules, stocks))
}

fn sightings() -> impl Strategy<Value = Vec<Sighting>> {
    let sighting =
        (0..SPECIES, 0..COUNT, any::<bool>()).prop_map(|(species, id, too_close)| Sighting {
            species,
            id,
            too_close,
        });
    prop::collection::vec(sighting, 0..60)
}

/// Generates one minute's sightings in two different orders. No creature appears twice in a minute.
fn shuffled_minute() -> impl Strategy<Value = (Vec<Sighting>, Vec<Sighting>)> {
    let creatures = prop::collection::btree_map((0..SPECIES, 0..COUNT), any::<bool>(), 0..16);
    creatures.prop_flat_map(|creatures| {
        let minute: Vec<Sighting> = creatures
            .into_iter()
            .map(|((species, id), too_close)| Sighting {
                species,
                id,
                too_close,
            })
            .collect();
        (Just(minute.clone()), Just(minute).prop_shuffle())
    })
}

fn ledger_after<'a>(tariff: &'a Tariff, sightings: &[Sighting]) -> Ledger<'a> {
    let mut ledger = Ledger::new(tariff);
    for sighting in sightings {
        ledger.see(sighting.species, sighting.id, sighting.too_close);
    }
    ledger
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(512)
    })]

    #[test]
    fn nobody_beats_the_ceiling(tariff in tariff(), sightings in sightings()) {
        let ledger = ledger_after(&tariff, &sightings);
        prop_assert!(ledger.total() <= ledger.earned());
        prop_assert!(ledger.earned() <= tariff.ceiling(1));
    }

    #[test]
    fn an_individual_pays_once(tariff in tariff(), sightings in sightings()) {
        let mut ledger = ledger_after(&tariff, &sightings);
        for Sighting { species, id, .. } in sightings {
            prop_assert_eq!(ledger.see(species, id, false).earned, Points::ZERO);
        }
    }

    #[test]
    fn three_individuals_pay_less_and_less_and_a_fourth_pays_nothing(
        happiness in 0..=1_000_000_000_u32,
        ids in Just(vec![0, 1, 2, 3, 4]).prop_shuffle(),
    ) {
        let tariff = Tariff::new(Rules::Standard, [Stock::new(happiness, false, 5)]);
        let mut ledger = Ledger::new(&tariff);
        let payments: Vec<f64> = ids
            .into_iter()
            .map(|id| ledger.see(0, id, false).earned.to_f64())
            .collect();

        let expected = [1.0, 0.5, 0.25, 0.0, 0.0].map(|part| part * f64::from(happiness));
        prop_assert_eq!(payments, expected);
    }

    #[test]
    fn standard_penalises_once_per_species_and_classic_every_time(
        happiness in 1..2000_u32,
        sightings in sightings(),
    ) {
        let encounters: Vec<usize> = sightings
            .iter()
            .filter(|sighting| sighting.too_close)
            .map(|sighting| sighting.species)
            .collect();
        let species_met = (0..SPECIES).filter(|species| encounters.contains(species)).count();
        let penalty = Points::whole(2 * i64::from(happiness));

        for (rules, times) in [(Rules::Standard, species_met), (Rules::Classic, encounters.len())] {
            let tariff = Tariff::new(rules, [Stock::new(happiness, true, COUNT); SPECIES]);
            prop_assert_eq!(ledger_after(&tariff, &sightings).penalties(), penalty * times);
        }
    }

    #[test]
    fn the_order_within_a_minute_does_not_matter(
        tariff in tariff(),
        before in sightings(),
        (minute, shuffled) in shuffled_minute(),
        after in sightings(),
    ) {
        let total_with = |minute: &[Sighting]| {
            let whole_dive = [&before, minute, &after].concat();
            ledger_after(&tariff, &whole_dive).total()
        };
        prop_assert_eq!(total_with(&minute), total_with(&shuffled));
    }

    #[test]
    fn creatures_of_no_interest_can_be_skipped(tariff in tariff(), sightings in sightings()) {
        let mut skipping = Ledger::new(&tariff);
        for &Sighting { species, id, too_close } in &sightings {
            let matters = match skipping.interest(species, id) {
                Interest::InSight => true,
                Interest::TooClose => too_close,
                Interest::None => false,
            };
            if matters {
                skipping.see(species, id, too_close);
            }
        }
        prop_assert_eq!(skipping.total(), ledger_after(&tariff, &sightings).total());
    }
}

#[test]
fn under_classic_a_danger_first_seen_too_close_never_pays_and_takes_no_place() {
    let tariff = Tariff::new(Rules::Classic, [Stock::new(100, true, 4)]);
    let mut ledger = Ledger::new(&tariff);

    // Individual 0 is first seen too close, and then from a safe distance.
    ledger.see(0, 0, true);
    ledger.see(0, 0, false);
    assert_eq!(ledger.earned(), Points::ZERO);

    for id in 1..=3 {
        ledger.see(0, id, false);
    }
    assert_eq!(ledger.earned(), Points::whole(100 + 50 + 25));
}

#[test]
fn the_ceiling_follows_the_counts() {
    let ceiling = |count| {
        let tariff = Tariff::new(Rules::Standard, [Stock::new(3, false, count)]);
        tariff.ceiling(2).to_string()
    };
    assert_eq!(
        [0, 1, 2, 3, 9].map(ceiling),
        ["0", "6", "9", "10.5", "10.5"]
    );
}

#[test]
fn a_negative_fraction_of_a_point_keeps_its_sign() {
    assert_eq!(Points::from_quarters(-1).to_string(), "-0.25");
}
