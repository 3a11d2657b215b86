"""The translated compiler, in Deno, against the native one."""

import contextlib
import multiprocessing
import os
import shutil
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import komorebi as km
from komorebi import cta
from komorebi._debugging import rebuild
from komorebi._errors import CompilerFailed
from komorebi._toolchain import build, preambles, tools
from komorebi._toolchain.native import NativeCompiler
from komorebi.course._checking import catalogue
from komorebi.course._checking.check import Status, run_check
from komorebi.course._checking.exercise import is_cta, is_python, solution_of
from komorebi.course._notebook import read_code_cells
from support.site import SITE
from web.compiler.hosted import hosted
from web.compiler.profile import MISTAKES, SAMPLES, build_reader

PACK = SITE / "compiler"
# All three kinds of kernel, X280 C, and CTA kernels with their PTX.
LESSONS = list(catalogue.lessons()) if os.environ.get("KM_EVERY_LESSON") else [20, 30, 35]
FINE = "void kernel_main() {}"


class Both:
    """Runs each command on both compilers, and notes whether they agreed."""

    def __init__(self, translated):
        self.native, self.translated = NativeCompiler(), translated
        self.version, self.library = translated.version, translated.library
        self.runs, self.with_headers, self.differences = 0, 0, []
        # A precompiled header notes its files' dates, so each compiler has its own.
        self.native_headers = {}

    def start(self, arguments, folder):
        return SimpleNamespace(wait=partial(self.compare, arguments, folder), end=lambda: None)

    def compare(self, arguments, folder, source):
        header = next((Path(one) for one in arguments if one.endswith(".pch")), None)
        if "-include-pch" in arguments:
            ours = header.read_bytes()
            header.write_bytes(self.native_headers[ours])
        expected, native_files = products(self.native, arguments, folder, source)
        if "-include-pch" in arguments:
            header.write_bytes(ours)
            self.with_headers += expected.succeeded
        got, files = products(self.translated, arguments, folder, source)
        if "c++-header" in arguments:
            self.native_headers.update(zip(files, native_files, strict=True))
            files = native_files
        self.runs += 1
        if (got, files) != (expected, native_files):
            self.differences.append((source, arguments[0], expected, got))
        return got


def products(compiler, arguments, folder, source):
    files = [folder / arguments[k + 1] for k, one in enumerate(arguments) if one in ("-o", "-MF")]
    for file in files:
        file.unlink(missing_ok=True)
    task = compiler.start(arguments, folder)
    try:
        outcome = task.wait(source)
    finally:
        task.end()
    return outcome, [file.read_bytes() for file in files if outcome.succeeded]


@pytest.fixture(scope="module")
def translated():
    if not (PACK / "index.js").is_file():
        pytest.fail(f"{SITE} has no compiler: run `make web` first", pytrace=False)
    with hosted(PACK) as compiler:
        yield compiler


@pytest.fixture
def use(monkeypatch, tmp_path):
    """Makes a compiler the toolchain's, with an empty cache."""

    def choose(compiler):
        monkeypatch.setattr(tools, "compiler", lambda: compiler)
        monkeypatch.setattr(build, "_remembered", {})
        monkeypatch.setattr(preambles, "_kept", {})
        monkeypatch.setenv("KM_CACHE_DIR", str(tmp_path / "cache"))
        return compiler

    return choose


@pytest.fixture
def compile_text(tmp_path):
    def compile_(text, **settings):
        (tmp_path / "naïve kernel.cpp").write_text(text, "utf-8")
        build_reader(tmp_path / "naïve kernel.cpp", **settings)

    return compile_


def test_its_version_is_the_native_one(translated):
    assert translated.version == NativeCompiler().version


def work_through(number, both, folder, report):
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    with contextlib.chdir(folder):
        for cell in read_code_cells(catalogue.lessons()[number].notebook):
            shell.run_cell(cell.source).raise_error()
    for exercise in catalogue.exercises().values():
        if exercise.lesson == number and not is_python(exercise):
            solution = solution_of(exercise)
            assert run_check(exercise, solution, first_line=2, seed=0).status == Status.PASSED
            if is_cta(exercise):
                assert ".entry" in cta.compile(solution).ptx
    report.put((both.runs, both.differences))


@pytest.mark.parametrize("number", LESSONS)
@pytest.mark.thorough
def test_a_lesson_and_its_solutions_compile_to_the_native_bytes(
    translated, use, number, tmp_path, monkeypatch, record_property
):
    monkeypatch.setenv("MPLBACKEND", "agg")
    # A lesson leaves its cells and its shell behind, so it gets a process.
    forks = multiprocessing.get_context("fork")
    report = forks.Queue()
    child = forks.Process(
        target=work_through, args=(number, use(Both(translated)), tmp_path, report)
    )
    child.start()
    child.join()
    assert child.exitcode == 0
    runs, differences = report.get()
    record_property("runs", runs)
    assert differences == []
    assert runs or not (tmp_path / "cache").exists()


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_the_native_message(translated, use, mistake):
    both = use(Both(translated))
    with pytest.raises(km.ProgramError, match="does not compile"):
        build_reader(SAMPLES / "mistakes.cpp", defines={"MISTAKE": mistake})
    assert both.runs
    assert both.differences == []


