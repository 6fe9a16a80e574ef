"""Parameters' values and declarations, between Python and the compiled module."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from ._errors import InputError

Value = bool | int | float | str | None
Choices = dict[str, dict[str, Value]]
"""For each parameter, the numbers, switches or None that its labels stand for."""


def plain(value: Any) -> Any:
    """A path or one of NumPy's values as Python's own."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return value.tolist() if hasattr(type(value), "tolist") else value


def text(value: object) -> str:
    """A value as files and commands have it."""
    value = plain(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def to_json(value: object, refusal: str) -> str:
    def simplify(part: Any) -> object:
        if isinstance(part, Mapping):
            return dict(part)
        if isinstance(part, range):
            return list(part)
        if plain(part) is part:
            raise TypeError(f"{part!r} is no number, text, list or dict")
        return plain(part)

    try:
        return json.dumps(value, allow_nan=False, default=simplify)
    except (TypeError, ValueError) as error:
        raise InputError(f"{refusal}: {error}") from None


def declare(declarations: object) -> tuple[str, Choices]:
    """The declarations in JSON, with every label as text."""
    declared = json.loads(to_json(declarations, "the parameters cannot be declared"))
    choices: Choices = {}
    for it in declared if isinstance(declared, list) else ():
        if isinstance(it, dict) and isinstance(it.get("labels"), list):
            others = {text(x): x for x in it["labels"] if not isinstance(x, str)}
            if others:
                choices[str(it.get("name"))] = others
            it["labels"] = list(map(text, it["labels"]))
            if "default" in it:
                it["default"] = text(it["default"])
        if isinstance(it, dict) and isinstance(it.get("active_when"), dict):
            for name, values in it["active_when"].items():
                if isinstance(values, list):
                    it["active_when"][name] = list(map(text, values))
    return json.dumps(declared), choices


def restore(values: Mapping[str, Any], choices: Choices) -> dict[str, Value]:
    """The values, with what each label stands for."""
    return {name: choices.get(name, {}).get(it, it) for name, it in values.items()}
