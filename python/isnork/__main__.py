"""The `isnork` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What a `python:` strategy prints is no part of the results.
    sys.stdout = sys.stderr
    return _native.main(["isnork", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
