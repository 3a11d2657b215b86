"""What the reports and the tools say of a launch with several programs."""

import pytest

import komorebi as km
from komorebi_widgets import BufferView
from support.bench import buffer

_COUNTS = """\
#include "api/dataflow/dataflow_api.h"
void kernel_main() {
    DeviceZoneScopedN("%s");
    uint32_t pages = get_arg_val<uint32_t>(0) + %d;
    cb_reserve_back(%d, pages);
    cb_push_back(%d, pages);
}
"""


@pytest.fixture
def pair(bench):
    first = bench.program("first", reader=_COUNTS % ("one", 1, 0, 0), buffers=[buffer(0, 2)])
    second = bench.program(
        "second", reader="\n" + _COUNTS % ("two", 2, 50, 50), buffers=[buffer(50, 3, 64)]
    )
    return {first: [(0, 0)], second: [(0, 1), 13]}


def launched(bench, pair, extra=0):
    return bench.session.launch(pair, args=lambda core: {"reader": [extra * (core == 13)]})


def test_files_of_one_name_are_told_apart(bench, pair):
    with pytest.raises(km.KomorebiError) as raised:
        launched(bench, pair, extra=2)
    [finding] = raised.value.findings
    assert (finding.where.file, finding.where.line) == ("second/reader.cpp", 6)
    assert finding.cores == (13,)
    assert "4 pages of buffer 50, which has only 3" in finding.message


def test_the_debugger_and_the_profile_follow_each_cores_own_code(bench, pair):
    launch = launched(bench, pair, extra=1)
    for core, file, line, pages, index in ((0, "first", 5, 1, 0), ((1, 1), "second", 6, 3, 50)):
        debugger = launch.debug(core, "reader")
        debugger.break_at(f"{file}/reader.cpp", line)
        debugger.forward()
        assert debugger.variables["pages"] == pages
        assert [*debugger.buffers] == [index]
        assert {row.file for row in launch.profile(core).rows} == {f"{file}/reader.cpp"}


def test_a_saved_trace_keeps_each_cores_buffers_and_zones(bench, pair, tmp_path):
    launched(bench, pair).trace().save(tmp_path / "parts.trace")
    trace = km.Trace.load(tmp_path / "parts.trace")
    assert trace.program == "first + second"
    assert [one.index for one in trace.on((0, 1)).buffers] == [50]
    assert trace.on(0).kernels == {"reader": "first/reader.cpp"}
    assert {(zone.core, zone.name) for zone in trace.zones()} == {
        (0, "one"),
        (12, "two"),
        (13, "two"),
    }
    assert [one["index"] for one in BufferView(trace, core=12)._data["buffers"]] == [50]


def test_each_program_has_all_of_l1(bench):
    def large(index):
        return bench.program(f"p{index}", reader="", buffers=[buffer(index, 300)])

    trace = bench.session.launch({large(0): [0], large(1): [1]}).trace()
    assert trace.on(0).buffers[0].address == trace.on(1).buffers[0].address


def test_a_write_to_a_buffer_that_the_other_program_lacks_is_named(bench):
    write = "noc_async_write(get_write_ptr(1), on_core(1, get_write_ptr(1)), 64);"
    sender = bench.program("sender", reader=write)
    other = bench.program("other", reader="", buffers=[buffer(0)])
    with pytest.raises(km.KernelFault, match="in no buffer"):
        bench.session.launch({sender: [0], other: [1]})


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (lambda a, b: ({a: [0, 1], b: [(1, 0)]},), "'first' and 'second' are both given core 1"),
        (lambda a, b: ({a: [0]}, 4), "leave `cores` out"),
        (lambda a, b: ({},), "is empty"),
        (lambda a, b: (a, [(12, 0)]), "a core's x.* from 0 to 11, not 12"),
        (lambda a, b: (a, [(0, 0), 0]), "each once"),
        (lambda a, b: (a, 1, {0: {}, (0, 0): {}}), "names a core twice"),
    ],
)
def test_what_cannot_be_meant_is_refused(bench, pair, given, words):
    with pytest.raises((ValueError, km.ProgramError), match=words):
        bench.session.launch(*given(*pair))
