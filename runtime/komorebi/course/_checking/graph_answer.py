"""A Python answer that builds a graph. Its process cannot import us, so we repeat its calls."""

from pathlib import Path
from typing import Any

from komorebi.course._checking import graph_recorder
from komorebi.course._checking.python_answer import AnswerFailed, call_answer
from komorebi.engines.graph import CpuNode, Graph

_MOST_CALLS = 10_000


def build_graph(answer: Path, function: str, graph: Graph) -> None:
    [calls] = call_answer(answer, function, [()], Path(graph_recorder.__file__).read_text("utf-8"))
    made: list[Any] = [graph]

    def real(value: Any) -> Any:
        if isinstance(value, dict):
            return made[value["made"]]
        return [real(item) for item in value] if isinstance(value, list) else value

    line = 1
    try:
        if len(calls) > _MOST_CALLS:
            raise ValueError(f"a graph cannot take more than {_MOST_CALLS:,} calls")
        for call in calls:
            line, number, name, args, named = call
            member = _member(made[number], name)
            result = member if name == "again" else member(*real(args), **dict(real(named)))
            made += result if isinstance(result, tuple) else [result]
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise AnswerFailed(f"{answer.name}:{line}: {error}") from None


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
