
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypedDict, TypeVar

from ._results import Tuning

File = str | os.PathLike[str]
Strategy = str | type | ModuleType
Pairs = Mapping[str, object] | Iterable[str]
Entry = Strategy | tuple[Strategy, File | Tuning]
Entries = Mapping[str, Entry | None] | Iterable[str]
FailedAs = Literal["played-out", "so-far", "last", "ignored", "worst"]
Rules = Literal["standard", "classic"]
_Function = TypeVar("_Function", bound=Callable[..., Any])


class _PlayerKeywords(TypedDict, total=False):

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

    names: Iterable[str] | None
    rules: Rules | None
    write_space: File | None


class _PlayKeywords(_PlayerKeywords, total=False):

    params: File | Tuning | None
    set: Pairs | None
    rescue_penalty: SupportsIndex | None
    mute: bool


class _SingleDiveKeywords(_PlayKeywords, total=False):

    board: File | None
    d: SupportsIndex | None
    r: SupportsFloat | None
    n: SupportsIndex | None
    rules: Rules | None
    strategy: Strategy | None
    seed: SupportsIndex | None


class EnvironmentKeywords(_SingleDiveKeywords, total=False):

    strategy_seats: Iterable[SupportsIndex]
    creatures: SupportsIndex


class DiveKeywords(_SingleDiveKeywords, total=False):

    space: File | None
    trace: File | None
    replay: File | None
    open: bool


class RunKeywords(_PlayKeywords, total=False):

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

    seeds: SupportsIndex | None
    first_seed: SupportsIndex | None
    secret: str | None


class CompareKeywords(_SeededRunKeywords, total=False):

    margin: SupportsFloat | None
    fail_if_worse: bool
    fail_if_slower: SupportsFloat | None
    no_replays: bool


class _EntryKeywords(_SeededRunKeywords, total=False):

    strategy: Strategy | Iterable[Strategy] | None
    entry: Entries | None
    roster: File | None


class TournamentKeywords(_EntryKeywords, total=False):

    no_replays: bool
    replays: bool
    add: Entries | None
    replace: Entries | None
    drop: Iterable[str] | None
    failed_as: FailedAs | SupportsFloat | None
    rank_by: Literal["floored-mean", "mean", "mean-rank", "iqm"] | None
    handouts: bool


class ScanKeywords(_EntryKeywords, total=False):

    vary: Pairs | None


class TuneKeywords(RunKeywords, total=False):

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


def with_keywords(keywords: type) -> Callable[[_Function], _Function]:

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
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
