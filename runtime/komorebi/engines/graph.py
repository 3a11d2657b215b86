"""Graphs of commands, with sixteen registers that steer them. `Run.run_hostfed` executes one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from komorebi._base import arguments, chip
from komorebi._base.arguments import LARGEST_WORD, WrongKind, shown
from komorebi._base.event import Event
from komorebi.layout import Group

__all__ = ["CpuNode", "Graph", "GraphError", "GraphResult", "Label", "Node", "Register", "Sent"]

_REGISTERS = 16
_MOST_NODES = 256  # with four predecessors each, that is the limit of 1,024 edges too
_MOST_PREDECESSORS = 4
_MOST_COMMANDS = 64
_MOST_REGISTER_ARGUMENTS = 4


class Register(int):
    """One of a graph's 32-bit words. As a number it is its place in `GraphResult.registers`."""

    _graph: "Graph"

    @property
    def index(self) -> int:
        """That place, as a plain number."""
        return int(self)

    def __repr__(self) -> str:
        return f"r{int(self)}"


class Node:
    """A step of a graph. Its `index` counts from 0, in order of creation."""

    def __init__(self, graph: "Graph", after: object, skip_if_zero: object) -> None:
        self._graph = graph
        self._after = graph._predecessors(after)
        self._guard = None if skip_if_zero is None else graph._own(skip_if_zero, "skip_if_zero")
        self._command: _Command | None = None
        self._result: Register | None = None
        self.index = len(graph._nodes)

    def __index__(self) -> int:
        return self.index

    def __repr__(self) -> str:
        return f"<node {self.index}>"


class Label:
    """A place among the operations of one `cpu` node."""

    def __init__(self, node: "CpuNode") -> None:
        self._node = node
        self._position: int | None = None


class _Operation(NamedTuple):
    name: str
    target: Register | Label
    operands: tuple[int, ...]  # registers and plain numbers


class CpuNode(Node):
    """Arithmetic on registers, in call order. The destination comes first, and all of it wraps.

    Each operation returns the node, so that calls can be chained.
    """

    def __init__(self, graph: "Graph", after: object, skip_if_zero: object) -> None:
        super().__init__(graph, after, skip_if_zero)
        self._operations: list[_Operation] = []

    def set(self, d: Register, value: int) -> Self:
        """`d = value`"""
        return self._assign("mov", d, number=value)

    def mov(self, d: Register, a: Register) -> Self:
        """`d = a`"""
        return self._assign("mov", d, a)

    def add(self, d: Register, a: Register, b: Register) -> Self:
        """`d = a + b`"""
        return self._assign("add", d, a, b)

    def addi(self, d: Register, a: Register, value: int) -> Self:
        """`d = a + value`"""
        return self._assign("add", d, a, number=value)

    def sub(self, d: Register, a: Register, b: Register) -> Self:
        """`d = a - b`"""
        return self._assign("sub", d, a, b)

    def mul(self, d: Register, a: Register, b: Register) -> Self:
        """`d = a * b`"""
        return self._assign("mul", d, a, b)

    def and_(self, d: Register, a: Register, b: Register) -> Self:
        """`d = a & b`"""
        return self._assign("and", d, a, b)

    def mod(self, d: Register, a: Register, b: Register) -> Self:
        """`d = a % b`"""
        return self._assign("mod", d, a, b)

    def shr(self, d: Register, a: Register, amount: int | Register) -> Self:
        """Shifts right by `amount & 31`."""
        if isinstance(amount, Register):
            return self._assign("shr", d, a, amount)
        return self._assign("shr", d, a, number=amount)

    def lt(self, d: Register, a: Register, b: Register) -> Self:
        """`d = a < b`, as 1 or 0. Comparisons are unsigned."""
        return self._assign("lt", d, a, b)

    def ge(self, d: Register, a: Register, b: Register) -> Self:
        """`d = a >= b`, as 1 or 0."""
        return self._assign("ge", d, a, b)

    def jmp(self, label: Label) -> Self:
        """Go on at the label."""
        return self._jump("always", label)

    def jlt(self, a: Register, b: Register, label: Label) -> Self:
        """Go on at the label if `a < b`."""
        return self._jump("lt", label, a, b)

    def jeq(self, a: Register, b: Register, label: Label) -> Self:
        """Go on at the label if `a == b`."""
        return self._jump("eq", label, a, b)

    def jnz(self, a: Register, label: Label) -> Self:
        """Go on at the label if `a` is not 0."""
        return self._jump("mov", label, a)

    def label(self) -> Label:
        """Marks the place of the next operation."""
        label = self.forward()
        self.bind(label)
        return label

    def forward(self) -> Label:
        """A label that `bind` places later."""
        return Label(self)

    def bind(self, label: Label) -> Self:
        """Place a label from `forward` at the next operation."""
        if self._own(label)._position is not None:
            raise ValueError("this label has been placed already")
        label._position = len(self._operations)
        return self

    def _own(self, label: object) -> Label:
        if not isinstance(label, Label) or label._node is not self:
            raise WrongKind(f"expected a label from this node's label() or forward(), not {label}")
        return label

    def _assign(self, name: str, d: object, *sources: object, **plain: object) -> Self:
        target = self._graph._own(d, "the destination")
        operands = [self._graph._own(source, "an operand") for source in sources]
        numbers = [_word(value, "the value") for value in plain.values()]
        self._operations.append(_Operation(name, target, (*operands, *numbers)))
        return self

    def _jump(self, test: str, label: object, *sources: object) -> Self:
        operands = tuple(self._graph._own(source, "an operand") for source in sources)
        self._operations.append(_Operation(test, self._own(label), operands))
        return self


