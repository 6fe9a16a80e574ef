"""The subcommands of `isnork` as Python functions."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Call, warn
from ._errors import InputError
from ._function import check_signature, describe_function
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
from ._values import Choices, restore_choices, to_builtin

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The file in a run's folder that holds the run's `Choices`, if it has any. `load` needs
# them to give each choice its Python type again.
_CHOICES_FILE = "choices.json"

_RESULT_TYPES: dict[str, type[Tournament | Comparison | Tuning | Scan]] = {
    "tournament": Tournament,
    "compare": Comparison,
    "tune": Tuning,
    "scan": Scan,
}


@with_keywords(DiveKeywords)
def dive(**keywords: Unpack[DiveKeywords]) -> Dive:
    """Plays one dive. The keywords are the options of `isnork dive`.

    Example:
        dive(board="kraken", n=12, strategy=Mine, set={"margin": 20}).score

    Returns:
        The dive's score, the parts of that score, and the dive's replay.

    Raises:
        InputError: A keyword, or a file that it names, is wrong.
        RunError: The dive failed, for example because the strategy raised an exception.
    """
    request = Request(DiveKeywords, keywords)
    results, _ = Call().run("dive", request.fields, request.classes)
    results["snorkelers"] = Table(results["snorkelers"])
    results["parameters"] = restore_choices(results["parameters"], request.choices)
    record = partial(_record, request.fields, request.classes, results["score"])
    return Dive(**results, _record=record)


def _record(fields: dict[str, Any], classes: list[StrategyClass], score: float) -> str:
    """Plays a dive again with recording turned on, and returns its replay as HTML.

    Warns if the second dive does not get the `score` of the first.
    """
    fields = fields | {"record": True, "replay": None, "trace": None, "open": False}
    results, page = Call(quiet=True).run("dive", fields, classes)
    if results["score"] != score:
        warn("this dive does not repeat itself, so its replay shows another")
    return str(page)


@with_keywords(TournamentKeywords)
def tournament(**keywords: Unpack[TournamentKeywords]) -> Tournament:
    """Ranks strategies by playing them all on the same seeds.

    The keywords are the options of `isnork tournament`. A failed dive does not end the
    tournament, but causes an `IsnorkWarning`.

    Example:
        tournament(strategy=[Mine, "pod"], n=[2, 7], seeds=20).summary.to_pandas()

    Returns:
        The ranking, with tables of the dives and the losses.

    Raises:
        InputError: A keyword, or a file that it names, is wrong.
        RunError: The run could not go on, for example because the disk is full.
    """
    return Tournament(*_run("tournament", TournamentKeywords, keywords))


@with_keywords(TournamentKeywords)
def check(**keywords: Unpack[TournamentKeywords]) -> Table:
    """Checks a tournament's entries, as `isnork tournament --check` does.

    The keywords are those of `tournament`.

    Returns:
        A table with each entry's `label`, `file` and list of `problems`. Its `score`,
        `share`, `seconds_per_dive` and `longest_seconds` are None if it did not start.

    Raises:
        InputError: A keyword, or a file that it names, is wrong.
    """
    request = Request(TournamentKeywords, keywords)
    fields = request.fields | {"given": list(request.fields), "check": True}
    return Table(Call().run("tournament", fields, request.classes))


@with_keywords(CompareKeywords)
def compare(
    old: Entry | None = None,
    new: Entry | None = None,
    **keywords: Unpack[CompareKeywords],
) -> Comparison:
    """Plays two strategies on the same seeds until it is clear which is better.

    Each of `old` and `new` is a strategy, or a pair of a strategy and its values. The
    values are a parameter file or a `Tuning`. The keywords are the options of
    `isnork compare`.

    Example:
        compare(Mine, (Mine, tuning), n=4).verdict

    Returns:
        The verdict on `new`, and its gain over `old`.

    Raises:
        InputError: An argument, or a file that it names, is wrong.
        RunError: The run could not go on, or the condition `fail_if_worse` or
            `fail_if_slower` applies.
    """
    return Comparison(*_run("compare", CompareKeywords, keywords, old=old, new=new))


@with_keywords(TuneKeywords)
def tune(**keywords: Unpack[TuneKeywords]) -> Tuning:
    """Searches for better values of a strategy's parameters, and tests what it finds.

    The keywords are the options of `isnork tune`.

    To tune a Python function instead of a strategy, pass it as `objective` and declare
    its parameters in `space`. The function takes a dict of values and a seed, and
    returns a number. A run's folder does not store Python objects, so pass `objective`,
    `space` and any `instances` again when you resume the run.

    To watch the search, pass a function as `callback`. It is called after each batch as
    `callback(dives, best)`, with the number of dives so far and a dict of the best values
    so far. If it returns `False`, the search ends and the final test runs.

    Example:
        tune(strategy=Mine, n=4, budget=2000).best

    Returns:
        The values to use, and the verdict on whether they beat the start values.

    Raises:
        InputError: A keyword, or a file that it names, is wrong.
        RunError: The run could not go on, for example because the disk is full.
        Exception: The callback raised this exception, or the objective's first calls all
            did, and it is one that points to a mistake in the code, such as `NameError`.
    """
    return Tuning(*_run("tune", TuneKeywords, keywords))


@with_keywords(ScanKeywords)
def scan(**keywords: Unpack[ScanKeywords]) -> Scan:
    """Measures how the score changes as one or two parameters vary.

    The keywords are the options of `isnork scan`.

    Example:
        scan(strategy="sweep", vary={"danger_radius": [2, 3, 5]}).points.to_pandas()

    Returns:
        Tables of the results for each combination of values.

    Raises:
        InputError: A keyword, or a file that it names, is wrong.
        RunError: The run could not go on, for example because the disk is full.
    """
    return Scan(*_run("scan", ScanKeywords, keywords))


@with_keywords(StrategiesKeywords)
def strategies(**keywords: Unpack[StrategiesKeywords]) -> dict[str, Table]:
    """Lists strategies with their parameters, as `isnork strategies` does.

    Returns:
        A table for each strategy, by name. The table has a row for each parameter, with
        its bounds and its default under the given `rules`.

    Raises:
        InputError: A keyword is wrong, or names a strategy that does not exist.
    """
    request = Request(StrategiesKeywords, keywords)
    listed = Call().run("strategies", request.fields)
    return {strategy["name"]: Table(strategy["parameters"]) for strategy in listed}


def load(folder: str | os.PathLike[str]) -> Tournament | Comparison | Tuning | Scan:
    """Opens the run in a folder, without changing any of its files.

    The run may be of any game, and may come from an earlier release of isnork. It may be
    unfinished, or still playing. Its result is then the one so far, has `is_finished`
    False, and comes with an `IsnorkWarning`.

    Returns:
        The same kind of result that the run's own function returns.

    Raises:
        InputError: The folder holds no run, or the run is damaged.
    """
    folder = Path(folder)
    if not (folder / "checkpoint.json").is_file():
        raise InputError(f"{folder} holds no run: it has no checkpoint.json")

    # The command `report` rewrites a run's result files, so it is given a copy.
    with tempfile.TemporaryDirectory() as copy:
        _native.copy_run(folder, Path(copy))
        try:
            outline: Outline = Call(quiet=True).run("report", {"folder": copy})
        except InputError as error:
            raise InputError(str(error).replace(copy, str(folder))) from None
        outline["text"] = outline["text"].replace(copy, str(folder))
        result_type = _RESULT_TYPES[outline["command"]]
        run = result_type(outline, _stored_choices(Path(copy)))

    run.folder = folder.absolute()
    if not run.is_finished:
        is_tuning = isinstance(run, Tuning)
        caveat = "its answer is untested" if is_tuning else "its results may change"
        warn(f"the run in {folder} is unfinished, so {caveat}")
    return run


def _stored_choices(folder: Path) -> Choices:
    """Returns the choices in a run's folder, or an empty dict if it has none."""
    file = folder / _CHOICES_FILE
    if not file.exists():
        return {}
    choices: Choices = json.loads(file.read_text())
    return choices


