"""Every test here runs on both back ends, and must not ask which one it has."""

import pytest

from support.attached import needs_card
from support.bench import Bench
from support.tiles import Core

# Without a rehearsal, so that it is the attached card that passes or fails.
_SESSIONS = {"virtual": {}, "tenstorrent": {"backend": "tenstorrent", "rehearse": False}}
_BACK_ENDS = ["virtual", pytest.param("tenstorrent", marks=needs_card)]


@pytest.fixture(params=_BACK_ENDS)
def bench(request, tmp_path):
    made = Bench(tmp_path, **_SESSIONS[request.param])
    with made.session:
        yield made


@pytest.fixture(params=_BACK_ENDS)
def core(request, tmp_path):
    made = Core(tmp_path, **_SESSIONS[request.param])
    with made.session:
        yield made