@dataclass(frozen=True)
class _Command:
    handler: int
    first: int | None  # none if the runtime places it
    count: int
    args: tuple[int, ...]
    exclusive: bool
    wants_result: bool


class Graph:
    """Commands and arithmetic, each after its predecessors. Building one needs no card.

    An execution has up to `max_runs` rounds, and a `cpu` node up to `step_limit` operations each
    time that it runs. `deadline_microseconds` is card time for each command; 0 leaves only the
    run's. `req` and `keep` are for a dispatcher that holds graphs, and `run_hostfed` needs neither.
    """

    def __init__(
        self,
        deadline_microseconds: int = 0,
        max_runs: int = 1,
        step_limit: int = 4096,
        req: int = 1,
        keep: bool = False,
    ) -> None:
        self.deadline_microseconds = arguments.whole(
            deadline_microseconds, "deadline_microseconds", 0, LARGEST_WORD
        )
        self.max_runs = arguments.whole(max_runs, "max_runs", 1, LARGEST_WORD)
        self.step_limit = arguments.whole(step_limit, "step_limit", 1, LARGEST_WORD)
        self.req = arguments.whole(req, "req", 0, LARGEST_WORD)
        self.keep = arguments.flag(keep, "keep")
        self._registers = 0
        self._named: dict[str, Register] = {}
        self._constants: dict[int, Register] = {}
        self._again: Register | None = None
        self._nodes: list[Node] = []
        self._commands: set[str] = set()

    def register(self) -> Register:
        """A register that is 0 at the start of each execution."""
        return self.registers(1)[0]

    def registers(self, n: int) -> tuple[Register, ...]:
        """A tuple of `n` new registers."""
        first, count = self._registers, arguments.whole(n, "n", 0)
        if first + count > _REGISTERS:
            raise ValueError(
                f"a graph has {_REGISTERS} registers, and this needs {first + count}; "
                "bindings, constants and `again` count too"
            )
        self._registers += count
        made = tuple(map(Register, range(first, first + count)))
        for register in made:
            register._graph = self
        return made

    reg = register
    regs = registers

    def bindings(self, *names: str) -> Any:
        """Registers that `run_hostfed` sets by name: one for one name, a tuple for several."""
        for position, name in enumerate(names):
            if not isinstance(name, str):
                raise WrongKind(f"a binding's name must be a string, not {shown(name)}")
            if name in self._named or name in names[:position]:
                raise ValueError(f"the graph has a binding {name!r} already")
        made = self.registers(len(names))
        self._named.update(zip(names, made, strict=True))
        return made[0] if len(made) == 1 else made

    def const(self, value: int) -> Register:
        """A register that starts with this value. Equal values share one."""
        word = _word(value, "a constant")
        if word not in self._constants:
            self._constants[word] = self.register()
        return self._constants[word]

    @property
    def again(self) -> Register:
        """If it is not 0 when a round ends, another starts, with the registers as they are."""
        if self._again is None:
            self._again = self.register()
        return self._again

    def command(
        self,
        handler: int,
        group: tuple[int, int] | Group | None = None,
        count: int | None = None,
        args: Iterable[int] = (),
        after: Iterable[Node] | Node = (),
        result: Register | None = None,
        exclusive: bool = False,
        skip_if_zero: Register | None = None,
    ) -> Node:
        """A command for `group=(first, count)`, or for any `count` free cores.

        Those numbers, and up to four of `args`, may be registers, which are read at submission.
        `result` receives the leader's result word.
        """
        if isinstance(handler, str):
            raise WrongKind(f"a graph needs a handler's number: pass program.handler({handler!r})")
        number = arguments.whole(handler, "handler", 1, chip.LAST_HANDLER)
        first, size = self._placement(group, count)
        words = arguments.listed(args, "args", "numbers and registers")
        checked = arguments.words(words, "args", chip.COMMAND_WORDS)
        held = [position for position, word in enumerate(words) if isinstance(word, Register)]
        if len(held) > _MOST_REGISTER_ARGUMENTS:
            raise ValueError(f"at most four of args can be registers, not {len(held)}")
        for position in held:
            checked[position] = self._own(words[position], f"args[{position}]")

        node = Node(self, after, skip_if_zero)
        node._result = None if result is None else self._own(result, "result")
        exclusive = arguments.flag(exclusive, "exclusive")
        node._command = _Command(number, first, size, tuple(checked), exclusive, result is not None)
        described = repr(node._command)  # which, unlike ==, tells a register from its number
        if described not in self._commands and len(self._commands) == _MOST_COMMANDS:
            raise ValueError(
                f"a graph has at most {_MOST_COMMANDS} distinct commands; let registers carry what "
                "differs between them"
            )
        self._add(node)
        self._commands.add(described)
        return node

    def cpu(
        self, after: Iterable[Node] | Node = (), skip_if_zero: Register | None = None
    ) -> CpuNode:
        """A node for arithmetic. Give it at least one operation."""
        node = CpuNode(self, after, skip_if_zero)
        self._add(node)
        return node

    def join(self, after: Iterable[Node] | Node = (), skip_if_zero: Register | None = None) -> Node:
        """A node without work, by which another can wait for more than four."""
        node = Node(self, after, skip_if_zero)
        self._add(node)
        return node

    def __repr__(self) -> str:
        return f"<Graph of {len(self._nodes)} nodes and {self._registers} registers>"

    def _add(self, node: Node) -> None:
        if len(self._nodes) == _MOST_NODES:
            raise ValueError(f"a graph has at most {_MOST_NODES} nodes; use `again` to repeat some")
        self._nodes.append(node)

    def _own(self, register: object, name: str) -> Register:
        if not isinstance(register, Register):
            raise WrongKind(
                f"{name} must be a register, not {shown(register)}; "
                "graph.const makes one of a number"
            )
        if register._graph is not self:
            raise WrongKind(f"{name} is a register of another graph")
        return register

    def _placement(self, group: object, count: object) -> tuple[int | None, int]:
        def checked(value: object, name: str) -> int:
            if isinstance(value, Register):
                return self._own(value, name)
            return arguments.whole(value, name, 0, LARGEST_WORD)

        if (group is None) == (count is None):
            raise ValueError("give a command exactly one of group=(first, count) and count")
        if group is None:
            return None, checked(count, "count")
        if isinstance(group, Group):
            return group.first, group.count
        pair = arguments.listed(group, "group", "two numbers or registers, (first, count)")
        if len(pair) != 2:
            raise ValueError(f"group must be (first, count), not {shown(group)}")
        return checked(pair[0], "a group's first core"), checked(pair[1], "a group's count")

    def _predecessors(self, after: object) -> tuple[int, ...]:
        nodes = [after] if isinstance(after, Node) else arguments.listed(after, "after", "nodes")
        for node in nodes:
            if not isinstance(node, Node) or node._graph is not self:
                raise TypeError(f"after must hold nodes of this graph, and {shown(node)} is none")
        if len(set(nodes)) < len(nodes):
            raise ValueError(f"after names a node twice: {nodes}")
        if len(nodes) > _MOST_PREDECESSORS:
            raise ValueError(f"after holds at most four nodes, not {len(nodes)}; use graph.join")
        return tuple(node.index for node in nodes)


