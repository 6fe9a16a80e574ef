"""The types of the compiled module. Its documentation is in `python/src`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ._function import Function
from ._strategies import StrategyClass

__all__ = [
    "ACTIONS",
    "DEFAULT_CREATURES",
    "VERSION",
    "Batch",
    "Call",
    "Environment",
    "close_gates",
    "copy_run",
    "hint",
    "main",
    "serve",
    "unprotect_cell",
]

ACTIONS: int
DEFAULT_CREATURES: int
VERSION: str

def copy_run(folder: Path, copy: Path) -> None: ...
def hint(given: str, known: Sequence[str]) -> str: ...
def main(arguments: Sequence[str]) -> int: ...
def serve(strategy_class: StrategyClass) -> None: ...
def unprotect_cell(cell: str) -> str: ...
def close_gates() -> None: ...

@final
class Call:
    def __new__(
        cls,
        command: str,
        keywords: str,
        classes: Sequence[StrategyClass],
        function: Function | None,
        callback: Callable[[int, str], bool] | None,
    ) -> Call: ...
    def start(self, inline: bool) -> None: ...
    def wait(self, seconds: float) -> str | None: ...
    def events(self) -> list[tuple[str, Any]]: ...
    def stop(self) -> None: ...

@final
class Environment:
    def __new__(
        cls,
        keywords: str,
        classes: Sequence[StrategyClass],
        seats: Sequence[int],
        creatures: int,
    ) -> Environment: ...
    @property
    def agents(self) -> list[int]: ...
    @property
    def features(self) -> list[str]: ...
    @property
    def warnings(self) -> list[str]: ...
    def start(self, first_seed: int, oceans: int) -> Batch: ...

@final
class Batch:
    def observe(self) -> dict[str, NDArray[Any]]: ...
    def step(self, actions: NDArray[np.int64]) -> NDArray[np.float64]: ...
    def outcomes(self) -> list[tuple[float, float]] | None: ...
    def replay(self, ocean: int) -> str: ...
