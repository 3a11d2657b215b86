"""An edit is rebuilt with precompiled headers and a head start, and neither changes its result."""

import os
import re
import signal
import tomllib
from pathlib import Path

import psutil
import pytest
from IPython.core.interactiveshell import InteractiveShell

import komorebi as km
from komorebi._programs.program import spec_of
from komorebi._toolchain import build, native, preambles, tools
from komorebi.course import cells

ROOT = Path(__file__).parents[2]
WRITER = """// A comment.
#include <algorithm>
#include "komorebi/device/km_worker.hpp"
void kernel_main() {
    km::Writer w;
    w.run([&](const km_command_t& c) { w.result(std::max<uint32_t>(c.a0, %s)); return true; });
}
"""


@pytest.fixture
def started(tmp_path, monkeypatch):
    """The arguments of each tool that is started, from an empty cache."""
    calls, start = [], tools.compiler().start
    monkeypatch.setattr(
        tools.compiler(), "start", lambda words, folder: calls.append(words) or start(words, folder)
    )
    monkeypatch.setattr(build, "_remembered", {})
    monkeypatch.setattr(build, "_last_program_of", {})
    monkeypatch.setattr(preambles, "_kept", {})
    monkeypatch.setenv("KM_CACHE_DIR", str(tmp_path / "cache"))
    return calls


@pytest.fixture
def run_cell():
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "komorebi.course")
    yield lambda name, text: shell.run_cell_magic("kernel", name, text)
    InteractiveShell.clear_instance()


def result_of(writer, **more):
    with km.Session(backend="virtual") as session:
        run = session.load(km.Program("edited", {"writer": writer}, **more))
        return run.wait(run.submit(1, (0, 1), [0], result=True)).result


def test_precompiled_headers_give_the_same_images(tmp_path, started):
    def images(edit):
        for name in ("reader", "compute", "writer"):
            text = (ROOT / f"tests/benchmarks/speed/kernels/{name}.cpp").read_text()
            (tmp_path / f"{name}.cpp").write_text(f"{text}// {edit}")
        program = km.Program(
            "edited",
            tmp_path,
            compile_args={"reader": [2, 2048], "writer": [2, 2048]},
            defines={"PRODUCT": 1},
        )
        return {cpu: one.content for cpu, one in build.for_program(spec_of(program)).items()}

    assert images(1) == images(2) == images(3)
    assert sum("c++-header" in words for words in started) == 5
    assert sum("-include-pch" in words for words in started) == 10
    assert len(started) == 35


def test_an_edit_gives_the_results_and_messages_of_a_first_build(tmp_path, started):
    def failure():
        with pytest.raises(km.ProgramError) as caught:
            result_of(writer)
        return str(caught.value)

    writer = tmp_path / "writer.cpp"
    writer.write_text(WRITER % "nothing")
    first = failure()
    for value in (3, 4):
        writer.write_text(WRITER % value)
        assert result_of(writer) == value
    assert "-include-pch" in started[-2]
    writer.write_text(WRITER % "nothing")
    assert failure() == first
    writer.write_text(WRITER.replace('#include "komorebi', '// \\\n#include "komorebi') % 5)
    assert "km::Writer" in failure()


@pytest.mark.parametrize("name", ["value.h", "inner/../value.h"])
def test_a_header_of_ones_own_is_never_precompiled(tmp_path, started, name):
    (tmp_path / "inner").mkdir()
    writer = tmp_path / "writer.cpp"
    writer.write_text(f'#include "{name}"\n' + WRITER % "kValue")
    for value in (3, 4, 5):
        (tmp_path / "value.h").write_text(f"#pragma once\nconstexpr int kValue = {value};")
        os.utime(tmp_path / "value.h", (1, 1))  # clang tells an edit by the size and the second
        assert result_of(writer) == value
    assert "-include-pch" in started[-2]


