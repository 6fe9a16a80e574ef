"""The classes of the results that the package's functions return."""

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

# The CSV files that have a column for each parameter, or a row as in curves.csv.
_TABLES_WITH_PARAMETERS = ("trials", "curves", "scan", "overall")


def _embed_in_notebook(page: str) -> str:
    """Returns the HTML that shows a whole page in a notebook's output.

    The page goes in an iframe, which keeps its styles and scripts apart from the
    notebook's own.
    """
    # The frame is made larger than its box and then scaled down to fit. A replay thus
    # keeps its wide layout, in which the controls are visible.
    size = (
        "position: absolute; width: max(125%, 1100px); max-width: none; height: 775px"
    )
    style = f"{size}; border: 0; transform: scale(0.8); transform-origin: 0 0"
    frame = f'<iframe style="{style}" srcdoc="{html.escape(page)}"></iframe>'
    return f'<div style="position: relative; height: 620px; overflow: auto hidden">{frame}</div>'


@dataclass(frozen=True)
class Replay:
    """A web page that plays back a dive. Jupyter shows the page inline."""

    html: str = field(repr=False)
    """The source of the page."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to one self-contained file, which opens in any browser.

        Raises:
            OSError: The file cannot be written.
        """
        Path(path).write_text(self.html, encoding="utf-8", newline="")

    def _repr_html_(self) -> str:
        return _embed_in_notebook(self.html)


@dataclass(frozen=True)
class Dive:
    """The result of `dive`, with the fields of `isnork dive --json`.

    Jupyter shows a dive as its replay.
    """

    strategy: str
    board: str
    rules: str
    d: int
    """The distance from the boat to each wall, in cells."""
    r: float
    """The radius of sight, in cells."""
    n: int
    """The number of snorkelers."""
    seed: int
    score: float
    """The team's score in points, which is `earned - danger - rescue`."""
    ceiling: float
    """The score that no team can beat in this dive."""
    share: float | None
    """The score divided by the ceiling, or None if the ceiling is 0."""
    earned: float
    """The points earned by seeing creatures."""
    danger: float
    """The points lost to dangerous creatures, as a positive number."""
    rescue: float
    """The points lost by ending away from the boat, as a positive number."""
    stranded: int
    """The number of snorkelers who ended away from the boat."""
    never_found: float
    """The part of the ceiling that was lost because a creature earned nobody points."""
    mute: bool = field(repr=False)
    """Whether the dive was played with `mute=True`."""
    rescue_penalty: int = field(repr=False)
    rules_version: int = field(repr=False)
    parameters: dict[str, Value] = field(repr=False)
    """The value of each of the strategy's parameters."""
    snorkelers: Table = field(repr=False)
    """A row for each snorkeler, with her own points and her last position."""
    _record: Callable[[], str] = field(repr=False, compare=False)
    """Plays the dive again, and returns its replay as HTML."""

    @cached_property
    def replay(self) -> Replay:
        """The dive's replay. The first use plays the dive again in order to record it.

        An `IsnorkWarning` is issued if the second dive gets a different score.
        """
        return Replay(self._record())

    def _repr_html_(self) -> str:
        return self.replay._repr_html_()


class UnfinishedTuning(TypedDict):
    """The state of an unfinished tuning run, whose files may lag behind its journal."""

    summary: str
    """The text that summary.json would have now."""
    best: str
    """The search's latest answer, as a JSON object."""


class Outline(TypedDict):
    """What the compiled module reports about a run, in addition to the run's files."""

    command: str
    """The command that made the run, such as `tune`."""
    folder: str
    is_finished: bool
    text: str
    """The summary that the command would print."""
    settings: dict[str, ColumnType]
    """The type of each setting's column in the CSV files."""
    parameters: dict[str, ColumnType]
    """The type of each parameter's column in the CSV files."""
    seconds: list[float]
    """For a comparison, the seconds that a dive takes for the old and the new entry."""
    unfinished_tuning: UnfinishedTuning | None


