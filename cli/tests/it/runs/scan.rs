//! Tests of `isnork scan`.

use super::{column, sh, sh_exits};
use crate::support::{BAD_INPUT, Folder};

const SEA: &str = "--strategy sweep --board kraken,lagoon -d 12 -n 1";

#[test]
fn each_point_is_what_a_tournament_gives() {
    let folder = &Folder::new();
    let vary = "--vary return_margin=0,60 --vary danger_radius=2..2.5";
    sh(
        folder,
        &format!("isnork scan {SEA} {vary} --seeds 2 --out map"),
    );
    sh(folder, "isnork scan --out map --resume --seeds 4");
    let cells = |name| column(&folder.join("map/scan.csv"), name);
    assert_eq!(cells("board"), [["kraken"; 12], ["lagoon"; 12]].concat());
    assert_eq!(cells("return_margin")[..12], [["0"; 6], ["60"; 6]].concat());
    assert_eq!(cells("danger_radius")[..3], ["2", "2.1", "2.2"]);

    let point = "--set return_margin=60 --set danger_radius=2.1";
    sh(
        folder,
        &format!("isnork tournament {SEA} {point} --seeds 4 --out one"),
    );
    // That point is the eighth of the 2 × 6 that were scanned.
    for name in ["share", "share_low", "share_high"] {
        assert_eq!(
            column(&folder.join("map/overall.csv"), name)[7],
            column(&folder.join("one/summary.csv"), name)[0]
        );
    }
    sh(
        folder,
        "mv map/scan.csv . && isnork report map && cmp scan.csv map/scan.csv",
    );
}

#[test]
fn a_slope_is_told_from_a_flat_curve() {
    let folder = Folder::new();
    let scan = |board: &str| {
        let options = "--strategy sweep -d 15 -n 1 --vary danger_radius --seeds 60";
        sh(&folder, &format!("isnork scan {options} --board {board}"))
    };
    let (dangerous, safe) = (scan("kraken"), scan("lagoon"));
    assert!(dangerous.contains("Best at danger_radius"), "{dangerous}");
    assert!(safe.contains("Flat"), "{safe}");
}

#[test]
fn mistakes_name_their_cause() {
    let folder = Folder::new();
    for (options, message) in [
        ("", "name one or two parameters"),
        ("--vary cation", "did you mean `caution`"),
        ("--vary caution --vary caution=1", "varied twice"),
        ("--vary caution --vary inwards --vary wall_gap", "not 3"),
    ] {
        let printed = sh_exits(&folder, BAD_INPUT, &format!("isnork scan {SEA} {options}"));
        assert!(printed.contains(message), "{options}: {printed}");
    }
}
