"""The arrays that come with a problem. A learner's copy has only the problem's page."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi.course._checking.catalogue import problem_pages


def problem_data(problem: str) -> dict[str, NDArray[Any]]:
    """The arrays that come with a problem, by name. `"P12"` has a network, and digits for it."""
    files = {page.id: page.folder / "exercises/data.npz" for page in problem_pages().values()}
    having = {id: file for id, file in files.items() if file.is_file()}
    if not isinstance(problem, str) or problem.upper() not in having:
        raise km.KomorebiError(f"{problem!r} is not a problem with data: try {', '.join(having)}.")
    with np.load(having[problem.upper()]) as arrays:
        return dict(arrays)
