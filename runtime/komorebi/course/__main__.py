"""`kmr`, where it is not on the PATH: `python -m komorebi.course`, or `%run -m` in a cell."""

import sys

from komorebi.course._kmr.cli import main

if __name__ == "__main__":
    sys.exit(main())
