"""The entry point of the `isnork` command, and of `python -m isnork`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command in `sys.argv`, and returns its exit code."""
    # Python's own handler would delay Ctrl-C until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Keep whatever a `python:` strategy prints out of the results on stdout.
    sys.stdout = sys.stderr
    return _native.main(["isnork", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
