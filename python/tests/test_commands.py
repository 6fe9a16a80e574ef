"""The calls against the command."""

import html
import json
import pickle
from pathlib import Path
from typing import Any

import isnork
import numpy as np
import pandas as pd
import pytest
from conftest import Command, assert_same_files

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
def test_a_dive_is_the_commands(command: Command, line: str, options: Any) -> None:
    printed = json.loads(command(f"dive {line} --json --replay dive.html").stdout)
    dive = pickle.loads(pickle.dumps(isnork.dive(**options)))
    assert {name: getattr(dive, name) for name in printed} == printed
    assert dive.replay.html.encode() == Path("dive.html").read_bytes()
    assert f'srcdoc="{html.escape(dive.replay.html)}"' in dive._repr_html_()


def test_a_tournament_is_the_commands(command: Command, capfd: Any) -> None:
    line = "--strategy random,idle --entry=-1=sweep -d 8 -n 1,2 --seeds 4"
    printed = command(f"tournament {line} --out typed").stdout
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
    assert_same_files("typed", result.folder, "dives.csv", "summary.csv")
    assert str(result).replace("runs/tournament-1", "typed") == printed.rstrip()
    assert list(result.shares) == ["-1", "idle", "random"]
    assert html.escape(result.report) in result._repr_html_()

    dives, expected = pd.DataFrame(result.dives), pd.read_csv("typed/dives.csv")
    numbers = ["n", "seed", "score", "ceiling"]
    pd.testing.assert_frame_equal(dives[numbers], expected[numbers])
    assert result.dives.to_pandas().equals(dives)


def test_tuning_is_the_commands(command: Command) -> None:
    line = "--only danger_radius,return_margin --bounds return_margin=5..40 --budget 60"
    command(f"tune --strategy sweep -d 8 -n 2 {line} --out typed")
    tuning = isnork.tune(
        strategy="sweep",
        only=["danger_radius", "return_margin"],
        bounds={"return_margin": (5, 40)},
        budget=60,
        **SMALL,
    )
    assert_same_files("typed", tuning.folder, "best.toml", "trials.csv", "summary.json")
    dive = isnork.dive(strategy="sweep", params=tuning, **SMALL)
    assert dive.parameters == tuning.best


def test_a_scan_is_the_commands(command: Command) -> None:
    line = "--vary danger_radius=2,3 --vary return_margin=4..6 --seeds 2"
    command(f"scan --strategy sweep -d 8 -n 2 {line} --out typed")
    vary = {"danger_radius": [2, 3], "return_margin": "4..6"}
    scan = isnork.scan(strategy="sweep", vary=vary, seeds=2, **SMALL)
    assert_same_files("typed", scan.folder, "scan.csv")
    assert scan.points.column("return_margin") == [4, 5, 6] * 2
    assert True in scan.overall.column("as_good_as_best")


def test_a_result_outlives_its_folders_next_run() -> None:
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
        ("dive --boord=reef", {"boord": "reef"}),
        ("dive --board=missing.csv", {"board": "missing.csv"}),
        ("dive -n=0", {"n": 0}),
        ("dive -n=-1", {"n": -1}),
        ("dive -n=1 -n=2", {"n": [1, 2]}),
        ("dive -r=nan", {"r": float("nan")}),
        (f"dive --seed={2**64}", {"seed": 2**64}),
        ("dive --strategy=pid", {"strategy": "pid"}),
        ("dive --strategy=python:lost.py", {"strategy": "python:lost.py"}),
        ("dive --set=margin=3", {"set": {"margin": 3}}),
        ("tournament --seeds=0", {"seeds": 0}),
        ("tune --time=3", {"time": 3}),
        ("tune --budget=1", {"budget": 1}),
        ("scan", {}),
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
        ({"n": []}, "n= is empty"),
        ({"params": {"a": 1}}, "a dict goes in set="),
        ({"strategy": print}, "is no strategy"),
        ({"strategy": dict}, "has no method act"),
        ({"strategy": json}, "has no class `Snorkeler`"),
        ({"board": "a\0\udcff"}, "a.*"),
        ({"help": True}, "Play one dive"),
    ],
)
def test_what_only_python_can_give_is_refused(options: Any, message: str) -> None:
    with pytest.raises(isnork.InputError, match=message):
        isnork.dive(**options)
