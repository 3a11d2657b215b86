"""Executing a graph from the host."""

import heapq
import operator
import time
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from komorebi._base import arguments, chip
from komorebi._base.event import Event
from komorebi._errors import CommandTimeout, WaitTimeout
from komorebi._tracing.trace import Trace
from komorebi.engines.graph import (
    _REGISTERS,
    CpuNode,
    Graph,
    GraphError,
    GraphResult,
    Label,
    Node,
    Register,
    Sent,
    _Command,
    _word,
)

_STEP_LIMIT, _MOD_BY_ZERO, _DEADLINE, _BAD_COUNT, _BAD_GROUP, _STILL_AGAIN = 6, 7, 8, 9, 11, 14
_NO_NODE = 0xFFFF

_ARITHMETIC: dict[str, Callable[..., int]] = {
    "always": lambda: 1,
    "mov": lambda a: a,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "mod": operator.mod,
    "shr": lambda a, amount: a >> (amount & 31),
    "lt": operator.lt,
    "ge": operator.ge,
    "eq": operator.eq,
}


class Commander(Protocol):
    """What a graph needs of a `Run`."""

    def submit(
        self,
        handler: int,
        group: tuple[int, int] | int,
        args: tuple[int, ...],
        exclusive: bool,
        result: bool,
        queued: bool,
    ) -> int: ...
    def wait_any(self, handles: list[int], timeout: float) -> Event: ...
    def debug(self, core: Any, cpu: Any, cluster: Any) -> object: ...
    def trace(self) -> Trace: ...


def execute(
    run: Commander, log: Callable[[str], object], graph: Graph, bindings: object, seconds: float
) -> GraphResult:
    if not isinstance(graph, Graph):
        raise arguments.WrongKind(f"expected a Graph, not {arguments.shown(graph)}")
    for node in graph._nodes:
        if isinstance(node, CpuNode):
            _require_complete(node)
    bound = arguments.mapping(bindings, "bindings", "values by name")
    return _Execution(run, log, graph, _first_values(graph, bound), seconds).result()


def _require_complete(node: CpuNode) -> None:
    if not node._operations:
        raise ValueError(f"cpu node {node.index} has no operation; graph.join() needs none")
    for _, target, _ in node._operations:
        if isinstance(target, Label) and target._position is None:
            raise ValueError(f"cpu node {node.index} jumps to a label that bind() never placed")


def _first_values(graph: Graph, bound: Mapping[str, object]) -> list[int]:
    if unknown := [name for name in bound if name not in graph._named]:
        raise ValueError(f"the graph has no binding {unknown[0]!r}; it has {list(graph._named)}")
    if missing := [name for name in graph._named if name not in bound]:
        raise ValueError(f"bindings lacks a value for {', '.join(map(repr, missing))}")
    values = [0] * _REGISTERS
    for value, register in graph._constants.items():
        values[register] = value
    for name, register in graph._named.items():
        values[register] = _word(bound[name], f"bindings[{name!r}]")
    return values


