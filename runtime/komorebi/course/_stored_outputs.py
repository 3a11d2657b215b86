"""The pytest-notebook post-processor that decides what a lesson's notebook stores."""

from typing import Any

_TEXT = "text/plain"


def keep_text_only(notebook: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Keep text outputs. Drop widgets, pictures, HTML, timings and the Python version.

    A stored widget reads "model not found" under a fresh kernel, and an exercise's HTML holds its
    solution.
    """
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {mime: output.data[mime] for mime in output.data if mime == _TEXT}
                output.metadata = {}
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("data", True)]
    return notebook, resources