def _run(
    command: str, declared: type, given: Mapping[str, object], **sides: object
) -> tuple[Outline, Choices]:
    """Runs a command that makes a run, and returns the arguments for its `Run`.

    Args:
        command: The command's name.
        declared: The `TypedDict` that declares the command's keywords.
        given: The keywords that the user passed.
        sides: The `old` and the `new` entry, if the command is `compare`.
    """
    keywords = dict(given)
    callback = keywords.pop("callback", None) if command == "tune" else None
    function = None
    objective = keywords.get("objective")
    if callable(objective):
        del keywords["objective"]
        space = keywords.pop("space", None)
        instances = keywords.pop("instances", None)
        function = describe_function(objective, space, instances)
        # A function may seed a global generator, which concurrent calls would share.
        if keywords.get("threads") is None:
            keywords["threads"] = 1

    request = Request(declared, keywords)
    for side, entry in sides.items():
        request.add_side(side, entry)

    # With one thread, Python code runs on the user's own thread, because some objects,
    # such as a SQLite connection, work only on the thread that made them.
    fields = request.fields
    runs_python = bool(function or request.classes or PREFIX in json.dumps(fields))
    is_inline = runs_python and fields.get("threads") == 1 and "cluster" not in fields
    # A resumed run takes each option that is not listed in `given` from its folder.
    fields = fields | {"given": list(fields), "inline": is_inline}

    choices = function.choices if function else request.choices
    if choices:
        fields["caller_files"] = [{"name": _CHOICES_FILE, "text": json.dumps(choices)}]

    watcher = None if callback is None else _wrap_callback(callback, choices)
    call = Call(quiet="quiet" in fields, callback=watcher)
    outline: Outline = call.run(command, fields, request.classes, function)
    return outline, choices


def _wrap_callback(callback: object, choices: Choices) -> Callable[[int, str], bool]:
    """Returns the user's `callback` in the form that `Call` takes.

    Raises:
        InputError: The callback is not a function of two arguments.
    """
    if not callable(callback):
        raise InputError("callback= takes one function, which gets (dives, best)")
    check_signature(callback, "callback", ["dives", "best"])

    def goes_on(dives: int, best_json: str) -> bool:
        decision = callback(dives, restore_choices(json.loads(best_json), choices))
        # A function without a `return` gives None, which must not end the search. A
        # comparison of NumPy's numbers gives NumPy's own False, which must.
        return to_builtin(decision) is not False

    return goes_on
