"""Tries the mutants of the solutions, and fails if one survives that `harmless/` lacks.

That folder has a file for each lesson or problem, with the reasons why its survivors do no harm.
The reasons are model-labelled.
"""

import argparse
import hashlib
import json
import random
import sys
import tomllib
from collections import Counter
from pathlib import Path

from komorebi.course._checking.catalogue import exercises, lessons, problems, select_lessons
from komorebi.course._checking.check import files_in
from komorebi.course._checking.exercise import solution_of
from mutants.judging import SURVIVED, Judge
from mutants.mutations import mutants_of

HARMLESS = Path(__file__).with_name("harmless")


def harmless():
    files = (tomllib.loads(file.read_text("utf-8")) for file in HARMLESS.glob("*.toml"))
    groups = [group for file in files for group in file["harmless"]]
    return {name for group in groups for name in group["mutants"]}


def named_mutants(exercise):
    solution, named = solution_of(exercise), {}
    files = files_in(exercise, solution)
    for file in files:
        label = f"{exercise.id} {file.name}" if len(files) > 1 else exercise.id
        for name, source in mutants_of(file.source, Path(file.name).suffix).items():
            named[f"{label}: {name}"] = solution.replace(file.source, source, 1)
    return named


def fates(exercise, mutants, file, known):
    """Only survivors are tried again, unless they are `known`. `file` keeps the others' fates."""
    kept = json.loads(file.read_text()) if file.exists() else {}
    judge = None
    for name, source in mutants.items():
        key = hashlib.sha256(f"{exercise.id} {source}".encode()).hexdigest()[:16]
        if key not in kept or (kept[key] == SURVIVED and name not in known):
            judge = judge or Judge(exercise)
            kept[key] = judge.fate_of(source)
            file.write_text(json.dumps(kept))
        yield name, kept[key]


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="make mutants", description=__doc__)
    parser.add_argument("--lessons", help="16, 15-23 or 16,20")
    parser.add_argument("--only", help="exercises and problems by id, as in 16.3,P2")
    parser.add_argument("--sample", type=int, help="at most so many of each solution's mutants")
    parser.add_argument("--kept", type=Path, required=True, help="where fates are kept")
    call = parser.parse_args(arguments)
    chosen = select_lessons(call.lessons, lessons()) if call.lessons else lessons()
    known, counts, made = harmless(), Counter(), 0
    if call.only:
        selected = [(exercises() | problems())[id] for id in call.only.split(",")]
    else:
        selected = [one for one in exercises().values() if one.lesson in chosen]
    for exercise in selected:
        mutants = list(named_mutants(exercise).items())
        made += len(mutants)
        if call.sample is not None:  # a larger sample holds the smaller
            random.Random(exercise.id).shuffle(mutants)
        for name, fate in fates(exercise, dict(mutants[: call.sample]), call.kept, known):
            if fate == SURVIVED:
                fate = "harmless" if name in known else "NEW SURVIVOR"
                print(f"{fate:12}  {name}", flush=True)
            counts[fate] += 1
    sampled = f", of which a seeded sample of {counts.total():,}" * (counts.total() < made)
    print(f"\n{made:,} mutants{sampled}:")
    for fate, count in counts.most_common():
        print(f"{count:7,}  {fate}")
    if counts["NEW SURVIVOR"]:
        print(f"\nMake the check catch each new survivor, or say in {HARMLESS} why it is harmless.")
    return 1 if counts["NEW SURVIVOR"] else 0


if __name__ == "__main__":
    sys.exit(main())
