"""The `mexlab` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command has its own answer to Ctrl-C, which Python's would turn into a traceback.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["mexlab", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
