"""Prints the modelled clock beside silicon: `python tests/benchmarks/timing.py [TOPIC ...]`.

Each `figures_TOPIC.py` here has `figures(session)`, which runs the programs behind its figures.
"""

import importlib
import statistics
import sys
from pathlib import Path

import komorebi as km

HERE = Path(__file__).parent
ONLY_BY_NAME = {"crowd"}  # too slow for every run of the tests


def measured(topics=()):
    sys.path[:0] = str(HERE), str(HERE.parent)
    for path in sorted(HERE.glob("figures_*.py")):
        topic = path.stem.removeprefix("figures_")
        if topic in topics if topics else topic not in ONLY_BY_NAME:
            with km.Session(backend="virtual") as session:
                yield from importlib.import_module(path.stem).figures(session)


def summary(figures, which):
    errors = [abs(figure.ratio - 1) for figure in figures]
    return (
        f"{len(errors)} {which}: median error {statistics.median(errors):.1%}, "
        f"largest {max(errors):.0%}, {sum(error > 0.25 for error in errors)} above 25%."
    )


def table(figures):
    def shown(value):
        return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"

    rows = ["| Figure | Unit | Model | Silicon | Ratio |", "|---|---|--:|--:|--:|"]
    for figure in figures:
        what = figure.what + " †" * figure.calibrated
        numbers = f"{shown(figure.model)} | {shown(figure.silicon)} | {figure.ratio:.2f}"
        rows.append(f"| {what} | {figure.unit} | {numbers} |")
    predicted = [figure for figure in figures if not figure.calibrated]
    rows += ["", summary(figures, "figures")]
    if predicted:
        rows.append(summary(predicted, "of them, without a †, set no cost"))
    return "\n".join(rows)


if __name__ == "__main__":
    print(table(list(measured(sys.argv[1:]))))
