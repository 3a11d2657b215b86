"""`kmr clangd`. The bundled clang tries its commands, and so does clangd if it is installed."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import pytest

from komorebi._toolchain import tools
from komorebi.course._kmr.cli import main
from support.clangd import Editor

CLANGD = shutil.which(os.environ.get("KM_CLANGD", "clangd"))
FILES = {
    "fetch.cpp": """#include "experimental/kernel_args.h"
        #include "shared.h"
        void kernel_main() {
            constexpr auto bytes = get_arg(args::bytes) + get_compile_time_arg_val(9);
            static_assert(bytes == 2048 * SCALE);
            const auto from = TensorAccessor(tensor::in);
            const auto other = TensorAccessor(TensorAccessorArgs<3>(), kElsewhere);
            noc_async_read(from.get_noc_addr(SCALE), get_write_ptr(dfb::in), std::min(bytes, 1u));
            // here
        }""",
    "math/double.cpp": """#include "api/compute/compute_kernel_api.h"
        #include "steps.h"
        void kernel_main() {
            begin();
            tile_regs_commit();
            // here
        }""",
    "math/steps.h": '#include "api/compute/reg_api.h"\nvoid begin() { tile_regs_acquire(); }',
    "threads/main.c": """#include "kmx.h"
        int twice(int);
        int kmx_main(int core) {
            kmx_region(0, 0);
            // here
            return twice(core);
        }""",
    "threads/twice.c": "int twice(int n) { return SCALE * n; }",
    "host.cpp": "int main() {}",
    ".hidden/reader.cpp": "void kernel_main() {}",
}
SOURCES = ["fetch.cpp", "math/double.cpp", "threads/main.c"]


@pytest.fixture
def folder(tmp_path):
    made = tmp_path / "my kernels"
    for name, text in {**FILES, "../headers/shared.h": "constexpr int kElsewhere = 0;"}.items():
        (made / name).parent.mkdir(parents=True, exist_ok=True)
        (made / name).write_text(text)
    return made


def written(folder):
    assert main(["clangd", str(folder), "-DSCALE=3", "-I", str(folder / "../headers")]) == 0
    entries = json.loads((folder / "compile_commands.json").read_text())
    return {os.path.relpath(entry["file"], folder): entry for entry in entries}


def test_each_command_accepts_its_file_and_finds_a_mistake(folder):
    entries = written(folder)
    assert entries.keys() == FILES.keys() - {"host.cpp", ".hidden/reader.cpp"}
    for name, entry in entries.items():
        text = FILES[name].replace("// here", "no_such_call();")
        (folder / name).write_text(text)
        arguments = [*entry["arguments"], "-fsyntax-only"]
        said = tools.run(arguments, Path(entry["directory"]), name).output
        assert said.count("error:") == said.count("'no_such_call'") == (name in SOURCES), said


def test_other_tools_entries_are_kept_and_stale_ones_dropped(folder):
    theirs = {"directory": str(folder), "file": str(folder / "host.cpp"), "command": "c++ host.cpp"}
    (folder / "compile_commands.json").write_text(json.dumps([theirs]))
    (folder / ".clangd").write_text("# mine")
    assert "fetch.cpp" in written(folder)
    assert (folder / ".clangd").read_text() == "# mine"
    (folder / "fetch.cpp").unlink()
    entries = written(folder)
    assert entries["host.cpp"] == theirs
    assert "fetch.cpp" not in entries


def test_wrong_calls_are_explained_and_lose_nothing(folder, capsys):
    (folder / "math/compile_commands.json").write_text("my notes")
    for words, said in [
        ([folder / "fetch.cpp"], "is not a folder"),
        ([folder, "-I", folder / "absent"], "absent is not a folder"),
        ([folder / "../headers"], "there is no kernel in"),
        ([folder, "-D", "two words=1"], "cannot name a macro"),
        ([folder / "math"], "is not a list of commands"),
    ]:
        assert main(["clangd", *map(str, words)]) == 2
        assert said in capsys.readouterr().err
    assert (folder / "math/compile_commands.json").read_text() == "my notes"


@pytest.mark.skipif(not CLANGD, reason="clangd is not installed")
@pytest.mark.parametrize(
    ("name", "typed", "offered"),
    [
        ("fetch.cpp", "from.get_n", "get_noc_addr"),
        ("math/double.cpp", "tile_regs_c", "tile_regs_commit"),
        ("threads/main.c", "  kmx_re", "kmx_region"),
    ],
)
def test_clangd_checks_and_completes(folder, name, typed, offered):
    written(folder)
    path = folder / name
    path.write_text(FILES[name].replace("// here", "no_such_call();"))
    with contextlib.closing(Editor(CLANGD, folder)) as editor:
        ((line, said),) = editor.open(path)
        assert "no_such_call" in said
        assert "// here" in FILES[name].split("\n")[line - 1]
        assert offered in editor.completions(path, typed)
