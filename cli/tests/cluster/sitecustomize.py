"""Keeps Dask on loopback: it would learn its address by routing to a public one.

Dask is changed as it is imported. Importing it here would hide a broken import path.
"""

import sys
from importlib.machinery import PathFinder


class Loopback:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != "distributed.utils":
            return None
        spec = PathFinder.find_spec(name, path, target)
        load = spec.loader.exec_module

        def load_and_change(module):
            load(module)
            module._get_ip = lambda *_, **__: "127.0.0.1"

        spec.loader.exec_module = load_and_change
        return spec


sys.meta_path.insert(0, Loopback)
