"""A profile: the cycles of each line of a program, and the use of the card's parts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from komorebi._base import chip
from komorebi._findings import line_in
from komorebi._tracing import heat
from komorebi._tracing.profile_rows import ProfileRow, Use, added

_MOST_PRINTED = 12


@dataclass(frozen=True, repr=False)
class Profile:
    """Where a run's modelled time went. A notebook draws it as heat on the sources.

    Looping over it gives its `rows`.
    """

    program: str
    """The program's name."""
    cores: tuple[int, ...]
    """The Tensix cores whose cycles the rows add together."""
    cycles: int
    """From the first command's issue to the last one's end, or the whole of a run with none."""
    rows: tuple[ProfileRow, ...]
    """One for each line and CPU that took any time, the longest first."""
    use: Mapping[str, Use]
    """Over those `cycles`, for `"DRAM"`, `"NoC 0"`, `"NoC 1"`, `"unpackers"`, `"matrix unit"`,
    `"vector unit"` and `"packer"`.
    """
    sources: Mapping[str, str]
    """The text of each of the program's own files."""
    rehearsal: bool = False
    """Whether this is the virtual card's rehearsal of an attached card's run."""

    def __iter__(self) -> Iterator[ProfileRow]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        rows = self._with_threads_together()
        shown = rows[:_MOST_PRINTED]
        places = [line_in(self.sources, row.file, row.line) for row in shown]
        table = [("line", "CPU", "working", "waiting", "")] + [
            (str(place), row.cpu, f"{row.working:,}", f"{row.waiting:,}", place.text.strip()[:48])
            for row, place in zip(shown, places, strict=True)
        ]
        a, b, c, d, _ = (max(map(len, column)) for column in zip(*table, strict=True))
        lines = [f"{{:{a}}}  {{:{b}}}  {{:>{c}}}  {{:>{d}}}  {{}}".format(*row) for row in table]
        if left := len(rows) - len(shown):
            lines.append(f"and {left} more, which are in .rows")
        uses = ", ".join(f"{name} {use.share:.0%}" for name, use in self.use.items())
        return "\n".join([self._heading(), *map(str.rstrip, lines), f"Of their peaks: {uses}."])

    def _repr_html_(self) -> str:
        return heat.page(self._heading(), self._with_threads_together(), self.use, self.sources)

    def _with_threads_together(self) -> tuple[ProfileRow, ...]:
        return added(
            row if row.cpu in chip.CPUS else replace(row, cpu=heat.THREADS) for row in self
        )

    def _heading(self) -> str:
        text = f"Profile of {self.program!r}{', in rehearsal' * self.rehearsal}: "
        text += f"{self.cycles / chip.CYCLES_PER_MICROSECOND:,.2f} modelled microseconds."
        if len(self.cores) == 1:
            return f"{text} The kernels' cycles are those of core {self.cores[0]}."
        return text + f" The kernels' cycles are added over {len(self.cores)} cores." * bool(
            self.cores
        )
