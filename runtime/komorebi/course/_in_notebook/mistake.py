"""Running a faulty kernel on purpose, without stopping Run All."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import komorebi as km
from komorebi._host import showing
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
    """`error` is what the card raised, or None. `warnings` has the findings that it went past."""

    error: km.KomorebiError | None = None
    warnings: list[km.Finding] = field(default_factory=list)

    def __repr__(self) -> str:
        raised = [f"{type(self.error).__name__}: {self.error}"] if self.error else []
        return "\n\n".join([*map(str, self.warnings), *raised]) or "The card found no mistake."

    def _repr_html_(self) -> str | None:
        reports = [("The card warned, and went on", str(one), [one]) for one in self.warnings]
        if error := self.error:
            reports.append((f"The card raised {_public_name(error)}", str(error), error.findings))
        panels = (
            html.panel("mistake", "#d55e00", heading, html.report(text, findings))
            for heading, text, findings in reports
        )
        return "".join(panels) or None


@contextmanager
def show_mistake() -> Iterator[Mistake]:
    """Show the block's warnings, and the report of a `km.KomorebiError`, and carry on after it.

    After `with show_mistake() as mistake:`, `mistake.error` is that error, or None, and
    `mistake.warnings` is a list of findings.
    """
    from IPython.display import display

    mistake = Mistake()
    try:
        with showing.collecting(mistake.warnings):
            yield mistake
    except km.KomorebiError as error:
        mistake.error = error
    except BaseException:
        if mistake.warnings:
            display(mistake)
        raise
    display(mistake)
