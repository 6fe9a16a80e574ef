//! Tests of `isnork dive`.

use crate::support::Folder;

#[test]
fn the_parts_add_up_to_the_score() {
    let dive =
        Folder::new().json("dive --strategy random -n 3 --rescue-penalty 70 --rules classic");
    let [score, earned, danger, rescue, stranded] =
        ["score", "earned", "danger", "rescue", "stranded"].map(|key| dive[key].as_f64().unwrap());
    assert_eq!(score, earned - danger - rescue);
    assert!(stranded > 0.0);
    assert_eq!(rescue, 70.0 * stranded);
    assert_eq!(dive["rules"], "classic");
}

#[test]
fn set_wins_over_the_parameter_file() {
    let folder = Folder::with_files(&[("mine.toml", "return_margin = 30\ndanger_radius = 4\n")]);
    let dive = folder.json("dive --strategy sweep --set return_margin=40 --params mine.toml");
    assert_eq!(dive["parameters"]["return_margin"], 40);
    assert_eq!(dive["parameters"]["danger_radius"], 4.0);
}

#[test]
fn creatures_do_not_depend_on_the_team_and_mute_drops_letters() {
    let folder = Folder::new();
    let trace = |options: &str| {
        folder.run(&format!(
            "dive --board kraken -d 12 --trace trace.csv {options}"
        ));
        folder.read("trace.csv")
    };
    let creatures = |text: &str| {
        text.lines()
            .filter(|line| line.contains(",creature,"))
            .collect::<String>()
    };
    // The letter is the last column of a trace.
    let has_letters = |text: &str| text.lines().skip(1).any(|line| !line.ends_with(','));

    let talking = trace("-n 3");
    let muted = trace("-n 3 --mute");
    let idle = trace("-n 1 -r 9 --strategy idle");
    assert_eq!(creatures(&talking), creatures(&idle));
    assert!(has_letters(&talking) && !has_letters(&muted));
}

#[test]
fn a_trace_and_a_replay_come_from_one_dive() {
    let folder = Folder::new();
    let recorded = folder.json("dive -n 2 --strategy sweep --trace a.csv --replay a.html");
    assert_eq!(recorded, folder.json("dive -n 2 --strategy sweep"));
    assert!(folder.read("a.html").contains("sweep on reef"));
    assert!(folder.read("a.csv").contains("\n480,snorkeler,1,,0,0,\n"));
}

#[test]
fn an_input_is_never_overwritten() {
    const BOARD: &str = "name,happiness,count\nEel,1,1\n";
    let folder = Folder::with_files(&[("sea.csv", BOARD)]);
    for arguments in [
        "dive --board sea.csv --trace ./sea.csv",
        "board edit sea.csv --out sea.csv --no-open",
        "board convert sea.csv sea.csv",
    ] {
        folder.assert_refused(arguments, "write to another file");
    }
    assert_eq!(folder.read("sea.csv"), BOARD);
}
