"""A Python answer builds a graph by calls that are noted in its process and repeated in ours."""

import pytest

from komorebi.course._checking.check import check_answer
from komorebi.course.authoring import Exercise
from komorebi.engines.graph import Graph


@pytest.fixture
def build(tmp_path):
    starter = tmp_path / "starter.py"
    starter.write_text("def f(graph):\n    ...  # TODO\n")

    def run(*lines):
        graph = Graph()

        def check(trial):
            if "0 nodes" in repr(graph):
                trial.build_graph("f", graph)

        exercise = Exercise(
            id="90.1", title="", file_name="f.py", starter=starter, solution=starter, check=check
        )
        return check_answer(exercise, "\n    ".join(["def f(graph):", *lines])), graph

    return run


def test_the_calls_reach_the_real_graph(build):
    verdict, graph = build(
        "a, b = graph.bindings('a', 'b')",
        "[c] = graph.registers(n=1)",
        "node = graph.command(1, group=(0, a), args=[b, 7], result=c)",
        "graph.cpu(after=[node]).add(c, a, b).mov(graph.again, c)",
    )
    assert verdict.status == "passed", verdict.message
    assert repr(graph) == "<Graph of 2 nodes and 4 registers>"


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("graph.comand(1)", "has no 'comand'"),
        ("graph._add(1)", "has no '_add'"),
        ("graph.registers(17)", "16 registers"),
        ("graph.cpu().mov(graph.again, 3)", "must be a register"),
        ("graph.register().to_bytes(4)", "has no 'to_bytes'"),
    ],
)
def test_a_wrong_call_fails_at_its_line(build, line, says):
    verdict, _ = build("pass", line)
    assert verdict.status == "failed"
    assert "f.py:4: " in verdict.message  # the cell's first line is its magic
    assert says in verdict.message
