import io
import os
import re
import subprocess
import sys

import pytest

import komorebi as km

MAIN = '#include "komorebi/device/km_worker.hpp"\n%s\nvoid kernel_main() {\n%s\n}\n'
ANSWER = "km::Writer w; w.run([&](const km_command_t&) { w.result(kAnswer); return true; });"


def failure_of(bench, **given):
    with pytest.raises(km.ProgramError) as caught:
        bench.launch(**given)
    return str(caught.value)


@pytest.mark.parametrize(
    ("role", "above", "body", "line", "says"),
    [
        ("reader", "", "int x = y;", 4, "use of undeclared identifier 'y'"),
        ("reader", "", "int x = 3 \N{EN DASH} 1;", 4, "so retype it"),
        ("reader", "", "cb_push_back(0);", 4, "requires 2 arguments"),
        ("reader", "", "noc_async_read_page(0, 5, 0);", 4, "not a structure"),
        ("reader", "int f() {}", "", 2, "does not return a value"),
        ("reader", "void f();", "f();", 4, "`f()` is used but never defined"),
        ("reader", "", "static int* volatile kept = new int;", 4, "no heap"),
        (
            "reader",
            "#include <cmath>",
            "volatile float x = 2; x = powf(x, x);",
            4,
            "<cmath> is not on the virtual card",
        ),
        ("reader", "", "km::Writer writer;", 4, "belongs in the writer"),
        ("writer", "", "km::Writer().run([](const km_command_t&) {});", 4, "must return true"),
        (
            "reader",
            "",
            "noc_async_read_pcie(0, 0, 16);",
            4,
            "`noc_async_read_pcie` is not on the virtual card",
        ),
        (
            "reader",
            '#include "api/socket_api.h"',
            "",
            2,
            "is not on the virtual card",
        ),
        (
            "reader",
            '#include "dataflow_api.h"',
            "",
            2,
            'Did you mean "api/dataflow/dataflow_api.h"',
        ),
        (
            "reader",
            '#include "api/dataflow/noc.h"',
            "get_local_cb_interface(0).fifo_page_size = 64;",
            4,
            "not on the virtual card",
        ),
        (
            "reader",
            '#include "api/dataflow/noc.h"',
            "noc_inline_dw_write<InlineWriteDst::REG>(0, 1);",
            4,
            "not on the virtual card",
        ),
        ("reader", "", "Noc noc;", 4, 'add #include "api/dataflow/noc.h"'),
        ("reader", '#include "api/debug/dprint.h"', "DPRINT << 1;", 4, "no longer has"),
        ("reader", '#include "api/debug/dprint.h"', 'DPRINT("{} {}", 1);', 4, "one value for each"),
        ("reader", "", "tile_regs_acquire();", 4, "only for the compute kernel"),
        ("compute", "", "noc_async_read_barrier();", 4, "only for the reader and the writer"),
        ("compute", '#include "api/dataflow/dataflow_api.h"', "", 2, "cannot use the NoC"),
        (
            "compute",
            "",
            "add_tiles(0, 1, 0, 0, 0);",
            4,
            'add #include "api/compute/eltwise_binary.h"',
        ),
    ],
)
def test_an_error_names_the_learners_line_once(bench, role, above, body, line, says):
    message = failure_of(bench, **{role: MAIN % (above, body)})
    assert re.findall(r"^(\S+?:\d+)(?::\d+)?: error", message, re.MULTILINE) == [
        f"{role}.cpp:{line}"
    ]
    assert says in message
    assert (body or above) in message
    assert not re.search(r"\.h(pp)?:\d|/tmp|site-packages", message)


def test_errors_in_two_kernels_and_a_header_all_show(bench):
    (bench.folder / "shared.h").write_text("\n\nint broken = ;\n")
    message = failure_of(bench, reader=MAIN % ('#include "shared.h"', ""), writer=MAIN % ("", "x;"))
    assert message.startswith("reader.cpp and writer.cpp do not compile.")
    assert "shared.h:3:14" in message
    assert "writer.cpp:4:1" in message


def test_missing_files_and_mixed_forms(bench):
    program = km.Program("test", bench.folder)
    (bench.folder / "reader.cpp").write_text("")
    with pytest.raises(FileNotFoundError, match=r"writer\.cpp.*compute\.cpp.*give kernels= a dict"):
        bench.session.load(program)
    with pytest.raises(km.ProgramError, match=r"void kernel_main\(\)"):
        bench.session.load(km.Program("test", {"reader": bench.folder / "reader.cpp"}))
    (bench.folder / "movement.cpp").write_text("")
    with pytest.raises(km.ProgramError, match="keep one form"):
        bench.session.load(program)


