
from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any

from . import _native, _strategies
from ._errors import InputError
from ._keywords import RunKeywords
from ._results import Tuning
from ._strategies import StrategyClass
from ._values import Choices, to_builtin, to_json, to_text

_VALUE_SEPARATORS = {"set": ",", "fix": ",", "vary": ",", "bounds": ".."}
_ENTRY_KEYWORDS = ("entry", "add", "replace")
_LIST_KEYWORDS = ("names", "only", "drop", "allow")
_SCENARIO_KEYWORDS = ("board", "d", "r", "n", "rules")


class Request:

    def __init__(self, declared: type, keywords: Mapping[str, object]) -> None:
        known = declared.__annotations__
        self._is_run = RunKeywords.__annotations__.keys() <= known.keys()
        self._takes_entries = "entry" in known
        self._classes: dict[type, StrategyClass] = {}
        self.fields: dict[str, Any] = {}

        for keyword, value in keywords.items():
            if keyword not in known:
                hint = _native.hint(keyword, list(known))
                raise InputError(f"there is no keyword `{keyword}`; {hint}")
            self._add_keyword(keyword, to_builtin(value))

    @property
    def classes(self) -> list[StrategyClass]:
        return list(self._classes.values())

    @property
    def choices(self) -> Choices:
        choices: Choices = {}
        for strategy_class in self.classes:
            choices.update(strategy_class.choices)
        return choices

    def add_side(self, side: str, given: object) -> None:
        if given is not None:
            entry = self._entry(side, to_builtin(given))
            self.fields[side] = json.loads(to_json(entry, side))

    def _add_keyword(self, keyword: str, value: object) -> None:
        if value is None or value is False:
            return
        name = keyword.removesuffix("_")
        field = json.loads(to_json(self._field(name, value), f"{keyword}="))
        if name == "entry":
            self.fields.setdefault("entry", []).extend(field)
        else:
            self.fields[name] = field

    def _field(self, name: str, value: object) -> object:
        if isinstance(value, Tuning):
            return value.folder if name == "from" else value.params
        if name == "params" and isinstance(value, Mapping):
            raise InputError("params= takes a file or a Tuning; a dict goes in set=")

        if name in _VALUE_SEPARATORS:
            if isinstance(value, Mapping):
                return [_assignment(name, key, item) for key, item in value.items()]
            return _as_list(value)

        if name in _ENTRY_KEYWORDS:
            if isinstance(value, Mapping):
                return [
                    self._entry(str(label), entry) for label, entry in value.items()
                ]
            return _as_list(value)

        if name == "strategy":
            if self._takes_entries:
                return self._enter_classes(_as_nonempty_list(name, value))
            return self._strategy_name(value)

        if self._is_run and name in ("only", "rules") and isinstance(value, str):
            return value.split(",")
        if name in _LIST_KEYWORDS or (self._is_run and name in _SCENARIO_KEYWORDS):
            return _as_nonempty_list(name, value)
        if name in ("failed_as", "time"):
            return to_text(value)
        return value

    def _enter_classes(self, strategies: list[object]) -> list[str]:
        names = []
        for strategy in strategies:
            if isinstance(strategy, str):
                names.append(strategy)
            else:
                cls = _strategies.class_of(strategy)
                entry = self._entry(_strategies.default_label(cls), cls)
                self.fields.setdefault("entry", []).append(entry)
        return names

    def _entry(self, label: str, given: object) -> object:
        if given is None:
            return label
        if isinstance(given, str) and "@" in given:
            return f"{label}={given}"
        strategy, *rest = _as_nonempty_list(label, given)
        params = self._field("params", rest[0]) if rest else None
        return {
            "label": label,
            "strategy": self._strategy_name(strategy),
            "params": params,
        }

    def _strategy_name(self, strategy: object) -> str:
        if isinstance(strategy, str):
            return strategy
        cls = _strategies.class_of(strategy)
        if cls not in self._classes:
            name = _strategies.loadable_name(cls) or cls.__name__
            if any(other.name == name for other in self.classes):
                name += f"-{len(self._classes) + 1}"
            self._classes[cls] = _strategies.describe_class(cls, name)
        return self._classes[cls].name


def _assignment(keyword: str, parameter: object, value: object) -> str:
    if value is None and keyword != "set":
        return str(parameter)
    texts = [to_text(item) for item in _as_list(value)]
    return f"{parameter}={_VALUE_SEPARATORS[keyword].join(texts)}"


def _as_list(value: object) -> list[object]:
    is_single = isinstance(value, (str, bytes, type, ModuleType))
    if isinstance(value, Iterable) and not is_single:
        return list(value)
    return [value]


def _as_nonempty_list(keyword: str, value: object) -> list[object]:
    items = _as_list(value)
    if not items:
        raise InputError(f"{keyword}= is empty; give a value, or leave it out")
    return items