class Run:
    """The base class of the results of `tournament`, `compare`, `tune` and `scan`.

    The report and the tables are read when the run ends, so they stay the same even if
    the folder changes later. Printing a run shows its `text`, and Jupyter shows its
    `report`.
    """

    def __init__(self, outline: Outline, choices: Choices) -> None:
        self.folder = Path(outline["folder"]).absolute()
        """The folder that holds the run's files."""
        self.is_finished = outline["is_finished"]
        """Whether the run reached its end. Only `load` returns a run that has not."""
        self.text = outline["text"]
        """The summary that the `isnork` command would print for this run."""
        self.report = _read(self.folder / "report.html")
        """The source of the run's HTML report."""
        self._outline = outline
        self._choices = choices
        # Each CSV file is read now, but parsed only when its table is first used.
        self._files = {
            path.stem: path.read_bytes() for path in self.folder.glob("*.csv")
        }
        if not self.is_finished:
            # A killed run of an early release keeps its own table, which may end mid-row.
            for name, contents in self._files.items():
                self._files[name] = contents[: contents.rfind(b"\n") + 1]
        self._tables: dict[str, Table] = {}

    def table(self, name: str) -> Table:
        """Returns the table in the run's file NAME.csv, such as `table("pairs")`.

        Raises:
            InputError: The run has no such file. The message lists the tables it has.
        """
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
    """The results of `tournament`: a ranking of the entries, and their dives."""

    @property
    def summary(self) -> Table:
        """A table with a row for each entry, from the best to the worst."""
        return self.table("summary")

    @property
    def dives(self) -> Table:
        """A table with a row for each dive that was played."""
        return self.table("dives")

    @property
    def rankings(self) -> Table:
        """A table of the entries' ranks in each scenario, setting and board."""
        return self.table("rankings")

    @property
    def losses(self) -> Table:
        """A table of the points lost, by entry, scenario, cause and species."""
        return self.table("losses")

    @property
    def shares(self) -> dict[str, float | None]:
        """A dict from each entry's label to its share, in the order of the ranking.

        For a function or a script, the dict holds the mean value instead of the share.

        By default, entries are ranked by the column `floored_share` of `summary`, which
        limits how much one very bad scenario can count. The plain share has no such limit,
        so an entry can have a lower share than the entry after it.
        """
        measure = "share" if "share" in self.summary.columns else "mean_value"
        return {row["strategy"]: row[measure] for row in self.summary}


class Comparison(Run):
    """The results of `compare`: whether the new entry is better than the old one.

    A gain or a bound that could not be measured is NaN.
    """

    def __init__(self, outline: Outline, choices: Choices) -> None:
        super().__init__(outline, choices)
        self.summary: dict[str, Any] = json.loads(_read(self.folder / "summary.json"))
        """The contents of the run's summary.json."""
        self.verdict: Literal[
            "better", "worse", "same", "identical", "inconclusive", "unfinished"
        ]
        """How the new entry compares with the old one."""
        self.verdict = self.summary["verdict"] if self.is_finished else "unfinished"
        self.gain = _float_or_nan(self.summary["gain"])
        """The new entry's share minus the old entry's share."""
        self.gain_low = _float_or_nan(self.summary["gain_low"])
        """The lower end of the gain's confidence interval."""
        self.gain_high = _float_or_nan(self.summary["gain_high"])
        """The upper end of the gain's confidence interval."""
        self.dives: int = self.summary["dives"]
        """The number of dives that were played, counting both entries."""
        self.dives_needed: int | None = self.summary["dives_needed"]
        """For an inconclusive comparison, roughly how many more dives it needs."""
        self.seconds = outline["seconds"]
        """A list of the seconds that a dive takes for the old and the new entry."""

    @property
    def losses(self) -> Table:
        """A table of the points that each side lost, by scenario, cause and species."""
        return self.table("losses")


