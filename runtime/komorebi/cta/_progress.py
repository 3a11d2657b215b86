"""The progress bar of a search."""

import sys
from collections.abc import Iterator, Sequence
from html import escape
from typing import TypeVar

_Item = TypeVar("_Item")


def with_bar(candidates: Sequence[_Item], title: str) -> Iterator[_Item]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return (_in_a_notebook if hasattr(shell, "kernel") else _in_a_terminal)(candidates, title)


def _in_a_terminal(candidates: Sequence[_Item], title: str) -> Iterator[_Item]:
    from tqdm import tqdm

    with tqdm(candidates, desc=title, unit=" candidates", leave=False) as bar:
        yield from bar


def _in_a_notebook(candidates: Sequence[_Item], title: str) -> Iterator[_Item]:
    """Plain HTML: tqdm's bar is a widget, which a saved notebook cannot show."""
    from IPython.display import DisplayHandle

    def bar(done: int) -> dict[str, str]:
        page = (
            f'<label>{escape(title)} <progress max="{len(candidates)}" value="{done}"></progress> '
            f"{done:,} of {len(candidates):,} candidates</label>"
        )
        return {"text/html": page}

    output = DisplayHandle()
    output.display(bar(0), raw=True)
    for done, candidate in enumerate(candidates, 1):
        yield candidate
        output.update(bar(done), raw=True)
