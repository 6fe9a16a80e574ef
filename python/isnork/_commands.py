
from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._call import Call, warn
from ._errors import InputError
from ._function import describe_function
from ._keywords import (
    CompareKeywords,
    DiveKeywords,
    Entry,
    ScanKeywords,
    StrategiesKeywords,
    TournamentKeywords,
    TuneKeywords,
    with_keywords,
)
from ._requests import Request
from ._results import Comparison, Dive, Outline, Scan, Tournament, Tuning
from ._strategies import PREFIX, StrategyClass
from ._table import Table
from ._values import Choices, restore_choices

if TYPE_CHECKING:
    from typing_extensions import Unpack

_CHOICES_FILE = "choices.json"

_RESULT_TYPES: dict[str, type[Tournament | Comparison | Tuning | Scan]] = {
    "tournament": Tournament,
    "compare": Comparison,
    "tune": Tuning,
    "scan": Scan,
}


@with_keywords(DiveKeywords)
def dive(**keywords: Unpack[DiveKeywords]) -> Dive:
    request = Request(DiveKeywords, keywords)
    results, _ = Call().run("dive", request.fields, request.classes)
    results["snorkelers"] = Table(results["snorkelers"])
    results["parameters"] = restore_choices(results["parameters"], request.choices)
    record = partial(_record, request.fields, request.classes, results["score"])
    return Dive(**results, _record=record)


def _record(fields: dict[str, Any], classes: list[StrategyClass], score: float) -> str:
    fields = fields | {"record": True, "replay": None, "trace": None, "open": False}
    results, page = Call(quiet=True).run("dive", fields, classes)
    if results["score"] != score:
        warn("this dive does not repeat itself, so its replay shows another")
    return str(page)


@with_keywords(TournamentKeywords)
def tournament(**keywords: Unpack[TournamentKeywords]) -> Tournament:
    return Tournament(*_run("tournament", TournamentKeywords, keywords))


@with_keywords(TournamentKeywords)
def check(**keywords: Unpack[TournamentKeywords]) -> Table:
    request = Request(TournamentKeywords, keywords)
    fields = request.fields | {"given": list(request.fields), "check": True}
    return Table(Call().run("tournament", fields, request.classes))


@with_keywords(CompareKeywords)
def compare(
    old: Entry | None = None,
    new: Entry | None = None,
    **keywords: Unpack[CompareKeywords],
) -> Comparison:
    return Comparison(*_run("compare", CompareKeywords, keywords, old=old, new=new))


@with_keywords(TuneKeywords)
def tune(**keywords: Unpack[TuneKeywords]) -> Tuning:
    return Tuning(*_run("tune", TuneKeywords, keywords))


@with_keywords(ScanKeywords)
def scan(**keywords: Unpack[ScanKeywords]) -> Scan:
    return Scan(*_run("scan", ScanKeywords, keywords))


@with_keywords(StrategiesKeywords)
def strategies(**keywords: Unpack[StrategiesKeywords]) -> dict[str, Table]:
    request = Request(StrategiesKeywords, keywords)
    listed = Call().run("strategies", request.fields)
    return {strategy["name"]: Table(strategy["parameters"]) for strategy in listed}


def load(folder: str | os.PathLike[str]) -> Tournament | Comparison | Tuning | Scan:
    folder = Path(folder)
    if not (folder / "checkpoint.json").is_file():
        raise InputError(f"{folder} holds no run: it has no checkpoint.json")

    with tempfile.TemporaryDirectory() as copy:
        _copy_run(folder, Path(copy))
        outline: Outline = Call(quiet=True).run("report", {"folder": copy})
        if not outline["is_finished"]:
            raise InputError(f"the run in {folder} is unfinished; resume it first")
        outline["text"] = outline["text"].replace(copy, str(folder))
        result_type = _RESULT_TYPES[outline["command"]]
        run = result_type(outline, _stored_choices(folder))

    run.folder = folder.absolute()
    return run


def _copy_run(folder: Path, destination: Path) -> None:
    (destination / "replays").mkdir()
    for path in [*folder.glob("*"), *folder.glob("replays/*")]:
        if path.is_file():
            shutil.copyfile(path, destination / path.relative_to(folder))


def _stored_choices(folder: Path) -> Choices:
    file = folder / _CHOICES_FILE
    if not file.exists():
        return {}
    choices: Choices = json.loads(file.read_text())
    return choices


def _run(
    command: str, declared: type, given: Mapping[str, object], **sides: object
) -> tuple[Outline, Choices]:
    keywords = dict(given)
    function = None
    objective = keywords.get("objective")
    if callable(objective):
        del keywords["objective"]
        space = keywords.pop("space", None)
        instances = keywords.pop("instances", None)
        function = describe_function(objective, space, instances)
        if keywords.get("threads") is None:
            keywords["threads"] = 1

    request = Request(declared, keywords)
    for side, entry in sides.items():
        request.add_side(side, entry)

    fields = request.fields
    runs_python = bool(function or request.classes or PREFIX in json.dumps(fields))
    is_inline = runs_python and fields.get("threads") == 1 and "cluster" not in fields
    fields = fields | {"given": list(fields), "inline": is_inline}

    choices = function.choices if function else request.choices
    if choices:
        fields["caller_files"] = [_CHOICES_FILE]

    call = Call(quiet="quiet" in fields)
    outline: Outline = call.run(command, fields, request.classes, function)
    if choices:
        Path(outline["folder"], _CHOICES_FILE).write_text(json.dumps(choices))
    return outline, choices
