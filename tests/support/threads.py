"""A card for tests that give only the body of `kmx_main`, and of the kernels."""

import textwrap

import pytest

import komorebi as km

_THREAD_TOP = """\
#include "kmx.h"
#define RESULT(...) ({ uint32_t all[] = {__VA_ARGS__}; kmx_result(0, all, sizeof all / 4); })
#define COMMAND(handler, flags, first, count, ...) \
    (&(km_command_t){.hdr = (handler) | (flags) << 8, \
    .group = (first) | (count) << 16, __VA_ARGS__})
// The result word of a command on core 0.
#define RUN(handler) ({ kmx_event e; uint32_t h; \
    kmx_submit(COMMAND(handler, KM_FLAG_RESULT, 0, 1), &h); kmx_wait(h, -1, &e); e.ticks; })
#define AFTER(microseconds) (kmx_time() + (microseconds) * 50ull)
#define PAUSE(microseconds) for (uint64_t end = AFTER(microseconds); kmx_time() < end;) {}
#define WORD(index) kmx_args_get()->words[index]
#define FOLLOW if (kmx_cluster() != kmx_lead()) return kmx_serve()
"""
_MOVER = """\
#include "komorebi/device/core/km_x280.hpp"
// The region whose bank and address the host sent as handler 9, and a page of L1 to copy it by.
#define region(offset) get_noc_addr_from_bank_id<true>(bank, address + (offset))
#define page km::l1(get_write_ptr(0))
#define fetch(offset, bytes) \
    noc_async_read(region(offset), get_write_ptr(0) + (offset), bytes), noc_async_read_barrier()
#define put(offset, bytes) \
    noc_async_write(get_write_ptr(0) + (offset), region(offset), bytes), noc_async_write_barrier()
void kernel_main() {
km::%s role;
km::X280Port port(role, km::kSt%s);
km::X280Msg message;
uint32_t bank, address;
role.run([&](const km_command_t& command) {
if (km::handler(command) == 9) { bank = command.a0; address = command.a1; }
%s
return true;
});
}
"""


class ThreadBench:
    """Text before a line of `---` goes above `kmx_main`."""

    def __init__(self, folder):
        self.folder = folder
        self.log = []
        self.session = km.Session(backend="virtual", log=self.log.append)

    def program(self, main, reader=None, writer="", serve=False, **fields):
        kernels = {}
        for role, body in {"reader": reader, "writer": writer}.items():
            if body is not None:
                text = _MOVER % (role.title(), role.title(), textwrap.dedent(body))
                kernels[role] = self.write(f"{role}.cpp", text)
        program = km.Program("test", kernels, [km.Buffer(0, "uint32", 4096, 1)])
        program.thread(**{"sources": [self.source(main)], "regions": {"data": 256}, **fields})
        if serve is not False:
            program.ports(serve)
        return program

    def source(self, main, name="thread.c"):
        above, _, body = textwrap.dedent(main).rpartition("\n---\n")
        text = f"{_THREAD_TOP}{above}\nint kmx_main(int core) {{\n{body}\nreturn 0;\n}}\n"
        return self.write(name, text)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def load(self, main, options=(), **given):
        return self.session.load(self.program(main, **given), **dict(options))

    def words(self, main, **given):
        """The lead's result words, from a run in which all goes well."""
        self.run = self.load(main, **given)
        results = self.run.thread_results(60)
        self.run.stop()
        assert [result.code for result in results.values()] == [0] * len(results)
        assert self.log == []
        return results[min(results)].words


@pytest.fixture
def x280(tmp_path):
    made = ThreadBench(tmp_path)
    with made.session:
        yield made
