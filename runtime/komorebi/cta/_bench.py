"""Checking, tuning and timing a kernel on an NVIDIA GPU, through CuPy."""

import importlib
import math
import statistics
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from komorebi import Session
from komorebi._errors import KomorebiError
from komorebi.cta._kernel import Kernel, code_of, tuned
from komorebi.cta._language import form as f
from komorebi.cta._running.binding import DTYPES, Array, bind
from komorebi.cta._running.grid import covering_grid
from komorebi.cta._source import LaunchError
from komorebi.cta._tuning import Candidate, disagreement, label_of

_ELEMENTS_LOG2 = 25
_SAMPLES, _LAUNCHES_IN_SAMPLE = 5, 10
_MOST_ROWS = 65_535  # CUDA's limit for a grid's y and z
_INSTALL = 'install "cupy-cuda12x[ctk]" or "cupy-cuda13x[ctk]", to suit your driver'
_SCALARS: dict[str, Any] = {
    **dict.fromkeys(f.FLOATS, np.float32(1.5)),
    "i32": np.int32(1),
    "i8": np.int32(1),
    "bool": True,
}
_IN_CUDA = {
    **{sign: f"({{}} {sign} {{}})" for sign in "+-*/"},
    **{name: f"f{name}f({{}}, {{}})" for name in ("max", "min")},
    **{name: f"{name}f({{}})" for name in ("exp", "log", "sqrt", "rsqrt", "tanh", "sin", "cos")},
    "abs": "fabsf({})",
}


def bench(kernel: Kernel, extents: Mapping[str, int]) -> Iterator[str]:
    """Yields the report, a line at a time."""
    form = code_of(kernel).form
    sizes = _full_sizes(form, extents)
    if any(tensor.type == "bf16" for tensor in form.tensors):
        raise LaunchError("A kernel with a bf16 tensor cannot be timed: CuPy has no such arrays.")
    cupy = _cupy()
    device = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.runtime.getDevice())
    yield f"{kernel.name} on {device['name'].decode()}, with {label_of(sizes)}"

    _check_against_card(cupy, kernel, sizes)
    yield "On a small, ragged size the GPU gives the virtual card's result."

    problem = _Problem(cupy, form, sizes)
    tuning = tuned(kernel, problem.measure, progress=True)
    yield from ("", repr(tuning), "")
    best = tuning.results[0]
    name, run_peer, peer_bytes = problem.peer(best.kernel)
    ours, theirs = (
        problem.bytes / best.microseconds / 1e3,
        peer_bytes / _timed(cupy, run_peer) / 1e3,
    )
    yield f"{kernel.name} with {label_of(best.constants)}: {ours:,.1f} GB/s"
    yield f"{name}: {theirs:,.1f} GB/s"
    yield f"That is {ours / theirs:.0%} of CuPy's."


def _cupy() -> Any:
    without = "The kernel compiles, and `kmr cta compile` writes its PTX without one."
    try:
        cupy = importlib.import_module("cupy")
    except ImportError as error:
        why = "is not installed" if error.name == "cupy" else f"does not load ({error})"
        raise KomorebiError(
            f"Timing needs an NVIDIA GPU and CuPy, and CuPy {why}: {_INSTALL}.\n{without}"
        ) from None
    try:
        gpus, why = cupy.cuda.runtime.getDeviceCount(), ""
    except RuntimeError as error:
        gpus, why = 0, f" ({error})"
    if not gpus:
        raise KomorebiError(f"Timing needs an NVIDIA GPU, and CuPy finds no GPU{why}.\n{without}")
    # CuPy compiles its kernel for the comparison, which comes only after all the tuning.
    try:
        probe = cupy.asarray(np.zeros(1, np.float32))
        cupy.ElementwiseKernel("float32 a", "float32 b", "b = a", "probe")(probe, probe)
    except Exception as error:  # its type depends on which part of CUDA is missing
        raise KomorebiError(
            f"CuPy cannot compile its own kernels ({error}). It needs the CUDA Toolkit: {_INSTALL}."
        ) from None
    return cupy


def _full_sizes(form: f.Form, given: Mapping[str, int]) -> dict[str, int]:
    rank = max((len(tensor.shape) for tensor in form.tensors), default=1)
    side = 1 << _ELEMENTS_LOG2 // rank
    sizes = {e.name: side + -side % form.multiples.get(e.name, 1) for e in form.extents}
    for name, size in given.items():
        if name not in sizes:
            raise LaunchError(f"`{form.name}` has no constant or extent called {name}.")
        if size < 1:
            raise LaunchError(f"The extent {name} must be at least 1, not {size}.")
    sizes.update(given)
    for tensor in form.tensors:
        if math.prod(_shape(tensor, sizes)) > f.MOST:
            raise LaunchError(f"`{tensor.name}` would have over {f.MOST:,} elements.")
    return sizes


def _shape(tensor: f.Memory, sizes: Mapping[str, int]) -> list[int]:
    return [sizes[n.name] if isinstance(n, f.Scalar) else f.known(n) or 1 for n in tensor.shape]


def _check_against_card(cupy: Any, kernel: Kernel, sizes: Mapping[str, int]) -> None:
    form = code_of(kernel).form
    side = {1: 1003, 2: 37}.get(max((len(tensor.shape) for tensor in form.tensors), default=1), 7)
    small = {
        name: min(size, side + -side % form.multiples.get(name, 1)) for name, size in sizes.items()
    }
    problem = _Problem(cupy, form, small)
    on_gpu = problem.result(problem.launcher(kernel))
    with Session(backend="virtual") as session:
        kernel.launch(session, covering_grid(form, small), *problem.arguments)
    if difference := disagreement(form.outputs, on_gpu, problem.arrays):
        raise KomorebiError(f"On the GPU {difference} on the virtual card.")


