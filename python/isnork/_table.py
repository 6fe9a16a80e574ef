"""A run's tables."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import pandas

# A label stays text, even if it looks like a number.
_TEXT_COLUMNS = ("strategy", "board", "parameter")
_SWITCHES = {"true": True, "false": False}
_KINDS: list[Callable[[str], Any]] = [int, float, _SWITCHES.__getitem__]


class Table(list[dict[str, Any]]):
    """A list of rows, each a dict. An empty cell is None."""

    def __init__(
        self, rows: Iterable[dict[str, Any]] = (), columns: Sequence[str] = ()
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns or (self[0] if self else ()))

    def column(self, name: str) -> list[Any]:
        """The cells of one column, from top to bottom."""
        return [row[name] for row in self]

    def to_pandas(self) -> pandas.DataFrame:
        """The same as a data frame. It needs the extra `pandas`."""
        import pandas

        return pandas.DataFrame(self, columns=self.columns)


def read(text: str) -> Table:
    names, *rows = csv.reader(io.StringIO(text, newline=""))
    columns = [_typed(name, cells) for name, cells in zip(names, zip(*rows))]
    return Table((dict(zip(names, row)) for row in zip(*columns)), names)


def _typed(name: str, cells: Sequence[str]) -> list[Any]:
    if name == "value":
        # In curves.csv, it holds the values of every parameter, whatever their kinds.
        return [_typed("", [cell])[0] for cell in cells]
    for kind in () if name in _TEXT_COLUMNS else _KINDS:
        with suppress(ValueError, KeyError):
            return [kind(cell) if cell else None for cell in cells]
    return [_native.unprotect_cell(cell) or None for cell in cells]
