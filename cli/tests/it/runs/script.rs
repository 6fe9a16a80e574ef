//! `isnork tune --objective`.

use std::fs;

use super::{assert_same, column, folder_with, run};

const SPACE: &str =
    "[[parameters]]\nname = 'x'\nkind = 'integer'\nlow = 0\nhigh = 20\ndefault = 2\n";
/// Called with `--seed K --instance N --x X`. Its least is at `x = N`, and it fails above 17.
const SCRIPT: &str = r#"
[ "$1 $3 $5" = "--seed --instance --x" ] || exit 9
[ "$6" -le 17 ] || { echo too large >&2; exit 3; }
echo working
echo $(( ($6 - $4) * ($6 - $4) + ($2 + $6) % 3 ))
"#;
const TUNE: &str =
    "isnork tune --objective 'sh cost.sh' --space space.toml --instances all.txt --minimise";

fn folder() -> tempfile::TempDir {
    let instances = "# Sizes\r\n11\r\n\r\n13\r\n";
    folder_with(&[
        ("space.toml", SPACE),
        ("cost.sh", SCRIPT),
        ("all.txt", instances),
    ])
}

#[test]
fn a_script_is_tuned_past_its_failures_and_resumes() {
    let folder = folder();
    let folder = folder.path();
    let said = run(folder, &format!("{TUNE} --budget 400 --out calm"), 0);
    let best = fs::read_to_string(folder.join("calm/best.toml")).unwrap();
    assert!(
        best.contains("\nx = 12\n") && said.contains("--x 12"),
        "{said}"
    );
    let cells = |name| column(&folder.join("calm/trials.csv"), name);
    let failed = cells("failure")
        .iter()
        .position(|it| it.contains("too large"));
    run(folder, &cells("reproduce")[failed.unwrap()], 3);

    run(
        folder,
        &format!("{TUNE} --budget 150 --threads 1 --out rough"),
        0,
    );
    run(folder, "isnork tune --out rough --resume --budget 400", 0);
    assert_same(folder, &["best.toml", "trials.csv", "curves.csv"]);
    let edited = "echo >> cost.sh && isnork tune --out rough --resume --budget 500";
    assert!(run(folder, edited, 2).contains("cost.sh"));
}

#[test]
fn mistakes_name_their_cause() {
    let folder = folder();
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
        let output = super::shell(folder.path(), &format!("isnork tune {options}")).output();
        let output = output.unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && said.contains(message),
            "{options}: {said}"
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
    let folder = folder_with(&[("space.toml", space), ("gain.sh", script)]);
    let tune = "isnork tune --objective 'sh gain.sh' --space space.toml --budget 60";
    let line =
        format!("{tune} --out first && {tune} --from first --bounds tabu.size=1..50 --out second");
    run(folder.path(), &line, 0);
    for (name, size) in [("first", 1000), ("second", 50)] {
        let run = folder.path().join(name);
        assert!(
            column(&run.join("trials.csv"), "failure")
                .iter()
                .all(String::is_empty)
        );
        let best = fs::read_to_string(run.join("best.toml")).unwrap();
        assert!(best.contains(&format!("= {size}\n")), "{best}");
    }
}
