"""A compiled kernel."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from komorebi._base.arguments import flag, whole
from komorebi._base.sources import PathLike
from komorebi._host import showing
from komorebi._host.session import Session, open_card_of
from komorebi.cta._codegen import gpu
from komorebi.cta._codegen.tensix import Tensix
from komorebi.cta._codegen.tiles import Tiles
from komorebi.cta._language import attributes, checker, parser, printer
from komorebi.cta._language import form as f
from komorebi.cta._running.execution import launch_quietly
from komorebi.cta._running.grid import Counts
from komorebi.cta._running.launch import Launch
from komorebi.cta._source import CompileError, Place, Source, source_of
from komorebi.cta._tuning import Measure, Tuning, measure_on_card, tune


class Kernel:
    """What `compile` returns: a checked kernel, with a value for each `@autotune` constant."""

    def __init__(self, source: Source, tree: parser.Node, overrides: Mapping[str, int]) -> None:
        self._tree = tree
        self._overrides = overrides
        self._form = checker.check(source, tree, overrides)
        self._code = Tensix(self._form, Tiles(self._form))

    @property
    def name(self) -> str:
        """The name in its heading."""
        return self._form.name

    @property
    def constants(self) -> dict[str, int]:
        """The value of each `@autotune` constant."""
        return dict(self._form.constants)

    @property
    def candidates(self) -> dict[str, tuple[int, ...]]:
        """The values that `@autotune` offers for each constant."""
        return dict(self._form.candidates)

    @property
    def threads(self) -> int:
        """The threads of a CTA on a GPU: 256, unless `@launch` says otherwise."""
        return self._form.threads

    @property
    def form(self) -> str:
        """The typed form, from which both the C++ and the PTX are made."""
        return printer.form_text(self._form)

    @property
    def cpp(self) -> str:
        """The C++ that runs on a Tensix core."""
        return self._code.text

    @cached_property
    def ptx(self) -> str:
        """The kernel for an NVIDIA GPU."""
        return gpu.to_ptx(self._form, self._code.tiles)

    def with_constants(self, /, **constants: int) -> "Kernel":
        """The same kernel, with other values for these `@autotune` constants."""
        overrides = _checked_overrides(constants, self._form.candidates)
        return Kernel(self._form.source, self._tree, {**self._overrides, **overrides})

    def launch(
        self,
        session: Session,
        grid: Counts,
        *arguments: object,
        slices: Iterable[int] | None = None,
        cores: int = 0,
        deadline: float = 1.0,
        timeout: float | None = 60.0,
        checks: str = "error",
    ) -> Launch:
        """Run a grid of CTAs (x first), and write what they store back into the arrays.

        `slices` issues only those slices. `cores` is the most that a slice may use; 0 is all.
        `deadline` is card seconds for each slice, and `timeout` is the host's for the launch.
        With `checks="strict"` a warning is raised as an error is, and the arrays stay as they were.
        """
        launch = launch_quietly(
            session, self._code, grid, arguments, slices, cores, deadline, timeout, checks
        )
        for finding in launch.findings:
            showing.show(finding, open_card_of(session).log)
        return launch

    def autotune(
        self,
        session: Session,
        grid: Callable[[dict[str, int]], Counts] | Counts | None,
        *arguments: object,
        progress: bool = True,
    ) -> "Tuning[Kernel]":
        """Launch every candidate on copies of the arrays, and rank them by card time.

        `grid` is a function from the constants to the grid. None works it out from the stores.
        """
        measure = measure_on_card(session, grid, arguments, code_of)
        return tuned(self, measure, flag(progress, "progress"))

    def __repr__(self) -> str:
        constants = ", ".join(f"{name}={value}" for name, value in self._form.constants.items())
        return f"<CTA kernel {printer.signature(self._form)}{constants and ' with ' + constants}>"


def code_of(kernel: Kernel) -> Tensix:
    return kernel._code  # noqa: SLF001


def tuned(kernel: Kernel, measure: Measure[Kernel], progress: bool) -> Tuning[Kernel]:
    """A constant that was given a value keeps it."""
    given = kernel._overrides  # noqa: SLF001
    choices = kernel.candidates | {
        name: (given[name],) for name in kernel.candidates if name in given
    }
    return tune(kernel, choices, code_of(kernel).form.outputs, measure, progress)


def compile(source: str | PathLike, **constants: int) -> Kernel:
    """Check one kernel, given as text or as a `.ph` file. `constants` override `@autotune`'s."""
    return one_kernel(source_of(source), constants)


def compile_all(source: str | PathLike, **constants: int) -> dict[str, Kernel]:
    """Every kernel of a source, by name."""
    return all_kernels(source_of(source), constants)


def one_kernel(source: Source, constants: Mapping[str, object]) -> Kernel:
    first, *others = all_kernels(source, constants).values()
    if others:
        raise source.error(
            parser.place_of(others[0]._tree.children[1]),  # noqa: SLF001
            f"`{others[0].name}` is a second kernel, where one is expected. "
            "cta.compile_all takes several",
        )
    return first


def all_kernels(source: Source, constants: Mapping[str, object]) -> dict[str, Kernel]:
    trees = parser.parse(source)
    if not trees:
        raise source.error(
            Place(1, 1), "there is no kernel here: one starts with `kernel name(...) {`"
        )
    declared = {name for tree in trees for name in attributes.declared_constants(source, tree)}
    overrides = _checked_overrides(constants, declared)
    kernels: dict[str, Kernel] = {}
    for tree in trees:
        name = tree.children[1]
        if name in kernels:
            raise source.error(parser.place_of(name), f"there is already a kernel called `{name}`")
        kernels[str(name)] = kernel = Kernel(source, tree, overrides)
        for note in code_of(kernel).form.notes:
            warnings.warn(note, stacklevel=4)
    return kernels


def _checked_overrides(given: Mapping[str, object], declared: Iterable[str]) -> dict[str, int]:
    for name in sorted(given.keys() - declared):
        listed = ", ".join(sorted(declared)) or "none"
        raise CompileError(f"`{name}` is not an @autotune constant. The source declares {listed}.")
    return {name: whole(value, name, f.LEAST, f.MOST) for name, value in given.items()}
