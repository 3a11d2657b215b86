"""`kmr cta`. No GPU is here, so `bench` runs its PTX in the interpreter, behind a stand-in CuPy."""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from support import ptx
from support.cta import KERNELS, assemble


class OnDevice(np.ndarray):
    def get(self):
        return np.array(self)

    def set(self, values):
        self[...] = values


def stand_in_cupy(edit=lambda text: text, devices=1):
    """Its clock counts launches: ours take 1 ms for each CTA, and its own kernels 1 ms."""
    clock = SimpleNamespace(now=0)

    def raw_module(path):
        module, results = ptx.Module(edit(Path(path).read_text())), {}

        def launch(grid, block, arguments):
            assert block == (module.threads, 1, 1)
            clock.now += np.prod(grid)
            if grid not in results:  # the interpreter is too slow to repeat itself
                module.launch(grid, *arguments)
                results[grid] = [np.copy(value) for value in arguments]
            for value, result in zip(arguments, results[grid], strict=True):
                if isinstance(value, np.ndarray):
                    value[...] = result

        return SimpleNamespace(get_function={module.name: launch}.get)

    def elementwise(inputs, outputs, operation, name):
        names = [parameter.split()[1] for parameter in f"{inputs}, {outputs}".split(",")]

        def run(*values):
            clock.now += 1
            values[-1][...] = eval(
                operation.partition("=")[2], dict(zip(names, values, strict=True))
            )

        return run

    class Event:
        def record(self):
            self.time = clock.now

        def synchronize(self):
            pass

    runtime = SimpleNamespace(
        getDeviceCount=lambda: devices,
        getDevice=lambda: 0,
        getDeviceProperties=lambda _: {"name": b"a stand-in"},
    )
    return SimpleNamespace(
        cuda=SimpleNamespace(
            runtime=runtime, Event=Event, get_elapsed_time=lambda a, b: b.time - a.time
        ),
        asarray=lambda array: array.copy().view(OnDevice),
        empty_like=np.empty_like,
        copyto=elementwise("float32 a", "float32 b", "b = a", "copy"),
        RawModule=raw_module,
        ElementwiseKernel=elementwise,
    )


@pytest.fixture
def saxpy(tmp_path):
    text = (KERNELS / "saxpy.ph").read_text().replace("[16, 8192])", "[64, 128]) @launch(32)")
    (tmp_path / "saxpy.ph").write_text(text)
    return "saxpy.ph"


def test_compile_writes_ptx_that_assembles(kmr):
    assert kmr("cta", "compile", KERNELS / "relu.ph", "-o", "relu.ptx", "-D", "SPAN=512").code == 0
    text = Path("relu.ptx").read_text()
    assert ".reqntid 64\n.minnctapersm 2\n.maxnreg 32" in text
    assert "ld.global.v4" in text
    assemble(text)
    assert (
        ":+ 512]" in kmr("cta", "compile", KERNELS / "relu.ph", "--emit", "form", "-DSPAN=512").out
    )


def test_compile_reports_mistakes_and_loses_nothing(kmr):
    Path("bad.ph").write_text("kernel a() {\n  oops = 1\n}")
    Path("two.ph").write_text("@fast kernel a() {}\nkernel b() {}")
    Path("old.ptx").write_text("old")
    bad = kmr("cta", "compile", "bad.ph", "-o", "old.ptx")
    assert (bad.code, Path("old.ptx").read_text()) == (1, "old")
    assert bad.err.startswith("bad.ph:2:3: error: `oops` is not declared")
    chosen = kmr("cta", "compile", "two.ph", "--kernel", "b")
    assert ".entry b(" in chosen.out
    assert chosen.err.startswith("two.ph:1:1: note: @fast is unknown")
    for arguments, says in {
        ("two.ph",): "choose one with --kernel",
        ("none.ph",): "No such file",
        ("two.ph", "-D", "A"): "as in BLOCK=256",
        ("two.ph", "--kernel", "a", "-o", "two.ph"): "own source",
    }.items():
        refused = kmr("cta", "compile", *arguments)
        assert (refused.code, says in refused.err) == (2, True), refused.err


@pytest.mark.parametrize(
    ("cupy", "says"), [(None, "is not installed"), (stand_in_cupy(devices=0), "finds no GPU")]
)
def test_bench_says_when_there_is_no_gpu(kmr, monkeypatch, saxpy, cupy, says):
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    outcome = kmr("cta", "bench", saxpy)
    assert (outcome.code, outcome.out) == (1, "")
    assert "needs an NVIDIA GPU" in outcome.err
    assert says in outcome.err


def test_bench_says_at_once_that_cupy_lacks_its_toolkit(kmr, monkeypatch, saxpy):
    def without_nvrtc(*_):
        raise OSError("libnvrtc.so.12: cannot open shared object file")

    monkeypatch.setitem(sys.modules, "cupy", cupy := stand_in_cupy())
    cupy.ElementwiseKernel = without_nvrtc
    outcome = kmr("cta", "bench", saxpy)
    assert (outcome.code, outcome.out) == (1, "")
    assert "libnvrtc" in outcome.err
    assert "cupy-cuda12x[ctk]" in outcome.err


def test_bench_checks_tunes_and_compares(kmr, monkeypatch, saxpy):
    monkeypatch.setitem(sys.modules, "cupy", stand_in_cupy())
    outcome = kmr("cta", "bench", saxpy, "-D", "N=500")
    assert outcome.code == 0, outcome.err
    assert "saxpy with SPAN=128:" in outcome.out
    assert "CuPy's elementwise kernel" in outcome.out
    assert outcome.out.endswith("That is 25% of CuPy's.\n")
    outcome = kmr("cta", "bench", KERNELS / "blur.ph", "-DSIDE=8", "-DH=3", "-DW=9")
    assert "CuPy's plain copy" in outcome.out
    assert outcome.out.endswith("That is 50% of CuPy's.\n")


def test_bench_notices_a_wrong_result(kmr, monkeypatch, saxpy):
    monkeypatch.setitem(
        sys.modules, "cupy", stand_in_cupy(lambda text: text.replace("add.rn", "sub.rn"))
    )
    outcome = kmr("cta", "bench", saxpy, "-D", "N=100")
    assert outcome.code == 1
    assert "On the GPU out[0] is" in outcome.err
