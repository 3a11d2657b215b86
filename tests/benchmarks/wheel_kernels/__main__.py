"""Counts the kernels in ttnn's wheel that compile, and ranks what blocks the rest.

KM_TTNN_DIR names the unpacked wheel. Verdicts are kept, and a run goes on where the last stopped.
"""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from komorebi._toolchain import tools

from .building import Builder
from .counting import report, verdict
from .kernels import Wheel


def options_of(arguments):
    parser = argparse.ArgumentParser("wheel_kernels", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help="only kernels whose paths have one of these")
    add("--only", choices=["movers", "compute"])
    add("--failures", action="store_true", help="only those that failed last time")
    add("--cause", help="only those whose last errors had this text")
    add("--depth", choices=["syntax", "link", "load"], default="link")
    add("--fresh", action="store_true", help="guess afresh, even for the same toolchain")
    add("--seconds", type=float, default=float("inf"), help="start no kernel after this long")
    add("--jobs", type=int, default=os.cpu_count())
    add("--rows", type=int, default=40, help="of each ranking")
    add("--errors", action="store_true", help="print the errors of the chosen kernels")
    add("--kept", type=Path, default=Path(".venv/wheel_kernels.json"))
    return parser.parse_args(arguments)


def role_of(kernel):
    return "compute" if "compute" in kernel.roles else "movers"


def is_chosen(kernel, last, options):
    errors = json.dumps([last.get("ours"), last.get("host")])
    return (
        any(part in kernel.name for part in options.parts or [""])
        and options.only in (None, role_of(kernel))
        and not (options.failures and last.get("compiles"))
        and (options.cause or "") in errors
    )


def main(arguments=None):
    options = options_of(arguments)
    results = json.loads(options.kept.read_text()) if options.kept.exists() else {}
    stamp = {"toolchain": tools.identity().hex(), "depth": options.depth}
    end = time.monotonic() + options.seconds

    def judge(kernel):
        last = results.get(kernel.name, {})
        if time.monotonic() < end and (options.fresh or not stamp.items() <= last.items()):
            earlier = last["guess"] if last.get("compiles") and not options.fresh else None
            found = verdict(kernel, builder, words, earlier)
            results[kernel.name] = {**found, **stamp, "role": role_of(kernel)}
        vars(kernel).pop("texts", None), vars(kernel).pop("code", None)  # they are large

    with tempfile.TemporaryDirectory() as folder:
        wheel = Wheel(os.environ["KM_TTNN_DIR"], Path(folder))
        builder, words = Builder(options.depth, Path(folder)), wheel.tt_metal_words
        kernels = wheel.kernels()
        chosen = [one for one in kernels if is_chosen(one, results.get(one.name, {}), options)]
        try:
            with ThreadPoolExecutor(options.jobs) as pool:
                list(pool.map(judge, chosen))
        finally:
            options.kept.write_text(json.dumps(results))

    for kernel in chosen if options.errors else ():
        last = results.get(kernel.name, {"ours": {}, "host": {}})
        if errors := [*last["ours"].values(), *last["host"].values()]:
            print(kernel.name, *errors[:6], sep="\n    ")
    print(
        report(
            {one.name: results[one.name] for one in kernels if one.name in results}, options.rows
        )
    )
    if left := sum(not stamp.items() <= results.get(one.name, {}).items() for one in kernels):
        print(f"\n{left:,} of the {len(kernels):,} have not been tried so with today's toolchain.")


if __name__ == "__main__":
    main()