@pytest.mark.parametrize("twin", [False, True], ids=["with variables", "the twin"])
def test_the_debuggers_builds_have_the_native_bytes(translated, use, twin):
    binary = build_reader(SAMPLES / "language.cpp")
    both = use(Both(translated))
    assert rebuild.with_variables(binary, twin)
    assert both.runs
    assert both.differences == []


# The profile has seen none of these, so they also need functions that are translated late.
UNUSUAL = {
    # clang folds a call only if its own libm raises no flag.
    "folded floats": """
        volatile double d[9];
        void kernel_main() {
            d[0] = __builtin_log(0.0); d[1] = __builtin_exp(-1000.0); d[2] = __builtin_exp(1000.0);
            d[3] = __builtin_sqrt(-1.0); d[4] = __builtin_sinf(1e9f); d[5] = __builtin_pow(2, .5);
            d[6] = __builtin_tanhf(.3f); d[7] = __builtin_fma(.1, 10, -1); d[8] = 1e-320 / 3;
        }""",
    "virtual functions": """
        struct Shape { virtual int area() const = 0; };
        struct Named { virtual const char* name() const { return "é"; } };
        struct Square : Named, virtual Shape { int area() const override { return 4; } };
        Shape* volatile shape;
        void kernel_main() { Square one; shape = &one; while (shape->area()) goto end; end:; }""",
    "concepts": """
        #include <bit>
        #include <optional>
        #include <span>
        template <class T> concept Small = sizeof(T) < 2;
        void take(Small auto) {}
        void kernel_main() { std::optional<std::span<int>> none; take(std::bit_width(5u)); }""",
    "a warning": '#warning "ünïcode"\n[[deprecated]] void old() {}\nvoid kernel_main() { old(); }',
    "not text": "\0\x7f\ufeff“void” kernel_main(\\",
    "includes itself": "#include __FILE__",
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_unusual_source_gives_the_native_result(translated, use, compile_text, name):
    both = use(Both(translated))
    with contextlib.suppress(km.ProgramError):
        compile_text(UNUSUAL[name])
    assert both.runs
    assert both.differences == []


BEYOND_IT = {
    "endless template": (
        "template <int N> struct A { static constexpr int v = A<N + 1>::v; };\nint v = A<0>::v;",
        "kernel.cpp:1.*recursive template instantiation exceeded",
    ),
    "endless constexpr": (
        "constexpr int f(int n) { return f(n + 1) + 1; }\nconstexpr int v = f(0);",
        "kernel.cpp:2.*must be initialized by a constant expression",
    ),
    "huge array": ("volatile char a[1 << 30] = {1};", "Look for a huge array"),
    "huge constant": (
        "int a[] = {[100000000] = 1};",
        "needed over 512 MB",
    ),
    "deep expression": (f"int v = {'!' * 100_000}1;", "nested too deeply"),
    "crash": ("#pragma clang __debug crash\n", "The compiler crashed while it worked on"),
    "fatal error": ("#pragma clang __debug llvm_fatal_error\n", "The compiler crashed"),
}


def test_edits_use_precompiled_headers_and_memory_does_not_grow(translated, use, compile_text):
    both = use(Both(translated))
    sizes = []
    for edit in range(30):
        compile_text(f'#include "api/dataflow/dataflow_api.h"\nvolatile int v = {edit};\n{FINE}')
        sizes.append(deno_megabytes())
    assert (both.with_headers, both.differences) == (29, [])
    # A run that kept its heap would add over 10 MB each time.
    assert min(sizes[-5:]) < max(sizes[:5]) + 60


def deno_megabytes():
    (deno,) = (child for child in psutil.Process().children() if child.name() == "deno")
    return deno.memory_info().rss >> 20


@pytest.mark.parametrize("name", BEYOND_IT)
def test_a_source_beyond_it_gets_a_message_and_does_no_harm(translated, use, compile_text, name):
    text, message = BEYOND_IT[name]
    use(translated)
    with pytest.raises(km.ProgramError, match=message):
        compile_text(f"{text}\n{FINE}")
    both = use(Both(translated))
    compile_text(FINE)
    assert (both.runs, both.differences) == (2, [])


@pytest.mark.parametrize("lost", ["module-*", "code-*"], ids=["a part", "the late functions"])
def test_a_failed_download_says_so_and_is_tried_again(use, compile_text, tmp_path, lost):
    pack = shutil.copytree(PACK, tmp_path / "pack")
    missing = next(pack.glob(lost))
    missing.rename(tmp_path / "aside")
    with hosted(pack) as compiler:
        use(compiler)
        with pytest.raises(CompilerFailed, match=r"could not be downloaded.*run the cell again"):
            compile_text(UNUSUAL["virtual functions"])
        (tmp_path / "aside").rename(missing)
        compile_text(UNUSUAL["virtual functions"])
