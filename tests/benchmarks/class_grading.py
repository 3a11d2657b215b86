"""Times `kmr grade --class` on 20 learners' distinct answers to Part 3, with an empty cache.

Beside it: the same class when everybody has handed in the same answers.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from komorebi.course._checking.catalogue import exercises
from support.course import KMR, solved, write_notebook

LEARNERS = 20
ASSIGNED = [id for id, exercise in exercises().items() if 15 <= exercise.lesson <= 23]


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


for distinct in (True, False):
    with tempfile.TemporaryDirectory() as scratch:
        for learner in range(LEARNERS):
            mark = f"constexpr int kLearner = {learner * distinct};"
            cells = [solved(id) + mark for id in ASSIGNED]
            write_notebook(Path(scratch, "class", str(learner), "work.ipynb"), *cells)
        started, used = time.monotonic(), processor_seconds()
        subprocess.run(
            [KMR, "grade", "--class", f"{scratch}/class", "--lessons", "15-23"],
            env=os.environ | {"KM_CACHE_DIR": f"{scratch}/cache"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        print(
            f"{LEARNERS * len(ASSIGNED)} {'distinct' if distinct else 'shared'} answers: "
            f"{time.monotonic() - started:.1f} s, {processor_seconds() - used:.1f} s of processor"
        )
