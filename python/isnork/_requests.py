"""Converts a function's keywords to the fields of a command's request.

This module only changes the shape of the values. The compiled module checks them, with
the same code that checks a command line.
"""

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

# The keywords whose items have the form NAME=VALUES, each with the separator that the
# command expects between the values.
_VALUE_SEPARATORS = {"set": ",", "fix": ",", "vary": ",", "bounds": ".."}
# The keywords that take a tournament's entries.
_ENTRY_KEYWORDS = ("entry", "add", "replace")
# The keywords that always take a list.
_LIST_KEYWORDS = ("names", "only", "drop", "allow")
# The keywords that take one value for a single dive, and a list for a run.
_SCENARIO_KEYWORDS = ("board", "d", "r", "n", "rules")


class Request:
    """The fields of a command's request, and the Python classes that they name."""

    def __init__(self, declared: type, keywords: Mapping[str, object]) -> None:
        """Converts `keywords`. The `TypedDict` `declared` lists those that are allowed.

        Raises:
            InputError: A keyword is unknown, or its value cannot be converted.
        """
        known = declared.__annotations__
        self._is_run = RunKeywords.__annotations__.keys() <= known.keys()
        self._takes_entries = "entry" in known
        self._classes: dict[type, StrategyClass] = {}
        self.fields: dict[str, Any] = {}
        """The options that were given, as values that JSON can hold."""

        for keyword, value in keywords.items():
            if keyword not in known:
                hint = _native.hint(keyword, list(known))
                raise InputError(f"there is no keyword `{keyword}`; {hint}")
            self._add_keyword(keyword, to_builtin(value))

    @property
    def classes(self) -> list[StrategyClass]:
        """The classes that the fields name as strategies."""
        return list(self._classes.values())

    @property
    def choices(self) -> Choices:
        """The choices of all the classes, merged into one dict."""
        choices: Choices = {}
        for strategy_class in self.classes:
            choices.update(strategy_class.choices)
        return choices

    def add_side(self, side: str, given: object) -> None:
        """Sets the "old" or the "new" `side` of a comparison, unless `given` is None."""
        if given is not None:
            entry = self._entry(side, to_builtin(given))
            self.fields[side] = json.loads(to_json(entry, side))

    def _add_keyword(self, keyword: str, value: object) -> None:
        """Sets the field for one keyword. None and False leave the field out."""
        if value is None or value is False:
            return
        # `from` is reserved in Python, so its keyword is `from_`.
        name = keyword.removesuffix("_")
        # The round trip through JSON converts nested values, and refuses bad ones.
        field = json.loads(to_json(self._field(name, value), f"{keyword}="))
        if name == "entry":
            # The classes in `strategy=` may have been added as entries already.
            self.fields.setdefault("entry", []).extend(field)
        else:
            self.fields[name] = field

    def _field(self, name: str, value: object) -> object:
        """Returns `value` in the shape that the field with this name has."""
        if isinstance(value, Tuning):
            return value.folder if name == "from" else value.params
        if name == "params" and isinstance(value, Mapping):
            raise InputError("params= takes a file or a Tuning; a dict goes in set=")

        if name in ("space", "instances") and not isinstance(value, str):
            raise InputError(
                f"{name}= takes a file here; Python values go with a function in objective="
            )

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
        """Adds each class among `strategies` as an entry, so that it gets a short label.

        Returns:
            The other strategies, which are given by name.
        """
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
        """Returns the field for one entry, either as a dict or as the command's text.

        `given` is a strategy, a pair of a strategy and its values, the text
        STRATEGY@PARAMS, or None for an entry that is named by its label alone.
        """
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
        """Returns the name by which the request refers to a strategy.

        A class is registered under a unique name the first time that it is seen.
        """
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
    """Returns one item of a keyword such as `vary` as the command's NAME=VALUES.

    In `set`, None is a value like any other, since it can be one of a parameter's
    choices. Elsewhere None gives the bare name, as in `--vary NAME` and `--fix NAME`.
    """
    if value is None and keyword != "set":
        return str(parameter)
    texts = [to_text(item) for item in _as_list(value)]
    return f"{parameter}={_VALUE_SEPARATORS[keyword].join(texts)}"


def _as_list(value: object) -> list[object]:
    """Returns the items of a collection, or a list that holds a single value."""
    is_single = isinstance(value, (str, bytes, type, ModuleType))
    if isinstance(value, Iterable) and not is_single:
        return list(value)
    return [value]


def _as_nonempty_list(keyword: str, value: object) -> list[object]:
    """Returns `value` as a list, and raises `InputError` if that list is empty.

    The command would take an empty list for a missing option, and use its default.
    """
    items = _as_list(value)
    if not items:
        raise InputError(f"{keyword}= is empty; give a value, or leave it out")
    return items
