import pytest

import komorebi as km


@pytest.fixture
def logged():
    return []


@pytest.fixture
def session(logged):
    with km.Session(log=logged.append) as opened:
        yield opened
