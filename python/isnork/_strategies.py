
from __future__ import annotations

import inspect
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex

from . import _native
from ._errors import InputError, RunError
from ._values import Choices, encode_declarations, restore_choices

if TYPE_CHECKING:
    from numpy.typing import NDArray

PREFIX = "python:"
DEFAULT_CLASS = "Snorkeler"

_RESERVED_CHARACTERS = ",@'\""


class Policy:

    creatures: ClassVar[int] = _native.DEFAULT_CREATURES

    def __init__(self, dive: dict[str, Any]) -> None:
        import numpy as np

        self.dive = dive
        self.rng = np.random.default_rng(int(dive["key"], 16))

    def act(self, observation: dict[str, NDArray[Any]]) -> SupportsIndex:
        raise NotImplementedError("a policy must define act(self, observation)")


@dataclass(frozen=True)
class Source:

    file: str
    is_main: bool


@dataclass(frozen=True)
class StrategyClass:

    name: str
    description: str
    cls: type
    declarations: str
    choices: Choices
    creatures: int | None
    source: Source | None

    def instantiate(self, dive: dict[str, Any]) -> object:
        parameters = restore_choices(dive["parameters"], self.choices)
        return self.cls(dive | {"parameters": parameters})


def class_of(given: object, name: str = DEFAULT_CLASS) -> type:
    if isinstance(given, ModuleType):
        if not hasattr(given, name):
            raise InputError(f"the module `{given.__name__}` has no class `{name}`")
        given = getattr(given, name)
    if not isinstance(given, type):
        raise InputError(
            f"{given!r} is no strategy; give a name or a class, not an instance. "
            "A function to tune goes in objective="
        )
    if not callable(getattr(given, "act", None)):
        raise InputError(f"the class `{given.__name__}` has no method act(self, turn)")
    return given


def describe_class(cls: type, name: str) -> StrategyClass:
    docstring = (cls.__doc__ or "").strip()
    declarations, choices = encode_declarations(_find_parameters(cls))
    return StrategyClass(
        name=name,
        description=docstring.partition("\n")[0],
        cls=cls,
        declarations=declarations,
        choices=choices,
        creatures=cls.creatures if issubclass(cls, Policy) else None,
        source=source_of(cls),
    )


def source_of(code: object) -> Source | None:
    module = inspect.getmodule(getattr(code, "func", code))
    file = getattr(module, "__file__", None)
    if module is None or not file:
        return None
    return Source(file, is_main=module.__name__ == "__main__")


def _find_parameters(cls: type) -> object:
    if hasattr(cls, "PARAMETERS"):
        return cls.PARAMETERS
    for base in cls.__mro__:
        for method in vars(base).values():
            if inspect.isfunction(method) and "PARAMETERS" in method.__globals__:
                return method.__globals__["PARAMETERS"]
    return []


def default_label(cls: type) -> str:
    if cls.__name__ == DEFAULT_CLASS and loadable_name(cls):
        return cls.__module__
    return cls.__name__


def loadable_name(cls: type) -> str | None:
    if cls.__module__ == "__main__" or "." in cls.__module__:
        return None
    module = sys.modules.get(cls.__module__)
    file = getattr(module, "__file__", None)
    if not file or getattr(module, cls.__name__, None) is not cls:
        return None

    path = Path(file).absolute()
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    path_text = path.as_posix()
    if any(character in path_text for character in _RESERVED_CHARACTERS):
        return None

    if cls.__name__ == DEFAULT_CLASS:
        return f"{PREFIX}{path_text}"
    return f"{PREFIX}{path_text}:{cls.__name__}"


def load(name: str) -> StrategyClass:
    file, class_name = _split_name(name)
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None

    folder = str(Path(file).resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)

    module = ModuleType(PREFIX + file)
    module.__file__ = file
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))  # noqa: S102

    if not hasattr(module, class_name):
        hint = f"name yours, as in {PREFIX}{file}:CLASS"
        raise InputError(f"it has no class `{class_name}`; {hint}")
    return describe_class(class_of(module, class_name), name)


def _split_name(name: str) -> tuple[str, str]:
    location = name.removeprefix(PREFIX)
    file, _, class_name = location.rpartition(":")
    if file and class_name.isidentifier():
        return file, class_name
    return location, DEFAULT_CLASS


def serve(strategy: type) -> None:
    cls = class_of(strategy)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr
    try:
        _native.serve(describe_class(cls, cls.__name__))
    except RunError as error:
        sys.exit(str(error))
