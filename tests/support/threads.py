"""A card for tests that give only the body of `kmx_main`, and of the kernels."""

import functools
import tempfile
import textwrap
from pathlib import Path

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


_SERVER = """
    static void serve(int cluster, int own, uint64_t cores) {
        int mine[KMX_PORTS_CORES], count = 0;
        for (int c = 0; c < cores; ++c) if (kmx_port_owner(c) == own) mine[count++] = c;
        for (int n = 0; n < count; ++n) kmx_port_tell(mine[n], 7, 0, 0);
        kmx_message message;
        while (kmx_port_open()) {
            for (int n = 0; n < count; ++n) {
                if (kmx_port_asked(mine[n], &message) == KMX_OK)
                    kmx_port_answer(mine[n], message.sequence, 2 * message.w[0], 0, 0);
                kmx_port_told(mine[n], &message);
            }
        }
    }
    ---
    FOLLOW;
    kmx_event event;
    kmx_port_run(COMMAND(1, 0, 0, WORD(0), .a0 = WORD(1)), serve, WORD(0), &event);"""
_ASKER = """
    port.wait_told(message);
    for (uint32_t n = 0; n < 8; ++n) {
        DeviceZoneScopedN("a step");
        km::spin(role.me() == 0 ? command.a0 : 0);
        port.call(n, role.me(), 0, message);
    }
    port.tell(9, 0, 0);"""


@functools.cache
def served_trace(cores, first_spins=0):
    """Each core is told 7, asks eight times and tells 9. Ten of them share a server."""
    with tempfile.TemporaryDirectory() as folder, (made := ThreadBench(Path(folder))).session:
        words = [cores, first_spins]
        made.words(_SERVER, writer=_ASKER, clusters=[1, 2, 3], serve=None, words=words)
        return made.run.trace()


@pytest.fixture
def x280(tmp_path):
    made = ThreadBench(tmp_path)
    with made.session:
        yield made
