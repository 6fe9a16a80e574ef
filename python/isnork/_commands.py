"""The commands as functions."""

from __future__ import annotations

import json
import tempfile
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from . import _function
from ._call import Call, warn
from ._options import Options
from ._results import Dive, Run, Scan, Tournament, Tuning
from ._table import Table

_Result = TypeVar("_Result", bound=Run)


def dive(**options: object) -> Dive:
    """Plays one dive, with the options of `isnork dive`.

    The usual ones are board, d, r, n, rules, strategy, params, set and seed.

        dive(board="kraken", n=12, strategy=Mine, set={"margin": 20}).score
    """
    given = Options({**options, "json": True})
    found = _json("dive", given)
    known = {it.name: found[it.name] for it in fields(Dive) if it.name in found}
    known["snorkelers"] = Table(found["snorkelers"])
    return Dive(**known, _record=partial(_record, given, found["score"]))


def _record(options: Options, score: float) -> str:
    """Plays a dive again, for its replay."""
    outputs = ("--replay", "--trace", "--open")
    words = [word for word in options.words if not word.startswith(outputs)]
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "dive.html")
        options.words = [*words, f"--replay={page}"]
        if _json("dive", options, quiet=True)["score"] != score:
            warn("this dive does not repeat itself, so its replay shows another")
        return page.read_bytes().decode()


def tournament(**options: object) -> Tournament:
    """Ranks strategies on the same seeds, with the options of `isnork tournament`.

    The usual ones are strategy, entry, board, suite, d, r, n, seeds, out and resume.

        tournament(strategy=[Mine, "pod"], n=[2, 7], seeds=20).summary.to_pandas()
    """
    return _run("tournament", Tournament, options)


def tune(**options: object) -> Tuning:
    """Searches for better values and tests them, with the options of `isnork tune`.

    The usual ones are strategy, board, suite, budget, time, adapt, out and resume.
    With objective and space, it tunes any function of the values and a seed.

        tune(strategy=Mine, n=4, budget=2000).best
    """
    return _run("tune", Tuning, options)


def scan(**options: object) -> Scan:
    """Varies one or two parameters, with the options of `isnork scan`.

    They are vary, and those of a tournament.

        scan(strategy="sweep", vary={"danger_radius": [2, 3, 5]}).points.to_pandas()
    """
    return _run("scan", Scan, options)


def strategies(**options: object) -> dict[str, Table]:
    """Each built-in strategy's parameters, with their bounds, and defaults under `rules`."""
    listed = _json("strategies", Options({**options, "json": True}))["strategies"]
    return {it["name"]: Table(it["parameters"]) for it in listed}


def _json(command: str, options: Options, quiet: bool = False) -> Any:
    return json.loads(Call(quiet).run(command, options))


def _run(command: str, result: type[_Result], options: dict[str, object]) -> _Result:
    function, objective = None, options.get("objective")
    if callable(objective):
        del options["objective"]
        space, instances = options.pop("space", None), options.pop("instances", None)
        function = _function.describe(objective, space, instances)
        # Calls at the same time would mix up a generator that they seed globally.
        if options.get("threads") is None:
            options["threads"] = 1
    call = Call()
    text = call.run(command, Options(options, ranked=command != "tune"), function)
    assert call.folder, "every run tells its folder"
    return result(call.folder, text)
