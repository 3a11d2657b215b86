import pytest

import komorebi as km
from support.wheel import Card


@pytest.fixture
def card():
    with km.Session() as session:
        yield Card(session)
