"""Keywords as the words of a command, whose own parser then checks them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from types import ModuleType

from . import _strategies
from ._errors import InputError
from ._results import Tuning

_ENTRIES = ("entry", "add", "replace")
# What joins the items of a list that is given for one name. It is a comma otherwise.
_JOINERS = {"bounds": "..", **dict.fromkeys(_ENTRIES, "@")}
# Their defaults must not stand in for an empty list.
_NEVER_EMPTY = ("board", "d", "r", "n", "rules", "strategy", "only")


class Options:
    """The words of some keywords, and the classes that those words name."""

    def __init__(self, keywords: Mapping[str, object], ranked: bool = False) -> None:
        """With `ranked`, a class under `strategy` becomes an entry with a short label."""
        self.words: list[str] = []
        self._names: dict[type, str] = {}
        for keyword, value in keywords.items():
            self._add(keyword, value, ranked)

    @property
    def entrants(self) -> list[_strategies.Entrant]:
        return [_strategies.entrant(cls, name) for cls, name in self._names.items()]

    def _add(self, keyword: str, value: object, ranked: bool) -> None:
        option = (
            f"-{keyword}" if len(keyword) == 1 else f"--{keyword.removesuffix('_')}"
        )
        option = option.replace("_", "-")
        if value is None or value is False:
            return
        if value is True:
            self.words.append(option)
        elif isinstance(value, Mapping):
            if keyword == "params":
                raise InputError(
                    "params= takes a file or a Tuning; a dict goes in set="
                )
            for name, item in value.items():
                texts = [self._text(keyword, part) for part in _items(item)]
                text = _JOINERS.get(keyword, ",").join(texts)
                self.words.append(
                    f"{option}={name}" + ("" if item is None else f"={text}")
                )
        else:
            items = _items(value)
            if not items and keyword in _NEVER_EMPTY:
                raise InputError(f"{keyword}= is empty; give a value, or leave it out")
            for item in items:
                text = self._text(keyword, item)
                if ranked and keyword == "strategy" and not isinstance(item, str):
                    label = _strategies.label(_strategies.class_of(item))
                    self.words.append(f"--entry={label}={text}")
                else:
                    self.words.append(f"{option}={text}")

    def _text(self, keyword: str, value: object) -> str:
        if isinstance(value, Tuning):
            value = value.folder if keyword.startswith("from") else value.params
        if isinstance(value, (str, os.PathLike)):
            return os.fsdecode(value)
        if keyword == "strategy" or keyword in _ENTRIES:
            return self._name(_strategies.class_of(value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    def _name(self, cls: type) -> str:
        if cls not in self._names:
            name = _strategies.file_name(cls) or cls.__name__
            is_taken = name in self._names.values()
            self._names[cls] = f"{name}-{len(self._names) + 1}" if is_taken else name
        return self._names[cls]


def _items(value: object) -> list[object]:
    is_one = isinstance(value, (str, bytes, type, ModuleType))
    return list(value) if isinstance(value, Iterable) and not is_one else [value]
