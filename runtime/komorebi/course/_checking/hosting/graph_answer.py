"""A Python answer that builds a graph. Its process cannot import us, so we repeat its calls."""

from pathlib import Path
from typing import Any

from komorebi.course._checking.hosting import graph_recorder
from komorebi.course._checking.python_answer import call_answer
from komorebi.course._errors import AnswerFailed
from komorebi.engines._races import bindings_of, first_race
from komorebi.engines.graph import CpuNode, Graph, Node, Register

_MOST_CALLS = 10_000


def build_graph(answer: Path, function: str, graph: Graph) -> dict[str, Register]:
    [calls] = call_answer(answer, function, [()], Path(graph_recorder.__file__).read_text("utf-8"))
    made: list[Any] = [graph]

    def real(value: Any) -> Any:
        if isinstance(value, dict):
            return made[value["made"]]
        return [real(item) for item in value] if isinstance(value, list) else value

    line = 1
    lines: dict[Node, int] = {}  # where each node was made
    try:
        if len(calls) > _MOST_CALLS:
            raise ValueError(f"a graph cannot take more than {_MOST_CALLS:,} calls")
        for call in calls:
            line, number, name, args, named = call
            member = _member(made[number], name)
            result = member if name == "again" else member(*real(args), **dict(real(named)))
            made += result if isinstance(result, tuple) else [result]
            if isinstance(result, Node):
                lines.setdefault(result, line)
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise AnswerFailed(f"{answer.name}:{line}: {error}") from None
    bindings = bindings_of(graph)
    if race := first_race(graph):
        first, second, register = race
        names = {bound: f"`{name}`" for name, bound in bindings.items()}
        name = names.get(Register(register), f"register {register:d}")
        raise AnswerFailed(
            f"{answer.name}:{lines.get(second, 1)}: this node and the one on line "
            f"{lines.get(first, 1)} both use {name}, and at least one changes it. "
            "Neither comes `after` the other, so either may be first."
        )
    return bindings


def _member(owner: object, name: object) -> Any:
    """The answer chooses the name, so it gets nothing but the public calls of these two classes."""
    if (
        not isinstance(owner, Graph | CpuNode)
        or not isinstance(name, str)
        or name.startswith("_")
        or name not in vars(type(owner))
    ):
        raise ValueError(f"{owner!r} has no {name!r}")
    return getattr(owner, name)
