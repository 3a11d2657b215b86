"""Moving through a run, and what the variables hold on the way."""

import pickle

import numpy as np
import pytest

import komorebi as km
from support.bench import Bench

SUMS = """\
enum class Mode : uint8_t { kPlain, kSquares = 7 };
struct Pair { int16_t low; float high; uint32_t odd : 1; int32_t small : 5; };
uint32_t calls;
FORCE_INLINE uint32_t weigh(uint32_t value, Mode mode) {
    ++calls;  // weigh
    return mode == Mode::kSquares ? value * value : value;
}
---
constexpr uint32_t kCount = 6;
const Mode mode = Mode(command.a0);
const uint32_t address = get_write_ptr(0);
noc_async_read_page(0, source, address);
noc_async_read_barrier();  // barrier
uint32_t* words = reinterpret_cast<uint32_t*>(address);
uint32_t total = 0, later;
uint32_t weights[kCount];
for (uint32_t i = 0; i < kCount; ++i) {
    const uint32_t weight = weigh(words[i], mode);  // call
    const bool is_odd = weight & 1;
    const Pair pair{int16_t(-weight), weight / 4.0f, is_odd, -3};
    weights[i] = weight;
    total += weight;  // add
}
words[8] = total;  // store
writer.result(total);  // result
"""


def line_of(path, mark):
    lines = path.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    """Its tensors have changed, its session is closed and its source is gone."""
    bench = Bench(tmp_path_factory.mktemp("sums"))
    with bench.session:
        run, event = bench.command(2, [7], writer=SUMS)
        bench.source.write(bench.values * 0)
    path = bench.folder / "writer.cpp"
    marks = ("weigh", "barrier", "call", "add", "store", "result")
    lines = {mark: line_of(path, mark) for mark in marks}
    path.unlink()
    assert event.result == 91
    return run, lines


def at(sums, mark):
    debugger = sums[0].debug(core=1, cpu="writer")
    assert debugger.break_at("writer.cpp", sums[1][mark]).line == sums[1][mark]
    return debugger


def test_variables_are_what_the_kernel_computed(sums):
    debugger = at(sums, "add")
    for i in range(6):
        assert debugger.forward().line == sums[1]["add"]
        seen, weight = debugger.variables, (i + 1) ** 2
        assert (seen["i"], seen["weight"], seen["kCount"], seen["calls"]) == (i, weight, 6, i + 1)
        assert seen["total"] == sum(n * n for n in range(i + 1))
        assert seen["is_odd"] is bool(weight % 2)
        assert seen["pair"] == {"low": -weight, "high": weight / 4, "odd": weight % 2, "small": -3}
        assert seen["weights"] == [n * n for n in range(1, i + 2)] + [None] * (5 - i)
        assert (seen["mode"], seen["mode"].name, seen["command"].a0) == (7, "kSquares", 7)
        assert (seen["words"], seen["words"][i], seen["later"]) == (seen["address"], i + 1, None)
    assert debugger.forward() is None
    assert debugger.reason == "end"
    assert [debugger.backward() and debugger.variables["i"] for _ in range(7)][::-1] == [
        None,
        *range(6),
    ]


def test_the_last_turn_of_a_loop_does_not_show_in_the_next(sums):
    debugger = at(sums, "call")
    debugger.forward(), debugger.forward()
    assert debugger.variables["i"] == 1
    assert not {"weight", "is_odd", "pair"} & debugger.variables.keys()


def test_the_stack_has_inlined_functions_with_their_own_variables(sums):
    debugger = at(sums, "weigh")
    debugger.forward(), debugger.forward()
    assert [frame.function for frame in debugger.stack] == ["weigh", "lambda", "kernel_main"]
    where = debugger.where
    assert (where.file, where.text.strip()) == ("writer.cpp", "++calls;  // weigh")
    assert where.variables == {"value": 2, "mode": 7}
    assert (where[1].line, where[1].variables["total"]) == (sums[1]["call"], 1)


