
from __future__ import annotations

import html
import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypedDict

from ._errors import InputError
from ._table import ColumnType, Table, parse_csv
from ._values import Choices, Value, restore_choices

_TABLES_WITH_PARAMETERS = ("trials", "curves", "scan", "overall")


def _embed_in_notebook(page: str) -> str:
    size = (
        "position: absolute; width: max(125%, 1100px); max-width: none; height: 775px"
    )
    style = f"{size}; border: 0; transform: scale(0.8); transform-origin: 0 0"
    frame = f'<iframe style="{style}" srcdoc="{html.escape(page)}"></iframe>'
    return f'<div style="position: relative; height: 620px; overflow: auto hidden">{frame}</div>'


@dataclass(frozen=True)
class Replay:

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8", newline="")

    def _repr_html_(self) -> str:
        return _embed_in_notebook(self.html)


@dataclass(frozen=True)
class Dive:

    strategy: str
    board: str
    rules: str
    d: int
    r: float
    n: int
    seed: int
    score: float
    ceiling: float
    share: float | None
    earned: float
    danger: float
    rescue: float
    stranded: int
    never_found: float
    mute: bool = field(repr=False)
    rescue_penalty: int = field(repr=False)
    rules_version: int = field(repr=False)
    parameters: dict[str, Value] = field(repr=False)
    snorkelers: Table = field(repr=False)
    _record: Callable[[], str] = field(repr=False, compare=False)

    @cached_property
    def replay(self) -> Replay:
        return Replay(self._record())

    def _repr_html_(self) -> str:
        return self.replay._repr_html_()


class Outline(TypedDict):

    command: str
    folder: str
    is_finished: bool
    text: str
    settings: dict[str, ColumnType]
    parameters: dict[str, ColumnType]
    seconds: list[float]


class Run:

    def __init__(self, outline: Outline, choices: Choices) -> None:
        self.folder = Path(outline["folder"]).absolute()
        self.text = outline["text"]
        self.report = _read(self.folder / "report.html")
        self._outline = outline
        self._choices = choices
        self._files = {
            path.stem: path.read_bytes() for path in self.folder.glob("*.csv")
        }
        self._tables: dict[str, Table] = {}

    def table(self, name: str) -> Table:
        if name not in self._files:
            names = ", ".join(sorted(self._files))
            raise InputError(f"there is no table `{name}`; the tables are {names}")
        if name not in self._tables:
            has_parameters = name in _TABLES_WITH_PARAMETERS
            self._tables[name] = parse_csv(
                self._files[name].decode(),
                self._outline["settings"],
                self._outline["parameters"] if has_parameters else {},
                self._choices,
            )
        return self._tables[name]

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return _embed_in_notebook(self.report)


class Tournament(Run):

    @property
    def summary(self) -> Table:
        return self.table("summary")

    @property
    def dives(self) -> Table:
        return self.table("dives")

    @property
    def rankings(self) -> Table:
        return self.table("rankings")

    @property
    def losses(self) -> Table:
        return self.table("losses")

    @property
    def shares(self) -> dict[str, float | None]:
        measure = "share" if "share" in self.summary.columns else "mean_value"
        return {row["strategy"]: row[measure] for row in self.summary}


class Comparison(Run):

    def __init__(self, outline: Outline, choices: Choices) -> None:
        super().__init__(outline, choices)
        self.summary: dict[str, Any] = json.loads(_read(self.folder / "summary.json"))
        self.verdict: Literal["better", "worse", "same", "identical", "inconclusive"]
        self.verdict = self.summary["verdict"]
        self.gain = _float_or_nan(self.summary["gain"])
        self.gain_low = _float_or_nan(self.summary["gain_low"])
        self.gain_high = _float_or_nan(self.summary["gain_high"])
        self.dives: int = self.summary["dives"]
        self.dives_needed: int | None = self.summary["dives_needed"]
        self.seconds = outline["seconds"]

    @property
    def losses(self) -> Table:
        return self.table("losses")


class Scan(Run):

    @property
    def points(self) -> Table:
        return self.table("scan")

    @property
    def overall(self) -> Table:
        return self.table("overall")

    @property
    def dives(self) -> Table:
        return self.table("dives")


Verdict = Literal["improved", "probable", "no_gain"]


@dataclass(frozen=True)
class Gain:

    start: float
    tuned: float
    gain: float
    low: float
    high: float


class Tuning(Run):

    def __init__(self, outline: Outline, choices: Choices) -> None:
        super().__init__(outline, choices)
        self.summary: dict[str, Any] = json.loads(_read(self.folder / "summary.json"))
        self.verdict: Verdict = self.summary["verdict"]
        self.dives_to_settle: int | None = self.summary.get("dives_to_settle")

        tuned = {row["name"]: row["tuned"] for row in self.summary["parameters"]}
        self.best = restore_choices(tuned, choices)

        test = self.summary["rejected"] or self.summary["test"]
        self.test = Gain(
            start=_float_or_nan(test["start_share"]),
            tuned=_float_or_nan(test["tuned_share"]),
            gain=_float_or_nan(test["gain"]),
            low=_float_or_nan(test["gain_low"]),
            high=_float_or_nan(test["gain_high"]),
        )

    @property
    def params(self) -> Path:
        return self.folder / "best.toml"

    @property
    def curves(self) -> Table:
        return self.table("curves")

    @property
    def trials(self) -> Table:
        return self.table("trials")


def _float_or_nan(number: float | None) -> float:
    return math.nan if number is None else float(number)


def _read(path: Path) -> str:
    return path.read_bytes().decode()
