
from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from ._errors import InputError

Value = bool | int | float | str | None

Choices = dict[str, dict[str, Value]]


def to_builtin(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(type(value), "tolist"):
        return value.tolist()
    return value


def to_text(value: object) -> str:
    value = to_builtin(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value)


def to_json(value: object, error_prefix: str) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=_to_serialisable)
    except (TypeError, ValueError) as error:
        raise InputError(f"{error_prefix}: {error}") from None


def _to_serialisable(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    converted = to_builtin(value)
    if converted is value:
        raise TypeError(f"{value!r} is no number, text, list or dict")
    return converted


def encode_declarations(declarations: object) -> tuple[str, Choices]:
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


def _convert_labels(declaration: dict[str, Any]) -> dict[str, Value]:
    labels = declaration.get("labels")
    if not isinstance(labels, list):
        return {}
    declaration["labels"] = [to_text(label) for label in labels]
    if "default" in declaration:
        declaration["default"] = to_text(declaration["default"])
    return {to_text(label): label for label in labels if not isinstance(label, str)}


def _convert_condition(declaration: dict[str, Any]) -> None:
    condition = declaration.get("active_when")
    if not isinstance(condition, dict):
        return
    for parameter, labels in condition.items():
        if isinstance(labels, list):
            condition[parameter] = [to_text(label) for label in labels]


def restore_choices(values: Mapping[str, Any], choices: Choices) -> dict[str, Value]:
    restored = {}
    for parameter, value in values.items():
        original_values = choices.get(parameter, {})
        restored[parameter] = original_values.get(value, value)
    return restored
