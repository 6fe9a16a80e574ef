"""The commands as functions."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _function
from ._call import Call, warn
from ._errors import InputError
from ._keywords import (
    CompareKeywords,
    DiveKeywords,
    Entry,
    ScanKeywords,
    StrategiesKeywords,
    TournamentKeywords,
    TuneKeywords,
    taking,
)
from ._requests import Request
from ._results import Comparison, Dive, Outline, Scan, Tournament, Tuning
from ._strategies import PREFIX, Entrant
from ._table import Table
from ._values import Choices, restore

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Holds a run's `Choices`, if it has any.
_CHOICES = "choices.json"


@taking(DiveKeywords)
def dive(**keywords: Unpack[DiveKeywords]) -> Dive:
    """Plays one dive, as `isnork dive` does.

    dive(board="kraken", n=12, strategy=Mine, set={"margin": 20}).score
    """
    request = Request(DiveKeywords, keywords)
    entrants = list(request.entrants.values())
    found, _ = Call().run("dive", request.fields, entrants)
    found["snorkelers"] = Table(found["snorkelers"])
    found["parameters"] = restore(found["parameters"], request.choices)
    record = partial(_record, request.fields, entrants, found["score"])
    return Dive(**found, _record=record)


def _record(fields: dict[str, Any], entrants: list[Entrant], score: float) -> str:
    """Plays a dive again, for its replay."""
    fields = fields | {"record": True, "replay": None, "trace": None, "open": False}
    found, page = Call(quiet=True).run("dive", fields, entrants)
    if found["score"] != score:
        warn("this dive does not repeat itself, so its replay shows another")
    return str(page)


@taking(TournamentKeywords)
def tournament(**keywords: Unpack[TournamentKeywords]) -> Tournament:
    """Ranks strategies on the same seeds, as `isnork tournament` does.

    tournament(strategy=[Mine, "pod"], n=[2, 7], seeds=20).summary.to_pandas()
    """
    return Tournament(*_run("tournament", TournamentKeywords, keywords))


@taking(TournamentKeywords)
def check(**keywords: Unpack[TournamentKeywords]) -> Table:
    """Each entry's `label`, `file` and `problems`, as `isnork tournament --check` lists them."""
    request = Request(TournamentKeywords, keywords)
    fields = request.fields | {"given": list(request.fields), "check": True}
    return Table(Call().run("tournament", fields, list(request.entrants.values())))


@taking(CompareKeywords)
def compare(
    old: Entry | None = None,
    new: Entry | None = None,
    **keywords: Unpack[CompareKeywords],
) -> Comparison:
    """Plays two strategies until it is clear how they compare, as `isnork compare` does.

    compare(Mine, (Mine, tuning), n=4).verdict
    """
    return Comparison(*_run("compare", CompareKeywords, keywords, old=old, new=new))


@taking(TuneKeywords)
def tune(**keywords: Unpack[TuneKeywords]) -> Tuning:
    """Searches for better values and tests them, as `isnork tune` does.

    With objective and space, it tunes any function of the values and a seed.

        tune(strategy=Mine, n=4, budget=2000).best
    """
    return Tuning(*_run("tune", TuneKeywords, keywords))


@taking(ScanKeywords)
def scan(**keywords: Unpack[ScanKeywords]) -> Scan:
    """Varies one or two parameters, as `isnork scan` does.

    scan(strategy="sweep", vary={"danger_radius": [2, 3, 5]}).points.to_pandas()
    """
    return Scan(*_run("scan", ScanKeywords, keywords))


@taking(StrategiesKeywords)
def strategies(**keywords: Unpack[StrategiesKeywords]) -> dict[str, Table]:
    """Each strategy's parameters, with their bounds, and defaults under `rules`."""
    listed = Call().run("strategies", Request(StrategiesKeywords, keywords).fields)
    return {it["name"]: Table(it["parameters"]) for it in listed}


def load(folder: str | os.PathLike[str]) -> Tournament | Comparison | Tuning | Scan:
    """The finished run in this folder, of any game or release. It changes no file."""
    folder, kinds = Path(folder), (Tournament, Comparison, Tuning, Scan)
    if not (folder / "checkpoint.json").is_file():
        raise InputError(f"{folder} holds no run: it has no checkpoint.json")
    with tempfile.TemporaryDirectory() as copy:
        Path(copy, "replays").mkdir()
        for file in filter(Path.is_file, [*folder.glob("*"), *folder.glob("replays/*")]):
            shutil.copyfile(file, copy / file.relative_to(folder))
        outline: Outline = Call(quiet=True).run("report", {"folder": copy})
        if not outline["is_finished"]:
            raise InputError(f"the run in {folder} is unfinished; resume it first")
        outline["text"] = outline["text"].replace(copy, str(folder))
        stored = folder / _CHOICES
        commands = ("tournament", "compare", "tune", "scan")
        kind = kinds[commands.index(outline["command"])]
        run = kind(outline, json.loads(stored.read_text()) if stored.exists() else {})
    run.folder = folder.absolute()
    return run


def _run(
    command: str, declared: type, given: Mapping[str, object], **sides: object
) -> tuple[Outline, Choices]:
    keywords, function = dict(given), None
    if callable(objective := keywords.get("objective")):
        del keywords["objective"]
        space, instances = keywords.pop("space", None), keywords.pop("instances", None)
        function = _function.describe(objective, space, instances)
        # Calls at the same time would mix up a generator that they seed globally.
        if keywords.get("threads") is None:
            keywords["threads"] = 1
    request = Request(declared, keywords)
    for side, entry in sides.items():
        request.add_side(side, entry)
    fields, entrants = request.fields, list(request.entrants.values())
    has_python = bool(function or entrants or PREFIX in json.dumps(fields))
    is_inline = has_python and fields.get("threads") == 1 and "cluster" not in fields
    fields = fields | {"given": list(fields), "inline": is_inline}
    choices = function.labels if function else request.choices
    if choices:
        fields["caller_files"] = [_CHOICES]
    call = Call(quiet="quiet" in fields)
    outline: Outline = call.run(command, fields, entrants, function)
    if choices:
        Path(outline["folder"], _CHOICES).write_text(json.dumps(choices))
    return outline, choices
