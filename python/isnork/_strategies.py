"""Finds, loads and describes the Python classes that play as strategies."""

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
"""The start of a strategy's name that refers to a class in a Python file."""
DEFAULT_CLASS = "Snorkeler"
"""The name of the class to use when the user gives only a file or a module."""

# These characters have a meaning in a command's list of strategies, so the name of a
# strategy cannot contain them.
_RESERVED_CHARACTERS = ",@'\""


class Policy:
    """The base class for a strategy that plays as a reinforcement-learning agent does.

    A policy gets the same observations as an agent in `parallel_env`, and returns the
    same numbered actions. Subclass it and define `act`. Each snorkeler gets her own
    instance, which lasts for one dive.
    """

    creatures: ClassVar[int] = _native.DEFAULT_CREATURES
    """How many creatures an observation lists. Use the number that you trained with."""

    def __init__(self, dive: dict[str, Any]) -> None:
        # NumPy is slow to import, and most uses of the package do not need it.
        import numpy as np

        self.dive = dive
        """The player protocol's `dive` message, which includes the parameters' values."""
        self.rng = np.random.default_rng(int(dive["key"], 16))
        """This snorkeler's own random generator.

        If the policy has no other source of randomness, a seed always gives the same dive.
        """

    def act(self, observation: dict[str, NDArray[Any]]) -> SupportsIndex:
        """Returns the number of this snorkeler's action for the current minute.

        `observation` holds the arrays "observation" and "action_mask". `isnork.action`
        gives the number for a step and a letter.
        """
        raise NotImplementedError("a policy must define act(self, observation)")


@dataclass(frozen=True)
class Source:
    """The file that defines a class or a function."""

    file: str
    is_main: bool
    """Whether the file is the main program."""


@dataclass(frozen=True)
class StrategyClass:
    """A user's class, in the form that `src/strategy.rs` reads."""

    name: str
    """The name by which a request refers to the class."""
    description: str
    """The first line of the class's docstring."""
    cls: type
    declarations: str
    """The declarations of the class's parameters, as JSON."""
    choices: Choices
    creatures: int | None
    """How many creatures an observation lists, or None if the class is no `Policy`."""
    source: Source | None

    def instantiate(self, dive: dict[str, Any]) -> object:
        """Returns a new instance of the class for the protocol's `dive` message."""
        parameters = restore_choices(dive["parameters"], self.choices)
        return self.cls(dive | {"parameters": parameters})


def class_of(given: object, name: str = DEFAULT_CLASS) -> type:
    """Returns `given` if it is a class, or its class `name` if it is a module.

    Raises:
        InputError: There is no such class, or the class has no method `act`.
    """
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
    """Returns what the compiled module needs in order to play `cls` under this name.

    Raises:
        InputError: The class's PARAMETERS cannot be converted to JSON.
    """
    docstring = (cls.__doc__ or "").strip()
    declarations, choices = encode_declarations(_find_parameters(cls), "PARAMETERS")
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
    """Returns the file that defines a class or a function, or None if there is none."""
    # A `functools.partial` keeps the function that it wraps in `func`.
    module = inspect.getmodule(getattr(code, "func", code))
    file = getattr(module, "__file__", None)
    if module is None or not file:
        return None
    return Source(file, is_main=module.__name__ == "__main__")


def _find_parameters(cls: type) -> object:
    """Returns the declarations of a class's parameters, or an empty list.

    The declarations are the class's attribute PARAMETERS. If it has none, they are the
    global PARAMETERS of a module that defines one of its methods.
    """
    if hasattr(cls, "PARAMETERS"):
        return cls.PARAMETERS
    for base in cls.__mro__:
        for method in vars(base).values():
            if inspect.isfunction(method) and "PARAMETERS" in method.__globals__:
                return method.__globals__["PARAMETERS"]
    return []


def default_label(cls: type) -> str:
    """Returns the label that a class has in a ranking, which is usually its name.

    Every copy of the starter calls its class `Snorkeler`. Such a class is labelled with
    the name of its module instead, so that the copies can be told apart.
    """
    if cls.__name__ == DEFAULT_CLASS and loadable_name(cls):
        return cls.__module__
    return cls.__name__


def loadable_name(cls: type) -> str | None:
    """Returns the name `python:FILE[:CLASS]` by which the command can load a class.

    Returns None if the command cannot load the class. That is so if the class is in a
    notebook, the main program, a package's submodule or a function, or if its path has
    a reserved character.
    """
    if cls.__module__ == "__main__" or "." in cls.__module__:
        return None
    module = sys.modules.get(cls.__module__)
    file = getattr(module, "__file__", None)
    if not file or getattr(module, cls.__name__, None) is not cls:
        return None

    path = Path(file).absolute()
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    # The name is written to result files, so it has forward slashes on every system.
    path_text = path.as_posix()
    if any(character in path_text for character in _RESERVED_CHARACTERS):
        return None

    if cls.__name__ == DEFAULT_CLASS:
        return f"{PREFIX}{path_text}"
    return f"{PREFIX}{path_text}:{cls.__name__}"


def load(name: str) -> StrategyClass:
    """Loads the class with the name `python:FILE[:CLASS]`, for the compiled module.

    The file is executed anew each time. Its `__name__` is not "__main__".

    Raises:
        InputError: The file cannot be read, or has no suitable class. An exception in
            the file's own code is passed on.
    """
    file, class_name = _split_name(name)
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None

    # Let the file import the modules beside it, as it could under `python FILE`.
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
    """Returns the file and the class's name from `python:FILE[:CLASS]`."""
    location = name.removeprefix(PREFIX)
    file, _, class_name = location.rpartition(":")
    # The last colon may be part of the path, as it is after a drive letter on Windows.
    if file and class_name.isidentifier():
        return file, class_name
    return location, DEFAULT_CLASS


def serve(strategy: type) -> None:
    """Plays a class over stdin and stdout, which makes its file an `exec:` player.

    Call this function under `if __name__ == "__main__":`. It returns when the host
    disconnects. Anything that the program prints after the call begins goes to stderr.

    Raises:
        InputError: The class has no method `act`, or declares its parameters wrongly.
        SystemExit: A dive or the protocol failed. The exception holds the reason.
    """
    cls = class_of(strategy)
    # Python's own handler would delay Ctrl-C while the player waits for the host.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Only the protocol's messages may go to stdout.
    sys.stdout = sys.stderr
    try:
        _native.serve(describe_class(cls, cls.__name__))
    except RunError as error:
        sys.exit(str(error))
