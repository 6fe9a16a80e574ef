"""Tests that the package's functions do the same as the `isnork` command."""

import html
import inspect
import json
import pickle
import re
import shutil
from pathlib import Path
from typing import Any

import isnork
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, Command, assert_same_files

SMALL: dict[str, Any] = {"d": 8, "n": 2}


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("", {}),
        (
            """--board kraken -n 3 -r 3.5 --seed 9 --rules classic --rescue-penalty 5
            --mute --strategy sweep --set danger_radius=4""",
            {
                "board": Path("kraken"),
                "n": np.int64(3),
                "r": 3.5,
                "seed": 9,
                "rules": "classic",
                "rescue_penalty": 5,
                "mute": True,
                "strategy": "sweep",
                "set": {"danger_radius": 4},
                "params": None,
                "open": False,
            },
        ),
    ],
)
def test_dive_matches_the_command(command: Command, line: str, options: Any) -> None:
    printed = json.loads(command(f"dive {line} --json --replay dive.html").stdout)
    # A dive must survive pickling, so that it can pass between processes.
    dive = pickle.loads(pickle.dumps(isnork.dive(**options)))
    assert {name: getattr(dive, name) for name in printed} == printed
    assert dive.replay.html.encode() == Path("dive.html").read_bytes()
    assert f'srcdoc="{html.escape(dive.replay.html)}"' in dive._repr_html_()


def test_tournament_matches_the_command(command: Command, capfd: Any) -> None:
    line = "--strategy random,idle --entry=-1=sweep -d 8 -n 1,2 --seeds 4"
    printed = command(f"tournament {line} --out from-command").stdout
    result = isnork.tournament(
        strategy=["random", "idle"],
        entry={"-1": "sweep"},
        d=8,
        n=range(1, 3),
        seeds=4,
        quiet=True,
    )
    assert capfd.readouterr() == ("", "")
    assert result.folder == Path("runs/tournament-1").absolute()
    assert_same_files("from-command", result.folder, "dives.csv", "summary.csv")
    text = re.sub(r"runs[/\\]tournament-1", "from-command", str(result))
    assert text == printed.rstrip()
    assert list(result.shares) == ["-1", "idle", "random"]
    assert html.escape(result.report) in result._repr_html_()

    dives = pd.DataFrame(result.dives)
    expected = pd.read_csv("from-command/dives.csv")
    numbers = ["n", "seed", "score", "ceiling"]
    pd.testing.assert_frame_equal(dives[numbers], expected[numbers])
    assert result.dives.to_pandas().equals(dives)


def test_tune_matches_the_command(command: Command) -> None:
    line = "--only danger_radius,return_margin --bounds return_margin=5..40 --budget 60"
    command(f"tune --strategy sweep -d 8 -n 2 {line} --out from-command")
    tuning = isnork.tune(
        strategy="sweep",
        only=["danger_radius", "return_margin"],
        bounds={"return_margin": (5, 40)},
        budget=60,
        **SMALL,
    )
    assert_same_files(
        "from-command", tuning.folder, "best.toml", "trials.csv", "summary.json"
    )
    dive = isnork.dive(strategy="sweep", params=tuning, **SMALL)
    assert dive.parameters == tuning.best


def test_scan_matches_the_command(command: Command) -> None:
    line = "--vary danger_radius=2,3 --vary return_margin=4..6 --seeds 2"
    command(f"scan --strategy sweep -d 8 -n 2 {line} --out from-command")
    vary = {"danger_radius": [2, 3], "return_margin": "4..6"}
    scan = isnork.scan(strategy="sweep", vary=vary, seeds=2, **SMALL)
    assert_same_files("from-command", scan.folder, "scan.csv")
    assert scan.points.column("return_margin") == [4, 5, 6] * 2
    assert True in scan.overall.column("as_good_as_best")


def test_a_result_stays_the_same_when_its_run_is_extended() -> None:
    first = isnork.tournament(strategy="idle", seeds=2, out="run", **SMALL)
    second = isnork.tournament(seeds=3, out="run", resume=True)
    assert (len(first.dives), len(second.dives)) == (2, 3)


