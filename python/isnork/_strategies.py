"""Python classes as strategies."""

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
from ._values import Choices, declare, restore

if TYPE_CHECKING:
    from numpy.typing import NDArray

PREFIX = "python:"
USUAL_CLASS = "Snorkeler"


class Policy:
    """A strategy that sees and acts as an agent of the environments does.

    Subclass it, and define `act`. Each snorkeler gets an instance for one dive.
    """

    creatures: ClassVar[int] = _native.DEFAULT_CREATURES
    """How many creatures an observation lists, as in the environment."""

    def __init__(self, dive: dict[str, Any]) -> None:
        import numpy as np

        self.dive = dive
        """The briefing, with the parameters' values."""
        self.rng = np.random.default_rng(int(dive["key"], 16))
        """Her own generator. With no other randomness, a seed replays exactly."""

    def act(self, observation: dict[str, NDArray[Any]]) -> SupportsIndex:
        """The number of her action in this minute."""
        raise NotImplementedError("a policy must define act(self, observation)")


@dataclass(frozen=True)
class Entrant:
    """A class, as the compiled module takes it."""

    name: str
    description: str
    cls: type
    declarations: str
    choices: Choices
    creatures: int | None
    source: tuple[str, bool] | None

    def make(self, dive: dict[str, Any]) -> object:
        return self.cls(dive | {"parameters": restore(dive["parameters"], self.choices)})


def class_of(given: object, name: str = USUAL_CLASS) -> type:
    """The class itself, or the one of this name in a module."""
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


def entrant(cls: type, name: str) -> Entrant:
    summary = (cls.__doc__ or "").strip().partition("\n")[0]
    creatures = cls.creatures if issubclass(cls, Policy) else None
    declarations, choices = declare(_parameters(cls))
    return Entrant(name, summary, cls, declarations, choices, creatures, source_of(cls))


def source_of(code: object) -> tuple[str, bool] | None:
    """The file of a class or a function, and whether that is the main program."""
    module = inspect.getmodule(getattr(code, "func", code))
    file = getattr(module, "__file__", None)
    return (file, module.__name__ == "__main__") if module and file else None


def _parameters(cls: type) -> object:
    """The class's PARAMETERS, or else those of a file that defines its methods."""
    if hasattr(cls, "PARAMETERS"):
        return cls.PARAMETERS
    for base in cls.__mro__:
        for method in vars(base).values():
            if inspect.isfunction(method) and "PARAMETERS" in method.__globals__:
                return method.__globals__["PARAMETERS"]
    return []


def label(cls: type) -> str:
    """Its name in a ranking. Copies of the starter differ only in their files."""
    is_copy = cls.__name__ == USUAL_CLASS and file_name(cls)
    return cls.__module__ if is_copy else cls.__name__


def file_name(cls: type) -> str | None:
    """The name by which the command can load the class too, if there is one."""
    module = sys.modules.get(cls.__module__)
    file = getattr(module, "__file__", None)
    is_imported = cls.__module__ != "__main__" and "." not in cls.__module__
    if not (file and is_imported and getattr(module, cls.__name__, None) is cls):
        return None
    path = Path(file).absolute()
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    if set(str(path)) & set(",@'\""):
        return None
    suffix = "" if cls.__name__ == USUAL_CLASS else f":{cls.__name__}"
    return f"{PREFIX}{path}{suffix}"


def load(name: str) -> Entrant:
    """Runs the file of `python:FILE[:CLASS]` afresh, but not as the main program."""
    file, _, class_name = name.removeprefix(PREFIX).rpartition(":")
    if not (file and class_name.isidentifier()):
        file, class_name = name.removeprefix(PREFIX), USUAL_CLASS
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    # As `python3 FILE` would, so that it can import its neighbours.
    folder = str(Path(file).resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = sys.modules[PREFIX + file] = ModuleType(PREFIX + file)
    module.__file__ = file
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    if not hasattr(module, class_name):
        hint = f"name yours, as in {PREFIX}{file}:CLASS"
        raise InputError(f"it has no class `{class_name}`; {hint}")
    return entrant(class_of(module, class_name), name)


def serve(strategy: type) -> None:
    """Plays the class over stdin and stdout, which makes its file an `exec:` player."""
    cls = class_of(strategy)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Only answers may go to stdout.
    sys.stdout = sys.stderr
    try:
        _native.serve(entrant(cls, cls.__name__))
    except RunError as error:
        sys.exit(str(error))
