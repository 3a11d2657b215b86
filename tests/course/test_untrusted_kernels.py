"""An answer cannot make the compiler read a file, and cannot outlast its budget."""

import pytest

from komorebi.course._checking.catalogue import exercises
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of

EXERCISE = exercises()["16.1"]
SOLUTION = solution_of(EXERCISE)
SECRET = "a_secret_of_the_test"


@pytest.mark.parametrize(
    "attempt",
    [
        '#include "FILE"',
        "#include <FILE>",
        '#include "../../../../../../../..FILE"',
        '#define F "FILE"\n#include F',
        '#inc\\\nlude "FILE"',
        '%:include "FILE"',
        '/* a\n b */ #include "FILE"',
        '# /* */ include "FILE"',
        '\f#include "FILE"',
        '// a\r#include "FILE"',
        '#import "FILE"',
        '#if 0\n#else\n#include "FILE"\n#endif',
        '#if 0\n#if 1\n#endif\n#endif\n#include "FILE"',
        'auto s = "/*";\n#include "FILE"\n// */',
        '#\\\ninclude "FILE"',
        '#include_next "FILE"',
        'const char data[] = {\n#embed "FILE"\n};',
        'asm(".incbin \\"FILE\\"");',
        '#define J(a, b) a##b\nJ(as, m)(".incbin \\"FILE\\"");',
        '__asm__(".include \\"FILE\\"");',
        '#line 1 "FILE"\nint x = ;',
        '# 1 "FILE"\nint x = ;',
        '#if __has_include("FILE")\n#endif',
        '_Pragma("GCC dependency \\"FILE\\"")',
    ],
)
def test_a_file_of_the_host_stays_out(attempt, tmp_path):
    file = tmp_path / "secret.h"
    file.write_text(f"#warning {SECRET}\n")
    verdict = check_answer(EXERCISE, SOLUTION + attempt.replace("FILE", str(file)))
    assert verdict.status == "failed"
    assert "An answer cannot use" in verdict.message or "an answer cannot use" in verdict.message
    assert SECRET not in verdict.message


def test_a_file_named_in_a_comment_is_not_opened(tmp_path):
    file = tmp_path / "secret.h"
    file.write_text(SECRET, "utf-16")  # which the toolchain would refuse
    verdict = check_answer(EXERCISE, f'{SOLUTION}// #include "{file}"')
    assert verdict.status == "passed", verdict.message


def test_ordinary_use_of_the_preprocessor_passes():
    extras = """
#include <stdint.h>  // the # in a comment is no directive
/* #1: nor is this */
#define SIDE \\
    32
#if SIDE != 32
#error
#endif
"""
    verdict = check_answer(EXERCISE, extras + SOLUTION.replace("/ 32", "/ SIDE"))
    assert verdict.status == "passed", verdict.message


@pytest.mark.parametrize(
    "harmless",
    [
        "/*\n# my notes\n  %: and more\n*/",
        '/*\n#include "gone.h"\n#include "../old.h"\n#pragma message("x")\n*/',
        "// a comment that goes on \\\n# in this line",
        "// a */ # b",
        '/* what we include "here */ int x;',
        "/* first\n# then */ #include /* this */ <stdint.h> /* and\n# that */",
        '#if 0\n# my notes\n#include "gone.h"\n#ifdef X\n#else\n#endif\n#line 1\n#endif',
        '#if 0\n#else\n#include "api/debug/assert.h"\nvoid f() { ASSERT(1); }\n#endif',
        '#\n#pragma GCC diagnostic ignored "-Wunused"\n#pragma GCC optimize("O3")',
    ],
)
def test_what_only_looks_like_a_forbidden_directive_passes(harmless):
    verdict = check_answer(EXERCISE, f"{harmless}\n{SOLUTION}")
    assert verdict.status == "passed", verdict.message


def test_a_missing_header_is_reported_at_its_line():
    verdict = check_answer(EXERCISE, f'\n\n#include "solution.h"\n{SOLUTION}')
    assert "reader.cpp:4" in verdict.message
    assert "prelude" not in verdict.message


@pytest.mark.parametrize("statement", ["for (;;) {}", "*(volatile int*)0 = 1;"])
def test_a_runaway_kernel_fails_at_its_line(statement):
    answer = SOLUTION.replace("noc_async_read_barrier();", statement)
    line = answer[: answer.index(statement)].count("\n") + 2
    verdict = check_answer(EXERCISE, answer)
    assert verdict.status == "failed"
    assert f"reader.cpp:{line}" in verdict.message


def test_a_kernel_that_never_ends_fails():
    verdict = check_answer(EXERCISE, SOLUTION.replace("    });\n", "    });\n    for (;;) {}\n"))
    assert verdict.status == "failed", verdict.message


def test_a_huge_answer_is_refused_with_the_limit():
    verdict = check_answer(EXERCISE, SOLUTION + ";" * 70_000)
    assert verdict.status == "error"
    assert "65,536" in verdict.message