def test_strategies_lists_the_parameters() -> None:
    listed = isnork.strategies(rules="classic")
    assert "danger_radius" in listed["sweep"].column("name")
    assert listed["idle"] == []


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("dive --board=missing.csv", {"board": "missing.csv"}),
        ("dive -n=0", {"n": 0}),
        ("dive --strategy=pid", {"strategy": "pid"}),
        ("dive --strategy=python:lost.py", {"strategy": "python:lost.py"}),
        ("tune --budget=1", {"budget": 1}),
    ],
)
def test_bad_input_has_the_commands_message(
    command: Command, line: str, options: Any
) -> None:
    printed = command(line, code=2).stderr.replace("\n\n", "\n")
    with pytest.raises(isnork.InputError) as raised:
        getattr(isnork, line.split()[0])(**options)
    assert printed.startswith(f"error: {raised.value}\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"boord": "reef"}, "no keyword `boord`; did you mean `board`"),
        ({"n": -1}, "n=-1: invalid value"),
        ({"n": [1, 2]}, r"n=\[1,2\]: invalid type"),
        ({"r": float("nan")}, "r=: Out of range"),
        ({"seed": 2**64}, "seed=.*expected u64"),
        ({"params": {"a": 1}}, "a dict goes in set="),
        ({"strategy": print}, "is no strategy"),
        ({"strategy": dict}, "has no method act"),
        ({"strategy": json}, "has no class `Snorkeler`"),
        ({"board": "a\0\udcff"}, "surrogate|hex"),
    ],
)
def test_bad_keywords_that_no_command_line_could_express_are_refused(
    options: Any, message: str
) -> None:
    with pytest.raises(isnork.InputError, match=message):
        isnork.dive(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": []}, "n= is empty"),
        ({"seeds": 0}, "at least one seed"),
        ({"threads": 0}, "threads= must be from 1"),
        ({"force": True, "resume": True}, "force= cannot be used with resume="),
        ({"failed_as": "nought"}, "give played-out, so-far, last, ignored, worst"),
    ],
)
def test_a_runs_keywords_are_checked(options: Any, message: str) -> None:
    with pytest.raises(isnork.InputError, match=message):
        isnork.tournament(**options)


@pytest.mark.parametrize(
    "name", ["dive", "tournament", "compare", "tune", "scan", "strategies"]
)
def test_every_option_is_a_keyword(command: Command, name: str) -> None:
    help_text = command(f"{name} -h").stdout
    listed = re.findall(r"^ {2,6}--?([\w-]+)", help_text, re.MULTILINE)
    options = {option.replace("-", "_") for option in listed}
    # `-h` and `--json` only print. `--check` makes no run, so it has its own function.
    options -= {"h", "json", "check"}

    parameters = inspect.signature(getattr(isnork, name)).parameters
    keywords = {parameter.removesuffix("_") for parameter in parameters}
    # On the command line, these are positional arguments.
    keywords -= {"names", "old", "new"}
    # Only Python can pass a function.
    keywords -= {"callback"}

    assert keywords == options


def test_numpy_scalars_work_as_the_values_of_keywords() -> None:
    def scan_with(whole: type, real: type, switch: type) -> isnork.Scan:
        return isnork.scan(
            strategy="sweep",
            d=whole(8),
            n=[whole(2)],
            r=real(2.5),
            mute=switch(False),
            seeds=whole(2),
            set={"inwards": switch(True)},
            vary={"caution": [real(0.5), real(2)]},
        )

    with_builtins = scan_with(int, float, bool)
    with_numpy = scan_with(np.uint8, np.float32, np.bool_)
    assert with_builtins.dives == with_numpy.dives


def modification_times(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_load_returns_the_original_results_and_changes_no_file() -> None:
    for run in (
        isnork.tournament(strategy=["idle", "sweep"], seeds=2, handouts=True, **SMALL),
        isnork.scan(strategy="sweep", vary="inwards", seeds=2, **SMALL),
        isnork.tune(strategy="sweep", budget=60, **SMALL),
    ):
        times = modification_times(run.folder)
        loaded = isnork.load(run.folder)
        assert times == modification_times(run.folder)
        assert (type(loaded), loaded.folder) == (type(run), run.folder)
        assert loaded.text.split("\n\n")[:2] == run.text.split("\n\n")[:2]
        for file in run.folder.glob("*.csv"):
            assert loaded.table(file.stem) == run.table(file.stem)


@pytest.mark.filterwarnings("ignore::isnork.IsnorkWarning")
def test_load_opens_every_run_of_a_release() -> None:
    shutil.copytree(ROOT / "cli/tests/released/stored", ".", dirs_exist_ok=True)
    for folder in Path("runs").iterdir():
        run = isnork.load(folder)
        assert run.is_finished != folder.name.endswith("-killed")
        if isinstance(run, isnork.Tuning):
            assert run.best
            assert (run.test is not None) == run.is_finished
            # A run may have been killed before it saved a dive.
            assert run.trials or not run.is_finished
        else:
            assert run.dives or not run.is_finished
    with pytest.raises(isnork.InputError, match="holds no run"):
        isnork.load("boards")


def test_compare_gives_a_verdict_and_loads_again() -> None:
    comparison = isnork.compare("idle", "sweep", board="lagoon", n=2, out="run")
    assert (comparison.verdict, comparison.gain_low > 0) == ("better", True)
    assert {row["strategy"] for row in comparison.losses} == {"old", "new"}
    assert isnork.load("run").summary == comparison.summary
    with pytest.raises(isnork.RunError, match="worse"):
        isnork.compare("sweep", "idle", board="lagoon", n=2, fail_if_worse=True)


def test_a_roster_does_not_run_a_class_in_this_process_unless_it_is_trusted() -> None:
    Path("roster.toml").write_text(
        "[[entry]]\nlabel = 'a'\nstrategy = 'python:lost.py'"
    )
    with pytest.raises(isnork.InputError, match="cannot be confined"):
        isnork.tournament(roster="roster.toml")
    (row,) = isnork.check(roster="roster.toml", no_sandbox=True)
    assert "lost.py" in row["problems"][0]