class Scan(Run):
    """The results of `scan`. A point is one combination of the varied values."""

    @property
    def points(self) -> Table:
        """A table with a row for each entry, scenario and point."""
        return self.table("scan")

    @property
    def overall(self) -> Table:
        """A table with a row for each entry and point, over all scenarios together."""
        return self.table("overall")

    @property
    def dives(self) -> Table:
        """A table with a row for each dive that was played."""
        return self.table("dives")


Verdict = Literal["improved", "probable", "no_gain", "unfinished"]


@dataclass(frozen=True)
class Gain:
    """The result of a tuning run's final test.

    The test compares the values that the search found, the answer, with the values that
    it began with, the start. It uses seeds that the search never played. The figures
    are shares for a strategy, and mean values for a function or a script. A figure is
    NaN if too many dives failed to measure it.
    """

    start: float
    """The result of the start."""
    tuned: float
    """The result of the answer, even if the answer was rejected."""
    gain: float
    """How much better the answer did than the start."""
    low: float
    """The lower end of the gain's 95% confidence interval."""
    high: float
    """The upper end of the gain's 95% confidence interval."""


class Tuning(Run):
    """The results of `tune`: the values to use, and how much better they are.

    To play with the values, pass this object as `params=` in place of a parameter file.
    """

    def __init__(self, outline: Outline, choices: Choices) -> None:
        super().__init__(outline, choices)
        unfinished = outline["unfinished_tuning"]
        if unfinished:
            summary_text = unfinished["summary"]
        else:
            summary_text = _read(self.folder / "summary.json")
        self.summary: dict[str, Any] = json.loads(summary_text)
        """The contents of the run's summary.json."""
        self.verdict: Verdict = self.summary["verdict"]
        """Whether the values that the search found are better than the start values.

        "improved" means that the final test proved a gain. "probable" means that the new
        values won the test, but the test was too short to prove a gain. "no_gain" means
        that the new values were rejected, so `best` holds the start values.
        "unfinished" means that there has been no final test, so `best` is untested.
        """
        self.dives_to_settle: int | None = self.summary.get("dives_to_settle")
        """For a probable gain, roughly how many dives `compare` would need to prove it."""

        tuned = {row["name"]: row["tuned"] for row in self.summary["parameters"]}
        if unfinished:
            tuned = json.loads(unfinished["best"])
        self.best = restore_choices(tuned, choices)
        """The value to use for each parameter, or an unfinished run's latest answer.

        With `adapt=True`, these are the base values, which apply in a scenario that no
        case matches. The cases are in the file `params`.
        """

        # If the answer was rejected, the summary keeps its test under "rejected".
        test = self.summary["rejected"] or self.summary["test"]
        self.test = None if unfinished else _gain(test)
        """The final test of the values that the search found, or None if there was none."""

    @property
    def params(self) -> Path:
        """The path of best.toml, the parameter file with the values to use.

        Raises:
            InputError: The run is unfinished, so the file does not hold `best`.
        """
        if not self.is_finished:
            raise InputError(
                f"the run in {self.folder} is unfinished, so best.toml does not hold its "
                "answer; to play the untested values, pass its `best` as set="
            )
        return self.folder / "best.toml"

    @property
    def curves(self) -> Table:
        """A table of how the result changes as one parameter leaves its best value.

        The table is empty if the run is unfinished.
        """
        return self.table("curves") if self.is_finished else Table()

    @property
    def trials(self) -> Table:
        """A table with a row for each dive, or for each call of the objective."""
        return self.table("trials")


def _gain(test: dict[str, float | None]) -> Gain:
    """Returns the result of a final test, given its figures in summary.json."""
    return Gain(
        start=_float_or_nan(test["start_share"]),
        tuned=_float_or_nan(test["tuned_share"]),
        gain=_float_or_nan(test["gain"]),
        low=_float_or_nan(test["gain_low"]),
        high=_float_or_nan(test["gain_high"]),
    )


def _float_or_nan(number: float | None) -> float:
    """Returns a number from summary.json, in which null stands for an unknown figure."""
    return math.nan if number is None else float(number)


def _read(path: Path) -> str:
    """Returns the text of a UTF-8 file, with its line endings unchanged."""
    return path.read_bytes().decode()