def test_stepping_back_retraces_the_steps(sums):
    debugger = sums[0].debug(cpu="writer")
    seen = [(debugger.where, debugger.variables)]
    while debugger.step():
        seen.append((debugger.where, debugger.variables))
    lines = [where.line for where, _ in seen]
    first = lines.index(sums[1]["barrier"])
    assert lines[first : first + 3] == [lines[first] + ahead for ahead in range(3)]
    assert lines.count(sums[1]["add"]) == 6
    for state in seen[-2::-1]:
        assert (debugger.step_back(), debugger.variables) == state
    assert debugger.step_back() is None


def test_a_watch_stops_at_a_transfer_and_at_a_store(sums):
    debugger = at(sums, "barrier")
    debugger.forward()
    word = debugger.variables["address"] + 32
    debugger.clear()
    debugger.watch(word)
    assert debugger.read(word).tolist() == [0]
    assert (debugger.forward().line, debugger.read(word)[0]) == (sums[1]["barrier"] + 1, 9)
    assert (debugger.forward().line, debugger.read(word)[0]) == (sums[1]["result"], 91)
    assert (debugger.backward().line, debugger.reason) == (sums[1]["store"], "watch")
    debugger.clear()
    debugger.watch("total")
    assert (debugger.backward().line, debugger.variables["total"]) == (sums[1]["add"], 55)


def test_a_watch_on_a_local_ignores_others_that_take_its_place(bench):
    body = """
    void count(int last) {
        int mine = 1;
        mine = last;
        km::spin(mine);
    }
    void other(int given) {
        int theirs = 7;
        km::spin(theirs + given);
    }
    ---
    count(2);
    other(8);
    count(3);"""
    debugger = bench.launch(reader=body).debug()
    while "mine = last" not in debugger.where.text:
        debugger.step()
    debugger.watch("mine")
    seen = [debugger.variables.get("mine") for _ in iter(debugger.forward, None)]
    assert seen == [2, 1, 3]

    debugger.clear()
    last = debugger.break_at("reader.cpp", debugger.where.line)
    assert debugger.backward() == last


def test_globals_of_one_name_are_told_apart(bench):
    body = """
    namespace rows { uint32_t count = 3; }
    namespace columns { uint32_t count = 4; uint32_t gap = 5; }
    ---
    const char* text = "ab";
    const __bf16 half = -1.5f;
    *km::l1(get_write_ptr(0)) = 0x4040bfc0;
    const uint32_t address = get_write_ptr(0);
    km::spin(rows::count + columns::count + columns::gap + text[0]);"""
    debugger = bench.launch(reader=body).debug()
    while "km::spin" not in debugger.where.text:
        debugger.step()
    seen = debugger.variables
    assert debugger.read(seen.pop("address"), 2, "bfloat16").tolist() == [-1.5, 3]
    assert seen.pop("text")[1] == ord("b")
    assert seen == {"half": -1.5, "rows::count": 3, "columns::count": 4, "gap": 5}


def test_bad_requests_name_their_cause(sums):
    run, debugger = sums[0], at(sums, "add")
    for request, cause in [
        (lambda: run.debug(cpu="reader"), "no code for cpu='reader'. It has: writer"),
        (lambda: run.debug(cpu="brisc"), "cpu must be one of"),
        (lambda: run.debug(core=120), "from 0 to 119"),
        (lambda: debugger.break_at("reader.cpp", 1), "which are writer.cpp"),
        (lambda: debugger.break_at("writer.cpp", 999), "no code for writer at line 999"),
        (lambda: debugger.watch(1 << 24), "does not have 4 bytes at 0x1000000"),
        (lambda: debugger.read(0, 1, object), "a type of number"),
        (lambda: debugger.watch("nothing"), "not in scope"),
        (lambda: km.ProgramError("no").debug(), "no run behind it"),
    ]:
        with pytest.raises((km.KomorebiError, ValueError), match=cause):
            request()


def test_an_error_opens_at_its_finding(bench):
    body = """
    for (uint32_t page = 0; page < 9; ++page) {
        const uint32_t offset = page * page * 100000 * me_;
        *km::l1(get_write_ptr(0) + (page == 5 ? offset : 0)) = page;
    }"""
    with pytest.raises(km.KernelFault) as caught:
        bench.launch(2, reader=body)
    debugger = caught.value.debug()
    assert (debugger.core, debugger.cpu, debugger.reason) == (1, "reader", "finding")
    assert debugger.where == debugger.finding.where == caught.value.findings[0].where
    assert debugger.variables == {"page": 5, "offset": 2_500_000}
    with pytest.raises(km.KomorebiError, match="no run behind it"):
        pickle.loads(pickle.dumps(caught.value)).debug()


