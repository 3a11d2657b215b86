"""Each public call, with each argument in turn made wrong or extreme, works or says why not."""

import contextlib
import importlib
import inspect
import itertools
import shutil
import signal
import traceback
from pathlib import Path

import numpy as np
import pytest

import komorebi as km
from komorebi import cta
from komorebi.engines.graph import Graph
from support.bench import buffer
from support.cta import KERNELS

PACKAGE = Path(km.__file__).parent
MOST_SECONDS = 20
CYCLE = []
CYCLE.append(CYCLE)
ODD = [
    *(None, True, -1, 0, 2**31, 2**32, 2**64, 10**5000, -(10**400), 1.5, 1e300, np.nan, np.inf, 1j),
    *("", "\0", "\udc80", "~nobody-at-all/x", "x" * 5000, b"ab", Path(), object(), bool, print),
    *([], [[]], [None], ["\0"], [1, 2, 3], (2**70, 1), (10**5000,), {1}, {None, 1}, CYCLE),
    *({}, {None: None}, {0: 0}, {"writer": None}, {"writer": "\0"}, {"a": 10**5000}),
    *({"a": "\ud800"}, {"a": "x" * 200_000}, range(10**12), itertools.repeat(1)),
    *(np.array(3), np.zeros(0), np.ones((2, 2), int), np.broadcast_to(1.0, (2**20, 2**20))),
]
GOOD = {
    **{"dtype": "uint32", "format": "uint32", "shape": (2, 2), "data": [[1, 2], [3, 4]]},
    **{"index": 0, "page_bytes": 64, "pages": 1, "mover_a": 0, "mover_b": 1, "letters": "AB"},
    **{"mover": "A", "block": 1, "count": 1, "first": 0, "firsts": 0, "counts": 1, "n": 1},
    **{"handler": 1, "name": "data", "value": 1, "amount": 1, "report": {}, "kinds": "take"},
    **{"global_size": 4, "local_size": 2, "source": KERNELS / "relu.ph", "path": "file"},
    **{"earlier": 1, "later": 1, "names": "x", "regions": {"data": 64}, "progress": False},
    **{"rect": (0, 0, 2, 1), "along": "row", "noc": 0, "buffer": (0, 0, 1, 1)},
    **{"callback": list, "cycles": 1, "most": 1, "cta": 0, "core": 0},
}


def methods(instance):
    found = inspect.getmembers(type(instance), inspect.isfunction)
    return [name for name, _ in found if not name.startswith("_")]


class Hang(BaseException):
    """No `except Exception` can turn this into a polite refusal."""


@contextlib.contextmanager
def a_limit_on_cpu_time():
    def give_up(*_):
        raise Hang

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def flaws(name, make):
    """`make` gives the function and its good arguments, afresh for each call."""
    for parameter in inspect.signature(make()[0]).parameters.values():
        for odd in ODD:
            function, good = make()
            signature = inspect.signature(function)
            given = {
                key: good[key] if key in good else GOOD[key]
                for key, one in signature.parameters.items()
                if key in good or (one.default is one.empty and one.kind != one.VAR_KEYWORD)
            } | {parameter.name: odd}
            call = signature.bind_partial()
            for key, value in given.items():
                kinds = {parameter.VAR_POSITIONAL: (value,), parameter.VAR_KEYWORD: {"A": value}}
                call.arguments[key] = kinds.get(signature.parameters[key].kind, value)
            try:
                with a_limit_on_cpu_time():
                    function(*call.args, **call.kwargs)
            except (Exception, Hang) as error:
                last = traceback.extract_tb(error.__traceback__)[-1]
                is_ours = Path(last.filename).is_relative_to(PACKAGE)
                is_refusal = is_ours and last.line.startswith("raise ")
                if not (is_refusal or (isinstance(error, OSError) and error.filename)):
                    place = f"{Path(last.filename).name}:{last.lineno}"
                    yield f"{name}({parameter.name}=ODD[{index_of(odd)}]): {place}: {error!r:.99}"


def index_of(odd):
    return next(index for index, value in enumerate(ODD) if value is odd)


def flaws_in(make, names=None):
    """`make` gives an object and good arguments for its methods."""

    def bound(name):
        instance, good = make(name)
        return getattr(instance, name), good

    for name in names or methods(make(None)[0]):
        yield from flaws(name, lambda name=name: bound(name))


def none(*flaws):
    found = "\n".join(itertools.chain(*flaws))
    assert not found, found


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hangs(value):
    while value is None:
        pass


def hangs_and_then_refuses(value):
    try:
        hangs(value)
    except Exception:
        km.session.aiclk_mhz(-1)


def lets_a_library_refuse(value):
    if value is None:
        raise ValueError("as numpy might, from an environment inside the checkout")


