"""Tests of runs whose objective is a Python function."""

import random
from pathlib import Path
from typing import Any

import isnork
import pytest
from conftest import Command, assert_same_files, unix_only

SPACE = [
    {"name": "x", "kind": "real", "low": 0, "high": 10, "default": 1},
    {"name": "mode", "kind": "choice", "labels": ["-slow", "fast"], "default": "-slow"},
]


def loss(values: Any, seed: int, size: float = 7) -> float:
    """Returns a noisy loss, which is lowest when x is `size` and the mode is "fast"."""
    random.seed(seed)
    miss: float = (values["x"] - size) ** 2 + 5 * (values["mode"] != "fast")
    return miss + random.gauss(0, 1)


def test_a_function_is_tuned_with_curves_and_a_report(command: Command) -> None:
    tuning = isnork.tune(
        objective=loss, space=SPACE, minimise=True, budget=400, out="f"
    )
    assert tuning.best == {"x": pytest.approx(7, abs=0.5), "mode": "fast"}
    # The start loses (1 - 7)^2 + 5 = 41, and the best values lose nothing.
    assert tuning.test.start - tuning.test.tuned == pytest.approx(41, abs=1)
    curves = {(row["parameter"], row["value"]): row["change"] for row in tuning.curves}
    assert abs(curves["mode", "-slow"]) == pytest.approx(5, abs=1)
    assert abs(curves["x", 10]) == pytest.approx(9, abs=3)
    assert "<svg" in tuning.report

    # The command can rebuild the results without the function.
    Path("f/curves.csv").rename("curves.csv")
    command("report f")
    assert_same_files("f", ".", "curves.csv")


@unix_only
def test_a_function_gets_the_values_that_a_script_would() -> None:
    Path("space.toml").write_text(
        "[[parameters]]\nname = 'x'\nkind = 'integer'\nlow = 0\nhigh = 9\ndefault = 1"
    )
    # The script gets the seed as $1, and the value of x as $3.
    script = "sh -c 'echo $(($3 + $1 % 3))'"

    def function(values: Any, seed: int) -> Any:
        return values["x"] + seed % 3

    with_script = isnork.tune(objective=script, space="space.toml", budget=50)
    with_function = isnork.tune(objective=function, space="space.toml", budget=50)
    assert with_script.trials == with_function.trials
    assert with_script.test == with_function.test


def test_instances_are_scenarios_with_features() -> None:
    instances = [{"size": 2, "name": "small"}, {"size": 8, "name": "large"}]
    Path("cases.toml").write_text(
        'x = 2\nmode = "fast"\n[[case]]\nwhen = "size > 5"\nx = 8'
    )
    scan = isnork.scan(
        objective=lambda values, seed, instance: abs(values["x"] - instance["size"]),
        space=SPACE,
        instances=instances,
        params="cases.toml",
        vary="mode",
        seeds=2,
    )
    assert scan.points.column("instance")[::2] == [
        repr(instance) for instance in instances
    ]
    assert scan.dives.column("value") == [0] * 8


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        (lambda values, seed: values["y"], "KeyError: 'y'"),
        (lambda values, seed: None, "it returned None, where a number is due"),
    ],
)
def test_a_failed_call_says_why_and_how_to_repeat_it(
    objective: Any, message: str
) -> None:
    with pytest.warns(isnork.IsnorkWarning, match=message):
        result = isnork.tournament(objective=objective, space=SPACE, seeds=1)
    assert result.dives[0]["reproduce"] == '<lambda>({"x": 1.0, "mode": "-slow"}, 1)'


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"space": None}, "needs space="),
        ({"space": [{"name": "x", "kind": "rael"}]}, "unknown variant `rael`"),
        ({"space": [{"name": print}]}, "cannot be declared"),
        ({"instances": "file.txt"}, "instances= is a list"),
        ({"objective": lambda values: 0}, r"must take \(values, seed\)"),
        ({"board": "reef"}, "board= does not apply"),
    ],
)
def test_bad_input_is_refused(options: Any, message: str) -> None:
    with pytest.raises(isnork.InputError, match=message):
        isnork.tune(**{"objective": loss, "space": SPACE, **options})


def test_a_resume_needs_the_function_its_space_and_its_instances_again() -> None:
    needed: dict[str, Any] = {"objective": loss, "space": SPACE, "instances": [2, 8]}
    isnork.tune(**needed, minimise=True, budget=60, out="part")

    for left_out in needed:
        others = {name: value for name, value in needed.items() if name != left_out}
        with pytest.raises(isnork.InputError):
            isnork.tune(**others, budget=80, out="part", resume=True)

    # The other options, such as `minimise`, come from the folder.
    isnork.tune(**needed, budget=80, out="part", resume=True)
    isnork.tune(**needed, minimise=True, budget=80, out="whole")
    assert_same_files("part", "whole", "trials.csv")


def test_choices_keep_their_types() -> None:
    labels = ["010", "1e3", 8, 0.5, None, False]
    space: Any = [
        {"name": "k", "kind": "choice", "labels": labels, "default": None},
        {"name": "x", "kind": "real", "low": 0, "high": 1, "active_when": {"k": [8]}},
    ]
    for best in ("010", 8):

        def objective(values: Any, seed: int, best: object = best) -> float:
            assert ("x" in values) == (values["k"] == 8)
            return float(repr(values["k"]) == repr(best))

        tuning = isnork.tune(objective=objective, space=space, budget=100)
        for run in (tuning, isnork.load(tuning.folder)):
            assert isinstance(run, isnork.Tuning)
            # Comparing reprs also compares types, so 8 does not match 8.0 or "8".
            assert repr(run.best["k"]) == repr(best)
            assert set(map(repr, run.trials.column("k"))) == set(map(repr, labels))
            shown = [row["value"] for row in run.curves if row["parameter"] == "k"]
            assert repr(shown) == repr(labels)


def test_a_class_gets_its_choices_as_they_were_declared() -> None:
    class Chooser:
        PARAMETERS = ({"name": "step", "kind": "choice", "labels": [None, "N"]},)

        def __init__(self, dive: Any) -> None:
            self.step = dive["parameters"]["step"]

        def act(self, turn: Any) -> Any:
            return {"step": self.step} if turn["can_step"] else {}

    assert isnork.dive(strategy=Chooser, n=1).parameters == {"step": None}
    scan = isnork.scan(strategy=Chooser, vary={"step": [None, "N"]}, n=1, seeds=1)
    assert scan.overall.column("step") == [None, "N"]
    assert scan.dives.column("stranded") == [0, 1]
