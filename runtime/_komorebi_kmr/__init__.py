"""Where `kmr` starts. It is outside `komorebi`, so that it can say why that does not import."""

import sys


def main() -> int:
    try:
        from komorebi.course._kmr.cli import main as kmr
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        print(
            f"kmr: the course does not load in {sys.executable}\n"
            f"  {type(error).__name__}: {error}\n"
            "Not ready: install it again. In a checkout, delete .venv and run `make lab`.",
            file=sys.stderr,
        )
        return 2
    return kmr()
