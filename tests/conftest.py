import pytest

pytest.register_assert_rewrite("support.mistakes")
pytest_plugins = ["support.bench", "support.browser", "support.threads"]
