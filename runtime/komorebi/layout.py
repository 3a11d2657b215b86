"""Planning which cores do what. These functions need no card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, runtime_checkable

from komorebi._base import arguments, chip
from komorebi._base.chip import Position

__all__ = ["Group", "broadcast_args", "broadcast_plan"]

_NOT_INCLUDED = 0xFF
_LARGEST_WINDOW = 8
_MOST_MEMBERS = 16
_NOC_OF = {"reader": 0, "writer": 1}
# As `km::BroadcastArgs` declares them.
_FIELDS = (
    *("broadcast", "group", "rank", "receivers", "sender", "mc_start", "mc_end"),
    *("noc", "cb", "window", "pages"),
)


@runtime_checkable
class _Session(Protocol):
    def nocs(self) -> chip.Nocs: ...


@dataclass(frozen=True)
class Group:
    """`count` consecutive cores from `first`. `Run.submit` takes one for `(first, count)`."""

    first: int
    count: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "first", arguments.whole(self.first, "a group's first core", 0))
        object.__setattr__(self, "count", arguments.whole(self.count, "a group's count", 1))

    @property
    def indices(self) -> range:
        """The cores' numbers."""
        return range(self.first, self.first + self.count)


def broadcast_plan(
    session: _Session | chip.Nocs,
    *,
    group: Group | tuple[int, int],
    along: str,
    cb: int,
    window: int,
    pages: int,
    mover: str = "reader",
    rect: tuple[int, int, int, int] | None = None,
    number: int | None = None,
) -> list[list[int]]:
    """For each core of the grid, the eleven words that its `km::Broadcast` reads.

    `session` is a `Session` or its `nocs()`, and `group` is the command's `(first, count)`. `along`
    is `"column"` or `"row"`: each column gets a broadcast of its own, or each row within a panel.
    Buffer `cb` holds `window` blocks of `pages` pages. `mover` is `"reader"`, whose sender is at
    the top or the left, or `"writer"`, whose sender is at the other end.

    If only some of the group take part, `rect` is their `(x0, y0, columns, rows)`. Two broadcasts
    in one program need different numbers, 0 and 1. A reader's is 0 and a writer's is 1, unless
    `number` says otherwise.
    """
    nocs = session.nocs() if isinstance(session, _Session) else session
    if not isinstance(nocs, chip.Nocs):
        raise TypeError(f"session must be a Session or its nocs(), not {arguments.shown(session)}")
    columns, rows = nocs.grid
    group = _group(group)
    noc = _NOC_OF[arguments.choice(mover, "mover", _NOC_OF)]
    buffer = (
        noc if number is None else arguments.whole(number, "number", 0, 1),
        arguments.whole(cb, "cb", 0, chip.PROGRAM_BUFFERS - 1),
        arguments.whole(window, "window", 1, _LARGEST_WINDOW),
        arguments.whole(pages, "pages", 1),
    )
    rect = _rectangle_of(group, columns) if rect is None else rect
    planned = broadcast_args(
        nocs.grid, nocs.panels, group, rect, along, noc, nocs.noc0, nocs.noc_xy, buffer
    )
    return [
        [planned[core][field] if core in planned else 0 for field in _FIELDS]
        for core in range(columns * rows)
    ]