def _timed(cupy: Any, run: Callable[[], object]) -> float:
    """Microseconds for one call. Calls are queued together, so that Python's share is hidden."""
    samples = []
    for _ in range(_SAMPLES):
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        run()
        start.record()
        for _ in range(_LAUNCHES_IN_SAMPLE):
            run()
        end.record()
        end.synchronize()
        samples.append(cupy.cuda.get_elapsed_time(start, end) * 1e3 / _LAUNCHES_IN_SAMPLE)
    return float(statistics.median(samples))


class _Problem:
    """Random arguments of given sizes, on the host and on the GPU."""

    def __init__(self, cupy: Any, form: f.Form, sizes: Mapping[str, int]) -> None:
        self._cupy, self._form, self._sizes = cupy, form, sizes
        rng = np.random.default_rng(0)
        self.arrays: dict[str, Array] = {
            t.name: (2 * rng.random(_shape(t, sizes), np.float32)).astype(DTYPES[t.type])
            for t in form.tensors
        }
        self.arguments = [self.arrays.get(p.name, _SCALARS[p.type]) for p in form.parameters]
        self._on_gpu = {name: cupy.asarray(array) for name, array in self.arrays.items()}

    @property
    def bytes(self) -> int:
        """The least that a launch moves: each input and each output, once."""
        statements = list(f.statements_in(self._form.body))
        read = {
            region.memory
            for statement in statements
            for region in f.regions_of(statement)[: -1 if isinstance(statement, f.Store) else None]
        }
        moved = [*(tensor for tensor in self._form.tensors if tensor in read), *self._form.outputs]
        return sum(self.arrays[tensor.name].nbytes for tensor in moved)

    def launcher(self, kernel: Kernel) -> Callable[[], object]:
        form = code_of(kernel).form
        bind(form, self.arguments)
        grid = covering_grid(form, self._sizes)
        if max(grid[1:]) > _MOST_ROWS:
            raise LaunchError(f"The grid {grid} is too large for a GPU.")
        with tempfile.TemporaryDirectory(prefix="komorebi-") as folder:
            (path := Path(folder, "kernel.ptx")).write_text(kernel.ptx, "utf-8")
            function = self._cupy.RawModule(path=str(path)).get_function(kernel.name)
        words = {**_SCALARS, "bool": np.int32(1)}
        arguments = (
            *(self._on_gpu.get(p.name, words[p.type]) for p in form.parameters),
            *(np.int32(self._sizes[extent.name]) for extent in form.extents),
        )
        return lambda: function(grid, (form.threads, 1, 1), arguments)

    def result(self, run: Callable[[], object]) -> dict[str, Array]:
        names = [tensor.name for tensor in self._form.outputs]
        for name in names:
            self._on_gpu[name].set(self.arrays[name])
        run()
        return {name: self._on_gpu[name].get() for name in names}

    def measure(self, kernel: Kernel) -> tuple[Candidate[Kernel], dict[str, Array]]:
        run = self.launcher(kernel)
        outputs, grid = self.result(run), covering_grid(code_of(kernel).form, self._sizes)
        return Candidate(kernel, grid, _timed(self._cupy, run)), outputs

    def peer(self, kernel: Kernel) -> tuple[str, Callable[[], object], int]:
        """CuPy's own kernel for the same formula, whose result must be ours; or else its copy."""
        cupy, form = self._cupy, code_of(kernel).form
        operands: dict[f.Expr, str] = {}
        store = _only_store(form)
        formula = store and _in_cuda(store.value, store.target, form, operands)
        if not store or not formula:
            source = max(self._on_gpu.values(), key=lambda array: array.nbytes)
            target = cupy.empty_like(source)
            return "CuPy's plain copy", lambda: cupy.copyto(target, source), 2 * source.nbytes
        inputs = ", ".join(f"float32 {name}" for name in operands.values())
        fused = cupy.ElementwiseKernel(inputs, "float32 result", f"result = {formula}", "peer")
        values = [
            self._on_gpu[operand.memory.name]
            if isinstance(operand, f.Region)
            else np.float32(operand.value if isinstance(operand, f.Constant) else _SCALARS["f32"])
            for operand in (*operands, store.target)
        ]
        ours, theirs = self.result(self.launcher(kernel)), self.result(lambda: fused(*values))
        if difference := disagreement(form.outputs, ours, theirs):
            raise KomorebiError(f"With this kernel {difference} with CuPy's.")
        return (
            "CuPy's elementwise kernel, which gives the same result",
            lambda: fused(*values),
            self.bytes,
        )


def _only_store(form: f.Form) -> f.Store | None:
    others = [statement for statement in form.body if not isinstance(statement, f.Set | f.Step)]
    return others[0] if len(others) == 1 and isinstance(others[0], f.Store) else None


def _in_cuda(
    expr: f.Expr, target: f.Region, form: f.Form, operands: dict[f.Expr, str]
) -> str | None:
    """None unless it is a formula of f32 elements in the target's own place."""
    if expr.type != "f32":
        return None
    if isinstance(expr, f.Apply):
        parts = [_in_cuda(operand, target, form, operands) for operand in expr.operands]
        pattern = (
            "(-{})" if expr.operation == "-" and not parts[1:] else _IN_CUDA.get(expr.operation)
        )
        return pattern.format(*parts) if pattern and all(parts) else None
    in_place = isinstance(expr, f.Region) and expr.axes == target.axes
    if in_place or isinstance(expr, f.Constant) or expr in form.parameters:
        return operands.setdefault(expr, f"operand_{len(operands)}")
    return None
