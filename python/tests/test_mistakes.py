"""Tests of an objective that has a mistake in its code."""

import itertools
import time
from pathlib import Path
from typing import Any

import isnork
import pytest
from conftest import assert_same_files

SPACE = [{"name": "x", "kind": "real", "low": 0, "high": 10, "default": 1}]


class Objective:
    """An objective that runs its `mistake` first, for as long as it has one."""

    def __init__(self, mistake: str = "") -> None:
        self.mistake = mistake
        self.calls = 0

    def __call__(self, values: Any, seed: int) -> Any:
        self.calls += 1
        exec(self.mistake, {"values": values, "time": time, "calls": self.calls})  # noqa: S102
        return values["x"] + seed % 3


@pytest.mark.parametrize(
    ("mistake", "kind"),
    [
        ("vaules", NameError),
        ("values['x'] + 'a'", TypeError),
        ("values.x", AttributeError),
        ("values['y']", KeyError),
        ("import nothing_like_it", ModuleNotFoundError),
    ],
)
def test_the_first_calls_raise_the_mistake_itself(mistake: str, kind: Any) -> None:
    objective = Objective(mistake)
    with pytest.raises(kind) as raised:
        isnork.tune(objective=objective, space=SPACE)
    assert objective.calls == 5
    assert "__call__" in [entry.name for entry in raised.traceback]
    assert raised.value.__context__ is None
    assert not Path("runs").exists()


def test_a_forgotten_return_is_a_mistake_too() -> None:
    with pytest.raises(isnork.InputError, match="objective=: it returned None"):
        isnork.tune(objective=lambda values, seed: None, space=SPACE)


@pytest.mark.parametrize("again", [{}, {"resume": True}])
@pytest.mark.parametrize(
    ("name", "options", "file"),
    [
        ("tune", {"budget": 60}, "trials.csv"),
        ("tune", {"budget": 60, "threads": 3}, "trials.csv"),
        ("tournament", {"seeds": 9}, "dives.csv"),
        ("scan", {"seeds": 3, "vary": {"x": [1, 2]}}, "dives.csv"),
    ],
)
@pytest.mark.filterwarnings("ignore:there is no run in")
def test_the_same_call_works_once_the_mistake_is_fixed(
    name: str, options: Any, file: str, again: Any
) -> None:
    objective = Objective("vaules")
    options = options | {"objective": objective, "space": SPACE}
    with pytest.raises(NameError):
        getattr(isnork, name)(**options, out="run")
    objective.mistake = ""
    getattr(isnork, name)(**options, **again, out="run")
    getattr(isnork, name)(**options, out="clean")
    assert_same_files("run", "clean", file)


def test_a_mistake_leaves_a_resumed_or_replaced_run_as_it_was() -> None:
    objective = Objective()
    options: Any = {"objective": objective, "space": SPACE}
    isnork.tournament(**options, seeds=2, out="run")

    # These calls are slow enough for their failures to be saved before the fifth.
    objective.mistake = "time.sleep(0.2); vaules"
    with pytest.raises(NameError):
        isnork.tournament(**options, seeds=20, out="run", resume=True)
    objective.mistake = "vaules"
    with pytest.raises(NameError):
        isnork.tournament(**options, seeds=20, out="run", force=True)

    objective.mistake = ""
    isnork.tournament(**options, seeds=20, out="run", resume=True)
    isnork.tournament(**options, seeds=20, out="clean")
    assert_same_files("run", "clean", "dives.csv")


@pytest.mark.parametrize(
    "mistake",
    [
        "if calls <= 20: raise ValueError('diverged')",
        "if calls <= 20: 1 / 0",
        "if calls <= 20: raise TypeError(calls)",
        "if calls <= 4: vaules",
        "if 1 < calls <= 20: vaules",
    ],
)
def test_other_failures_let_the_search_go_on(mistake: str) -> None:
    with pytest.warns(isnork.IsnorkWarning, match="failed in"):
        tuning = isnork.tune(objective=Objective(mistake), space=SPACE, budget=100)
    assert tuning.is_finished


def test_quick_failures_do_not_outrun_a_slow_call_that_works() -> None:
    calls = itertools.count()

    def objective(values: Any, seed: int) -> float:
        if next(calls) > 0:
            raise TypeError("quick")
        time.sleep(0.3)
        return 1.0

    with pytest.warns(isnork.IsnorkWarning, match="failed in 19 calls"):
        isnork.tournament(objective=objective, space=SPACE, seeds=20, threads=2)