def broadcast_args(
    grid: Position,
    grid_panels: Sequence[Position],
    group: Group | tuple[int, int],
    rect: tuple[int, int, int, int],
    along: str,
    noc: int,
    noc0: Mapping[Position, Position],
    noc_xy: Mapping[Position, Position],
    buffer: tuple[int, int, int, int],
) -> dict[int, dict[str, int]]:
    """The fields of `km::BroadcastArgs` for each core of the group.

    `rect` is `(x0, y0, columns, rows)`. It gets one broadcast for each of its columns, or for each
    row within each panel. `buffer` is `(broadcast id, cb, window, pages)`. The grid, its panels,
    `noc0` and `noc_xy` come from `session.nocs()`.
    """
    width, height = _numbers(grid, "grid", columns=1, rows=1)
    group = _group(group)
    if group.indices.stop > width * height:
        raise ValueError(f"{group} runs past the grid's last core, {width * height - 1}")
    along = arguments.choice(along, "along", ("row", "column"))
    noc = arguments.whole(noc, "noc", 0, 1)
    broadcast, cb, window, pages = _numbers(buffer, "buffer", id=0, cb=0, window=1, pages=1)
    common = {
        "broadcast": arguments.whole(broadcast, "buffer's id", 0, 1),
        "group": group.first | group.count << 16,
        "rank": _NOT_INCLUDED,
        **dict.fromkeys(("receivers", "sender", "mc_start", "mc_end"), 0),
        "noc": noc,
        "cb": arguments.whole(cb, "buffer's cb", 0, chip.PROGRAM_BUFFERS - 1),
        "window": arguments.whole(window, "buffer's window", 1, _LARGEST_WINDOW),
        "pages": pages,
    }
    x0, y0, columns, rows = _numbers(rect, "rect", x0=0, y0=0, columns=1, rows=1)
    if x0 + columns > width or y0 + rows > height:
        raise ValueError(f"the rectangle {tuple(rect)} is off the {width} x {height} grid")
    if columns * rows > group.count:
        raise ValueError(f"the rectangle {tuple(rect)} has cores outside {group}")

    given = arguments.listed(grid_panels, "grid_panels", "(first, last) columns")
    grid_panels = [_pair(panel, "each of grid_panels") for panel in given]
    xs, ys = range(x0, x0 + columns), range(y0, y0 + rows)
    noc0, noc_xy = _places(noc0, "noc0"), _places(noc_xy, "noc_xy")

    planned = {core: dict(common) for core in group.indices}
    for line in _lines(xs, ys, along, grid_panels):
        if len(line) > _MOST_MEMBERS:
            raise ValueError(f"a broadcast has at most {_MOST_MEMBERS} cores, not {len(line)}")
        if not all(core in noc0 and core in noc_xy for core in line):
            raise ValueError(f"noc0 and noc_xy must have every core of the rectangle {tuple(rect)}")
        _check_adjacent(line, along, noc0)
        members = line[::-1] if noc else line  # NoC 1 runs left and up
        cores = [y * width + x for x, y in members]
        shared = {"receivers": len(cores) - 1, "sender": cores[0]}
        if len(cores) > 1:
            shared |= {"mc_start": _word(noc_xy[members[1]]), "mc_end": _word(noc_xy[members[-1]])}
        for rank, core in enumerate(cores):
            if core not in planned:
                raise ValueError(f"the rectangle {tuple(rect)} has core {core}, outside {group}")
            planned[core] |= {"rank": rank, **shared}
    return planned


def _group(given: object) -> Group:
    return given if isinstance(given, Group) else Group(*_numbers(given, "group", first=0, count=1))


def _rectangle_of(group: Group, width: int) -> tuple[int, int, int, int]:
    y0, x0 = divmod(group.first, width)
    if x0 + group.count <= width:
        return x0, y0, group.count, 1
    if x0 == 0 and group.count % width == 0:
        return 0, y0, width, group.count // width
    raise ValueError(
        f"{group} is neither part of one row nor whole rows, so give the cores that take part as "
        "rect=(x0, y0, columns, rows)"
    )


def _numbers(given: object, name: str, **least: int) -> list[int]:
    shape = f"({', '.join(least)})"
    values = arguments.listed(given, name, f"numbers, {shape}")
    if len(values) != len(least):
        raise ValueError(f"{name} must be {shape}, not {arguments.shown(given)}")
    return [
        arguments.whole(value, f"{name}'s {part}", low)
        for value, (part, low) in zip(values, least.items(), strict=True)
    ]


def _pair(given: object, name: str) -> Position:
    x, y = _numbers(given, name, x=0, y=0)
    return x, y


def _places(given: object, name: str) -> dict[Position, Position]:
    places = arguments.mapping(given, name, "coordinates by (column, row)")
    return {core: _pair(place, f"each place in {name}") for core, place in places.items()}


def _lines(xs: range, ys: range, along: str, panels: Sequence[Position]) -> list[list[Position]]:
    """The members of each broadcast, from the left or the top."""
    if along == "column":
        return [[(x, y) for y in ys] for x in xs]
    stretches = [[x for x in xs if left <= x <= right] for left, right in panels]
    if sorted(x for stretch in stretches for x in stretch) != list(xs):
        raise ValueError(f"each column of the rectangle must be in one of the panels {panels}")
    return [[(x, y) for x in stretch] for y in ys for stretch in stretches if stretch]


def _check_adjacent(line: list[Position], along: str, noc0: Mapping[Position, Position]) -> None:
    step = (1, 0) if along == "row" else (0, 1)
    for before, after in pairwise(line):
        (x0, y0), (x1, y1) = noc0[before], noc0[after]
        if (x1 - x0, y1 - y0) != step:
            raise ValueError(
                f"the cores at {before} and {after} are not adjacent on NoC 0, where they sit at "
                f"{(x0, y0)} and {(x1, y1)}"
            )


def _word(place: Position) -> int:
    return place[0] | place[1] << 16
