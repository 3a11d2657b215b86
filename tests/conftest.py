import os
import signal

import pytest

pytest.register_assert_rewrite("support.mistakes")
pytest_plugins = ["support.bench", "support.browser", "support.threads"]
collect_ignore = ["lessons", "web"]  # `make test-lessons` and `make test-web` run them


def pytest_collection_modifyitems(items):
    if not os.environ.get("KM_THOROUGH"):
        for item in items:
            if item.get_closest_marker("thorough"):
                item.add_marker(pytest.mark.skip(reason="it is slow: set KM_THOROUGH=1"))


@pytest.fixture(scope="session", autouse=True)
def interrupts_are_heard():
    """A shell starts a background job with Ctrl-C ignored, and tests send it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
