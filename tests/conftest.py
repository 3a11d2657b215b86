import signal

import pytest

pytest.register_assert_rewrite("support.mistakes")
pytest_plugins = ["support.bench", "support.browser", "support.threads"]
collect_ignore = ["lessons", "web"]  # `make test-lessons` and `make test-web` run them


@pytest.fixture(scope="session", autouse=True)
def interrupts_are_heard():
    """A shell starts a background job with Ctrl-C ignored, and tests send it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
