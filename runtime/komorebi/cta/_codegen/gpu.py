"""The code generator for an NVIDIA GPU. What it calls is in komorebi/cta/gpu.hpp."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from komorebi._errors import ProgramError
from komorebi._toolchain import tools
from komorebi._toolchain.scratch import scratch_folder
from komorebi.cta._codegen.cpp import Generator, Index, lengths_of, name_of, word_type
from komorebi.cta._codegen.lanes import WIDE, may_move_fours
from komorebi.cta._codegen.tiles import Tiles
from komorebi.cta._language import form as f

# Old enough for any driver since CUDA 11, which compiles it for the GPU that is there.
_TARGET = "--target=nvptx64-nvidia-cuda -march=sm_52 --cuda-feature=+ptx70"
_FLAGS = (
    "-std=c++17 -O2 -nostdinc -fno-exceptions -fno-strict-aliasing -fwrapv -fno-finite-loops "
    "-fno-math-errno -ffp-contract=off -fconvergent-functions -fno-verbose-asm -Wno-everything"
)
# PTX has no name `_`, and keeps the next three for itself. The last crashes NVIDIA's assembler.
_RESERVED_NAMES = ("_", "WARP_SZ", "function_name", "inlined_at", "A7")


class Gpu(Generator):
    def __init__(self, form: f.Form, tiles: Tiles) -> None:
        super().__init__(form, tiles)
        self._shared_bytes = self._top = tiles.bytes
        # What some thread may have done to memory since the last barrier.
        self._touched = self._written = False
        self._kernel()

    def _kernel(self) -> None:
        form = self.form
        if self.tiles.bytes > f.SHARED_BYTES:
            raise ProgramError(
                f"The tiles of `{form.name}` come and go so that they need {self.tiles.bytes:,} "
                f"bytes with the gaps between them, and a GPU has {f.SHARED_BYTES:,}."
            )
        words = [
            f"{p.type}* p_{p.name}" if p.shape else f"{word_type(p.type)} p_{p.name}"
            for p in form.parameters
        ] + [f"i32 {name_of(extent)}" for extent in form.extents]
        self.emit('#include "komorebi/cta/gpu.hpp"', "", "namespace km::cta {", "", "", "")
        declaration = len(self.lines) - 2
        heading = f"void entry({', '.join(words)})"
        self.emit(f'__attribute__((nvptx_kernel)) {heading} asm("{form.name}");')
        with self.block(heading):
            self.emit("const Context ctx = context();")
            for name, multiple in form.multiples.items():
                extent = form.constants.get(name, f"v_{name}")
                self.emit(f"if ({extent} % {multiple}) __builtin_trap();")
            for p in form.parameters:
                made = f"{p.type}(p_{p.name})"
                if p.shape:
                    made = f"row_major<{p.type}>(p_{p.name}, {self.listed(p.shape)})"
                self.emit(f"const auto {name_of(p)} = {made};")
            self.statements(form.body)
        self.emit("", "}  // namespace km::cta")
        self.lines[declaration] = f"KM_CTA_SHARED char shared[{max(1, self._shared_bytes)}];"

    def step(self, statement: f.Step) -> None:
        pass

    def failure(self, statement: f.Require) -> str:
        return "__builtin_trap()"

    def declare(self, statement: f.Declare) -> None:
        tile = statement.tile
        self._shared_array(name_of(tile), tile.type, tile.shape, self.tiles.offsets[tile])

    def _shared_array(self, name: str, type: str, shape: f.Shape, offset: int) -> None:
        place = f"(char*)shared + {offset}, {self.listed(shape)}"
        self.emit(f"const auto {name} = row_major<{type}>({place});")

    def temporary(self, type: str, shape: f.Shape) -> str | None:
        count = f.elements(shape)
        if count is None or self._top + count * f.BYTES[type] > f.SHARED_BYTES:
            return None
        name = self.fresh("temporary")
        self._shared_array(name, type, shape, self._top)
        self._top += count * f.BYTES[type] + -count * f.BYTES[type] % 4
        self._shared_bytes = max(self._shared_bytes, self._top)
        return name

    def branch(self, heading: str, body: f.Body) -> None:
        # Control can reach a branch, or leave it, from any of the statements around it.
        if heading == "else":
            self._touched = self._written = True
        before = self._touched, self._written
        super().branch(heading, body)
        touches = any(f.regions_of(statement) for statement in f.statements_in(body))
        self._touched, self._written = (True, True) if touches else before

    def loop(self, loop: f.Loop) -> None:
        if any(f.regions_of(statement) for statement in f.statements_in(loop.body)):
            self._touched = self._written = True
        super().loop(loop)

    def _barrier(self, needed: bool = True) -> None:
        if needed:
            self.emit("barrier();")
            self._touched = self._written = False

    def axes_of(self, region: f.Region) -> str:
        axes = []
        for number, axis in enumerate(region.axes):
            limits = axis.low, axis.high
            if number in f.unmasked_axes(region):
                limits = f.integer(f.LEAST), f.integer(f.MOST)
            axes.append(self.listed((axis.start, axis.length, *limits)))
        return f"{{{', '.join(axes)}}}"

    def fetch(self, statement: f.Fetch) -> None:
        region = statement.region
        self._barrier(self._written)
        self.hold_window(region)
        element = f"{self.held[region]}({', '.join('0' * len(region.axes))})"
        self.emit(f"const {region.type} {name_of(statement.target)} = {element};")
        self._touched = True

    def store(self, statement: f.Store) -> None:
        target, value = statement.target, statement.value
        shape = lengths_of(target)
        self._barrier(self._touched)
        self._top = self.tiles.end_at(statement)
        with self.block():
            for region in f.regions_of(statement):
                self.hold_window(region)
            multiplies = any(
                isinstance(p, f.Apply) and p.operation == "dot" for p in f.parts_of(value)
            )
            plan = (
                []
                if may_move_fours(statement)
                else self.planned(value, value.shape != shape, slices_too=multiplies)
            )
            for part, array in plan:
                self.fill(array, part.shape or (), part)
                self.held[id(part)] = array
                self._barrier()
            if self.overlaps(statement):
                self._store_after_reading(statement)
            elif may_move_fours(statement):
                self._store_in_fours(statement)
            else:
                self.fill(self.held[target], shape, value)
        self._touched = self._written = True

    def _store_after_reading(self, store: f.Store) -> None:
        shape, threads = lengths_of(store.target), self.form.threads
        if (count := f.elements(shape)) is None:
            raise self.form.source.error(
                store.place,
                "on a GPU, a slice that is stored over one that it reads needs a constant length",
            )
        self.emit(f"{store.value.type} kept[{-(-count // threads)}];")
        with self.each(shape) as index:
            self.emit(f"kept[e / {threads}] = {self.code(store.value, index)};")
        self._barrier()
        with self.each(shape) as index:
            self.emit(f"{self.held[store.target]}.at({', '.join(index)}) = kept[e / {threads}];")

    def _store_in_fours(self, store: f.Store) -> None:
        *read, target = f.regions_of(store)
        shape = lengths_of(target)
        slices = [region for region in dict.fromkeys([*read, target]) if region.memory.is_tensor]
        with (
            self.block(f"if ({' && '.join(f'in_fours({self.held[s]})' for s in slices)})"),
            self.each(shape, WIDE) as index,
        ):

            def four_of(region: f.Region) -> str:
                at = (
                    "0" if n == f.ONE else i for i, n in zip(index, lengths_of(region), strict=True)
                )
                return f"four_at({self.held[region]}, {', '.join(at)})"

            instead = {
                region: f"{self.held[region]}_four[w]" for region in slices if region in read
            }
            self.emit(*(f"const Four {self.held[s]}_four = {four_of(s)};" for s in instead))
            one = [*index[:-1], f"({index[-1]} + w)"]
            value, neighbours = (
                self.code(store.value, one, instead),
                f"for (i32 w = 0; w < {WIDE}; ++w)",
            )
            if target.memory.is_tensor:
                self.emit("Four result;", "#pragma unroll", f"{neighbours} result[w] = {value};")
                self.emit(f"{four_of(target)} = result;")
            else:
                element = f"{self.held[target]}.at({', '.join(one)})"
                self.emit("#pragma unroll", f"{neighbours} {element} = {value};")
        with self.block("else"):
            self.fill(self.held[target], shape, store.value)

    @contextmanager
    def each(self, shape: f.Shape, width: int = 1) -> Iterator[Index]:
        """Element e belongs to thread (e / width) % threads."""
        lengths = [self.code(length) for length in shape]
        count, apart = " * ".join(lengths), width * self.form.threads
        with self.block(f"for (u32 e = thread() * {width}; e < u32({count}); e += {apart})"):
            for axis, length in enumerate(lengths):
                inner = " * ".join(lengths[axis + 1 :]) or "1"
                self.emit(f"const i32 i{axis} = e / u32({inner}){f' % {length}' * (axis > 0)};")
            yield [f"i{axis}" for axis in range(len(shape))]


def to_ptx(form: f.Form, tiles: Tiles) -> str:
    if form.name in _RESERVED_NAMES:
        raise ProgramError(f"For a GPU a kernel cannot be called `{form.name}`: rename it.")
    with scratch_folder() as folder:
        (folder / "gpu.cpp").write_text(Gpu(form, tiles).text, "utf-8")
        arguments = [
            *f"clang {_TARGET} {_FLAGS} -S gpu.cpp -o gpu.ptx".split(),
            f"-I{tools.INCLUDE}",
        ]
        succeeded, complaints = tools.run(arguments, folder, form.source.name)
        if not succeeded:
            raise ProgramError(f"`{form.name}` does not compile for a GPU.\n\n{complaints}")
        ptx = (folder / "gpu.ptx").read_text("utf-8")
    limits = {
        "reqntid": form.threads,
        "minnctapersm": form.min_blocks,
        "maxnreg": form.max_registers,
    }
    directives = "".join(f"\n.{name} {value}" for name, value in limits.items() if value)
    return re.sub(r"\.entry [^)]*\)", lambda entry: entry[0] + directives, ptx, count=1)
