"""What is said of a name that the host did not give, and how names reach each kind of build."""

import re

import numpy as np
import pytest

import komorebi as km

BUFFERS = [km.Buffer(0, "uint32", 64, 1, name="ring"), km.Buffer(1, "uint32", 64, 1, name="a b")]


@pytest.fixture
def session():
    with km.Session(log=lambda _: None) as opened:
        yield opened


@pytest.fixture
def launch(session, tmp_path):
    def launched(text, args=None, cores=1, buffers=BUFFERS, **given):
        if "kernel_main" not in text and "TT_KERNEL" not in text:
            text = f"void kernel_main() {{\n{text}\n}}"
        (tmp_path / "reader.cpp").write_text(f'#include "experimental/kernel_args.h"\n{text}')
        program = km.Program("named", {"reader": tmp_path / "reader.cpp"}, buffers, **given)
        return session.launch(program, cores, args)

    return launched


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("get_arg(args::tile);", 'no `args::tile`: add {"tile": ...} to its compile_args'),
        ("get_arg(args::tile);", "It has tiles, own."),
        ("get_write_ptr(dfb::rung);", 'or give a buffer name="rung". It has ring.'),
        ("auto t = TensorAccessor(tensor::in);", 'set "tensor::in" to a tensor. It has none.'),
        ("auto flag = sem::ready;", 'in bindings["reader"], set "sem::ready"'),
        ("auto pad = scratch::pad;", "no `scratch::pad`"),
        ('constexpr auto n = get_named_compile_time_arg_val("tile");', 'no word named "tile"'),
        ("constexpr auto n = get_arg(args::own);", 'belongs in compile_args["reader"]'),
        ("get_compile_time_vararg<1>();", "argument 1, counting from 0, but"),
        ("constexpr auto n = get_compile_time_vararg(1);", "has 1: [5]"),
    ],
)
def test_a_missing_name_is_explained_at_its_line(launch, line, words):
    with pytest.raises(km.ProgramError) as raised:
        launch(line, {0: {"reader": {"own": 1}}}, compile_args={"reader": [5, {"tiles": 2}]})
    assert words in str(raised.value)
    assert "reader.cpp:3" in str(raised.value)


def test_a_name_that_is_looked_up_as_the_kernel_runs_stops_it(launch):
    with pytest.raises(km.KernelFault, match=r"reader\.cpp:3"):
        launch('riscv_wait(get_named_compile_time_arg_val("tile"));')


def test_an_entry_lists_the_parameters_that_it_lacks(launch):
    entry = "template <uint32_t N, uint32_t M> TT_KERNEL void read(uint32_t first) {}"
    with pytest.raises(km.ProgramError, match=r'M in compile_args\["reader"\], and first in'):
        launch(entry, compile_args={"reader": {"N": 1}})
    with pytest.raises(km.ProgramError, match=r"not `uint32_t\* words`"):
        launch("TT_KERNEL void read(uint32_t* words) {}")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"compile_args": {"reader": {"a b": 1}}}, "'a b' is no name"),
        ({"compile_args": {"reader": [{"n": 1}, {"n": 2}]}}, "has 'n' twice"),
        ({"compile_args": {"reader": {"n": -1}}}, "['reader']['n'] must be a whole number"),
        ({"common_args": {"reader": {"epsilon": 1e-5}}}, "For a float's bits"),
        (
            {"compile_args": {"movement": {"n": 1}}, "common_args": {"reader": {"n": 1}}},
            "'n' in both compile_args and common_args",
        ),
        (
            {"compile_args": {"reader": {"n": 1}}, "args": {0: {"reader": {"n": 1}}}},
            "'n' in both compile_args and args",
        ),
        (
            {"cores": 2, "args": lambda core: {"reader": {"ab"[core]: 1}}},
            "'a' on core 0, but not on core 1",
        ),
        ({"bindings": {"dfb::in": 0}}, "a key of bindings must be one of"),
        ({"bindings": {"reader": {"in": 0}}}, "a name as the kernel writes it"),
        ({"bindings": {"reader": {"args::n": 0}}}, "which is an argument"),
        ({"bindings": {"reader": {"dfb::in": 2}}}, "not among the program's buffers: 0, 1"),
        ({"bindings": {"reader": {"dfb::in": km.Buffer(0, "uint8", 16, 1)}}}, "not among"),
        ({"bindings": {"reader": {"sem::go_t": 0, "sem::go": 0}}}, "the type of the first"),
        ({"bindings": {"reader": {"tensor::x": 0, "tensor::x_t": 0}}}, "the type of the first"),
        ({"bindings": {"reader": {"sem::go": 0}}}, "but the program has 0"),
        ({"bindings": {"reader": {"tensor::in": np.ones(3)}}}, "must be a km.Tensor"),
        ({"buffers": [*BUFFERS, km.Buffer(5, "uint8", 16, 1, name="ring")]}, "0 and 5 are both"),
    ],
)
def test_wrong_names_are_refused(launch, given, words):
    with pytest.raises((ValueError, km.ProgramError), match=re.escape(words)):
        launch("get_write_ptr(dfb::ring);", **given)


def test_a_tensor_of_another_card_is_refused(session, tmp_path):
    with km.Session() as other:
        bindings = {"reader": {"tensor::in": other.empty((1, 16), "uint32")}}
        program = km.Program("old", {"reader": tmp_path / "reader.cpp"}, bindings=bindings)
        with pytest.raises(km.KomorebiError, match="another session's card"):
            session.launch(program, 1)
    with pytest.raises(km.KomorebiError, match="has been closed"):
        session.launch(program, 1)


def test_a_kernel_keeps_its_own_use_of_those_words(launch):
    launch("""
        struct args { static constexpr int n = 1; };
        namespace dfb { constexpr int ring = 7; }
        int tensor, sem;  // not tensor::x
        void kernel_main() { static_assert(args::n + dfb::ring == 8); }""")


def test_an_unused_name_may_be_a_keyword_or_a_macro(launch):
    given = {"args": {0: {"reader": {"default": 1, "WIDE": 2, "n": 3}}}, "defines": {"WIDE": 9}}
    assert launch("ASSERT(get_arg(args::n) == 3);", **given).findings == []
    with pytest.raises(km.ProgramError, match=r"reader\.cpp:3"):
        launch("get_arg(args::WIDE);", **given)


def test_each_build_sees_the_names_of_its_own_program(launch):
    """The same text is built plainly, from a precompiled header, and out of the cache."""
    for edit, n, ring in [(0, 1, 0), (1, 1, 0), (2, 1, 0), (2, 2, 0), (2, 2, 1), (0, 1, 0)]:
        check = f"ASSERT(get_arg(args::n) * 10 + dfb::ring == get_arg(args::sum)); // {edit}"
        launch(
            check,
            {0: {"reader": {"sum": 10 * n + ring}}},
            compile_args={"reader": {"n": n}},
            bindings={"reader": {"dfb::ring": ring}},
        )


def test_the_debugger_shows_an_entry_and_its_parameters(launch):
    entry = """template <uint32_t N>
        TT_KERNEL void read(uint32_t first) {
            uint32_t last = first + N;
            riscv_wait(last);
            riscv_wait(1);
        }"""
    done = launch(entry, {0: {"reader": {"first": 30}}}, compile_args={"reader": {"N": 4}})
    debugger = done.debug(0, "reader")
    debugger.break_at("reader.cpp", 6)
    debugger.forward()
    assert (debugger.variables["first"], debugger.variables["last"]) == (30, 34)
