"""Bad input is refused where it is given, with what is allowed."""

import re
from fractions import Fraction

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer


def program(**given):
    return km.Program("test", given.pop("kernels", "folder"), **given)


REFUSED = [
    (lambda: km.Buffer(64, "uint32", 4096, 1), ValueError, "from 0 to 63, not 64"),
    (lambda: km.Buffer(0, "double", 4096, 1), ValueError, "it has 'bfloat16'"),
    (lambda: km.Buffer(0, "uint32", 4096.5, 1), TypeError, "page_bytes must be a whole number"),
    (lambda: km.Buffer(0, "uint32", 4096, 0), ValueError, "pages must be"),
    (lambda: km.BufferPair(1, 1, "uint32", 4096, 1), ValueError, "both indices are 1"),
    (lambda: km.BufferPair(0, 1, "uint32", 4096, (1, 0)), ValueError, "at least 1"),
    (lambda: km.BufferPair(0, 1, "uint32", 4096, (1, 2, 3)), ValueError, "a pair of sizes"),
    (lambda: km.Pattern(""), ValueError, "A and B"),
    (lambda: km.Pattern("ACB"), ValueError, "A and B"),
    (lambda: km.Pattern("A" * 25), ValueError, "at most 24"),
    (lambda: program(kernels=None), TypeError, "must be a path"),
    (lambda: program(kernels={"packer": "a.cpp"}), ValueError, "'reader', 'writer'"),
    (lambda: program(buffers=buffer()), TypeError, "a list of km.Buffer"),
    (
        lambda: program(buffers=[buffer(1), km.BufferPair(0, 1, "uint32", 64, 1)]),
        km.ProgramError,
        "declared twice",
    ),
    (lambda: program(compile_args={"unpack": []}), ValueError, "'movement'"),
    (lambda: program(compile_args={"movement": [], "reader": []}), km.ProgramError, "both movers"),
    (lambda: program(compile_args={"reader": [[2, 64]]}), ValueError, "compile_args['reader'][0]"),
    (lambda: program(compute={"fidelity": "LoFi"}), km.ProgramError, "it has math_fidelity"),
    (lambda: program(compute={"math_fidelity": "hifi"}), ValueError, "'HiFi2'"),
    (lambda: program(compute={"fp32_dest_acc_en": "no"}), TypeError, "True or False"),
    (lambda: program(defines={"A B": 1}), ValueError, "cannot name a macro"),
    (lambda: program(depth=65), ValueError, "from 1 to 64"),
    (lambda: program(handlers={"go": 0}), ValueError, "from 1 to 239"),
    (lambda: program(handlers="nowhere.h"), FileNotFoundError, "nowhere.h does not exist"),
    (lambda: program(opt={"reader": "O9"}), km.ProgramError, "'Ofast'"),
    (lambda: program(args=[1, 2]), TypeError, "(reader, writer, compute)"),
    (lambda: program(semaphores=[0] * 17), ValueError, "at most 16"),
    (lambda: program().handler("go"), KeyError, "no handler 'go'"),
    (lambda: km.Session(log="loud"), TypeError, "a function"),
]


@pytest.mark.parametrize(("call", "error", "says"), REFUSED, ids=[row[2] for row in REFUSED])
def test_descriptions(call, error, says):
    with pytest.raises(error, match=re.escape(says)):
        call()


@pytest.mark.parametrize(
    ("given", "error", "says"),
    [
        ({"handler": "sub"}, KeyError, "it has 'add'"),
        ({"handler": 240}, ValueError, "from 0 to 239"),
        ({"handler": 1.5}, ValueError, "whole number"),
        ({"group": (0, 0)}, ValueError, "from 1 to 120"),
        ({"group": (-1, 2)}, ValueError, "from 0 to 119"),
        ({"group": (100, 21)}, ValueError, "last core is 119"),
        ({"group": 4}, ValueError, "(first, count)"),
        ({"group": range(2)}, ValueError, "(first, count)"),
        ({"args": range(11)}, ValueError, "at most 10"),
        ({"args": [-1]}, ValueError, "args[0]"),
        ({"args": [0, 2**32]}, ValueError, "args[1]"),
        ({"args": [float("nan")]}, ValueError, "not nan"),
        ({"args": "12"}, ValueError, "a list of numbers"),
        ({"group": 2, "queued": True, "exclusive": True}, ValueError, "cannot be exclusive"),
    ],
)
def test_submit(bench, given, error, says):
    run = bench.load(writer="", handlers={"add": 1})
    with pytest.raises(error, match=re.escape(says)):
        run.submit(**{"handler": "add", **given})
    assert run.submit("add") == 1


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({"deadline": -1}, "0 or more seconds"),
        ({"wait": float("nan")}, "0 or more seconds"),
        ({"checks": "off"}, "'error', 'warn'"),
        ({"seed": -1}, "seed must be"),
        ({"trace": "all"}, "trace must be"),
    ],
)
def test_a_refused_load_leaves_the_run_alone(bench, given, says):
    run = bench.load(writer="")
    with pytest.raises(ValueError, match=says):
        bench.load(given, writer="")
    assert run.wait(run.submit(1)).kind == "done"


def test_a_tensor_is_not_its_address(bench):
    with pytest.raises(TypeError, match=r"pass its \.address"):
        bench.load(writer="").submit(1, args=[bench.source])


@pytest.mark.parametrize(
    ("cores", "ran"),
    [(2, [0, 1]), ((4, 2), [4, 5]), ([9, 4], [4, 9]), (range(118, 120), [118, 119])],
)
def test_launch_takes_cores_in_several_forms(bench, cores, ran):
    assert sorted(bench.launch(cores, reader="").trace().select("return")["core"]) == ran


def test_patterns():
    assert [km.Pattern(letters).word for letters in ("A", "AB", "AAAB")] == [0x1, 0x202, 0x804]
    pattern = km.Pattern("AAB")
    assert (pattern.share("B"), pattern.blocks("B", 7), pattern.define()) == (
        Fraction(1, 3),
        [2, 5],
        "0x403",
    )


def test_numpy_values_make_equal_buffers():
    assert km.Buffer(np.int64(1), np.uint32, np.uint16(64), np.int8(2)) == km.Buffer(
        1, "uint32", 64, 2
    )


def test_handlers_are_read_from_a_header(tmp_path):
    header = tmp_path / "handlers.h"
    header.write_bytes(
        b"\xef\xbb\xbf// caf\xe9 constexpr uint32_t kHandlerOld = 999;\r\n"
        b"constexpr uint32_t kTiles = sizeof(int), kBase = 0x10u;\r\n"
        b"inline constexpr std::uint32_t kHandlerSumTiles =\r\n  kBase + 1;\r\n"
        b"/* constexpr uint32_t kHandlerGone = 0; */"
        b" constexpr uint32_t kHandlerReadDRAMPage{010};\r\n"
        b"#if 0\r\nconstexpr uint32_t kHandlerOff = 0;\r\n#endif\r\n"
        b"constexpr uint32_t kHandlers = 500;"
    )
    made = program(handlers=header)
    assert (made.handler("sum_tiles"), made.handler("read_dram_page")) == (17, 8)
    assert isinstance(made.handler("sum_tiles"), km.Handler)
    header.write_text("constexpr uint32_t kHandlerNew = next();")
    with pytest.raises(ValueError, match="cannot work out `kHandlerNew = next"):
        made.handler("new")