class GraphError(NamedTuple):
    """Why an execution stopped early."""

    reason: int
    """A code, which `message` puts in words."""
    node: int
    """The index of the node at fault, or 0xFFFF if none is."""

    @property
    def message(self) -> str:
        """The reason in words."""
        return {
            6: "a cpu node passed the step limit",
            7: "mod by zero",
            8: "a command missed its deadline",
            9: "a command cannot be placed on that many cores",
            11: "a command's group is empty, too small or off the grid",
            14: "`again` was still set after max_runs rounds",
        }[self.reason]


class Sent(NamedTuple):
    """A command as it was submitted."""

    round: int
    """The round that sent it, counted from 0."""
    node: int
    """Its node's index."""
    handle: int
    """What `submit` returned."""
    handler: int
    """Its handler's number."""
    group: tuple[int, int]
    """`(first, count)`. `first` is 0 where the run chose the cores."""
    args: tuple[int, ...]
    """Its arguments, with registers replaced by their values."""


@dataclass(frozen=True)
class GraphResult:
    """What `Run.run_hostfed` returns.

    `status` is `"ended"`, or `"error"` with a `GraphError` in `error`. `registers` has the last
    values, and `runs` counts the rounds, the last included. `commands` has a `Sent` for each
    command, and `events` their events.
    """

    status: str
    error: GraphError | None
    registers: list[int]
    runs: int
    commands: list[Sent]
    events: list[Event]

    @property
    def regs(self) -> list[int]:
        """Another name for `registers`."""
        return self.registers

    def __repr__(self) -> str:
        why = f", {self.error}: {self.error.message}" if self.error else ""
        return f"<GraphResult {self.status}{why}; runs={self.runs}, registers={self.registers}>"


def _word(value: object, name: str) -> int:
    """A negative number wraps."""
    if isinstance(value, Register):
        raise WrongKind(f"{name} must be a number, and {value!r} is a register")
    return arguments.whole(value, name, -(2**31), LARGEST_WORD) & LARGEST_WORD
