//! Tests of suite files.

use std::fs;
use std::path::Path;

use isnork_files::Suite;
use isnork_snorkeler::Rules;

fn parse(text: &str) -> Suite {
    Suite::parse(text, Path::new("")).unwrap()
}

/// Describes each scenario of the suite as `BOARD RULES D R N`.
fn scenarios(suite: &Suite) -> Vec<String> {
    let mut descriptions = Vec::new();
    for (board, setting) in suite.scenarios() {
        let (d, r, n) = (setting.d(), setting.r(), setting.n());
        descriptions.push(format!("{} {} {d} {r} {n}", board.name, setting.rules()));
    }
    descriptions
}

#[test]
fn lists_give_their_cross_product_and_repeats_count_once() {
    let crossed =
        parse("boards = ['reef', 'generated:3', 'Reef']\nd = 20\nr = [2.5]\nn = [1, 2, 2.0]");
    let expected = [
        "reef standard 20 2.5 1",
        "reef standard 20 2.5 2",
        "generated:3 standard 20 2.5 1",
        "generated:3 standard 20 2.5 2",
    ];
    assert_eq!(scenarios(&crossed), expected);
    let listed = "boards = ['reef', 'generated:3']\n[[settings]]\nd = 20\nr = 2.5\nn = 1\n[[settings]]\nD = 20\nR = 2.5\nN = 2";
    assert_eq!(parse(listed), crossed);
}

#[test]
fn rules_and_penalty_are_read_and_can_be_replaced() {
    let suite = parse(
        "rules = ['Classic', 'standard']\nrescue_penalty = 5\nboards = 'reef'\nsettings = [{d = 9, r = 3, n = 1}]",
    );
    assert_eq!(
        scenarios(&suite),
        ["reef classic 9 3 1", "reef standard 9 3 1"]
    );
    assert_eq!(suite.settings()[1].rescue_penalty(), 5);
    assert_eq!(
        scenarios(&suite.with_rules(&[Rules::Standard]).unwrap()),
        ["reef standard 9 3 1"]
    );
}

#[test]
fn paths_are_relative_to_the_suite_and_names_stay_apart() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("seas")).unwrap();
    fs::write(
        folder.path().join("seas/reef.csv"),
        "name,happiness,count\nEel,5,1\n",
    )
    .unwrap();
    // The backslash, as typed on Windows, must work on every system.
    fs::write(
        folder.path().join("suite.toml"),
        "boards = ['seas\\reef.csv', 'generated:1', 'reef']\nd = 9\nr = 3\nn = 1",
    )
    .unwrap();
    let suite = Suite::open(folder.path().join("suite.toml")).unwrap();

    // The file's name clashes with the built-in `reef`, so the file is named by its path.
    assert!(Path::new(&suite.boards()[0].name).ends_with("seas/reef.csv"));
    assert_eq!(suite.boards()[0].board.species().len(), 1);
    assert_eq!(suite.boards()[2].name, "reef");
    assert_eq!(suite.warnings().count(), 1);
}

#[test]
fn mistakes_are_reported_with_their_line() {
    for (ending, words) in [
        (
            "rule = 'classic'",
            "line 2: there is no key `rule`; did you mean `rules`?",
        ),
        (
            "rules = 'clasic'",
            "line 2: there is no rule set `clasic`; did you mean `classic`?",
        ),
        (
            "d = 1001\nr = 5\nn = 1",
            "line 2: `d` is `1001`; write a whole number from 1 to 1000",
        ),
        ("d = 9\nr = 2\nn = 1", "line 3: r is 2"),
        ("d = 9\nr = 5\nn = 0", "line 4: `n` is `0`"),
        ("d = []", "line 2: `d` is empty"),
        ("d = 9\nr = 5", "no `n`"),
        (
            "settings = [\n{d = 9, r = 5},\n]",
            "line 3: this table has no `n`",
        ),
        ("settings = [\n{d = 9, r = 5, n = 1},", "cut off"),
        (
            "settings = [{d = 9, r = 5, n = 1}]\nn = 2",
            "line 3: give `settings`, or",
        ),
        (
            &format!("d = [{0}]\nr = [{0}]\nn = [{0}]", "9,".repeat(1000)),
            "at most 100000 scenarios",
        ),
    ] {
        let error =
            Suite::parse(&format!("boards = ['reef']\n{ending}"), Path::new("")).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    let error = Suite::parse("d = 9\nr = 5\nn = 1\nboards = ['wale']", Path::new("")).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("line 4: there is no board `wale`"),
        "{error}"
    );
}

#[test]
fn a_board_that_is_named_by_its_path_has_forward_slashes_on_every_system() {
    let folder = tempfile::tempdir().unwrap();
    for sea in ["north", "south"] {
        let board = format!("name,happiness,dangerous,count\n{sea},1,no,3\n");
        fs::create_dir(folder.path().join(sea)).unwrap();
        fs::write(folder.path().join(sea).join("cove.csv"), board).unwrap();
    }

    let text = "boards = ['north/cove.csv', 'south/cove.csv']\nd = 8\nr = 3\nn = 1";
    let suite = Suite::parse(text, folder.path()).unwrap();

    let renamed = &suite.boards()[1].name;
    assert!(renamed.ends_with("/south/cove.csv"), "{renamed}");
    assert!(!renamed.contains('\\'), "{renamed}");
}
