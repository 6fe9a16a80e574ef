"""The class `Table`, and the parser that makes tables from a run's CSV files."""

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
"""How the cells of a column are parsed.

A "text" cell is a str, and a "real" cell is a float. An "inferred" cell is a bool, an
int or a float, depending on how it is written.
"""

# The columns that always hold text. The columns of settings and parameters have types
# of their own, and the type of every other column is inferred.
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
    """A list of rows. Each row is a dict from a column's name to its cell.

    An empty cell is None. `pandas.DataFrame(table)` accepts a table as it is.
    """

    def __init__(
        self, rows: Iterable[dict[str, Any]] = (), columns: Sequence[str] = ()
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        """The names of the columns. By default they are the keys of the first row."""
        if not self.columns and len(self) > 0:
            self.columns = list(self[0])

    def column(self, name: str) -> list[Any]:
        """Returns the cells of one column, from top to bottom.

        Raises:
            KeyError: The rows have no such column.
        """
        return [row[name] for row in self]

    def to_pandas(self) -> pandas.DataFrame:
        """Returns the table as a pandas data frame.

        Raises:
            ModuleNotFoundError: pandas is not installed. The extra `pandas` installs it.
        """
        import pandas

        return pandas.DataFrame(self, columns=self.columns)


def parse_csv(
    text: str,
    setting_types: Mapping[str, ColumnType],
    parameter_types: Mapping[str, ColumnType],
    choices: Choices,
) -> Table:
    """Returns the table in a CSV file, with each cell converted to its Python type.

    Args:
        text: The contents of the file.
        setting_types: The type of each setting of the run's scenarios.
        parameter_types: The type of each parameter whose values the file holds.
        choices: The values that the labels of choice parameters stand for.
    """
    if not text:
        return Table()
    columns, *records = csv.reader(io.StringIO(text, newline=""))
    column_types: dict[str, ColumnType] = dict.fromkeys(_TEXT_COLUMNS, "text")
    column_types.update(setting_types)
    parameter_columns = _parameter_columns(columns, parameter_types)
    # In curves.csv, each row names the parameter that its `value` belongs to.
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
    """Returns a dict from the name of each parameter's column to the parameter.

    A parameter's column usually has the parameter's name. If another column has that
    name, such as `seed`, the parameter's column is called `parameter.NAME`.
    """
    by_column = {}
    for parameter in parameters:
        prefixed = f"parameter.{parameter}"
        column = prefixed if prefixed in columns else parameter
        by_column[column] = parameter
    return by_column


def _parse_cell(
    cell: str, column_type: ColumnType, labels: Mapping[str, Value]
) -> Value:
    """Returns a cell's value. Text that is among `labels` becomes the label's value."""
    if column_type == "text" or not cell:
        text = _native.unprotect_cell(cell)
        return labels.get(text, text or None)
    if cell in ("true", "false"):
        return cell == "true"
    if column_type != "real" and cell.lstrip("-").isdigit():
        return int(cell)
    return float(cell)
