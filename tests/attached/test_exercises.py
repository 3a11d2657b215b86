"""Each exercise's solution, built by Tenstorrent's compiler and run on the attached card.

Its check runs on the virtual card. The attached card then gets the same tensors, programs and
commands, and must give the same results and bytes. What else the check judges plays no part.
"""

import os
import shutil
from contextlib import nullcontext

import pytest
from attached.replay import Replay, noting

from komorebi._attached import kernels
from komorebi.course._checking.answer_files import as_cell
from komorebi.course._checking.catalogue import exercises, problems
from komorebi.course._checking.check import files_in
from komorebi.course._checking.exercise import solution_of, supplied
from komorebi.course._checking.problem import MEDALS
from komorebi.course._checking.trial import judge
from support.attached import needs_card
from support.bench import Bench

SIMULATOR_SECONDS = 900
NOT_COMPARED = {
    "10.3": "its kernel is meant to hang and to fault",
    "14.3": "it records which cores its queued commands got, and that follows the card's timing",
    "22.3": "it takes exp in float32, whose last bits the virtual card does not copy",
}
ANSWERS = {id: (one, solution_of(one)) for id, one in exercises().items()} | {
    f"{id} {medal}": (one, as_cell(reference.files, one.file_name))
    for id, one in problems().items()
    for medal, reference in zip(MEDALS, one.references, strict=True)
}


def calls_of(exercise, answer, scratch):
    (folder := scratch / "answer").mkdir()
    for name, source in supplied(exercise).items():
        shutil.copy(source, folder / name)
    # Not confined, as an answer is: that forbids `asm`, which tt-metal's firmware goes on to use.
    for file in files_in(exercise, answer):
        (folder / file.name).write_text(file.source)
    with noting(scratch) as calls:
        assert judge(exercise.check, folder / exercise.file_name, seed=1) is None
    return calls


@needs_card
@pytest.mark.parametrize(("exercise", "answer"), ANSWERS.values(), ids=list(ANSWERS))
def test_a_solution_gives_the_virtual_cards_results(exercise, answer, tmp_path, monkeypatch):
    if "rsqrt_tile(" in answer and "TT_METAL_SIMULATOR" in os.environ:
        pytest.skip("ttsim 1.10.0 lacks an instruction of ttnn 0.81.1's rsqrt")
    monkeypatch.setattr(kernels, "WALL_GRACE_SECONDS", SIMULATOR_SECONDS)
    if exercise.id in NOT_COMPARED:
        pytest.skip(NOT_COMPARED[exercise.id])
    calls = calls_of(exercise, answer, tmp_path)
    programs = [part.program for call in calls if call.name == "load" for part in call.arguments[0]]
    if not programs:
        pytest.skip("it runs no kernel")
    if any(program.threads for program in programs):
        pytest.skip("it needs an X280 thread, which tt-metal cannot start")
    replay = Replay()
    replay.play(calls)
    assert replay.compared


@pytest.mark.parametrize(
    ("writer", "complaint"),
    [
        ("writer.result(1005);", None),
        ("writer.result(5);", "the result of command 1"),
        (
            """writer.result(1005);
            noc_async_write(get_semaphore(0), target.get_noc_addr(0), 4);
            noc_async_write_barrier();""",
            "by page and byte",
        ),
    ],
)
def test_a_replay_notices_a_difference(pretence, tmp_path, writer, complaint):
    """The stand-in for ttnn runs no kernel, and answers 1000 + a0."""
    (folder := tmp_path / "kernels").mkdir()
    with noting(tmp_path) as calls, (bench := Bench(folder)).session:
        bench.command(words=[5], writer=writer, semaphores=[9])
        bench.target.read()
    with pytest.raises(AssertionError, match=complaint) if complaint else nullcontext():
        Replay().play(calls)
