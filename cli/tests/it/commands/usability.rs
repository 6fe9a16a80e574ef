//! Tests of what users expect from any command-line tool: clear errors, help, completions, and correct
//! handling of colours and closed pipes.

use crate::support::Folder;

#[test]
fn every_command_points_a_python_class_to_the_python_package() {
    let roster = "[[entry]]\nlabel = 'mine'\nstrategy = 'python:mine.py'\n";
    let folder = Folder::with_files(&[("mine.py", ""), ("roster.toml", roster)]);
    for arguments in [
        "dive --strategy python:mine.py",
        "dive --strategy python:mine.py --sandbox",
        "tournament --strategy idle,python:mine.py",
        "tournament --entry mine=python:mine.py:Diver",
        "tournament --roster roster.toml",
        "compare idle python:mine.py",
        "tune --strategy python:mine.py",
        "scan --strategy python:mine.py --vary steps",
        "strategies python:mine.py",
        "check-player python:mine.py",
        "serve-player --strategy python:mine.py",
    ] {
        folder.assert_refused(arguments, "only the Python package can load");
    }
}

#[test]
fn bad_input_exits_with_2_and_names_the_fix() {
    let folder = Folder::with_files(&[
        ("typo.toml", "[[species]]\nname = 'Eel'\nhapiness = 5\n"),
        (
            "suite.toml",
            "boards = ['typo.toml']\nd = 9\nr = 3\nn = 1\n",
        ),
    ]);
    for (arguments, cause) in [
        ("dive --board reeef", "did you mean `reef`?"),
        (
            "dive --board typo.toml",
            "typo.toml, line 3: there is no key `hapiness`; did you mean `happiness`?",
        ),
        (
            "tune --suite suite.toml",
            "suite.toml, line 1: typo.toml, line 3:",
        ),
        ("dive --strategy swep", "did you mean `sweep`?"),
        ("tournament --strategy pod,randon", "did you mean `random`?"),
        (
            "dive --set retrun_margin=3",
            "did you mean `return_margin`?",
        ),
        ("dive --rules clasic", "a similar value exists: 'classic'"),
        ("tournamnet", "'tournament'"),
        ("dive -d 1001", "from 1 to 1000"),
        ("dive -r -3", "above 2"),
        ("tournament -r 5,NaN", "above 2"),
        ("tune -n 0", "from 1 to 1000"),
        ("tune --suite builtin -n 3", "cannot be used with"),
        (
            "tune --suite nowhere.toml",
            "there is no suite `nowhere.toml`",
        ),
        ("dive --params nowhere.toml", "nowhere.toml"),
        ("board convert reef reef.json", ".toml, .csv or .xml"),
    ] {
        let printed = folder.assert_refused(arguments, cause);
        assert_eq!(printed.stdout, "");
    }
}

#[test]
fn every_command_shows_an_example() {
    let folder = Folder::new();
    let help = folder.run("--help").stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"tune"));

    for command in commands {
        let help = folder.run(&format!("{command} --help")).stdout;
        assert!(help.contains("Example"), "{command}");
    }
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new().run(&format!("completions {shell}")).stdout;
        assert!(
            script.contains("tournament") && script.contains("rescue-penalty"),
            "{shell}"
        );
    }
}

#[test]
fn strategies_lists_bounds_and_defaults() {
    let folder = Folder::new();
    let text = folder.run("strategies").stdout;
    for name in [
        "pod:",
        "sweep:",
        "random:",
        "idle:",
        "return_margin",
        "danger_radius",
    ] {
        assert!(text.contains(name), "{name}");
    }
    let first = &folder.json("strategies sweep")["strategies"][0]["parameters"][0];
    assert!(first["low"].as_f64() < first["default"].as_f64());
}

#[test]
fn no_color_wins_over_forced_colour() {
    /// The byte with which every colour code starts.
    const ESCAPE: u8 = 0x1b;
    let folder = Folder::new();
    for arguments in ["board list", "dive --board nowhere", "--help"] {
        let is_coloured = |no_color: &str| {
            let output = folder
                .command(arguments)
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_color)
                .output()
                .unwrap();
            [output.stdout, output.stderr].concat().contains(&ESCAPE)
        };
        assert!(is_coloured("") && !is_coloured("1"), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    for arguments in [
        "board show menagerie",
        "strategies --json",
        "completions bash",
        "--help",
        "dive --strategy idle",
        "tournament --strategy idle --seeds 2 --out run",
    ] {
        // The reading end is dropped at once, so every write to the pipe fails.
        let (_, closed) = std::io::pipe().unwrap();
        let status = folder
            .command(arguments)
            .stdout(closed.try_clone().unwrap())
            .stderr(closed)
            .status()
            .unwrap();
        assert!(status.success(), "{arguments}: {status}");
    }
    assert!(folder.read("run/report.html").contains("idle"));
}

#[test]
fn two_values_for_one_parameter_are_refused() {
    for command in [
        "dive --strategy sweep --set caution=1 --set Caution=40",
        "tournament --set caution=1 --set caution=40",
        "tune --strategy sweep --set caution=1 --fix inwards,caution=40",
        "tune --strategy sweep --bounds caution=1..2 --bounds caution=3..4",
        "rendezvous play --set line_crowding=0.1 --set line_crowding=0.2",
    ] {
        Folder::new().assert_refused(command, "is given twice");
    }
}

#[test]
fn limits_in_combination_are_refused_by_name() {
    let folder = Folder::with_files(&[(
        "sea.csv",
        "name,happiness,dangerous,count\nEel,1,yes,100000\n",
    )]);
    let frames = "300120000012 ".repeat(2300);
    for (command, limit) in [
        (
            "dive --board sea.csv -d 1000 -n 1000 -r 1e9",
            "at most 20000000",
        ),
        (
            "rendezvous play --width 100 --height 100 --density 100% --replay r.html",
            "10000000",
        ),
        (
            &format!("submarines encode --slot 10 --sample-rate 96000 {frames}"),
            "4 GiB",
        ),
    ] {
        let printed = folder.assert_refused(command, limit);
        assert_eq!(printed.stdout, "");
    }
}
