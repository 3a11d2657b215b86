"""Has IPython run `watch.py` first in each lesson that pytest-notebook runs."""

from pathlib import Path

import pytest

WATCH = Path(__file__).with_name("watch.py")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("PYTHONSTARTUP", str(WATCH))
        return (yield)
