"""Keeps Dask on loopback: it would learn its address by routing to a public one."""

import distributed.utils

distributed.utils._get_ip = lambda *_, **__: "127.0.0.1"
