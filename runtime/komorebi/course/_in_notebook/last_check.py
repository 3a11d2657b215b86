"""What the last `%%exercise` cell ran, kept so that a learner can look into it."""

from collections.abc import Sequence

import komorebi as km

_runs: list[km.Run | km.Launch] = []


def keep(runs: Sequence[km.Run | km.Launch]) -> None:
    _runs[:] = runs


def checked_run(index: int = -1) -> km.Run | km.Launch:
    """The run or launch of the answer that was checked last, to profile, debug or view.

    It is from the trial that failed, or else from the first, which is the one that a problem is
    scored on. If that trial had several, `index` chooses one.
    """
    if not _runs:
        raise km.KomorebiError(
            "The last check ran nothing on the card: run an answer that compiles first."
        )
    return _runs[index]
