"""Buffers as scratch and formats as raw bits are right. Their look-alikes are not."""

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

COPY = """
    noc_async_read_page(0, source, page);
    noc_async_read_barrier();
    km::l1(page)[0] += 0;
    noc_async_write_page(0, target, page);
    noc_async_write_barrier();
"""
BACK, FRONT = (f"const uint32_t page = get_{end}_ptr(0);" for end in ("write", "read"))
SCRATCH = {
    "no calls": BACK + COPY,
    "the read pointer": FRONT + COPY,
    "reserved for good": "cb_reserve_back(0, 1);" + BACK + COPY,
    "more than was reserved": "cb_reserve_back(0, 1); auto page = get_write_ptr(0) + 4096;" + COPY,
    "changed in place": f"""cb_reserve_back(0, 1); cb_push_back(0, 1); cb_wait_front(0, 1);
        {FRONT}{COPY} cb_pop_front(0, 1);""",
}


@pytest.mark.parametrize("body", SCRATCH.values(), ids=SCRATCH)
def test_one_cpu_may_use_a_buffer_as_scratch(bench, body):
    run = bench.load(writer=body)
    for _ in range(3):
        run.wait(run.submit(1, (0, 1)))
    run.stop()
    assert run.findings == []
    assert (bench.target.read()[:32] == bench.values[:32]).all()


def test_scratch_may_be_pushed_first(bench):
    body = f"cb_reserve_back(0, 1); {BACK} cb_push_back(0, 1); {COPY}"
    assert bench.launch(reader=body).findings == []


def test_a_compute_cpu_may_have_scratch(bench):
    body = """
        #include "api/compute/common.h"
        ---
        MATH(km::l1(get_local_cb_interface(0).fifo_wr_ptr * 16)[3] = 7;)"""
    assert bench.launch(compute=body).findings == []


MISTAKES = [
    mistake(
        "scratch that a late consumer waits on",
        "outside-reserved",
        reader="""
            cb_reserve_back(0, 1);
            const auto page = km::l1(get_write_ptr(0));
            {{|*page = 1;}}
            cb_push_back(0, 1);
            {{*page = 1;|}}  // here""",
        writer="km::spin(20000); cb_wait_front(0, 1); cb_pop_front(0, 1);",
    ),
    mistake(
        "filled first and reserved afterwards",
        "outside-reserved",
        reader="""
            {{|cb_reserve_back(0, 1);}}
            noc_async_read_page(0, source, get_write_ptr(0));  // here
            noc_async_read_barrier();
            cb_reserve_back(0, 1);
            cb_push_back(0, 1);""",
    ),
    mistake(
        "two kernels' scratch",
        "outside-reserved",
        reader="*km::l1(get_write_ptr(0)) = 1;  // here",
        writer="km::spin(20000); *km::l1(get_write_ptr({{0|1}})) = 2;",
    ),
    *(
        mistake(
            name,
            "page-too-small",
            f"of {size} bytes",
            error=None,
            buffers=[buffer(pages=4, page_bytes=size)],
            twin={"buffers": [buffer(pages=4, page_bytes=32)]},
            **kernels,
        )
        for name, size, kernels in [
            (
                "a word for compute",
                4,
                {
                    "reader": """cb_reserve_back(0, 1);
                        *km::l1(get_write_ptr(0)) = 1;
                        cb_push_back(0, 1);""",
                    "compute": "cb_wait_front(0, 1);  // here\ncb_pop_front(0, 1);",
                },
            ),
            (
                "a token from compute",
                24,
                {"compute": "cb_reserve_back(0, 1);  // here\ncb_push_back(0, 1);"},
            ),
        ]
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


def copied(bench, given, format, **more):
    taken = bench.session.tensor(np.zeros_like(given.read()), given.dtype, given.layout)
    launch = bench.launch(
        reader="""cb_reserve_back(0, 1);
            noc_async_read_page(0, source, get_write_ptr(0));
            noc_async_read_barrier();
            cb_push_back(0, 1);""",
        writer="""cb_wait_front(0, 1);
            noc_async_write_page(0, target, get_read_ptr(0));
            noc_async_write_barrier();
            cb_pop_front(0, 1);""",
        buffers=[buffer(0, 1, given.page_bytes, format)],
        compile_args={"movement": given.accessor_args()},
        common_args={"movement": [given.address, taken.address]},
        **more,
    )
    assert launch.findings == []
    return taken.read()


@pytest.mark.parametrize(
    ("dtype", "layout", "format"),
    [
        ("uint16", "tile", "bfloat16"),
        ("uint32", "tile", "float32"),
        ("uint32", "tile", "int32"),
        ("uint32", "row", "bfloat16"),
        ("uint8", "row", "bfp8_b"),
        ("bfloat16", "tile", "uint16"),
        ("float32", "tile", "uint8"),
    ],
)
def test_an_unsigned_format_carries_bits(bench, dtype, layout, format):
    values = (np.arange(1024) % 200).reshape((32, 32) if layout == "tile" else (1, 1024))
    assert (copied(bench, bench.session.tensor(values, dtype, layout), format) == values).all()


@pytest.mark.parametrize("dtype", ["uint16", "uint32"])
def test_compute_takes_bits_but_not_small_numbers(bench, dtype):
    floats = np.arange(1, 1025, dtype=np.float32).reshape(32, 32)
    bits = floats.view(np.uint32) >> (16 if dtype == "uint16" else 0)
    format = "bfloat16" if dtype == "uint16" else "float32"
    tensor = bench.session.tensor(bits, dtype, "tile")
    assert (copied(bench, tensor, format, compute="") == bits).all()
    with pytest.raises(km.KernelFault, match="small whole numbers"):
        copied(bench, bench.session.tensor(floats, dtype, "tile"), format, compute="")