@pytest.mark.parametrize("flawed", [hangs, hangs_and_then_refuses, lets_a_library_refuse])
def test_the_fuzzer_finds_a_flaw_whatever_the_checkout_is_called(tmp_path, monkeypatch, flawed):
    checkout, name = tmp_path / "komorebi", f"fuzzer_of_what_{flawed.__name__}"
    checkout.mkdir()
    shutil.copy(__file__, checkout / f"{name}.py")
    monkeypatch.syspath_prepend(checkout)
    copy = importlib.import_module(name)
    copy.MOST_SECONDS = 0.2
    [flaw] = copy.flaws("call", lambda: (getattr(copy, flawed.__name__), {}))
    assert flaw.startswith("call(value=ODD[0])")


def test_functions_and_constructors(bench):
    nocs = bench.session.nocs()
    planned = {"grid": (12, 10), "grid_panels": nocs.panels, "group": (0, 2)}
    planned |= {"noc0": nocs.noc0, "noc_xy": nocs.noc_xy, "session": nocs, "cb": 0, "window": 1}
    none(
        flaws_in(
            lambda _: (km, {"backend": "virtual"}), ["Session", "Buffer", "BufferPair", "Pattern"]
        ),
        flaws_in(lambda _: (km.layout, planned), km.layout.__all__),
        flaws_in(lambda _: (km.abi, {"path": km.abi.headers().device[-1]}), ["struct_fields"]),
        flaws_in(lambda _: (km.power, {}), ["clocked"]),
        flaws_in(lambda _: (km.session, {}), ["aiclk_mhz"]),
        flaws_in(lambda _: (km.Pattern("AB"), {})),
    )


def test_programs_are_refused_or_load(bench):
    bench.program(writer="")
    good = {"kernels": {"writer": bench.folder / "writer.cpp"}, "buffers": [buffer()]}

    def launched(*arguments, **keywords):
        bench.session.launch(km.Program(*arguments, **keywords), 1).trace().save("file")

    launched.__signature__ = inspect.signature(km.Program)
    threads = {"sources": ["thread.c"], "regions": {"data": 64}, "handlers": 1}
    none(
        flaws("Program", lambda: (launched, good)),
        flaws_in(lambda _: (km.Program("test", bench.folder, handlers={"data": 1}), threads)),
    )


def test_sessions_and_tensors(bench):
    programs = {"load": bench.program(resident=True, writer=""), "launch": bench.program(reader="")}
    good = {"cores": 1, "tensors": bench.source}
    names = [name for name in methods(bench.session) if name != "close"]
    none(
        flaws_in(lambda _: (bench.session.empty((2, 2), "uint32"), {})),
        flaws_in(lambda name: (bench.session, good | {"program": programs.get(name)}), names),
    )


def test_runs_and_traces(bench):
    program, graph = bench.program(resident=True, writer=""), Graph()
    graph.command(1, (0, 1))
    runs = []

    def make(name):
        if not runs or "ended" in repr(runs[-1]):
            runs.append(bench.session.load(program))
        handle = runs[-1].submit(1, (0, 1))
        return runs[-1], {"handle": handle, "handles": [handle], "graph": graph, "group": (0, 1)}

    trace = bench.command(writer="")[0].trace()
    none(
        flaws_in(make),
        flaws_in(lambda _: (trace, {"handle": 1})),
    )


def test_graphs():
    def make(name):
        graph = Graph()
        register, node = graph.register(), graph.cpu()
        good = {**dict.fromkeys("dab", register), "label": node.forward(), "group": (0, 1)}
        return graph, node, good

    none(
        flaws_in(lambda _: (km.engines.graph, {}), ["Graph"]),
        flaws_in(lambda name: make(name)[::2]),
        flaws_in(lambda name: make(name)[1:]),
    )


def test_cta_kernels(bench):
    kernel = cta.compile("@autotune(A in [1])\nkernel k(x: tensor<f32>[N]) { x[0] = 1.0 }")
    good = {"session": bench.session, "grid": 1, "arguments": np.zeros(1, np.float32)}
    launch = kernel.launch(bench.session, 1, good["arguments"])
    none(
        flaws_in(lambda _: (cta, {}), ["compile", "compile_all", "grid"]),
        flaws_in(lambda _: (kernel, good | {"progress": False})),
        flaws_in(lambda _: (launch, {"name": "x", "finding": None})),
    )


def test_threads(x280):
    run = x280.load("")
    run.stop()
    none(
        flaws_in(lambda _: (run, {}), ["thread_result", "thread_results"]),
        flaws_in(lambda _: (run.thread, {})),
        flaws_in(lambda _: (run.thread.regions, {})),
    )
