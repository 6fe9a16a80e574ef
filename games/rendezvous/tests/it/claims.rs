//! Tests of the experiments on the student report's claims.

use isnork_rendezvous::claims::{self, Finding, Study, Verdict};

/// Tests every claim on two seeds, with this many threads.
fn findings(threads: usize) -> Vec<Finding> {
    let mut study = Study::with_threads(2, threads).unwrap();
    claims::all().map(|claim| study.test(&claim)).collect()
}

#[test]
fn every_claim_runs_alike_on_any_number_of_threads() {
    let on_one_thread = findings(1);
    assert_eq!(on_one_thread, findings(3));
    for finding in on_one_thread {
        assert!(!finding.evidence.contains("NaN"), "{finding:?}");
    }
}

#[test]
fn the_claims_that_follow_from_the_rules_hold() {
    let mut study = Study::new(16).unwrap();
    for name in [
        "mirrored-deadlock",
        "diagonal-misses",
        "all-flowers",
        "clumps-gather",
        "same-generator-walks",
    ] {
        let claim = claims::all().find(|claim| claim.name == name).unwrap();
        let finding = study.test(&claim);
        assert_eq!(
            finding.verdict,
            Verdict::Holds,
            "{name}: {}",
            finding.evidence
        );
    }
}
