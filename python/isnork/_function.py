"""A Python function as the objective."""

from __future__ import annotations

import inspect
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from ._errors import InputError
from ._strategies import source_of
from ._values import Choices, declare, restore


@dataclass(frozen=True)
class Function:
    """An objective, as the compiled module takes it."""

    name: str
    call: Callable[[str, int, int], float]
    declarations: str
    space_file: str | None
    labels: Choices
    source: tuple[str, bool] | None
    instances: list[tuple[str, list[tuple[str, float]]]]

    @property
    def choices(self) -> dict[str, dict[str, str]]:
        """How Python writes what each label stands for."""
        labels = self.labels.items()
        return {name: {k: repr(v) for k, v in own.items()} for name, own in labels}


def describe(
    objective: Callable[..., Any], space: object, instances: object
) -> Function:
    if not space:
        raise InputError(
            "objective= needs space=: a list with a dict for each parameter, or a file"
        )
    listed = [] if instances is None else _listed(instances)
    _check_signature(objective, ["values", "seed", "instance"][: 3 if listed else 2])
    file = os.fsdecode(space) if isinstance(space, (str, os.PathLike)) else None
    declarations, labels = declare([] if file else space)

    def call(values: str, seed: int, scenario: int) -> float:
        restored = restore(json.loads(values), labels)
        value = objective(restored, seed, *listed[scenario : scenario + 1])
        if not hasattr(value, "__float__"):
            raise InputError(f"it returned {value!r:.100}, where a number is due")
        return float(value)

    features = [_features(instance) for instance in listed]
    shared = [
        [
            (name, number)
            for name, number in own.items()
            if all(name in it for it in features)
        ]
        for own in features
    ]
    return Function(
        name=getattr(objective, "__name__", type(objective).__name__),
        call=call,
        declarations=declarations,
        space_file=file,
        labels=labels,
        source=source_of(objective),
        instances=list(zip(map(repr, listed), shared)),
    )


def _listed(instances: object) -> list[object]:
    listed = list(instances) if isinstance(instances, Iterable) else []
    if not listed or isinstance(instances, (str, Mapping)):
        raise InputError("with a function, instances= is a list of one or more values")
    return listed


def _check_signature(objective: Callable[..., Any], arguments: list[str]) -> None:
    """Refuses at once a function whose every call would fail."""
    try:
        inspect.signature(objective).bind(*arguments)
    except TypeError as error:
        raise InputError(
            f"the objective must take ({', '.join(arguments)}): {error}"
        ) from None
    except ValueError:
        pass  # A compiled function may not tell its signature.


def _features(instance: object) -> dict[str, float]:
    """The numbers that adapted values may depend on."""
    named = instance if isinstance(instance, Mapping) else {"instance": instance}
    return {
        name: float(value)
        for name, value in named.items()
        if isinstance(name, str) and name.isidentifier() and name.isascii()
        if isinstance(value, Real) and math.isfinite(value)
    }
