"""Right answers that are not ours: a check asks for what its exercise says, and no more."""

import json
from pathlib import Path

import pytest

from komorebi.course._checking.catalogue import exercises
from komorebi.course._checking.check import check_answer
from komorebi.course.authoring import WrongAnswer
from support.course import case

RELEASED = Path(__file__).parents[1] / "released/fefc3bf/answers.json"
SHARE = "for (uint32_t i = share.start; i < share.start + share.len; ++i)"
CEILING = """const uint32_t each = (N + group.size - 1) / group.size;
    for (uint32_t i = each * group.rank; i < each * (group.rank + 1) && i < N; ++i)"""
REST_TO_LAST = """const uint32_t each = N / group.size, from = each * group.rank;
    for (uint32_t i = from; i < (group.rank + 1 == group.size ? N : from + each); ++i)"""
SHARING = {
    "in turn": "for (uint32_t i = group.rank; i < N; i += group.size)",
    "skipping the others'": "for (uint32_t i = 0; i < N; ++i) if (i % group.size == group.rank)",
    "rounded up": CEILING,
    "the rest to the last": REST_TO_LAST,
}
ROWS = "for (uint32_t y = group.rank; y < rows; y += group.size)"
EVERY_ROW = "for (uint32_t y = 0, k = 2 * group.size; y < rows; ++y)"
SNAKE = "y % k == group.rank || y % k == k - 1 - group.rank"
FORMS = {
    "a tuple": "tuple(X)",
    "an array": "np.array(X)",
    "an array of floats": "np.array(X, float)",
    "an array of objects": "np.array(X, object)",
    "numpy's numbers": "list(np.array(X, np.uint8))",
    "a generator": "(item for item in X)",
    "a deque": "collections.deque(X)",
}
NUMBERS = ["np.float32", "np.longdouble", "np.array", "np.atleast_1d", "fractions.Fraction"]
PRELUDE = "import collections, fractions\nimport numpy as np\n"


def in_form(function, form):
    wrapper = f"{PRELUDE}def {function}(*given):\n    return {form.replace('X', 'ours(*given)')}\n"
    return {f"def {function}(": f"{wrapper}def ours("}


ONLY_UNPACK = {
    "km::Messages m": "\n#ifdef TRISC_UNPACK\nkm::Messages m",
    "    });\n}": "#endif\n});}",
}
HALF_A_ROW = "out[station :+ 1, AT :+ 16] = raw[station :+ 1, AT :+ 16] - error[station, 0]\n"

