import komorebi as km
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

FILL = """
    for (int i = 0; i < 8; ++i) {
        cb_reserve_back(0, 1);
        cb_push_back(0, 1);
    }"""
DRAIN = """
    for (int i = 0; i < 8; ++i) {
        cb_wait_front(0, 1);
        cb_pop_front(0, 1);
    }"""
FILL_TWO = """cb_reserve_back(0, 2);
    for (uint32_t i = 0; i < 2048; i += 512) km::l1(get_write_ptr(0))[i] = 1;
    cb_push_back(0, 2);"""
DRAIN_TWO = "cb_wait_front(0, 2); cb_pop_front(0, 2);"
BLOCKS = """
    for (uint32_t pages : {{{7, 7}|{5, 7}}}) {
        %s
    }"""

MISTAKES = [
    mistake(
        "the reader never pushes",
        "missing-push",
        "The writer waits for data",
        "has returned",
        "0 pushed",
        error=km.CommandTimeout,
        resident=True,
        cores=120,
        reader="""
            for (int i = 0; i < 8; ++i) {
                if (!reader.reserve(0, 1)) return;  // here
                {{|cb_push_back(0, 1);}}
            }""",
        writer="""
            for (int i = 0; i < 8; ++i) {
                if (!writer.wait_front(0, 1)) return false;  // also
                cb_pop_front(0, 1);
            }""",
    ),
    mistake(
        "the writer never pops",
        "missing-pop",
        "The reader waits for room",
        "2 pushed and 0 popped",
        error=km.CommandTimeout,
        reader="""
            CircularBuffer cb(0);
            for (int i = 0; i < 8; ++i) {
                cb.reserve_back(1);  // also
                cb.push_back(1);
            }""",
        writer="""
            for (int i = 0; i < 8; ++i) {
                cb_wait_front(0, 1);  // here
                {{|cb_pop_front(0, 1);}}
            }""",
    ),
    mistake(
        "compute never pops, and two others wait",
        "missing-pop",
        error=km.CommandTimeout,
        reader="""
            for (int i = 0; i < 8; ++i) {
                cb_reserve_back(0, 1);  // also
                cb_push_back(0, 1);
            }
            cb_reserve_back(1, 1);
            cb_push_back(1, 1);""",
        compute="""
            for (int i = 0; i < 8; ++i) {
                cb_wait_front(0, 1);  // here
                {{|cb_pop_front(0, 1);}}
            }""",
        writer="""
            cb_wait_front(1, 1);  // also
            cb_pop_front(1, 1);""",
    ),
    mistake(
        "one of two inputs is never popped",
        "missing-pop",
        error=km.CommandTimeout,
        buffers=[buffer(0, 1), buffer(1, 1)],
        reader="""
            for (int i = 0; i < 2; ++i) {
                cb_reserve_back(0, 1);
                cb_reserve_back(1, 1);  // also
                cb_push_back(0, 1);
                cb_push_back(1, 1);
            }""",
        compute="""
            for (int i = 0; i < 2; ++i) {
                cb_wait_front(0, 1);  // also
                cb_wait_front(1, 1);  // here
                cb_pop_front(0, 1);
                {{|cb_pop_front(1, 1);}}
            }""",
    ),
    mistake(
        "one page more than is pushed",
        "deadlock",
        "8 pushed and 8 popped",
        "The reader, which fills it, has returned",
        error=km.CommandTimeout,
        reader=FILL,
        writer="""
            for (int i = 0; i < {{9|8}}; ++i) {
                cb_wait_front(0, 1);  // here
                cb_pop_front(0, 1);
            }""",
    ),
    mistake(
        "the wrong buffer",
        "deadlock",
        "No kernel has reserved this buffer",
        error=km.CommandTimeout,
        reader=FILL_TWO,
        writer="""
            cb_wait_front({{1|0}}, 2);  // here
            cb_pop_front(0, 2);""",
    ),
    mistake(
        "each waits for the other",
        "deadlock",
        error=km.CommandTimeout,
        reader="""
            {{|cb_reserve_back(0, 1); cb_push_back(0, 1);}}
            cb_wait_front(1, 1);  // here
            cb_pop_front(1, 1);
            {{cb_reserve_back(0, 1); cb_push_back(0, 1);|}}""",
        writer="""
            cb_wait_front(0, 1);  // also
            cb_pop_front(0, 1);
            cb_reserve_back(1, 1);
            cb_push_back(1, 1);""",
    ),
    mistake(
        "a wait never popped",
        "unfinished-pages",
        "never popped",
        error=None,
        resident=True,
        cores=3,
        reader=FILL_TWO,
        writer="""
            writer.wait_front(0, 2);  // here
            cb_pop_front(0, {{1|2}});""",
    ),
    mistake(
        "a reserve never pushed; looking ahead is legal",
        "unfinished-pages",
        "never pushed",
        error=None,
        reader="""
            cb_reserve_back(0, 2);  // here
            {{|cb_push_back(0, 1);}}""",
    ),
    mistake(
        "a push",
        "straddles-end",
        "7 + 7 is more than 12",
        buffers=[buffer(pages=12)],
        reader="#include <initializer_list>\n---\n"
        + BLOCKS % "cb_reserve_back(0, pages);\ncb_push_back(0, pages);  // here",
        writer="#include <initializer_list>\n---\n"
        + BLOCKS % "cb_wait_front(0, pages); cb_pop_front(0, pages);",
    ),
    mistake(
        "reads that spill into the next buffer",
        "straddles-end",
        "2 + 2 is more than 3",
        buffers=[buffer(pages=3), buffer(1)],
        twin={"buffers": [buffer(pages=4), buffer(1)]},
        reader="""
            for (int block = 0; block < 2; ++block) {
                cb_reserve_back(0, 2);  // also
                for (int i = 0; i < 2; ++i)
                    noc_async_read_page(i, source, get_write_ptr(0) + i * 4096);  // here
                noc_async_read_barrier();
                cb_push_back(0, 2);
            }""",
        writer=DRAIN_TWO * 2,
    ),
    mistake(
        "a limited wait gives up",
        "straddles-end",
        error=km.CommandTimeout,
        resident=True,
        buffers=[buffer(pages=3)],
        twin={"buffers": [buffer(pages=4)]},
        reader=FILL,
        writer="""
            for (int i = 0; i < 4; ++i) {
                if (!writer.wait_front(0, 2)) return false;  // here
                cb_pop_front(0, 2);
            }""",
    ),
    mistake(
        "waits taken as additive",
        "beyond-wait",
        "Waits do not add up",
        reader=FILL_TWO,
        writer="""
            cb_wait_front(0, 1);
            cb_wait_front(0, {{1|2}});  // also
            cb_pop_front(0, 2);  // here""",
    ),
    mistake(
        "a load from the second page",
        "beyond-wait",
        "in slot 1",
        "only 1 page",
        reader=FILL_TWO,
        writer="""
            cb_wait_front(0, {{1|2}});  // also
            for (int i = 0; i < 2048; ++i) (void)km::l1(get_read_ptr(0))[i];  // here
            cb_pop_front(0, 2);""",
    ),
    mistake(
        "sent with no wait, before the reader begins",
        "beyond-wait",
        reader="km::spin(20000);" + FILL_TWO,
        writer="""
            {{|cb_wait_front(0, 2);}}
            noc_async_write_page(0, target, get_read_ptr(0));  // here
            noc_async_write_barrier();
            {{|cb_pop_front(0, 2);}}""",
    ),
    mistake(
        "a load after the pop",
        "beyond-wait",
        "since its last pop",
        reader=FILL_TWO,
        writer="""
            cb_wait_front(0, 2);
            auto page = km::l1(get_read_ptr(0));
            {{|(void)*page;}}
            cb_pop_front(0, 2);  // also
            {{(void)*page;|}}  // here""",
    ),
    mistake(
        "compute and the writer both wait",
        "two-owners",
        "drains buffer 0",
        reader=FILL_TWO,
        compute="cb_wait_front(0, 2); cb_pop_front(0, 2);  // also",
        writer="""
            km::spin(20000);
            {{cb_wait_front(0, 1);|}}  // here""",
    ),
    mistake(
        "a pop that may come before the other's wait",
        "two-owners",
        reader=FILL_TWO
        + "\ncb_wait_front(0, 2);  // also\ncb_reserve_back(1, 1); cb_push_back(1, 1);",
        writer="""
            km::spin(20000);
            cb_wait_front(0, 2);
            {{|cb_wait_front(1, 1);}}
            cb_pop_front(0, 2);  // here""",
    ),
    mistake(
        "a plain kernel's wait for pages that are not the last",
        "unfinished-pages",
        error=None,
        reader=FILL_TWO,
        writer="cb_wait_front(0, {{1|2}});  // here",
    ),
    mistake(
        "a change to a waited page that nothing uses",
        "outside-reserved",
        reader=FILL_TWO,
        writer="""
            cb_wait_front(0, 2);
            for (int i = 0; i < 16; ++i) km::l1(get_read_ptr(0))[i] = i;  // here
            {{|noc_async_write(get_read_ptr(0), target.get_noc_addr(0), 64);}}
            noc_async_write_barrier();
            cb_pop_front(0, 2);""",
    ),
    mistake(
        "a pop of more than it has pushed itself",
        "beyond-wait",
        reader="cb_reserve_back(0, 1); cb_push_back(0, 1);\ncb_pop_front(0, {{2|1}});  // here",
    ),
    mistake(
        "both movers fill",
        "two-owners",
        "fills buffer 0",
        reader=FILL_TWO + "  // also",
        writer="""
            km::spin(20000);
            cb_reserve_back({{0|1}}, 1);  // here
            cb_push_back({{0|1}}, 1);""",
    ),
    mistake(
        "a store through get_read_ptr",
        "outside-reserved",
        "get_read_ptr",
        reader=FILL_TWO,
        writer="""
            cb_wait_front(0, 2);
            auto page = km::l1(get_read_ptr(0));
            {{page[3] = 1;|(void)page[3];}}  // here
            cb_pop_front(0, 2);""",
    ),
    mistake(
        "reserves taken as additive",
        "outside-reserved",
        "Reserves do not add up",
        reader="""
            inline void fetch(uint32_t page) {
                noc_async_read_page(page, source, get_write_ptr(0) + page * 4096);  // here
            }
            ---
            cb_reserve_back(0, 1);
            cb_reserve_back(0, {{1|2}});
            fetch(0);
            fetch(1);  // also
            noc_async_read_barrier();
            cb_push_back(0, 2);""",
    ),
    mistake(
        "a push with no reserve",
        "outside-reserved",
        "reserved none",
        reader="""
            {{|cb_reserve_back(0, 1);}}
            cb_push_back(0, 1);  // here""",
    ),
    mistake(
        "a raw read",
        "transfer-too-long",
        "8192 bytes",
        "1 page of 4096 bytes",
        buffers=[buffer(pages=1), buffer(1)],
        reader="""
            cb_reserve_back(0, 1);
            cb_reserve_back(1, 2);
            const uint64_t from = get_noc_addr(get_write_ptr(1));
            noc_async_read(from, get_write_ptr(0), {{8192|4096}});  // here
            noc_async_read_barrier();
            cb_push_back(0, 1);
            cb_push_back(1, 2);""",
    ),
    mistake(
        "a write into another core's buffer",
        "transfer-too-long",
        "runs 4096 past its end",
        cores=2,
        buffers=[buffer(pages=1), buffer(1)],
        reader="""
            cb_reserve_back(1, 2);
            const uint64_t to = on_core(1, get_write_ptr(0));
            if (me_ == 0) noc_async_write(get_write_ptr(1), to, {{8192|4096}});  // here
            noc_async_write_barrier();
            cb_push_back(1, 2);""",
    ),
    *(
        mistake(
            name,
            rule,
            *says,
            buffers=[wrong],
            twin={"buffers": [buffer()]},
            reader="""
                cb_reserve_back(0, 2);
                noc_async_read_page(0, source, get_write_ptr(0));  // here
                noc_async_read_barrier();
                cb_push_back(0, 2);""",
        )
        for name, rule, says, wrong in [
            ("half a tile", "page-size", ("4096 bytes", "of 2048 bytes"), buffer(page_bytes=2048)),
            ("read into", "buffer-format", ("bfloat16", "uint32"), buffer(format="bfloat16")),
        ]
    ),
    mistake(
        "written from",
        "buffer-format",
        "declared bfloat16",
        buffers=[buffer(format="bfloat16")],
        twin={"buffers": [buffer()]},
        reader=FILL_TWO,
        writer="""
            CircularBuffer cb(0);
            cb.wait_front(2);
            Noc().async_write(cb, target, 4096, {}, {.page_id = 1});  // here
            Noc().async_write_barrier();
            cb.pop_front(2);""",
    ),
    mistake(
        "a raw wait",
        "more-than-buffer",
        "3 pages",
        "only 2",
        error=km.CommandTimeout,
        reader=FILL_TWO,
        writer="""
            cb_wait_front(0, {{3|2}});  // here
            cb_pop_front(0, 2);""",
    ),
    mistake(
        "a limited reserve",
        "more-than-buffer",
        "4 pages",
        error=km.CommandTimeout,
        resident=True,
        cores=12,
        reader="""
            if (!reader.reserve(0, {{4|2}})) return;  // here
            cb_push_back(0, 2);""",
        writer=DRAIN_TWO,
    ),
    mistake(
        "a wait in compute",
        "undeclared-buffer",
        "no buffer 5",
        "declares 0, 1",
        error=km.CommandTimeout,
        resident=True,
        reader=FILL_TWO,
        compute="""
            if (!compute.wait_front({{5|0}}, 2)) return;  // here
            cb_pop_front(0, 2);""",
    ),
    mistake(
        "a pointer",
        "undeclared-buffer",
        "no buffer 100",
        reader="(void)get_write_ptr({{100|1}});  // here",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)
