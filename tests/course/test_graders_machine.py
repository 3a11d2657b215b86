"""What goes wrong on the grader's machine costs no mark, and leaves nothing running."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from komorebi.course._checking import python_answer, python_process, trial
from komorebi.course._checking.catalogue import exercises
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of
from support.course import KMR, solved, write_notebook

# It never finishes compiling.
DOUBLING = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
ENDLESS = f"%%exercise 16.1\n#define M0\n{DOUBLING}int x[] = {{M60}};"
SLEEPS = "%%exercise 14.2\nimport subprocess\nsubprocess.run(['/bin/sleep', '900'])"
NAP = "import time; time.sleep(900)"
GRADESCOPE = ["work.ipynb", "--lessons", "14.2", "--gradescope", "results.json"]


def until(found, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def grading(cell, program):
    """Yields a running `kmr grade`, and its descendant of that name."""

    def descendant():
        assert grader.poll() is None
        try:
            return next((one for one in grader.children(True) if one.name() == program), None)
        except psutil.NoSuchProcess:
            return None

    write_notebook(Path("work.ipynb"), cell)
    command = [KMR, "grade", "work.ipynb", "--lessons", cell.split()[1], "--json", "grades.json"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as grader:
        try:
            yield grader, until(descendant)
        finally:
            if grader.poll() is None:
                grader.kill()


def submission():
    return json.loads(Path("grades.json").read_text())["submissions"][0]


@pytest.fixture
def refused_bwrap(kmr, monkeypatch):
    broken = Path("bwrap").resolve()
    broken.write_text("#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2\nexit 1\n")
    broken.chmod(0o755)
    monkeypatch.setenv("PATH", str(broken.parent), prepend=":")


@pytest.mark.usefixtures("kmr")
def test_a_killed_compiler_is_an_error_with_a_note():
    with grading(ENDLESS, "zig") as (grader, compiler):
        compiler.kill()
        grader.wait(120)
    [exercise] = submission()["exercises"]
    assert (exercise["status"], "was killed" in exercise["message"]) == ("error", True)
    assert "grade it again" in submission()["notes"][0]


@pytest.mark.usefixtures("kmr")
def test_so_is_one_that_the_machine_limits():
    write_notebook(Path("work.ipynb"), ENDLESS)
    command = f'ulimit -S -t 4; exec "{KMR}" grade work.ipynb --lessons 16.1 --json grades.json'
    subprocess.run(command, shell=True)
    [exercise] = submission()["exercises"]
    assert (exercise["status"], "`ulimit -t`" in exercise["message"]) == ("error", True)


@pytest.mark.usefixtures("kmr")
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_so_is_a_killed_python_answer(how):
    cell = "%%exercise 14.2\nimport ctypes, time\nctypes.CDLL(None).prctl(15, b'answer')\n"
    with grading(cell + "time.sleep(900)", "answer") as (grader, answer):
        answer.send_signal(how)
        grader.wait(120)
    [exercise] = submission()["exercises"]
    assert (exercise["status"], how.name in exercise["message"]) == ("error", True)
    assert "grade it again" in submission()["notes"][0]


@pytest.mark.parametrize(
    ("answer", "status"),
    [("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", "error"), (NAP, "failed")],
    ids=["held back", "asleep"],
)
def test_an_answer_that_gets_no_processor_is_not_one_that_sleeps(answer, status, monkeypatch):
    monkeypatch.setattr(python_answer, "WALL_SECONDS", 5)
    verdict = check_answer(exercises()["14.2"], answer)
    assert (verdict.status, "had not ended after 5" in verdict.message) == (status, True)
    assert ("grade it again" in verdict.note) == (status == "error")


def test_a_python_that_cannot_start_is_an_error(monkeypatch):
    monkeypatch.setitem(python_process._ENVIRONMENT, "PYTHONHASHSEED", "no number")
    verdict = check_answer(exercises()["14.2"], NAP)
    assert (verdict.status, "could not be started" in verdict.message) == ("error", True)


@pytest.mark.parametrize("id", ["6.2", "32.2"], ids=["kernel", "thread"])
def test_a_check_that_runs_out_of_the_hosts_time_is_an_error(id, monkeypatch):
    monkeypatch.setattr(trial, "HOST_PATIENCE", 1e-6)
    verdict = check_answer(exercises()[id], solution_of(exercises()[id]))
    assert (verdict.status, "grade it again" in verdict.note) == ("error", True), verdict.message


def test_a_source_cannot_pass_for_a_starved_compiler(grade):
    write_notebook(Path("work.ipynb"), "%%exercise 16.1\n#error LLVM ERROR: out of memory")
    [exercise] = grade("work.ipynb", "--lessons", "16.1").exercises().values()
    assert (exercise["status"], "reader.cpp:2" in exercise["message"]) == ("failed", True)


@pytest.mark.usefixtures("refused_bwrap")
@pytest.mark.parametrize(
    ("cell", "program", "how"),
    [
        (ENDLESS, "zig", signal.SIGKILL),
        (ENDLESS, "zig", signal.SIGINT),
        (SLEEPS, "sleep", signal.SIGTERM),
        (SLEEPS, "sleep", signal.SIGKILL),
    ],
    ids=range(4),
)
def test_killing_the_grader_ends_its_workers_and_their_children(cell, program, how):
    with grading(cell, program) as (grader, _):
        family = grader.children(recursive=True)
        grader.send_signal(how)
        assert len(family) >= 2
        # Sooner than the limits of an answer or a compiler would end them.
        until(lambda: not any(map(is_running, [grader, *family])), seconds=15)


def test_what_answers_print_stays_out_of_the_table(kmr):
    noisy = solved("16.1").replace(
        "void kernel_main() {",
        '#include "api/debug/dprint.h"\nvoid kernel_main() { DPRINT("chatter\\n");',
    )
    assert "chatter" in noisy
    write_notebook(Path("class/ann.ipynb"), noisy)
    command = [KMR, "grade", "--class", "class", "--lessons", "16.1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "chatter" in done.stdout + done.stderr) == (0, False)


def tell_the_user():
    """An answer that uses a module which was not loaded, and fails with its user's ids."""
    answer = "import fractions, os, numpy.polynomial\nassert 0, f'ids {os.getuid()} {os.getgid()}'"
    write_notebook(Path("work.ipynb"), f"%%exercise 14.2\n{answer}")
    return "ids 65534 65534" if os.geteuid() == 0 else f"ids {os.getuid()} "


@pytest.mark.usefixtures("refused_bwrap")
def test_gradescope_gives_up_root_and_says_why_there_is_no_sandbox(kmr):
    ids = tell_the_user()
    kmr("grade", *GRADESCOPE)
    results = json.loads(Path("results.json").read_text())
    assert ids in results["tests"][0]["output"]
    assert "without isolation" in results["output"]
    assert "(bwrap: No permissions to create a namespace)" in results["output"]

    write_notebook(Path("work.ipynb"), solved("14.2"))
    assert kmr("grade", *GRADESCOPE).code == 0
    assert kmr("grade", *GRADESCOPE, "--require-sandbox").code == 1
    [test] = json.loads(Path("results.json").read_text())["tests"]
    assert test["output"].startswith("could not be checked")
    assert "No permissions" in test["output"]


def test_it_gives_up_root_in_the_sandbox_too(kmr):
    if (
        not shutil.which("bwrap")
        or subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode
    ):
        pytest.skip("bubblewrap cannot run here")
    ids = tell_the_user()
    kmr("grade", *GRADESCOPE, "--require-sandbox")
    results = json.loads(Path("results.json").read_text())
    assert ids in results["tests"][0]["output"]
    assert "isolation" not in results["output"]
