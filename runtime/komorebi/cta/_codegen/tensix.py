"""The code generator for a Tensix core. What it calls is in komorebi/cta/tensix.hpp."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from komorebi._base import chip
from komorebi.cta._codegen import shadows
from komorebi.cta._codegen.cpp import Generator, Index, lengths_of, name_of, word_type
from komorebi.cta._codegen.tiles import Tiles
from komorebi.cta._language import form as f

PAGE_BYTES = 1024
MOST_STAGED_BYTES = 1280 * 1024
# An uninitialised tile is given these, so that reading it shows in the result.
_POISON = {**dict.fromkeys(f.FLOATS, "kNan"), "i32": "kLeast", "i8": "-128", "bool": "true"}


@dataclass(frozen=True)
class Site:
    """Something that the kernel logs: a step, a fault, or a statement's slice of a tensor."""

    statement: f.Statement
    region: f.Region | None = None
    stores: bool = False
    needs_value: bool = False
    """It is logged when the statement uses an element that has none."""


class Tensix(Generator):
    def __init__(self, form: f.Form, tiles: Tiles) -> None:
        super().__init__(form, tiles)
        self.sites: list[Site] = []
        self.record_words = 2 + 4 * max((len(t.shape) for t in form.tensors), default=1)
        self.shadows = shadows.Shadows(form)
        # Shadows lie behind the tiles, laid out alike.
        self._tile_bytes = tiles.bytes * (2 if self.shadows.declarations else 1)
        self._staged_bytes = self._step_bytes = 0
        self._kernel()

    @property
    def memory_bytes(self) -> int:
        """The argument block, the log's page, the tiles, and room for any step's slices."""
        return 2 * PAGE_BYTES + self._tile_bytes + self._staged_bytes

    def _kernel(self) -> None:
        form = self.form
        header = "shadows" if self.shadows.declarations else "tensix"
        self.emit(f'#include "komorebi/cta/{header}.hpp"', "", "namespace km::cta {", "")
        self.emit(f"// One CTA of `{form.name}`.")
        with self.block("void run_cta(Cta& cta, const Context ctx)"):
            for number, extent in enumerate(form.extents, len(form.parameters)):
                self.emit(f"const i32 {name_of(extent)} = cta.argument({number});")
            for number, parameter in enumerate(form.parameters):
                self._parameter(parameter, f"cta.argument({number})")
            if self.shadows.declarations:
                self.emit("Uses uses(cta);")
            self.statements(form.body)
        serve = f"km::cta::serve({self._tile_bytes}, {self.record_words}, km::cta::run_cta);"
        self.emit("", "}  // namespace km::cta", "", f"void kernel_main() {{ {serve} }}")

    def _parameter(self, parameter: f.Memory | f.Scalar, word: str) -> None:
        name, type = name_of(parameter), parameter.type
        if isinstance(parameter, f.Memory):
            rank, shape = len(parameter.shape), self.listed(parameter.shape)
            self.emit(f"const Tensor<{type}, {rank}> {name}{{{word}, {shape}}};")
        else:
            value = f"from_bits({word})" if word_type(type) == "f32" else word
            self.emit(f"const {type} {name} = {type}({value});")

    def _site(self, statement: f.Statement, region: f.Region | None = None, **kind: bool) -> int:
        self.sites.append(Site(statement, region, **kind))
        return len(self.sites) - 1

    def statement(self, statement: f.Statement) -> None:
        match statement:
            case f.Set(_, target, value, declares):
                self._set_shadow(target, value, declares)
            case f.If(_, condition) | f.Require(_, condition):
                self._need_values(statement, [condition])
            case f.Loop(_, _, span):
                self._need_values(statement, span)
            case f.Store(_, region):
                self._need_values(statement, shadows.subscripts_of(region))
        super().statement(statement)

    def _need_values(self, statement: f.Statement, scalars: Iterable[f.Expr]) -> None:
        if shadow := self.shadows.of_any(scalars):
            site = self._site(statement, needs_value=True)
            self.emit(f"uses.note({site}, {self.code(shadow)});")

    def _set_shadow(self, target: f.Scalar, value: f.Expr, declares: bool) -> None:
        if self.shadows.follows(target):
            shadow, name = self.shadows.of(value) or shadows.CLEAR, shadows.scalar_shadow(target)
            index = ["0"] * len(value.axes) if isinstance(value, f.Region) else []
            self._hold_shadows(shadow)
            self.emit(f"{'i8 ' * declares}{name_of(name)} = {self.code(shadow, index)};")

    def _hold_shadows(self, shadow: f.Expr) -> None:
        for part in f.parts_of(shadow):
            if isinstance(part, f.Region) and part not in self.held:
                self.hold_window(part)

    def on_whole_tiles(self, expr: f.Apply, index: Index) -> str:
        if not isinstance(expr, shadows.OfDot):
            return super().on_whole_tiles(expr, index)
        (row, column), (a, b), k = index, expr.operands, self.fresh("k")
        term = f"joined({self.code(a, (row, k))}, {self.code(b, (k, column))})"
        return f"i8(largest(0, {self.code(expr.depth)}, [&](i32 {k}) {{ return {term}; }}))"

    def step(self, statement: f.Step) -> None:
        self._step_bytes = 0
        self.emit(f"if (!cta.step({self._site(statement)})) return;")

    def failure(self, statement: f.Require) -> str:
        values = [str(self._site(statement)), *map(self.code, statement.values)]
        return f"return cta.fault({', '.join(values)})"

    def declare(self, statement: f.Declare) -> None:
        tile, offset = statement.tile, self.tiles.offsets[statement.tile]
        self._place(tile, offset, None if statement.filled else _POISON[tile.type])
        if self.shadows.follows(tile):
            number = self.shadows.number_of(statement) or None
            self._place(shadows.tile_shadow(tile), self.tiles.bytes + offset, number)

    def _place(self, tile: f.Memory, offset: int, filler: int | str | None) -> None:
        name, place = name_of(tile), f"cta.tile({offset}), {self.listed(tile.shape)}"
        self.emit(f"const auto {name} = row_major<{tile.type}>({place});")
        if filler is not None:
            with self.each(tile.shape) as index:
                self.emit(f"{name}.at({', '.join(index)}) = {tile.type}({filler});")

    def fetch(self, statement: f.Fetch) -> None:
        region, name = statement.region, name_of(statement.target)
        self.emit(f"{region.type} {name};")
        self._set_shadow(statement.target, replace(region, shape=lengths_of(region)), True)
        with self.block():
            self._open(statement, region)
            self._wait_if_staged(statement, 0 if region.memory.is_tensor else self._step_bytes)
            self.emit(f"{name} = {self.held[region]}({', '.join('0' * len(region.axes))});")

    def store(self, statement: f.Store) -> None:
        *read, target = f.regions_of(statement)
        shape, value, before = lengths_of(target), statement.value, self._step_bytes
        shadow, tensor = self.shadows.of(value), name_of(target.memory)
        with self.block():
            for region in dict.fromkeys(read):
                self._open(statement, region)
            plan = self.planned(value, value.shape != shape)
            if shadow:
                self._hold_shadows(shadow)
                plan += self.planned(shadow, shadow.shape != shape)
            # A shadow is stored first, since it may depend on what the tile held before.
            stores = []
            if target.memory.is_tensor:
                name = self.fresh("result")
                self.emit(f"const auto {name} = cta.stage({tensor}, {self.axes_of(target)});")
                self._reserve(_staged_size(target))
            else:
                if self.shadows.follows(target.memory):
                    mirror = shadows.region_shadow(target), shadow or shadows.CLEAR
                    stores.append(self._store_to_tile(f.Store(statement.place, *mirror)))
                stores.append(self._store_to_tile(statement))
            self._wait_if_staged(statement, before)
            for part, array in plan:
                self.fill(array, part.shape or (), part)
                self.held[id(part)] = array
            for store in stores:
                store()
            if target.memory.is_tensor:
                self.fill(name, shape, value)
                self.emit(
                    f"cta.store({self._site(statement, target, stores=True)}, {tensor}, {name});"
                )
            if target.memory.is_tensor and shadow:
                site = self._site(statement, needs_value=True, stores=True)
                with self.each(shape) as index:
                    element = f"{tensor}, {name}, {{{', '.join(index)}}}"
                    self.emit(f"uses.note_stored({site}, {self.code(shadow, index)}, {element});")

    def _store_to_tile(self, statement: f.Store) -> Callable[[], None]:
        """Claims the room that it needs. The function that it returns emits the rest."""
        target, value = statement.target, statement.value
        self.hold_window(target)
        name, shape = self.held[target], lengths_of(target)
        aside = self.temporary(value.type, shape) if self.overlaps(statement) else None

        def store() -> None:
            self.fill(aside or name, shape, value)
            if aside:
                with self.each(shape) as index:
                    self.emit(f"{name}.at({', '.join(index)}) = {aside}({', '.join(index)});")

        return store

    def _open(self, statement: f.Statement, region: f.Region) -> None:
        if not region.memory.is_tensor:
            return self.hold_window(region)
        site, tensor = self._site(statement, region), name_of(region.memory)
        self.hold(region, f"cta.load({site}, {tensor}, {self.axes_of(region)})")
        self._reserve(_staged_size(region))

    def temporary(self, type: str, shape: f.Shape) -> str:
        name, count = self.fresh("temporary"), f.elements(shape)
        self.emit(f"const auto {name} = cta.temporary<{type}>({self.listed(shape)});")
        self._reserve(None if count is None else (count + 1) * f.BYTES[type])
        return name

    def _reserve(self, size: int | None) -> None:
        self._step_bytes += size or 1
        self._staged_bytes = max(
            self._staged_bytes, self._step_bytes if size else MOST_STAGED_BYTES
        )

    def _wait_if_staged(self, statement: f.Statement, before: int) -> None:
        if self._step_bytes > MOST_STAGED_BYTES:
            raise self.form.source.error(
                statement.place,
                f"this statement's slices take up to {self._step_bytes:,} bytes, but a core has "
                f"room for {MOST_STAGED_BYTES:,}: use smaller slices",
            )
        if self._step_bytes > before:
            self.emit("if (!cta.arrived()) return;")

    @contextmanager
    def each(self, shape: f.Shape) -> Iterator[Index]:
        index = ["0" if length == f.ONE else f"i{axis}" for axis, length in enumerate(shape)]
        with ExitStack() as loops:
            for i, length in zip(index, shape, strict=True):
                if i != "0":
                    heading = f"for (i32 {i} = 0; {i} < {self.code(length)}; ++{i})"
                    loops.enter_context(self.block(heading))
            yield index


def _staged_size(region: f.Region) -> int | None:
    """The most that it can take, with its rows padded to be aligned as in DRAM."""
    size = f.BYTES[region.type]
    for number, axis in enumerate(reversed(region.axes)):
        if (length := f.known(axis.length)) is None:
            return None
        size = (size + (chip.DRAM_ALIGNMENT if number and length > 1 else 0)) * length
    return size + chip.DRAM_ALIGNMENT
