"""When each tile is alive, and where it lies in shared memory."""

from collections.abc import Callable
from dataclasses import dataclass

from komorebi.cta._language import form as f


@dataclass
class _Life:
    tile: f.Memory
    first: int
    last: int


class Tiles:
    """A tile is alive from its declaration to its last use, or the end of the loop that has it."""

    def __init__(self, form: f.Form) -> None:
        statements = list(f.statements_in(form.body))
        self._numbers = {statement: number for number, statement in enumerate(statements)}
        self.step_ends = _step_ends(statements)
        for step, last in self.step_ends.items():
            self._numbers[step] = self._numbers[last]
        self._lives = _lives(statements)
        for life in self._lives:
            alive = self.alive(statements[life.first])
            if (total := sum(map(f.bytes_of, alive))) > f.SHARED_BYTES:
                each = ", ".join(f"`{tile.name}` {f.bytes_of(tile):,}" for tile in alive)
                raise form.source.error(
                    statements[life.first].place,
                    f"the tiles alive here take {total:,} bytes ({each}), but a CTA's shared "
                    f"memory is 48 KB ({f.SHARED_BYTES:,} bytes)",
                )
        orders: list[Callable[[_Life], int]] = [
            lambda life: life.first,
            lambda life: -life.last,
            lambda life: -f.bytes_of(life.tile),
        ]
        self.offsets = min((_placed(sorted(self._lives, key=key)) for key in orders), key=_end)
        self.bytes = _end(self.offsets)

    def alive(self, statement: f.Statement) -> list[f.Memory]:
        number = self._numbers[statement]
        return [life.tile for life in self._lives if life.first <= number <= life.last]

    def end_at(self, statement: f.Statement) -> int:
        """The first offset that is free for this statement's own use."""
        return _end({tile: self.offsets[tile] for tile in self.alive(statement)})


def _step_ends(statements: list[f.Statement]) -> dict[f.Statement, f.Statement]:
    """Where each step last touches memory. It has the tiles that are alive there."""
    ends: dict[f.Statement, f.Statement] = {}
    for statement in statements:
        if isinstance(statement, f.Step):
            step = statement
        elif isinstance(statement, f.Store | f.Fetch):
            ends[step] = statement
    return ends


def _lives(statements: list[f.Statement]) -> list[_Life]:
    lives: dict[f.Memory, _Life] = {}
    loops: list[tuple[int, int]] = []
    for number, statement in enumerate(statements):
        loops = [(first, last) for first, last in loops if last >= number]
        if isinstance(statement, f.Loop):
            loops.append((number, number + sum(1 for _ in f.statements_in(statement.body))))
        if isinstance(statement, f.Declare):
            lives[statement.tile] = _Life(statement.tile, number, number)
        for region in f.regions_of(statement):
            if life := lives.get(region.memory):
                life.last = max([number, *(last for first, last in loops if first > life.first)])
    return list(lives.values())


def _placed(lives: list[_Life]) -> dict[f.Memory, int]:
    """Each at the lowest offset that is free for as long as it lives."""
    placed: list[tuple[int, int, _Life]] = []
    for life in lives:
        offset, size = 0, _words(f.bytes_of(life.tile))
        for start, end, other in sorted(placed, key=lambda entry: entry[0]):
            if other.first <= life.last and life.first <= other.last and start < offset + size:
                offset = max(offset, end)
        placed.append((offset, offset + size, life))
    return {life.tile: start for start, _, life in placed}


def _end(offsets: dict[f.Memory, int]) -> int:
    return max((offset + _words(f.bytes_of(tile)) for tile, offset in offsets.items()), default=0)


def _words(size: int) -> int:
    return size + -size % 4
