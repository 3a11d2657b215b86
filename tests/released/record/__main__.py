"""Records the installed course as a release that later ones must keep working.

From `tests/released`, run `PYTHON -m record NAME` with that release's Python, and commit the
folder NAME. Never edit a recorded release.
"""

import json
import sys
from pathlib import Path

from . import course, headers, python, traces

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(__file__).parents[1] / sys.argv[1]
    parts = {
        "python": python.names(),
        "headers": headers.uses(),
        "magics": course.magics(),
        "commands": course.command_lines(),
        "rules": course.rules(),
        "answers": course.answers(),
    }
    folder.mkdir()
    parts["traces"] = traces.save(folder)
    for name, part in parts.items():
        (folder / f"{name}.json").write_text(json.dumps(part, indent=1) + "\n", "utf-8")
        print(f"{name}: {len(part)}")
