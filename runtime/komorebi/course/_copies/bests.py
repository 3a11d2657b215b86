"""A learner's personal bests. They are theirs to edit, so no grade ever reads them."""

import json
from contextlib import suppress
from pathlib import Path

from komorebi.course._checking.problem import Problem
from komorebi.course._copies.record import enclosing_copy
from komorebi.course._files import write_whole

# A file for each problem, so that neither damage nor a second notebook can lose another's best.
BESTS = ".komorebi-bests"
_MOST_BYTES = 1024


def _best_in(copy: Path, problem: Problem) -> int | None:
    path = copy / BESTS / f"{problem.id}.json"
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file() and path.stat().st_size <= _MOST_BYTES:
            match json.loads(path.read_bytes()):
                case {"cycles": int(cycles)} if 1 < cycles < 2**63:
                    return cycles
    return None


def keep_best(copy: Path, problem: Problem, cycles: int | None) -> int | None:
    """The best so far, which `cycles` replace if they are fewer."""
    best = _best_in(copy, problem)
    if cycles is None or (best is not None and best <= cycles):
        return best
    with suppress(OSError):  # a read-only copy must not stop a cell
        stored = json.dumps({"format": 1, "cycles": cycles}) + "\n"
        write_whole(copy / BESTS / f"{problem.id}.json", stored.encode())
    return cycles


def personal_best(problem: Problem, cycles: int | None = None) -> int | None:
    """As `keep_best`, in the copy around the current folder, if there is one."""
    try:
        copy = enclosing_copy()
    except OSError:
        return None
    return keep_best(copy, problem, cycles) if copy else None
