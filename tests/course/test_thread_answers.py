"""An answer in C, for an X280 thread, is judged and confined as a kernel is."""

import pytest

from komorebi.course._checking.check import check_answer
from komorebi.course.authoring import Exercise, WrongResult

SOLUTION = """#include "kmx.h"

int kmx_main(int core) {
    uint32_t* out = kmx_region(0, NULL);
    out[0] = 2 * kmx_args_get()->words[0];
    return 0;
}
"""
IDLE = """#include "komorebi/device/km_worker.hpp"
void kernel_main() { km::Writer().run([](const km_command_t&) { return true; }); }
"""
SECRET = "a_secret_of_the_test"


def check(trial):
    number = int(trial.rng.integers(1, 1000))
    run = trial.run_thread("a double", regions={"out": 4}, words=[number])
    if run.thread.read("out").view("u4")[0] != 2 * number:
        raise WrongResult("That is not the double.")


@pytest.fixture
def exercise(tmp_path):
    texts = {"starter.c": "", "solution.c": SOLUTION, "writer.cpp": IDLE}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    starter, solution, writer = (tmp_path / name for name in texts)
    files = {"starter": starter, "solution": solution, "given": [writer]}
    return Exercise(id="90.1", title="Double", file_name="thread.c", check=check, **files)


def test_a_right_thread_passes(exercise):
    verdict = check_answer(exercise, SOLUTION)
    assert verdict.status == "passed", verdict.message


@pytest.mark.parametrize(
    ("statement", "says"),
    [
        ("out[0] = 1;", "not the double"),
        ("out[0] = missing;", "thread.c:7"),
        ("out[99] = 1;", "thread.c:7"),
        ("for (volatile uint64_t n = 0;; ++n) {}", "thread.c:7"),
        ("kmx_event event; kmx_wait(5, -1, &event);", "thread.c:7"),
    ],
)
def test_a_wrong_thread_fails_with_the_reason(exercise, statement, says):
    verdict = check_answer(exercise, SOLUTION.replace("return", f"{statement} return"))
    assert verdict.status == "failed", verdict.message
    assert says in verdict.message


@pytest.mark.parametrize(
    "attempt",
    [
        '#include "FILE"',
        '#define F "FILE"\n#include F',
        '??=include "FILE"',
        'const char data[] = {\n#embed "FILE"\n};',
        '#define J(a, b) a##b\nJ(as, m)(".include \\"FILE\\"");',
    ],
)
def test_a_file_of_the_host_stays_out(exercise, attempt, tmp_path):
    file = tmp_path / "secret.h"
    file.write_text(f"#error {SECRET}\n")
    verdict = check_answer(exercise, SOLUTION + attempt.replace("FILE", str(file)))
    assert verdict.status == "failed"
    assert SECRET not in verdict.message