class _Execution:
    def __init__(
        self,
        run: Commander,
        log: Callable[[str], object],
        graph: Graph,
        values: list[int],
        seconds: float,
    ) -> None:
        self._run = run
        self._log = log
        self._graph = graph
        self._values = values
        self._seconds = seconds
        self._ends_at = time.monotonic() + seconds
        self._successors: list[list[int]] = [[] for _ in graph._nodes]
        for node in graph._nodes:
            for earlier in node._after:
                self._successors[earlier].append(node.index)
        self._rounds = 0
        self._error: GraphError | None = None
        self._in_flight: dict[int, int] = {}  # for each handle, its place in `_sent`
        self._sent: list[Sent] = []
        self._events: list[Event] = []

    def result(self) -> GraphResult:
        again = self._graph._again
        while True:
            self._run_round()
            self._rounds += 1
            if self._error or again is None or not self._values[again]:
                break
            if self._rounds == self._graph.max_runs:
                self._fail(_STILL_AGAIN, _NO_NODE)
                break
            self._check_time()
        status = "error" if self._error else "ended"
        return GraphResult(
            status, self._error, self._values, self._rounds, self._sent, self._events
        )

    def _run_round(self) -> None:
        """After an error nothing starts, and what is in flight is waited for."""
        nodes = self._graph._nodes
        awaited = [len(node._after) for node in nodes]
        ready = [node.index for node in nodes if not node._after]
        while (ready and not self._error) or self._in_flight:
            may_start = ready and not self._error and len(self._in_flight) < chip.MOST_UNPLACED
            done = self._start(nodes[heapq.heappop(ready)]) if may_start else self._collect()
            for later in self._successors[done.index] if done else ():
                awaited[later] -= 1
                if awaited[later] == 0:
                    heapq.heappush(ready, later)

    def _start(self, node: Node) -> Node | None:
        """The node, if that has finished it."""
        if node._guard is not None and self._values[node._guard] == 0:
            return node
        if node._command is not None:
            self._submit(node, node._command)
            return None
        if isinstance(node, CpuNode):
            self._calculate(node)
        return node

    def _value(self, operand: int) -> int:
        return self._values[operand] if isinstance(operand, Register) else operand

    def _calculate(self, node: CpuNode) -> None:
        position = steps = 0
        while position < len(node._operations):
            if steps == self._graph.step_limit:
                return self._fail(_STEP_LIMIT, node.index)
            name, target, operands = node._operations[position]
            position += 1
            steps += 1
            try:
                value = _ARITHMETIC[name](*map(self._value, operands)) & arguments.LARGEST_WORD
            except ZeroDivisionError:
                return self._fail(_MOD_BY_ZERO, node.index)
            if isinstance(target, Register):
                self._values[target] = value
            elif value and target._position is not None:
                position = target._position
                self._check_time()

    def _submit(self, node: Node, command: _Command) -> None:
        placed = command.first is None
        first = 0 if command.first is None else self._value(command.first)
        count = self._value(command.count)
        args = tuple(map(self._value, command.args))
        try:
            handle = self._run.submit(
                command.handler,
                count if placed else (first, count),
                args,
                exclusive=command.exclusive and not placed,  # its cores are free anyway
                result=command.wants_result,
                queued=placed,
            )
        except ValueError:  # all else was checked when the node was made
            return self._fail(_BAD_COUNT if placed else _BAD_GROUP, node.index)
        self._in_flight[handle] = len(self._sent)
        self._sent.append(
            Sent(self._rounds, node.index, handle, command.handler, (first, count), args)
        )

    def _collect(self) -> Node | None:
        try:
            event = self._run.wait_any(
                list(self._in_flight), max(0, self._ends_at - time.monotonic())
            )
        except WaitTimeout:
            raise self._out_of_time() from None
        except CommandTimeout as error:
            if error.handle not in self._in_flight:
                raise
            # The error is returned as a number, which must not hide why.
            self._log(f"CommandTimeout: {error}")
            self._fail(_DEADLINE, self._sent[self._in_flight[error.handle]].node)
            self._in_flight.clear()
            return None
        self._events.append(event)
        place = self._in_flight.pop(event.handle)
        sent = self._sent[place]
        self._sent[place] = sent._replace(group=(event.auxiliary, sent.group[1]))
        node = self._graph._nodes[sent.node]
        if 0 < self._graph.deadline_microseconds < event.microseconds:
            self._fail(_DEADLINE, node.index)
        elif node._result is not None and event.result is not None:
            self._values[node._result] = event.result
        return node

    def _fail(self, reason: int, node: int) -> None:
        self._error = self._error or GraphError(reason, node)

    def _check_time(self) -> None:
        if time.monotonic() > self._ends_at:
            raise self._out_of_time()

    def _out_of_time(self) -> WaitTimeout:
        return WaitTimeout(
            f"The graph was in round {self._rounds + 1} after {self._seconds:g} s of the host's "
            "time, and starts no more nodes. Pass a longer timeout.",
            pending=list(self._in_flight),
            _make_trace=self._run.trace,
            _debug=lambda core, cpu, cluster, _: self._run.debug(core, cpu, cluster),
        )