def test_a_deadlock_opens_at_the_wait_and_shows_the_other_cpus(bench):
    with pytest.raises(km.CommandTimeout) as caught:
        bench.command(
            reader="for (uint32_t n = 0; n < 3; ++n) {\n"
            "if (!reader.reserve(0, 1)) return;\n*km::l1(get_write_ptr(0)) = n + 5;\n"
            "cb_push_back(0, 1);\n}",
            writer="writer.wait_front(1, 1);",
        )
    debugger = caught.value.debug()
    assert debugger.where == caught.value.findings[0].where
    debugger.switch(cpu="reader")
    assert (debugger.variables["n"], debugger.full_pages) == (2, {0: [0, 1], 1: []})
    assert debugger.buffers[0][:, 0, 0].tolist() == [5, 6]
    assert "wait_front" in debugger.neighbours[1].where.text


def test_a_long_run_is_followed_to_its_end_in_the_optimised_code(bench):
    body = """
    const uint32_t address = get_write_ptr(0);  // first
    for (volatile uint32_t turn = 0; turn < 900000; turn = turn + 1) {
        if (turn == 600000) {
            *km::l1(address) = turn;  // rare
        }
    }
    *km::l1(address) = 1;  // last"""
    debugger = bench.launch(reader=body).debug()
    path = bench.folder / "reader.cpp"
    for mark in ("first", "rare", "last"):
        debugger.break_at(path, line_of(path, mark))
    assert debugger.forward().line == line_of(path, "first")
    assert debugger.forward().line == line_of(path, "rare")
    assert (debugger.optimised, debugger.variables["turn"]) == (True, 600000)
    address = debugger.variables["address"]
    assert debugger.forward().line == line_of(path, "last")
    assert debugger.read(address)[0] == 600000
    assert debugger.backward().line == line_of(path, "rare")
    assert debugger.backward().line == line_of(path, "first")


def test_where_the_twin_does_otherwise_the_real_code_is_shown(bench):
    body = """
    #if defined(KM_TWIN)
    #define MORE 1
    #else
    #define MORE 0
    #endif
    const uint32_t address = get_write_ptr(0);
    volatile uint32_t word = 16 + MORE;
    *km::l1(address) = word;
    km::spin(5);"""
    debugger = bench.launch(reader=body).debug()
    assert not debugger.optimised
    assert {debugger.variables.get("word") for _ in iter(debugger.step, None)} <= {None, 16}
    assert (debugger.optimised, debugger.variables["word"]) == (True, 16)


def test_a_live_run_goes_on_undisturbed(bench):
    run = bench.load(writer="static uint32_t count;\nwriter.result(++count);")
    assert run.wait(run.submit(1, (0, 1), result=True)).result == 1
    debugger = run.debug(core=0, cpu="writer")
    assert run.wait(run.submit(1, (0, 1), result=True)).result == 2
    counts = {debugger.variables.get("count") for _ in iter(debugger.step, None)}
    assert max(filter(None, counts)) == 1
    assert np.array_equal(bench.session.read(bench.target)[0], np.zeros((8, 4096)))


def test_stepping_goes_on_past_a_pointer_set_by_hand_and_the_clocks_register(tmp_path):
    bench = Bench(tmp_path)
    body = """
        get_local_cb_interface(0).fifo_wr_ptr += 64;
        const uint32_t moved = get_write_ptr(0) - get_read_ptr(0);
        const uint32_t now = *reinterpret_cast<volatile uint32_t*>(RISCV_DEBUG_REG_WALL_CLOCK_L);
        writer.result(now + moved);  // result"""
    with bench.session:
        run, event = bench.command(writer=body)
    debugger = run.debug(core=0, cpu="writer")
    debugger.break_at("writer.cpp", line_of(tmp_path / "writer.cpp", "result"))
    debugger.forward()
    assert debugger.variables["moved"] == 64
    assert debugger.variables["now"] == event.result - 64
