"""Tests of watching a run: the callback, the progress line, and loading it unfinished."""

import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import isnork
import numpy as np
import pytest
from conftest import Command, assert_same_files, unix_only

SPACE: Any = [
    {"name": "x", "kind": "real", "low": 0, "high": 10, "default": 1},
    {"name": "size", "kind": "choice", "labels": [8, None], "default": None},
]
RESULTS = ("trials.csv", "best.toml", "summary.json", "curves.csv", "report.html")
SOLVERS = ["model", "evolution", "particle-swarm", "nelder-mead", "annealing", "random"]


def gain(values: Any, seed: int) -> float:
    """Returns a noisy result, which is highest at x = 7 and size = 8."""
    return float(5 * (values["size"] == 8) - (values["x"] - 7) ** 2 + seed % 3)


FUNCTION: dict[str, Any] = {"objective": gain, "space": SPACE}


class Stepper:
    PARAMETERS = ({"name": "steps", "kind": "integer", "low": 0, "high": 3},)

    def __init__(self, dive: Any) -> None:
        self.plan = iter("N" * dive["parameters"]["steps"])

    def act(self, turn: Any) -> Any:
        return {"step": next(self.plan, None)} if turn["can_step"] else {}


@pytest.mark.parametrize(
    "options",
    [
        FUNCTION,
        FUNCTION | {"threads": 2},
        {"strategy": "sweep", "only": "danger_radius", "d": 8, "n": 1},
        {"strategy": Stepper, "d": 4, "n": 1},
        {"strategy": Stepper, "d": 4, "n": 1, "threads": 1},
    ],
)
def test_a_callback_that_only_watches_changes_nothing(options: Any) -> None:
    # A connection refuses to be used on any other thread.
    database = sqlite3.connect(":memory:")
    database.execute("create table batches (dives)")
    seen = []

    def watch(dives: int, best: Any) -> None:
        database.execute("insert into batches values (?)", [dives])
        seen.append([dives, list(best.values())])
        best.clear()

    watched = isnork.tune(**options, budget=80, callback=watch, out="watched")
    isnork.tune(**options, budget=80, out="plain")
    assert_same_files("watched", "plain", *RESULTS)

    search = [row["step"] for row in watched.trials if row["phase"] == "search"]
    batch_ends = [
        search.index(step) + search.count(step) for step in sorted(set(search))
    ]
    assert [dives for dives, _ in seen] == batch_ends
    # The summary has each answer too, with its choices as text.
    answers = [values[0] for _, values in watched.summary["path"][1:]]
    assert [values[0] for _, values in seen] == answers
    database.close()


@pytest.mark.parametrize("solver", SOLVERS)
def test_false_ends_the_search_and_the_run_stays_ended(
    solver: str, command: Command
) -> None:
    seen = []

    def until_300(dives: int, best: Any) -> bool:
        seen.append(dives)
        assert best["size"] in (8, None)
        return dives < 300

    options = FUNCTION | {"solver": solver, "budget": 10**9, "out": "run"}
    tuning = isnork.tune(**options, callback=until_300)
    phases = tuning.trials.column("phase")
    assert seen[-2] < 300 <= seen[-1] == phases.count("search")
    assert "test" in phases
    # A run of this size leaves a quarter of its dives to the later phases.
    assert len(phases) < 1.4 * seen[-1]
    assert (tuning.verdict, tuning.summary["search_ended_at"]) == ("improved", seen[-1])
    assert f"The callback ended the search after {seen[-1]} calls" in tuning.text

    shutil.copytree("run", "first")
    batches = len(seen)
    isnork.tune(**options, resume=True, callback=until_300)
    isnork.tune(**FUNCTION, out="run", resume=True)
    assert len(seen) == batches
    assert isnork.load("run").summary == tuning.summary
    for name in RESULTS:
        Path("run", name).unlink()
    command("report run")
    assert_same_files("run", "first", *RESULTS[:-1])


@pytest.mark.parametrize("decision", [None, 0, "", [], True, np.True_])
def test_only_false_ends_the_search(decision: object) -> None:
    tuning = isnork.tune(**FUNCTION, budget=100, callback=lambda dives, best: decision)
    assert "search_ended_at" not in tuning.summary


def test_numpys_false_ends_a_timed_run_at_its_first_batch() -> None:
    options = FUNCTION | {"time": "1h", "out": "run"}
    tuning = isnork.tune(**options, callback=lambda dives, best: np.int64(dives) < 0)
    assert tuning.is_finished
    assert len(tuning.trials) < 100
    assert isnork.tune(**options, resume=True).summary == tuning.summary


def test_a_larger_budget_continues_a_search_that_was_ended() -> None:
    isnork.tune(**FUNCTION, budget=200, out="run", callback=lambda dives, best: False)
    isnork.tune(**FUNCTION, budget=201, out="run", resume=True)
    isnork.tune(**FUNCTION, budget=201, out="whole")
    assert_same_files("run", "whole", *RESULTS)


