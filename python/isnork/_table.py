
from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._values import Choices, Value

if TYPE_CHECKING:
    import pandas

ColumnType = Literal["text", "real", "inferred"]

_TEXT_COLUMNS = (
    "strategy",
    "against",
    "identical_to",
    "scope",
    "name",
    "phase",
    "parameter",
    "failure",
    "reproduce",
    "cause",
    "species",
)


class Table(list[dict[str, Any]]):

    def __init__(
        self, rows: Iterable[dict[str, Any]] = (), columns: Sequence[str] = ()
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        if not self.columns and len(self) > 0:
            self.columns = list(self[0])

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self]

    def to_pandas(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(self, columns=self.columns)


def parse_csv(
    text: str,
    setting_types: Mapping[str, ColumnType],
    parameter_types: Mapping[str, ColumnType],
    choices: Choices,
) -> Table:
    columns, *records = csv.reader(io.StringIO(text, newline=""))
    column_types: dict[str, ColumnType] = dict.fromkeys(_TEXT_COLUMNS, "text")
    column_types.update(setting_types)
    parameter_columns = _parameter_columns(columns, parameter_types)
    is_curves = "change" in columns and "parameter" in columns

    rows = []
    for record in records:
        cells = dict(zip(columns, record))
        if is_curves:
            parameter_columns = {"value": cells["parameter"]}

        row = {}
        for column, cell in cells.items():
            if column in parameter_columns:
                parameter = parameter_columns[column]
                labels = choices.get(parameter, {})
                row[column] = _parse_cell(cell, parameter_types[parameter], labels)
            else:
                row[column] = _parse_cell(
                    cell, column_types.get(column, "inferred"), {}
                )
        rows.append(row)
    return Table(rows, columns)


def _parameter_columns(columns: list[str], parameters: Iterable[str]) -> dict[str, str]:
    by_column = {}
    for parameter in parameters:
        prefixed = f"parameter.{parameter}"
        column = prefixed if prefixed in columns else parameter
        by_column[column] = parameter
    return by_column


def _parse_cell(
    cell: str, column_type: ColumnType, labels: Mapping[str, Value]
) -> Value:
    if column_type == "text" or not cell:
        text = _native.unprotect_cell(cell)
        return labels.get(text, text or None)
    if cell in ("true", "false"):
        return cell == "true"
    if column_type != "real" and cell.lstrip("-").isdigit():
        return int(cell)
    return float(cell)
