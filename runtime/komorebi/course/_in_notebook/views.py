"""The view that shows where an answer went wrong."""

from typing import TYPE_CHECKING

from komorebi.course._checking.check import Verdict

if TYPE_CHECKING:
    from komorebi_widgets import CoverageView, TileView


def view_of(verdict: Verdict) -> "CoverageView | TileView | None":
    if not (verdict.launch or verdict.mismatch):
        return None
    from komorebi_widgets import CoverageView, TileView  # slow to import, and seldom needed

    if verdict.launch:
        return CoverageView(verdict.launch)
    assert verdict.mismatch
    return TileView(*verdict.mismatch)


def view_as_html(verdict: Verdict) -> str:
    """With its module and its data, so that it needs no kernel."""
    try:
        view = view_of(verdict)
    except (TypeError, ValueError):  # a Python answer may return an array that no view takes
        return ""
    if view is None:
        return ""
    bundle, _ = view._repr_mimebundle_()
    view.close()
    return str(bundle["text/html"])
