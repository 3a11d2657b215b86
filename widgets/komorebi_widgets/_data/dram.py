"""The tensors that a core reads and writes, as BufferView draws them."""

import string
from collections.abc import Iterable

import numpy as np

from komorebi_widgets._data.core_state import CoreState, Event, TensorPage
from komorebi_widgets._data.story import Story
from komorebi_widgets._view import Json

# More pages than this share their cells in the picture.
MOST_CELLS = 64


def pages_per_cell(pages: int) -> int:
    return -(-pages // MOST_CELLS)


class Dram:
    """Has the tensors that these events touch, with the pages moved before step `start` marked."""

    def __init__(self, story: Story, state: CoreState, events: Iterable[Event], start: int) -> None:
        uses: dict[int, set[tuple[int, str]]] = {}
        for event in events:
            if event.kind in ("read", "write") and (found := state.tensor_page(event)):
                uses.setdefault(found.tensor, set()).add((event.cpu, event.kind))
        self.names = {number: _letters(rank) for rank, number in enumerate(sorted(uses))}
        self.tensors: dict[int, Json] = {}
        self._marks: dict[int, list[str]] = {}
        for number, name in self.names.items():
            tensor = story.trace.tensors[number]
            first, end = 0, tensor.pages
            if tensor.pages > MOST_CELLS:
                touched = story.pages_moved(tensor, story.steps, "read", "write")
                first, end = int(touched.min()), int(touched.max()) + 1
            per = pages_per_cell(end - first)
            marks = np.full(-(-(end - first) // per), ".")
            for kind in ("read", "write"):
                marks[(story.pages_moved(tensor, start, kind) - first) // per] = kind[0]
            self._marks[number] = marks.tolist()
            self.tensors[number] = {
                "name": name,
                **({"label": tensor.name} if tensor.name else {}),
                "shape": list(tensor.shape),
                "dtype": tensor.dtype,
                "unit": "tile" if tensor.layout == "tile" else "row",
                "pages": tensor.pages,
                "first": first,
                "end": end,
                "per": per,
                "uses": [list(use) for use in sorted(uses[number])],
            }

    def mark(self, page: TensorPage, kind: str) -> None:
        self._marks[page.tensor][self._cell(page)] = kind[0]

    def place(self, page: TensorPage) -> str:
        return f"tensor{self.names[page.tensor]}.{self._cell(page)}"

    def draw(self) -> Json:
        return {f"tensor{self.names[n]}": "".join(marks) for n, marks in self._marks.items()}

    def _cell(self, page: TensorPage) -> int:
        tensor = self.tensors[page.tensor]
        return int((page.page - tensor["first"]) // tensor["per"])


def _letters(number: int) -> str:
    rest, last = divmod(number, 26)
    return (_letters(rest - 1) if rest else "") + string.ascii_uppercase[last]