def test_a_precompiled_header_that_is_past_a_limit_is_done_without(tmp_path, started, monkeypatch):
    monkeypatch.setattr(native, "_OUTPUT_BYTES", 200_000)
    writer = tmp_path / "writer.cpp"
    for value in (3, 4):
        writer.write_text(WRITER % value)
        assert result_of(writer) == value
    assert ["c++-header" in words for words in started[-3:]] == [True, False, False]


def test_running_a_kernels_cell_starts_its_rebuild(started, run_cell):
    run_cell("writer.cpp", WRITER % 1)
    assert started == []
    for value in (1, 2):
        run_cell("writer.cpp", WRITER % value)
        assert result_of(cells / "writer.cpp") == value
    started.clear()
    run_cell("writer.cpp", WRITER % 3)
    assert [words[0] for words in started] == ["clang"]
    assert result_of(cells / "writer.cpp") == 3
    assert [words[0] for words in started] == ["clang", "ld.lld"]


def test_a_head_start_on_something_else_is_not_used(started, run_cell):
    writer = cells / "writer.cpp"
    run_cell("writer.cpp", WRITER % "VALUE")
    assert result_of(writer, defines={"VALUE": 1}) == 1
    run_cell("writer.cpp", WRITER % "VALUE + 1")
    assert result_of(writer, defines={"VALUE": 5}) == 6
    run_cell("writer.cpp", WRITER % 7)
    writer.write_text(WRITER % 8)
    assert result_of(writer, defines={"VALUE": 5}) == 8
    run_cell("writer.cpp", WRITER % "nothing")
    with pytest.raises(km.ProgramError, match=r"writer\.cpp:7"):
        result_of(writer, defines={"VALUE": 5})


@pytest.mark.parametrize("old", ["constexpr int kValue = 1;", "#error not yet"])
def test_a_head_start_that_read_an_old_header_is_not_used(
    tmp_path, started, run_cell, monkeypatch, old
):
    def start_and_finish(words, folder):
        task = start(words, folder)
        outcome = task.wait("writer.cpp")
        task.wait = lambda _: outcome
        return task

    start, header = tools.compiler().start, tmp_path / "value.h"
    monkeypatch.setattr(tools.compiler(), "start", start_and_finish)
    monkeypatch.setattr(preambles.Preamble, "is_familiar", False)
    for edit in (1, 2):
        header.write_text(old)
        run_cell("writer.cpp", '#define H "value.h"\n#include H\n' + WRITER % f"kValue + {edit}")
        header.write_text("constexpr int kValue = 50;")
        assert result_of(cells / "writer.cpp", include_paths=[tmp_path]) == 50 + edit


def test_a_head_start_that_was_killed_is_done_again(started, run_cell):
    """The stop button signals every process of the kernel's."""
    run_cell("writer.cpp", WRITER % 1)
    assert result_of(cells / "writer.cpp") == 1
    before = set(psutil.Process().children())
    run_cell("writer.cpp", WRITER % 2)
    [compiler] = set(psutil.Process().children()) - before
    compiler.send_signal(signal.SIGINT)
    assert result_of(cells / "writer.cpp") == 2
    assert not compiler.is_running()


def test_the_macos_that_we_promise_is_the_one_that_the_compiler_needs(monkeypatch):
    targets = (tools.compiler().library / "std/Target.zig").read_text()
    oldest = re.search(
        r"\.macos => \.\{\s*\.semver = \.\{\s*\.min = \.\{ \.major = (\d+)", targets
    )[1]
    wheels = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["cibuildwheel"]
    assert wheels["macos"]["environment"]["MACOSX_DEPLOYMENT_TARGET"] == f"{oldest}.0"
    assert f"macOS {oldest} or newer" in (ROOT / "book/setup.md").read_text()
    monkeypatch.setattr("sys.platform", "darwin")
    for major, says in ((int(oldest) - 1, True), (int(oldest), False)):
        monkeypatch.setattr("platform.mac_ver", lambda major=major: (f"{major}.6",))
        assert (f"needs macOS {oldest}" in native.old_system()) == says
