"""Play, compare, tune and scan iSnork strategies, or train one.

The functions `dive`, `tournament`, `compare`, `tune` and `scan` do what the `isnork`
commands with those names do. Their keywords are the commands' options, with `_` in
place of `-`. `parallel_env` and `batched_env` make reinforcement-learning environments.

>>> import isnork
>>> isnork.dive(board="kraken", n=12, strategy="idle").stranded
0
"""

from ._commands import check, compare, dive, load, scan, strategies, tournament, tune
from ._environments import action, batched_env, parallel_env
from ._errors import Error, InputError, IsnorkWarning, RunError
from ._native import VERSION as __version__
from ._results import Comparison, Dive, Gain, Replay, Run, Scan, Tournament, Tuning
from ._strategies import Policy, serve
from ._table import Table

__all__ = [
    "Comparison",
    "Dive",
    "Error",
    "Gain",
    "InputError",
    "IsnorkWarning",
    "Policy",
    "Replay",
    "Run",
    "RunError",
    "Scan",
    "Table",
    "Tournament",
    "Tuning",
    "__version__",
    "action",
    "batched_env",
    "check",
    "compare",
    "dive",
    "load",
    "parallel_env",
    "scan",
    "serve",
    "strategies",
    "tournament",
    "tune",
]