# The exercise, a name, and the replacements in its solution.
ANSWERS = [
    ("23.2", "packs whole blocks", {"tiles; ++i) pack_tile": "kBlock; ++i) pack_tile"}),
    ("23.2", "squares whole blocks", {"tiles; ++i) square_tile": "kBlock; ++i) square_tile"}),
    *((id, "only unpack takes part", ONLY_UNPACK) for id in ("27.1", "27.2", "28.1", "28.2")),
    (
        "27.2",
        "loads the count on every CPU",
        {"UNPACK(({ flow[word] += 1;": "uint32_t n = flow[word]; UNPACK(({ flow[word] = n + 1;"},
    ),
    (
        "36.2",
        "half a row at a time",
        {"  out[": HALF_A_ROW.replace("AT", "0") + HALF_A_ROW.replace("AT", "16") + "// "},
    ),
    (
        "13.2",
        "the leader fetches each member's best number",
        {
            "uint32_t winner = 0;": """uint32_t winner = 0;
            for (uint32_t rank = 0; rank < group.size; ++rank) {
                const uint32_t place = inbox[4 * rank + 1], at = place % 32;
                const uint64_t from = findings.get_noc_addr(group.base + rank) - command.a1;
                noc_async_read(from + command.a0 + at / 4 * 16, command.a2 + 16 * rank, 16);
                noc_async_read_barrier();
                inbox[4 * rank] = inbox[4 * rank + at % 4];
                inbox[4 * rank + 1] = place;
            }"""
        },
    ),
    ("23.2", "whole blocks", {"left < kBlock ? left : kBlock": "kBlock"}),
    (
        "28.1",
        "one store at the end",
        {
            "uint32_t asked = 0;": "uint32_t asked = 0, total = 0;",
            "UNPACK(({ km::l1(command.a2)[0] += packet[i][kPrice]; }));": (
                "total += packet[i][kPrice];"
            ),
            "        }\n    });": "} UNPACK(({ km::l1(command.a2)[0] = total; })); });",
        },
    ),
    ("2.2", "by formula", {"(oranges)": "(layers * (layers + 1) * (2 * layers + 1) / 6)"}),
    ("9.1", "every divisor", {"d * d <= n; d += 2": "d < n; ++d"}),
    (
        "10.1",
        "signed",
        {
            "uint32_t taken = 0; taken < n; taken +=": "int left = n; left > 0; left -=",
            "n - taken": "left",
        },
    ),
    *(("12.1", name, {SHARE: loop.replace("N", "items")}) for name, loop in SHARING.items()),
    *(("14.1", name, {SHARE: loop.replace("N", "n")}) for name, loop in SHARING.items()),
    (
        "12.1",
        "no share, no store",
        {"uint32_t count = 0;": "if (!share.len) return true; uint32_t count = 0;"},
    ),
    ("12.2", "like a snake", {ROWS: f"{EVERY_ROW} if ({SNAKE})"}),
    (
        "12.2",
        "equal areas",
        {ROWS: f"{EVERY_ROW} if (y * y * group.size / (rows * rows) == group.rank)"},
    ),
    (
        "23.2",
        "squares by a product",
        {
            "square_tile_init": "mul_binary_tile_init",
            "square_tile(i)": "mul_binary_tile(i, i, i)",
            "eltwise_binary.h": 'eltwise_binary.h"\n#include "api/compute/eltwise_binary_sfpu.h',
        },
    ),
    (
        "29.1",
        "registers first",
        {
            "    low, high = graph.registers(2)\n": "",
            "total, middle": "low, high = graph.registers(2); total, middle",
        },
    ),
    (
        "29.1",
        "a sum for each",
        {
            "first, second]": "second]",
            "low, high)": "high, total); graph.cpu(first).add(total, total, low)",
        },
    ),
    (
        "29.1",
        "other sequences",
        {
            "[first, second]": "iter([first, second])",
            "(1, 1)": "range(1, 3)",
            "[0, middle]": "(2, middle)",
        },
    ),
    (
        "32.1",
        "counts apart",
        {
            "uint32_t* counts =": "uint32_t own[256] = {0}; uint32_t* counts =",
            "__atomic": "++own[text[at]]; } for (int n = 0; n < 256; ++n) { __atomic",
            "text[at]], 1": "n], own[n]",
        },
    ),
    ("36.1", "fills with its first", {"-273.15": "degrees[0, first]"}),
    ("38.2", "whole rows", {"range(0, C, STEP)": "range(0, 1)", "left :+ STEP": ":"}),
    ("39.1", "a weighted fit", {"times, 1)": "times, 1, w=1 / np.sqrt(sizes))"}),
    *(("39.1", form, in_form("worthwhile", f"{form}(X)")) for form in NUMBERS),
    *(
        (id, name, in_form(function, form))
        for id, function in [("14.2", "place"), ("37.1", "positions"), ("41.2", "best_block")]
        for name, form in FORMS.items()
    ),
]


def released(id):
    """The answers are changes to a released solution, whose text stays as it is."""
    return "\n".join(json.loads(RELEASED.read_text("utf-8"))[id][1:]) + "\n"


@pytest.mark.parametrize(
    ("id", "replacements"),
    [case(f"{id} {name}", exercises()[id].lesson, id, how) for id, name, how in ANSWERS],
)
def test_it_passes(id, replacements):
    exercise = exercises()[id]
    answer = WrongAnswer("", replacements, "").source(released(id))
    verdict = check_answer(exercise, answer)
    assert verdict.status == "passed", verdict.message


def test_an_answer_that_would_not_build_for_a_card_passes_and_is_told():
    exercise = exercises()["4.2"]
    verdict = check_answer(exercise, released("4.2").replace("uint32_t", "static int"))
    assert verdict.status == "passed", verdict.message
    assert verdict.message.count("[dynamic-initialiser]") == 1
