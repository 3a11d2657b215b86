"""Building graphs, and executing them from the host."""

import numpy as np
import pytest

import komorebi as km
from komorebi.engines.graph import Graph
from support.talking import SEEDS, relax_program, relaxed

ECHO, HANG = 3, 4  # the first gives a0 + a1 * its cores, after a2 cycles
TOP = 2**32 - 1


@pytest.fixture
def run(session):
    return session.load(relax_program())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_graph_iterates_until_convergence(session, seed):
    costs = np.random.default_rng(3).integers(1, 9, 30)
    expected = start = np.where(np.isin(np.arange(30), (4, 21)), 0, 10_000)
    before, rounds = None, 0
    while not np.array_equal(before, expected):
        before, rounds = expected, rounds + 1
        padded = np.pad(before, 1, constant_values=10_000)
        expected = np.minimum(before, np.minimum(padded[:-2], padded[2:]) + costs)

    distances, result = relaxed(session, start, costs, seed=seed)
    np.testing.assert_array_equal(distances, expected)
    assert (result.status, result.error, result.runs) == ("ended", None, rounds)
    assert result.registers[2] == expected.sum()
    assert len(result.commands) == len(result.events) == 2 * rounds


def test_registers_are_numbered_in_order_of_creation(run):
    graph = Graph()
    made = [graph.reg(), graph.const(7), graph.bindings("n"), graph.again, *graph.regs(2)]
    assert (graph.const(7), graph.again) == (1, 3)
    assert [register.index for register in made] == list(range(6))
    assert run.run_hostfed(graph, {"n": 9}).regs == [0, 7, 9] + [0] * 13
    graph.registers(10)
    with pytest.raises(ValueError, match="16 registers"):
        graph.register()


@pytest.mark.parametrize(
    ("operation", "a", "b", "expected"),
    [
        ("add", TOP, 2, 1),
        ("sub", 1, 2, TOP),
        ("mul", 2**16, 2**16 + 3, 3 << 16),
        ("and_", 12, 10, 8),
        ("mod", TOP, 10, 5),
        ("lt", 1, TOP, 1),
        ("lt", 2, 2, 0),
        ("ge", 2, 2, 1),
        ("ge", 1, TOP, 0),
        ("addi", 5, -6, TOP),
        ("shr", TOP, 60, 15),
    ],
)
def test_arithmetic_is_unsigned_and_wraps(run, operation, a, b, expected):
    graph = Graph()
    out = graph.register()
    second = b if operation in ("addi", "shr") else graph.const(b)
    getattr(graph.cpu(), operation)(out, graph.const(a), second)
    assert run.run_hostfed(graph).registers[out] == expected


def test_jumps_make_loops_and_branches(run):
    graph = Graph()
    n = graph.bindings("n")
    steps, odd, one = *graph.registers(2), graph.const(1)
    collatz = graph.cpu()
    end, triple = collatz.forward(), collatz.forward()
    top = collatz.label()
    collatz.jeq(n, one, end).addi(steps, steps, 1).and_(odd, n, one).jnz(odd, triple)
    collatz.shr(n, n, 1).jmp(top)
    collatz.bind(triple).mul(n, n, graph.const(3)).addi(n, n, 1).jlt(one, n, top)
    collatz.bind(end).set(odd, 42)
    for _ in range(2):
        assert run.run_hostfed(graph, {"n": 27}).registers[:3] == [1, 111, 42]


def test_independent_commands_overlap_and_results_flow_on(run):
    graph = Graph()
    a, b, c, zero = graph.registers(4)
    left = graph.command(ECHO, count=5, args=[1, 2, 50_000], result=a)
    right = graph.command(ECHO, count=3, args=[0, 1, 50_000], result=b)
    skipped = graph.command(HANG, group=(0, 1), skip_if_zero=zero)
    both = graph.join(after=[left, right, skipped])
    graph.command(ECHO, group=(a, b), args=[a, b], after=[both], result=c)
    result = run.run_hostfed(graph)
    assert result.registers[:3] == [11, 3, 20]
    assert [sent.group for sent in result.commands] == [(0, 5), (5, 3), (11, 3)]
    first, second, last = (sent.handle for sent in result.commands)
    assert run.trace().lead(first, second) > 0 > run.trace().lead(second, last)


