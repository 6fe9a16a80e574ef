"""Prepares a user's Python function to be the objective of a run."""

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
from ._first_calls import FirstCalls, NoNumber
from ._strategies import Source, source_of
from ._values import Choices, encode_declarations, restore_choices


@dataclass(frozen=True)
class Instance:
    """One of the problem instances on which a function is evaluated."""

    label: str
    """The instance's `repr`, which names its scenario."""
    features: list[tuple[str, float]]
    """The name and value of each numeric feature."""


@dataclass(frozen=True)
class Function:
    """An objective, in the form that `src/function.rs` reads."""

    name: str
    call: Callable[[str, int, int], float]
    """Calls the objective, given the values as JSON, a seed and a scenario's index."""
    first_calls: FirstCalls
    declarations: str
    """The parameters' declarations as JSON, unless `space_file` holds them."""
    space_file: str | None
    """The TOML file that declares the parameters, if the user gave a file."""
    choices: Choices
    source: Source | None
    instances: list[Instance]

    @property
    def choice_literals(self) -> dict[str, dict[str, str]]:
        """The `choices`, with each value written as Python code."""
        literals = {}
        for parameter, values in self.choices.items():
            literals[parameter] = {
                label: repr(value) for label, value in values.items()
            }
        return literals


def describe_function(
    objective: Callable[..., Any], space: object, instances: object
) -> Function:
    """Returns the `Function` for the keywords `objective`, `space` and `instances`.

    Raises:
        InputError: The space is missing, the instances are not a list, or the objective
            does not take the right arguments.
    """
    if not space:
        raise InputError(
            "objective= needs space=: a list with a dict for each parameter, or a file"
        )
    instance_list = _instance_list(instances)
    argument_names = ["values", "seed"]
    if instance_list:
        argument_names.append("instance")
    advice = "" if instance_list else "; a third argument needs instances="
    check_signature(objective, "objective", argument_names, advice)

    space_file = os.fsdecode(space) if isinstance(space, (str, os.PathLike)) else None
    declarations, choices = encode_declarations([] if space_file else space, "space=")

    first_calls = FirstCalls()

    def call(values_json: str, seed: int, scenario: int) -> float:
        return first_calls.watch(lambda: evaluate(values_json, seed, scenario))

    def evaluate(values_json: str, seed: int, scenario: int) -> float:
        values = restore_choices(json.loads(values_json), choices)
        if instance_list:
            result = objective(values, seed, instance_list[scenario])
        else:
            result = objective(values, seed)
        if not hasattr(result, "__float__"):
            raise NoNumber(f"it returned {result!r:.100}, where a number is due")
        return float(result)

    return Function(
        name=getattr(objective, "__name__", type(objective).__name__),
        call=call,
        first_calls=first_calls,
        declarations=declarations,
        space_file=space_file,
        choices=choices,
        source=source_of(objective),
        instances=_describe_instances(instance_list),
    )


def _instance_list(instances: object) -> list[object]:
    """Returns the keyword `instances` as a list, which is empty if it was left out.

    Raises:
        InputError: The keyword is not a collection, is empty, or is a string or a dict.
    """
    if instances is None:
        return []
    items = list(instances) if isinstance(instances, Iterable) else []
    if not items or isinstance(instances, (str, Mapping)):
        raise InputError("with a function, instances= is a list of one or more values")
    return items


def check_signature(
    function: Callable[..., Any], role: str, argument_names: list[str], advice: str = ""
) -> None:
    """Raises `InputError` if a user's function cannot be called with these arguments.

    Without this check, the run would start and every one of its calls would fail. The
    message calls the function by its `role`, and has the `advice` if arguments are missing.
    """
    try:
        inspect.signature(function).bind(*argument_names)
    except TypeError as error:
        ending = advice if str(error).startswith("missing") else ""
        raise InputError(
            f"the {role} must take ({', '.join(argument_names)}): {error}{ending}"
        ) from None
    except ValueError:
        pass  # A compiled function may have no signature to inspect.


def _describe_instances(instances: list[object]) -> list[Instance]:
    """Returns each instance's label, with the features that all instances have."""
    all_features = [_features(instance) for instance in instances]
    described = []
    for instance, features in zip(instances, all_features):
        shared_features = [
            (name, number)
            for name, number in features.items()
            if all(name in other for other in all_features)
        ]
        described.append(Instance(repr(instance), shared_features))
    return described


def _features(instance: object) -> dict[str, float]:
    """Returns the numbers of an instance on which `adapt=True` may base its cases.

    The features of a dict are its finite numbers whose keys are ASCII identifiers. An
    instance that is itself a number has one feature, which is called `instance`.
    """
    fields = instance if isinstance(instance, Mapping) else {"instance": instance}
    features = {}
    for name, value in fields.items():
        has_valid_name = (
            isinstance(name, str) and name.isidentifier() and name.isascii()
        )
        if has_valid_name and isinstance(value, Real) and math.isfinite(value):
            features[name] = float(value)
    return features
