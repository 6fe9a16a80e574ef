"""Keeps Dask on the loopback interface during the cluster check.

Dask finds its own IP address by looking up the route to a public address. This module replaces that
function with one that returns 127.0.0.1. Python imports the module at start-up, because check.py
puts its folder on PYTHONPATH.

The function is replaced only when something else imports Dask. Importing Dask here would hide a
broken import path in the code under test.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


class LoopbackFinder:
    """An import hook that patches `distributed.utils` as soon as that module has been loaded."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "distributed.utils":
            return None
        spec = PathFinder.find_spec(name, path, target)
        load = spec.loader.exec_module

        def load_and_patch(module: ModuleType) -> None:
            load(module)
            module._get_ip = lambda *_, **__: "127.0.0.1"

        spec.loader.exec_module = load_and_patch
        return spec


sys.meta_path.insert(0, LoopbackFinder)
