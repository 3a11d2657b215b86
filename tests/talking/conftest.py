import pytest

import komorebi as km


@pytest.fixture
def session():
    with km.Session() as opened:
        yield opened
