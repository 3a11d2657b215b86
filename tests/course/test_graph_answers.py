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


@pytest.mark.parametrize(
    ("last", "races"),
    [
        ("graph.cpu().mov(b, a)", True),
        ("graph.cpu().set(b, 1)", True),
        ("graph.command(1, count=1, args=[b], after=[fetch])", True),
        ("graph.join(skip_if_zero=a)", True),
        ("graph.cpu(after=[fetch]).mul(b, b, a)", True),
        ("graph.cpu(after=[fetch]).add(b, b, b)", True),
        ("graph.cpu(after=[fetch]).add(b, a, b)", False),
        ("graph.cpu(after=[graph.join(add)]).mov(a, b)", False),
        ("graph.cpu().set(spare, 2).mov(graph.again, spare)", False),
    ],
)
def test_nodes_that_share_a_register_need_an_order(build, last, races):
    verdict, _ = build(
        "(a, b), spare = graph.bindings('a', 'b'), graph.register()",
        "fetch = graph.command(1, count=1, result=a)",
        "add = graph.cpu(after=[fetch]).mov(spare, a).add(b, b, spare)",
        last,
    )
    assert verdict.status == ("failed" if races else "passed"), verdict.message
    assert ("f.py:6: this node and the one on line" in verdict.message) == races
