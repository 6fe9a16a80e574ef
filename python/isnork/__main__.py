
import signal
import sys

from . import _native


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr
    return _native.main(["isnork", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
