"""The call stack at one step, and the variables of each function on it."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._debugging import values
from komorebi._debugging.entries import Entry, holder_of, linked, name_of, value_of
from komorebi._debugging.locations import State
from komorebi._debugging.source_map import Scope, SourceMap, Spot
from komorebi._debugging.values import Bytes
from komorebi._findings import SourceLine

if TYPE_CHECKING:
    from collections.abc import Callable

_VARIABLES = ("DW_TAG_variable", "DW_TAG_formal_parameter")
# Those of the compiler's making, and of our macros'.
_HIDDEN = ("__", "km_")
_MOST_FRAMES = 200
_AT_AN_ADDRESS = 0x03  # DW_OP_addr


class Frame(SourceLine):
    """A function on the call stack, at a `file` and `line` whose source is `text`.

    It equals a finding's `where` at the same line. As a sequence, it is the call stack from here
    outwards, so `frame[1]` is its caller.
    """

    function: str
    """The function's name, or `"lambda"`."""

    def __init__(
        self, spot: Spot, caller: "Frame | None", find: "Callable[[], dict[str, Variable]]"
    ) -> None:
        super().__init__(spot.line.file, spot.line.line, spot.line.text)
        self.function = spot.function
        self._caller = caller
        self._find = find

    @property
    def variables(self) -> dict[str, Any]:
        """Its parameters and locals that are in scope, and for a lambda what it has captured."""
        return {name: variable.value for name, variable in self._find().items()}

    def __iter__(self) -> Iterator["Frame"]:
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame._caller  # noqa: SLF001

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, index: int) -> "Frame":
        return tuple(iter(self))[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SourceLine) and (self.file, self.line) == (other.file, other.line)

    __hash__ = SourceLine.__hash__

    def __repr__(self) -> str:
        return f"<{self} in {self.function}: {self.text.strip()}>"


class Life(NamedTuple):
    """A local has its place on the stack only within its scope, and under so many calls."""

    source: SourceMap
    scope: Scope
    depth: int


class Variable(NamedTuple):
    value: Any
    address: int | None
    size: int
    life: Life | None = None


