"""Declares the keywords of the package's functions, with their types.

Type checkers and `help` read these declarations, and `Request` refuses any keyword that
is not declared. `isnork COMMAND --help` explains the option behind each keyword.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypedDict, TypeVar

from ._results import Tuning

File = str | os.PathLike[str]
Strategy = str | type | ModuleType
"""A strategy's name, a class, or a module that has a class `Snorkeler`."""
Pairs = Mapping[str, object] | Iterable[str]
"""A dict of values by parameter, or a list of texts such as "caution=2"."""
Entry = Strategy | tuple[Strategy, File | Tuning]
"""A strategy, alone or paired with the values that it plays with."""
Entries = Mapping[str, Entry | None] | Iterable[str]
"""A dict of entries by label, or a list of texts such as "new=pod@best.toml"."""
Callback = Callable[[int, dict[str, Any]], object]
"""A function that takes the dives so far and the best values so far."""
FailedAs = Literal["played-out", "so-far", "last", "ignored", "worst"]
Rules = Literal["standard", "classic"]
_Function = TypeVar("_Function", bound=Callable[..., Any])


class _PlayerKeywords(TypedDict, total=False):
    """The keywords that control how external players are started and limited."""

    startup_limit: SupportsFloat | None
    turn_limit: SupportsFloat | None
    dive_limit: SupportsFloat | None
    player_folder: File | None
    sandbox: bool
    no_sandbox: bool
    allow: File | Iterable[File] | None
    no_time_limits: bool
    separate_processes: bool
    show_stderr: bool


class StrategiesKeywords(_PlayerKeywords, total=False):
    """The keywords of `strategies`."""

    names: Iterable[str] | None
    rules: Rules | None
    write_space: File | None


class _PlayKeywords(_PlayerKeywords, total=False):
    """The keywords of every function that plays dives."""

    params: File | Tuning | None
    set: Pairs | None
    rescue_penalty: SupportsIndex | None
    mute: bool


class _SingleDiveKeywords(_PlayKeywords, total=False):
    """The keywords that describe one dive, and so take one value each."""

    board: File | None
    d: SupportsIndex | None
    r: SupportsFloat | None
    n: SupportsIndex | None
    rules: Rules | None
    strategy: Strategy | None
    seed: SupportsIndex | None


class EnvironmentKeywords(_SingleDiveKeywords, total=False):
    """The keywords of `parallel_env` and `batched_env`."""

    strategy_seats: Iterable[SupportsIndex]
    creatures: SupportsIndex


class DiveKeywords(_SingleDiveKeywords, total=False):
    """The keywords of `dive`."""

    space: File | None
    trace: File | None
    replay: File | None
    open: bool


class RunKeywords(_PlayKeywords, total=False):
    """The keywords of every function that makes a run. A setting may be a list."""

    suite: File | None
    board: File | Iterable[File] | None
    d: SupportsIndex | Iterable[SupportsIndex] | None
    r: SupportsFloat | Iterable[SupportsFloat] | None
    n: SupportsIndex | Iterable[SupportsIndex] | None
    rules: Rules | Iterable[Rules] | None
    objective: str | Callable[..., SupportsFloat] | None
    space: File | Iterable[Mapping[str, object]] | None
    instances: File | Iterable[object] | None
    minimise: bool
    call_limit: SupportsFloat | None
    out: File | None
    resume: bool
    force: bool
    threads: SupportsIndex | None
    cluster: str | None
    open: bool
    quiet: bool


class _SeededRunKeywords(RunKeywords, total=False):
    """The keywords of a run that plays all its entries on the same list of seeds."""

    seeds: SupportsIndex | None
    first_seed: SupportsIndex | None
    secret: str | None


class CompareKeywords(_SeededRunKeywords, total=False):
    """The keywords of `compare`."""

    margin: SupportsFloat | None
    fail_if_worse: bool
    fail_if_slower: SupportsFloat | None
    no_replays: bool


class _EntryKeywords(_SeededRunKeywords, total=False):
    """The keywords of a run that takes any number of entries."""

    strategy: Strategy | Iterable[Strategy] | None
    entry: Entries | None
    roster: File | None


class TournamentKeywords(_EntryKeywords, total=False):
    """The keywords of `tournament` and `check`."""

    no_replays: bool
    replays: bool
    add: Entries | None
    replace: Entries | None
    drop: Iterable[str] | None
    failed_as: FailedAs | SupportsFloat | None
    rank_by: Literal["floored-mean", "mean", "mean-rank", "iqm"] | None
    handouts: bool


class ScanKeywords(_EntryKeywords, total=False):
    """The keywords of `scan`."""

    vary: Pairs | None


class TuneKeywords(RunKeywords, total=False):
    """The keywords of `tune`."""

    strategy: Strategy | None
    budget: SupportsIndex | None
    time: str | None
    adapt: bool
    seed: SupportsIndex | None
    solver: str | None
    from_: File | Tuning | None
    from_centre: bool
    only: Iterable[str] | None
    fix: Pairs | None
    bounds: Pairs | None
    callback: Callback | None


def with_keywords(keywords: type) -> Callable[[_Function], _Function]:
    """Returns a decorator that lists the `keywords` in a function's signature.

    `keywords` is one of this module's `TypedDict`s. Without the decorator, `help` and a
    notebook's completion would show only `**keywords`.
    """

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
        # The last parameter is `**keywords`, which the named ones replace.
        *positional, _ = signature.parameters.values()
        keyword_only = inspect.Parameter.KEYWORD_ONLY
        named = [
            inspect.Parameter(name, keyword_only, default=None, annotation=annotation)
            for name, annotation in keywords.__annotations__.items()
        ]
        vars(function)["__signature__"] = signature.replace(
            parameters=[*positional, *named]
        )
        return function

    return decorate