@pytest.mark.parametrize("solver", ["model", "annealing"])
def test_a_run_that_is_interrupted_in_its_test_does_not_search_again(
    solver: str,
) -> None:
    calls_left = 10**6

    def objective(values: Any, seed: int) -> float:
        nonlocal calls_left
        calls_left -= 1
        if calls_left == 0:
            raise KeyboardInterrupt
        return gain(values, seed)

    def end_and_interrupt(dives: int, best: Any) -> bool:
        nonlocal calls_left
        if dives >= 100:
            calls_left = 8
        return dives < 100

    options = {"objective": objective, "space": SPACE, "solver": solver, "budget": 5000}
    with pytest.raises(KeyboardInterrupt):
        isnork.tune(**options, out="part", callback=end_and_interrupt)
    isnork.tune(**options, out="part", resume=True)
    isnork.tune(**options, out="whole", callback=lambda dives, best: dives < 100)
    assert_same_files("part", "whole", *RESULTS)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "error", [OSError("disk"), KeyboardInterrupt(), isnork.InputError("mine")]
)
def test_an_exception_in_the_callback_is_raised_and_the_run_resumes(
    error: BaseException, threads: int, capsys: Any
) -> None:
    seen = []

    def fail_once(dives: int, best: Any) -> None:
        seen.append(dives)
        if len(seen) == 2:
            raise error

    options = FUNCTION | {"threads": threads, "budget": 150, "callback": fail_once}
    with pytest.raises(type(error)) as raised:
        isnork.tune(**options, out="part")
    assert raised.value is error
    assert raised.traceback[-1].name == "fail_once"
    advice = "isnork.tune(out='part', resume=True) with the same objective=, space= and"
    assert advice in capsys.readouterr().err

    isnork.tune(**options, out="part", resume=True)
    # The batch on which the callback failed is reported again, and no earlier one.
    assert seen[2] == seen[1]
    isnork.tune(**FUNCTION, budget=150, out="whole")
    assert_same_files("part", "whole", *RESULTS)


@pytest.mark.parametrize(
    ("callback", "message"),
    [([print], "takes one function"), (lambda study: None, r"take \(dives, best\)")],
)
def test_a_bad_callback_is_refused_before_the_run(callback: Any, message: str) -> None:
    with pytest.raises(isnork.InputError, match=message):
        isnork.tune(**FUNCTION, callback=callback)
    assert not Path("runs").exists()


def test_the_progress_line_shows_the_best_values(monkeypatch: Any, capsys: Any) -> None:
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = ""

    def until_shown(dives: int, best: Any) -> bool:
        nonlocal shown
        time.sleep(0.05)
        shown += capsys.readouterr().err
        return "; best so far: x " not in shown

    isnork.tune(**FUNCTION, budget=10**5, callback=until_shown, threads=2)
    assert "of 100,000 calls in " in shown
    assert "; best so far: x " in shown


def contents(folder: str) -> dict[Path, tuple[bytes, int]]:
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_load_gives_an_interrupted_runs_latest_answer_as_untested() -> None:
    latest: Any = None

    def interrupt(dives: int, best: Any) -> None:
        nonlocal latest
        latest = (dives, best)
        if dives > 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        isnork.tune(**FUNCTION, out="run", callback=interrupt)
    before = contents("run")
    with pytest.warns(isnork.IsnorkWarning, match="its answer is untested"):
        run = isnork.load("run")
    assert contents("run") == before

    assert isinstance(run, isnork.Tuning)
    assert (run.is_finished, run.verdict, run.test) == (False, "unfinished", None)
    assert (len(run.trials), run.best) == latest
    assert run.best["size"] == 8
    assert run.curves == []
    assert "untested answer" in run.text
    assert "untested answer" in run.report
    with pytest.raises(isnork.InputError, match="pass its `best` as set="):
        isnork.scan(**FUNCTION, params=run, vary="x")


def wait_for_an_answer(folder: str) -> isnork.Tuning:
    """Loads a run again and again, until its search has moved away from the start."""
    while True:
        if Path(folder, "checkpoint.json").exists():
            run = isnork.load(folder)
            assert isinstance(run, isnork.Tuning)
            if run.best["size"] == 8:
                return run
        time.sleep(0.05)


@unix_only
@pytest.mark.filterwarnings("ignore:.*is unfinished")
def test_load_opens_a_run_that_is_playing_and_one_that_was_killed() -> None:
    program = f"""if True:
        import isnork, time
        def slow(values, seed):
            time.sleep(0.005)
            return 5 * (values["size"] == 8) + seed % 3
        isnork.tune(objective=slow, space={SPACE}, budget=10**6, out="run")
    """
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            playing = wait_for_an_answer("run")
        finally:
            process.kill()

    before = contents("run")
    killed = wait_for_an_answer("run")
    assert contents("run") == before
    assert killed.verdict == playing.verdict == "unfinished"
    assert killed.trials[: len(playing.trials)] == playing.trials
    assert killed.summary["dives_used"] == len(killed.trials) > 0


@unix_only
@pytest.mark.filterwarnings("ignore:.*is unfinished")
def test_load_leaves_the_lock_of_a_run_in_the_same_process(command: Command) -> None:
    def look(dives: int, best: Any) -> bool:
        assert not isnork.load("run").is_finished
        assert "another run is using" in command("report run", code=2).stderr
        return False

    isnork.tune(**FUNCTION, out="run", callback=look)
    command("report run")


@pytest.mark.parametrize("name", ["tournament", "compare", "scan"])
def test_load_opens_the_other_kinds_of_unfinished_run(name: str) -> None:
    dives = threading.Semaphore(5)

    class Interrupter(Stepper):
        def __init__(self, dive: Any) -> None:
            super().__init__(dive)
            if not dives.acquire(blocking=False):
                raise KeyboardInterrupt

    keywords: Any = {
        "tournament": {"strategy": Interrupter},
        "compare": {"old": "idle", "new": Interrupter},
        "scan": {"strategy": Interrupter, "vary": "steps"},
    }[name]
    with pytest.raises(KeyboardInterrupt):
        getattr(isnork, name)(**keywords, d=4, n=1, threads=1, out="run")
    with pytest.warns(isnork.IsnorkWarning, match="unfinished, so its results may"):
        run = isnork.load("run")
    assert not run.is_finished
    assert run.text.startswith("Unfinished")
    assert len(run.table("dives")) >= 4
    if isinstance(run, isnork.Comparison):
        assert run.verdict == "unfinished"
