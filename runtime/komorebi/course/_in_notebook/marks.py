"""A problem's ladder: the marks of its medals, and then the hardware's limit."""

from dataclasses import dataclass
from html import escape

import komorebi as km
from komorebi.course._checking.catalogue import find_exercise
from komorebi.course._checking.problem import Problem
from komorebi.course._copies.bests import personal_best

_COLOURS = {"bronze": "#b87333", "silver": "#9aa3ad", "gold": "#e0a800"}
_LIMIT = "hardware's limit"
_CELL = "padding:0.15em 0.9em 0.15em 0;border:0;white-space:nowrap"


def show_marks(problem: str) -> None:
    """Show the most modelled cycles that earn each medal of a problem, such as `"P3"`.

    The table ends with the hardware's limit. In a copy of the course it has your best score too.
    """
    from IPython.display import display

    found = find_exercise(problem.upper()) if isinstance(problem, str) else None
    if not isinstance(found, Problem):
        raise km.KomorebiError(f'{problem!r} is not the id of a problem, such as "P3".')
    display(_Marks(found, personal_best(found)))


@dataclass(frozen=True, repr=False)
class _Marks:
    problem: Problem
    best: int | None

    def __repr__(self) -> str:
        """Notebooks store this form, so it has no personal best."""
        rows = [f"{name:<17}{cycles:>12,}" for name, cycles in _rungs(self.problem).items()]
        return "\n".join([f"Marks of problem {self.problem.id}, in modelled cycles", *rows])

    def _repr_html_(self) -> str:
        limit = f"The limit is what the hardware needs to {self.problem.limit_is}."
        return (
            f'<div class="km-marks tex2jax_ignore mathjax_ignore">'
            f"<strong>Marks of problem {self.problem.id}</strong>"
            f"{ladder(self.problem, best=self.best)}"
            f'<p style="margin:0.35em 0">{escape(limit)}</p></div>'
        )


def _rungs(problem: Problem) -> dict[str, int]:
    return problem.marks | {_LIMIT: problem.limit}


def ladder(problem: Problem, cycles: int | None = None, best: int | None = None) -> str:
    """A table from the slowest to the fastest, with an answer's cycles in their place."""
    own = {"this answer": cycles, "your best": best}
    if best == cycles:
        own = {"this answer, your best": cycles}
    rungs = _rungs(problem) | {name: n for name, n in own.items() if n is not None}
    rows = [
        _row(name, n, max(rungs.values()), name in own)
        for name, n in sorted(rungs.items(), key=lambda rung: -rung[1])
    ]
    heading = f'<th colspan="3" style="{_CELL};text-align:left">Modelled cycles</th>'
    return (
        '<table class="km-ladder" style="margin:0.5em 0;border:0;width:auto;table-layout:auto">'
        f'<tr style="background:none">{heading}</tr>{"".join(rows)}</table>'
    )


def _row(name: str, cycles: int, most: int, is_own: bool) -> str:
    colour = "#009e73" if is_own else _COLOURS.get(name, "#0072b2")
    style = f"{_CELL};font-weight:{'bold' if is_own else 'normal'}"
    bar = f"width:{100 * cycles / most:.1f}%;min-width:2px;height:0.7em;background:{colour}"
    return (
        f'<tr style="background:none"><td style="{style};text-align:left">{escape(name)}</td>'
        f'<td style="{style};text-align:right">{cycles:,}</td>'
        f'<td style="{_CELL};width:12em"><div style="{bar}"></div></td></tr>'
    )