def test_more_placed_commands_than_the_dispatcher_queues(run):
    graph = Graph()
    for _ in range(256):
        graph.command(ECHO, count=120)
    assert len(run.run_hostfed(graph).events) == 256
    with pytest.raises(ValueError, match="256 nodes"):
        graph.join()


def endless(graph):
    node = graph.cpu()
    return node.jmp(node.label())


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (endless, 6),
        (lambda graph: graph.cpu().mod(graph.reg(), graph.const(1), graph.reg()), 7),
        (lambda graph: graph.command(HANG, group=(0, 1)), 8),
        (lambda graph: graph.command(ECHO, group=(0, 1), args=[0, 0, 200_000]), 8),
        (lambda graph: graph.command(ECHO, count=graph.const(121)), 9),
        (lambda graph: graph.command(ECHO, count=graph.reg()), 9),
        (lambda graph: graph.command(ECHO, group=(0, graph.reg())), 11),
        (lambda graph: graph.command(ECHO, group=(graph.const(119), 2)), 11),
    ],
)
def test_errors_are_returned_with_their_node(run, build, reason):
    graph = Graph(deadline_microseconds=100)
    graph.join()
    failing = build(graph)
    later = graph.register()
    graph.cpu(after=[failing]).set(later, 1)
    result = run.run_hostfed(graph)
    assert (result.status, result.error.reason, result.error.node) == ("error", reason, 1)
    assert result.registers[later] == 0


def test_again_may_not_outlast_max_runs_or_the_timeout(run):
    graph = Graph(max_runs=5)
    graph.cpu().addi(graph.again, graph.again, 1)
    result = run.run_hostfed(graph)
    assert (result.error, result.runs, result.registers[0]) == ((14, 0xFFFF), 5, 5)
    graph.max_runs = TOP
    with pytest.raises(km.WaitTimeout):
        run.run_hostfed(graph, timeout=0.01)


def with_unplaced_label(graph, run):
    node = graph.cpu()
    node.jmp(node.forward())
    run.run_hostfed(graph)


@pytest.mark.parametrize(
    ("misuse", "error", "says"),
    [
        (lambda g, run: Graph(max_runs=0), ValueError, "max_runs"),
        (lambda g, run: Graph(deadline_microseconds=-1), ValueError, "deadline"),
        (lambda g, run: g.bindings("a", "a"), ValueError, "already"),
        (lambda g, run: g.command(0, count=1), ValueError, "1 to 239"),
        (lambda g, run: g.command("echo", count=1), ValueError, "program.handler"),
        (lambda g, run: g.command(1), ValueError, "exactly one"),
        (lambda g, run: g.command(1, (0, 1), 1), ValueError, "exactly one"),
        (lambda g, run: g.command(1, count=1, args=range(11)), ValueError, "at most 10"),
        (lambda g, run: g.command(1, count=1, args=g.regs(5)), ValueError, "at most four"),
        (lambda g, run: [g.command(1, count=1, args=[n]) for n in range(65)], ValueError, "64"),
        (lambda g, run: g.join([g.join() for _ in range(5)]), ValueError, "at most four"),
        (lambda g, run: g.join([g.join()] * 2), ValueError, "twice"),
        (lambda g, run: g.join([Graph().join()]), TypeError, "this graph"),
        (lambda g, run: g.cpu().mov(g.reg(), 1), TypeError, "must be a register"),
        (lambda g, run: g.cpu().mov(g.reg(), Graph().reg()), TypeError, "another graph"),
        (lambda g, run: g.cpu().set(g.reg(), g.reg()), TypeError, "is a register"),
        (lambda g, run: (g.cpu(), run.run_hostfed(g)), ValueError, "no operation"),
        (with_unplaced_label, ValueError, "never placed"),
        (lambda g, run: (g.bindings("n"), run.run_hostfed(g)), ValueError, "lacks a value"),
        (lambda g, run: run.run_hostfed(g, {"n": 1}), ValueError, "no binding 'n'"),
    ],
)
def test_misuse_is_refused(run, misuse, error, says):
    with pytest.raises(error, match=says):
        misuse(Graph(), run)
