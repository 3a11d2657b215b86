"""Nodes of a graph that share a register with no `after` between them.

One execution cannot show this: the nodes may well happen to run in the order that was meant.
"""

from dataclasses import dataclass, field
from itertools import combinations

from komorebi.engines.graph import CpuNode, Graph, Node, Register


@dataclass
class _Use:
    reads: set[int] = field(default_factory=set)  # what the node has not itself written first
    writes: set[int] = field(default_factory=set)
    # Additions to a total may come in any order, as a cpu node is never interrupted.
    only_adds_to: set[int] = field(default_factory=set)


def bindings_of(graph: Graph) -> dict[str, Register]:
    return dict(graph._named)


def first_race(graph: Graph) -> tuple[Node, Node, int] | None:
    """Two such nodes, in order of creation, and the register."""
    uses = list(map(_use, graph._nodes))
    matter = set(graph._named.values()).union(*(use.reads for use in uses))
    if graph._again is not None:
        matter.add(graph._again)
    before: list[set[int]] = []
    for node in graph._nodes:
        before.append(set(node._after).union(*(before[index] for index in node._after)))
    for first, second in combinations(graph._nodes, 2):
        # Guards may be the two arms of a choice.
        if first.index in before[second.index] or None not in (first._guard, second._guard):
            continue
        one, other = uses[first.index], uses[second.index]
        shared = one.writes & (other.reads | other.writes) | other.writes & one.reads
        if racing := (shared & matter) - (one.only_adds_to & other.only_adds_to):
            return first, second, min(racing)
    return None


def _use(node: Node) -> _Use:
    use = _Use(reads=_registers(node._guard), writes=_registers(node._result))
    if command := node._command:
        use.reads |= _registers(command.first, command.count, *command.args)
    added, otherwise = set(), set(use.reads)
    for name, target, operands in node._operations if isinstance(node, CpuNode) else ():
        read, written = _registers(*operands), _registers(target)
        use.reads |= read - use.writes
        use.writes |= written
        total = written & read if name == "add" and len(set(map(repr, operands))) > 1 else set()
        added |= total
        otherwise |= (read | written) - total
    use.only_adds_to = added - otherwise
    return use


def _registers(*values: object) -> set[int]:
    return {value for value in values if isinstance(value, Register)}
