"""The card takes the host's memory a page at a time, and no kernel can tell."""

import os
import sys

import numpy as np
import pytest

from support import children
from support.bench import buffer

# Address space, unlike resident memory, counts what the system has only promised.
GROWTH = """
    import numpy, psutil
    from support.talking import Histogram

    def grown(work):
        work()  # so that the compiler's threads and the allocator's arenas exist
        before = psutil.Process().memory_info().vms
        kept = [work() for _ in range(4)]
        print((psutil.Process().memory_info().vms - before) // len(kept))

    def with_messages():
        histogram = Histogram(km.Session(), numpy.arange(200), 1024, names=200)
        histogram.run()
        return histogram

    def with_commands():
        return km.Session().load(km.Program("idle", {"writer": "writer.cpp"}))

    for work in km.Session, with_commands, with_messages:
        grown(work)
"""
IDLE = """
#include "komorebi/device/km_worker.hpp"
void kernel_main() { km::Writer().run([](const km_command_t&) { return true; }); }
"""


@pytest.mark.skipif(
    "KM_SANITIZED" in os.environ or sys.platform != "linux", reason="it counts address space"
)
def test_a_session_takes_address_space_only_for_what_it_touches(tmp_path):
    (tmp_path / "writer.cpp").write_text(IDLE)
    opened, loaded, messages = map(
        int, children.output_of(children.start(GROWTH, tmp_path)).split()
    )
    assert opened < 1_000_000
    assert loaded < 10_000_000
    assert messages < 60_000_000  # L1 alone is 189 million, and the inboxes 503 million


@pytest.mark.parametrize("seed", range(3))
def test_bytes_cross_the_hosts_pages_whole(bench, seed):
    """Through L1 at offsets that straddle pages, by transfers and by loads and stores."""
    random = np.random.default_rng(seed)
    values = random.integers(0, 2**32, bench.values.shape, dtype=np.uint32)
    values[32:96] = 0  # zeros take no page
    bench.source.write(values)
    first, second = (64 * int(n) for n in random.integers(1, 64, 2))
    bench.launch(
        buffers=[buffer(0, pages=20)],
        common_args={"movement": [bench.source.address, bench.target.address, first, second]},
        reader="""
            cb_reserve_back(0, 20);
            const uint32_t in = get_write_ptr(0) + get_common_arg_val<uint32_t>(2);
            const uint32_t out = get_write_ptr(0) + 9 * 4096 + get_common_arg_val<uint32_t>(3);
            for (uint32_t i = 0; i < 8; ++i) noc_async_read_page(i, source, in + i * 4096);
            noc_async_read_barrier();
            for (uint32_t i = 0; i < 8 * 1024; ++i) km::l1(out)[i] = km::l1(in)[i];
            for (uint32_t i = 0; i < 8; ++i) noc_async_write_page(i, target, out + i * 4096);
            noc_async_write_barrier();
            cb_push_back(0, 20);
        """,
    )
    np.testing.assert_array_equal(bench.target.read(), values)
