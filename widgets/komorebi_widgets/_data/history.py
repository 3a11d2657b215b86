"""A number's history, as TileView lists it."""

from komorebi.analysis import History
from komorebi_widgets._view import Json


def history_as_json(history: History | None) -> Json:
    if history is None:
        return {
            "title": "No finite numbers produced an infinity or a NaN.",
            "steps": [],
        }
    return {
        "title": history.title + " Its earliest steps are left out." * (not history.complete),
        "steps": [
            {
                "text": step.text,
                "inputs": step.inputs,
                "place": step.where and f"{step.where}, core {step.core}",
                "code": step.where and step.where.text.strip(),
            }
            for step in history
        ],
    }
