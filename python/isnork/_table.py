"""A run's tables."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._values import Choices, Value

if TYPE_CHECKING:
    import pandas

# Beside settings and parameters, these columns hold text. All others hold figures.
_TEXT = "strategy against identical_to scope name phase parameter failure reproduce cause species"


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


def read(
    text: str,
    settings: Mapping[str, str],
    parameters: Mapping[str, str],
    choices: Choices,
) -> Table:
    """Each cell gets the type that its column, or its row's parameter, was declared with."""
    names, *rows = csv.reader(io.StringIO(text, newline=""))
    kinds = dict.fromkeys(_TEXT.split(), "text") | dict(settings)
    # A parameter's column gives way to another of its name.
    owners = {f"parameter.{it}" if f"parameter.{it}" in names else it: it for it in parameters}

    def typed(row: dict[str, str]) -> dict[str, Value]:
        is_curve = "change" in row and "parameter" in row
        own = {"value": row["parameter"]} if is_curve else owners
        return {
            name: _cell(cell, parameters[own[name]], choices.get(own[name], {}))
            if name in own
            else _cell(cell, kinds.get(name, "figure"), {})
            for name, cell in row.items()
        }

    return Table((typed(dict(zip(names, row))) for row in rows), names)


def _cell(cell: str, kind: str, choices: Mapping[str, Value]) -> Value:
    if kind == "text" or not cell:
        label = _native.unprotect_cell(cell)
        return choices.get(label, label or None)
    if cell in ("true", "false"):
        return cell == "true"
    return int(cell) if kind == "figure" and cell.lstrip("-").isdigit() else float(cell)
