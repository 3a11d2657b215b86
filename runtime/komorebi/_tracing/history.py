"""Where a number came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Protocol

from komorebi._findings import SourceLine


@dataclass(frozen=True)
class HistoryStep:
    """One thing that happened to a number: a sentence of `text`, and the `value` afterwards.

    Its `kind` is `"host"`, `"read"`, `"unpack"`, `"math"`, `"pack"`, `"write"`, `"store"` or
    `"unwritten"`. A kernel's step has the line `where`, its `core` and `cpu`, and the modelled
    `cycle`. `inputs` are the indices of the earlier steps that it used.
    """

    kind: str
    text: str
    value: float
    where: SourceLine | None = None
    core: int | None = None
    cpu: str | None = None
    cycle: int | None = None
    inputs: tuple[int, ...] = ()


@dataclass(frozen=True, repr=False)
class History:
    """A `title`, and the `steps` that made one number, earliest first. Iterating gives the steps.

    Of a sum of many terms it follows one term, which the step names. `complete` is false if the
    earliest steps were left out, as there were too many.
    """

    title: str
    steps: tuple[HistoryStep, ...]
    complete: bool = True

    def __iter__(self) -> Iterator[HistoryStep]:
        return iter(self.steps)

    def __repr__(self) -> str:
        lines = [self._heading]
        for number, step in enumerate(self.steps, 1):
            lines.append(f"{number:>3}. {_sentence(step)}")
            if step.where:
                lines.append(f"       {_place(step)}  {step.where.text.strip()}".rstrip())
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(_sentence(step))}{_line(step)}</li>" for step in self.steps)
        return (
            '<div class="km-history tex2jax_ignore mathjax_ignore">'
            f"<strong>{escape(self._heading)}</strong><ol>{items}</ol></div>"
        )

    @property
    def _heading(self) -> str:
        return self.title + " Its earliest steps are left out." * (not self.complete)


class Past(Protocol):
    """What a card had done up to one moment."""

    def wrote(self, address: int) -> bool:
        """Whether a kernel may have written the tensor at that address, and can be followed."""

    def history(self, address: int, index: Sequence[int]) -> History:
        """Of an element of the tensor at that address. The index is within its padded shape."""

    def first_non_finite(self) -> History | None: ...


def _sentence(step: HistoryStep) -> str:
    numbers = " and ".join(str(index + 1) for index in step.inputs)
    return step.text + (f" (From {numbers}.)" if numbers else "")


def _place(step: HistoryStep) -> str:
    return f"{step.where}, core {step.core}"


def _line(step: HistoryStep) -> str:
    if not step.where:
        return ""
    code = f"<code>{escape(step.where.text.strip())}</code>" * bool(step.where.text)
    return f"<div><small>{escape(_place(step))}</small> {code}</div>"
