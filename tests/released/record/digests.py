"""Writes the digests by which the course knows the first edition's starters and text.

From `tests/released`, run `python -m record.digests COPY...` with today's Python. Each COPY is what
`kmr export` wrote in one release of that edition.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from komorebi.course._checking import released
from komorebi.course._checking.catalogue import exercises
from komorebi.course._checking.check import bare_code
from komorebi.course._notebook import code_cells, read_cells


def digests(copies):
    parts = {"starters": defaultdict(set), "texts": defaultdict(set)}
    for notebook in (path for copy in copies for path in sorted(copy.glob("*/*.ipynb"))):
        cells = read_cells(notebook)
        parts["texts"][int(notebook.parent.name[:2])].update(released.text_digests(cells))
        for id, magic in (cell.answer for cell in code_cells(cells) if cell.answer):
            parts["starters"][id].add(released.digest(bare_code(exercises()[id], magic.body)))
    return {
        name: {key: " ".join(sorted(found)) for key, found in part.items()}
        for name, part in parts.items()
    }


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    released.DIGESTS.write_text(json.dumps(digests(map(Path, sys.argv[1:])), indent=2) + "\n")