@pytest.mark.parametrize("role", ["reader", "compute"])
def test_what_a_cards_firmware_brings_needs_no_include(bench, role, capsys):
    kernel = """void kernel_main() {
        WAYPOINT("AB");
        DeviceZoneScopedN("zone");
        static_assert(DataFormat::Lf8 != DataFormat::Bfp2_b);
        DPRINT("{} of {}\\n", get_my_thread_id(), NUM_NOCS);
    }"""
    assert bench.launch(**{role: kernel}).findings == []
    assert "] 0 of 2\n" in capsys.readouterr().out


def test_a_kernel_that_needs_none_of_that_keeps_its_own_names(bench):
    above = "constexpr uint32_t NUM_NOCS = 3, noc_mode = 4, kAnswer = NUM_NOCS + noc_mode;"
    assert bench.command(writer=MAIN % (above, ANSWER))[1].result == 7


def test_the_standard_library_needs_no_include(bench):
    writer = MAIN % ("constexpr uint32_t kAnswer = std::max(3, 4) + std::array{1, 2}[1];", ANSWER)
    assert bench.command(writer=writer)[1].result == 6


@pytest.mark.parametrize(
    "include", ['#include "inner/a.h"', '#define FILE "inner/a.h"\n#include FILE']
)
def test_an_edit_to_any_header_is_seen(bench, include):
    (bench.folder / "inner").mkdir()
    (bench.folder / "inner/a.h").write_text('#include "../b.h"')
    for answer in (1, 2, 1):
        (bench.folder / "b.h").write_text(f"constexpr uint32_t kAnswer = {answer};")
        assert bench.command(writer=MAIN % (include, ANSWER))[1].result == answer


def test_awkward_names_and_line_endings_keep_their_lines(bench):
    folder = bench.folder / "a b$é#"
    folder.mkdir()
    (folder / "my helper.h").write_bytes(
        b"// \xe9\r\ninline void poke() {\r\n*(int*)0 = 1;\r\n}\r\n"
    )
    (folder / "-k.cpp").write_bytes(
        b'\xef\xbb\xbf#include "my helper.h"\r\nvoid kernel_main() { poke(); }'
    )
    with pytest.raises(km.KernelFault) as caught:
        bench.session.launch(km.Program("test", {"reader": folder / "-k.cpp"}), 1)
    (finding,) = caught.value.findings
    assert (str(finding.where), finding.where.text) == ("my helper.h:3", "*(int*)0 = 1;")
    assert [str(caller) for caller in finding.callers] == ["-k.cpp:2"]


@pytest.mark.parametrize(
    ("encoding", "says"),
    [
        *[(wide, "use UTF-8") for wide in ("utf-16", "utf-16-le", "utf-16-be", "utf-32-be")],
        *[(narrow, f"| {' ' * 16}^") for narrow in ("utf-8", "cp1252")],
    ],
)
def test_other_encodings_are_read_or_named(bench, encoding, says):
    (source := bench.folder / "reader.cpp").write_text("/*éééé*/int x = y;", encoding)
    with pytest.raises(km.ProgramError, match=re.escape(says)):
        bench.session.launch(km.Program("test", {"reader": source}), 1)


def test_a_print_that_the_terminal_cannot_show_is_escaped(bench, monkeypatch):
    monkeypatch.setattr("sys.stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii"))
    bench.launch(reader=r'DPRINT("caf\u00e9\n");')
    terminal.seek(0)
    assert terminal.read() == "[core 0 reader] caf\\xe9\n"


def test_the_cache_is_shared_by_folders_survives_damage_and_is_trimmed(tmp_path):
    script = (
        "import sys, komorebi as km\n"
        "run = km.Session().load(km.Program('p', {'writer': sys.argv[1]}))\n"
        "print(run.wait(run.submit(1, result=True)).result)"
    )
    cache = tmp_path / "cache"

    def start(name):
        (tmp_path / name).mkdir()
        source = tmp_path / name / "writer.cpp"
        source.write_text(MAIN % ("constexpr uint32_t kAnswer = 42;", ANSWER))
        environment = {**os.environ, "KM_CACHE_DIR": str(cache)}
        return subprocess.Popen(
            [sys.executable, "-c", script, source], env=environment, stdout=subprocess.PIPE
        )

    assert [process.communicate()[0] for process in [start("a"), start("b")]] == [b"42\n"] * 2
    (entry,) = (cache / "kernels").iterdir()
    made = entry.stat().st_ino
    assert start("c").communicate()[0] == b"42\n"
    assert entry.stat().st_ino == made
    entry.write_bytes(entry.read_bytes()[:-100])
    for age, name in ((2000, "older"), (1000, "old")):
        with (entry.parent / name).open("wb") as sparse:
            sparse.truncate(60_000_000)
        os.utime(entry.parent / name, (entry.stat().st_mtime - age,) * 2)
    assert start("d").communicate()[0] == b"42\n"
    assert entry.stat().st_ino != made
    assert {path.name for path in entry.parent.iterdir()} == {entry.name, "old"}
