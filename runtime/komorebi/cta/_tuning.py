"""Trying every candidate of a kernel's `@autotune` space."""

import io
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

import numpy as np

from komorebi._errors import CompilerFailed, KomorebiError, ProgramError
from komorebi._host.session import Session, open_card_of
from komorebi.cta._codegen.tensix import Tensix
from komorebi.cta._language import form as f
from komorebi.cta._progress import with_bar
from komorebi.cta._running.binding import Array, bind
from komorebi.cta._running.execution import launch_quietly
from komorebi.cta._running.grid import Grid, covering_grid
from komorebi.cta._source import LaunchError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CANDIDATES = 1024
# Candidates may add in different orders. This is a share of the value, and of a typical one.
_TOLERANCES = {"f32": 1e-4, "f16": 1e-2, "bf16": 5e-2}


class Tunable(Protocol):
    """What a search needs of a `Kernel`."""

    @property
    def name(self) -> str: ...
    @property
    def constants(self) -> dict[str, int]: ...
    def with_constants(self, /, **constants: int) -> Self: ...


_Kernel = TypeVar("_Kernel", bound=Tunable)


@dataclass(frozen=True)
class Candidate(Generic[_Kernel]):
    kernel: _Kernel
    grid: Grid
    microseconds: float

    @property
    def constants(self) -> dict[str, int]:
        return self.kernel.constants


Measure = Callable[[_Kernel], tuple[Candidate[_Kernel], Mapping[str, Any]]]
"""Runs a kernel. Returns its time, and its outputs by name."""


@dataclass(frozen=True, repr=False)
class Tuning(Generic[_Kernel]):
    """`results` has the fastest first. `skipped` has the constants that were refused, and why."""

    results: list[Candidate[_Kernel]]
    skipped: list[tuple[dict[str, int], str]]

    @property
    def best(self) -> _Kernel:
        """The fastest kernel."""
        return self.results[0].kernel

    def figure(self) -> "Figure":
        """A bar for each candidate's time, as a matplotlib figure."""
        from matplotlib.figure import Figure

        ordered = sorted(self.results, key=lambda result: list(result.constants.values()))
        figure = Figure(figsize=(6.5, 1.1 + 0.27 * len(ordered)), layout="constrained")
        axes = figure.subplots()
        fastest = [result is self.results[0] for result in ordered]
        bars = axes.barh(
            [label_of(result.constants) for result in ordered],
            [result.microseconds for result in ordered],
            color=["#0072b2" if best else "#b4bcc6" for best in fastest],
        )
        labels = [
            f"{result.microseconds:,.1f}{'  fastest' * best}"
            for result, best in zip(ordered, fastest, strict=True)
        ]
        axes.bar_label(bars, labels, padding=3, fontsize=9)
        axes.set(xlabel="card time in µs (the virtual card's is modelled)", title=self.best.name)
        axes.margins(x=0.22, y=0.02)
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
        return figure

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.figure().savefig(picture, format="png", dpi=100)
        return picture.getvalue()

    def __repr__(self) -> str:
        rows = [
            (label_of(r.constants), f"{r.microseconds:>12,.1f} µs  {math.prod(r.grid):>9,} CTAs")
            for r in self.results
        ] + [(label_of(constants), f"skipped: {reason}") for constants, reason in self.skipped]
        width = max(len(label) for label, _ in rows)
        return "\n".join(f"{label:<{width}}  {rest}" for label, rest in rows)


def label_of(constants: Mapping[str, int]) -> str:
    return ", ".join(f"{name}={value}" for name, value in constants.items()) or "no constants"


def tune(
    kernel: _Kernel,
    choices: Mapping[str, Iterable[int]],
    compared: Sequence[f.Memory],
    measure: Measure[_Kernel],
    progress: bool,
) -> Tuning[_Kernel]:
    space = _space(kernel.name, choices)
    results: list[Candidate[_Kernel]] = []
    refused: list[tuple[dict[str, int], KomorebiError]] = []
    for constants in with_bar(space, f"Tuning {kernel.name}") if progress else space:
        try:
            result, outputs = measure(kernel.with_constants(**constants))
        except CompilerFailed:  # which says nothing about these constants
            raise
        except (ProgramError, LaunchError) as error:
            refused.append((constants, error))
            continue
        except KomorebiError as error:
            error.args = (f"With {label_of(constants)}: {error}",)
            raise
        if not results:
            expected = outputs
        elif problem := disagreement(compared, outputs, expected):
            raise KomorebiError(
                f"The candidates give different answers: with {label_of(constants)}, {problem} "
                f"with {label_of(results[0].constants)}. Check that the grid follows the "
                "constants, and that no result depends on their values."
            )
        results.append(result)
    if not results:
        raise refused[0][1]
    skipped = [(constants, str(error).partition("\n")[0]) for constants, error in refused]
    return Tuning(sorted(results, key=lambda result: result.microseconds), skipped)


def measure_on_card(
    session: Session, grid: Any, arguments: Sequence[object], code_of: Callable[[_Kernel], Tensix]
) -> Measure[_Kernel]:
    warned: set[object] = set()

    def measure(candidate: _Kernel) -> tuple[Candidate[_Kernel], dict[str, Array]]:
        form = code_of(candidate).form
        binding = bind(form, arguments)
        copies = {owner: binding.arrays[owner].copy() for owner in set(binding.owners.values())}
        arrays = {name: copies[owner] for name, owner in binding.owners.items()}
        given = [
            arrays.get(p.name, value) for p, value in zip(form.parameters, arguments, strict=True)
        ]
        counts = grid(candidate.constants) if callable(grid) else grid
        if counts is None:
            counts = covering_grid(form, binding.extents)
        launch = launch_quietly(session, code_of(candidate), counts, given)
        for finding in launch.findings:
            if (finding.rule, finding.where) not in warned:
                warned.add((finding.rule, finding.where))
                open_card_of(session).log(f"With {label_of(candidate.constants)}: {finding}")
        return Candidate(candidate, launch.grid, launch.microseconds), arrays

    return measure


def disagreement(
    outputs: Iterable[f.Memory], got: Mapping[str, Any], expected: Mapping[str, Any]
) -> str | None:
    """The first element that differs by more than rounding, in words."""
    for tensor in outputs:
        a, b = got[tensor.name], expected[tensor.name]
        if np.array_equal(a, b):
            continue
        a, b = a.astype(np.float64), b.astype(np.float64)
        slack = _TOLERANCES.get(tensor.type, 0)
        sizes = np.abs(b[np.isfinite(b)])
        typical = float(np.median(sizes)) if sizes.size else 0
        close = np.isclose(a, b, rtol=slack, atol=slack * typical, equal_nan=True)
        if not close.all():
            at = np.unravel_index(close.argmin(), close.shape)
            return f"{tensor.name}[{', '.join(map(str, at))}] is {a[at]:.8g}, but it is {b[at]:.8g}"
    return None


def _space(name: str, offered: Mapping[str, Iterable[int]]) -> list[dict[str, int]]:
    choices = {constant: dict.fromkeys(values) for constant, values in offered.items()}
    if (count := math.prod(map(len, choices.values()))) > _MOST_CANDIDATES:
        raise LaunchError(
            f"`{name}` has {count:,} candidates, and a search takes at most "
            f"{_MOST_CANDIDATES:,}. Give some of its constants a value."
        )
    return [
        dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())
    ]
