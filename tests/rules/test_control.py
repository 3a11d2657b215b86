import pytest

import komorebi as km
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

SHORT = {"deadline": 0.002}

MISTAKES = [
    mistake(
        "one too many, on one core",
        "runtime-argument",
        "argument 2",
        "on core 1 this kernel was given 2",
        cores=2,
        args=lambda core: ([1, 2, 3][: 3 - core], [], []),
        twin={"args": lambda core: ([1, 2, 3], [], [])},
        reader="for (int i = 0; i < 3; ++i) (void)get_arg_val<uint32_t>(i);  // here",
    ),
    mistake(
        "none for compute; a command's unset words are legal",
        "runtime-argument",
        "given 0",
        resident=True,
        compute="km::spin({{compute.arg(0)|command.a9}});  // here",
    ),
    mistake(
        "one too many",
        "compile-argument",
        "argument 2",
        "has 2",
        error=km.ProgramError,
        reader="km::spin(get_compile_time_arg_val({{2|1}}));  // here",
    ),
    mistake(
        "none for compute",
        "compile-argument",
        'no compile_args to "compute"',
        error=km.ProgramError,
        twin={"compile_args": {"compute": [1]}},
        compute="constexpr uint32_t tiles = get_compile_time_arg_val(0);  // here",
    ),
    mistake(
        "the wrong offset",
        "accessor-arguments",
        "seem to start at 1",
        error=km.ProgramError,
        compile_args={"reader": [7, 2, 4096]},
        reader="constexpr auto arguments = TensorAccessorArgs<{{0|1}}>();  // here",
    ),
    mistake(
        "no compile_args",
        "accessor-arguments",
        'no compile_args to "writer"',
        error=km.ProgramError,
        compile_args={},
        twin={"compile_args": {"writer": [2, 4096]}},
        writer="const km::Tensor<0> tensor(0);  // here",
    ),
    mistake(
        "a store",
        "null-pointer",
        reader="""
            uint32_t* pointer = {{nullptr|(uint32_t*)get_semaphore(0)}};
            *pointer = 1;  // here""",
    ),
    mistake(
        "a load in compute, through two helpers",
        "null-pointer",
        compute="""
            __attribute__((noinline)) uint32_t third(volatile uint32_t* words) {
                return words[2];  // here
            }
            inline uint32_t twice(volatile uint32_t* words) {
                return 2 * third(words);  // also
            }
            ---
            volatile uint32_t own[3] = {};
            km::spin(twice({{nullptr|own}}));  // also""",
    ),
    mistake(
        "beyond all memory",
        "wild-pointer",
        "0xdeadbee0",
        "no memory",
        resident=True,
        cores=120,
        writer="{{*km::l1(0xdeadbee0) = 1;|}}  // here",
    ),
    mistake(
        "a store into code",
        "wild-pointer",
        "the kernels' code",
        reader="{{*km::l1((uint32_t)&kernel_main) = 0;|}}  // here",
    ),
    mistake(
        "a store into the runtime's memory",
        "wild-pointer",
        "runtime's",
        reader="{{*km::l1(0x9000) = 0;|}}  // here",
    ),
    mistake(
        "a DRAM address as a pointer",
        "wild-pointer",
        "DRAM address",
        reader="{{(void)*km::l1(source.bank_base_address);|}}  // here",
    ),
    mistake(
        "past the last buffer, inside memset",
        "wild-pointer",
        "from the start of buffer 0, which has 4096",
        buffers=[buffer(pages=1)],
        reader="""
            cb_reserve_back(0, 1);
            __builtin_memset((void*)get_write_ptr(0), 1, {{5000|4096}});  // here
            cb_push_back(0, 1);""",
    ),
    mistake(
        "a variable given to the NoC",
        "wild-pointer",
        "its own local memory",
        reader="""
            alignas(64) uint32_t words[16];
            {{noc_async_read(source.get_noc_addr(0), (uint32_t)words, 64);|}}  // here""",
    ),
    mistake(
        "a null function",
        "wild-pointer",
        "jumps",
        reader="""
            void (*volatile function)() = {{nullptr|[] {} }};
            function();  // here""",
    ),
    mistake(
        "bytes for words",
        "misaligned-pointer",
        reader="""
            cb_reserve_back(0, 1);
            *km::l1(get_write_ptr(0) + {{1|4}}) = 1;  // here
            cb_push_back(0, 1);""",
    ),
    mistake(
        "recursion",
        "stack-overflow",
        "8192 bytes",
        reader="""
            __attribute__((noinline)) uint32_t depth(uint32_t n) {  // here
                volatile uint32_t kept = n;
                return n ? depth(n - 1) + kept : 0;  // also
            }
            ---
            km::spin(depth({{1000|100}}));  // also""",
    ),
    mistake(
        "an array that a mover has room for",
        "stack-overflow",
        "4096 bytes",
        compute="""
            __attribute__((noinline)) void fill() {  // here
                volatile uint32_t words[{{1100|450}}];
                for (auto& word : words) word = 1;
            }
            ---
            fill();  // also""",
    ),
    mistake(
        "globals",
        "stack-overflow",
        "`table`, with 12,000",
        error=km.ProgramError,
        reader="""
            static volatile uint32_t table[{{3000|1000}}];  // here
            table[5] = 1;""",
    ),
    mistake(
        "a word that is no instruction",
        "illegal-instruction",
        "0xffffffff",
        reader='asm volatile("{{.word 0xffffffff|nop}}");  // here',
    ),
    mistake(
        "a trap",
        "illegal-instruction",
        "trap",
        compute="if (get_absolute_logical_x() == {{0|1}}) __builtin_trap();  // here",
    ),
    mistake(
        "on one core",
        "assert",
        "core 4",
        cores=5,
        reader="ASSERT(me_ < {{4|5}});  // here",
    ),
    mistake(
        "in a helper",
        "assert",
        resident=True,
        compute="""
            void check(uint32_t tiles) {
                ASSERT(tiles > 0);  // here
            }
            ---
            check(command.a0 + {{0|1}});  // also""",
    ),
    mistake(
        "an empty loop",
        "endless-loop",
        "for ever",
        error=km.CommandTimeout,
        resident=True,
        cores=120,
        reader="while ({{true|false}}) {}  // here",
        writer="",
    ),
    mistake(
        "a count that never ends, with a victim",
        "endless-loop",
        "deadline of 0.002 s",
        error=km.CommandTimeout,
        resident=True,
        cores=120,
        options=SHORT,
        reader="""
            for (volatile uint32_t i = 1; i != {{0|101}}; i = i + 2) {}  // here
            cb_reserve_back(0, 1);
            cb_push_back(0, 1);""",
        writer="""
            if (!writer.wait_front(0, 1)) return false;  // also
            cb_pop_front(0, 1);""",
    ),
    mistake(
        "a spin",
        "endless-loop",
        "semaphore 3, which nobody",
        error=km.CommandTimeout,
        reader="while (*semaphore(3) == 0) {}  // here",
        writer="km::spin(50000); {{|*semaphore(3) = 1;}}",
    ),
    mistake(
        "a spin that counts its turns",
        "endless-loop",
        error=km.CommandTimeout,
        options=SHORT,
        cores=2,
        reader="""
            uint32_t turns = 0;
            if (me_ == 0) while (*semaphore(3) == 0) ++turns;  // here
            km::spin(turns);
            {{|noc_semaphore_inc(on_core(0, get_semaphore(3)), me_);}}
            noc_async_atomic_barrier();""",
    ),
    mistake(
        "always",
        "never-reported",
        "never reported",
        error=km.CommandTimeout,
        resident=True,
        cores=4,
        writer="""
            #include "komorebi/device/km_worker.hpp"
            void kernel_main() {
                km::Writer writer;
                writer.run([](const km_command_t&) { return {{false|true}}; });  // here
            }""",
    ),
    mistake(
        "one command loop inside another",
        "deadlock",
        "has not finished the one that it took",
        error=km.CommandTimeout,
        resident=True,
        writer="{{writer.run([](const km_command_t&) { return true; });|}}  // here",
    ),
    mistake(
        "for a handler that it does not know",
        "never-reported",
        error=km.CommandTimeout,
        resident=True,
        movement="""
            #include "komorebi/device/km_movement.hpp"
            void kernel_main() {
                km::Movement movement;
                movement.run([&](const km_command_t& command) {  // here
                    return km::handler(command) == {{2|1}};
                });
            }""",
    ),
    mistake(
        "a plain kernel is loaded",
        "no-command-loop",
        error=km.CommandTimeout,
        resident=True,
        compute="""
            #include "komorebi/device/km_worker.hpp"
            void kernel_main() {  // here
                {{|km::Compute().run([](const km_command_t&) {});}}
            }""",
    ),
    mistake(
        "a command loop is launched",
        "loop-in-launch",
        reader="{{km::Reader().run([](const km_command_t&) {});|}}  // here",
    ),
    mistake(
        "a block that does not divide its half",
        "bad-request",
        "it is 3 and buffer 0 has 2",
        error=km.CommandTimeout,
        resident=True,
        movement="""
            const auto pattern = km::Pattern::of(1);
            const km::Stream in(km::kMoveRead, source, 0, 2, {{3|2}}, 1, {0, 1}, pattern);
            return movement.move(in);  // here""",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


@pytest.mark.parametrize("tensor_in_l1", [False, True])
def test_buffers_over_l1_are_listed(bench, tensor_in_l1):
    _, room = bench.session.l1()
    rest = room - 300 * 4096
    fitting = [buffer(0, 300), buffer(3, 1, rest)]
    bench.launch(reader="", buffers=fitting)
    if tensor_in_l1:
        bench.session.tensor([[1] * 16], "uint32", shard_grid=(1, 1))
    with pytest.raises(km.L1BudgetError) as caught:
        bench.launch(reader="", buffers=fitting if tensor_in_l1 else [*fitting, buffer(4, 1, 64)])
    assert caught.value.table["buffer 0"] == 300 * 4096
    assert [finding.rule for finding in caught.value.findings] == ["l1-budget"]
    for number in (300 * 4096, rest, room, room + 64):
        assert f"{number:,}" in str(caught.value)


@pytest.mark.parametrize("words", [4, 32])  # a gap follows the first, and L1's end the second
def test_an_index_past_a_tensor_in_l1_names_the_tensor_and_the_word(bench, words):
    rows = bench.session.tensor([[0] * words] * 2, "uint32", shard_grid=(2, 1))
    bench.launch(2, reader=f"km::l1({rows.address})[{words - 1}] = 1;")
    with pytest.raises(km.KernelFault) as caught:
        bench.launch(2, reader=f"km::l1({rows.address})[{words + 3}] = 1;")
    [finding] = caught.value.findings
    assert finding.rule == "wild-pointer"
    assert f"past the end of a 2 x {words} uint32 tensor" in finding.message
    assert f"words 0 to {words - 1}, and that would be word {words + 3}" in finding.message


WORK = "for (volatile uint32_t i = 0; i < command.a0; i = i + 1) {}"


@pytest.mark.parametrize("microseconds", range(50, 58))
def test_a_deadline_that_passes_in_the_queue_is_not_called_a_loop(bench, microseconds):
    def stream(depth):
        run = bench.load({"depth": depth, "deadline": microseconds / 1e6}, writer=WORK)
        run.wait([run.submit(1, (0, 2), [1000]) for _ in range(40)])
        run.stop()

    stream(depth=2)
    with pytest.raises(km.CommandTimeout, match="within its deadline") as caught:
        stream(depth=32)
    assert [finding.rule for finding in caught.value.findings] == ["queued-too-long"]


def test_a_long_command_behind_short_ones_is_still_a_loop(bench):
    run = bench.load({"deadline": 1e-4}, writer=WORK)
    with pytest.raises(km.CommandTimeout) as caught:
        run.wait([run.submit(1, (0, 1), [turns]) for turns in (1000, 1000, 10**9)])
    assert [finding.rule for finding in caught.value.findings] == ["endless-loop"]
