"""Converts parameters' values and declarations between Python and the compiled module."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from ._errors import InputError

Value = bool | int | float | str | None
"""The value of a parameter, or of a cell in a table."""

Choices = dict[str, dict[str, Value]]
"""The Python value of each choice that is not a string, by parameter and then by label.

In Python, the choices of a parameter may be numbers, booleans or None. The compiled
module knows only labels of text. For example, `{"size": {"8": 8}}` records that the
label "8" of the parameter `size` must reach the user's code as the number 8.
"""

# An error message rewrites at most this many items of a dict as declarations.
_MOST_SUGGESTIONS = 20


def to_builtin(value: Any) -> Any:
    """Converts a path to a string, and a NumPy scalar or array to Python's own types.

    Any other value is returned unchanged.
    """
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(type(value), "tolist"):
        return value.tolist()
    return value


def to_text(value: object) -> str:
    """Returns a value as it is written in files and commands, such as "true" for True."""
    value = to_builtin(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value)


def to_json(value: object, error_prefix: str) -> str:
    """Returns a value as JSON. It may contain mappings, ranges, paths and NumPy values.

    Raises:
        InputError: JSON cannot hold the value. The message starts with `error_prefix`.
    """
    try:
        return json.dumps(value, allow_nan=False, default=_to_serialisable)
    except (TypeError, ValueError) as error:
        raise InputError(f"{error_prefix}: {error}") from None


def _to_serialisable(value: Any) -> object:
    """Converts a value that `json.dumps` does not know, or raises `TypeError`."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    converted = to_builtin(value)
    if converted is value:
        raise TypeError(f"{value!r} is no number, text, list or dict")
    return converted


def encode_declarations(declarations: object, where: str) -> tuple[str, Choices]:
    """Prepares the declarations of parameters for the compiled module.

    A malformed declaration is passed on as it is, for the compiled module to report.
    `where` names the keyword or the variable that holds the declarations.

    Returns:
        The declarations as JSON, with every label converted to text, and the `Choices`
        that undo this conversion.

    Raises:
        InputError: The declarations are a dict, or contain a value that JSON cannot hold.
    """
    if isinstance(declarations, Mapping):
        rows = [f"    {row!r}," for row in _suggest_declarations(declarations)]
        raise InputError(
            f"{where} must be a list with a dict for each parameter, such as\n"
            + "\n".join(["[", *rows, "]"])
        )

    # The round trip makes a copy, so the user's own declarations are not changed.
    copy = json.loads(to_json(declarations, "the parameters cannot be declared"))
    choices: Choices = {}
    if isinstance(copy, list):
        for declaration in copy:
            if not isinstance(declaration, dict):
                continue
            original_values = _convert_labels(declaration)
            if original_values:
                choices[str(declaration.get("name"))] = original_values
            _convert_condition(declaration)
    return json.dumps(copy), choices


def _suggest_declarations(given: Mapping[Any, Any]) -> list[dict[str, Any]]:
    """Guesses which declarations a dict stands for, to show them in an error message.

    Other tuners take a dict from each name to its bounds or its choices.
    """
    if isinstance(given.get("name"), str):
        return [dict(given)]

    suggestions = []
    for name, value in list(given.items())[:_MOST_SUGGESTIONS] or [("x", None)]:
        items = to_builtin(value)
        is_sequence = isinstance(items, (list, tuple))
        item_types = (
            {type(to_builtin(item)) for item in items} if is_sequence else set()
        )
        fields: Mapping[str, object]
        if isinstance(value, Mapping) and "kind" in value:
            fields = value
        elif isinstance(value, range) and value:
            fields = {"kind": "integer", "low": value[0], "high": value[-1]}
        elif is_sequence and len(items) == 2 and item_types <= {int, float}:
            kind = "integer" if item_types == {int} else "real"
            low, high = map(to_builtin, items)
            fields = {"kind": kind, "low": low, "high": high}
        elif is_sequence and items:
            fields = {"kind": "choice", "labels": list(items)}
        else:
            fields = {"kind": "real", "low": 0, "high": 1}
        suggestions.append({"name": str(name), **fields})
    return suggestions


def _convert_labels(declaration: dict[str, Any]) -> dict[str, Value]:
    """Converts the labels and the default of a choice parameter to text, in place.

    Returns:
        The original value of each label that was not a string, by its text.
    """
    labels = declaration.get("labels")
    if not isinstance(labels, list):
        return {}
    declaration["labels"] = [to_text(label) for label in labels]
    if "default" in declaration:
        declaration["default"] = to_text(declaration["default"])
    return {to_text(label): label for label in labels if not isinstance(label, str)}


def _convert_condition(declaration: dict[str, Any]) -> None:
    """Converts the labels in a declaration's `active_when` to text, in place."""
    condition = declaration.get("active_when")
    if not isinstance(condition, dict):
        return
    for parameter, labels in condition.items():
        if isinstance(labels, list):
            condition[parameter] = [to_text(label) for label in labels]


def restore_choices(values: Mapping[str, Any], choices: Choices) -> dict[str, Value]:
    """Returns `values`, with each label replaced by the Python value it stands for."""
    restored = {}
    for parameter, value in values.items():
        original_values = choices.get(parameter, {})
        restored[parameter] = original_values.get(value, value)
    return restored
