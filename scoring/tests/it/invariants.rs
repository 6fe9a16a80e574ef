//! What must hold of any sequence of sightings.

use proptest::prelude::*;
use scoring::{Interest, Ledger, Points, Rules, Stock, Tariff};

/// The species, the id, and whether it is too close.
type Sight = (usize, u32, bool);

const SPECIES: usize = 4;
const COUNT: u32 = 6;

fn tariff() -> impl Strategy<Value = Tariff> {
    let stock = (0..2000_u32, any::<bool>())
        .prop_map(|(happiness, dangerous)| Stock::new(happiness, dangerous, COUNT));
    (
        prop::sample::select(Rules::ALL),
        prop::collection::vec(stock, SPECIES),
    )
        .prop_map(|(rules, stocks)| Tariff::new(rules, stocks))
}

fn sights() -> impl Strategy<Value = Vec<Sight>> {
    prop::collection::vec((0..SPECIES, 0..COUNT, any::<bool>()), 0..60)
}

/// One minute's sightings, which have no creature twice, in two orders.
fn shuffled_minute() -> impl Strategy<Value = (Vec<Sight>, Vec<Sight>)> {
    prop::collection::btree_map((0..SPECIES, 0..COUNT), any::<bool>(), 0..16).prop_flat_map(
        |seen| {
            let minute: Vec<Sight> = seen
                .into_iter()
                .map(|((species, id), close)| (species, id, close))
                .collect();
            (Just(minute.clone()), Just(minute).prop_shuffle())
        },
    )
}

fn ledger_after<'a>(tariff: &'a Tariff, sights: &[Sight]) -> Ledger<'a> {
    let mut ledger = Ledger::new(tariff);
    for &(species, id, too_close) in sights {
        ledger.see(species, id, too_close);
    }
    ledger
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(512) })]

    #[test]
    fn nobody_beats_the_ceiling(tariff in tariff(), sights in sights()) {
        let ledger = ledger_after(&tariff, &sights);
        prop_assert!(ledger.total() <= ledger.earned() && ledger.earned() <= tariff.ceiling(1));
    }

    #[test]
    fn an_individual_pays_once(tariff in tariff(), sights in sights()) {
        let mut ledger = ledger_after(&tariff, &sights);
        for (species, id, _) in sights {
            prop_assert_eq!(ledger.see(species, id, false).earned, Points::ZERO);
        }
    }

    #[test]
    fn three_pay_less_and_less_and_a_fourth_nothing(happiness in 0..=1_000_000_000_u32, ids in Just(vec![0, 1, 2, 3, 4]).prop_shuffle()) {
        let tariff = Tariff::new(Rules::Standard, [Stock::new(happiness, false, 5)]);
        let mut ledger = Ledger::new(&tariff);
        let pay: Vec<f64> = ids.into_iter().map(|id| ledger.see(0, id, false).earned.to_f64()).collect();
        prop_assert_eq!(pay, [1.0, 0.5, 0.25, 0.0, 0.0].map(|share| share * f64::from(happiness)));
    }

    #[test]
    fn standard_penalises_once_per_species_and_classic_every_time(happiness in 1..2000_u32, sights in sights()) {
        let close: Vec<usize> = sights.iter().filter(|sight| sight.2).map(|sight| sight.0).collect();
        let species_met = (0..SPECIES).filter(|species| close.contains(species)).count();
        for (rules, times) in [(Rules::Standard, species_met), (Rules::Classic, close.len())] {
            let tariff = Tariff::new(rules, [Stock::new(happiness, true, COUNT); SPECIES]);
            prop_assert_eq!(ledger_after(&tariff, &sights).penalties(), Points::whole(2 * i64::from(happiness)) * times);
        }
    }

    #[test]
    fn the_order_within_a_minute_does_not_matter(tariff in tariff(), before in sights(), (one, other) in shuffled_minute(), after in sights()) {
        let total = |minute: &[Sight]| ledger_after(&tariff, &[&before, minute, &after].concat()).total();
        prop_assert_eq!(total(&one), total(&other));
    }

    #[test]
    fn creatures_of_no_interest_can_be_skipped(tariff in tariff(), sights in sights()) {
        let mut skipping = Ledger::new(&tariff);
        for &(species, id, too_close) in &sights {
            let interest = skipping.interest(species, id);
            if interest == Interest::InSight || interest == Interest::TooClose && too_close {
                skipping.see(species, id, too_close);
            }
        }
        prop_assert_eq!(skipping.total(), ledger_after(&tariff, &sights).total());
    }
}

#[test]
fn under_classic_a_danger_first_seen_too_close_never_pays_and_takes_no_place() {
    let tariff = Tariff::new(Rules::Classic, [Stock::new(100, true, 4)]);
    let sights = [
        (0, 0, true),
        (0, 0, false),
        (0, 1, false),
        (0, 2, false),
        (0, 3, false),
    ];
    assert_eq!(ledger_after(&tariff, &sights[..2]).earned(), Points::ZERO);
    assert_eq!(ledger_after(&tariff, &sights).earned(), Points::whole(175));
}

#[test]
fn the_ceiling_follows_the_counts() {
    let ceiling = |count| {
        Tariff::new(Rules::Standard, [Stock::new(3, false, count)])
            .ceiling(2)
            .to_string()
    };
    assert_eq!(
        [0, 1, 2, 3, 9].map(ceiling),
        ["0", "6", "9", "10.5", "10.5"]
    );
    assert_eq!(Points::from_quarters(-1).to_string(), "-0.25");
}
