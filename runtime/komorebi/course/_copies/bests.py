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


def best_in(copy: Path, problem: Problem) -> int | None:
    path = copy / BESTS / f"{problem.id}.json"
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file() and path.stat().st_size <= _MOST_BYTES:
            match json.loads(path.read_bytes()):
                case {"cycles": int(cycles)} if problem.limit <= cycles < 2**63:
                    return cycles
    return None


def personal_best(problem: Problem, cycles: int | None = None) -> int | None:
    """In the copy around the current folder, where `cycles` are kept if they are better."""
    best = None
    with suppress(OSError):  # a read-only copy must not stop a cell
        if copy := enclosing_copy():
            best = best_in(copy, problem)
            if cycles is not None and (best is None or cycles < best):
                best = cycles
                stored = json.dumps({"format": 1, "cycles": cycles}) + "\n"
                write_whole(copy / BESTS / f"{problem.id}.json", stored.encode())
    return best
