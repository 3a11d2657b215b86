"""A Python answer runs in a child with limits, and only plain data comes back."""

import socket

import numpy as np
import pytest

from komorebi.course._checking import sandbox
from komorebi.course._checking.check import check_answer
from komorebi.course.authoring import Exercise


@pytest.fixture
def call(tmp_path):
    """Checks an answer by calling its `f` once. Returns the verdict and the result."""
    starter = tmp_path / "starter.py"
    starter.write_text("def f():\n    ...  # TODO\n")

    def run(answer, *arguments):
        results = []

        def check(trial):
            if not results:
                results.extend(trial.call_each("f", [arguments]))

        exercise = Exercise(
            id="90.1", title="", file_name="f.py", starter=starter, solution=starter, check=check
        )
        return check_answer(exercise, answer), *(results or [None])

    return run


@pytest.fixture
def sandboxed():
    if not sandbox.works():
        pytest.skip("bubblewrap cannot run here")


def test_plain_data_crosses_both_ways_whatever_is_printed(call):
    array = np.arange(6, dtype=np.float32).reshape(2, 3)
    plain = {1: (None, True), "array": [2**70, "é", float("inf")]}
    verdict, (got, transposed, total) = call(
        "def f(x, a):\n print('{}')\n return x, a.T, a.sum()", plain, array
    )
    assert verdict.status == "passed"
    assert (got, total) == (plain, 15)
    np.testing.assert_array_equal(transposed, array.T, strict=True)


@pytest.mark.parametrize(
    ("result", "comes_as"),
    [
        ("range(2)", [0, 1]),
        ("map(abs, [-1])", [1]),
        ("{1: 2}.values()", [2]),
        ("np.array([(1, 2.5)], 'i4,f4')", [(1, 2.5)]),
        ("__import__('decimal').Decimal('0.5')", 0.5),
    ],
)
def test_what_stands_for_a_list_or_a_number_becomes_one(call, result, comes_as):
    assert call(f"import numpy as np\ndef f(): return {result}")[1] == comes_as


def test_a_comment_is_no_attempt(call):
    assert call("\ndef f():\n    ...\n# hmm")[0].status == "not_attempted"


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ("def f():\n    return 1 / 0", 'File "f.py", line 3'),
        ("def f(:", "SyntaxError"),
        ("def g(): pass", "must define a function named f"),
        ("class Any:\n __eq__ = lambda *_: True\ndef f(): return Any()", "not plain data"),
        ("def f(): return {1, 2}", "a set is not plain data"),
        ("import sys; sys.exit(0)", "SystemExit"),
        ("import os; os._exit(0)", "without handing back"),
        ('import os; os.write(3, b\'{"results": [{"x": 1}]}\'); os._exit(0)', "without handing"),
        ("while True: pass", "processor time. Check what ends each loop"),
        ("while True: print('x' * 10000)", "File too large"),
        ("def f(): return 'x' * 2**25", "limit of 16 MiB"),
        ("x = bytearray(2**31)", "MemoryError"),
    ],
)
def test_a_misbehaving_answer_fails_and_says_why(call, answer, says):
    verdict, _ = call(answer)
    assert verdict.status == "failed"
    assert says in verdict.message


def test_the_graders_environment_is_not_passed_on(call, monkeypatch):
    monkeypatch.setenv("A_SECRET_OF_THE_TEST", "1")
    _, names = call("import os\ndef f(): return list(os.environ)")
    assert "A_SECRET_OF_THE_TEST" not in names


@pytest.mark.usefixtures("sandboxed")
@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("open(path)", "FileNotFoundError"),
        ("open('/mine', 'w')", "Read-only file system"),
        ("import komorebi", "ModuleNotFoundError"),
        ("import os; os.fork()", "PermissionError"),
        ("import socket; socket.create_connection(('127.0.0.1', port))", "ConnectionRefusedError"),
    ],
)
def test_the_sandbox_has_no_files_children_or_network(call, tmp_path, statement, error):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        verdict, _ = call(f"def f(path, port): {statement}", str(tmp_path / "starter.py"), port)
    assert verdict.status == "failed"
    assert error in verdict.message
