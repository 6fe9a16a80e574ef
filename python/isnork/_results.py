"""What the commands give back."""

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

from . import _table
from ._errors import InputError
from ._table import Table
from ._values import Choices, Value, restore


def _inline(page: str) -> str:
    """A frame keeps the page's styles and scripts apart from the notebook's."""
    # Scaled down, a replay keeps its wide layout, with its controls in sight.
    size = (
        "position: absolute; width: max(125%, 1100px); max-width: none; height: 775px"
    )
    style = f"{size}; border: 0; transform: scale(0.8); transform-origin: 0 0"
    frame = f'<iframe style="{style}" srcdoc="{html.escape(page)}"></iframe>'
    return f'<div style="position: relative; height: 620px; overflow: auto hidden">{frame}</div>'


@dataclass(frozen=True)
class Replay:
    """The page on which a dive can be watched. Jupyter shows it inline."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as one file, which opens in any browser."""
        Path(path).write_text(self.html, encoding="utf-8", newline="")

    def _repr_html_(self) -> str:
        return _inline(self.html)


@dataclass(frozen=True)
class Dive:
    """One dive, with the fields of `isnork dive --json`."""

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
        """Its replay, for which the dive is played again."""
        return Replay(self._record())

    def _repr_html_(self) -> str:
        return self.replay._repr_html_()


class Outline(TypedDict):
    """What the compiled module tells of a run, beside its files."""

    command: str
    folder: str
    is_finished: bool
    text: str
    settings: dict[str, str]
    parameters: dict[str, str]
    seconds: list[float]


class Run:
    """A run's results, as its folder held them when it ended."""

    def __init__(self, outline: Outline, choices: Choices) -> None:
        self.folder = folder = Path(outline["folder"]).absolute()
        self.text = outline["text"]
        """What the command prints."""
        self.report = _read(folder / "report.html")
        """The page, which Jupyter shows inline."""
        self._outline, self._choices = outline, choices
        self._files = {path.stem: path.read_bytes() for path in folder.glob("*.csv")}
        self._tables: dict[str, Table] = {}

    def table(self, name: str) -> Table:
        """The table of the folder's NAME.csv."""
        if name not in self._files:
            names = ", ".join(sorted(self._files))
            raise InputError(f"there is no table `{name}`; the tables are {names}")
        if name not in self._tables:
            has_parameters = name in ("trials", "curves", "scan", "overall")
            self._tables[name] = _table.read(
                self._files[name].decode(),
                self._outline["settings"],
                self._outline["parameters"] if has_parameters else {},
                self._choices,
            )
        return self._tables[name]

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return _inline(self.report)


class Tournament(Run):
    """The results of `tournament`."""

    @property
    def summary(self) -> Table:
        """A row for each entry, best first."""
        return self.table("summary")

    @property
    def dives(self) -> Table:
        """A row for each dive."""
        return self.table("dives")

    @property
    def rankings(self) -> Table:
        """The entries' ranks in each scenario, setting and board."""
        return self.table("rankings")

    @property
    def losses(self) -> Table:
        """The gap to the ceiling, by entry, scenario, cause and species."""
        return self.table("losses")

    @property
    def shares(self) -> dict[str, float | None]:
        """Each entry's share, or an objective's mean value, by label and in ranked order.

        The share has no floor, so it need not fall from one entry to the next. The figure that
        ranks the entries by default is the column `floored_share` of `summary`.
        """
        measure = "share" if "share" in self.summary.columns else "mean_value"
        return {row["strategy"]: row[measure] for row in self.summary}


class Comparison(Run):
    """The results of `compare`. What is unknown is NaN."""

    def __init__(self, outline: Outline, choices: Choices) -> None:
        super().__init__(outline, choices)
        self.summary: dict[str, Any] = json.loads(_read(self.folder / "summary.json"))
        """All of summary.json."""
        self.verdict: Literal["better", "worse", "same", "identical", "inconclusive"]
        self.verdict = self.summary["verdict"]
        self.gain, self.gain_low, self.gain_high = (
            math.nan if self.summary[it] is None else float(self.summary[it])
            for it in ("gain", "gain_low", "gain_high")
        )
        self.dives: int = self.summary["dives"]
        """The dives of both together."""
        self.dives_needed: int | None = self.summary["dives_needed"]
        """If it is inconclusive, about how many more it needs."""
        self.seconds = outline["seconds"]
        """The time for a dive of the old one, and of the new."""

    @property
    def losses(self) -> Table:
        """Each side's gap to the ceiling, by scenario, cause and species."""
        return self.table("losses")


class Scan(Run):
    """The results of `scan`."""

    @property
    def points(self) -> Table:
        """A row for each entry, scenario and point."""
        return self.table("scan")

    @property
    def overall(self) -> Table:
        """A row for each entry and point, over all scenarios."""
        return self.table("overall")

    @property
    def dives(self) -> Table:
        """A row for each dive."""
        return self.table("dives")


Verdict = Literal["improved", "probable", "no_gain"]


@dataclass(frozen=True)
class Gain:
    """The search's answer against the start, on untouched seeds, with a 95% interval.

    What failures leave unknown is NaN.
    """

    start: float
    tuned: float
    gain: float
    low: float
    high: float


class Tuning(Run):
    """The results of `tune`. It can stand for its best.toml in `params=`."""

    def __init__(self, outline: Outline, choices: Choices) -> None:
        super().__init__(outline, choices)
        self.summary: dict[str, Any] = json.loads(_read(self.folder / "summary.json"))
        """All of summary.json."""
        self.verdict: Verdict = self.summary["verdict"]
        """Under "no_gain", `best` has the start."""
        self.dives_to_settle: int | None = self.summary.get("dives_to_settle")
        """For a probable gain, about how many more dives would prove it."""
        tuned = {it["name"]: it["tuned"] for it in self.summary["parameters"]}
        self.best = restore(tuned, choices)
        """The values to use. With `adapt`, those that hold where no case does."""
        figures = ("start_share", "tuned_share", "gain", "gain_low", "gain_high")
        test = self.summary["rejected"] or self.summary["test"]
        self.test = Gain(
            *(math.nan if test[it] is None else test[it] for it in figures)
        )

    @property
    def params(self) -> Path:
        """The path of best.toml."""
        return self.folder / "best.toml"

    @property
    def curves(self) -> Table:
        """The change when one parameter alone leaves its best value."""
        return self.table("curves")

    @property
    def trials(self) -> Table:
        """A row for each dive or call."""
        return self.table("trials")


def _read(path: Path) -> str:
    return path.read_bytes().decode()
