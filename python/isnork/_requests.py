"""Keywords as the fields of a command's request, whose own types then check them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any

from . import _native, _strategies
from ._errors import InputError
from ._keywords import RunKeywords
from ._results import Tuning
from ._values import Choices, plain, text, to_json

_PAIRS = {"set": ",", "fix": ",", "vary": ",", "bounds": ".."}
_ENTRIES = ("entry", "add", "replace")
_NAMES = ("names", "only", "drop", "allow")
# A dive has one of each, and a run a list.
_SCENARIOS = ("board", "d", "r", "n", "rules")


class Request:
    """The fields, and the classes that they name."""

    def __init__(self, declared: type, keywords: Mapping[str, object]) -> None:
        known = declared.__annotations__
        self._is_run = RunKeywords.__annotations__.keys() <= known.keys()
        self._is_ranked = "entry" in known
        self.fields: dict[str, Any] = {}
        self.entrants: dict[type, _strategies.Entrant] = {}
        for keyword, value in keywords.items():
            if keyword not in known:
                hint = _native.hint(keyword, list(known))
                raise InputError(f"there is no keyword `{keyword}`; {hint}")
            value = plain(value)
            if value is not None and value is not False:
                name = keyword.removesuffix("_")
                field = json.loads(to_json(self._field(name, value), f"{keyword}="))
                self.fields[name] = self.fields.get(name, []) + field if name == "entry" else field

    @property
    def choices(self) -> Choices:
        all_choices = (it.choices.items() for it in self.entrants.values())
        return {name: labels for own in all_choices for name, labels in own}

    def _field(self, name: str, value: object) -> object:
        if isinstance(value, Tuning):
            return value.folder if name == "from" else value.params
        if name == "params" and isinstance(value, Mapping):
            raise InputError("params= takes a file or a Tuning; a dict goes in set=")
        if name in _PAIRS and isinstance(value, Mapping):
            return [_pair(name, *pair) for pair in value.items()]
        if name in _ENTRIES and isinstance(value, Mapping):
            return [self._entry(str(label), it) for label, it in value.items()]
        if name in (*_PAIRS, *_ENTRIES):
            return _items(value)
        if name == "strategy" and self._is_ranked:
            given = _some(name, value)
            for cls in (_strategies.class_of(it) for it in given if not isinstance(it, str)):
                entry = self._entry(_strategies.label(cls), cls)
                self.fields.setdefault("entry", []).append(entry)
            return [it for it in given if isinstance(it, str)]
        if name == "strategy":
            return self._name(value)
        if name in ("only", "rules") and isinstance(value, str) and self._is_run:
            return value.split(",")
        if name in _NAMES or name in _SCENARIOS and self._is_run:
            return _some(name, value)
        return text(value) if name in ("failed_as", "time") else value

    def add_side(self, side: str, given: object) -> None:
        """Makes this the old or the new entry of a comparison."""
        if given is not None:
            entry = self._entry(side, plain(given))
            self.fields[side] = json.loads(to_json(entry, side))

    def _entry(self, label: str, given: object) -> object:
        if given is None:
            return label
        if isinstance(given, str) and "@" in given:
            return f"{label}={given}"
        strategy, *files = _some(label, given)
        params = self._field("params", files[0]) if files else None
        return {"label": label, "strategy": self._name(strategy), "params": params}

    def _name(self, strategy: object) -> str:
        if isinstance(strategy, str):
            return strategy
        cls = _strategies.class_of(strategy)
        if cls not in self.entrants:
            name = _strategies.file_name(cls) or cls.__name__
            if any(it.name == name for it in self.entrants.values()):
                name += f"-{len(self.entrants) + 1}"
            self.entrants[cls] = _strategies.entrant(cls, name)
        return self.entrants[cls].name


def _pair(keyword: str, name: object, value: object) -> str:
    """Under `vary` and `fix`, None leaves the values to the parameter."""
    if value is None and keyword != "set":
        return str(name)
    return f"{name}={_PAIRS[keyword].join(map(text, _items(value)))}"


def _items(value: object) -> list[object]:
    is_one = isinstance(value, (str, bytes, type, ModuleType))
    return list(value) if isinstance(value, Iterable) and not is_one else [value]


def _some(keyword: str, value: object) -> list[object]:
    """A default must not stand in for an empty list."""
    if items := _items(value):
        return items
    raise InputError(f"{keyword}= is empty; give a value, or leave it out")
