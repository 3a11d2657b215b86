"""Running a faulty kernel on purpose, without stopping Run All."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import komorebi as km
from komorebi.course._in_notebook import html


def _public_name(error: km.KomorebiError) -> str:
    """The narrowest class that a learner can name in an `except`."""
    modules = {"km": km, "km.build": km.build, "cta": sys.modules.get("komorebi.cta")}
    return next(
        f"{prefix}.{kind.__name__}"
        for kind in type(error).__mro__
        for prefix, module in modules.items()
        if getattr(module, kind.__name__, None) is kind
    )


@dataclass(repr=False)
class Mistake:
    """`error` is what the card raised, or None."""

    error: km.KomorebiError | None = None

    def __repr__(self) -> str:
        if self.error is None:
            return "The card found no mistake."
        return f"{type(self.error).__name__}: {self.error}"

    def _repr_html_(self) -> str | None:
        if self.error is None:
            return None
        heading = f"The card raised {_public_name(self.error)}"
        return html.panel("mistake", "#d55e00", heading, html.report(str(self.error)))


@contextmanager
def show_mistake() -> Iterator[Mistake]:
    """Show the report of a `km.KomorebiError` in the block, and carry on after it.

    After `with show_mistake() as mistake:`, `mistake.error` is that error, or None.
    """
    from IPython.display import display

    mistake = Mistake()
    try:
        yield mistake
    except km.KomorebiError as error:
        mistake.error = error
    display(mistake)
