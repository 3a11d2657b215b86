"""Times `kmr grade --class` on 400 or more distinct right answers, with an empty kernel cache.

Beside it: the same class when everybody has handed in the same answers.
"""

import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from komorebi.course._catalogue import exercises
from support.course import KMR, solved, write_notebook

LEARNERS = math.ceil(400 / len(exercises()))


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


for distinct in (True, False):
    with tempfile.TemporaryDirectory() as scratch:
        for learner in range(LEARNERS):
            mark = f"constexpr int kLearner = {learner * distinct};"
            cells = [solved(id) + mark for id in exercises()]
            write_notebook(Path(scratch, "class", str(learner), "work.ipynb"), *cells)
        started, used = time.monotonic(), processor_seconds()
        subprocess.run(
            [KMR, "grade", "--class", f"{scratch}/class"],
            env=os.environ | {"KM_CACHE_DIR": f"{scratch}/cache"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        print(
            f"{LEARNERS * len(exercises())} {'distinct' if distinct else 'shared'} answers: "
            f"{time.monotonic() - started:.1f} s, {processor_seconds() - used:.1f} s of processor"
        )
