//! Tests of `isnork tune --objective`, which tunes the user's own script.

use super::{assert_same, column, sh, sh_exits};
use crate::support::{BAD_INPUT, Folder};

const SPACE: &str =
    "[[parameters]]\nname = 'x'\nkind = 'integer'\nlow = 0\nhigh = 20\ndefault = 2\n";
/// A cost function, which is called with `--seed K --instance N --x X`. Its minimum is at `x = N`, and
/// it fails if `x` is above 17.
const SCRIPT: &str = r#"
[ "$1 $3 $5" = "--seed --instance --x" ] || exit 9
[ "$6" -le 17 ] || { echo too large >&2; exit 3; }
echo working
echo $(( ($6 - $4) * ($6 - $4) + ($2 + $6) % 3 ))
"#;
const TUNE: &str =
    "isnork tune --objective 'sh cost.sh' --space space.toml --instances all.txt --minimise";

/// Returns a folder with the script, its parameter space, and the instances 11 and 13.
fn folder_with_script() -> Folder {
    let instances = "# Sizes\r\n11\r\n\r\n13\r\n";
    Folder::with_files(&[
        ("space.toml", SPACE),
        ("cost.sh", SCRIPT),
        ("all.txt", instances),
    ])
}

#[test]
fn a_script_is_tuned_past_its_failures_and_resumes() {
    let folder = &folder_with_script();
    let printed = sh(folder, &format!("{TUNE} --budget 400 --out reference"));
    let best = folder.read("reference/best.toml");
    assert!(
        best.contains("\nx = 12\n") && printed.contains("--x 12"),
        "{printed}"
    );
    let cells = |name| column(&folder.join("reference/trials.csv"), name);
    let failed = cells("failure")
        .iter()
        .position(|failure| failure.contains("too large"));
    sh_exits(folder, 3, &cells("reproduce")[failed.unwrap()]);

    sh(
        folder,
        &format!("{TUNE} --budget 150 --threads 1 --out resumed"),
    );
    sh(folder, "isnork tune --out resumed --resume --budget 400");
    assert_same(folder, &["best.toml", "trials.csv", "curves.csv"]);
    let edited = "echo >> cost.sh && isnork tune --out resumed --resume --budget 500";
    assert!(sh_exits(folder, BAD_INPUT, edited).contains("cost.sh"));
}

#[test]
fn mistakes_name_their_cause() {
    let folder = folder_with_script();
    for (options, message) in [
        ("--objective 'sh cost.sh'", "needs --space"),
        ("--space space.toml", "--space is for a script"),
        (
            "--objective 'echo hello' --space space.toml",
            "not one finite number",
        ),
        ("--objective ./absent --space space.toml", "absent"),
        ("--objective true --space all.txt", "all.txt"),
        (
            "--objective 'sh -c \"sleep 9\"' --space space.toml --call-limit 0.01",
            "call limit of 0.01 s",
        ),
    ] {
        let output = folder.command(&format!("tune {options}")).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && printed.contains(message),
            "{options}: {printed}"
        );
    }
}

#[test]
fn a_script_is_passed_only_the_parameters_that_count() {
    let space = "[[parameters]]\nname = 'tabu.on'\nkind = 'boolean'\n\
        [[parameters]]\nname = 'tabu.size'\nkind = 'log_integer'\nlow = 1\nhigh = 1000\n\
        active_when = { 'tabu.on' = [true] }\n";
    let script =
        r#"case "$4 $5" in "false ") echo 0;; "true --tabu.size") echo "$6";; *) exit 9;; esac"#;
    let folder = Folder::with_files(&[("space.toml", space), ("gain.sh", script)]);
    let tune = "isnork tune --objective 'sh gain.sh' --space space.toml --budget 60";
    let line =
        format!("{tune} --out first && {tune} --from first --bounds tabu.size=1..50 --out second");
    sh(&folder, &line);
    for (name, size) in [("first", 1000), ("second", 50)] {
        let failures = column(&folder.join(name).join("trials.csv"), "failure");
        assert!(failures.iter().all(String::is_empty));
        let best = folder.read(&format!("{name}/best.toml"));
        assert!(best.contains(&format!("= {size}\n")), "{best}");
    }
}