class Snapshot:
    """One CPU at a step of a path. `memory` has the ranges of addresses that it can read."""

    def __init__(
        self,
        path: _card.Path,
        source: SourceMap,
        steps: NDArray[Any],
        step: int,
        moment: int,
        memory: list[range],
    ) -> None:
        self._path = path
        self._source = source
        self._steps = steps
        self._step = step
        self._moment = moment
        self._memory = memory
        self._locals: Callable[[], dict[str, Variable]] = dict

    def read(self, address: int, count: int, since: int | None = 0) -> Bytes:
        """Bytes of a twin's stack are unknown unless they were stored after the step `since`."""
        if 0 <= address - values.LANES < 1 << 32:
            words, unset = self._path.lanes(address - values.LANES)
            return Bytes(words, bytes(~unset >> at // 4 & 1 for at in range(len(words)))).part(
                0, count
            )
        if not any(address in part and address + count <= part.stop for part in self._memory):
            return Bytes.unknown(count)
        return Bytes(
            self._path.read(self._step, self._moment, address, count),
            b"\1" * count
            if since is None
            else self._path.are_set(since, self._step, address, count),
        )

    @functools.cached_property
    def innermost(self) -> Frame:
        pcs = [int(self._steps["pc"][self._step]), *self._path.callers(self._step)]
        frame = None
        for outwards, pc in reversed(list(enumerate(pcs[:_MOST_FRAMES]))):
            for spot in reversed(self._source.spots(pc)):
                find = functools.partial(self._variables, spot, pc, len(pcs) - 1 - outwards)
                self._locals = functools.cache(find)
                frame = Frame(spot, frame, self._locals)
        assert frame is not None
        return frame

    @functools.cached_property
    def variables(self) -> dict[str, Variable]:
        """The innermost frame's, and then the globals that those do not hide."""
        found = dict(self._locals()) if self.innermost else {}
        state = State(0, None, lambda _: 0, self.read)
        for name, entry in self._source.globals.items():
            found.setdefault(name, self._variable(entry, state))
        return found

    def shows(self, address: int) -> bool:
        """Whether a function on the stack has a variable there, and that has been set."""
        every = (one for frame in self.innermost for one in frame._find().values())  # noqa: SLF001
        return any(one.address == address and one.value is not None for one in every)

    def _variables(self, spot: Spot, pc: int, depth: int) -> dict[str, Variable]:
        step = self._last_step(self._step + 1, lambda steps: steps["depth"] <= depth)
        if step is None or (self._steps["pc"][step], self._steps["depth"][step]) != (pc, depth):
            return {}  # the call was made in an earlier chapter, or by another core
        scopes = list(spot.scope.outwards())
        register = functools.partial(self._path.register, step)
        found: dict[str, Variable] = {}
        # The parameters of the first function to be stopped in were stored before any step.
        at_start = State(pc, scopes[-1].entry, register, functools.partial(self.read, since=None))
        for scope in scopes[next(at for at, one in enumerate(scopes) if one.is_function) :: -1]:
            since = self._entered(scope, step, depth)
            state = State(pc, scopes[-1].entry, register, functools.partial(self.read, since=since))
            for entry in _declared_in(scope):
                is_given = since == 0 and entry.tag == "DW_TAG_formal_parameter"
                name = name_of(entry)
                variable = self._variable(entry, at_start if is_given else state)
                if name == "this" and spot.function == "lambda":
                    found |= self._captures(entry, variable.value)
                elif (
                    name
                    and not name.startswith(_HIDDEN)
                    and self._is_declared(entry, spot, variable)
                ):
                    found[name] = self._with_life(variable, entry, Life(self._source, scope, depth))
        return found

    def _with_life(self, variable: Variable, entry: Entry, life: Life) -> Variable:
        location = value_of(entry, "DW_AT_location")
        is_static = isinstance(location, list) and location[:1] == [_AT_AN_ADDRESS]
        is_elsewhere = is_static or values.is_reference(linked(entry, "DW_AT_type"))
        return variable if is_elsewhere else variable._replace(life=life)

    def _is_declared(self, entry: Entry, spot: Spot, variable: Variable) -> bool:
        declared = self._source.declaration(entry)
        if entry.tag != "DW_TAG_variable" or not declared or declared.file != spot.line.file:
            return True
        if declared.line != spot.line.line:
            return declared.line < spot.line.line
        # Such as a loop's counter. Only a twin knows whether memory has been set.
        holder = holder_of(entry, "DW_AT_location")
        moves = holder is not None and not isinstance(value_of(holder, "DW_AT_location"), list)
        is_twin = isinstance(self._path, _card.TwinPath)
        return variable.value not in (None, {}) and (is_twin or moves)

    def _variable(self, entry: Entry, state: State) -> Variable:
        type = linked(entry, "DW_AT_type")
        located = state.locate(entry, values.size_of(type))
        return self._typed(type, located.held, located.address)

    def _typed(self, type: Entry | None, held: Bytes, address: int | None) -> Variable:
        value = values.decoded(type, held, self.read)
        if values.is_reference(type):
            address = None if 0 in held.known else int.from_bytes(held.data, "little")
            type = linked(values.bare(type), "DW_AT_type")
        return Variable(value, address, values.size_of(type))

    def _captures(self, this: Entry, address: int | None) -> dict[str, Variable]:
        closure = values.bare(linked(values.bare(linked(this, "DW_AT_type")), "DW_AT_type"))
        found = {}
        for member, offset in values.members_of(closure):
            type = linked(member, "DW_AT_type")
            place, size = address and address + offset, values.size_of(type)
            held = self.read(place, size) if place else Bytes.unknown(size)
            found[name_of(member)] = self._typed(type, held, place)
        return found

    def _entered(self, scope: Scope, step: int, depth: int) -> int:
        """The last step before this visit to the scope."""

        def is_outside(steps: NDArray[Any]) -> NDArray[np.bool_]:
            outside = ~self._source.holds(scope, steps["pc"])
            if scope.parent is None or not scope.is_function:
                outside |= steps["pc"] == scope.start
            return np.asarray((steps["depth"] < depth) | (steps["depth"] == depth) & outside)

        is_twin = isinstance(self._path, _card.TwinPath)
        return (self._last_step(step + 1, is_outside) or 0) if is_twin else 0

    def _last_step(
        self, end: int, matches: "Callable[[NDArray[Any]], NDArray[np.bool_]]"
    ) -> int | None:
        """It is usually near, so the search widens as it goes back."""
        width = 256
        while end > 0:
            begin = max(0, end - width)
            if len(found := np.flatnonzero(matches(self._steps[begin:end]))):
                return begin + int(found[-1])
            end, width = begin, width * 8
        return None


def _declared_in(scope: Scope) -> list[Entry]:
    """An inlined function lists only those of its variables that the optimiser has kept."""
    entries = [entry for entry in scope.entry.iter_children() if entry.tag in _VARIABLES]
    if origin := linked(scope.entry, "DW_AT_abstract_origin"):
        names = set(map(name_of, entries))
        lost = (entry for entry in origin.iter_children() if entry.tag in _VARIABLES)
        entries += [entry for entry in lost if name_of(entry) not in names]
    return sorted(entries, key=lambda entry: value_of(entry, "DW_AT_decl_line", 0))
